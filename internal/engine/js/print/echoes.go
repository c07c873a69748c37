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

// echoed returns the reply of a fake that the focus returns as it is, if that is plain data of some size.
func (t *test) echoed() (reply plan.Value, found bool) {
	want, returns := suite.Wanted(t.Case, plan.Returns, t.Plan.Focus)
	parts := 0
	want.Walk(func(plan.Value) { parts++ })
	if !returns || parts < leastEchoed || t.outline || want.Has(plan.Opaque, plan.Object) {
		return reply, false
	}
	t.Plan.Walk(func(v plan.Value) {
		if v.Kind == plan.Func && !v.Idle && len(v.Items) == 1 && oracle.Gives(withoutOmitted(v.Items[0]), want) {
			reply, found = v.Items[0], true
		}
	})
	return reply, found
}

func withoutOmitted(v plan.Value) plan.Value {
	return v.Rewrite(func(part plan.Value) plan.Value {
		part.Fields = slices.DeleteFunc(slices.Clone(part.Fields), func(f plan.Field) bool { return f.Value.Kind == plan.Omit })
		return part
	})
}

// nameEcho gives the echoed reply a variable, as it is first written.
func (t *test) nameEcho(v plan.Value, declared *plan.Type) (layout.Doc, bool) {
	if t.echo == nil || t.echoName != "" || !inputs.Same(*t.echo, v) {
		return layout.Doc{}, false
	}
	annotation := ""
	if t.typed && t.casting == 0 && t.widens(v) && !t.needsCast(v, declared) {
		typeName := t.typeName(v.Type, declared)
		if typeName == "" {
			return layout.Doc{}, false
		}
		annotation = ": " + typeName
	}
	t.echoName = t.Variable(cmp.Or(suite.Lower(suite.TypeNoun(v.Type)), "reply"))
	t.constant(t.echoName+annotation, t.Input(v, declared))
	return layout.Text(t.echoName), true
}

// orEcho returns the variable that holds a step's expected result, if there is one, and else that result.
func (t *test) orEcho(step int, want plan.Value) plan.Value {
	if step != t.Plan.Focus || t.echoName == "" {
		return want
	}
	return plan.Value{Kind: framework.Column, Text: t.echoName, Items: []plan.Value{want}}
}
