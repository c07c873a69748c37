package printer

import (
	"encoding/json"
	"slices"
	"strings"

	"assay/internal/engine/js/layout"
	"assay/internal/engine/js/source"
	"assay/internal/engine/plan"
)

// bundled is a parameter that takes an object of collaborators, of which each
// test needs few. One function supplies the rest.
type bundled struct {
	name     string
	declared *plan.Type
	// usual holds the fields that a test need not write, in their quiet form.
	usual    plan.Value
	function string
}

// quiet returns a value without the fakes that play no part in a case, or false
// if one does, or if the value is tied to the case in another way.
func (t *test) quiet(v plan.Value) (plan.Value, bool) {
	switch v.Kind {
	case plan.Func:
		return plan.Value{Kind: plan.Func}, slices.Contains(t.Idle, v.Text) && t.callsTo(v.Text) == nil
	case plan.Record, plan.Stub:
		quiet := plan.Value{Kind: plan.Record}
		for _, field := range v.Fields {
			value, ok := t.quiet(field.Value)
			if !ok {
				return v, false
			}
			if value.Kind != plan.Func || v.Kind != plan.Stub {
				quiet.Fields = append(quiet.Fields, plan.Field{Name: field.Name, Value: value})
			}
		}
		return quiet, true
	}
	return v, !v.Has(plan.Func, plan.Var, plan.Path, plan.Make, plan.Ref, plan.Fixture) && !mentionsServer(v)
}

func identity(v plan.Value) string {
	data, _ := json.Marshal(v) // A Value always marshals.
	return string(data)
}

// findBundles picks the parameters that are worth a function, by their types.
func (f *file) findBundles(suite plan.Suite) {
	const leastUses, leastFields = 3, 2
	type use struct {
		t *test
		v plan.Value
	}
	uses, names := map[*plan.Type][]use{}, map[*plan.Type]string{}
	for _, group := range suite.Groups {
		for _, c := range group.Cases {
			for _, step := range c.Plan.Steps {
				for i, arg := range step.Args {
					if callable := f.Catalog.Callables[step.Call]; callable != nil && isBundle(arg) {
						param := callable.Params[i]
						uses[param.Type], names[param.Type] = append(uses[param.Type], use{f.newTest(c), arg}), param.Name
					}
				}
			}
		}
	}
	for declared, all := range uses {
		b := &bundled{name: names[declared], declared: declared, usual: plan.Value{Kind: plan.Record, Type: all[0].v.Type}}
		for _, field := range all[0].v.Fields {
			counts, best, always := map[string]int{}, plan.Value{}, true
			for _, u := range all {
				at := slices.IndexFunc(u.v.Fields, func(other plan.Field) bool { return other.Name == field.Name })
				if always = always && at >= 0 && u.v.Fields[at].Value.Kind != plan.Omit; !always {
					break
				}
				if quiet, ok := u.t.quiet(u.v.Fields[at].Value); ok && quiet.Kind != plan.Func {
					if counts[identity(quiet)]++; counts[identity(quiet)] > counts[identity(best)] {
						best = quiet
					}
				}
			}
			if always && counts[identity(best)] > 1 {
				b.usual.Fields = append(b.usual.Fields, plan.Field{Name: field.Name, Value: best})
			}
		}
		if len(all) >= leastUses && len(b.usual.Fields) >= leastFields {
			f.bundles[declared] = b
		}
	}
}

func isBundle(v plan.Value) bool {
	return (v.Kind == plan.Record || v.Kind == plan.Stub) && v.Has(plan.Func) && !v.OffType
}

// hasAll reports whether a record gives a value for each field of another.
func hasAll(v, usual plan.Value) bool {
	return !slices.ContainsFunc(usual.Fields, func(want plan.Field) bool {
		return !slices.ContainsFunc(v.Fields, func(f plan.Field) bool { return f.Name == want.Name && f.Value.Kind != plan.Omit })
	})
}

// overriding writes a bundle as a call that gives only what differs from the usual.
func (t *test) overriding(b *bundled, v plan.Value) layout.Doc {
	if b.function == "" {
		t.defineBundle(b)
	}
	v.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(field plan.Field) bool {
		quiet, ok := t.quiet(field.Value)
		return ok && slices.ContainsFunc(b.usual.Fields, func(usual plan.Field) bool {
			return usual.Name == field.Name && identity(usual.Value) == identity(quiet)
		})
	})
	t.casting++
	overrides := t.uncast(v, b.declared)
	t.casting--
	if layout.Flat(overrides) == "{}" {
		return call(b.function)
	}
	return call(b.function, overrides)
}

func (f *file) defineBundle(b *bundled) {
	name := source.NameFor(b.name)
	b.function = f.declare("create" + strings.ToUpper(name[:1]) + name[1:])
	t := f.newTest(&plan.Case{})
	t.casting++
	var members []layout.Doc
	for _, field := range b.usual.Fields {
		members = append(members, t.property(field.Name, t.input(field.Value, nil)))
	}
	value, head := layout.Object(append(members, layout.Text("...overrides"))...), "(overrides)"
	if f.typed {
		value, head = f.cast(value, t.castTarget(b.usual, b.declared)), "(overrides?: object)"
	}
	f.preamble = append(f.preamble, layout.Lines(
		layout.Text("/** The usual "+name+". Each test overrides the parts that it is about. */"),
		layout.Join(layout.Text("function "+b.function+head+" "), layout.Block(f.statement(layout.Text("return "), value))),
	))
}
