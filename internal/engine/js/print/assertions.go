package printer

import (
	"cmp"
	"slices"
	"strconv"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Expected writes a value to compare with.
func (t *test) Expected(v plan.Value, declared *plan.Type) layout.Doc {
	v = t.Catalog.Named(v, declared)
	if v.Kind == framework.Column {
		return layout.Text(v.Text)
	}
	if matcher, ok := t.dialect.Assertions.Matcher(t, v, declared); ok {
		return matcher
	}
	return t.data(v, declared, t.Expected)
}

// FieldsOf writes the fields that can be asserted.
func (t *test) FieldsOf(v plan.Value, declared *plan.Type) layout.Doc {
	v.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(f plan.Field) bool { return f.Value.Kind == plan.Opaque })
	v.Kind, v.Items = plan.Record, nil
	return t.data(v, declared, t.Expected)
}

// ErrorShape writes the properties by which an error is known.
func (t *test) ErrorShape(v plan.Value) layout.Doc {
	var members []layout.Doc
	if len(v.Fields) == 0 {
		v.Fields = []plan.Field{{Name: "name", Value: plan.Str(v.Name)}}
	}
	for _, field := range v.Fields {
		ref, known := t.Catalog.Refs[v.Name]
		switch {
		case field.Value.Kind == plan.Opaque:
		case field.Name == "name" && field.Value.Text != v.Name && known:
			members = append(members, t.Property("constructor", layout.Text(t.Reach(ref.Binding))))
		default:
			members = append(members, t.Property(field.Name, t.Expected(field.Value, nil)))
		}
	}
	if v.Text != "" {
		members = slices.Insert(members, min(1, len(members)), t.Property("message", t.Text(v.Text)))
	}
	return layout.Object(members...)
}

// Equal asserts a value that is compared whole, or part by part.
func (t *test) Equal(actual layout.Doc, want plan.Value, declared *plan.Type) {
	t.dialect.Assertions.Equal(t, actual, t.Expected(want, declared), want)
}

// drained turns an iterator into an array, as far as the worker read it.
func (t *test) drained(iterator layout.Doc, async, limited bool) layout.Doc {
	args := []layout.Doc{iterator}
	if limited {
		args = append(args, layout.Text(strconv.Itoa(limits.JavaScriptValues.Yields)))
	}
	switch {
	case async && t.mock(catalog.Timers) != nil:
		return t.Await(call(t.Helper("settle"), call(t.Helper("collect"), args...)))
	case async || limited:
		return t.Await(call(t.Helper("collect"), args...))
	}
	return layout.Array(layout.Join(layout.Text("..."), iterator))
}

// AssertValue asserts the result of c, or with c nil a value whose declared type may not fit.
func (t *test) AssertValue(actual layout.Doc, want plan.Value, c *plan.Callable) {
	t.untypedSubject = c == nil || c.Void && want.Kind != plan.Undefined
	defer func() { t.untypedSubject = false }()
	var declared *plan.Type
	if c != nil {
		declared = c.Result
	}
	if want.Kind == plan.Record && want.IsAbridged() {
		t.dialect.Assertions.HasFields(t, actual, t.Catalog.Named(want, declared))
		return
	}
	switch want.Kind {
	case plan.Yields:
		t.Equal(t.drained(actual, want.Name == "async", want.Text == "more"), want, nil)
	case plan.Object:
		t.assertInstance(actual, t.Catalog.Named(want, declared), c != nil && c.Form == plan.Constructor)
	default:
		t.Equal(actual, want, declared)
	}
}

func (t *test) SubjectIsUntyped() bool { return t.untypedSubject }

func hasFields(v plan.Value) bool {
	return slices.ContainsFunc(v.Fields, func(f plan.Field) bool { return f.Value.Kind != plan.Opaque })
}

func (t *test) assertInstance(actual layout.Doc, want plan.Value, constructed bool) {
	shown := plan.Str(want.Text)
	if len(want.Items) > 0 {
		shown = want.Items[0]
	}
	hasText := shown.Text != ""
	hasFields := hasFields(want)
	class, known := t.Catalog.Refs[want.Name]
	checksClass := !hasText && (!hasFields || known && !constructed)
	if hasFields && (hasText || checksClass) && !layout.IsName(actual) {
		name := t.Variable(suite.Lower(cmp.Or(want.Name, "result")))
		t.constant(name, actual)
		actual = layout.Text(name)
	}
	switch {
	case checksClass && !known:
		t.Equal(layout.Join(call("Object", actual), layout.Text(".constructor.name")), plan.Str(cmp.Or(want.Name, "Object")), nil)
	case checksClass:
		t.dialect.Assertions.InstanceOf(t, actual, t.Reach(class.Binding))
	}
	if hasFields {
		t.dialect.Assertions.HasFields(t, actual, want)
	}
	if hasText {
		t.Equal(call("String", actual), shown, nil)
	}
}

func (t *test) assertThrows(c *plan.Callable, expression layout.Doc, rejects bool, want plan.Value) {
	if detail := catalog.CallOf(c); detail.AsyncGenerator {
		expression, rejects = call(t.Helper("collect"), expression), true
	} else if detail.Generator {
		expression = t.drained(expression, false, false)
	}
	subject := layout.Arrow("()", expression)
	if c.Form == plan.Setter {
		subject = layout.Arrow("()", layout.Block(t.Statement(expression)))
	}
	if want.Kind != plan.Error {
		t.Equal(t.Await(call(t.Helper("thrownBy"), subject)), want, nil)
		return
	}
	if rejects {
		subject = expression
	}
	t.dialect.Assertions.Throws(t, subject, rejects, want)
}

func (t *test) assertCalls(label string, calls []plan.Call) {
	parameters := &plan.Type{Kind: plan.Tuple}
	t.Plan.Walk(func(v plan.Value) {
		if v.Kind == plan.Func && v.Text == label && v.Type != nil {
			parameters.Options = v.Type.Options
		}
	})
	all := plan.Value{Kind: plan.List}
	for _, c := range calls {
		args := plan.Value{Kind: plan.List}
		for _, arg := range c.Args {
			args.Items = append(args.Items, t.orEcho(arg))
		}
		all.Items = append(all.Items, t.Catalog.Named(args, parameters))
	}
	t.Framework.AssertCalls(t, t.fakes[label], all)
}

func (t *test) assertFile(name string, want plan.Value) {
	if want.Kind == plan.String {
		t.Equal(call(t.Builtin("fs", "readFileSync"), t.inFolder(name), t.Text("utf8")), want, nil)
		return
	}
	t.Equal(call(t.Builtin("fs", "existsSync"), t.inFolder(name)), plan.Boolean(want.Kind != plan.Null), nil)
}
