// Package reader turns the calls in Go text into plans, without running it: in
// tests, in examples, in the package's own source, and in what a user typed.
package reader

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/tests"
)

// Reader reads calls of a model's callables.
type Reader struct {
	model    *model.Model
	patterns []pattern
}

// New returns a reader for a model.
func New(m *model.Model) *Reader { return &Reader{m, patternsOf(m)} }

func (r *Reader) newSession(f *ast.File) *session {
	s := &session{Reader: r, imports: map[string]string{"time": "time", "math": "math"}}
	s.Script = tested.NewScript(s, r.model.Callables)
	if f == nil {
		return s
	}
	maps.Insert(s.imports, r.model.Program.Imports(f))
	return s
}

// typed returns a session for what a user typed, in which a variable that never changes serves as a constant.
func (r *Reader) typed() *session {
	s := r.newSession(nil)
	for name, value := range r.model.FixedVariables() {
		s.Define(name, value)
	}
	return s
}

// ParseValue reads a literal, a constant or a constructor's call.
func (r *Reader) ParseValue(text string) (plan.Value, error) {
	list, err := parser.ParseExpr("f(" + text + ")")
	call, _ := list.(*ast.CallExpr)
	if err != nil || call == nil || len(call.Args) == 0 {
		return plan.Value{}, fmt.Errorf("%s is not a Go expression; write a literal such as 42 or \"text\"", text)
	}
	tuple := plan.Value{Kind: plan.Tuple}
	for _, e := range call.Args {
		v, ok := r.typed().value(e, nil)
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
	statements, read := statementsOf(text)
	if !read {
		return plan.Plan{}, fmt.Errorf("%s is not a Go call; write one such as Parse(\"text\")", text)
	}
	s := r.typed()
	for _, statement := range statements {
		read = read && s.statement(statement)
	}
	p := s.Plan()
	if !read || p.Focus < 0 || !s.CallsTarget(p.Focus, r.model.Targets) {
		return plan.Plan{}, fmt.Errorf("%s is not a call of one of the file's functions with literals, or the package's constants and constructors, as arguments; check the name and the arguments", text)
	}
	return p, nil
}

// Examples returns the calls of targets in the package's source, tests and examples.
// The tests of the file except are left out, as assay writes to it.
func (r *Reader) Examples(testFiles []*load.File, except string) []plan.Example {
	var plans []plan.Plan
	for _, f := range slices.Concat(r.model.Program.Main.Files, testFiles) {
		isTestFile := slices.Contains(testFiles, f)
		isNamed := func(t *plan.Target) bool { return t.Callable != nil && bytes.Contains(f.Text, []byte(t.Callable.Name)) }
		if isTestFile && f.Path != except && slices.ContainsFunc(r.model.Targets, isNamed) {
			for _, call := range r.Tested(lang.TestFile{Path: f.Path, Text: string(f.Text)}) {
				plans = append(plans, call.Plan)
			}
		}
		for _, decl := range f.Syntax.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if ok && function.Body != nil && (!isTestFile || tests.IsExample(function.Name.Name)) {
				plans = append(plans, r.callsIn(f.Syntax, function)...)
			}
		}
	}
	var examples []plan.Example
	count := map[string]int{}
	for _, p := range plans {
		id := p.Steps[p.Focus].Call
		count[id]++
		if count[id] <= limits.ExamplesPerTarget && p.Focus < limits.ExampleSteps {
			examples = append(examples, plan.Example{Plan: plan.Plan{Steps: p.Steps[:p.Focus+1], Focus: p.Focus}})
		}
	}
	return examples
}

// callsIn returns the calls of targets that a function makes with arguments that can be read.
func (r *Reader) callsIn(f *ast.File, function *ast.FuncDecl) (plans []plan.Plan) {
	s := r.newSession(f)
	for _, field := range function.Type.Params.List {
		for _, name := range field.Names {
			s.Results[name.Name] = -1
		}
	}
	ast.Inspect(function.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			return s.evaluate(n, nil) < 0
		case ast.Stmt:
			return !s.statement(n)
		}
		return true
	})
	for i := range s.Steps {
		if s.CallsTarget(i, r.model.Targets) {
			plans = append(plans, s.PlanFor(i, i))
		}
	}
	return plans
}
