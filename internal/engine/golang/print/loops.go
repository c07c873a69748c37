package printer

import (
	"go/types"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/plan"
)

// repeat writes a step that is made many times.
func (w *writer) repeat(i int) {
	w.items = append(w.items, item{statement: w.loopHead(w.c.Plan.Steps[i]), opens: true})
	w.step(i, false)
	w.items = append(w.items, item{statement: code.Raw("}"), closes: true})
	w.locals.Release(w.turn)
}

func (w *writer) loopHead(step plan.Step) code.Text {
	w.turn = w.name("i")
	switch {
	case !w.model.Program.Allows("go1.22"):
		return code.Format("for %s := 0; %[1]s < %d; %[1]s++ {", w.turn, step.Times)
	case step.Counts():
		return code.Format("for %s := range %d {", w.turn, step.Times)
	}
	return code.Format("for range %d {", step.Times)
}

// counted writes a value that depends on the turn of its loop.
func (w *writer) counted(v plan.Value, t types.Type) code.Text {
	text, has := code.Raw(w.turn), types.Typ[types.Int]
	if v.Kind == plan.String {
		text, has = code.Cat(code.Qualify("fmt", "Sprint("), quote(v.Text), ", ", w.turn, ")"), types.Typ[types.String]
	}
	if types.Identical(has, t) {
		return text
	}
	return convert(t, text)
}
