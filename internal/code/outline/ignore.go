package outline

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	ignoreComment = regexp.MustCompile(`(?://|#|/\*|^\s*\*).*\bassay:ignore\b`)
	commentLine   = regexp.MustCompile(`^\s*(?://|#|/\*|\*)`)
)

// markIgnored finds the declarations that have an assay:ignore comment on their
// first lines or in the comments just above. A class passes it to its members.
func markIgnored(f *File, text []byte) {
	if !bytes.Contains(text, []byte("assay:ignore")) {
		return
	}
	lines := bytes.Split(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\n"))
	// Each line is read once, since a minified one holds thousands of declarations.
	says, saidAbove := make([]bool, len(lines)), make([]bool, len(lines))
	for i, line := range lines {
		says[i] = bytes.Contains(line, []byte("assay:ignore")) && ignoreComment.Match(line)
		saidAbove[i] = i > 0 && (says[i-1] || saidAbove[i-1]) && commentLine.Match(lines[i-1])
	}
	ignored := map[string]bool{}
	for i := range f.Decls {
		d := &f.Decls[i]
		first := min(d.Line, len(lines))
		last := max(first, min(d.Name.Line, len(lines)))
		ignored[d.Symbol] = ignored[d.Symbol] || saidAbove[first-1] || slices.Contains(says[first-1:last], true)
	}
	for i := range f.Decls {
		d := &f.Decls[i]
		owner, _ := d.Owner()
		d.Ignored = ignored[d.Symbol] || ignored[owner]
	}
}
