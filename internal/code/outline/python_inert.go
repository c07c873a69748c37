package outline

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/tests"
)

// Package tests says which of a Python file's tests never run. It must lower statements to do
// so, which would slow the indexing of a workspace, so it is given only those that may matter.

// keepLiveTests drops the tests that never run, and has the runner use each other suite.
func (p *python) keepLiveTests() {
	if !p.Tests {
		return
	}
	statements, isWhole := p.statements, p.hasDoubtfulTests()
	if !isWhole {
		statements = nearMarks(statements)
	}
	var lowered []*tree.Node
	for _, statement := range statements {
		n := tree.Lower(p.file.Path, statement)
		if !statement.Parent.Is("module") {
			n = tree.New(tree.Branch, "", tree.Anything, tree.New(tree.Block, "", n), tree.Nothing)
		}
		lowered = append(lowered, n)
	}
	inert := tests.InertAmong(p.file.Path, lowered)
	isOff := func(name string) bool { return inert.Off[""] || inert.Off[name] }
	p.file.Decls = slices.DeleteFunc(p.file.Decls, func(d Decl) bool {
		return d.Kind == Test && (isOff(d.Symbol) || slices.Contains(inert.Replaced, d.EndLine))
	})
	for i := range p.file.Decls {
		d := &p.file.Decls[i]
		class, method, _ := strings.Cut(d.Symbol, tests.InClass)
		if isWhole && d.Kind == Test && inert.Idle[class] {
			// It runs if a suite in another file inherits it.
			d.Kind, d.Symbol, d.Implicit = Method, class+"."+method, true
		}
	}
	for _, symbol := range p.suites {
		if !isOff(strings.ReplaceAll(symbol, ".", tests.InClass)) {
			p.top = append(p.top, symbolPath(symbol))
		}
	}
}

// hasDoubtfulTests reports whether two tests share a name, or one is in a class that is not plainly a suite.
func (p *python) hasDoubtfulTests() bool {
	seen := map[string]bool{}
	for _, d := range p.file.Decls {
		if d.Kind != Test || d.Doc {
			continue
		}
		class, _, _ := strings.Cut(d.Symbol, tests.InClass)
		if seen[d.Symbol] || d.Computed && !slices.Contains(p.suites, class) {
			return true
		}
		seen[d.Symbol] = true
	}
	return false
}

// nearMarks returns the statements that a mark may bear on.
func nearMarks(statements []*syntax.Node) (near []*syntax.Node) {
	// One may give a mark another name, which any later one may use.
	markIsNamed := false
	for _, n := range statements {
		if markIsNamed || tests.MayMarkOff(n.Text()) {
			near = append(near, n)
			markIsNamed = markIsNamed || !n.Is("class_definition", "decorated_definition")
		}
	}
	return near
}
