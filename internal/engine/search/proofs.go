package search

import (
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/mutation"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Proof is a case that fails on a mutant.
type Proof struct {
	Case *choose.Case
	// Original has the case's check that fails, and Mutated what it would find there.
	Original, Mutated Side
}

// Narrow has the search choose cases for some mutants alone. It must come before Run.
func (s *Search) Narrow(mutants []int) { s.ledger.Narrow(s.unit, mutants) }

// Proofs returns, for each of some mutants, the first of the reports' cases that kills it.
// What a mutant only changes in a log is no proof.
func (s *Search) Proofs(reports []*Report, mutants []int) map[int]Proof {
	proofs := map[int]Proof{}
	for _, r := range reports {
		for _, c := range r.Cases {
			open := slices.DeleteFunc(slices.Clone(mutants), func(m int) bool { return proofs[m].Case != nil || !c.Entry.Infects(m) })
			for i, o := range s.tester.Outcomes(&c.Entry.Test, open) {
				at := slices.IndexFunc(c.Checks, func(check plan.Check) bool { return !isOfLog(check) && !oracle.Holds(check, o) })
				if at >= 0 && mutation.Kills(&c.Entry.Test, o) {
					proofs[open[i]] = Proof{c, Side{Case: c, Check: c.Checks[at]}, r.mutatedSide(c, c.Checks[at], o)}
				}
			}
		}
	}
	return proofs
}

func isOfLog(check plan.Check) bool {
	return check.Kind == plan.Called && (oracle.IsChatter(check.Name) || oracle.IsComplaint(check.Name))
}

// mutatedSide says what an outcome has in the place of a check.
func (r *Report) mutatedSide(c *choose.Case, failed plan.Check, o plan.Outcome) Side {
	e := r.explorer.Judge(c.Plan, o)
	if o.Status != "" || len(o.Steps) <= c.Plan.Focus {
		return Side{Trouble: explain(e)}
	}
	checks := oracle.Checks(r.explorer.Unit, c.Plan, o)
	if at := slices.IndexFunc(checks, failed.SameSubject); at >= 0 && (e.Focus().Thrown == nil || failed.Kind == plan.Throws) {
		return Side{Case: c, Check: checks[at]}
	}
	step := min(failed.Step, len(o.Steps)-1)
	switch ended := o.Steps[step]; {
	case ended.Thrown != nil:
		return Side{Case: c, Check: plan.Check{Kind: plan.Throws, Step: step, Want: ended.Thrown.Value}}
	case (failed.Kind == plan.Returns || failed.Kind == plan.Throws) && ended.Value != nil:
		return Side{Case: c, Check: plan.Check{Kind: plan.Returns, Step: step, Want: *ended.Value}}
	case failed.Kind == plan.Called:
		return Side{Case: c, Check: plan.Check{Kind: plan.Called, Name: failed.Name}}
	}
	return Side{Trouble: "does not"}
}
