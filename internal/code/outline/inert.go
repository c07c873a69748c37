package outline

import (
	"context"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/tests"
)

// Package tests says which of a file's tests never run. It must lower the code to do so, which
// would slow the indexing of a workspace, so it is asked only where there is doubt.

// noteForMarks keeps a statement of the module for keepLiveTests, if a mark may bear on it.
func (p *python) noteForMarks(n *syntax.Node) {
	if !p.Tests || p.owner != "" || len(p.groups) > 0 {
		return
	}
	// A variable that is set under a condition is left out, since its mark may not apply.
	binds := n.Parent.Is("module") && n.Is("expression_statement", "import_from_statement") || n.Is("function_definition")
	if !binds && !n.Is("class_definition", "decorated_definition") {
		return
	}
	if p.markIsNamed || tests.MayMarkOff(n.Text()) {
		p.lowered = append(p.lowered, tree.Lower(p.file.Path, n))
		p.markIsNamed = p.markIsNamed || binds
	}
}

// keepLiveTests drops the tests that never run, and has the runner use each other suite.
func (p *python) keepLiveTests(text []byte) error {
	inert := tests.Inert{Off: tests.InertAmong(p.file.Path, p.lowered, p.AnyClass).Off}
	if p.hasDoubtfulTests() {
		root, err := tree.Parse(p.ctx, p.file.Path, text)
		if err != nil {
			return err
		}
		inert = tests.InertAmong(p.file.Path, root.Kids, p.AnyClass)
	}
	isOff := func(name string) bool { return inert.Off[""] || inert.Off[name] }
	p.file.Decls = slices.DeleteFunc(p.file.Decls, func(d Decl) bool {
		return d.Kind == Test && (isOff(d.Symbol) || slices.Contains(inert.Replaced, d.EndLine))
	})
	for i := range p.file.Decls {
		d := &p.file.Decls[i]
		class, method, _ := strings.Cut(d.Symbol, tests.InClass)
		if d.Kind == Test && inert.Idle[class] {
			// It runs if a suite in another file inherits it.
			d.Kind, d.Symbol, d.Implicit = Method, class+"."+method, true
		}
	}
	for _, symbol := range p.suites {
		if !isOff(strings.ReplaceAll(symbol, ".", tests.InClass)) {
			p.top = append(p.top, symbolPath(symbol))
		}
	}
	return nil
}

// hasDoubtfulTests reports whether two tests share a name, or one is in a class that has no base and is not plainly a suite.
func (p *python) hasDoubtfulTests() bool {
	seen := map[string]bool{}
	for _, d := range p.file.Decls {
		if d.Kind != Test || d.Doc {
			continue
		}
		class, _, _ := strings.Cut(d.Symbol, tests.InClass)
		mayBeIdle := d.Computed && !p.AnyClass && !p.derived[class]
		if seen[d.Symbol] || mayBeIdle {
			return true
		}
		seen[d.Symbol] = true
	}
	return false
}

// keepLiveTests drops the tests that lie in a function which nothing calls, or under a false constant.
func (j *javascript) keepLiveTests(ctx context.Context, text []byte) error {
	if !j.Tests || len(j.file.Exports) > 0 {
		return nil // Another file may call it.
	}
	doubtful := j.doubtful
	for i, function := range j.file.Decls {
		inside := j.file.Decls[i+1:]
		if function.Kind != Function || len(inside) == 0 || inside[0].End > function.End || j.mentions(function.Symbol) {
			continue
		}
		for _, d := range inside {
			doubtful[d.Line] = doubtful[d.Line] || d.End <= function.End
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	file, err := tests.Parse(ctx, j.file.Path, text)
	if err != nil {
		return err
	}
	for _, line := range tests.Lines(file) {
		delete(doubtful, line)
	}
	j.file.Decls = slices.DeleteFunc(j.file.Decls, func(d Decl) bool { return d.Kind == Test && doubtful[d.Line] })
	return nil
}

// mentions reports whether any code of the file uses a top-level name.
func (j *javascript) mentions(name string) bool {
	startsThere := func(p Path) bool {
		root, _ := p.Cut()
		return root == name
	}
	isUser := func(d Decl) bool { return slices.ContainsFunc(slices.Collect(d.Uses.All()), startsThere) }
	isAlias := func(a Alias) bool { return startsThere(a.Path) }
	return slices.ContainsFunc(slices.Concat(j.top, j.uses), startsThere) || slices.ContainsFunc(j.file.Aliases, isAlias) || slices.ContainsFunc(j.file.Decls, isUser)
}
