package search

import (
	"regexp"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// runTested runs a call from the project's tests, if it is one to a report's target.
func (s *Search) runTested(r *Report, example plan.Example) *evaluate.Entry {
	p, ok := r.explorer.Source.Adopt(example.Plan)
	if !ok || p.Steps[p.Focus].Call != r.Target.Callable.ID {
		return nil
	}
	p, ok = r.explorer.Source.Tidy(p)
	if !ok {
		return nil
	}
	key := inputs.Key(p)
	if s.testedRuns[key] == nil {
		s.testedRuns[key] = r.explorer.AsIs(p)
	}
	return s.testedRuns[key]
}

// callsInTests returns those that were read, and then those that were seen.
func (s *Search) callsInTests() []plan.Example {
	examples := slices.Clone(s.Tested)
	if s.Observed != nil {
		for _, call := range s.Observed.Calls {
			examples = append(examples, plan.Example{Plan: call})
		}
	}
	return examples
}

// learnPrecedents takes the texts that the project's tests pass, first to the target and then to the rest of its file.
// The search starts from a few of the calls to the target.
func (s *Search) learnPrecedents(r *Report) {
	examples := s.callsInTests()
	isOther := func(example plan.Example) int {
		p := example.Plan
		if p.Focus >= 0 && p.Focus < len(p.Steps) && p.Steps[p.Focus].Call == r.Target.Callable.ID {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(examples, func(a, b plan.Example) int { return isOther(a) - isOther(b) })
	for _, example := range examples[:min(len(examples), limits.ExamplesPerTarget)] {
		r.explorer.Source.LearnPrecedent(example.Plan)
		if isOther(example) == 0 && len(r.explorer.Precedents) < limits.Precedents && r.explorer.Source.IsPrecedent(example.Plan) {
			r.explorer.Precedents = append(r.explorer.Precedents, example.Plan)
		}
	}
}

func (s *Search) testsThatReachFurther(r *Report) []plan.Example {
	unseen := func(probe int) bool { return !r.explorer.Archive.Seen[probe] }
	return slices.DeleteFunc(s.callsInTests(), func(example plan.Example) bool {
		e := s.runTested(r, example)
		return e == nil || !slices.ContainsFunc(e.Outcome.Hits, unseen)
	})
}

// Existing returns, as cases, the calls to a target that the project's tests
// make and that give the result which those tests expect.
func (s *Search) Existing(r *Report) []*choose.Case {
	if r.explorer == nil {
		return nil
	}
	var cases []*choose.Case
	for _, example := range s.Tested {
		e := s.runTested(r, example)
		if e == nil || !e.Usable() || oracle.Contradicts(example.Want, e.Focus().Value) {
			continue
		}
		if slices.ContainsFunc(cases, func(c *choose.Case) bool { return c.Entry == e }) {
			continue
		}
		if isWeak(example, e) {
			// The entry is shared with any stronger test of the same call.
			weakened := *e
			weakened.Weak = true
			e = &weakened
		} else if example.Pins == plan.PinsEffect {
			e = withoutResult(e)
		}
		cases = append(cases, choose.NewCase(choose.Typical, e))
	}
	return cases
}

// withoutResult returns a copy of an entry that does not assert what its focus returns.
func withoutResult(e *evaluate.Entry) *evaluate.Entry {
	copied := *e
	copied.Checks = slices.DeleteFunc(slices.Clone(e.Checks), func(c plan.Check) bool { return c.Kind == plan.Returns && c.Step == e.Plan.Focus })
	copied.Partial = len(copied.Checks) < len(e.Checks)
	return &copied
}

// isWeak reports whether a test would also pass on results other than the one that its call gave.
func isWeak(example plan.Example, e *evaluate.Entry) bool {
	if example.Pins == plan.PinsTruth {
		got := e.Focus().Value
		return got == nil || got.Kind != plan.Bool
	}
	return example.Pins == plan.PinsLittle
}

// Needed returns the cases of a report that add something to those that it has.
func (s *Search) Needed(r *Report, have []*choose.Case) []*choose.Case {
	if r.chooser == nil {
		return r.Cases
	}
	return r.chooser.Needed(r.Cases, s.own(r, have))
}

func (s *Search) own(r *Report, have []*choose.Case) choose.Own {
	// A request names no function, and is made for the sake of its handler.
	isRequested := r.Target.Doors != nil && r.Target.Doors[0].Door.Kind != plan.Query
	return choose.Own{
		Cases: have, Seen: choose.Observe(s.Observed, s.unit, r.Target), Mention: s.testsMention,
		IsDirect:    len(have) > 0 || isRequested || s.testsMention(r.Target.Callable.Name),
		AreScripted: slices.ContainsFunc(s.unit.ScriptNames, s.testsMention),
	}
}

func (s *Search) testsMention(word string) bool {
	return regexp.MustCompile(`(?:^|\W)` + regexp.QuoteMeta(word) + `(?:\W|$)`).MatchString(s.TestText)
}

// IsTested reports whether the project's tests were seen to reach a target, and to check what it does.
func (s *Search) IsTested(r *Report) bool {
	return choose.Observe(s.Observed, s.unit, r.Target).IsTested()
}
