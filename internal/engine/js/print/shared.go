package printer

import (
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// shared is the set-up that the planner found tests to have in common. Each
// part is a function, which is defined when a test first needs it.
type shared struct {
	fixtures map[string]*plan.FixtureDef
	bundles  map[*plan.Type]*suite.Usual
	// wholes holds, for the bundles that can have one, a usual value that has all that its type demands.
	wholes  map[*suite.Usual]plan.Value
	records []*suite.Usual
	// answers counts the tests that give each reply through a mock server.
	answers map[uint64]int
	// functions holds the name of the function for each of those that has one yet.
	functions map[any]string
}

func (p *Printer) share(planned plan.Suite) shared {
	s := shared{fixtures: map[string]*plan.FixtureDef{}, functions: map[any]string{}, answers: countAnswers(planned)}
	for _, def := range planned.Fixtures {
		s.fixtures[def.Name] = &def
	}
	if !planned.NoFixtures {
		s.bundles, s.records = suite.Bundles(p.Catalog.Callables, planned), suite.UsualRecords(planned, localName)
		s.wholes = p.wholeBundles(s.bundles, planned)
	}
	return s
}

func localName(t *plan.Type) string {
	name := catalog.DetailOf(t).Name
	switch {
	case name == nil:
		return ""
	case len(name.Path) > 0:
		return name.Path[len(name.Path)-1]
	}
	return name.Local
}

// define adds the function that makes a part of the shared set-up, which write declares under a name.
func (f *file) define(part any, noun, comment string, write func(t *test, name string) layout.Doc) {
	isTaken := func(name string) bool { return f.isTaken(name) || f.reachable[name] }
	f.functions[part] = f.declare(suite.Numbered("create"+suite.Upper(source.NameFor(noun)), "", isTaken))
	definition := write(f.newTest(&plan.Case{}), f.functions[part])
	f.preamble = append(f.preamble, layout.Lines(layout.Text(f.asLinted("/** "+strings.ReplaceAll(comment, "*/", "* /")+" */")), definition))
}

func (t *test) factory(name, returns string, value layout.Doc) layout.Doc {
	head := "()"
	if returns != "" {
		head += ": " + returns
	}
	return t.Statement(layout.Text("const "+name+" = "), layout.Arrow(head, value))
}

func (t *test) fixture(def *plan.FixtureDef, declared *plan.Type) layout.Doc {
	// A shared function knows neither a fresh copy of the module, nor what a test has borrowed.
	if t.fresh && def.Value.Has(plan.Make, plan.Ref) || def.Value.Any(t.isLent) {
		return t.Input(def.Value, declared)
	}
	if t.functions[def] != "" {
		return call(t.functions[def])
	}
	returns := ""
	if t.typed && !t.needsCast(def.Value, declared) {
		returns = t.typeName(def.Value.Type, declared)
		if returns == "" && t.widens(def.Value) {
			return t.Input(def.Value, declared)
		}
	}
	t.define(def, def.Noun, def.Purpose, func(t *test, name string) layout.Doc {
		return t.factory(name, returns, t.Input(def.Value, declared))
	})
	return call(t.functions[def])
}

// varied writes a record as a variation of a usual one, if it resembles any.
func (t *test) varied(v plan.Value, shape *plan.Type, inner part) (layout.Doc, bool) {
	usual := suite.Closest(t.records, v)
	switch {
	case usual == nil, t.inFull:
		return layout.Doc{}, false
	case localName(v.Type) != "" && localName(v.Type) != usual.Name:
		// An input of another type might have other fields, which a spread would bring along unchecked.
		return layout.Doc{}, false
	case t.functions[usual] == "" && !t.defineRecord(usual):
		return layout.Doc{}, false
	}
	members := []layout.Doc{layout.Text("..." + t.functions[usual] + "()")}
	for _, field := range v.Fields {
		if field.Value.Kind != plan.Omit && !usual.Has(field) {
			members = append(members, t.Property(field.Name, inner(field.Value, catalog.FieldType(shape, field.Name))))
		}
	}
	if len(members) == 1 {
		return call(t.functions[usual]), true
	}
	return layout.Object(members...), true
}

// defineRecord reports false if the compiler would need a type that cannot be imported.
func (t *test) defineRecord(usual *suite.Usual) bool {
	returns := ""
	if t.typed {
		returns = t.typeName(usual.Value.Type)
	}
	if t.typed && returns == "" {
		return false
	}
	t.define(usual, usual.Name, "The usual "+usual.Name+". Each test overrides the fields that it is about.", func(t *test, name string) layout.Doc {
		t.inFull = true
		return t.factory(name, returns, t.Input(usual.Value, usual.Value.Type))
	})
	return true
}
