// Package ruler counts columns. A minified file has thousands of marks on one
// line, so the cost of a column must not grow with the line.
package ruler

import (
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// Unit gives the width of a character that takes size bytes.
type Unit func(r rune, size int) int

// UTF16 counts as editors and SARIF do by default.
func UTF16(r rune, _ int) int { return utf16.RuneLen(r) }

// stride is the distance between notches, in bytes.
const stride = 256

// Ruler measures stretches of one text. It is not safe for concurrent use.
type Ruler struct {
	text []byte
	unit Unit
	// notches are made when a long stretch is first measured.
	notches []notch
}

// notch is the width of the text before an offset.
type notch struct{ offset, width int }

// New returns a ruler for a text.
func New(text []byte, unit Unit) *Ruler { return &Ruler{text: text, unit: unit} }

// Width measures from one byte offset to another. from must start a character.
func (r *Ruler) Width(from, to int) int {
	if to-from <= stride {
		return r.advance(notch{offset: from}, to).width
	}
	return r.widthBefore(to) - r.widthBefore(from)
}

func (r *Ruler) widthBefore(offset int) int {
	if r.notches == nil {
		for at := (notch{}); at.offset < len(r.text); at = r.advance(at, at.offset+stride) {
			r.notches = append(r.notches, at)
		}
	}
	next := sort.Search(len(r.notches), func(i int) bool { return r.notches[i].offset > offset })
	return r.advance(r.notches[next-1], offset).width
}

func (r *Ruler) advance(at notch, to int) notch {
	for at.offset < min(to, len(r.text)) {
		char, size := utf8.DecodeRune(r.text[at.offset:])
		at = notch{at.offset + size, at.width + r.unit(char, size)}
	}
	return at
}
