package search

import (
	"fmt"
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Edit is what is known of the change between two versions of a unit.
type Edit struct {
	// Lines and OldLines are the changed lines of each version's own file.
	Lines, OldLines map[int]bool
	// Values are those that the changed lines mention, the likeliest to matter first.
	Values []plan.Value
	// Errors says that the change raises or handles an error.
	Errors bool
	// Meant says that the user stands behind the change.
	Meant bool
}

// ownsEdit reports whether the edit may be about this target. It is not if it
// lies in another file or in another target's body, which is compared in its own right.
func (c *Comparison) ownsEdit() bool {
	unit, own := c.now.Unit, c.report.Target.Scope
	for line := range c.edit.Lines {
		holds := func(scope int) bool {
			return unit.Local(scope) && unit.Scopes[scope].Line <= line && line <= unit.Scopes[scope].EndLine
		}
		isAnothers := slices.ContainsFunc(unit.Targets, func(t *plan.Target) bool { return !t.Private && holds(t.Scope) })
		if holds(own) || !isAnothers {
			return true
		}
	}
	// An edit that only removes lines may be about any target.
	return len(c.edit.Lines) == 0 && len(c.edit.OldLines) > 0
}

// changedProbes returns the probes that fire on some lines.
func changedProbes(unit *plan.Unit, lines map[int]bool) map[int]bool {
	changed := map[int]bool{}
	for i, probe := range unit.Probes {
		onLine := lines[probe.Line] || slices.ContainsFunc(probe.Lines, func(line int) bool { return lines[line] })
		if onLine && unit.Local(probe.Scope) {
			changed[i] = true
		}
	}
	return changed
}

// changedConstants returns the constants that only one version of a unit has. They
// include what no changed line spells out, such as a pattern that is put together from parts.
func changedConstants(now, old *plan.Unit) []plan.Value {
	constants := func(unit *plan.Unit) (all []plan.Value, keys map[uint64]bool) {
		all, keys = slices.Clone(unit.Constants), map[uint64]bool{}
		for _, scope := range unit.Scopes {
			all = append(all, scope.Constants...)
		}
		for _, v := range all {
			keys[inputs.ValueKey(v)] = true
		}
		return all, keys
	}
	today, inToday := constants(now)
	before, inBefore := constants(old)
	return slices.DeleteFunc(append(today, before...), func(v plan.Value) bool {
		key := inputs.ValueKey(v)
		return inToday[key] && inBefore[key]
	})
}

// leads keeps the plans whose neighbours are likeliest to tell the versions apart.
type leads struct {
	probes, oldProbes map[int]bool
	// diverged holds plans that took another way through each version, to the same result.
	diverged []*evaluate.Entry
	// atEdit holds plans that ran a changed line of either version, and elsewhere the
	// rest: one for each way through the code.
	atEdit, elsewhere []*evaluate.Entry
	ways              map[string]bool
}

func (l *leads) note(p pair, diverges bool) {
	if diverges && len(l.diverged) < limits.Parents {
		l.diverged = append(l.diverged, p.after)
	}
	if p.after.OffType || p.after.Outcome.Status != "" || p.after.Forbidden() {
		// Its neighbours would go wrong in the same way.
		return
	}
	way := fmt.Sprint(p.before.Outcome.Hits, p.after.Outcome.Hits, p.after.Failure)
	if l.ways[way] || len(l.ways) >= limits.Parents {
		return
	}
	l.ways[way] = true
	if fires(p.after, l.probes) || fires(p.before, l.oldProbes) {
		l.atEdit = append(l.atEdit, p.after)
	} else {
		l.elsewhere = append(l.elsewhere, p.after)
	}
}

// fires counts what ran around the focus too, as the edit may be in a constructor.
func fires(e *evaluate.Entry, probes map[int]bool) bool {
	return slices.ContainsFunc(slices.Concat(e.Outcome.Hits, e.Outcome.Around), func(probe int) bool { return probes[probe] })
}

// wayThroughEdit identifies how a pair ran the changed lines, or else all lines, and how each version ended.
func (l *leads) wayThroughEdit(p pair) string {
	before, after := p.before.Outcome.Hits, p.after.Outcome.Hits
	if fires(p.after, l.probes) || fires(p.before, l.oldProbes) {
		before = slices.DeleteFunc(slices.Clone(before), func(probe int) bool { return !l.oldProbes[probe] })
		after = slices.DeleteFunc(slices.Clone(after), func(probe int) bool { return !l.probes[probe] })
	}
	return fmt.Sprintf("%v %s, %v %s", before, errorOf(p.before), after, errorOf(p.after))
}

// bases returns the plans to try values in.
func (l *leads) bases() []*evaluate.Entry {
	all := slices.Concat(l.atEdit, l.elsewhere)
	return all[:min(len(all), limits.ClueBases)]
}

// parents returns the plans to vary in a round, or nil for any.
func (l *leads) parents(round int) []*evaluate.Entry {
	switch {
	case round%limits.UndivergedEvery == 0:
		// The leads may mislead.
		return nil
	case len(l.diverged) > 0 && (round%2 == 1 || len(l.atEdit) == 0):
		return l.diverged
	}
	return l.atEdit
}

// patience returns the factor by which the leads justify more rounds.
func (l *leads) patience(ownsEdit bool) int {
	switch {
	case len(l.diverged) > 0:
		return limits.DivergedRounds
	case len(l.atEdit) > 0 && ownsEdit:
		return limits.AtEditRounds
	}
	return 1
}
