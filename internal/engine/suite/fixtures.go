package suite

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

const (
	// A fixture has a cost of its own: a definition, a comment, and a look-up
	// for the reader. It must save this many characters.
	leastSaving = 160
	// leastLength is that of a value which is no longer read at a glance.
	leastLength = 50
)

// WithFixtures returns the suite with fixtures in place of the large values that several
// tests share. The cases are copies; origin maps each to the case that it was made from.
func WithFixtures(unit *plan.Unit, s plan.Suite, literal func(plan.Value) string) (_ plan.Suite, origin map[*plan.Case]*plan.Case) {
	origin = map[*plan.Case]*plan.Case{}
	s.Groups = slices.Clone(s.Groups)
	for i, group := range s.Groups {
		s.Groups[i].Cases = nil
		for _, c := range group.Cases {
			copied := *c
			copied.Plan.Steps = slices.Clone(c.Plan.Steps)
			origin[&copied] = c
			s.Groups[i].Cases = append(s.Groups[i].Cases, &copied)
		}
	}

	candidates := slices.DeleteFunc(arguments(unit.Callables, s), func(a argument) bool { return !a.mayBeFixture() })
	names := NewScope(Spelling{Reserved: func(string) bool { return false }})
	for _, uses := range GroupBy(candidates, func(a argument) uint64 { return inputs.ValueKey(a.value) }) {
		length := len(literal(uses[0].value))
		if length < leastLength || length*(len(uses)-1) < leastSaving {
			continue
		}
		name := names.Take(uses[0].param.Name)
		s.Fixtures = append(s.Fixtures, plan.FixtureDef{Name: name, Noun: uses[0].param.Name, Value: uses[0].value, Purpose: purpose(uses)})
		for _, use := range uses {
			step := &use.c.Plan.Steps[use.step]
			step.Args = slices.Clone(step.Args)
			step.Args[use.index] = plan.Value{Kind: plan.Fixture, Name: name, Type: use.value.Type}
		}
	}
	return s, origin
}

func (a argument) mayBeFixture() bool {
	changed := slices.ContainsFunc(a.c.Checks, func(check plan.Check) bool { return check.Kind == plan.Changes && check.Name == a.param.Name })
	composite := len(a.value.Items)+len(a.value.Fields) > 0
	return composite && !changed && !a.param.Variadic && !a.value.OffType && IsStatic(a.c, a.value)
}

func purpose(uses []argument) string {
	var symbols []string
	for _, use := range uses {
		symbols = append(symbols, use.symbol)
	}
	symbols = slices.Compact(symbols)
	users := strings.Join(symbols, " and ")
	if len(symbols) > 2 {
		users = "this file"
	}
	return fmt.Sprintf("The usual %s for the tests of %s; each gets its own copy.", strings.Join(inputs.Words(uses[0].param.Name), " "), users)
}
