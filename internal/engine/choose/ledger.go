package choose

import (
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/mutation"
	"assay/internal/engine/oracle"
)

// Ledger records the goals that the chosen cases of a unit meet, so that no two
// targets test one helper's branch.
type Ledger struct {
	tester          *mutation.Tester
	covered, killed map[int]bool
	thrown          map[string]bool
}

// NewLedger returns a ledger in which no goal is met.
func NewLedger(tester *mutation.Tester) *Ledger {
	return &Ledger{tester: tester, covered: map[int]bool{}, killed: map[int]bool{}, thrown: map[string]bool{}}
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

// Needed returns those of a target's cases that add something to the ones that it has.
func (l *Ledger) Needed(cases, have []*Case, seen Observed) []*Case {
	if len(have) == 0 && seen.hit == nil {
		return cases
	}
	// calls has those that are tested, and says of each whether its whole outcome is.
	calls := map[uint64]bool{}
	for _, c := range have {
		if !c.Entry.Weak {
			calls[c.Entry.CallKey()] = calls[c.Entry.CallKey()] || !c.Entry.Partial
		}
	}
	needed := map[*Case]bool{}
	var redundant []*Case
	for _, c := range cases {
		if c.Role == Regression {
			// A test of today's result does not stand in for one of another result.
			if !slices.ContainsFunc(have, c.repeats) {
				needed[c] = true
			}
		} else if !calls[c.Entry.CallKey()] {
			if l.adds(c, have, seen) {
				needed[c] = true
			} else if !isHeavy(c.Plan) {
				redundant = append(redundant, c)
			}
		}
	}
	for _, c := range redundant {
		_, isTested := calls[c.Entry.CallKey()]
		// A function that got fewer than the least has no more to show.
		if !isTested && len(cases) >= limits.LeastCases && max(len(calls), seen.calls)+len(needed) < limits.LeastCases {
			needed[c] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return !needed[c] })
}

// adds reports whether a case is worth having beside a function's own tests. Where those check
// what it does, a case with fakes must take a new way: a mutant alone is not worth its lines.
func (l *Ledger) adds(c *Case, have []*Case, seen Observed) bool {
	left := *seen.left(c)
	if seen.IsTested() && isHeavy(c.Plan) {
		left.mutants = nil
		_, met := l.reassign(&left, have)
		return !met
	}
	_, met := l.reassign(&left, have)
	return !met || seen.killsSurvivor(c)
}

func (c *Case) repeats(other *Case) bool {
	if c == other {
		return true
	}
	return !other.Entry.Weak && !other.Entry.Partial && c.Entry.CallKey() == other.Entry.CallKey() && oracle.Pass(c.Checks, other.Entry.Outcome)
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
