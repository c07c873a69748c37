package suite

import (
	"fmt"
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// fewestSharing is the number of uses at which set-up is worth a definition of its own.
const fewestSharing = 3

// Mocks says which bare mocks, and which objects that hold them, enough tests need
// to share a definition. Each has a key. The zero Mocks shares nothing.
type Mocks struct {
	uses      map[string]int
	receivers map[*plan.Case]string
}

// SharedMocks looks through a suite. onlyStores reports whether a constructor
// leaves its arguments alone, so that it can run before the mocks have their replies.
func SharedMocks(callables map[string]*plan.Callable, s plan.Suite, onlyStores func(*plan.Callable) bool) Mocks {
	m := Mocks{map[string]int{}, map[*plan.Case]string{}}
	if s.NoFixtures {
		return m
	}
	for _, args := range GroupBy(arguments(callables, s), func(a argument) *plan.Case { return a.c }) {
		for _, a := range args {
			m.uses[mockKey(a.value, a.param.Name)]++
		}
		c := args[0].c
		keys := map[string]bool{}
		c.Plan.Walk(func(v plan.Value) { keys[dataKey(c, v)] = true })
		for key := range keys {
			m.uses[key]++
		}
		maker := callables[c.Plan.Steps[0].Call]
		if c.Plan.Focus > 0 && maker != nil && maker.Form == plan.Constructor && onlyStores(maker) {
			m.receivers[c] = receiverKey(c, maker)
			m.uses[m.receivers[c]]++
		}
	}
	return m
}

// Mock returns the key of a stub that is passed under a name, or "" if the test must make its own.
func (m Mocks) Mock(v plan.Value, name string) string { return m.ifShared(mockKey(v, name)) }

// Data returns the key of a stub that only holds much plain data, or "" if the test must make its own.
func (m Mocks) Data(c *plan.Case, v plan.Value) string { return m.ifShared(dataKey(c, v)) }

// Receiver returns the key of the object that a case's first step makes, or "" if the test must make its own.
func (m Mocks) Receiver(c *plan.Case) string { return m.ifShared(m.receivers[c]) }

func (m Mocks) ifShared(key string) string {
	if m.uses[key] < fewestSharing {
		return ""
	}
	return key
}

// mockKey identifies a stub that starts as a bare mock of a class, or returns "".
func mockKey(v plan.Value, name string) string {
	if v.Kind != plan.Stub || v.Name == "" || slices.ContainsFunc(v.Fields, func(f plan.Field) bool { return f.Value.Kind != plan.Func }) {
		return ""
	}
	return "mock " + name + " " + v.Name
}

func dataKey(c *plan.Case, v plan.Value) string {
	if v.Kind != plan.Stub || v.Name == "" {
		return ""
	}
	data, parts := plan.Value{Fields: v.Fields}, 0
	data.Walk(func(plan.Value) { parts++ })
	if parts <= leastSpared || !IsStatic(c, data) || data.Has(plan.Make, plan.Fixture) {
		return ""
	}
	return fmt.Sprint("data ", inputs.ValueKey(v))
}

// receiverKey identifies a first step that takes such mocks and otherwise plain values, or returns "".
func receiverKey(c *plan.Case, maker *plan.Callable) string {
	key, mocks := "new "+maker.ID, 0
	for i, arg := range c.Plan.Steps[0].Args {
		mock := mockKey(arg, maker.Params[i].Name)
		switch {
		case mock != "":
			key, mocks = key+", "+mock, mocks+1
		case !IsStatic(c, arg), arg.Has(plan.Fixture, plan.Make), maker.Params[i].Variadic, c.Served:
			return ""
		default:
			key += fmt.Sprint(", ", arg.Name, inputs.ValueKey(arg))
		}
	}
	if mocks == 0 {
		return ""
	}
	return key
}
