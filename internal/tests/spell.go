package tests

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/tree"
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
	t.room -= 1 + len(n.Source)
	if t.room < 0 {
		return unreadable
	}
	n = originalOf(n)
	switch {
	case t.names[n] != "":
		return t.names[n]
	case n.Kind == tree.Pair && n.Source == n.Text:
		return n.Text + ": " + t.spell(n.Kids[0]) // JavaScript's shorthand.
	case noteOn(n).origin != nil:
		return t.rewritten(n)
	case n.Source != "":
		return n.Source
	case n == tree.Nothing && t.language == project.JavaScript:
		return "undefined"
	case n == tree.Nothing && t.language == project.Python:
		return "None"
	case n.Kind == tree.Literal:
		return n.Text
	case n.Kind == tree.Member:
		return t.operand(n.Kids[0]) + "." + n.Text
	case t.isResult(n):
		if n.Kids[1].Text == "0" {
			return t.spell(n.Kids[0])
		}
	case n.Is(tree.Operation, "[]"):
		return t.operand(n.Kids[0]) + "[" + t.spell(n.Kids[1]) + "]"
	case n.Kind == tree.Call:
		return t.operand(n.Kids[0]) + "(" + t.joined(n.Kids[1:]) + ")"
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
	return t.language == project.Go && n.Is(tree.Operation, "[]") && noteOn(n).origin == nil
}

// operand spells a value for a place where a name stood.
func (t *trace) operand(n *node) string {
	text := t.spell(n)
	switch n = originalOf(n); {
	case n.Kind == tree.Operation && noteOn(n).origin != nil && t.names[n] == "" && !n.Is(tree.Operation, "[]", "zero"):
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
		for i, written := range noteOn(value).origin.Kids {
			switch got := value.Kids[i]; {
			case got == written:
			case written.Source == "" && noteOn(got).origin == written:
				collect(got)
			case written.Source == "":
			case noteOn(got).origin == written:
				edits = append(edits, edit{written, t.spell(got)})
			default:
				edits = append(edits, edit{written, t.operand(got)})
			}
		}
	}
	collect(n)
	slices.SortFunc(edits, func(a, b edit) int { return a.written.Start - b.written.Start })
	var text strings.Builder
	at := 0
	for _, e := range edits {
		from := e.written.Start - noteOn(n).origin.Start
		// A part that the lowering repeats, as in a < b < c, is replaced once.
		if end := from + len(e.written.Source); from >= at && end <= len(n.Source) {
			text.WriteString(n.Source[at:from] + e.text)
			at = end
		}
	}
	if n.Source == "" {
		return unreadable
	}
	return text.String() + n.Source[at:]
}

// originalOf looks through the calls that may have changed an object, which are steps of their own.
func originalOf(n *node) *node {
	for n.Is(tree.Operation, "after") && len(n.Kids) == 2 && n.Kids[1] != tree.Anything {
		n = n.Kids[0]
	}
	return n
}

// placeOf returns the bytes where a value is written, or an empty range.
func placeOf(n *node) (start, end int) {
	n = cmp.Or(noteOn(n).origin, n)
	if n.Line == 0 || isOutside(n) {
		return 0, 0
	}
	return n.Start, n.Start + len(n.Source)
}

// placesOf is placeOf for several values.
func placesOf(nodes ...*node) (places [][2]int) {
	for _, n := range nodes {
		start, end := placeOf(n)
		places = append(places, [2]int{start, end})
	}
	return places
}
