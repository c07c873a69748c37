// Package calls turns the text of calls to a file's targets into plans: those in
// tests that exist, in doc examples, and in what a user types. It runs nothing.
package calls

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/tests"
)

// Tested returns the calls that the tests of a file make and assert.
func (r *Reader) Tested(ctx context.Context, unit *plan.Unit, file *source.File, written []*tests.Test) []lang.TestedCall {
	return tested.Calls(written, unit.Targets, func() *tested.Script[*syntax.Node] { return r.newScript(ctx, file).Script })
}

// typed parses what a user typed, which imports nothing and may name the file's constants.
func (r *Reader) typed(ctx context.Context, text string) (*script, *syntax.Node, error) {
	constants := maps.Clone(r.Source.Values)
	maps.DeleteFunc(constants, func(_ string, n *syntax.Node) bool { return n.Parent.Child("const") == nil })
	s := r.newScript(ctx, &source.File{Path: r.Source.Path, Values: constants})
	n := s.Expression(text)
	if n == nil {
		return nil, nil, fmt.Errorf("%q is not a JavaScript expression", text)
	}
	return s, n, nil
}

// ParseCall reads a call to one of the file's functions or methods.
func (r *Reader) ParseCall(ctx context.Context, text string) (plan.Plan, error) {
	s, n, err := r.typed(ctx, text)
	if err != nil {
		return plan.Plan{}, err
	}
	if _, ok := s.Step(n); !ok {
		return plan.Plan{}, fmt.Errorf("%q is not a call to an export of %s with literals, or its constants and constructors, as arguments", text, filepath.Base(r.Source.Path))
	}
	return s.Plan(), nil
}

// ParseValue reads a literal, a constant or a constructor's call.
func (r *Reader) ParseValue(ctx context.Context, text string) (plan.Value, error) {
	s, n, err := r.typed(ctx, text)
	if err != nil {
		return plan.Value{}, err
	}
	v, ok := s.reader().Read(n)
	if !ok {
		return v, fmt.Errorf("%q is not a literal, or a constant or constructor of %s that is made of literals", text, filepath.Base(r.Source.Path))
	}
	if member := r.Catalog.Refs[v.Name].Value; v.Kind == plan.Ref && member != nil && member.Kind != plan.Opaque {
		return *member, nil
	}
	return v, nil
}
