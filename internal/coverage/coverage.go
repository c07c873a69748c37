// Package coverage reads the reports that test runners write, and maps their
// records to the files on this machine.
package coverage

import (
	"bytes"
	"maps"
	"slices"
	"time"
	"unicode/utf16"
)

// Report is the content of one coverage file.
type Report struct {
	Path     string
	Modified time.Time
	// Files are by real, absolute path.
	Files map[string]*File
	// Unmapped are the recorded names that fit no file here.
	Unmapped []string
	// Ambiguous explains each record that fits several files. Those are left out.
	Ambiguous []string
}

// File is what a report says about one source file. Lines count from 1.
type File struct {
	// Lines holds whether each line that the tool counts has run.
	Lines map[int]bool
	// Functions holds, by first line, whether the functions there were called.
	// A line is absent if its functions disagree, or the format has none.
	Functions map[int]bool

	// spans tell apart the statements of one line, where the format can.
	spans []span
	// byteColumns is false when columns count UTF-16 units.
	byteColumns bool
}

// point is a line from 1 and a column from 0.
type point struct{ line, column int }

func (p point) before(q point) bool {
	return p.line < q.line || p.line == q.line && p.column < q.column
}

type span struct {
	start, end point
	ran        bool
}

func newFile() *File {
	return &File{Lines: map[int]bool{}, Functions: map[int]bool{}}
}

func (f *File) addLine(line int, ran bool) {
	if line > 0 {
		f.Lines[line] = f.Lines[line] || ran
	}
}

type function struct {
	line int
	ran  bool
}

func (f *File) addFunctions(functions []function) {
	for _, fn := range functions {
		f.Functions[fn.line] = fn.ran
	}
	for _, fn := range functions {
		if ran, ok := f.Functions[fn.line]; ok && ran != fn.ran {
			delete(f.Functions, fn.line)
		}
	}
}

// Merge returns what ran in any of the files, which describe the same text.
// Nil files are passed over, and if all are nil so is the result.
func Merge(files ...*File) *File {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f == nil })
	switch len(files) {
	case 0:
		return nil
	case 1:
		return files[0]
	}
	merged := newFile()
	merged.byteColumns = files[0].byteColumns
	comparable := true
	for _, f := range files {
		for line, ran := range f.Lines {
			merged.addLine(line, ran)
		}
		for line, ran := range f.Functions {
			merged.Functions[line] = merged.Functions[line] || ran
		}
		merged.spans = append(merged.spans, f.spans...)
		// A report with lines alone may have run what another's spans say did not.
		comparable = comparable && (len(f.spans) > 0 || maps.Equal(f.Lines, files[0].Lines) && len(files[0].spans) > 0)
	}
	if !comparable {
		merged.spans = nil
	}
	return merged
}

// RanAt reports whether the code ran that starts on line after the text in
// prefix. known is false if the report does not tell the line's parts apart.
func (f *File) RanAt(line int, prefix []byte) (ran, known bool) {
	at := point{line, len(prefix)}
	if !f.byteColumns {
		at.column = len(utf16.Encode(bytes.Runes(prefix)))
	}
	var inner span
	for _, s := range f.spans {
		switch {
		case at.before(s.start) || !at.before(s.end):
		case known && s.start == inner.start && s.end == inner.end:
			inner.ran = inner.ran || s.ran
		case !known || inner.start.before(s.start) || s.start == inner.start && s.end.before(inner.end):
			inner, known = s, true
		}
	}
	return inner.ran, known
}

// Count returns how many counted lines from first to last ran, and how many
// there are.
func (f *File) Count(first, last int) (ran, total int) {
	for line, hit := range f.Lines {
		if first <= line && line <= last {
			if total++; hit {
				ran++
			}
		}
	}
	return ran, total
}

// CodeOnly returns f without the lines of text that are blank, comments, or
// closing brackets alone. Go profiles and V8 count all of those.
func (f *File) CodeOnly(text []byte) *File {
	trimmed := *f
	trimmed.Lines = map[int]bool{}
	number, inComment := 0, false
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimSpace(line)
		if inComment || bytes.HasPrefix(line, []byte("/*")) {
			var closed bool
			_, line, closed = bytes.Cut(line, []byte("*/"))
			inComment = !closed
		}
		line = bytes.TrimLeft(line, "})];, \t")
		isComment := bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("# ")) || string(line) == "#"
		if ran, counted := f.Lines[number]; counted && len(line) > 0 && !isComment {
			trimmed.Lines[number] = ran
		}
	}
	return &trimmed
}
