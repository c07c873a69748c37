// Package choose picks, from an archive, the few cases that meet a target's goals,
// makes each as plain as its goals allow, and trims its assertions. It does not
// explore: all that it runs are neighbours of the cases.
package choose

import (
	"slices"
	"strings"

	"assay/internal/engine/archive"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// Scopes says which scopes hold the goals that are wanted.
type Scopes func(scope int) bool

// Chooser picks the cases of one target.
type Chooser struct {
	// Objection says why the first entry that was turned down would have made a poor test.
	Objection string
	// MissesJob says that this entry was the happy path.
	MissesJob bool

	ledger    *Ledger
	evaluator *evaluate.Evaluator
	archive   *archive.Archive
	chosen    []*Case
	// refused holds the probes that only such entries were found to reach.
	refused map[int]bool
}

// New returns a chooser that has no cases yet.
func New(ledger *Ledger, evaluator *evaluate.Evaluator, kept *archive.Archive) *Chooser {
	return &Chooser{ledger: ledger, evaluator: evaluator, archive: kept, refused: map[int]bool{}}
}

// Count returns the number of cases so far.
func (ch *Chooser) Count() int { return len(ch.chosen) }

// Live returns the mutants in some scopes that the archive infects and no case kills.
func (ch *Chooser) Live(wanted Scopes) []int {
	var live []int
	for i, mutant := range ch.evaluator.Unit.Mutants {
		id := i + 1
		if !ch.ledger.killed[id] && ch.archive.Infected[id] && wanted(mutant.Scope) {
			live = append(live, id)
		}
	}
	return live
}

// accept makes a case of the first of two entries that is stable, or returns nil.
func (ch *Chooser) accept(shrunk, original *evaluate.Entry, role Role, wanted Scopes) *Case {
	e := ch.evaluator.Stabilize(shrunk)
	if e == nil && original != shrunk && !ch.evaluator.Source.Odd(original.Plan) {
		e = ch.evaluator.Stabilize(original)
	}
	if e == nil {
		return nil
	}
	// Pinning its reads may have turned it into a case that is already chosen.
	wasPinned := e.CallKey() != shrunk.CallKey() && e.CallKey() != original.CallKey()
	if wasPinned && ch.taken(e) {
		return nil
	}
	return ch.record(e, role, wanted)
}

// record makes a case of a stable entry.
func (ch *Chooser) record(e *evaluate.Entry, role Role, wanted Scopes) *Case {
	c := &Case{Role: role, Entry: e, goals: goals{probes: ch.newProbes(e, wanted), failure: ch.newFailure(e)}}
	c.mutants = ch.newKills(e)
	ch.ledger.record(c)
	ch.chosen = append(ch.chosen, c)
	return c
}

// newKills returns the live mutants that an entry kills in the code that its focus runs. Those of another
// target count only if the call itself shows them, as a later step that looks for them belongs in that target's tests.
func (ch *Chooser) newKills(e *evaluate.Entry) []int {
	isOthers := func(scope int) bool {
		return !ch.archive.Owns(scope) && slices.ContainsFunc(e.Outcome.Hits, func(probe int) bool { return ch.evaluator.Unit.Probes[probe].Scope == scope })
	}
	call := e.Test
	call.Checks = slices.DeleteFunc(slices.Clone(e.Checks), func(check plan.Check) bool { return check.Step > e.Plan.Focus })
	return append(ch.ledger.tester.Killed(&e.Test, ch.Live(ch.archive.Owns)), ch.ledger.tester.Killed(&call, ch.Live(isOthers))...)
}

// anyChosen reports whether the entry of some chosen case satisfies match.
func (ch *Chooser) anyChosen(match func(*evaluate.Entry) bool) bool {
	return slices.ContainsFunc(ch.chosen, func(c *Case) bool { return match(c.Entry) })
}

func (ch *Chooser) taken(e *evaluate.Entry) bool {
	key := e.CallKey()
	return ch.anyChosen(func(old *evaluate.Entry) bool { return old.CallKey() == key })
}

func (ch *Chooser) newProbes(e *evaluate.Entry, wanted Scopes) []int {
	return slices.DeleteFunc(slices.Clone(e.Outcome.Hits), func(probe int) bool {
		return ch.ledger.covered[probe] || ch.refused[probe] || !wanted(ch.evaluator.Unit.Probes[probe].Scope)
	})
}

// newFailure reports whether e's error still needs a test. Each explicit error
// gets one in the file, and each target that can fail gets one of its own.
func (ch *Chooser) newFailure(e *evaluate.Entry) bool {
	switch {
	case e.Failure == "":
		return false
	case ch.anyChosen(func(old *evaluate.Entry) bool { return old.Failure == e.Failure }):
		return false
	case passesOn(e):
		// It would only echo the fake, unless the code has a branch for it.
		return false
	case e.Throws(plan.Library):
		return ch.newLibraryError(e)
	case ch.archive.Typical != nil && !ch.raisesItself(e) && !ch.blamesAnArgument(e):
		// It is some other code's answer to the set-up.
		return false
	case e.Focus().Thrown != nil && !ch.ledger.thrown[e.Failure]:
		return true
	}
	return !e.OffType && !slices.ContainsFunc(ch.chosen, (*Case).Fails)
}

func (ch *Chooser) newLibraryError(e *evaluate.Entry) bool {
	if ch.ledger.thrown[e.Failure] {
		return false
	}
	if (plan.Value{Fields: e.Plan.Mocks}).Has(plan.Path) {
		// The test has moved one of the project's own paths, and what is wrong there is its own doing.
		return false
	}
	if typical := ch.archive.Typical; typical != nil && e.Plan.Has(plan.Path) && slices.ContainsFunc(ch.evaluator.Source.Departures(e.Plan, typical.Plan), swapsFileAndFolder) {
		// That a folder cannot be read as a file is the system's doing.
		return false
	}
	if ch.archive.Guessed(e) && !e.Plan.Has(plan.Path) {
		// The library may only be refusing a wrong guess at a type.
		return false
	}
	if !ch.blamesAnArgument(e) || slices.ContainsFunc(ch.evaluator.Source.Departures(e.Plan, ch.archive.Typical.Plan), isPastLibrarysLimit) {
		return false
	}
	count := 0
	for _, c := range ch.chosen {
		if c.Fails() && c.Entry.Throws(plan.Library) {
			count++
		}
	}
	// One is enough where each takes a set-up of its own.
	return count < limits.LibraryErrors && (count == 0 || !isHeavy(e.Plan))
}

// isPastLibrarysLimit reports whether a library's error is for a number that is only large. Where its limit lies is no promise of the function's.
func isPastLibrarysLimit(d inputs.Departure) bool {
	n, isNumber := d.Value.Numeric()
	return isNumber && n > 0
}

// swapsFileAndFolder reports whether there is a file or a folder at a path, where the happy path has no such thing.
// An empty name under a folder is that folder.
func swapsFileAndFolder(d inputs.Departure) bool {
	if strings.HasSuffix(d.Path, ".content") {
		return d.Value.Kind != d.Usual.Kind
	}
	return d.Value.Kind == plan.Path && len(d.Value.Items) > 0 || d.Value.Kind == plan.String && d.Value.Text == ""
}

// blamesAnArgument reports whether a call fails for what its caller passed, and not for a broken set-up or a fake's reply.
func (ch *Chooser) blamesAnArgument(e *evaluate.Entry) bool {
	source, typical := ch.evaluator.Source, ch.archive.Typical
	if typical == nil || source.Odd(e.Plan) {
		return false
	}
	departures := source.Departures(e.Plan, typical.Plan)
	return len(departures) > 0 && !slices.ContainsFunc(departures, func(d inputs.Departure) bool {
		return d.Step != e.Plan.Focus || d.InFake()
	})
}

// passesOn reports whether the focus throws just what one of its fakes did.
func passesOn(e *evaluate.Entry) bool {
	return e.Focus().Thrown != nil && e.Plan.Any(func(v plan.Value) bool {
		return v.Kind == plan.Throw && v.Items[0].Kind == plan.Error && v.Items[0].Text == e.Focus().Thrown.Value.Text
	})
}

// simplest shrinks a usable entry for as long as it fires the probes, kills the
// mutants and ends in the same way.
func (ch *Chooser) simplest(e *evaluate.Entry, probes, mutants []int) *evaluate.Entry {
	if e.Documented && e.Cost < limits.PlainDocCost {
		return e
	}
	meetsGoals := func(c *evaluate.Entry) bool {
		if !c.Usable() || c.Failure != e.Failure || c.Refuses() != e.Refuses() {
			return false
		}
		if e.Telling() && !c.Telling() {
			// Plainer inputs are not worth a vaguer assertion.
			return false
		}
		return !slices.ContainsFunc(probes, func(probe int) bool { return !c.Hits(probe) }) && ch.killsAll(c, mutants)
	}
	cost := e.Cost
	plainest := shrink.Entry(ch.evaluator, e, ch.archive.Typical, func(c *evaluate.Entry) bool {
		isPlainer := c.Cost < cost && meetsGoals(c)
		if isPlainer {
			cost = c.Cost
		}
		return isPlainer
	})
	// To repeat an item is the cheapest way to a longer list, and would read as the case's point.
	if p, hasTwins := ch.evaluator.Source.WithoutTwins(plainest.Plan); hasTwins {
		if c := ch.evaluator.One(p); c != nil && meetsGoals(c) && !c.PinsRubbish() {
			return c
		}
	}
	return plainest
}

func (ch *Chooser) killsAll(e *evaluate.Entry, mutants []int) bool {
	if slices.ContainsFunc(mutants, func(m int) bool { return !e.Infects(m) }) {
		return false
	}
	tester, meter := ch.ledger.tester, ch.evaluator.Meter
	split := min(len(mutants), limits.QuickKills)
	quick, rest := mutants[:split], mutants[split:]
	meter.Spent += len(quick)
	killed := tester.Killed(&e.Test, quick)
	if len(killed) < len(quick) {
		return false
	}
	meter.Spent += len(rest) / limits.KillsForOne
	return len(tester.Killed(&e.Test, rest)) == len(rest)
}
