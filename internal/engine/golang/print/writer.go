package printer

import (
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/worker/stops"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// writer turns one case into a body: statements and assertions, with a slot for each literal.
type writer struct {
	*Printer
	c *plan.Case
	body

	fill suite.Fill
	// filled counts the slots that were given a column.
	filled int

	locals *suite.Scope
	vars   []variable
	// sinks holds the variable for the recorder or buffer that a helper gave, by the helper's step.
	sinks map[int]operand
	// sealed says that no slots are being made.
	sealed bool
	// brief says that it writes for a report, which need not leave things as it found them.
	brief bool
	// logs holds the variable that records each fake's calls, by label.
	logs map[string]callLog
	// asserted holds what was checked since the state last changed.
	asserted map[string]bool
	// paths holds the variable for an entry of the temporary folder, if it has one.
	paths                map[string]string
	dir, server, errName string
	// turn is the variable of the loop that is being written.
	turn string
	// db holds the case's database, once that is open.
	db operand
}

type body struct {
	items []item
	slots []suite.Slot
	// cells has, for each slot, what a table would write of it.
	cells []cell
	// packages are the names of those that it may use.
	packages []string
	// bubble says that it runs under synctest.
	bubble bool
	// opening is the part that sends a request, if what follows needs only its recorder.
	opening opening
	// pieces are the long texts in it that other cases may have too.
	pieces []piece
}

type cell struct{ text, t code.Text }

type variable struct {
	operand
	t types.Type
}

// sinkOf returns the index of the other result of a step that the case's assertions read, or 0.
func (w *writer) sinkOf(step int) int {
	for i, reader := range w.c.Plan.Steps {
		if reader.Receiver == nil || reader.Receiver.Index() != step {
			continue
		}
		call := model.CallOf(w.model.Callables[reader.Call])
		want, isChecked := suite.Wanted(w.c, plan.Returns, i)
		isEmpty := want.Kind == plan.Opaque || call.Headers && len(want.Parts()) == 0
		if call.OfResult > 0 && isChecked && !isEmpty {
			return call.OfResult
		}
	}
	return 0
}

// operand is an expression, and how a failure describes it.
type operand struct {
	text  code.Text
	label label
	// varies says that it is, or holds, a column of a table.
	varies bool
	// isColumn says that it is one, and no more.
	isColumn bool
	// typed is set if it is one literal, to that literal with a type of its own.
	// name is then what a variable for it is called, and isNil says that it is nil.
	typed code.Text
	name  string
	isNil bool
}

func (p *Printer) operand(text code.Text) operand { return operand{text: text, label: p.shown(text)} }

// slot notes a literal of type t, and returns the column that stands for it, if any.
func (w *writer) slot(s suite.Slot, text code.Text, t types.Type) (operand, bool) {
	s.Text, s.Type, s.Mutable = text.Full(), code.Type(t).Full(), !load.IsPlain(t)
	w.slots, w.cells = append(w.slots, s), append(w.cells, cell{text, code.Type(t)})
	column := w.fill(len(w.slots) - 1)
	if column == "" {
		return operand{}, false
	}
	w.filled++
	return operand{text: code.Raw(column), label: columnLabel(column, s.Name, t), varies: true, isColumn: true}, true
}

// inSlot has a text that is no one value fill a slot, and returns what stands for it.
func (w *writer) inSlot(name string, text, t code.Text) code.Text {
	if w.sealed {
		return text
	}
	w.slots, w.cells = append(w.slots, suite.Slot{Name: name, Text: text.Full(), Type: t.Full()}), append(w.cells, cell{text, t})
	if column := w.fill(len(w.slots) - 1); column != "" {
		return code.Raw(column)
	}
	return text
}

// newWriter returns a writer whose variables do not hide the given packages.
func (p *Printer) newWriter(c *plan.Case, fill suite.Fill, packages ...string) *writer {
	return &writer{
		Printer: p, c: c, fill: fill, body: body{packages: packages}, locals: p.scope(packages...),
		sinks: map[int]operand{}, logs: map[string]callLog{}, asserted: map[string]bool{}, paths: map[string]string{},
	}
}

// scope returns one for variables, which hide neither the file's names nor these others.
func (p *Printer) scope(others ...string) *suite.Scope {
	return suite.NewScope(suite.Spelling{
		Reserved: func(name string) bool {
			return p.reserved[name] || slices.Contains(others, name) || code.IsPredeclared(name)
		},
		// A variable goes by its initial, unless its name is one that every reader looks for.
		Instead: func(name string) string {
			if strings.HasPrefix(name, "got") || strings.HasPrefix(name, "want") || name == "err" || name == "ok" {
				return name
			}
			return string([]rune(name)[:1])
		},
	})
}

// comparers are the standard packages that an assertion may come to use.
var comparers = []string{"bytes", "errors", "math", "reflect"}

// write goes through a case twice: the first time shows which packages it
// uses, whose names its variables must not hide.
func (p *Printer) write(c *plan.Case, fill suite.Fill) body {
	trial := p.newWriter(c, fill)
	trial.plan()
	var packages []string
	for _, importPath := range slices.Concat(code.Packages(p.render(trial.body, plain)), comparers, p.framework.Paths) {
		if importPath != p.model.Program.Main.Types.Path() || p.model.External {
			packages = append(packages, p.model.Program.PackageName(importPath))
		}
	}
	w := p.newWriter(c, fill, packages...)
	w.plan()
	return w.body
}

func (w *writer) line(format string, args ...any) {
	w.items = append(w.items, item{statement: code.Format(format, args...)})
}

func (w *writer) name(like string) string { return w.locals.Take(like) }

// variable names a new variable of type t.
func (w *writer) variable(like string, t types.Type) variable {
	return variable{w.operand(code.Raw(w.name(like)).As(code.Variable)), t}
}

// focus returns what the case is about, or nil for a value that stands alone.
func (w *writer) focus() *plan.Callable {
	if len(w.c.Plan.Steps) == 0 {
		return nil
	}
	return w.model.Callables[w.c.Plan.Steps[w.c.Plan.Focus].Call]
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

func (w *writer) plan() {
	w.c = w.stoppedByCleanup(w.c)
	w.mocks()
	due := w.dueStops()
	needed, referenced := w.neededSteps(due)
	w.vars = make([]variable, len(w.c.Plan.Steps))
	for i := range w.c.Plan.Steps {
		if w.c.Plan.Steps[i].Times > 0 {
			w.repeat(i)
		} else if needed[i] {
			w.step(i, referenced[i])
		}
		if at := slices.IndexFunc(due, func(stop stops.Stop) bool { return stop.After == i }); at >= 0 && needed[i] {
			w.stop(due[at])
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
func (w *writer) neededSteps(due []stops.Stop) (needed, referenced []bool) {
	p := w.c.Plan
	needed, referenced = make([]bool, len(p.Steps)), make([]bool, len(p.Steps))
	for _, stop := range due {
		referenced[stop.Object] = true
	}
	_, panics := suite.Wanted(w.c, plan.Throws, p.Focus)
	// Even a call that only reads uses up a fake's replies.
	hasFakes := p.Has(plan.Func)
	for i, step := range slices.Backward(p.Steps) {
		_, checked := suite.Wanted(w.c, plan.Returns, i)
		callable := w.model.Callables[step.Call]
		matters := callable != nil && callable.Form != plan.Constructor && callable.Form != plan.Getter && (!callable.Reads || hasFakes)
		needed[i] = i == p.Focus || checked || referenced[i] || matters
		if i > p.Focus && (panics || step.Receiver != nil && w.gaveNothing(step.Receiver.Index())) {
			needed[i] = false
		}
		if needed[i] {
			for _, earlier := range step.Needs() {
				referenced[earlier] = true
			}
		}
	}
	return needed, referenced
}

// gaveNothing reports whether a step is known to return an error or nil.
func (w *writer) gaveNothing(step int) bool {
	want, _ := suite.Wanted(w.c, plan.Returns, step)
	if _, failed := plan.ReturnedError(want); failed {
		return true
	}
	return want.Kind == plan.Null || want.Kind == plan.Tuple && want.Items[0].Kind == plan.Null
}
