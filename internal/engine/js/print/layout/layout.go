// Package layout breaks JavaScript into lines where prettier would, for projects
// that have no formatter of their own. It follows Wadler's pretty printer.
package layout

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

type kind int

const (
	concat kind = iota
	text
	line     // a space, or a new line if its group is broken
	softLine // nothing, or a new line if its group is broken
	hardLine
	indent
	group
	choice   // the first of its parts that fits, or else the last
	ifBroken // text that shows only in a broken group
	fill     // parts joined by as few new lines as will do
)

// Doc is text that has not yet been broken into lines. The zero Doc is empty.
type Doc struct {
	kind   kind
	text   string
	parts  []Doc
	broken bool
	shape  shape
	// items counts those of an array or an object.
	items int
	// opens is set on a text that starts with a token which the text before it must reckon with.
	opens opening
	// hugged is the form that a Doc takes as the last argument of a call.
	hugged *Doc
}

// Text returns text that holds no line end.
func Text(s string) Doc { return Doc{kind: text, text: s} }

// Join returns docs one after another.
func Join(parts ...Doc) Doc { return Doc{parts: parts, broken: anyBroken(parts)} }

var newLine = Doc{kind: hardLine, broken: true}

// Lines returns docs on lines of their own.
func Lines(parts ...Doc) Doc { return separated(parts, newLine) }

// Paragraphs returns docs with an empty line between each two.
func Paragraphs(parts ...Doc) Doc { return separated(parts, newLine, newLine) }

func separated(parts []Doc, separators ...Doc) Doc {
	var joined []Doc
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, separators...)
		}
		joined = append(joined, part)
	}
	return Join(joined...)
}

func wrap(k kind, parts ...Doc) Doc { return Doc{kind: k, parts: parts, broken: anyBroken(parts)} }

func anyBroken(parts []Doc) bool {
	return slices.ContainsFunc(parts, func(d Doc) bool { return d.broken })
}

// Page says how wide lines are, and how they are indented.
type Page struct {
	Width  int
	Indent string
}

type command struct {
	doc   Doc
	level int
	flat  bool
}

// Flat returns a doc on one line, however long.
func Flat(d Doc) string {
	switch d.kind {
	case text:
		return d.text
	case line, hardLine:
		return " "
	case choice:
		return Flat(d.parts[0])
	case fill:
		return Flat(separated(d.parts, Text(" ")))
	}
	var out strings.Builder
	for _, part := range d.parts {
		out.WriteString(Flat(part))
	}
	return out.String()
}

// Render returns a doc's lines, indented by level, without a last line end.
func (p Page) Render(d Doc, level int) string {
	step := len(strings.ReplaceAll(p.Indent, "\t", "  "))
	out, column := []byte(strings.Repeat(p.Indent, level)), level*step
	stack := []command{{d, level, false}}
	for len(stack) > 0 {
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		d, room := c.doc, p.Width-column
		switch {
		case d.kind == text || d.kind == ifBroken && !c.flat:
			out, column = append(out, d.text...), column+utf8.RuneCountInString(d.text)
		case d.kind == line && c.flat:
			out, column = append(out, ' '), column+1
		case d.kind == hardLine || (d.kind == line || d.kind == softLine) && !c.flat:
			out = bytes.TrimRight(out, " \t")
			out, column = append(append(out, '\n'), strings.Repeat(p.Indent, c.level)...), c.level*step
		case d.kind == choice:
			stack = append(stack, choose(c, stack, room))
		case d.kind == fill && len(d.parts) > 1:
			next := utf8.RuneCountInString(Flat(d.parts[0]) + " " + Flat(d.parts[1]))
			if len(d.parts) == 2 {
				next++ // The last item has no comma of its own, but will get one.
			}
			rest := Doc{kind: fill, parts: d.parts[1:]}
			stack = append(stack, command{rest, c.level, c.flat}, command{Doc{kind: line}, c.level, c.flat || next <= room}, command{d.parts[0], c.level, true})
		default:
			if d.kind == group {
				c.flat = !d.broken && (c.flat || fits(command{d, c.level, true}, stack, room))
			}
			if d.kind == indent {
				c.level++
			}
			for _, part := range slices.Backward(d.parts) {
				stack = append(stack, command{part, c.level, c.flat})
			}
		}
	}
	return string(out)
}

func choose(c command, rest []command, room int) command {
	options := c.doc.parts
	for i, option := range options[:len(options)-1] {
		candidate := command{option, c.level, true}
		if (i > 0 || !option.broken) && (c.flat && !option.broken || fits(candidate, rest, room)) {
			return candidate
		}
	}
	return command{options[len(options)-1], c.level, false}
}

// fits reports whether the text up to the next new line has room.
func fits(first command, rest []command, room int) bool {
	stack := []command{first}
	for room >= 0 {
		if len(stack) == 0 {
			if len(rest) == 0 {
				return true
			}
			stack, rest = append(stack, rest[len(rest)-1]), rest[:len(rest)-1]
		}
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		d := c.doc
		switch {
		case d.kind == text || d.kind == ifBroken && !c.flat:
			room -= utf8.RuneCountInString(d.text)
		case d.kind == line && c.flat:
			room--
		case d.kind == hardLine || (d.kind == line || d.kind == softLine) && !c.flat:
			return true
		case d.kind == choice && c.flat:
			stack = append(stack, command{d.parts[0], c.level, true})
		case d.kind == choice:
			stack = append(stack, command{d.parts[len(d.parts)-1], c.level, false})
		case d.kind == fill:
			stack = append(stack, command{separated(d.parts, Doc{kind: line}), c.level, c.flat})
		default:
			for _, part := range slices.Backward(d.parts) {
				stack = append(stack, command{part, c.level, c.flat && (d.kind != group || !d.broken)})
			}
		}
	}
	return false
}
