package doors

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
)

// Name returns what stands in a template for a top-level name of a file, and reports whether a test can import that.
func (r *Route) Name(file *source.File, name string) (string, bool) {
	if _, isImported := file.Imports[name]; isImported {
		return r.Use(r.Types.Imported(file, []string{name}).Binding), true
	}
	if b := catalog.Exported(file, name); b != nil {
		return r.Use(*b), true
	}
	return "", false
}

var (
	lineEnd = regexp.MustCompile(`\s*\n\s*`)
	padding = strings.NewReplacer("( ", "(", ", )", ")", " )", ")", ", }", " }")
)

// Expression returns a template for one of a file's, on one line, and reports whether a test can import all that it names but some locals.
func (r *Route) Expression(file *source.File, e *syntax.Node, locals ...string) (string, bool) {
	var text strings.Builder
	at, isWhole := e.Start, true
	for n := range e.All() {
		replacement, ok := "", true
		switch {
		case n.Is("identifier", "shorthand_property_identifier") && !slices.Contains(locals, n.Text()):
			replacement, ok = r.Name(file, n.Text())
			ok = ok && n.Is("identifier")
		case n.Is("type_arguments", "as_expression", "template_string"):
			ok = false
		case !n.Is("comment"):
			continue
		}
		if isWhole = isWhole && ok; n.Start >= at {
			text.WriteString(file.Text[at:n.Start] + replacement)
			at = n.End
		}
	}
	return padding.Replace(lineEnd.ReplaceAllString(text.String()+file.Text[at:e.End], " ")), isWhole
}
