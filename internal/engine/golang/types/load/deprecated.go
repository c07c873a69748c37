package load

import (
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// IsDeprecated reports whether the comment on a declaration has a paragraph that begins with "Deprecated:".
// Export data has no comments, so it reads the lines above the place that the object gives.
func (p *Program) IsDeprecated(object types.Object) bool {
	if object.Pkg() == nil || p.All[object.Pkg().Path()] == nil {
		return false
	}
	place := p.Fset.PositionFor(object.Pos(), false)
	files := p.All[object.Pkg().Path()].GoFiles
	at := slices.IndexFunc(files, func(path string) bool { return filepath.Base(path) == filepath.Base(place.Filename) })
	if at < 0 {
		return false
	}
	if p.deprecated[files[at]] == nil {
		text, _ := p.Overlay.Read(files[at]) // A file that cannot be read marks nothing.
		p.deprecated[files[at]] = deprecatedLines(string(text))
	}
	return p.deprecated[files[at]][place.Line]
}

// deprecatedLines returns the numbers of the lines that such a comment stands above, or at the end of.
func deprecatedLines(text string) map[int]bool {
	lines, isMarked := map[int]bool{}, false
	for i, line := range strings.Split(text, "\n") {
		code, comment, hasComment := strings.Cut(line, "//")
		isMarked = isMarked || strings.HasPrefix(strings.TrimSpace(comment), "Deprecated:")
		if hasComment && strings.TrimSpace(code) == "" {
			continue
		}
		if isMarked {
			lines[i+1], isMarked = true, false
		}
	}
	return lines
}
