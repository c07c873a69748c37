package printer

import (
	_ "embed"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"

	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/print/layout"
)

// The functions that a test file defines for itself where its framework has
// none. Types are between « and ». A {{name}} is one of them, an export of
// a built-in module, or something that depends on the framework.
//
//go:embed support.txtar
var supportArchive string

func (p *Printer) supportSources() map[string]string {
	sources := map[string]string{}
	for _, file := range txtar.Parse([]byte(supportArchive + p.traits().Support)).Files {
		sources[file.Name] = strings.TrimSpace(string(file.Data))
	}
	return sources
}

var (
	typeSyntax  = regexp.MustCompile(`«([^»]*)»`)
	placeholder = regexp.MustCompile(`\{\{([\w.]+)\}\}`)
	blanks      = regexp.MustCompile(`\s+`)
)

// Helper defines one of the support functions, once, and returns its name.
func (f *file) Helper(name string) string {
	if local := f.helpers[name]; local != "" {
		return local
	}
	types := ""
	if f.typed {
		types = "$1"
	}
	text := typeSyntax.ReplaceAllString(f.support[name], types)
	text = f.asLinted(text)
	// An earlier run left the same first line, though a formatter may have wrapped it.
	first, _, _ := strings.Cut(strings.ReplaceAll(text, "{{"+name+"}}", name), "\n")
	if f.existing.Values[name] != nil && strings.Contains(blanks.ReplaceAllString(f.existing.Text, " "), strings.TrimSuffix(first, ";")) {
		f.helpers[name] = name
		return name
	}
	local := f.declare(name)
	f.helpers[name] = local
	text = strings.ReplaceAll(text, `"`, f.quote)
	text = placeholder.ReplaceAllStringFunc(text, func(match string) string { return f.fill(strings.Trim(match, "{}")) })
	var lines []layout.Doc
	for line := range strings.SplitSeq(text, "\n") {
		code := strings.TrimLeft(line, " ")
		depth := (len(line) - len(code)) / 2
		if f.semicolon == "" {
			code = strings.TrimSuffix(code, ";")
		}
		lines = append(lines, layout.Text(strings.Repeat(f.page.Indent, depth)+code))
	}
	f.preamble = append(f.preamble, layout.Lines(lines...))
	return local
}

var (
	docComment  = regexp.MustCompile(`(?m)^( *)/\*\* (.*) \*/$`)
	declaration = regexp.MustCompile(`(?ms)^(async )?function ([\w{}]+)(.*?^\})$`)
	nested      = regexp.MustCompile(`(?ms)^  function ([\w$]+)(.*?^  \})$`)
)

// asLinted writes support code with plain comments and function expressions, if a linter would ask more of the other kind.
func (f *file) asLinted(text string) string {
	if !f.Project.HasPackage(libraries.DocLinter) {
		return text
	}
	text = declaration.ReplaceAllString(docComment.ReplaceAllString(text, "$1// $2"), "const $2 = ${1}function $3;")
	return nested.ReplaceAllString(text, "  const $1 = function $2;")
}

func (f *file) fill(name string) string {
	switch module, export, dotted := strings.Cut(name, "."); {
	case module == "api":
		return f.API(export)
	case dotted:
		return f.Framework.Import(f, module, export)
	case name == "afterEach":
		return f.API(f.dialect.AfterEach)
	case name == "specifier":
		return f.Quoted(f.specifier(f.Source.Path))
	case name == "path":
		return inTemplate(f.specifier(f.Source.Path))
	case name == "nextTurn":
		return f.Framework.NextTurn(f)
	case name == "nextTimer":
		return f.Framework.NextTimer(f)
	}
	return f.Helper(name)
}
