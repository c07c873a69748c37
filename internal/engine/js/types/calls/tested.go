// Package calls turns the text of calls to a file's targets into plans: those in
// tests that exist, in doc examples, and in what a user types. It runs nothing.
package calls

import (
	"context"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/tests"
)

// Tested returns the calls that the tests of a file make and assert.
func (r *Reader) Tested(ctx context.Context, unit *plan.Unit, file *source.File, written []*tests.Test) []lang.TestedCall {
	return tested.Calls(written, unit, func() tested.Planner { return planner{ctx, r.newScript(file)} })
}

// planner is a tested.Planner.
type planner struct {
	ctx context.Context
	*script
}

// expression returns nil for text that is none.
func (p planner) expression(text string) *syntax.Node {
	root, err := syntax.Parse(p.ctx, p.file.Path, []byte("("+text+"\n)"))
	if err != nil || root.HasError() {
		return nil
	}
	return source.First(source.First(source.First(root)))
}

func (p planner) Statement(text string) bool {
	n := p.expression(text)
	return n.Field("left").Is("identifier") && p.bind(n.Field("left").Text(), n.Field("right"))
}

func (p planner) Call(text string) (int, bool) {
	before := len(p.steps)
	index, ok := p.call(p.expression(text))
	if !ok {
		p.steps = p.steps[:before]
	}
	return index, ok
}

func (p planner) Value(text string, _ int) (plan.Value, bool) {
	v, ok := p.reader().Read(p.expression(text))
	return v, ok && !v.Has(plan.Ref, plan.Make)
}

func (p planner) Steps() []plan.Step { return p.steps }
