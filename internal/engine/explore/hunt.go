package explore

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/mutation"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Hunt returns entries that kill some of the mutants. It tries those in the
// explorer's archive, and then, for up to some rounds, new neighbours of those
// that infect each.
func (u *Unit) Hunt(x *Explorer, tester *mutation.Tester, mutants []int, rounds int) []*evaluate.Entry {
	h := &hunt{
		explorer: x, tester: tester, live: slices.Clone(mutants),
		infecting: map[int][]*evaluate.Entry{}, tried: map[mutation.Trial]bool{},
	}
	meter, effort := x.Meter, x.Runner.Effort
	limit := meter.Spent + effort.Deepen(limits.HuntExecutions)
	candidates := slices.DeleteFunc(x.Archive.Candidates(), func(e *evaluate.Entry) bool { return e.OffType })
	for _, m := range h.live {
		h.infecting[m] = infecting(candidates, m)
	}
	h.round(func(m int) []*evaluate.Entry { return first(h.infecting[m], limits.PlainestTried) })
	for _, count := range []int{limits.ShallowHunt, limits.DeepHunt} {
		h.round(func(m int) []*evaluate.Entry { return h.spread(h.infecting[m], count/(1+u.hunts[m])) })
	}
	h.live = slices.DeleteFunc(h.live, func(m int) bool {
		u.hunts[m]++
		// A helper's mutant gets new plans from only the first of its callers.
		huntedBefore := u.hunts[m] > 1 && u.config.Unit.Mutants[m-1].Scope != x.Archive.Target.Scope
		return huntedBefore || len(h.infecting[m]) == 0
	})
	idle := 0
	for range effort.Deepen(rounds) {
		if len(h.live) == 0 || idle >= effort.Deepen(limits.HuntPatience) {
			break
		}
		if meter.Spent >= limit || meter.OutOfTime() {
			break
		}
		killers := len(h.killers)
		h.freshRound()
		idle++
		if len(h.killers) > killers {
			idle = 0
		}
	}
	return h.killers
}

// HuntNear returns entries that kill some of the mutants, from those that are one change away from a kept one.
// It finds a limit that shows only under a second condition, and costs more than such a case is usually worth.
func (u *Unit) HuntNear(x *Explorer, tester *mutation.Tester, mutants []int) []*evaluate.Entry {
	h := &hunt{explorer: x, tester: tester, live: slices.Clone(mutants), tried: map[mutation.Trial]bool{}}
	limit := x.Meter.Spent + x.Runner.Effort.Deepen(limits.HuntExecutions)
	candidates := slices.DeleteFunc(x.Archive.Candidates(), func(e *evaluate.Entry) bool { return e.OffType })
	for _, kept := range first(candidates, limits.NearHunt) {
		if len(h.live) == 0 || x.Meter.Spent >= limit || x.Meter.OutOfTime() {
			break
		}
		near := slices.DeleteFunc(x.All(first(x.Source.Sweep(kept.Plan), limits.NearPlans)), func(e *evaluate.Entry) bool { return e == nil || !e.Usable() || e.OffType })
		h.round(func(m int) []*evaluate.Entry { return infecting(near, m) })
	}
	return h.killers
}

// hunt is one search for the killers of some mutants.
type hunt struct {
	explorer *Explorer
	tester   *mutation.Tester
	live     []int
	// infecting holds, for each mutant, entries on whose way it changes a value.
	infecting map[int][]*evaluate.Entry
	tried     map[mutation.Trial]bool
	killers   []*evaluate.Entry
}

func infecting(entries []*evaluate.Entry, mutant int) []*evaluate.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *evaluate.Entry) bool { return !e.Infects(mutant) })
}

// round runs each live mutant on the entries that pick gives for it.
func (h *hunt) round(pick func(mutant int) []*evaluate.Entry) {
	var trials []mutation.Trial
	entries := map[*oracle.Test]*evaluate.Entry{}
	for _, m := range h.live {
		for _, e := range pick(m) {
			trial := mutation.Trial{Test: &e.Test, Mutant: m}
			if !h.tried[trial] && !h.tester.Costly(m) {
				h.tried[trial], entries[trial.Test], trials = true, e, append(trials, trial)
			}
		}
	}
	meter := h.explorer.Meter
	for batch := range slices.Chunk(trials, limits.HuntBatches*meter.BatchSize()) {
		if meter.OutOfTime() {
			return
		}
		meter.Spent += len(batch)
		// A hang calls off the mutant's other trials, wherever the clock has cut the batches.
		batch = slices.DeleteFunc(batch, func(trial mutation.Trial) bool { return h.tester.Costly(trial.Mutant) })
		outcomes := h.tester.Run(batch)
		for i, trial := range batch {
			at := slices.Index(h.live, trial.Mutant)
			if at >= 0 && mutation.Kills(trial.Test, outcomes[i]) {
				h.live, h.killers = slices.Delete(h.live, at, at+1), append(h.killers, entries[trial.Test])
			}
		}
	}
}

// freshRound runs the live mutants on new neighbours of the entries that infect them.
func (h *hunt) freshRound() {
	var plans []plan.Plan
	for _, m := range h.live {
		count := max(limits.LeastHuntPlans, limits.Batch/len(h.live))
		plans = append(plans, h.explorer.Variations(h.infecting[m], count)...)
	}
	fresh := slices.DeleteFunc(h.explorer.Try(plans), func(e *evaluate.Entry) bool { return !e.Usable() })
	h.round(func(m int) []*evaluate.Entry {
		picked := h.spread(infecting(fresh, m), max(limits.LeastHuntRuns, limits.HuntRuns/len(h.live)))
		h.infecting[m] = append(h.infecting[m], first(picked, limits.NewParents)...)
		return picked
	})
}

// spread picks up to count entries from all over a list, in its order.
func (h *hunt) spread(entries []*evaluate.Entry, count int) []*evaluate.Entry {
	if len(entries) <= count {
		return entries
	}
	picked := make([]*evaluate.Entry, count)
	for i := range picked {
		from, to := i*len(entries)/count, (i+1)*len(entries)/count
		picked[i] = entries[from+h.explorer.Source.Intn(to-from)]
	}
	return picked
}
