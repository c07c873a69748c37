package printer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

// input writes a value that a test passes. Plain data becomes a slot, which a table may fill.
func (w *writer) input(v plan.Value, name string) expr {
	if w.isData(v) && w.door() == nil {
		return w.slot(name, w.value(v, name))
	}
	return w.value(v, name)
}

// isData reports whether a value can be written outside a test's body.
func (w *writer) isData(v plan.Value) bool {
	data := true
	v.Walk(func(part plan.Value) {
		data = data && !isFakeRef(part) && (part.Kind != plan.Make || w.buildsEarly(part.Name))
	})
	return data && v.Name != "iter" && suite.IsStatic(w.c, v) && !v.Has(plan.Fixture)
}

// isFakeRef reports whether a result is one of the plan's own stubs. Its Text is the label of a method of that stub.
func isFakeRef(v plan.Value) bool {
	return v.Kind == plan.Ref && strings.HasPrefix(v.Name, types.FakeID)
}

// buildsEarly reports whether a maker can run as the file loads, before any mock or fixture is in place.
func (w *writer) buildsEarly(id string) bool {
	if id == types.FlagsID {
		return true
	}
	if c := w.m.Unit.Callables[id]; c != nil && types.SpellingOf(c).Assigned > 0 {
		return false
	}
	from, _ := types.SplitName(id)
	return from+":" != types.FixtureID && from+":" != types.HelperID && from != "io" && (len(w.c.Plan.Mocks) == 0 || slices.Contains(w.m.Facts.Standard, from))
}

// value writes any value. name suits a variable for it, if it needs one.
func (w *writer) value(v plan.Value, name string) expr {
	if v.Counts {
		return w.counted(v)
	}
	switch v.Kind {
	case plan.Bool:
		return keyword(suite.Upper(v.Text))
	case plan.Int:
		return scalar(grouped(v.Text), v.Text)
	case plan.Float:
		return w.float(v)
	case plan.String:
		return w.text(v.Text)
	case plan.Bytes:
		return w.converted(v, w.quotes.text("b", v.Text))
	case plan.List, plan.Tuple, plan.Set, plan.Yields:
		return w.sequence(v, name)
	case plan.Map, plan.Record:
		if v.Name == types.TupleID {
			return w.sequence(plan.Value{Kind: plan.Tuple, Items: v.Parts()}, name)
		}
		return w.mapping(v, name)
	case plan.Ref:
		if !isFakeRef(v) {
			return named(w.ref(v.Name))
		}
		if stub := w.stubs[v.Text]; stub != "" {
			return named(stub)
		}
		return named(w.ref("unittest.mock:ANY"))
	case plan.Make:
		return w.made(v, name)
	case plan.Time:
		return w.moment(v.Text)
	case plan.Regex:
		if v.Name != "" {
			v.Text = "(?" + v.Name + ")" + v.Text
		}
		e := call(w.module("re")+".compile", w.quotes.text("r", v.Text))
		e.isPattern = true
		return e
	case plan.Error:
		if v.Text == "" {
			return call(w.ref(cmp.Or(v.Name, "Exception")))
		}
		return call(w.ref(cmp.Or(v.Name, "Exception")), w.quotes.text("", v.Text))
	case plan.Object:
		if w.expecting {
			return named(w.ref("unittest.mock:ANY"))
		}
		return atom("<" + strings.TrimSpace(types.LastPart(v.Name)+" "+v.Text) + ">")
	case plan.Opaque:
		return named(w.ref("unittest.mock:ANY"))
	}
	return w.reference(v, name)
}

func (w *writer) text(text string) expr {
	if w.c.Served && text == plan.ServerURL {
		return atom(w.server() + ".url")
	}
	if mark := plan.RowMark.FindStringSubmatch(text); mark != nil && mark[0] == text {
		return w.asText(plan.Value{Kind: plan.Var, Text: mark[1], Name: mark[2]})
	}
	if rest, ok := strings.CutPrefix(text, plan.TempFolder+"/"); ok && plainPath.MatchString(rest) {
		// The test then passes with any system's separator.
		return call("str", atom(w.need(framework.TempFolder)+" / "+w.quotes.quote("", rest)))
	}
	var fields []field
	for _, mark := range plan.RowMark.FindAllStringSubmatch(text, -1) {
		column := w.reference(plan.Value{Kind: plan.Var, Text: mark[1], Name: mark[2]}, "")
		fields = append(fields, field{mark[0], w.quotes.inside(column.String())})
	}
	if w.c.Served && strings.Contains(text, plan.ServerURL) {
		fields = append(fields, field{plan.ServerURL, w.server() + ".url"})
	}
	if strings.Contains(text, plan.TempFolder) {
		fields = append(fields, field{plan.TempFolder, w.need(framework.TempFolder)})
	}
	return w.quotes.text("", text, fields...)
}

// reference writes a value that lives in a variable.
func (w *writer) reference(v plan.Value, name string) expr {
	switch v.Kind {
	case plan.Var:
		if v.Index() >= len(w.results) {
			return atom("...")
		}
		if v.Name != "" {
			return w.column(w.m.Unit.Callables[w.c.Plan.Steps[v.Index()].Call], w.results[v.Index()], v.Name)
		}
		return w.results[v.Index()]
	case plan.Func:
		return named(w.fake(v, name))
	case plan.Stub:
		return named(w.stub(v, name))
	case plan.Path:
		return w.path(v, name)
	case plan.Fixture:
		return w.fixture(v.Name)
	}
	return keyword("None")
}

// grouped puts underscores in a long round number.
func grouped(digits string) string {
	if len(digits) < 7 || !strings.HasSuffix(digits, "000") && !strings.HasSuffix(digits, "999") {
		return digits
	}
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "_" + digits[i:]
	}
	return digits
}

func (w *writer) float(v plan.Value) expr {
	text := strings.Replace(v.Text, "e+", "e", 1)
	switch {
	case text == "NaN" && w.expecting:
		return call(w.offered(framework.Approx), atom(w.module("math")+".nan"), atom(framework.NaN))
	case text == "NaN":
		return scalar(w.module("math")+".nan", "nan")
	case strings.HasSuffix(text, "Infinity"):
		sign := strings.TrimSuffix(text, "Infinity")
		return scalar(sign+w.module("math")+".inf", sign+"inf")
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	if v.Name == "approx" && w.expecting {
		return w.approximately(v, text)
	}
	if strings.Contains(text, "e") {
		return atom(text) // Python spells exponents in its own way.
	}
	return scalar(text, text)
}

func (w *writer) approximately(v plan.Value, text string) expr {
	args := []expr{atom(text)}
	number, _ := v.Numeric()
	for _, argument := range framework.Tolerance(number) {
		args = append(args, atom(argument))
	}
	return call(w.offered(framework.Approx), args...)
}

// converted wraps a literal in the class that the value names, such as frozenset.
func (w *writer) converted(v plan.Value, literal expr) expr {
	if v.Name == "" {
		return literal
	}
	return call(w.ref(v.Name), literal)
}

func (w *writer) sequence(v plan.Value, name string) expr {
	var items []expr
	for _, item := range v.Items {
		items = append(items, w.value(item, inputs.Singular(name)))
	}
	switch {
	case v.Kind == plan.Tuple || v.Name == "tuple":
		return tuple(items)
	case v.Kind == plan.Set && len(items) == 0:
		return call(cmp.Or(v.Name, "set"))
	case v.Kind == plan.Set:
		return w.converted(v, display("{", "}", items))
	case v.Kind == plan.Yields:
		v.Name = ""
	}
	return w.converted(v, display("[", "]", items))
}

func (w *writer) mapping(v plan.Value, name string) expr {
	var items []expr
	for pair := range slices.Chunk(v.Items, 2) {
		items = append(items, after(w.value(pair[0], name).String()+": ", w.value(pair[1], name)))
	}
	if v.Kind == plan.Record && v.Name != "" {
		return call(w.ref(v.Name), w.keywords(v.Fields, w.value)...)
	}
	for _, f := range v.Fields {
		if f.Value.Kind != plan.Omit {
			items = append(items, after(w.quotes.quote("", f.Name)+": ", w.value(f.Value, f.Name)))
		}
	}
	return w.converted(v, display("{", "}", items))
}

// keywords writes named arguments. Those whose names Python does not allow are spread from a dict.
func (w *writer) keywords(fields []plan.Field, write func(plan.Value, string) expr) []expr {
	var named, odd []expr
	for _, f := range fields {
		switch {
		case f.Value.Kind == plan.Omit:
		case types.IsIdentifier(f.Name):
			named = append(named, after(f.Name+"=", write(f.Value, f.Name)))
		default:
			odd = append(odd, after(w.quotes.quote("", f.Name)+": ", write(f.Value, f.Name)))
		}
	}
	if len(odd) > 0 {
		named = append(named, display("**{", "}", odd))
	}
	return named
}

func (w *writer) made(v plan.Value, name string) expr {
	if maker := w.m.Unit.Callables[v.Name]; maker != nil {
		if types.SpellingOf(maker).Assigned > 0 {
			return w.filled(maker, v.Items, name)
		}
		return w.function(maker, v.Items, w.value)
	}
	if v.Name == types.FlagsID {
		var members []string
		for _, member := range v.Items {
			members = append(members, w.ref(member.Name))
		}
		return expr{head: strings.Join(members, " | "), binding: operating}
	}
	if v.Name == "pathlib:Path" && len(v.Items) == 1 {
		if rest, ok := strings.CutPrefix(v.Items[0].Text, plan.TempFolder+"/"); ok {
			return atom(w.need(framework.TempFolder) + " / " + w.quotes.quote("", rest))
		}
	}
	return call(w.ref(v.Name), w.sequence(plan.Value{Items: v.Items}, name).items...)
}

// function writes a call to anything that has no receiver.
func (w *writer) function(c *plan.Callable, args []plan.Value, write func(plan.Value, string) expr) expr {
	switch s := types.SpellingOf(c); {
	case s.Factory:
		return call(w.need(c.Name), w.arguments(c, args, write)...)
	case s.Assigned > 0:
		return w.filled(c, args, c.Name)
	case s.Fixture:
		return named(w.provide(c.Name))
	case s.Constant:
		return named(w.ref(c.ID))
	case strings.HasPrefix(c.ID, types.HelperID):
		// What follows the name tells apart the makers that share a helper.
		name, _, _ := strings.Cut(strings.TrimPrefix(c.ID, types.HelperID), "#")
		return call(w.helper(helper{name, adapters.Helper(name)}), w.arguments(c, args, write)...)
	}
	function, _, _ := strings.Cut(cmp.Or(types.SpellingOf(c).Twin, c.ID), "#")
	e := call(w.ref(function), w.arguments(c, args, write)...)
	if part := types.SpellingOf(c).Part; part != "" {
		return expr{head: e.String() + part, calls: true}
	}
	e.isPattern = c.ID == "re:compile"
	return e
}

// filled builds an object and then assigns its attributes, and returns its variable.
func (w *writer) filled(c *plan.Callable, args []plan.Value, name string) expr {
	class, _, _ := strings.Cut(c.ID, "#")
	first := min(len(c.Params)-types.SpellingOf(c).Assigned, len(args))
	object := call(w.ref(class), w.arguments(c, args[:first], w.input)...)
	for i, arg := range args[first:] {
		if arg.Kind != plan.Omit {
			attribute := c.Params[first+i].Name
			object = w.bind(name, object)
			w.emit(after(object.head+"."+attribute+" = ", w.input(arg, attribute)))
		}
	}
	return object
}

// arguments spreads one value for each parameter into a call's arguments, just as the worker does.
func (w *writer) arguments(c *plan.Callable, args []plan.Value, write func(plan.Value, string) expr) []expr {
	var positional []expr
	var named []plan.Field
	gap := false
	for i, arg := range args[:min(len(args), len(c.Params))] {
		switch param := c.Params[i]; {
		case arg.Kind == plan.Omit:
			gap = true
		case param.Variadic && arg.Kind == plan.Record:
			named = append(named, arg.Fields...)
		case param.Variadic && arg.Kind == plan.Map:
			for pair := range slices.Chunk(arg.Items, 2) {
				named = append(named, plan.Field{Name: pair[0].Text, Value: pair[1]})
			}
		case param.Variadic && (arg.Kind == plan.List || arg.Kind == plan.Tuple):
			for _, item := range arg.Items {
				positional = append(positional, write(item, inputs.Singular(param.Name)))
			}
		case param.Variadic && param.Type.Kind == plan.List:
			positional = append(positional, after("*", write(arg, param.Name)))
		case param.Variadic:
			positional = append(positional, after("**", write(arg, param.Name)))
		case i < types.SpellingOf(c).Positional && !gap:
			positional = append(positional, write(arg, param.Name))
		default:
			named = append(named, plan.Field{Name: param.Name, Value: arg})
		}
	}
	if options := (plan.Value{Kind: plan.Record, Fields: named}); w.spreading == c && w.isData(options) {
		w.spreading = nil
		return append(positional, after("**", w.input(options, "options")))
	}
	return append(positional, w.keywords(named, write)...)
}

func (w *writer) moment(text string) expr {
	t, _ := time.Parse(time.RFC3339, text)
	units := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}
	for len(units) > 3 && units[len(units)-1] == 0 {
		units = units[:len(units)-1]
	}
	var args []expr
	for _, unit := range units {
		args = append(args, atom(strconv.Itoa(unit)))
	}
	return call(w.ref("datetime:datetime"), append(args, atom("tzinfo="+w.ref("datetime:timezone.utc")))...)
}

// plainPath matches a relative path that pathlib leaves as it is.
var plainPath = regexp.MustCompile(`^\.?[\w-][\w.-]*(/\.?[\w-][\w.-]*)*$`)
