package lsp

import (
	"bytes"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"assay/internal/ruler"
)

// encoding is the unit in which the client counts columns.
type encoding string

const (
	inUTF8  encoding = "utf-8"
	inUTF16 encoding = "utf-16"
	inUTF32 encoding = "utf-32"
)

func (e encoding) width(r rune, size int) int {
	switch e {
	case inUTF8:
		return size
	case inUTF16:
		return utf16.RuneLen(r)
	}
	return 1
}

// position and span are as a client sends them, which may be out of bounds.
type (
	position struct{ Line, Character int }
	span     struct{ Start, End position }
)

// mapper converts between byte offsets in one text and the client's positions.
type mapper struct {
	text     []byte
	encoding encoding
	starts   []int
	ruler    *ruler.Ruler
}

func newMapper(text []byte, e encoding) *mapper {
	m := &mapper{text, e, []int{0}, ruler.New(text, e.width)}
	for i, c := range text {
		if c == '\n' || c == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			m.starts = append(m.starts, i+1)
		}
	}
	return m
}

// offset clamps a position to the text, and never splits a character or a CRLF.
func (m *mapper) offset(p position) int {
	if p.Line < 0 {
		return 0
	}
	if p.Line >= len(m.starts) {
		return len(m.text)
	}
	at := m.starts[p.Line]
	for left := p.Character; at < len(m.text) && m.text[at] != '\n' && m.text[at] != '\r'; {
		r, size := utf8.DecodeRune(m.text[at:])
		if left -= m.encoding.width(r, size); left < 0 {
			break
		}
		at += size
	}
	return at
}

// line returns a position's line as the rest of assay counts: from 1, by LF.
func (m *mapper) line(p position) int {
	return bytes.Count(m.text[:m.offset(p)], []byte("\n")) + 1
}

func (m *mapper) position(offset int) protocol.Position {
	offset = max(0, min(offset, len(m.text)))
	line := sort.SearchInts(m.starts, offset+1) - 1
	return protocol.Position{Line: uint32(line), Character: uint32(m.ruler.Width(m.starts[line], offset))}
}

func (m *mapper) between(start, end int) protocol.Range {
	return protocol.Range{Start: m.position(start), End: m.position(end)}
}
