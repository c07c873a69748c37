package printer

import (
	"fmt"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
)

// repeated has write add the statements of a step, inside a loop if the step has one.
func (t *test) repeated(i int, write func(i int)) {
	times := t.Plan.Steps[i].Times
	if times == 0 {
		write(i)
		return
	}
	before := t.body
	t.body, t.turn = nil, t.Variable("i")
	write(i)
	head := fmt.Sprintf("for (let %s = 0; %[1]s < %d; %[1]s++) ", t.turn, times)
	t.body = append(before, layout.Join(layout.Text(head), layout.Block(t.body...)))
	t.locals.Release(t.turn)
}

// counted writes a value that depends on the turn of its loop.
func (t *test) counted(v plan.Value) layout.Doc {
	if v.Kind != plan.String {
		return layout.Name(t.turn)
	}
	return layout.Text("`" + v.Text + "${" + t.turn + "}`")
}
