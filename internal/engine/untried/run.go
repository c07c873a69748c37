package untried

import (
	"fmt"
	"slices"

	"assay/internal/engine/plan"
)

// run is all about one run of a plan that its verdict depends on. Each list is sorted.
type run struct {
	*Analysis
	// starts are the routines that the plan calls.
	starts []int
	// probes are those that fired and that some routine mentions.
	probes []int
	// mocks are those that the plan has and that the code touched.
	mocks []string
	// offered are all that a plan at a door has. Its target's other tests have them too, so they are the guards to prefer.
	offered []string
}

func (a *Analysis) runOf(p plan.Plan, o plan.Outcome) run {
	r := run{Analysis: a}
	for _, step := range p.Steps {
		r.starts = append(r.starts, a.byCallable[step.Call]...)
	}
	p.Walk(func(v plan.Value) {
		if v.Kind == plan.Make {
			r.starts = append(r.starts, a.byCallable[v.Name]...)
		}
	})
	for _, probe := range slices.Concat(o.Hits, o.Around) {
		if a.byProbe[probe] != nil {
			r.probes = append(r.probes, probe)
		}
	}
	for _, mock := range p.Mocks {
		if slices.Contains(o.Used, mock.Name) {
			r.mocks = append(r.mocks, mock.Name)
		} else if c := a.unit.Callables[p.Steps[p.Focus].Call]; c != nil && c.Door != nil {
			r.offered = append(r.offered, mock.Name)
		}
	}
	slices.Sort(r.starts)
	slices.Sort(r.probes)
	slices.Sort(r.mocks)
	r.starts, r.probes = slices.Compact(r.starts), slices.Compact(r.probes)
	return r
}

func (r run) key() string { return fmt.Sprint(r.starts, r.probes, r.mocks, r.offered) }

func (r run) fired(probe int) bool {
	_, found := slices.BinarySearch(r.probes, probe)
	return found
}

// passed reports whether the run may have got to a place in a routine that it entered.
func (r run) passed(at []int) bool { return len(at) == 0 || slices.ContainsFunc(at, r.fired) }

func (r run) replaced(id string) bool { return slices.Contains(r.mocks, id) }

func (r run) canMock(id string) bool { return id != "" && r.unit.Dependency(id) != nil }

// entered returns the routines that may have run, and the roots from which links lead to them all.
func (r run) entered() (roots, entered []int) {
	wasPassed := func(link plan.Link) bool { return r.passed(link.At) }
	roots = slices.Clone(r.starts)
	entered = r.closure(roots, wasPassed)
	for _, probe := range r.probes {
		for _, routine := range r.byProbe[probe] {
			// Syntax shows no call of it, as with a function from a table.
			if !slices.Contains(entered, routine) {
				roots = append(roots, routine)
				entered = r.closure(roots, wasPassed)
			}
		}
	}
	return roots, entered
}

// closure returns the roots, and the routines to which links lead from them, if
// follow accepts those links and no mock has replaced them.
func (r run) closure(roots []int, follow func(plan.Link) bool) []int {
	found, seen := slices.Clone(roots), make([]bool, len(r.unit.Routines))
	for _, root := range roots {
		seen[root] = true
	}
	for i := 0; i < len(found); i++ {
		for _, link := range r.unit.Routines[found[i]].Links {
			if !seen[link.To] && !r.replaced(link.Through) && follow(link) {
				seen[link.To], found = true, append(found, link.To)
			}
		}
	}
	return found
}
