package search

import (
	"slices"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

const (
	replayRounds = 24
	replayTime   = 150 * time.Millisecond
)

// Replay runs every case in a fresh process, in reverse order and repeatedly,
// and keeps only what holds throughout. This catches a result that depends on
// what ran before it.
func (s *Search) Replay(fresh Executor, reports []*Report) {
	var cases []*Case
	var runs []plan.Run
	for _, r := range slices.Backward(reports) {
		for _, c := range slices.Backward(r.Cases) {
			cases, runs = append(cases, c), append(runs, plan.Run{Plan: c.Plan})
		}
	}
	var start time.Duration
	for round := 0; len(runs) > 0 && (round < 2 || round < replayRounds && s.now()-start < replayTime); round++ {
		for i, o := range s.execute(fresh, runs) {
			cases[i].entry.checks = stableChecks(cases[i].entry, o)
			cases[i].publish()
		}
		if round == 0 {
			start = s.now()
		}
	}
	for _, r := range reports {
		if len(r.Cases) == 0 {
			continue
		}
		first := r.Cases[0].entry
		if r.Cases = slices.DeleteFunc(r.Cases, func(c *Case) bool { return c.Checks == nil }); len(r.Cases) == 0 {
			first.unstable = true
			r.Obstacle = "it " + r.explorer.explain(first) + "; " + r.explorer.remedy(first)
		}
	}
}

// replayExample runs a call from the project's text, if it is a call to c.
func (s *Search) replayExample(source *inputs.Source, example plan.Example, c *plan.Callable) *entry {
	p, ok := source.Adopt(example.Plan)
	if !ok || p.Steps[p.Focus].Call != c.ID {
		return nil
	}
	if p, ok = source.Tidy(p); !ok {
		return nil
	}
	key := inputs.Key(p)
	if s.replayed[key] == nil {
		s.replayed[key] = s.newEntry(source, p, s.execute(s.Worker, []plan.Run{{Plan: p}})[0])
	}
	return s.replayed[key]
}

// Existing returns, as cases, the calls to a target that the project's tests
// make and that give the result which those tests expect.
func (s *Search) Existing(r *Report) []*Case {
	if r.explorer == nil {
		return nil
	}
	var cases []*Case
	for _, example := range s.Tested {
		e := s.replayExample(r.explorer.source, example, r.Target.Callable)
		if e == nil || !e.usable() || slices.ContainsFunc(cases, func(c *Case) bool { return c.entry == e }) {
			continue
		}
		if got := e.focus().Value; example.Want != nil && got != nil && likeForLike(*example.Want, *got) &&
			!oracle.Matches(anonymous(*example.Want), anonymous(*got)) {
			continue
		}
		if isWeak(example, e) {
			// The entry is shared with any stronger test of the same call.
			weakened := *e
			weakened.weak = true
			e = &weakened
		}
		c := &Case{entry: e}
		c.publish()
		cases = append(cases, c)
	}
	return cases
}

// isWeak reports whether a test would also pass on results other than the one that its call gave.
func isWeak(example plan.Example, e *entry) bool {
	if example.Pins == plan.PinsTruth {
		got := e.focus().Value
		return got == nil || got.Kind != plan.Bool
	}
	return example.Pins == plan.PinsLittle
}

// Needed returns the cases of a report that add something to those that it has.
func (s *Search) Needed(r *Report, have []*Case) []*Case {
	if len(have) == 0 {
		return r.Cases
	}
	distinct := map[uint64]bool{}
	for _, c := range have {
		if !c.entry.weak {
			distinct[c.entry.callKey()] = true
		}
	}
	needed := map[*Case]bool{}
	for _, c := range r.Cases {
		// A test of today's result does not stand in for one of another result.
		if !distinct[c.entry.callKey()] || c.Role == Regression && !slices.ContainsFunc(have, c.repeats) {
			_, redundant := s.heirs(c, have)
			needed[c] = !redundant || c.Role == Regression
		}
	}
	count := len(distinct)
	for _, isNeeded := range needed {
		count += boolInt(isNeeded)
	}
	return slices.DeleteFunc(slices.Clone(r.Cases), func(c *Case) bool {
		if isNeeded, isNew := needed[c]; isNew && !isNeeded && count < MinCases {
			count++
			return false
		}
		return !needed[c]
	})
}

func (c *Case) repeats(other *Case) bool {
	return c == other || !other.entry.weak && c.entry.callKey() == other.entry.callKey() && oracle.Pass(c.Checks, other.entry.outcome)
}

// Covering returns the plainest case of a report that runs a line, or nil.
func (s *Search) Covering(r *Report, line int) *Case {
	// A line that starts a block counts by its first probe; any other, by the
	// outcome on it that the fewest cases take.
	var best *Case
	bestShare := len(r.Cases) + 1
	for i, probe := range s.unit.Probes {
		if !s.local(probe.Scope) || !slices.Contains(probe.Lines, line) && (probe.Line != line || !probe.Branch) {
			continue
		}
		taking := slices.DeleteFunc(slices.Clone(r.Cases), func(c *Case) bool { return !c.entry.hits(i) })
		if len(taking) > 0 && len(taking) < bestShare {
			best, bestShare = slices.MinFunc(taking, func(a, b *Case) int { return byCost(a.entry, b.entry) }), len(taking)
		}
	}
	return best
}
