package printer

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/code"
)

// item is a statement or an assertion.
type item struct {
	statement string
	*assertion
}

type method int

const (
	bindOnly method = iota
	equal
	deepEqual
	sameTime
	notANumber
	isNil
	notNil
	length
	hasType
	noError
	anyError
	errorIs
	errorText
)

// assertion checks got, which label describes to the reader of a failure.
type assertion struct {
	how              method
	got, want, label string
	t                types.Type
	// names, if set, are first assigned the results of call. With keep, later
	// statements use them.
	names []string
	call  string
	keep  bool
	// guards says that it only keeps the assertions after it from a nil pointer.
	guards bool
	// plain says that only an if statement can express it.
	plain bool
}

// shape returns a text that is the same for bodies that can share a table.
func (b body) shape() string {
	var text strings.Builder
	for _, it := range b.items {
		if text.WriteString(it.statement); it.assertion != nil {
			fmt.Fprintln(&text, it.how, it.got, it.want, it.names, it.call, it.keep)
		}
	}
	for _, h := range b.holes {
		text.WriteString(code.Type(h.t))
	}
	return fmt.Sprint(b.bubble, text.String())
}

var holeMark = regexp.MustCompile("(, )?\x03(\\d+)\x03")

// rendering writes a body out.
type rendering struct {
	*Printer
	body
	// columns holds the expression for each hole that is a column.
	columns  map[int]string
	dialect  dialect
	declared map[string]bool
	lines    []string
}

func (p *Printer) render(b body, columns map[int]string, d dialect) string {
	r := &rendering{Printer: p, body: b, columns: columns, dialect: d, declared: map[string]bool{}}
	for _, it := range b.items {
		switch {
		case it.assertion == nil:
			r.add(r.fill(it.statement))
		case it.how == bindOnly:
			r.bind(*it.assertion)
		default:
			r.assertion(*it.assertion)
		}
	}
	text := strings.Join(r.lines, "\n")
	if b.bubble {
		return fmt.Sprintf("%s(%s, func(%[2]s *%s) {\n%s\n})", code.Qualify("testing/synctest", "Test"), p.t, code.Qualify("testing", "T"), text)
	}
	return text
}

func (r *rendering) add(line string) { r.lines = append(r.lines, line) }

// eachHole replaces holes, and drops the comma before one that comes to nothing.
func eachHole(text string, replace func(i int) string) string {
	return holeMark.ReplaceAllStringFunc(text, func(mark string) string {
		match := holeMark.FindStringSubmatch(mark)
		i, _ := strconv.Atoi(match[2])
		if filled := replace(i); filled != "" {
			return match[1] + filled
		}
		return ""
	})
}

func (r *rendering) fill(text string) string {
	return eachHole(text, func(i int) string {
		switch column := r.columns[i]; {
		case column == "":
			return r.holes[i].inline
		case r.holes[i].spread:
			return column + "..."
		default:
			return column
		}
	})
}

// sole returns the hole that a text consists of, unless that is a column.
func (r *rendering) sole(text string) (hole, bool) {
	i, err := strconv.Atoi(strings.Trim(text, "\x03"))
	if err != nil || !strings.HasPrefix(text, "\x03") || r.columns[i] != "" {
		return hole{}, false
	}
	return r.holes[i], true
}

// onlyBindsError reports whether an assertion's variables may outlive its if statement.
func (a assertion) onlyBindsError() bool {
	return a.how >= noError && !slices.ContainsFunc(a.names, func(name string) bool { return name != "_" && name != a.got })
}

func (r *rendering) bind(a assertion) {
	operator := " = "
	for _, name := range a.names {
		if name != "_" && !r.declared[name] {
			operator, r.declared[name] = " := ", true
		}
	}
	r.add(strings.Join(a.names, ", ") + operator + r.fill(a.call))
}

// message turns a label into part of a format string, and the arguments for it.
func (r *rendering) message(label string) (format string, args []string) {
	escape := func(text string) string {
		return strings.ReplaceAll(strings.Join(strings.Split(r.model.Plain(text), "\n"), " "), "%", "%%")
	}
	format = eachHole(escape(label), func(i int) string {
		h := r.holes[i]
		switch column := r.columns[i]; {
		case column != "" && isShown(h.t):
			args = append(args, column)
			return verb(h.t)
		case column != "" || len(r.model.Plain(h.inline)) > 40:
			return h.name
		}
		return escape(h.inline)
	})
	return format, args
}

// isShown reports whether a failure message prints an argument of a type.
func isShown(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return isBasic(u.Elem())
	case *types.Map:
		return isBasic(u.Elem())
	}
	return isBasic(t)
}

func (r *rendering) assertion(a assertion) {
	if h, ok := r.sole(a.want); ok && a.how == deepEqual && h.bare == "nil" && r.dialect != compact {
		a.how = isNil
	}
	if r.dialect != plain && !a.plain && r.oneLine(a) {
		return
	}
	opening := "if "
	switch {
	case a.call == "":
	case a.keep, strings.Contains(a.call, "\n") && a.onlyBindsError():
		r.bind(a)
	default:
		opening += strings.Join(a.names, ", ") + " := " + guardLiterals(r.fill(a.call)) + "; "
	}
	want := r.fill(a.want)
	wanted, wantArgs := r.message(a.want)
	if _, inline := r.sole(a.want); (a.how == deepEqual || a.how == sameTime) && inline || len(r.model.Plain(want)) > 40 && a.how != hasType {
		// A long literal is written once.
		held := "want"
		if h, ok := r.sole(a.want); ok {
			if want = h.typed; r.declared[held] {
				held = h.name
			}
		}
		held = code.Fresh(held, r.reservedWith(r.declared))
		r.add(held + " := " + want)
		r.declared[held], want = true, held
	}
	if want != r.fill(a.want) || len(wantArgs) == 0 && r.model.Plain(want) != strings.ReplaceAll(wanted, "%%", "%") || strings.Contains(want, " + ") {
		wanted, wantArgs = "%v", []string{want}
		if a.how == errorText {
			wanted = "%q"
		} else if a.t != nil {
			wanted = verb(a.t)
		}
	}
	f := r.failure(a, want)
	format, args := r.message(a.label)
	format, args = format+f.says, append(args, f.args...)
	if f.endsInWant {
		format, args = format+wanted, append(args, wantArgs...)
	}
	report := "Error"
	if slices.Contains([]method{notNil, length, hasType, noError}, a.how) {
		report = "Fatal"
	}
	if len(args) > 0 {
		report += "f"
	} else {
		format = strings.ReplaceAll(format, "%%", "%")
	}
	r.add(fmt.Sprintf("%s%s {\n%s.%s(%s)\n}", opening, f.when, r.t, report, strings.Join(append([]string{quote(format)}, args...), ", ")))
}

// guardLiterals is for the head of an if statement, where a bare composite literal would not parse.
func guardLiterals(call string) string {
	if brace, paren := strings.Index(call, "{"), strings.Index(call, "("); brace >= 0 && (paren < 0 || brace < paren) {
		return "(" + call + ")"
	}
	return call
}

// failure is when an assertion fails, and what it then says after its label.
type failure struct {
	when, says string
	args       []string
	endsInWant bool
}

func (r *rendering) failure(a assertion, want string) failure {
	got := []string{a.got}
	switch a.how {
	case equal:
		when := map[string]string{"true": "!" + a.got, "false": a.got}[want]
		if when == "" {
			when = a.got + " != " + want
		}
		return failure{when, " = " + verb(a.t) + ", want ", got, true}
	case deepEqual:
		if r.comparer && r.isExported(a.t, 0) {
			diff := code.Qualify(cmpPath, "Diff(") + want + ", " + a.got + ")"
			return failure{"!" + code.Qualify(cmpPath, "Equal(") + a.got + ", " + want + ")", " mismatch (-want +got):\n%s", []string{diff}, false}
		}
		return failure{"!" + code.Qualify("reflect", "DeepEqual(") + a.got + ", " + want + ")", " = " + verb(a.t) + ", want ", got, true}
	case sameTime:
		return failure{"!" + a.got + ".Equal(" + want + ")", " = %v, want ", got, true}
	case notANumber:
		argument := a.got
		if !types.Identical(a.t, types.Typ[types.Float64]) {
			argument = "float64(" + argument + ")"
		}
		return failure{"!" + code.Qualify("math", "IsNaN(") + argument + ")", " = %v, want NaN", got, false}
	case isNil:
		if isFunction(a.t) {
			return failure{a.got + " != nil", " is set, want nil", nil, false}
		}
		return failure{a.got + " != nil", " = " + verb(a.t) + ", want nil", got, false}
	case notNil:
		return failure{a.got + " == nil", " = nil, want a value", nil, false}
	case length:
		return failure{"len(" + a.got + ") != " + want, " has %d items, want ", []string{"len(" + a.got + ")"}, true}
	case hasType:
		return failure{"!" + a.names[1], " is a %T, want ", got, true}
	case noError:
		return failure{a.got + " != nil", " failed: %v", got, false}
	case anyError:
		return failure{a.got + " == nil", " succeeded, want an error", nil, false}
	case errorIs:
		return failure{"!" + code.Qualify("errors", "Is(") + a.got + ", " + want + ")", " error = %v, want ", got, true}
	default:
		return failure{a.got + " == nil || " + a.got + ".Error() != " + want, " error = %v, want ", got, true}
	}
}
