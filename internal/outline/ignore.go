package outline

import (
	"bytes"
	"regexp"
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
	ignored := map[string]bool{}
	for i := range f.Decls {
		d := &f.Decls[i]
		first := min(d.Line, len(lines))
		for first > 1 && commentLine.Match(lines[first-2]) {
			first--
		}
		for _, line := range lines[first-1 : max(first, min(d.Name.Line, len(lines)))] {
			ignored[d.Symbol] = ignored[d.Symbol] || ignoreComment.Match(line)
		}
	}
	for i := range f.Decls {
		d := &f.Decls[i]
		owner, _ := d.Owner()
		d.Ignored = ignored[d.Symbol] || ignored[owner]
	}
}
