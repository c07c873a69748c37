package printer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/engine/python/types"
)

// expr is an expression that can be wrapped at its last pair of brackets, in
// the way that ruff and black wrap it.
type expr struct {
	// head is the whole text of an atom, or the text up to and with the bracket.
	head  string
	items []expr
	close string
	// hugs lets the items share one line of their own, as a call's arguments may.
	hugs    bool
	binding binding
	// isCall marks a call, and calls anything that makes one, and so may differ when it is read again.
	isCall, calls bool
	// isName marks a bare name, and isNone the name None.
	isName, isNone bool
	// iterated is x, in iter(x).
	iterated string
	// isPattern marks a compiled regular expression.
	isPattern bool
	// comma keeps a comma after a sole item that gets its own line.
	comma bool
	// trailing follows the items when they are on one line.
	trailing string
	// split, set for a string, returns it as literals of at most this width.
	// The string is the end of head, after lead bytes.
	split func(width int) []string
	lead  int
	// isEnclosed puts parentheses around those literals.
	isEnclosed bool
	// shown is how Python's str shows a scalar, if that is known.
	shown *string
}

// binding says how loosely an expression holds together. Any but a tight one needs parentheses to be an operand.
type binding int

const (
	tight binding = iota
	awaiting
	operating
	comparing
)

func atom(text string) expr { return expr{head: text} }

// named returns a variable or a constant, which may belong to a module or a class.
func named(path string) expr { return expr{head: path, isName: types.IsIdentifier(path)} }

// keyword returns True, False or None.
func keyword(word string) expr {
	return expr{head: word, shown: &word, isName: true, isNone: word == "None"}
}

func scalar(text, shown string) expr { return expr{head: text, shown: &shown} }

func call(function string, args ...expr) expr {
	return expr{head: function + "(", items: args, close: ")", hugs: true, isCall: true, calls: true}
}

func display(open, close string, items []expr) expr {
	return expr{head: open, items: items, close: close, calls: slices.ContainsFunc(items, func(item expr) bool { return item.calls })}
}

func tuple(items []expr) expr {
	e := display("(", ")", items)
	if len(items) == 1 {
		e.comma, e.trailing = true, ","
	}
	return e
}

// after returns e with text before it, such as a keyword or the left side of an assignment.
func after(text string, e expr) expr {
	e.head, e.lead, e.isName = text+e.head, e.lead+len(text), false
	return e
}

// String returns the expression on one line.
func (e expr) String() string { return e.head + e.joined() + e.trailing + e.close }

func (e expr) joined() string {
	parts := make([]string, len(e.items))
	for i, item := range e.items {
		parts[i] = item.String()
	}
	return strings.Join(parts, ", ")
}

func (e expr) breakable() bool { return len(e.items) > 0 || e.split != nil }

// layout wraps expressions to a line length.
type layout struct {
	indent string
	width  int
}

func (l layout) fits(depth int, text string) bool { return l.room(depth) >= columns(text) }

func (l layout) room(depth int) int {
	return l.width - depth*len(strings.ReplaceAll(l.indent, "\t", "    "))
}

// lines returns e, with a suffix after it, at a depth of indentation.
func (l layout) lines(depth int, e expr, suffix string) []string {
	margin := strings.Repeat(l.indent, depth)
	if flat := e.String() + suffix; l.fits(depth, flat) || !e.breakable() {
		return []string{margin + flat}
	}
	if e.split != nil {
		return l.stringLines(depth, e, suffix)
	}
	lines, last := []string{margin + e.head}, margin+e.close+suffix
	sole := len(e.items) == 1 && !e.comma
	if (sole || e.hugs && len(e.items) > 1) && l.fits(depth+1, e.joined()) {
		return append(lines, margin+l.indent+e.joined(), last)
	}
	for _, item := range e.items {
		comma := ","
		if sole {
			comma = ""
		}
		// Linters take adjacent literals in a collection for a missing comma.
		item.isEnclosed = !e.isCall
		lines = append(lines, l.lines(depth+1, item, comma)...)
	}
	return append(lines, last)
}

func (l layout) stringLines(depth int, e expr, suffix string) []string {
	margin := strings.Repeat(l.indent, depth)
	var lines []string
	if e.lead == 0 && (!e.isEnclosed || len(e.split(l.room(depth)-len(suffix))) == 1) {
		for _, piece := range e.split(l.room(depth) - len(suffix)) {
			lines = append(lines, margin+piece)
		}
		lines[len(lines)-1] += suffix
		return lines
	}
	lines = append(lines, margin+e.head[:e.lead]+"(")
	for _, piece := range e.split(l.room(depth + 1)) {
		lines = append(lines, margin+l.indent+piece)
	}
	return append(lines, margin+")"+suffix)
}

// columns returns the width of text in a terminal, which is how ruff measures a line.
func columns(text string) int {
	width := utf8.RuneCountInString(text)
	for _, r := range text {
		if r >= 0x1F300 || r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana) {
			width++
		}
	}
	return width
}
