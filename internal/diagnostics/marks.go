package diagnostics

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
)

// Mark is a diagnostic that a command found, and that lasts until it is
// replaced or its code is edited.
type Mark struct {
	Path string
	// Line counts from 1. Zero means that of Symbol. With neither, or past the end, it is the first.
	Line int
	// EndLine, if later, makes the mark cover several lines.
	EndLine int
	// Symbol defaults to the declaration on that line.
	Symbol  string
	Message string
	// Detail is what its fix needs to know, such as the call that shows a bug.
	Detail string
	// Origin is the folder whose verdict left it, if one did.
	Origin string
	// ClosedBy hides it for as long as these edits stand.
	ClosedBy []TestEdit
}

// anchoredMark remembers its line's text and its declaration, to be found again
// after edits.
type anchoredMark struct {
	Mark
	code     Code
	lineText string
	// in is zero outside a declaration. Inside one, Line is relative to it.
	in       functionKey
	since    time.Time
	closedBy closing
}

// SetMarks adds marks in place of those of the same code for which replaces
// holds, which is told where each is now. A nil replaces stands for all of them.
func (w *Workspace) SetMarks(ctx context.Context, code Code, marks []Mark, replaces func(Mark) bool) {
	w.mu.Lock()
	defer w.changed()
	defer w.mu.Unlock()
	_ = w.catchUp(ctx)
	for path, old := range w.marks {
		w.marks[path] = slices.DeleteFunc(old, func(m anchoredMark) bool {
			return m.code == code && (replaces == nil || replaces(w.placed(ctx, m)))
		})
		if len(w.marks[path]) == 0 {
			delete(w.marks, path)
		}
	}
	for _, mark := range marks {
		text := w.text(mark.Path)
		lines := linesOf(text)
		if mark.Line == 0 {
			mark.Line = w.lineOf(ctx, mark.Path, mark.Symbol)
		}
		if mark.Line < 1 || mark.Line > len(lines) {
			mark.Line, mark.EndLine = 1, 1
		}
		mark.EndLine = max(mark.Line, mark.EndLine)
		line := lines[mark.Line-1]
		anchored := anchoredMark{Mark: mark, code: code, lineText: string(text[line.Start:line.End]), since: time.Now()}
		anchored.closedBy, anchored.ClosedBy = w.closingOf(mark.ClosedBy), nil
		if source, _ := w.sourceOf(ctx, mark.Path, text); source != nil {
			if d := source.At(mark.Line); d != nil {
				anchored.in, anchored.Line, anchored.EndLine = keyOf(d, text), mark.Line-d.Line, mark.EndLine-d.Line
			}
		}
		w.marks[mark.Path] = append(w.marks[mark.Path], anchored)
	}
}

// placed returns a mark with its line in the file's text as that is now, or 0.
func (w *Workspace) placed(ctx context.Context, m anchoredMark) Mark {
	text := w.text(m.Path)
	source, _ := w.sourceOf(ctx, m.Path, text) // A file with no outline has only lines.
	m.Line, _ = m.find(source, text, linesOf(text))
	return m.Mark
}

// Marked lists the files that have lasting marks.
func (w *Workspace) Marked() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Sorted(maps.Keys(w.marks))
}

// linesOf returns the span of each line, without the space around it.
func linesOf(text []byte) []outline.Span {
	var spans []outline.Span
	at := 0
	for i, line := range bytes.Split(text, []byte("\n")) {
		start := at + len(line) - len(bytes.TrimLeft(line, " \t\ufeff"))
		spans = append(spans, outline.Span{Start: start, End: max(start, at+len(bytes.TrimRight(line, " \t\r"))), Line: i + 1, EndLine: i + 1})
		at += len(line) + 1
	}
	return spans
}

func (w *Workspace) placeMarks(path string, source *index.Source, text []byte) []Diagnostic {
	if len(w.marks[path]) == 0 {
		return nil
	}
	lines := linesOf(text)
	var placed []Diagnostic
	for _, m := range w.marks[path] {
		line, d := m.find(source, text, lines)
		// A comment cannot silence the gate.
		if line == 0 || d != nil && d.Ignored && m.code != GateViolation {
			continue
		}
		// A test that came later may catch the fault.
		if w.stands(m.closedBy) || m.code == WeakTest && d != nil && w.hasNewerTests(path, d.Symbol, m.since, true) {
			continue
		}
		span := joined(lines[line-1], lines[min(len(lines), line+m.EndLine-m.Line)-1])
		diagnostic := Diagnostic{span, m.code, m.Message, m.Symbol, span, m.Detail}
		if d != nil {
			if diagnostic.Within = d.Span; m.Symbol == "" {
				diagnostic.Symbol = d.Symbol
			}
		}
		placed = append(placed, diagnostic)
	}
	return placed
}

// find returns the mark's line now, or 0 if its code has been edited.
func (m anchoredMark) find(source *index.Source, text []byte, lines []outline.Span) (int, *outline.Decl) {
	if m.in != (functionKey{}) {
		for i := 0; source != nil && i < len(source.Decls); i++ {
			if d := &source.Decls[i]; d.Symbol == m.in.symbol && keyOf(d, text) == m.in {
				return d.Line + m.Line, d
			}
		}
		return 0, nil
	}
	for distance := range len(lines) + m.Line {
		for _, line := range []int{m.Line + distance, m.Line - distance} {
			if line >= 1 && line <= len(lines) && string(text[lines[line-1].Start:lines[line-1].End]) == m.lineText {
				return line, nil
			}
		}
	}
	return 0, nil
}
