package printer

import (
	"cmp"
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// leastEchoed is the number of parts from which a value that is handed on is named, and not written twice.
const leastEchoed = 4

// echo is an input that the focus hands on as it is: an argument to a fake, or a fake's reply to the caller.
type echo struct {
	input, expected plan.Value
	// noun suits its variable, and name is that variable once it has one.
	noun, name string
}

// findEchoes returns those of a case that are of some size.
func (t *test) findEchoes() (found []*echo) {
	if t.outline {
		return nil
	}
	want, _ := suite.Wanted(t.Case, plan.Returns, t.Plan.Focus)
	wants := []plan.Value{want}
	for _, check := range t.Checks {
		// A hook may hold a reply anywhere in its result.
		if sight, _ := plan.SightOf(check.Name); sight.By == plan.ByMember {
			check.Want.Walk(func(part plan.Value) { wants = append(wants, part) })
		}
	}
	t.Plan.Walk(func(v plan.Value) {
		if v.Kind != plan.Func || v.Idle || len(v.Items) != 1 || len(found) > 0 {
			return
		}
		if at := slices.IndexFunc(wants, func(want plan.Value) bool { return isEcho(v.Items[0], want) }); at >= 0 {
			found = append(found, &echo{input: v.Items[0], expected: wants[at], noun: cmp.Or(suite.Lower(suite.TypeNoun(v.Items[0].Type)), "reply")})
		}
	})
	var sent []plan.Value
	for _, check := range t.Checks {
		for _, call := range check.Calls {
			sent = append(sent, call.Args...)
		}
	}
	focus := t.Plan.Steps[t.Plan.Focus]
	for i, arg := range focus.Args {
		if at := slices.IndexFunc(sent, func(v plan.Value) bool { return isEcho(arg, v) }); at >= 0 {
			found = append(found, &echo{input: arg, expected: sent[at], noun: t.Catalog.Callables[focus.Call].Params[i].Name})
		}
	}
	return found
}

func isEcho(input, expected plan.Value) bool {
	parts := 0
	expected.Walk(func(plan.Value) { parts++ })
	switch {
	case expected.Has(plan.Opaque), input.Has(plan.Func, plan.Var, plan.Path):
		return false
	case expected.Has(plan.Object):
		// An instance is long to describe, however few its fields.
		if input.Kind == plan.List && expected.Kind == plan.List && len(input.Items) > 0 && len(expected.Items) > 0 && !isEcho(input.Items[0], expected.Items[0]) {
			// Its rows have been made into others.
			return false
		}
		isSameSort := input.Kind == expected.Kind || input.Kind == plan.Make && input.Type != nil && plan.ShortName(input.Type.Name) == plan.ShortName(expected.Name)
		return isSameSort && inputs.Alike(input, expected) && slices.Equal(fieldNames(withoutOmitted(input)), fieldNames(expected))
	}
	return parts >= leastEchoed && oracle.Gives(withoutOmitted(input), expected)
}

func fieldNames(v plan.Value) (names []string) {
	v.Walk(func(part plan.Value) {
		for _, f := range part.Fields {
			names = append(names, f.Name)
		}
	})
	return slices.Sorted(slices.Values(names))
}

func withoutOmitted(v plan.Value) plan.Value {
	return v.Rewrite(func(part plan.Value) plan.Value {
		part.Fields = slices.DeleteFunc(slices.Clone(part.Fields), func(f plan.Field) bool { return f.Value.Kind == plan.Omit })
		return part
	})
}

// nameEcho gives an echoed input a variable, as it is first written.
func (t *test) nameEcho(v plan.Value, declared *plan.Type) (layout.Doc, bool) {
	at := slices.IndexFunc(t.echoes, func(e *echo) bool { return e.name == "" && inputs.Same(e.input, v) })
	if at < 0 {
		return layout.Doc{}, false
	}
	annotation := ""
	if t.typed && t.casting == 0 && v.Kind != plan.Make && t.widens(v) && !t.needsCast(v, declared) {
		typeName := t.typeName(v.Type, declared)
		if typeName == "" {
			return layout.Doc{}, false
		}
		annotation = ": " + typeName
	}
	e := t.echoes[at]
	e.name = t.Variable(e.noun)
	t.constant(e.name+annotation, t.Input(v, declared))
	return layout.Text(e.name), true
}

// orEcho returns the variable that holds an expected value, if there is one, and else that value.
func (t *test) orEcho(want plan.Value) plan.Value {
	at := slices.IndexFunc(t.echoes, func(e *echo) bool { return e.name != "" && inputs.Same(e.expected, want) })
	if at < 0 {
		return want
	}
	if want.Has(plan.Object) {
		// The variable holds the real thing, which needs no matcher.
		want = plan.Value{Kind: plan.Record}
	}
	return plan.Value{Kind: framework.Column, Text: t.echoes[at].name, Items: []plan.Value{want}}
}

// withEchoes is orEcho for each part of a value too.
func (t *test) withEchoes(want plan.Value) plan.Value {
	if want = t.orEcho(want); want.Kind == framework.Column {
		return want
	}
	want.Items, want.Fields = slices.Clone(want.Items), slices.Clone(want.Fields)
	for i, item := range want.Items {
		want.Items[i] = t.withEchoes(item)
	}
	for i, field := range want.Fields {
		want.Fields[i].Value = t.withEchoes(field.Value)
	}
	return want
}
