package printer

import (
	"slices"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// wholeBundles finds, for each bundle of an exact type, a value that needs no cast. It takes
// each field from a test that leaves it as usual, or else from any, since all of them override it.
func (p *Printer) wholeBundles(bundles map[*plan.Type]*suite.Usual, planned plan.Suite) map[*suite.Usual]plan.Value {
	wholes := map[*suite.Usual]plan.Value{}
	// One cast in the usual bundle is better than one in each test.
	needsCast := map[*suite.Usual]bool{}
	isCast := func(v plan.Value) bool { return v.OffType || v.Kind != plan.Func && catalog.DetailOf(v.Type).Loose }
	add := func(c *plan.Case, callable *plan.Callable, args []plan.Value) {
		for i, v := range args[:min(len(args), len(callable.Params))] {
			declared := callable.Params[i].Type
			overrides, ok := bundles[declared].Overrides(c, v)
			isNameable := callable.Receiver == nil || p.isImportable(catalog.DetailOf(declared).Name)
			if ok && isNameable && declared.Kind == v.Kind && !declared.Guessed && !v.Any(isCast) {
				wholes[bundles[declared]] = withUsualFields(wholes[bundles[declared]], v, overrides)
			} else if ok {
				needsCast[bundles[declared]] = true
			}
		}
	}
	for _, group := range planned.Groups {
		for _, c := range group.Cases {
			for _, step := range c.Plan.Steps {
				if callable := p.Catalog.Callables[step.Call]; callable != nil {
					add(c, callable, step.Args)
				}
			}
		}
	}
	for usual, whole := range wholes {
		if needsCast[usual] || whole.Has(plan.Var, plan.Path, plan.Fixture) {
			delete(wholes, usual)
		}
	}
	return wholes
}

// withUsualFields returns a whole bundle, or the zero Value, with the fields of another that it does not override.
func withUsualFields(whole, v, overrides plan.Value) plan.Value {
	isFirst := whole.Kind == ""
	v = v.Rewrite(func(part plan.Value) plan.Value {
		part.Idle = part.Kind == plan.Func
		return part
	})
	if isFirst {
		whole = v
	}
	for i, field := range v.Fields[:min(len(v.Fields), len(whole.Fields))] {
		_, isOverridden := plan.Lookup(overrides.Fields, field.Name)
		if !isOverridden {
			whole.Fields[i] = field
		} else if isFirst && v.Type != nil && i < len(v.Type.Fields) && v.Type.Fields[i].Optional {
			whole.Fields[i].Value = plan.Value{Kind: plan.Omit}
		}
	}
	return whole
}

// overriding writes the bundle for a parameter as a call that gives only what differs from the usual one.
func (t *test) overriding(overrides plan.Value, c *plan.Callable, index int) layout.Doc {
	declared := c.Params[index].Type
	usual := t.bundles[declared]
	whole, isWhole := t.wholes[usual]
	isWhole = isWhole && t.typed
	switch {
	case t.functions[usual] != "":
	case isWhole:
		t.defineWholeBundle(usual, whole, c, index)
	default:
		t.defineBundle(usual, declared)
	}
	if isWhole {
		overrides.Kind = plan.Record // Each field is checked, so none may lose a method.
	} else {
		t.casting++
		defer func() { t.casting-- }()
	}
	argument := t.uncast(overrides, declared)
	if layout.IsEmptyObject(argument) {
		return call(t.functions[usual])
	}
	return call(t.functions[usual], argument)
}

func bundleComment(usual *suite.Usual) string {
	return "The usual " + source.NameFor(usual.Name) + ". Each test overrides the parts that it is about."
}

// overridden writes an object of some fields, and then of the overrides.
func (t *test) overridden(fields []plan.Field, declared *plan.Type) layout.Doc {
	var members []layout.Doc
	for _, field := range slices.DeleteFunc(slices.Clone(fields), func(f plan.Field) bool { return f.Value.Kind == plan.Omit }) {
		members = append(members, t.Property(field.Name, t.Input(field.Value, catalog.FieldType(declared, field.Name))))
	}
	return layout.Object(append(members, layout.Text("...overrides"))...)
}

func (f *file) function(head string, result layout.Doc) layout.Doc {
	return layout.Join(layout.Text("function "+head+" "), layout.Block(f.Statement(layout.Text("return "), result)))
}

func (f *file) defineWholeBundle(usual *suite.Usual, whole plan.Value, c *plan.Callable, index int) {
	f.define(usual, usual.Name, bundleComment(usual), func(t *test, name string) layout.Doc {
		spelled := t.parameterType(c, index, whole, "")
		if c.Params[index].Optional && t.typeName(whole.Type) == "" {
			spelled = "NonNullable<" + spelled + ">"
		}
		return f.function(name+"(overrides?: Partial<"+spelled+">): "+spelled, t.overridden(whole.Fields, c.Params[index].Type))
	})
}

func (f *file) defineBundle(usual *suite.Usual, declared *plan.Type) {
	f.define(usual, usual.Name, bundleComment(usual), func(t *test, name string) layout.Doc {
		t.casting++
		value := t.overridden(usual.Value.Fields, nil)
		if !f.typed {
			return f.function(name+"(overrides)", value)
		}
		return f.function(name+"(overrides?: object)", t.castToDeclared(value, plan.Value{Type: usual.Value.Type}, declared))
	})
}
