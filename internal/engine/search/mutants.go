package search

import (
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

const (
	huntBudget = 12000
	huntRounds = 12
	// The hunt ends after this many rounds of new plans without a kill.
	huntPatience = 2
)

// trial names a run of one plan against one mutant.
type trial struct {
	plan   uint64
	mutant int
}

// duel is an entry set against a mutant.
type duel struct {
	entry  *entry
	mutant int
}

// fight runs duels, and returns the mutants' outcomes.
func (s *Search) fight(duels []duel) []plan.Outcome {
	outcomes := make([]plan.Outcome, len(duels))
	known := func(i int) (ok bool) {
		if len(s.verdicts) > 0 {
			outcomes[i], ok = s.verdicts[trial{inputs.Key(duels[i].entry.plan), duels[i].mutant}]
		}
		return ok
	}
	var queue []int
	for i := range duels {
		if !known(i) {
			queue = append(queue, i)
		}
	}
	for len(queue) > 0 {
		if s.overdue() {
			// A mutant that is not run counts as alive.
			for _, i := range queue {
				outcomes[i] = duels[i].entry.outcome
			}
			break
		}
		runs := make([]plan.Run, min(len(queue), 4*batchSize))
		for n, i := range queue[:len(runs)] {
			runs[n] = plan.Run{Plan: duels[i].entry.plan, Mutant: duels[i].mutant}
		}
		done := s.executeSome(s.Worker, runs)
		for n, o := range done {
			outcomes[queue[n]] = o
		}
		last := queue[len(done)-1]
		queue = queue[len(done):]
		if fatal(outcomes[last]) {
			m := duels[last].mutant
			s.verdicts[trial{inputs.Key(duels[last].entry.plan), m}] = outcomes[last]
			s.costly[m] = true
			// One hang is enough: its other duels are called off.
			queue = slices.DeleteFunc(queue, func(i int) bool {
				if duels[i].mutant == m {
					outcomes[i] = duels[i].entry.outcome
				}
				return duels[i].mutant == m
			})
		}
	}
	return outcomes
}

// victims returns those of the mutants on which a test of e would fail.
func (s *Search) victims(e *entry, mutants []int) []int {
	if e.weak {
		return nil
	}
	var duels []duel
	for _, m := range mutants {
		if !e.infects(m) {
			continue
		}
		if _, known := s.verdicts[trial{inputs.Key(e.plan), m}]; known || !s.costly[m] {
			duels = append(duels, duel{e, m})
		}
	}
	var killed []int
	for i, o := range s.fight(duels) {
		if !oracle.Pass(e.checks, o) {
			killed = append(killed, duels[i].mutant)
		}
	}
	return killed
}

func (x *explorer) killsAll(e *entry, mutants []int) bool {
	if slices.ContainsFunc(mutants, func(m int) bool { return !e.infects(m) }) {
		return false
	}
	// Most candidates that fail do so at once.
	first := min(len(mutants), 2)
	x.spent += first
	if len(x.victims(e, mutants[:first])) < first {
		return false
	}
	x.spent += (len(mutants) - first) / 2
	return len(x.victims(e, mutants[first:])) == len(mutants)-first
}

// live returns the mutants in the given scopes that no chosen case kills.
func (x *explorer) live(mine func(scope int) bool) []int {
	var live []int
	for i, m := range x.unit.Mutants {
		if !x.killed[i+1] && x.infected[i+1] && mine(m.Scope) {
			live = append(live, i+1)
		}
	}
	return live
}

// hunt looks for entries that kill live mutants: first among those that it has,
// and then, for up to freshRounds, among new neighbours of those that infect each.
func (x *explorer) hunt(live []int, freshRounds int) (killers []*entry) {
	candidates := slices.DeleteFunc(x.candidates(), func(e *entry) bool { return e.offType })
	carriers, fought := map[int][]*entry{}, map[duel]bool{}
	for _, m := range live {
		carriers[m] = slices.DeleteFunc(slices.Clone(candidates), func(e *entry) bool { return !e.infects(m) })
	}
	round := func(from func(m int) []*entry) (kills int) {
		var duels []duel
		for _, m := range live {
			for _, e := range from(m) {
				if d := (duel{e, m}); !fought[d] && !x.costly[m] {
					fought[d], duels = true, append(duels, d)
				}
			}
		}
		for batch := range slices.Chunk(duels, 4*x.batchLimit()) {
			if x.outOfTime() {
				break
			}
			x.spent += len(batch)
			for i, o := range x.fight(batch) {
				if d := batch[i]; !oracle.Pass(d.entry.checks, o) && slices.Contains(live, d.mutant) {
					live = slices.DeleteFunc(live, func(m int) bool { return m == d.mutant })
					killers = append(killers, d.entry)
					kills++
				}
			}
		}
		return kills
	}

	live = slices.Clone(live)
	limit := x.spent + huntBudget
	round(func(m int) []*entry { return carriers[m][:min(len(carriers[m]), 2)] })
	for _, count := range []int{6, 18} {
		round(func(m int) []*entry { return x.spread(carriers[m], count/(1+x.hunted[m])) })
	}
	live = slices.DeleteFunc(live, func(m int) bool {
		x.hunted[m]++
		return x.hunted[m] > 1 && x.unit.Mutants[m-1].Scope != x.target.Scope || len(carriers[m]) == 0
	})
	for n, idle := 0, 0; n < freshRounds && idle < huntPatience && len(live) > 0 && x.spent < limit && !x.outOfTime(); n++ {
		var plans []plan.Plan
		for _, m := range live {
			plans = append(plans, x.variations(carriers[m], max(4, 64/len(live)))...)
		}
		fresh := slices.DeleteFunc(x.try(plans, false), func(e *entry) bool { return !e.usable() })
		kills := round(func(m int) []*entry {
			infecting := slices.DeleteFunc(slices.Clone(fresh), func(e *entry) bool { return !e.infects(m) })
			infecting = x.spread(infecting, max(8, 48/len(live)))
			carriers[m] = append(carriers[m], infecting[:min(len(infecting), 2)]...)
			return infecting
		})
		idle = (idle + 1) * boolInt(kills == 0)
	}
	return killers
}

// spread picks up to count entries from all over a list, in its order.
func (x *explorer) spread(entries []*entry, count int) []*entry {
	if len(entries) <= count {
		return entries
	}
	picked := make([]*entry, count)
	for i := range picked {
		from, to := i*len(entries)/count, (i+1)*len(entries)/count
		picked[i] = entries[from+x.source.Intn(to-from)]
	}
	return picked
}
