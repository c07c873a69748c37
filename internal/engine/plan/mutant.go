//go:build go1.23

package plan

import (
	"slices"
	"strings"
)

// Mutant is a small fault that a worker can switch on.
type Mutant struct {
	Scope int
	Line  int
	// Change describes it, as "< becomes <=".
	Change string
	// To put Becomes in the place of Span has the same effect on the source.
	Span    Span
	Becomes string
	// Constants is set for an Emptied mutant. In the place of Span, each text of a pair
	// has the function return another constant of one type.
	Constants [][2]string `json:",omitempty"`
}

// Span is a stretch of a file. Lines count from 1, and columns count bytes from 0, after any byte-order mark.
type Span struct{ Line, Column, EndLine, EndColumn int }

const byteOrderMark = "\uFEFF"

// SpanOf returns the span between two offsets of a text, which lie on the given lines.
func SpanOf(text string, line, start, endLine, end int) Span {
	column := func(offset int) int {
		return len(strings.TrimPrefix(text[strings.LastIndexByte(text[:offset], '\n')+1:offset], byteOrderMark))
	}
	return Span{line, column(start), endLine, column(end)}
}

// In returns the offsets of a span in a text, if the text has such a place.
func (s Span) In(text string) (start, end int, ok bool) {
	at := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	for line := 1; line <= s.EndLine; line++ {
		length := strings.IndexByte(text[at:], '\n') + 1
		if line == s.Line {
			start = at + s.Column
		}
		if line == s.EndLine {
			end = at + s.EndColumn
			return start, end, start <= end && end <= len(text)
		}
		if length == 0 {
			break
		}
		at += length
	}
	return 0, 0, false
}

// MovesLimit reports whether a mutant only changes the side on which a comparison's limit falls.
func (m Mutant) MovesLimit() bool {
	return slices.Contains([]string{"< becomes <=", "<= becomes <", "> becomes >=", ">= becomes >"}, m.Change)
}

// Emptied is the Change of the mutant with which a function returns at once.
const Emptied = "the body is emptied"

// The constants that a function is made to return. No test is likely to expect one.
var (
	OddNumbers = [2]string{"97", "113"}
	OddTexts   = [2]string{`"mutated"`, `"altered text"`}
)

// Returning fills each of a pair of constants in between two texts.
func Returning(before string, constants [2]string, after string) [2]string {
	return [2]string{before + constants[0] + after, before + constants[1] + after}
}

// EmptiedIn returns the ID of a scope's Emptied mutant, or 0. Those of its closures come later.
func (u *Unit) EmptiedIn(scope int) int {
	for i, m := range u.Mutants {
		if m.Scope == scope && m.Change == Emptied {
			return i + 1
		}
	}
	return 0
}
