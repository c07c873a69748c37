package testfile

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/lang"
)

// mostReverted is how many of a file's own lines a tool may change, and still have its other changes
// taken. Past that the file is in another style altogether, which new text does better to share.
const mostReverted = 5

// Draft is a file with new text in it, which the project's tools may change. Of the file's
// own text they may change only the import statements that were extended.
type Draft struct {
	// Text is plain, as in lang.TestFile.
	Text string

	file File
	// extended are the byte ranges of those statements' lines in the file's text.
	extended []Replacement
	// fixed are the lines that must stay as they are, in order.
	fixed []string
	// isCRLF says that a tool has given a new file those line ends.
	isCRLF bool
}

// Draft returns the file with the inserts in it.
func (f File) Draft(ctx context.Context, inserts []lang.Insert) (Draft, error) {
	text, err := f.Insert(inserts)
	if err != nil {
		return Draft{}, err
	}
	d := Draft{Text: text, file: f}
	for _, span := range syntax.ImportSpans(ctx, f.Path, f.Text) {
		extends := func(insert lang.Insert) bool {
			return span[0] < insert.Offset && (insert.Offset < span[1] || insert.Offset == span[1] && !strings.HasPrefix(insert.Text, "\n"))
		}
		if slices.ContainsFunc(inserts, extends) {
			rest, _, _ := strings.Cut(f.Text[span[1]:], "\n")
			d.extended = append(d.extended, Replacement{Start: span[0], End: min(span[1]+len(rest)+1, len(f.Text))})
		}
	}
	own := linesOf(plain(f.Replace(d.extended)))
	// An insert may lie inside a line, which then is no longer the file's own.
	for i, match := range align(own, linesOf(text)) {
		if match >= 0 {
			d.fixed = append(d.fixed, own[i])
		}
	}
	return d, nil
}

// With returns the draft with a tool's version of its text, less the changes that the tool may not make.
func (d Draft) With(ctx context.Context, changed string) Draft {
	d.isCRLF = d.isCRLF || d.file.Text == "" && strings.Contains(changed, "\r\n")
	changed = plain([]byte(changed))
	if !d.allows(ctx, changed) {
		changed = d.reverted(ctx, changed)
	}
	if d.allows(ctx, changed) {
		d.Text = changed
	}
	return d
}

var word = regexp.MustCompile(`[\pL\pN_$]+`)

func (d Draft) allows(ctx context.Context, text string) bool {
	if strings.TrimSpace(text) == "" || slices.Contains(align(d.fixed, linesOf(text)), -1) {
		return false
	}
	if _, isWhole := d.encode(text); !isWhole {
		return false
	}
	// An extended statement may move and change its shape, but loses no name and no comment.
	head := word.FindAllString(strings.Join(linesOf(text)[:d.importLines(ctx, text)], "\n"), -1)
	for _, statement := range d.extended {
		for _, name := range word.FindAllString(d.file.Text[statement.Start:statement.End], -1) {
			if !slices.Contains(head, name) {
				return false
			}
		}
	}
	return true
}

// importLines returns the number of lines up to the end of the last import.
func (d Draft) importLines(ctx context.Context, text string) int {
	spans := syntax.ImportSpans(ctx, d.file.Path, text)
	if len(spans) == 0 {
		return 0
	}
	return strings.Count(text[:spans[len(spans)-1][1]], "\n") + 1
}

// reverted undoes each stretch of changes that touches a fixed line. The imports are one stretch, as lines move among them.
func (d Draft) reverted(ctx context.Context, changed string) string {
	before, after := linesOf(d.Text), linesOf(changed)
	headBefore, headAfter := d.importLines(ctx, d.Text), d.importLines(ctx, changed)
	isFixed := d.OwnLines()
	var lines []string
	lost := 0
	take := func(start, end int, replacement []string) {
		var own []string
		for i := start; i < end; i++ {
			if isFixed[i+1] {
				own = append(own, before[i])
			}
		}
		missing := len(slices.DeleteFunc(align(own, replacement), func(match int) bool { return match >= 0 }))
		if missing > 0 {
			replacement, lost = before[start:end], lost+missing
		}
		lines = append(lines, replacement...)
	}
	take(0, headBefore, after[:headAfter])
	after = after[headAfter:]
	start, from := headBefore, 0
	for i, match := range align(before[headBefore:], after) {
		if match >= 0 {
			take(start, headBefore+i, after[from:match])
			lines = append(lines, after[match])
			start, from = headBefore+i+1, match+1
		}
	}
	take(start, len(before), after[from:])
	if lost > mostReverted {
		return d.Text
	}
	return strings.Join(lines, "\n") + "\n"
}

// OwnLines returns the numbers of the lines that are the file's own, just as they were.
func (d Draft) OwnLines() map[int]bool {
	own := map[int]bool{}
	for _, match := range align(d.fixed, linesOf(d.Text)) {
		own[match+1] = true
	}
	return own
}

// Content returns the text in the file's form.
func (d Draft) Content() []byte {
	content, _ := d.encode(d.Text) // Inserts lose nothing, and With takes no text that does.
	return content
}

func (d Draft) encode(text string) ([]byte, bool) {
	if d.isCRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return d.file.encode(string(d.file.Replace(d.extended)), text)
}
