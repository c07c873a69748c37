package printer

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/workspace/project"
)

func (t *test) expect(actual layout.Doc, matcher string, args ...layout.Doc) layout.Doc {
	var expect string
	if t.UsesExpect() {
		expect = t.api("expect")
		if t.untypedSubject && t.typed && t.is(project.Bun) {
			expect += "<unknown>"
		}
	} else {
		expect = t.imported("chai", "expect", "expect", false)
	}
	return layout.Join(call(expect, actual), call("."+matcher, args...))
}

// assertion returns a function of node:assert, under its strict name if the file imports the loose module.
func (f *file) assertion(name string) string {
	if have, ok := f.existing.Imports["assert"]; ok && strings.TrimPrefix(have.Specifier, "node:") == "assert" && have.Name != "strict" {
		return "assert." + cmp.Or(map[string]string{"equal": "strictEqual", "deepEqual": "deepStrictEqual"}[name], name)
	}
	return f.defaultImport("node:assert/strict", "assert") + "." + name
}

// sample returns the value that a table's column stands for, and any other as it is.
func sample(v plan.Value) plan.Value {
	if v.Kind == column {
		return v.Items[0]
	}
	return v
}

func isPrimitive(v plan.Value) bool {
	return slices.Contains([]plan.Kind{plan.String, plan.Int, plan.Float, plan.Bool, plan.Null, plan.Undefined}, sample(v).Kind)
}

// isOpening reports whether a value is only the start of a long text.
func isOpening(v plan.Value) bool { return v.Kind == plan.String && v.Name == "opening" }

// isPartial reports whether only parts of a value can be asserted.
func isPartial(v plan.Value) bool {
	partial := false
	v.Walk(func(part plan.Value) {
		partial = partial || part.Kind == plan.Opaque || part.Kind == plan.Object || part.Name == "partial" || isOpening(part) ||
			part.Kind == plan.Error && !isRebuilt(part)
	})
	return partial
}

// isRebuilt reports whether an error equals one that a test makes from its class and message.
func isRebuilt(v plan.Value) bool { return len(v.Fields) == 0 && (v.Text != "" || len(v.Items) > 0) }

// expected writes a value to compare with.
func (t *test) expected(v plan.Value, declared *plan.Type) layout.Doc {
	for _, option := range options(declared) {
		if option.Kind == plan.Literal && option.Value.Kind == plan.Ref {
			if member := t.Catalog.Refs[option.Value.Name].Value; member.Kind == v.Kind && member.Text == v.Text && v.Kind != plan.Opaque {
				return t.data(*option.Value, nil, nil)
			}
		}
	}
	containing := func(shape layout.Doc) layout.Doc {
		if !t.UsesExpect() {
			return shape
		}
		return call(t.api("expect")+".objectContaining", shape)
	}
	switch {
	case v.Kind == column:
		return layout.Text(v.Text)
	case v.Kind == plan.Opaque && t.UsesExpect() && v.Name == "function":
		return call(t.api("expect")+".any", layout.Text("Function"))
	case v.Kind == plan.Opaque && t.UsesExpect():
		return call(t.api("expect") + ".anything")
	case isOpening(v):
		return call(t.api("expect")+".stringContaining", t.text(v.Text))
	case v.Kind == plan.Object:
		return containing(t.fieldsOf(v, declared))
	case v.Kind == plan.Error && !isRebuilt(v):
		return containing(t.errorShape(v))
	case v.Kind == plan.Record && !t.UsesExpect():
		return t.fieldsOf(v, declared)
	}
	return t.data(v, declared, t.expected)
}

// fieldsOf writes the fields that can be asserted.
func (t *test) fieldsOf(v plan.Value, declared *plan.Type) layout.Doc {
	v.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(f plan.Field) bool { return f.Value.Kind == plan.Opaque })
	v.Kind, v.Items = plan.Record, nil
	return t.data(v, declared, t.expected)
}

// errorShape writes the properties by which an error is known.
func (t *test) errorShape(v plan.Value) layout.Doc {
	var members []layout.Doc
	if len(v.Fields) == 0 {
		v.Fields = []plan.Field{{Name: "name", Value: plan.Str(v.Name)}}
	}
	for _, field := range v.Fields {
		ref, known := t.Catalog.Refs[v.Name]
		switch {
		case field.Value.Kind == plan.Opaque:
		case field.Name == "name" && field.Value.Text != v.Name && known:
			members = append(members, t.property("constructor", layout.Text(t.reach(ref.Binding))))
		default:
			members = append(members, t.property(field.Name, t.expected(field.Value, nil)))
		}
	}
	if v.Text != "" {
		members = slices.Insert(members, min(1, len(members)), t.property("message", t.text(v.Text)))
	}
	return object(members)
}

// equal asserts a value that is compared whole, or part by part.
func (t *test) equal(actual layout.Doc, want plan.Value, declared *plan.Type) {
	value := t.expected(want, declared)
	switch {
	case t.UsesExpect():
		switch {
		case want.Kind == plan.Null:
			t.do(t.expect(actual, "toBeNull"))
		case want.Kind == plan.Undefined:
			t.do(t.expect(actual, "toBeUndefined"))
		case want.Text == "NaN" && want.Kind == plan.Float:
			t.do(t.expect(actual, "toBeNaN"))
		case isOpening(want):
			t.do(t.expect(actual, "toContain", t.text(want.Text)))
		case isPrimitive(want):
			t.do(t.expect(actual, "toBe", value))
		case want.Kind == plan.Error && !isRebuilt(want):
			t.do(t.expect(actual, "toMatchObject", t.errorShape(want)))
		case want.Name == "partial":
			t.do(t.expect(actual, "toMatchObject", value))
		default:
			t.do(t.expect(actual, "toEqual", value))
		}
	case isPartial(want):
		t.do(call(t.helper("assertMatches"), actual, value))
	case t.chai && isPrimitive(want) && want.Text != "NaN" && want.Text != "-0":
		t.do(t.expect(actual, "to.equal", value))
	case t.chai && !want.Has(plan.Error):
		t.do(t.expect(actual, "to.deep.equal", value))
	case isPrimitive(want):
		t.do(call(t.assertion("equal"), actual, value))
	default:
		t.do(call(t.assertion("deepEqual"), actual, value))
	}
}

// drained turns an iterator into an array, as far as the worker read it.
func (t *test) drained(iterator layout.Doc, async, limited bool) layout.Doc {
	args := []layout.Doc{iterator}
	if limited {
		args = append(args, layout.Text("12"))
	}
	switch {
	case async && t.mock(catalog.Timers) != nil:
		return t.await(call(t.helper("settle"), call(t.helper("collect"), args...)))
	case async || limited:
		return t.await(call(t.helper("collect"), args...))
	}
	return layout.Array(layout.Join(layout.Text("..."), iterator))
}

// assertValue asserts the result of c, or with c nil a value whose declared type may not fit.
func (t *test) assertValue(actual layout.Doc, want plan.Value, c *plan.Callable) {
	t.untypedSubject = c == nil || c.Void && want.Kind != plan.Undefined
	defer func() { t.untypedSubject = false }()
	var declared *plan.Type
	if c != nil {
		declared = c.Result
	}
	switch want.Kind {
	case plan.Yields:
		t.equal(t.drained(actual, want.Name == "async", want.Text == "more"), want, nil)
	case plan.Object:
		t.assertInstance(actual, want, c != nil && c.Form == plan.Constructor)
	default:
		t.equal(actual, want, declared)
	}
}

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
	if hasFields && (hasText || checksClass) && !source.IsIdentifier(layout.Flat(actual)) {
		name := t.variable(suite.Lower(cmp.Or(want.Name, "result")))
		t.constant(name, actual)
		actual = layout.Text(name)
	}
	switch {
	case checksClass && !known:
		t.equal(layout.Join(call("Object", actual), layout.Text(".constructor.name")), plan.Str(cmp.Or(want.Name, "Object")), nil)
	case checksClass && t.UsesExpect():
		t.do(t.expect(actual, "toBeInstanceOf", layout.Text(t.reach(class.Binding))))
	case checksClass:
		t.do(call(t.assertion("ok"), layout.Join(actual, layout.Text(" instanceof "+t.reach(class.Binding)))))
	}
	if hasFields && t.UsesExpect() {
		t.do(t.expect(actual, "toMatchObject", t.fieldsOf(want, nil)))
	} else if hasFields {
		t.equal(actual, want, nil)
	}
	if hasText {
		t.equal(call("String", actual), shown, nil)
	}
}

func (t *test) assertThrows(c *plan.Callable, expression layout.Doc, rejects bool, want plan.Value) {
	if detail := catalog.CallOf(c); detail.AsyncGenerator {
		expression, rejects = call(t.helper("collect"), expression), true
	} else if detail.Generator {
		expression = t.drained(expression, false, false)
	}
	subject := layout.Arrow("()", expression)
	if c.Form == plan.Setter {
		subject = layout.Arrow("()", layout.Block(t.statement(expression)))
	}
	if want.Kind != plan.Error {
		t.equal(t.await(call(t.helper("thrownBy"), subject)), want, nil)
		return
	}
	matcher := t.expected(want, nil)
	// Under jest, the runtime's own errors come from classes outside the test's sandbox.
	if len(want.Fields) == 0 && !isRebuilt(want) && !t.is(project.Jest) {
		matcher = layout.Text(want.Name)
	}
	switch {
	case t.UsesExpect() && rejects:
		t.do(t.await(t.expect(expression, "rejects.toThrow", matcher)))
	case t.UsesExpect():
		t.do(t.expect(subject, "toThrow", matcher))
	case rejects:
		t.do(t.await(call(t.assertion("rejects"), expression, matcher)))
	case t.chai && isRebuilt(want):
		t.do(t.expect(subject, "to.throw", layout.Text(want.Name), t.expected(append(slices.Clone(want.Items), plan.Str(want.Text))[0], nil)))
	default:
		t.do(call(t.assertion("throws"), subject, matcher))
	}
}

func (t *test) assertCalls(fake string, calls []plan.Call) {
	all := plan.Value{Kind: plan.List}
	for _, c := range calls {
		all.Items = append(all.Items, plan.Value{Kind: plan.List, Items: c.Args})
	}
	spy := layout.Text(fake)
	switch {
	case t.is(project.Mocha):
		t.equal(layout.Text(fake+".calls"), all, nil)
	case t.is(project.Node) && len(calls) == 0:
		t.equal(call(fake+".mock.callCount"), plan.Integer(0), nil)
	case t.is(project.Node):
		t.equal(call(t.helper("callsTo"), spy), all, nil)
	case len(calls) == 0:
		t.do(t.expect(spy, "not.toHaveBeenCalled"))
	case len(calls) > 1 && slices.ContainsFunc(calls, func(c plan.Call) bool { return len(c.Args) > 0 }):
		t.assertValue(layout.Text(fake+".mock.calls"), all, nil)
	default:
		var args []layout.Doc
		for _, arg := range calls[0].Args {
			args = append(args, t.expected(arg, nil))
		}
		if len(args) > 0 && t.is(project.Vitest) && t.majorVersion("vitest") >= 3 {
			t.do(t.expect(spy, "toHaveBeenCalledExactlyOnceWith", args...))
			return
		}
		t.do(t.expect(spy, "toHaveBeenCalledTimes", numeral(plan.Integer(int64(len(calls))))))
		if len(args) > 0 {
			t.do(t.expect(spy, "toHaveBeenCalledWith", args...))
		}
	}
}

func (t *test) assertFile(name string, want plan.Value) {
	if want.Kind == plan.String {
		t.equal(call(t.builtin("fs", "readFileSync"), t.inFolder(name), t.text("utf8")), want, nil)
		return
	}
	t.equal(call(t.builtin("fs", "existsSync"), t.inFolder(name)), plan.Boolean(want.Kind != plan.Null), nil)
}
