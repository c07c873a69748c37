package choose

import (
	"slices"

	"assay/internal/engine/mutation"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Ledger records the goals that the chosen cases of a unit meet, so that no two
// targets test one helper's branch.
type Ledger struct {
	tester          *mutation.Tester
	covered, killed map[int]bool
	thrown          map[string]bool
	// IsNarrow says that Narrow has been called.
	IsNarrow bool
}

// NewLedger returns a ledger in which no goal is met.
func NewLedger(tester *mutation.Tester) *Ledger {
	return &Ledger{tester: tester, covered: map[int]bool{}, killed: map[int]bool{}, thrown: map[string]bool{}}
}

// Narrow takes every goal for met, but some mutants. Each of those is then worth a case.
func (l *Ledger) Narrow(unit *plan.Unit, mutants []int) {
	l.IsNarrow = true
	for probe := range unit.Probes {
		l.covered[probe] = true
	}
	for i := range unit.Mutants {
		l.killed[i+1] = !slices.Contains(mutants, i+1)
	}
}

func (l *Ledger) record(c *Case) {
	for _, probe := range c.probes {
		l.covered[probe] = true
	}
	for _, m := range c.mutants {
		l.killed[m] = true
	}
	l.thrown[c.Entry.Failure] = true
}

// Kills returns the mutants that some cases kill as they stand, with the
// assertions that are printed.
func (l *Ledger) Kills(cases []*Case) map[int]bool {
	killed := map[int]bool{}
	run := func(c *Case, mutants []int) {
		for _, m := range l.tester.Killed(&c.Entry.Test, mutants) {
			killed[m] = true
		}
	}
	for _, c := range cases {
		run(c, c.mutants)
	}
	for _, c := range cases {
		run(c, slices.DeleteFunc(slices.Clone(c.Entry.Outcome.Infected), func(m int) bool {
			// What outlived the search has outlived these cases too.
			return killed[m] || !l.killed[m] && c.Role != Typical
		}))
	}
	return killed
}

// NoticeEmptying reports whether any of some cases fails on a mutant that empties a body. Any does if there is none.
func (l *Ledger) NoticeEmptying(cases []*Case, emptied int) bool {
	return slices.ContainsFunc(cases, func(c *Case) bool { return l.noticesEmptying(c, emptied) })
}

func (l *Ledger) noticesEmptying(c *Case, emptied int) bool {
	return emptied == 0 || !oracle.Pass(c.Entry.Checks, l.tester.Outcomes(&c.Entry.Test, []int{emptied})[0])
}

// reassign divides the goals of c among other cases that meet them too, and
// returns the share of each. It fails if only c meets one.
func (l *Ledger) reassign(c *Case, others []*Case) (shares []goals, ok bool) {
	shares = make([]goals, len(others))
	if c.failure {
		i := slices.IndexFunc(others, func(other *Case) bool { return other.Entry.Failure == c.Entry.Failure })
		if i < 0 {
			return nil, false
		}
		shares[i].failure = true
	}
	for _, probe := range c.probes {
		i := slices.IndexFunc(others, func(other *Case) bool { return other.Entry.Hits(probe) })
		if i < 0 {
			return nil, false
		}
		shares[i].probes = append(shares[i].probes, probe)
	}
	for _, m := range c.mutants {
		if !slices.ContainsFunc(others, func(other *Case) bool { return other.Entry.Infects(m) }) {
			// No run is needed to see that it would live.
			return nil, false
		}
	}
	left := slices.Clone(c.mutants)
	for i, other := range slices.Backward(others) {
		shares[i].mutants = l.tester.Killed(&other.Entry.Test, left)
		left = slices.DeleteFunc(left, func(m int) bool { return slices.Contains(shares[i].mutants, m) })
	}
	return shares, len(left) == 0
}

// Covers reports whether a case of any target fires a probe.
func (l *Ledger) Covers(probe int) bool { return l.covered[probe] }

// HasKilled reports whether a case of any target kills a mutant.
func (l *Ledger) HasKilled(mutant int) bool { return l.killed[mutant] }
