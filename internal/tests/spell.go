package tests

import (
	"slices"
	"strings"

	"assay/internal/workspace/project"
)

const (
	// unreadable stands for a value that has no spelling. It parses in no language.
	unreadable = "?"
	// maxText bounds the work on one expression, whose parts may each be used many times.
	maxText = 1 << 18
)

// text writes a value in the test's language: as it was written, with its variables replaced.
func (t *trace) text(n *node) string {
	t.room = maxText
	text := t.spell(n)
	if t.room < 0 {
		return unreadable
	}
	return text
}

func (t *trace) spell(n *node) string {
	t.room -= 1 + len(n.source)
	if t.room < 0 {
		return unreadable
	}
	n = n.original()
	switch {
	case t.names[n] != "":
		return t.names[n]
	case n.kind == pair && n.source == n.text:
		return n.text + ": " + t.spell(n.kids[0]) // JavaScript's shorthand.
	case n.origin != nil:
		return t.rewritten(n)
	case n.source != "":
		return n.source
	case n == nothing && t.language == project.JavaScript:
		return "undefined"
	case n == nothing && t.language == project.Python:
		return "None"
	case n.kind == literal:
		return n.text
	case n.kind == member:
		return t.operand(n.kids[0]) + "." + n.text
	case t.isResult(n):
		if n.kids[1].text == "0" {
			return t.spell(n.kids[0])
		}
	case n.is(operation, "[]"):
		return t.operand(n.kids[0]) + "[" + t.spell(n.kids[1]) + "]"
	case n.kind == call:
		return t.operand(n.kids[0]) + "(" + t.joined(n.kids[1:]) + ")"
	}
	return unreadable
}

func (t *trace) joined(nodes []*node) string {
	var texts []string
	for _, n := range nodes {
		texts = append(texts, t.spell(n))
	}
	return strings.Join(texts, ", ")
}

// isResult reports whether a value is one of the several results of a Go call.
func (t *trace) isResult(n *node) bool {
	return t.language == project.Go && n.is(operation, "[]") && n.origin == nil
}

// operand spells a value for a place where a name stood.
func (t *trace) operand(n *node) string {
	text := t.spell(n)
	switch n = n.original(); {
	case n.kind == operation && n.origin != nil && t.names[n] == "" && !n.is(operation, "[]", "zero"):
		return "(" + text + ")"
	case t.language == project.Go && strings.HasPrefix(text, "{"):
		return ElidedType + text
	}
	return text
}

// ElidedType stands ahead of a Go literal that took its type from the table that it was written in.
const ElidedType = "_"

// rewritten returns the source of a value with that of each part replaced by the part's own value.
func (t *trace) rewritten(n *node) string {
	type edit struct {
		written *node
		text    string
	}
	var edits []edit
	var collect func(value *node)
	collect = func(value *node) {
		for i, written := range value.origin.kids {
			switch got := value.kids[i]; {
			case got == written:
			case written.source == "" && got.origin == written:
				collect(got)
			case written.source == "":
			case got.origin == written:
				edits = append(edits, edit{written, t.spell(got)})
			default:
				edits = append(edits, edit{written, t.operand(got)})
			}
		}
	}
	collect(n)
	slices.SortFunc(edits, func(a, b edit) int { return a.written.start - b.written.start })
	var text strings.Builder
	at := 0
	for _, e := range edits {
		from := e.written.start - n.origin.start
		// A part that the lowering repeats, as in a < b < c, is replaced once.
		if end := from + len(e.written.source); from >= at && end <= len(n.source) {
			text.WriteString(n.source[at:from] + e.text)
			at = end
		}
	}
	if n.source == "" {
		return unreadable
	}
	return text.String() + n.source[at:]
}

// original looks through the calls that may have changed an object, which are steps of their own.
func (n *node) original() *node {
	for n.is(operation, "after") && len(n.kids) == 2 && n.kids[1] != anything {
		n = n.kids[0]
	}
	return n
}

// place returns the bytes where a value is written, or an empty range.
func (n *node) place() (start, end int) {
	if n.origin != nil {
		n = n.origin
	}
	if n.line == 0 || n.kind == name && n.text == anything.text {
		return 0, 0
	}
	return n.start, n.start + len(n.source)
}
