package printer

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
)

// item is a statement or an assertion.
type item struct {
	statement code.Text
	*assertion
	// opens and closes mark the lines around a block.
	opens, closes bool
}

// bindOnly is the check of an assertion that only assigns its names.
const bindOnly adapter.Check = 0

// assertion checks got, which label describes to the reader of a failure.
type assertion struct {
	how   adapter.Check
	got   code.Text
	want  operand
	label label
	t     types.Type
	// names, if set, are first assigned the results of call. With keep, later
	// statements use them.
	names []string
	call  code.Text
	keep  bool
	// guards says that it only keeps the assertions after it from a nil pointer.
	guards bool
	// plain says that only an if statement can express it.
	plain bool
}

// rendering writes a body out.
type rendering struct {
	*Printer
	body
	dialect  dialect
	declared map[string]bool
	lines    []code.Text
}

func (p *Printer) render(b body, d dialect) code.Text {
	r := &rendering{Printer: p, body: b, dialect: d, declared: map[string]bool{}}
	var outer map[string]bool
	for _, it := range b.items {
		if it.opens {
			outer = maps.Clone(r.declared)
		} else if it.closes {
			r.declared = outer
		}
		switch {
		case it.assertion == nil:
			r.add(it.statement)
		case it.how == bindOnly:
			r.bind(*it.assertion)
		default:
			r.assertion(*it.assertion)
		}
	}
	text := code.Join(r.lines, "\n")
	if b.bubble {
		return code.Format("%s(%s, func(%[2]s *%s) {\n%s\n})", code.Qualify("testing/synctest", "Test"), p.t, code.Qualify("testing", "T"), text)
	}
	return text
}

func (r *rendering) add(line code.Text) { r.lines = append(r.lines, line) }

// onlyBindsError reports whether an assertion's variables may outlive its if statement.
func (a assertion) onlyBindsError() bool {
	return a.how >= adapter.NoError && !slices.ContainsFunc(a.names, func(name string) bool { return name != "_" && !a.got.Is(name) })
}

func (r *rendering) bind(a assertion) {
	operator := " = "
	for _, name := range a.names {
		if name != "_" && !r.declared[name] {
			operator, r.declared[name] = " := ", true
		}
	}
	r.add(code.Cat(strings.Join(a.names, ", "), operator, a.call))
}

func (r *rendering) assertion(a assertion) {
	if a.want.isNil && a.how == adapter.DeepEqual && r.dialect != compact {
		a.how = adapter.Nil
	}
	if r.dialect != plain && !a.plain && r.oneLine(a) {
		return
	}
	opening := code.Raw("if ")
	switch {
	case a.call.IsEmpty():
	case a.keep, a.call.Lines() > 1 && a.onlyBindsError():
		r.bind(a)
	default:
		opening = code.Cat(opening, strings.Join(a.names, ", "), " := ", guardLiterals(a.call), "; ")
	}
	want := r.hold(a)
	f := r.failure(a, want.text)
	message := a.label.then(label{format: f.says, args: f.args, plain: f.says})
	if f.endsInWant {
		message = message.then(want.label)
	}
	format, args := message.format, message.args
	report := "Error"
	if slices.Contains([]adapter.Check{adapter.NotNil, adapter.Length, adapter.HasType, adapter.NoError}, a.how) {
		report = "Fatal"
	}
	if len(args) > 0 {
		report += "f"
	} else {
		format = message.plain
	}
	r.add(code.Format("%s%s {\n%s.%s(%s)\n}", opening, f.when, r.t, report, code.Join(append([]code.Text{code.Raw(quote(format))}, args...), ", ")))
}

// hold returns what an assertion wants, by way of a variable if it is a long
// literal, which is then written once. Its label shows its value.
func (r *rendering) hold(a assertion) operand {
	want := a.want
	composite := !want.typed.IsEmpty() && (a.how == adapter.DeepEqual || a.how == adapter.SameTime)
	held := composite || len(r.model.Plain(want.text)) > longestShown && a.how != adapter.HasType
	if held {
		name := "want"
		if r.declared[name] {
			name = cmp.Or(want.name, name)
		}
		name = r.scope(slices.Concat(r.packages, slices.Collect(maps.Keys(r.declared)))...).Take(name)
		if !want.typed.IsEmpty() {
			want.text = want.typed
		}
		r.add(code.Cat(name, " := ", want.text))
		r.declared[name], want.text = true, code.Raw(name)
	}
	if held || want.varies || want.typed.IsEmpty() && want.text.Holds(code.Sum) {
		want.label = label{format: "%q", args: []code.Text{want.text}}
		if a.how != adapter.ErrorText {
			want.label.format = verb(a.t)
		}
	}
	return want
}

// guardLiterals is for the head of an if statement, where a bare composite literal would not parse.
func guardLiterals(call code.Text) code.Text {
	if call.Shape()&code.Composite != 0 {
		return code.Cat("(", call, ")")
	}
	return call
}

// failure is when an assertion fails, and what it then says after its label.
type failure struct {
	when       code.Text
	says       string
	args       []code.Text
	endsInWant bool
}

func (r *rendering) failure(a assertion, want code.Text) failure {
	got := []code.Text{a.got}
	switch a.how {
	case adapter.Equal:
		when := code.Cat(a.got, " != ", want)
		switch want.Shape() {
		case code.True:
			when = code.Cat("!", a.got)
		case code.False:
			when = a.got
		}
		return failure{when, " = " + verb(a.t) + ", want ", got, true}
	case adapter.DeepEqual:
		comparer := r.framework.Comparer
		if comparer != nil && comparer.Accepts(a.t) {
			diff := code.Cat(code.Qualify(comparer.Path, comparer.Diff), "(", want, ", ", a.got, ")")
			return failure{code.Cat("!", code.Qualify(comparer.Path, comparer.Equal), "(", a.got, ", ", want, ")"), comparer.Message, []code.Text{diff}, false}
		}
		return failure{code.Cat("!", code.Qualify("reflect", "DeepEqual("), a.got, ", ", want, ")"), " = " + verb(a.t) + ", want ", got, true}
	case adapter.SameTime:
		return failure{code.Cat("!", a.got, ".Equal(", want, ")"), " = %v, want ", got, true}
	case adapter.NotANumber:
		argument := a.got
		if !types.Identical(a.t, types.Typ[types.Float64]) {
			argument = code.Cat("float64(", argument, ")")
		}
		return failure{code.Cat("!", code.Qualify("math", "IsNaN("), argument, ")"), " = %v, want NaN", got, false}
	case adapter.Nil:
		if load.IsFunction(a.t) {
			return failure{code.Cat(a.got, " != nil"), " is set, want nil", nil, false}
		}
		return failure{code.Cat(a.got, " != nil"), " = " + verb(a.t) + ", want nil", got, false}
	case adapter.NotNil:
		return failure{code.Cat(a.got, " == nil"), " = nil, want a value", nil, false}
	case adapter.Length:
		return failure{code.Cat("len(", a.got, ") != ", want), " has %d items, want ", []code.Text{code.Cat("len(", a.got, ")")}, true}
	case adapter.HasType:
		return failure{code.Raw("!" + a.names[1]), " is a %T, want ", got, true}
	case adapter.NoError:
		return failure{code.Cat(a.got, " != nil"), " failed: %v", got, false}
	case adapter.AnyError:
		return failure{code.Cat(a.got, " == nil"), " succeeded, want an error", nil, false}
	case adapter.ErrorIs:
		return failure{code.Cat("!", code.Qualify("errors", "Is("), a.got, ", ", want, ")"), " error = %v, want ", got, true}
	default:
		return failure{code.Cat(a.got, " == nil || ", a.got, ".Error() != ", want), " error = %v, want ", got, true}
	}
}
