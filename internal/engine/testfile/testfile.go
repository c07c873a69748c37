// Package testfile adds text to a test file and changes nothing that it had:
// its encoding, byte-order mark and line ends all stay. The one exception is an
// import that was extended, which the project's tools may wrap or sort.
package testfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"assay/internal/engine/lang"
)

const byteOrderMark = "\uFEFF"

// File is a test file as it was found.
type File struct {
	// TestFile holds the text that printers work on.
	lang.TestFile
	// Original is nil if the file does not exist.
	Original []byte
}

// Load reads a test file, which need not exist.
func Load(path string, read func(string) ([]byte, error)) (File, error) {
	original, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{TestFile: lang.TestFile{Path: path}}, nil
	}
	if err != nil {
		return File{}, err
	}
	if bytes.IndexByte(original, 0) >= 0 || !utf8.Valid(original) {
		return File{}, fmt.Errorf("%s is not UTF-8, so adding to it could damage it; save it as UTF-8", path)
	}
	return File{lang.TestFile{Path: path, Text: plain(original)}, append([]byte{}, original...)}, nil
}

func plain(content []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(content), byteOrderMark), "\r\n", "\n")
}

// Insert returns the plain text with the inserts in it.
func (f File) Insert(inserts []lang.Insert) (string, error) {
	var out strings.Builder
	at := 0
	for _, insert := range inserts {
		if insert.Offset < at || insert.Offset > len(f.Text) {
			return "", fmt.Errorf("the printer put text at byte %d of %s, which is out of order", insert.Offset, f.Path)
		}
		out.WriteString(f.Text[at:insert.Offset] + insert.Text)
		at = insert.Offset
	}
	return out.String() + f.Text[at:], nil
}

// Encode returns grown, a plain text that has all of the file's own in order,
// in the file's form. Old lines keep their ends and new ones get the commonest.
// It fails if grown lacks any of the old text.
func (f File) Encode(grown string) ([]byte, bool) { return f.encode(string(f.Original), grown) }

// encode is Encode for a text that need have only a part of the original.
func (f File) encode(kept, grown string) ([]byte, bool) {
	old, hasMark := strings.CutPrefix(kept, byteOrderMark)
	var out bytes.Buffer
	if hasMark {
		out.WriteString(byteOrderMark)
	}
	newEnd := "\n"
	if 2*bytes.Count(f.Original, []byte("\r\n")) > bytes.Count(f.Original, []byte("\n")) {
		newEnd = "\r\n"
	}
	for i := range len(grown) {
		switch c := grown[i]; {
		case c == '\n' && strings.HasPrefix(old, "\r\n"):
			out.WriteString("\r\n")
			old = old[2:]
		case old != "" && old[0] == c:
			out.WriteByte(c)
			old = old[1:]
		case c == '\n':
			out.WriteString(newEnd)
		default:
			out.WriteByte(c)
		}
	}
	return out.Bytes(), old == ""
}

// Replacement puts Text in place of a byte range of the plain text.
type Replacement struct {
	Start, End int
	Text       string
}

// Replace returns the file with some ranges replaced, and all else as it was.
// Of ranges that overlap, the first is taken.
func (f File) Replace(replacements []Replacement) []byte {
	// offsets maps each position in the plain text to its place in the file.
	var offsets []int
	for i := len(f.Original) - len(bytes.TrimPrefix(f.Original, []byte(byteOrderMark))); i <= len(f.Original); i++ {
		offsets = append(offsets, i)
		if bytes.HasPrefix(f.Original[i:], []byte("\r\n")) {
			i++
		}
	}
	var out []byte
	at := 0
	for _, r := range slices.SortedStableFunc(slices.Values(replacements), func(a, b Replacement) int { return a.Start - b.Start }) {
		if offsets[r.Start] >= at {
			out = append(append(out, f.Original[at:offsets[r.Start]]...), r.Text...)
			at = offsets[r.End]
		}
	}
	return append(out, f.Original[at:]...)
}
