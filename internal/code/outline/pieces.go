package outline

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// shortestSegment is in bytes. Shorter ones are not worth keeping apart.
const shortestSegment = 32

var (
	declarationWords = strings.Fields("export function async class const let def func type var import from module exports describe test it")
	declarationStart = regexp.MustCompile(`(?m)^(?:@.*\n)*(?:` + strings.Join(declarationWords, "|") + `)\b`)
)

// pieces cuts a broken file before each line that starts a declaration. An open
// bracket makes a parser lose all that follows; apart, it loses one piece.
func pieces(text []byte) [][]byte {
	var all [][]byte
	from := 0
	for _, next := range append(declarationStart.FindAllIndex(text, -1), []int{len(text)}) {
		if next[0] > from {
			all, from = append(all, text[from:next[0]]), next[0]
		}
	}
	return all
}

// Memo keeps the syntax of a file that is being edited, so that each Parse
// reads only the top-level declarations that changed. The zero value is ready.
// It is not safe for concurrent use.
//
// An edit that only parses together with later declarations, such as opening a
// comment that closes among them, counts as broken until the Memo is replaced.
type Memo struct {
	text     []byte
	segments []segment
}

// segment is some top-level statements that start at the start of a line.
type segment struct {
	size, lines int
	nodes       []*syntax.Node
	// from is where the segment starts in the text that nodes were parsed from.
	from   Span
	broken bool
}

// eachStatement parses text and calls read on each top-level node.
func (b *builder) eachStatement(ctx context.Context, text []byte, read func(*syntax.Node)) error {
	memo := b.Memo
	if memo == nil {
		memo = &Memo{}
		defer memo.keep(nil)
	}
	if err := memo.update(ctx, b.file.Path, text); err != nil {
		return err
	}
	var at Span
	for _, s := range memo.segments {
		b.origin = Span{Start: at.Start - s.from.Start, Line: at.Line - s.from.Line}
		b.file.Broken = b.file.Broken || s.broken
		for _, n := range s.nodes {
			b.atLoad = true
			read(n)
		}
		at.Start, at.Line = at.Start+s.size, at.Line+s.lines
	}
	return nil
}

// keep replaces the segments, and releases the trees that only the old ones used.
// Without that, typing would keep the collector busy with a large workspace's heap.
func (m *Memo) keep(segments []segment) {
	// Segments share roots, so all are found before any is given up.
	unused := map[*syntax.Node]bool{}
	for i, s := range slices.Concat(m.segments, segments) {
		if len(s.nodes) > 0 {
			unused[s.nodes[0].Parent] = i < len(m.segments)
		}
	}
	for root, isUnused := range unused {
		if isUnused {
			root.Release()
		}
	}
	m.segments = segments
}

func (m *Memo) update(ctx context.Context, path string, text []byte) error {
	same, sameEnd := 0, 0
	for same < min(len(text), len(m.text)) && text[same] == m.text[same] {
		same++
	}
	for sameEnd < min(len(text), len(m.text))-same && text[len(text)-1-sameEnd] == m.text[len(m.text)-1-sameEnd] {
		sameEnd++
	}
	// A segment is kept only with the line break before it and the first word
	// after it, since those are what make it one.
	head, start := 0, 0
	for head < len(m.segments)-1 && !m.segments[head].broken && !m.segments[head+1].broken {
		next := start + m.segments[head].size
		if next > same || !startsDeclaration(text[next:]) {
			break
		}
		head, start = head+1, next
	}
	tail, kept := len(m.segments), 0
	for tail > head+1 && !m.segments[tail-1].broken && kept+m.segments[tail-1].size < sameEnd {
		tail, kept = tail-1, kept+m.segments[tail-1].size
	}
	// A decorator belongs with the declaration after it.
	changed := text[start : len(text)-kept]
	if tail < len(m.segments) && (bytes.HasPrefix(changed, []byte("@")) || bytes.Contains(changed, []byte("\n@"))) {
		tail, kept = tail+1, kept-m.segments[tail].size
	}
	middle, err := parseSegments(ctx, path, text[start:len(text)-kept], same-start)
	if err != nil {
		return err
	}
	m.text = text
	m.keep(slices.Concat(m.segments[:head], middle, m.segments[tail:]))
	return nil
}

func startsDeclaration(text []byte) bool {
	word := text[:max(0, bytes.IndexAny(text, " \t\r\n(.{*"))]
	return len(text) > 0 && text[0] == '@' || slices.Contains(declarationWords, string(word))
}

// parseSegments parses text whole, or if that fails, piece by piece. edited is
// the offset of the latest edit.
func parseSegments(ctx context.Context, path string, text []byte, edited int) ([]segment, error) {
	root, err := syntax.Parse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	if !root.HasError() {
		return split(root, text), nil
	}
	var segments []segment
	all := pieces(text)
	if len(all) > 1 {
		root.Release()
	}
	for _, piece := range all {
		tree := root
		if len(piece) < len(text) {
			if tree, err = syntax.Parse(ctx, path, piece); err != nil {
				return nil, err
			}
		}
		broken := tree.HasError()
		if broken {
			if tree, err = withoutBrokenLine(ctx, path, tree, piece, edited); err != nil {
				return nil, err
			}
		}
		segments = append(segments, segment{size: len(piece), lines: bytes.Count(piece, []byte("\n")), nodes: tree.Children, broken: broken})
		edited -= len(piece)
	}
	// Sound pieces do not make a sound whole.
	if !slices.ContainsFunc(segments, func(s segment) bool { return s.broken }) {
		for i := range segments {
			segments[i].broken = true
		}
	}
	return segments, nil
}

func split(root *syntax.Node, text []byte) []segment {
	segments := []segment{{}}
	finish := func(end int) {
		last := &segments[len(segments)-1]
		last.size, last.lines = end-last.from.Start, bytes.Count(text[last.from.Start:end], []byte("\n"))
	}
	for _, n := range root.Children {
		if n.Start > segments[len(segments)-1].from.Start+shortestSegment && text[n.Start-1] == '\n' && startsDeclaration(text[n.Start:]) {
			finish(n.Start)
			segments = append(segments, segment{from: Span{Start: n.Start, Line: n.Line - 1}})
		}
		last := &segments[len(segments)-1]
		last.nodes = append(last.nodes, n)
	}
	finish(len(text))
	return segments
}

// withoutBrokenLine looks for the one line that is being typed, by blanking
// first the edited line and then each unfinished one until the piece parses.
func withoutBrokenLine(ctx context.Context, path string, root *syntax.Node, piece []byte, edited int) (*syntax.Node, error) {
	// The search is bounded by the bytes that it parses.
	const budget = 48 << 10
	var suspects []Span
	start := 0
	for line := range bytes.Lines(piece) {
		at := Span{Start: start, End: start + len(bytes.TrimRight(line, "\r\n"))}
		if start > 0 && at.Start <= edited && edited <= at.End {
			suspects = slices.Insert(suspects, 0, at)
		} else if looksUnfinished(line) {
			suspects = append(suspects, at)
		}
		start += len(line)
	}
	for _, at := range suspects[:min(len(suspects), 1+budget/len(piece))] {
		patched := slices.Concat(piece[:at.Start], bytes.Repeat([]byte(" "), at.End-at.Start), piece[at.End:])
		tree, err := syntax.Parse(ctx, path, patched)
		if err != nil || !tree.HasError() {
			root.Release()
			return tree, err
		}
		tree.Release()
	}
	return root, nil
}

// looksUnfinished reports whether a line leaves a bracket, a string or an
// operator open.
func looksUnfinished(line []byte) bool {
	line = bytes.TrimSpace(line)
	count := func(s string) int { return bytes.Count(line, []byte(s)) }
	return count("(") > count(")") || count("[") > count("]") || count(`"`)%2+count("'")%2+count("`")%2 > 0 ||
		len(line) > 0 && bytes.ContainsAny(line[len(line)-1:], ".=+-*<>&|?")
}

func (b *builder) span(n *syntax.Node) Span {
	return Span{n.Start + b.origin.Start, n.End + b.origin.Start, n.Line + b.origin.Line, n.EndLine + b.origin.Line}
}
