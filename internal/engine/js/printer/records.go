package printer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/js/catalog"
	"assay/internal/engine/js/layout"
	"assay/internal/engine/js/source"
	"assay/internal/engine/plan"
)

const (
	// leastShared is the number of plain values that a record must have in common
	// with the usual one of its type to be written as a variation of it.
	leastShared = 4
	// leastVariations is the number of those at which the usual one is worth defining.
	leastVariations = 3
)

// usualRecord is the record that most of a type's records resemble. A test
// spreads it, and spells out only the fields that differ.
type usualRecord struct {
	name     string
	value    plan.Value
	function string
}

// findUsualRecords looks through the inputs of a suite, the replies of fakes included.
func (f *file) findUsualRecords(suite plan.Suite) {
	found := map[string][]plan.Value{}
	for _, group := range suite.Groups {
		for _, c := range group.Cases {
			c.Plan.Walk(func(v plan.Value) {
				if name := catalog.DetailOf(v.Type).Name; name != nil && v.Kind == plan.Record && isPlainData(v) {
					found[name.Local] = append(found[name.Local], v)
				}
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		usual := &usualRecord{name: name, value: commonest(found[name])}
		if len(slices.DeleteFunc(found[name], func(v plan.Value) bool { return usual.shared(v) < leastShared })) >= leastVariations {
			f.records = append(f.records, usual)
		}
	}
}

func isPlainData(v plan.Value) bool {
	plain := !v.Has(plan.Func, plan.Stub, plan.Var, plan.Path, plan.Make, plan.Ref, plan.Fixture) && !mentionsServer(v)
	v.Walk(func(part plan.Value) { plain = plain && !part.OffType })
	return plain
}

// commonest returns a record with each required field at its most frequent value.
func commonest(records []plan.Value) plan.Value {
	usual := records[0]
	usual.Fields = slices.Clone(usual.Fields)
	for i, field := range usual.Fields {
		counts := map[string]int{}
		for _, record := range records {
			if value, ok := fieldOf(record, field.Name); ok {
				if counts[identity(value)]++; counts[identity(value)] > counts[identity(usual.Fields[i].Value)] {
					usual.Fields[i].Value = value
				}
			}
		}
		if i < len(usual.Type.Fields) && usual.Type.Fields[i].Optional {
			usual.Fields[i].Value = plan.Value{Kind: plan.Omit}
		}
	}
	return usual
}

func fieldOf(record plan.Value, name string) (plan.Value, bool) {
	at := slices.IndexFunc(record.Fields, func(f plan.Field) bool { return f.Name == name && f.Value.Kind != plan.Omit })
	if at < 0 {
		return plan.Value{}, false
	}
	return record.Fields[at].Value, true
}

// has reports whether the usual record has just this field.
func (u *usualRecord) has(field plan.Field) bool {
	value, ok := fieldOf(u.value, field.Name)
	return ok && inputs.Same(value, field.Value)
}

// shared counts the plain values that spreading would spare a record. It is 0 if
// the record lacks one of the usual fields.
func (u *usualRecord) shared(v plan.Value) (count int) {
	for _, usual := range u.value.Fields {
		value, ok := fieldOf(v, usual.Name)
		if !ok && usual.Value.Kind != plan.Omit {
			return 0
		}
		if ok && u.has(plan.Field{Name: usual.Name, Value: value}) {
			value.Walk(func(plan.Value) { count++ })
		}
	}
	return count
}

// varied writes a record as a variation of a usual one, if it resembles any.
func (t *test) varied(v plan.Value, shape *plan.Type, inner part) (layout.Doc, bool) {
	if v.Kind != plan.Record || len(t.records) == 0 || t.outline {
		return layout.Doc{}, false
	}
	usual := slices.MaxFunc(t.records, func(a, b *usualRecord) int { return cmp.Compare(a.shared(v), b.shared(v)) })
	// An input of another type might have other fields, which a spread would bring along unchecked.
	if usual.shared(v) < leastShared || v.Type != nil && catalog.DetailOf(v.Type).Name != nil && catalog.DetailOf(v.Type).Name.Local != usual.name {
		return layout.Doc{}, false
	}
	if usual.function == "" && !t.defineRecord(usual) {
		return layout.Doc{}, false
	}
	members := []layout.Doc{layout.Text("..." + usual.function + "()")}
	for _, field := range v.Fields {
		if field.Value.Kind != plan.Omit && !usual.has(field) {
			members = append(members, t.property(field.Name, inner(field.Value, fieldType(shape, field.Name))))
		}
	}
	if len(members) == 1 {
		return call(usual.function), true
	}
	return object(members), true
}

func (f *file) defineRecord(usual *usualRecord) bool {
	t, returns := f.newTest(&plan.Case{}), ""
	if f.typed {
		if returns = t.typeName(usual.value.Type); returns == "" {
			return false
		}
		returns = ": " + returns
	}
	name := source.NameFor(usual.name)
	usual.function = f.declare("create" + strings.ToUpper(name[:1]) + name[1:])
	// The definition is written out in full.
	defer func(all []*usualRecord) { f.records = all }(f.records)
	f.records = nil
	f.preamble = append(f.preamble, layout.Lines(
		layout.Text("/** The usual "+usual.name+". Each test overrides the fields that it is about. */"),
		t.statement(layout.Text("const "+usual.function+" = "), layout.Arrow("()"+returns, t.input(usual.value, usual.value.Type))),
	))
	return true
}
