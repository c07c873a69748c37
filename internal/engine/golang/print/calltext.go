package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// CallText writes a plan up to its focus, on one line, with the mocks and the set-up that a test of it would have.
func (p *Printer) CallText(given plan.Plan) string {
	inTest := *p
	inTest.t = "t"
	given.Steps = given.Steps[:given.Focus+1]
	w := inTest.newWriter(&plan.Case{Plan: given}, suite.Closed)
	w.sealed, w.brief = true, true
	w.mocks()
	w.vars = make([]variable, len(given.Steps))
	for i, step := range given.Steps[:given.Focus] {
		if step.Times > 0 {
			w.repeat(i)
		} else {
			w.step(i, suite.Uses(given, i) > 0)
		}
	}
	focus := given.Steps[given.Focus]
	if callable := p.model.Callables[focus.Call]; model.IsRoute(callable) {
		w.request(callable, focus)
	} else if model.CallOf(callable).Command != nil {
		run, _ := w.command(callable, focus)
		w.line("%s", run)
	} else {
		w.line("%s", w.call(callable, focus.Receiver, focus.Args, nil).text)
	}
	var line code.Text
	for i, it := range w.items {
		switch {
		case i == 0:
		case it.closes, w.items[i-1].opens:
			line.Add(" ")
		default:
			line.Add("; ")
		}
		line = code.Cat(line, it.withoutCheck())
	}
	if len(given.MocksAmong([]string{ids.Clock})) > 0 {
		line = code.Format("%s(t, func(t *%s) { %s })", code.Qualify("testing/synctest", "Test"), code.Qualify("testing", "T"), line)
	}
	return p.model.Plain(line.OneLine())
}

// withoutCheck writes an item of a set-up, whose only assertions are that a call gave no error.
func (it item) withoutCheck() code.Text {
	switch {
	case it.assertion == nil:
		return it.statement
	case !it.keep:
		return it.call
	}
	names := slices.Clone(it.names)
	names[len(names)-1] = "_"
	return code.Cat(strings.Join(names, ", "), " := ", it.call)
}
