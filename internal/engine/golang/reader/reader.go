// Package reader finds the calls that Go text makes, without running it: in
// tests, in examples, in the package's own source, and in what a user typed.
package reader

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/load"
	"assay/internal/engine/golang/model"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// Reader reads calls of a model's callables.
type Reader struct {
	model    *model.Model
	patterns []pattern
}

// New returns a reader for a model.
func New(m *model.Model) *Reader { return &Reader{m, patternsOf(m)} }

func (r *Reader) isTarget(id string) bool {
	return slices.ContainsFunc(r.model.Targets, func(t *plan.Target) bool { return t.Callable.ID == id })
}

func (r *Reader) newSession(f *ast.File) *session {
	s := &session{
		Reader: r, effort: new(int), imports: map[string]string{"time": "time", "math": "math"},
		names: map[string]ast.Expr{}, fixtures: map[string]ast.Expr{}, rows: map[string]map[string]ast.Expr{}, steps: map[string]int{},
	}
	if f == nil {
		return s
	}
	for _, spec := range f.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); spec.Name == nil {
			s.imports[r.model.PackageName(path)] = path
		} else {
			s.imports[spec.Name.Name] = path
		}
	}
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == 1 && s.object(spec.Names[0]) == nil {
					s.names[spec.Names[0].Name] = spec.Values[0]
				}
			}
		case *ast.FuncDecl:
			if decl.Recv == nil && decl.Body != nil && len(decl.Body.List) == 1 && s.object(decl.Name) == nil {
				if only, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(only.Results) == 1 {
					s.fixtures[decl.Name.Name] = only.Results[0]
				}
			}
		}
	}
	return s
}

// ParseValue reads a literal.
func (r *Reader) ParseValue(text string) (plan.Value, error) {
	list, err := parser.ParseExpr("f(" + text + ")")
	call, _ := list.(*ast.CallExpr)
	if err != nil || call == nil || len(call.Args) == 0 {
		return plan.Value{}, fmt.Errorf("%s is not a Go expression; write a literal such as 42 or \"text\"", text)
	}
	tuple := plan.Value{Kind: plan.Tuple}
	for _, e := range call.Args {
		v, ok := r.newSession(nil).value(e, nil)
		if tuple.Items = append(tuple.Items, v); !ok {
			return v, fmt.Errorf("%s is not a literal or a constant; write the value out", types.ExprString(e))
		}
	}
	if len(tuple.Items) == 1 {
		return tuple.Items[0], nil
	}
	return tuple, nil
}

// ParseCall reads a call, which statements that build its receiver may come before.
func (r *Reader) ParseCall(text string) (plan.Plan, error) {
	syntax, err := parser.ParseExpr("func() {\n" + text + "\n}")
	literal, _ := syntax.(*ast.FuncLit)
	if err != nil || literal == nil {
		return plan.Plan{}, fmt.Errorf("%s is not a Go call; write one such as Parse(\"text\")", text)
	}
	s := r.newSession(nil)
	s.run(literal.Body.List)
	if s.plan.Focus = len(s.plan.Steps) - 1; s.lost || s.plan.Focus < 0 || !r.isTarget(s.plan.Steps[s.plan.Focus].Call) {
		return plan.Plan{}, fmt.Errorf("%s is not a call of one of the file's functions with literal arguments; check the name and the arguments", text)
	}
	return s.plan, nil
}

// Tested returns the calls of targets in a file's tests whose results are checked.
func (r *Reader) Tested(file lang.TestFile) []lang.TestedCall {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, file.Path, file.Text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	var tested []lang.TestedCall
	r.eachFunction(syntax, "Test", func(s *session) {
		for _, c := range s.calls {
			if !s.asserts || !c.checked && !s.isFollowedByCheck(c.step) {
				continue
			}
			call := lang.TestedCall{Test: s.test, Example: plan.Example{Plan: s.planFor(c.step), Line: fset.Position(c.pos).Line}}
			if results := model.CallOf(r.model.Callables[s.plan.Steps[c.step].Call]).Results; c.want != nil && len(results) == 1 {
				if want, ok := s.value(c.want, results[0]); ok && !want.Has(plan.Var, plan.Make) {
					call.Want, call.WantStart, call.WantEnd = &want, fset.Position(c.want.Pos()).Offset, fset.Position(c.want.End()).Offset
				}
			}
			tested = append(tested, call)
		}
	})
	return tested
}

// Examples returns the calls of targets in the package's source, tests and examples.
func (r *Reader) Examples(tests []*load.File, except string) []plan.Example {
	const mostPerTarget = 40
	var examples []plan.Example
	count := map[string]int{}
	for _, f := range slices.Concat(r.model.Program.Main.Files, tests) {
		prefix := ""
		if f.Path == except {
			prefix = "Example"
		}
		r.eachFunction(f.Syntax, prefix, func(s *session) {
			for _, c := range s.calls {
				id := s.plan.Steps[c.step].Call
				if count[id]++; count[id] <= mostPerTarget && c.step < 8 {
					examples = append(examples, plan.Example{Plan: plan.Plan{Steps: s.plan.Steps[:c.step+1], Focus: c.step}})
				}
			}
		})
	}
	return examples
}

// eachFunction reports each path through the functions whose names have a prefix.
func (r *Reader) eachFunction(f *ast.File, prefix string, report func(*session)) {
	base := r.newSession(f)
	for _, decl := range f.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && strings.HasPrefix(decl.Name.Name, prefix) {
			s := base.fork()
			s.test, s.report, s.effort = decl.Name.Name, report, new(int)
			for _, field := range decl.Type.Params.List {
				for _, name := range field.Names {
					s.steps[name.Name] = -1
				}
			}
			s.run(decl.Body.List)
			s.finish()
		}
	}
}
