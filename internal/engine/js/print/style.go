package printer

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/source"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// style is how the project writes its tests.
type style struct {
	page      layout.Page
	quote     string
	semicolon string
	typed     bool
	esm       bool
	dialect   framework.Dialect
}

var firstIndent = regexp.MustCompile(`(?m)^(?:\S.*)?[{(\[]\n([ \t]+)\S`)

// readStyle follows the file itself, then the project's other tests, then the source.
func (p *Printer) readStyle(file *source.File) style {
	samples := p.Neighbours
	if len(file.Root.Parts()) > 0 {
		samples = append([]*source.File{file}, samples...)
	}
	s := style{page: layout.Page{Width: 80, Indent: "  "}, quote: `"`, semicolon: ";", typed: source.IsTypeScript(file.Path)}
	for _, sample := range slices.Backward(append(slices.Clone(samples), p.Source)) {
		s.follow(sample)
	}

	s.esm = p.isESM(file, samples)
	sample := framework.Sample{Typed: s.typed}
	for _, other := range samples {
		if declarers := tests.Declarers(other.Path, other.Root); len(declarers) > 0 {
			sample.File, sample.Declarers = other, declarers
			break
		}
	}
	if sample.File == nil && len(p.Kin) > 0 {
		sample.Declarers = tests.Declarers(p.Kin[0].Path, p.Kin[0].Root)
	}
	s.dialect = p.Framework.Dialect(sample)
	return s
}

func (s *style) Typed() bool      { return s.typed }
func (s *style) ESM() bool        { return s.esm }
func (s *style) HasGlobals() bool { return s.dialect.Globals }
func (s *style) Indent() string   { return s.page.Indent }

// follow adopts whatever habits a file shows.
func (s *style) follow(file *source.File) {
	singles, ended := 0, 0
	count := func(tally *int, yes bool) {
		if *tally--; yes {
			*tally += 2
		}
	}
	for n := range file.Root.All() {
		switch text := n.Text(); {
		case n.Is("string") && n.Named && len(text) > 1 && !n.Parent.Is("jsx_attribute") && !strings.ContainsAny(text[1:len(text)-1], `"'`):
			count(&singles, text[0] == '\'')
		case n.Is("expression_statement", "import_statement", "return_statement", "lexical_declaration") && !n.Parent.Is("for_statement"):
			count(&ended, strings.HasSuffix(text, ";"))
		}
	}
	if singles > 0 {
		s.quote = "'"
	} else if singles < 0 {
		s.quote = `"`
	}
	if ended > 0 {
		s.semicolon = ";"
	} else if ended < 0 {
		s.semicolon = ""
	}
	if match := firstIndent.FindStringSubmatch(file.Text); match != nil && len(match[1]) <= 4 {
		s.page.Indent = match[1]
	}
}

// isESM reports whether a file is written with import statements. A compiler may still make CommonJS of it.
func (p *Printer) isESM(file *source.File, samples []*source.File) bool {
	switch extension := filepath.Ext(file.Path); {
	case extension == ".cjs":
		return false
	case len(file.Imports) > 0 && !source.IsTypeScript(file.Path):
		return file.ESM
	case extension != ".js" && extension != ".jsx" || p.traits().AlwaysESM || p.Resolver.IsModule(file.Path):
		return true
	case p.traits().NativeLoader:
		return p.Source.ESM && (len(samples) == 0 || samples[0].ESM)
	}
	return p.Source.ESM
}

// Neighbours returns the project's tests that lie nearest to a path. If its runner collects none, kin holds one of its other tests.
func Neighbours(p *project.Project, program *source.Program, path string) (near, kin []*source.File) {
	const wanted = 3
	near = []*source.File{}
	for _, other := range p.NearestTests(path, wanted) {
		if file, err := program.Load(other); err == nil {
			near = append(near, file)
		}
	}
	if len(near) > 0 {
		return near, nil
	}
	for _, other := range p.TestFiles() {
		if file, err := program.Load(other); err == nil && other != path && titleStart.MatchString(file.Text) {
			return near, []*source.File{file}
		}
	}
	return near, nil
}
