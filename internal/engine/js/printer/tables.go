package printer

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/js/layout"
	"assay/internal/engine/plan"
	"assay/internal/workspace/project"
)

// column is the kind of a value that a table supplies. Text is its name, and
// Items[0] is its value in the first row.
const column plan.Kind = "column"

const leastRows = 3

// group writes one target's cases. Those that differ only in plain values share a table.
func (f *file) group(cases []*plan.Case) []layout.Doc {
	shapes, rows := map[*plan.Case]string{}, map[string][]*plan.Case{}
	for _, c := range cases {
		if shape := f.shapeOf(c); shape != "" && f.height(f.row(c), 2) <= f.height(f.single(c), 1) {
			shapes[c], rows[shape] = shape, append(rows[shape], c)
		}
	}
	var blocks []layout.Doc
	for _, c := range cases {
		if alike := rows[shapes[c]]; len(alike) < leastRows {
			blocks = append(blocks, f.single(c))
		} else if alike[0] == c {
			blocks = append(blocks, f.table(alike))
		}
	}
	return blocks
}

// cells returns the values that make a case's row: its arguments, then what it expects.
func cells(c *plan.Case) []plan.Value {
	var values []plan.Value
	for _, step := range c.Plan.Steps {
		for _, arg := range step.Args {
			if arg.Kind != plan.Omit {
				values = append(values, arg)
			}
		}
	}
	if want := c.Checks[0].Want; want.Kind == plan.Error || want.Kind == plan.Object {
		return append(values, plan.Str(want.Text))
	}
	return append(values, c.Checks[0].Want)
}

// shapeOf returns a key that cases share if one body serves them, or "".
func (f *file) shapeOf(c *plan.Case) string {
	// The runners read % and $ in a row's name as placeholders.
	if len(c.Plan.Mocks) > 0 || len(c.Checks) != 1 || len(c.Plan.Steps) > 2 || strings.ContainsAny(c.Title(), "%$") {
		return ""
	}
	check, t := c.Checks[0], f.newTest(c)
	shape := fmt.Sprint(check.Kind, check.Step, c.Awaited)
	switch want := check.Want; {
	case check.Kind != plan.Returns && check.Kind != plan.Throws, check.Kind == plan.Throws && want.Kind != plan.Error:
		return ""
	case want.Kind == plan.Error && isRebuilt(want), want.Kind == plan.Object && !hasFields(want) && want.Text != "":
		shape += want.Name
	case isPartial(want) || want.Has(plan.Yields, plan.Error):
		return ""
	case f.chai && (want.Text == "NaN" || want.Text == "-0"):
		return ""
	case check.Kind == plan.Returns && f.typed && !f.takesAnyExpectation(f.Catalog.Callables[c.Plan.Steps[check.Step].Call]):
		return ""
	}
	for _, step := range c.Plan.Steps {
		callable := f.Catalog.Callables[step.Call]
		if callable == nil {
			return ""
		}
		shape += step.Call
		for i, arg := range step.Args {
			if callable.Params[i].Variadic || arg.Has(plan.Var, plan.Func, plan.Path, plan.Fixture) {
				return ""
			}
			if f.typed && (t.widens(arg) || arg.Has(plan.Record, plan.Map, plan.Ref) || hasCast(t, arg, callable.Params[i].Type)) {
				return ""
			}
			shape += fmt.Sprint(arg.Kind == plan.Omit)
		}
	}
	values := cells(c)
	shape += fmt.Sprint(isPrimitive(values[len(values)-1]))
	for _, v := range values {
		if f.typed && !f.UsesExpect() && v.Has(plan.List) {
			return "" // A loop's rows are constant, which would make the array read-only.
		}
		if f.typed {
			// The compiler must infer one type for each column.
			shape += " " + inferredType(v)
		}
	}
	return shape
}

func hasCast(t *test, v plan.Value, declared *plan.Type) bool {
	found := t.needsCast(v, declared)
	for i, item := range v.Items {
		found = found || hasCast(t, item, itemType(v.Type, i))
	}
	return found
}

// takesAnyExpectation reports whether a column of wide type can be compared with
// a callable's result. Bun's matchers demand the result's own type.
func (f *file) takesAnyExpectation(c *plan.Callable) bool {
	isEnum := slices.ContainsFunc(options(c.Result), func(t *plan.Type) bool { return t.Kind == plan.Literal && t.Value.Kind == plan.Ref })
	return !isEnum && (!f.is(project.Bun) || c.Result != nil && !slices.ContainsFunc(options(c.Result), func(t *plan.Type) bool {
		return !isPrimitive(plan.Value{Kind: t.Kind})
	}))
}

func inferredType(v plan.Value) string {
	name := string(v.Kind) + v.Name
	if v.Kind == plan.Float {
		name = string(plan.Int)
	}
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, inferredType(item))
	}
	for _, field := range v.Fields {
		parts = append(parts, field.Name+":"+inferredType(field.Value))
	}
	slices.Sort(parts)
	return name + "(" + strings.Join(slices.Compact(parts), ",") + ")"
}

func (f *file) table(cases []*plan.Case) layout.Doc {
	template := *cases[0]
	t := f.newTest(&template)
	names := []string{"_name"}
	placeholder := func(name string, v plan.Value) plan.Value {
		names = append(names, t.variable(name))
		return plan.Value{Kind: column, Text: names[len(names)-1], Items: []plan.Value{v}}
	}
	template.Plan.Steps = slices.Clone(template.Plan.Steps)
	for i, step := range template.Plan.Steps {
		args := slices.Clone(step.Args)
		for j, arg := range args {
			if arg.Kind != plan.Omit {
				args[j] = placeholder(f.Catalog.Callables[step.Call].Params[j].Name, arg)
			}
		}
		template.Plan.Steps[i].Args = args
	}
	template.Checks = slices.Clone(template.Checks)
	switch want := &template.Checks[0].Want; want.Kind {
	case plan.Error:
		want.Items = []plan.Value{placeholder("message", plan.Str(want.Text))}
	case plan.Object:
		want.Items = []plan.Value{placeholder("expected", plan.Str(want.Text))}
	default:
		*want = placeholder("expected", *want)
	}
	t.write()

	var rows []layout.Doc
	for _, c := range cases {
		rows = append(rows, f.row(c))
	}
	if f.UsesExpect() {
		each := call(f.api(f.test)+".each", layout.Array(rows...))
		return f.statement(layout.Call(each, layout.String(f.quoted("%s")), layout.Arrow(t.head(names...), layout.Block(t.body...))))
	}
	names[0] = t.variable("name")
	one := f.statement(call(f.api(f.test), layout.Text(names[0]), layout.Arrow(t.head(), layout.Block(t.body...))))
	end := map[bool]string{true: " as const) ", false: ") "}[f.typed]
	return layout.Join(layout.Text("for (const ["+strings.Join(names, ", ")+"] of "), layout.Array(rows...), layout.Text(end), layout.Block(one))
}

func (f *file) row(c *plan.Case) layout.Doc {
	row, t := []layout.Doc{layout.String(f.quoted(c.Title()))}, f.newTest(c)
	for _, cell := range cells(c) {
		row = append(row, t.input(cell, nil))
	}
	return layout.Array(row...)
}

// height returns the number of lines that a list's item takes at a level of indentation.
func (f *file) height(item layout.Doc, level int) int {
	return strings.Count(f.page.Render(layout.Join(item, layout.Text(",")), level), "\n") + 1
}
