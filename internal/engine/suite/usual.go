package suite

import (
	"cmp"
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

const (
	// leastSpared is the number of plain values that a record must have in common
	// with the usual one of its type to be written as a variation of it.
	leastSpared = 4
	// leastCollaborators is the number of fields that a bundle's function must supply to save anything.
	leastCollaborators = 2
)

// Usual is a record that many of a suite's resemble. It is defined once, and a
// test spells out only the fields that differ.
type Usual struct {
	// Name is that of a record's type, or of a bundle's parameter.
	Name  string
	Value plan.Value
}

// UsualRecords looks through the inputs of a suite, the replies of fakes included.
// typeName returns "" for a type that a test cannot name.
func UsualRecords(s plan.Suite, typeName func(*plan.Type) string) (usuals []*Usual) {
	var all []plan.Value
	for _, group := range s.Groups {
		for _, c := range group.Cases {
			c.Plan.Walk(func(v plan.Value) {
				if v.Kind == plan.Record && typeName(v.Type) != "" && isPlain(v) {
					all = append(all, v)
				}
			})
		}
	}
	for _, records := range GroupBy(all, func(v plan.Value) string { return typeName(v.Type) }) {
		first := records[0]
		usual := &Usual{typeName(first.Type), first}
		usual.Value.Fields = nil
		for i, field := range first.Fields {
			optional := i < len(first.Type.Fields) && first.Type.Fields[i].Optional
			value, count := commonest(records, field.Name)
			if !optional && count > 0 {
				usual.Value.Fields = append(usual.Value.Fields, plan.Field{Name: field.Name, Value: value})
			}
		}
		variations := slices.DeleteFunc(records, func(v plan.Value) bool { return usual.spares(v) < leastSpared })
		if len(variations) >= fewestSharing {
			usuals = append(usuals, usual)
		}
	}
	return usuals
}

// Closest returns the usual record of which a record is best written as a variation, or nil.
func Closest(usuals []*Usual, v plan.Value) *Usual {
	if v.Kind != plan.Record || len(usuals) == 0 {
		return nil
	}
	usual := slices.MaxFunc(usuals, func(a, b *Usual) int { return cmp.Compare(a.spares(v), b.spares(v)) })
	if usual.spares(v) < leastSpared {
		return nil
	}
	return usual
}

// Has reports whether the usual record has just this field.
func (u *Usual) Has(field plan.Field) bool {
	value, ok := fieldOf(u.Value, field.Name)
	return ok && inputs.Same(value, field.Value)
}

// spares counts the plain values that a record need not spell out.
func (u *Usual) spares(v plan.Value) (count int) {
	if !u.fits(v) {
		return 0
	}
	for _, field := range v.Fields {
		if u.Has(field) {
			field.Value.Walk(func(plan.Value) { count++ })
		}
	}
	return count
}

// fits reports whether a record has each of the usual fields. A variation cannot take one away.
func (u *Usual) fits(v plan.Value) bool {
	return !slices.ContainsFunc(u.Value.Fields, func(usual plan.Field) bool {
		_, ok := fieldOf(v, usual.Name)
		return !ok
	})
}

// Bundles finds, by their types, the parameters that take an object of collaborators
// of which each test needs few. The usual one holds those that play no part.
func Bundles(callables map[string]*plan.Callable, s plan.Suite) map[*plan.Type]*Usual {
	bundles := map[*plan.Type]*Usual{}
	all := slices.DeleteFunc(arguments(callables, s), func(a argument) bool { return !isBundle(a.value) })
	for _, uses := range GroupBy(all, func(a argument) *plan.Type { return a.param.Type }) {
		var quiets []plan.Value
		for _, use := range uses {
			rest, _ := quiet(use.c, use.value)
			quiets = append(quiets, rest)
		}
		usual := &Usual{uses[0].param.Name, plan.Value{Kind: plan.Record, Type: uses[0].value.Type}}
		for _, field := range uses[0].value.Fields {
			lacking := slices.ContainsFunc(uses, func(use argument) bool {
				_, ok := fieldOf(use.value, field.Name)
				return !ok
			})
			value, count := commonest(quiets, field.Name)
			if !lacking && count > 1 && value.Kind != plan.Func {
				usual.Value.Fields = append(usual.Value.Fields, plan.Field{Name: field.Name, Value: value})
			}
		}
		if len(uses) >= fewestSharing && len(usual.Value.Fields) >= leastCollaborators {
			bundles[uses[0].param.Type] = usual
		}
	}
	return bundles
}

// Overrides returns a case's bundle without what the usual one supplies, or
// false if it is no variation of that. u may be nil.
func (u *Usual) Overrides(c *plan.Case, v plan.Value) (plan.Value, bool) {
	if u == nil || !isBundle(v) || !u.fits(v) {
		return v, false
	}
	v.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(field plan.Field) bool {
		value, whole := quiet(c, field.Value)
		return whole && u.Has(plan.Field{Name: field.Name, Value: value})
	})
	return v, true
}

func isBundle(v plan.Value) bool {
	return (v.Kind == plan.Record || v.Kind == plan.Stub) && v.Has(plan.Func) && !v.OffType
}

// quiet returns what any test could use of a value: its plain data, and empty
// functions for the fakes that play no part. It reports whether that is all of it.
func quiet(c *plan.Case, v plan.Value) (_ plan.Value, whole bool) {
	switch v.Kind {
	case plan.Func:
		return plan.Value{Kind: plan.Func}, PlaysNoPart(c, v)
	case plan.Record, plan.Stub:
		rest, whole := plan.Value{Kind: plan.Record}, true
		for _, field := range v.Fields {
			value, ok := quiet(c, field.Value)
			whole = whole && ok
			isMethod := v.Kind == plan.Stub && value.Kind == plan.Func
			if ok && !isMethod {
				rest.Fields = append(rest.Fields, plan.Field{Name: field.Name, Value: value})
			}
		}
		return rest, whole
	}
	return v, isPlain(v)
}

// isPlain reports whether a value is data of its declared type that means the same in every test.
func isPlain(v plan.Value) bool {
	plain := !v.Has(plan.Func, plan.Stub, plan.Var, plan.Path, plan.Make, plan.Ref, plan.Fixture) && !MentionsServer(v)
	return plain && !v.Any(func(part plan.Value) bool { return part.OffType || part.Counts })
}

// commonest returns the most frequent value of a field, and how many records have it.
func commonest(records []plan.Value, name string) (best plan.Value, count int) {
	counts := map[uint64]int{}
	for _, record := range records {
		value, ok := fieldOf(record, name)
		if !ok {
			continue
		}
		key := inputs.ValueKey(value)
		counts[key]++
		if counts[key] > count {
			best, count = value, counts[key]
		}
	}
	return best, count
}

// fieldOf returns a field that a record does not leave out.
func fieldOf(record plan.Value, name string) (plan.Value, bool) {
	value, ok := plan.Lookup(record.Fields, name)
	return value, ok && value.Kind != plan.Omit
}
