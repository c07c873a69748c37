package choose

import (
	"slices"
	"strings"

	"assay/internal/engine/door"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// atDoor picks the cases of one tour.
type atDoor struct {
	*Chooser
	tour *door.Tour
	// first is the index of its first case among the target's.
	first int
	// answers holds the entries that its cases were made from.
	answers *[]*evaluate.Entry
	// spent counts the cases of each sort that is rationed.
	spent map[ration]int
}

// ration is a sort of case of which a few say all that there is to say.
type ration struct {
	kind door.MoveKind
	most int
}

// AddTour adds a door's happy path, each refusal of its own, and what its options change.
func (ch *Chooser) AddTour(tour *door.Tour) {
	happy := tour.Happy
	if happy == nil || !happy.Succeeds() || !tour.Enters(happy) {
		return
	}
	if ch.objects(happy) {
		ch.MissesJob = true
		return
	}
	d := atDoor{Chooser: ch, tour: tour, first: len(ch.chosen), answers: new([]*evaluate.Entry), spent: map[ration]int{}}
	if ch.evaluator.Unit.Callables[happy.Plan.Steps[happy.Plan.Focus].Call].Door.IsRendered() {
		d.addViews()
		return
	}
	if d.add(happy, Typical, door.Variant{}) == nil {
		return
	}
	variants := slices.DeleteFunc(slices.Clone(tour.Variants), func(v door.Variant) bool { return !v.Entry.Usable() || v.Entry.PinsRubbish() })
	for _, v := range variants {
		if d.hasRoomFor(v) && d.isWorthACase(v) {
			d.add(v.Entry, Branch, v)
		}
	}
	for _, v := range variants {
		if d.hasRoomFor(v) && d.killsMore(v) {
			if c := d.add(v.Entry, Killer, v); c != nil && len(c.mutants) == 0 {
				// The kill rested on a value that proved unstable.
				ch.chosen = ch.chosen[:len(ch.chosen)-1]
			}
		}
	}
	slices.SortStableFunc(ch.chosen[d.first+1:], func(a, b *Case) int { return d.place(a) - d.place(b) })
}

func (d atDoor) hasRoomFor(v door.Variant) bool {
	return len(d.chosen)-d.first < limits.DoorCases && !d.taken(v.Entry) && d.objection(v.Entry) == ""
}

// place puts the successes first, then the handler's own refusals, and last those that keep a request from it.
func (d atDoor) place(c *Case) int {
	switch {
	case !d.tour.Enters(c.Entry):
		return 2
	case d.refuses(c.Entry):
		return 1
	}
	return 0
}

// refuses also takes in an answer that looks like any other, and leaves undone what the happy path does.
func (d atDoor) refuses(e *evaluate.Entry) bool {
	return e.Failure != "" || !d.tour.Enters(e) || d.tour.Acts(d.tour.Happy) && !d.tour.Acts(e)
}

func (d atDoor) isWorthACase(v door.Variant) bool {
	e, last := v.Entry, v.Moves[len(v.Moves)-1]
	probes := d.newProbes(e, d.archive.Owns)
	hasLine := slices.ContainsFunc(probes, func(i int) bool { return len(d.evaluator.Unit.Probes[i].Lines) > 0 })
	isRepeat := slices.ContainsFunc(*d.answers, func(old *evaluate.Entry) bool { return d.isSameAnswer(old, e) })
	isBadInput := last.Kind == door.Missing || last.Kind == door.Invalid
	switch {
	case !hasLine && (e.Plan.Has(plan.Throw, plan.Error) || len(d.patches(e)) > len(d.patches(d.tour.Happy))):
		// It would only echo a fake.
		return false
	case last.Kind == door.Rows && d.hasCaseFor(last.When, e):
		// It is about another statement on the same table, and its name could not tell the two apart.
		return false
	case e.Succeeds() && last.When == door.Absent(d.tour.Replied(e)):
		// It is about a neighbour of the row that is shown, and its name would deny that.
		return false
	case last.Kind == door.Failure && len(e.Outcome.Statements) > 0:
		return hasLine && d.isWorthAFailure(e)
	case hasLine && isBadInput && d.refuses(e):
		d.spends(ration{door.Invalid, limits.FormRefusals})
		return true
	case hasLine:
		return true
	case last.When == door.EveryOption:
		return e.Succeeds() && !oracle.Pass(d.tour.Happy.Checks, e.Outcome)
	case last.Kind == door.Option && len(probes) == 0 && (d.hasCaseFor(door.EveryOption, e) || len(e.Outcome.Calls) > 0 && d.tour.IsData(last.Slot)):
		return false
	case last.Kind == door.Invalid && strings.HasSuffix(last.When, door.IsWrong):
		// It is answered as an unknown user is, on purpose, and is another rule.
		return d.refuses(e) && d.tour.Enters(e) && !d.hasRefusalFor(last.Slot, e)
	case isBadInput && d.tour.Enters(e) && d.hasRefusalFor(last.Slot, e):
		return false
	case e.Failure == "" && d.tour.Enters(e) && slices.Equal(e.Outcome.Hits, d.tour.Happy.Outcome.Hits) && d.refuses(e):
		// It takes the happy path, and finds its work done.
		return false
	case last.Kind == door.Who && d.tour.Enters(e) && len(probes) == 0:
		// Another of the target's doors has shown it, or it makes no difference to the handler.
		return false
	case last.Kind == door.Who && d.first > 0 && !d.tour.Enters(e):
		return false
	case d.refuses(e) && isBadInput && !d.tour.Enters(e):
		return !isRepeat && d.spends(ration{last.Kind, limits.SchemaRefusals / 2})
	case d.refuses(e) && isBadInput:
		isGuarded := len(probes) > 0 && strings.Contains(last.Slot.Name, "password")
		return isGuarded || !isRepeat && (d.reachesNewCheck(e) || d.spends(ration{door.Invalid, limits.FormRefusals}))
	case d.refuses(e) && last.Kind != door.Option && last.Kind != door.Boundary:
		// The same refusal for another cause is another rule, if the handler has a branch for it.
		return !isRepeat || len(probes) > 0
	case d.refuses(e):
		return !isRepeat && (len(probes) > 0 || last.Kind == door.Boundary && d.tour.Enters(e))
	case last.Kind == door.Invalid && !strings.Contains(last.When, "site"):
		// That a senseless input is let through is no promise.
		return false
	case len(probes) > 0 && (!isRepeat || len(v.Moves) > 1):
		return true
	}
	if len(e.Outcome.Statements) > 0 {
		return d.showsScript(v) && d.spends(ration{door.Option, limits.OptionCases})
	}
	return !isRepeat && d.showsOption(v) && d.spends(ration{door.Option, limits.OptionCases})
}

func (d atDoor) hasCaseFor(when string, e *evaluate.Entry) bool {
	return slices.ContainsFunc(d.chosen[d.first+1:], func(c *Case) bool {
		return c.Contrasts[len(c.Contrasts)-1].When == when && c.Entry.Failure == e.Failure
	})
}

// hasRefusalFor reports whether a case has the same lines turn down another bad value of an input.
func (d atDoor) hasRefusalFor(slot inputs.Slot, e *evaluate.Entry) bool {
	return slices.ContainsFunc(d.chosen[d.first:], func(c *Case) bool {
		return c.Refused && c.Contrasts[len(c.Contrasts)-1].Path == slot.Path && slices.Equal(c.Entry.Outcome.Hits, e.Outcome.Hits)
	})
}

// isWorthAFailure rations the statements that fail. One whose error is only handed on says little, unless work is undone after it.
func (d atDoor) isWorthAFailure(e *evaluate.Entry) bool {
	err, _ := plan.ReturnedError(door.Part(e, plan.BodyPart))
	if !e.Plan.Any(func(v plan.Value) bool { return v.Kind == plan.Error && v.Text == err.Text }) {
		return d.spends(ration{door.Failure, limits.FailureCases})
	}
	last, _ := plan.Lookup(e.Plan.Mocks, e.Outcome.Statements[len(e.Outcome.Statements)-1].Name)
	return last.Kind != plan.Error && d.spends(ration{door.Failure, 1})
}

// showsScript reports whether an option changes what a scripted database is asked, or another reply turns a plain result.
func (d atDoor) showsScript(v door.Variant) bool {
	e, happy := v.Entry, d.tour.Happy
	result, move := door.Part(e, plan.BodyPart), v.Moves[0]
	if len(v.Moves) == 1 && move.Kind == door.Rows {
		return result.Has(plan.Bool) && !result.Has(plan.Object, plan.Record) && !inputs.Same(result, door.Part(happy, plan.BodyPart))
	}
	return len(v.Moves) == 1 && move.Kind == door.Option && d.tour.OnlyAsksOtherwise(e) && d.tour.IsSent(e.Plan, move.Slot)
}

func (d atDoor) spends(r ration) bool {
	d.spent[r]++
	return d.spent[r] <= r.most
}

// reachesNewCheck reports whether a refusal runs code of the project, such as a form's own rule, that no case does.
func (d atDoor) reachesNewCheck(e *evaluate.Entry) bool {
	return slices.ContainsFunc(e.Outcome.Hits, func(i int) bool {
		return len(d.evaluator.Unit.Probes[i].Lines) > 0 && !d.anyChosen(func(old *evaluate.Entry) bool { return old.Hits(i) })
	})
}

// showsOption reports whether an optional input picks some of the rows, or changes what a command does.
func (d atDoor) showsOption(v door.Variant) bool {
	last := v.Moves[len(v.Moves)-1]
	if last.Kind != door.Option && last.Kind != door.Link {
		return false
	}
	if usual := len(d.tour.Listed(d.tour.Happy)); usual > 0 {
		isAnother := last.Kind == door.Option && last.Slot.Value.Kind != plan.Int && len(d.tour.Listed(v.Entry)) >= usual
		return d.tour.Narrows(v) || isAnother
	}
	isAsked := strings.HasPrefix(last.Slot.Path, plan.InQuery+".")
	return last.Kind == door.Option && (isAsked || door.Part(v.Entry, plan.ExitPart).Kind != "" || door.Part(v.Entry, plan.StatusPart).Kind == "")
}

// isSameAnswer reports whether two requests are answered alike, but for the values that they sent.
func (d atDoor) isSameAnswer(a, b *evaluate.Entry) bool {
	if door.Gist(a) == door.Gist(b) {
		return true
	}
	// A refusal may quote what it turns down.
	return a.Failure != "" && a.Failure == b.Failure && d.tour.Enters(a) && slices.Equal(a.Outcome.Hits, b.Outcome.Hits) &&
		slices.Equal(filtered(a), filtered(b)) && door.Part(a, plan.BodyPart).Kind != plan.Map
}

func filtered(e *evaluate.Entry) (columns []string) {
	for _, f := range e.Outcome.Filters {
		columns = append(columns, f.Table+"."+f.Column)
	}
	return columns
}

// killsMore reports whether a value at a limit, or an option, notices a fault that the cases so far miss.
func (d atDoor) killsMore(v door.Variant) bool {
	kind := v.Moves[len(v.Moves)-1].Kind
	if kind != door.Boundary && kind != door.Option && kind != door.State || d.evaluator.Meter.OutOfTime() || len(v.Entry.Plan.Mocks) > len(d.tour.Happy.Plan.Mocks) {
		return false
	}
	if kind == door.Option && len(d.tour.Listed(d.tour.Happy)) > 0 {
		// One that does not show in the list has had its chance.
		return false
	}
	unit := d.evaluator.Unit
	live := slices.DeleteFunc(d.Live(d.archive.Owns), func(m int) bool { return kind == door.Boundary && !unit.Mutants[m-1].MovesLimit() })
	isNew := !slices.Equal(v.Entry.Outcome.Hits, d.tour.Happy.Outcome.Hits) || kind == door.Option && door.Gist(v.Entry) != door.Gist(d.tour.Happy)
	return (isNew || kind == door.Boundary) && len(d.ledger.tester.Killed(&v.Entry.Test, live)) > 0
}

func (d atDoor) add(e *evaluate.Entry, role Role, v door.Variant) *Case {
	refuses := role != Typical && d.refuses(e)
	*d.answers = append(*d.answers, e)
	if refuses && !d.tour.Enters(e) && v.Moves[len(v.Moves)-1].Kind == door.Who {
		e = d.tour.WithoutLinks(e)
	}
	if refuses {
		e = d.tour.WithoutSpareRows(e)
	}
	if role != Typical && (!d.tour.Enters(e) || !strings.Contains(v.Moves[len(v.Moves)-1].Slot.Name, "password")) {
		e = d.tour.WithoutSparePasswords(e)
	}
	if refuses && d.tour.Enters(e) {
		e = d.withIdleMock(e)
	}
	full := *e
	full.Checks = d.withExcerpts(e, refuses)
	if refuses && d.tour.Enters(e) {
		full.Checks = append(full.Checks, d.untouched(e, v.Moves[len(v.Moves)-1])...)
	}
	if d.taken(&full) {
		return nil
	}
	c := d.accept(&full, &full, role, d.archive.Owns)
	if c == nil {
		return nil
	}
	c.Entry.Checks = slices.DeleteFunc(markPresent(c.Entry), func(check plan.Check) bool { return d.isNoise(c.Entry, check) })
	d.abridge(c)
	c.Refused = refuses
	d.describe(c, v)
	return c
}

// describe gives a case the moves that led to it.
func (d atDoor) describe(c *Case, v door.Variant) {
	c.Tour = d.tour
	for _, m := range v.Moves {
		c.Contrasts = append(c.Contrasts, Contrast{Departure: inputs.Departure{Slot: m.Slot}, When: m.When, Undone: v.From})
	}
	c.Publish()
}

// Toured returns the cases of all the tours, in order.
func (ch *Chooser) Toured() []*Case { return slices.Clone(ch.chosen) }
