package printer

import (
	"strconv"

	"assay/internal/engine/plan"
)

// repeat writes a step that is made many times.
func (w *writer) repeat(i int) {
	head := w.loopHead(i)
	w.emit(atom(head + ":"))
	w.depth++
	w.step(i)
	w.depth--
	w.locals.Release(w.turn)
}

// repeatInLine is repeat for a report, where a block cannot stand.
func (w *writer) repeatInLine(i int) {
	head := w.loopHead(i)
	e, _ := w.invocation(i)
	w.emit(atom("[" + e.String() + " " + head + "]"))
}

func (w *writer) loopHead(i int) string {
	step := w.c.Plan.Steps[i]
	w.turn = "_"
	if step.Counts() {
		w.turn = w.local("i")
	}
	return "for " + w.turn + " in range(" + strconv.Itoa(step.Times) + ")"
}

// counted writes a value that depends on the turn of its loop.
func (w *writer) counted(v plan.Value) expr {
	if v.Kind != plan.String {
		return named(w.turn)
	}
	return atom(w.quotes.counted(v.Text, w.turn))
}
