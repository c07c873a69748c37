package printer

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/code"
	"assay/internal/engine/plan"
)

// writer turns one case into a body: statements and assertions, with a hole for
// each literal. Cases whose bodies differ only in their holes share a table.
type writer struct {
	*Printer
	c *plan.Case
	body

	taken map[string]bool
	vars  []variable
	// sealed says that no holes are being made.
	sealed bool
	// logs holds the variable that records each fake's calls, by label.
	logs map[string]callLog
	// asserted holds what was checked since the state last changed.
	asserted map[string]bool
	// paths holds the variable for an entry of the temporary folder, if it has one.
	paths                map[string]string
	dir, server, errName string
}

type body struct {
	items []item
	holes []hole
	// bubble says that it runs under synctest.
	bubble bool
}

type variable struct {
	name string
	t    types.Type
}

// hole is a literal that may become a column.
type hole struct {
	name string
	t    types.Type
	// bare is its text in a row, and typed its text with a type of its own.
	bare, typed string
	// inline is its text when it is no column, if that is not bare.
	inline string
	// spread marks the slice for a variadic parameter, whose inline text may be empty.
	spread bool
}

func (w *writer) hole(h hole) string {
	if h.inline == "" && !h.spread {
		h.inline = h.bare
	}
	w.holes = append(w.holes, h)
	return "\x03" + strconv.Itoa(len(w.holes)-1) + "\x03"
}

func (p *Printer) newWriter(c *plan.Case) *writer {
	return &writer{Printer: p, c: c, taken: maps.Clone(p.reserved), logs: map[string]callLog{}, asserted: map[string]bool{}, paths: map[string]string{}}
}

// write goes through a case twice: the first time shows which packages it
// uses, whose names its variables must not hide.
func (p *Printer) write(c *plan.Case) body {
	draft := p.newWriter(c)
	draft.plan()
	w := p.newWriter(c)
	text := draft.shape() + fmt.Sprint(draft.holes)
	for _, importPath := range append(code.Packages(text), "bytes", "cmp", "errors", "math", "reflect") {
		if importPath != p.model.Program.Main.Types.Path() || p.model.External {
			w.taken[p.model.PackageName(importPath)] = true
		}
	}
	w.plan()
	return w.body
}

func (w *writer) line(format string, args ...any) {
	w.items = append(w.items, item{statement: fmt.Sprintf(format, args...)})
}

// name returns a new variable name like the one given.
func (w *writer) name(like string) string {
	short := like[:1]
	if w.taken[like] && !slices.ContainsFunc(w.vars, func(v variable) bool { return v.name == like }) &&
		!w.taken[short] && short < "\x80" && !strings.HasPrefix(like, "got") && like != "err" && like != "ok" {
		like = short
	}
	return code.Fresh(like, w.taken)
}

func (w *writer) err() string {
	if w.errName == "" {
		w.errName = w.name("err")
	}
	return w.errName
}

func (w *writer) checks(kind plan.CheckKind) []plan.Check {
	return slices.DeleteFunc(slices.Clone(w.c.Checks), func(c plan.Check) bool { return c.Kind != kind })
}

func (w *writer) check(kind plan.CheckKind, step int) (plan.Value, bool) {
	for _, c := range w.checks(kind) {
		if c.Step == step {
			return c.Want, true
		}
	}
	return plan.Value{}, false
}

func (w *writer) plan() {
	w.mocks()
	needed, referenced := w.neededSteps()
	w.vars = make([]variable, len(w.c.Plan.Steps))
	for i := range w.c.Plan.Steps {
		if needed[i] {
			w.step(i, referenced[i])
		}
	}
	w.wait()
	for _, c := range w.checks(plan.Called) {
		w.called(c)
	}
	for _, c := range w.checks(plan.Leaves) {
		w.leaves(c)
	}
}

// neededSteps says which steps to print, and whose results later ones use.
func (w *writer) neededSteps() (needed, referenced []bool) {
	p := w.c.Plan
	needed, referenced = make([]bool, len(p.Steps)), make([]bool, len(p.Steps))
	_, panics := w.check(plan.Throws, p.Focus)
	// Even a call that only reads uses up a fake's replies.
	hasFakes := false
	p.Walk(func(v plan.Value) { hasFakes = hasFakes || v.Kind == plan.Func })
	for i, step := range slices.Backward(p.Steps) {
		_, checked := w.check(plan.Returns, i)
		callable := w.model.Callables[step.Call]
		matters := callable != nil && callable.Form != plan.Constructor && callable.Form != plan.Getter && (!callable.Reads || hasFakes)
		needed[i] = i == p.Focus || checked || referenced[i] || matters
		if i > p.Focus && (panics || step.Receiver != nil && w.gaveNothing(step.Receiver.Index())) {
			needed[i] = false
		}
		if needed[i] {
			plan.Plan{Steps: []plan.Step{step}}.Walk(func(v plan.Value) {
				if v.Kind == plan.Var {
					referenced[v.Index()] = true
				}
			})
		}
	}
	return needed, referenced
}

// gaveNothing reports whether a step is known to return an error or nil.
func (w *writer) gaveNothing(step int) bool {
	want, _ := w.check(plan.Returns, step)
	if _, failed := plan.ReturnedError(want); failed {
		return true
	}
	return want.Kind == plan.Null || want.Kind == plan.Tuple && want.Items[0].Kind == plan.Null
}
