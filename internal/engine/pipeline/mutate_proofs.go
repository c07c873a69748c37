package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"assay/internal/code/index"
	"assay/internal/engine/choose"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/english"
)

// conclude searches for a call that shows each survivor, gives every mutant its status, and with fix writes those calls as tests.
func (t *trial) conclude(ctx context.Context, mutants []int, fix bool) (outcome Outcome, err error) {
	survivors := slices.DeleteFunc(t.open(mutants), func(id int) bool { return t.unsure[id] != nil || !t.wasRun(id) })
	found, proofs, err := t.prove(ctx, survivors)
	if err != nil {
		return Outcome{}, err
	}
	if fix && len(proofs) > 0 {
		if outcome, err = t.writeProofs(ctx, found, proofs); err != nil {
			return Outcome{}, err
		}
	}
	outcome.source = t.text
	causes := map[string]int{}
	for _, id := range mutants {
		if t.killed[id] || t.untried[id] == "" && t.unsure[id] == nil {
			outcome.Mutants = append(outcome.Mutants, t.describe(id, proofs[id], outcome.kept))
		} else if cause := t.untried[id]; cause != "" {
			causes[cause]++
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		outcome.skipped = append(outcome.skipped, fmt.Sprintf("%s got no verdict, as %s", english.Count(causes[cause], "mutant"), cause))
	}
	slices.SortStableFunc(outcome.Mutants, func(a, b Mutant) int { return a.Line - b.Line })
	return outcome, nil
}

func (t *trial) describe(id int, proof search.Proof, kept map[*plan.Case]bool) Mutant {
	m := t.mutant(id)
	described := Mutant{Line: m.Line, Symbol: t.symbolOf(id), Change: m.Change, Status: Unproved, Span: m.Span, Becomes: m.Becomes}
	switch {
	case t.killed[id]:
		described.Status = Killed
	case proof.Case != nil:
		p := proof.Case.Plan
		described.Status, described.Call = Alive, t.file.Module.CallText(p)
		described.Original, described.Mutated = t.file.sideText(proof.Original, p), t.file.sideText(proof.Mutated, p)
		if kept[&proof.Case.Case] {
			described.Status, described.Fixed = Killed, true
		}
	case !t.wasRun(id):
		described.Status = Uncovered
	}
	return described
}

func (t *trial) prove(ctx context.Context, survivors []int) (Found, map[int]search.Proof, error) {
	targets, err := t.targetsFor(ctx, survivors)
	if err != nil || len(targets) == 0 {
		return Found{}, nil, err
	}
	l := t.loaded
	l.targets = targets
	tested, _, _ := l.testedCalls() // A file that cannot be read only gives no inputs.
	s, fresh := t.file.newSearch(ctx, tested)
	s.Budget = cmp.Or(t.searchTime*time.Duration(len(targets)), s.Budget)
	s.Narrow(survivors)
	found := Found{Search: s, replayer: fresh}
	found.Reports = found.run(targets)
	return found, s.Proofs(found.Reports, survivors), s.Err()
}

// targetsFor returns the public functions that hold some mutants, or that lead to the private ones which do.
func (t *trial) targetsFor(ctx context.Context, mutants []int) ([]*plan.Target, error) {
	public := slices.DeleteFunc(publicTargets(t.file.Unit), func(target *plan.Target) bool { return target.Home != "" })
	scopes, callers := map[int]bool{}, map[string]bool{}
	err := t.links.ask(ctx, t.project.Root, func(links *index.Index) {
		for _, id := range mutants {
			scope := t.mutant(id).Scope
			if !scopes[scope] && !slices.ContainsFunc(public, func(target *plan.Target) bool { return target.Scope == scope }) {
				for _, caller := range links.Callers(t.path, t.symbolOf(id)) {
					callers[caller.Symbol] = callers[caller.Symbol] || caller.Path == t.path
				}
			}
			scopes[scope] = true
		}
	})
	return slices.DeleteFunc(public, func(target *plan.Target) bool { return !scopes[target.Scope] && !t.among(callers, target) }), err
}

// writeProofs prints and verifies the cases that kill live mutants, and no others.
func (t *trial) writeProofs(ctx context.Context, found Found, proofs map[int]search.Proof) (Outcome, error) {
	wanted := map[*choose.Case]bool{}
	for _, proof := range proofs {
		wanted[proof.Case] = true
	}
	outcome, err := t.write(ctx, candidates{Found: found, only: wanted}, Unit)
	for _, target := range outcome.Targets {
		if note := target.rejected; note != nil {
			outcome.skipped = append(outcome.skipped, note.Text)
		}
	}
	return outcome, err
}
