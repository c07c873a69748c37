package outline

import (
	"bytes"
	"context"
	"regexp"

	"assay/internal/syntax"
)

var declarationStart = regexp.MustCompile(
	`(?m)^(?:@.*\n)*(?:export|function|async|class|const|let|def|func|type|var|import|from|module\.exports|exports|describe|test|it)\b`)

// inPieces calls read on each top-level stretch of a broken file. An open
// bracket makes a parser lose all that follows; apart, it loses one piece.
func (b *builder) inPieces(text []byte, read func(piece []byte) error) error {
	b.file.Broken = true
	starts := append(declarationStart.FindAllIndex(text, -1), []int{len(text)})
	for _, next := range starts {
		piece := text[b.origin.Start:next[0]]
		if err := read(piece); err != nil {
			return err
		}
		b.origin.Start, b.origin.Line = next[0], b.origin.Line+bytes.Count(piece, []byte("\n"))
	}
	return nil
}

// eachStatement parses text and calls read on each top-level node.
func (b *builder) eachStatement(ctx context.Context, text []byte, read func(*syntax.Node)) error {
	readAll := func(root *syntax.Node) {
		for _, n := range root.Children {
			b.atLoad = true
			read(n)
		}
	}
	root, err := syntax.Parse(ctx, b.file.Path, text)
	if err != nil {
		return err
	}
	if !root.HasError() {
		readAll(root)
		return nil
	}
	return b.inPieces(text, func(piece []byte) error {
		root, err := syntax.Parse(ctx, b.file.Path, piece)
		if err == nil && root.HasError() {
			root, err = b.withoutBrokenLine(ctx, root, piece)
		}
		if err == nil {
			readAll(root)
		}
		return err
	})
}

// withoutBrokenLine looks for the one line that is being typed, by blanking
// each line near the first error until the piece parses.
func (b *builder) withoutBrokenLine(ctx context.Context, root *syntax.Node, piece []byte) (*syntax.Node, error) {
	// The search is bounded by the bytes that it parses.
	const budget = 96 << 10
	lines := bytes.SplitAfter(piece, []byte("\n"))
	spent, start := 0, 0
	for _, line := range lines {
		from := start
		start += len(line)
		if !looksUnfinished(line) {
			continue
		}
		if spent += len(piece); spent > budget {
			break
		}
		patched := bytes.Clone(piece)
		copy(patched[from:], bytes.Repeat([]byte(" "), len(bytes.TrimRight(line, "\r\n"))))
		if tree, err := syntax.Parse(ctx, b.file.Path, patched); err != nil || !tree.HasError() {
			return tree, err
		}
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
