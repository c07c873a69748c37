package choose

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Own is what a function's own tests amount to.
type Own struct {
	// Cases are the calls that they were read to make, and Seen what they did when run.
	Cases []*Case
	Seen  Observed
	// Mention reports whether their files have a word.
	Mention func(word string) bool
	// IsDirect says that they were written for the function, and do not only pass through it.
	IsDirect bool
	// AreScripted says that they script their database.
	AreScripted bool
}

// Needed returns those of the target's cases that add something to its own tests.
// Where those only pass through it on their way, it gets all of its cases or none. Where they also check it on
// their way, a mutant alone is no reason for tests, and of the cases that need fakes only the happy path goes along.
func (ch *Chooser) Needed(cases []*Case, own Own) []*Case {
	if len(own.Cases) == 0 && own.Seen.hit == nil {
		return cases
	}
	if ch.archive.Target.Doors != nil {
		return neededAtDoors(cases, own)
	}
	// calls has those that are tested, and says of each whether its whole outcome is.
	calls := map[uint64]bool{}
	for _, c := range own.Cases {
		if !c.Entry.Weak {
			calls[c.Entry.CallKey()] = calls[c.Entry.CallKey()] || !c.Entry.Partial
		}
	}
	isDirect := own.IsDirect
	needed, adds := map[*Case]bool{}, false
	var spare []*Case
	for _, c := range cases {
		switch {
		case c.Role == Regression:
			// A test of today's result does not stand in for one of another result.
			if !slices.ContainsFunc(own.Cases, c.repeats) {
				needed[c] = true
			}
		case calls[c.Entry.CallKey()], c.Entry.Borrowed && isDirect && own.Seen.IsTested(), ch.isForeign(c, cases[0], own):
		case own.Seen.IsWellTested() && (!ch.isModest(c) || own.Seen.IsTested() && !ch.fillsGap(c, own)):
		case ch.adds(c, own, isDirect):
			needed[c], adds = true, true
		default:
			spare = append(spare, c)
		}
	}
	for _, c := range spare {
		_, isTested := calls[c.Entry.CallKey()]
		// A function that got fewer than the least has no more to show.
		isShort := len(cases) >= limits.LeastCases && max(len(calls), own.Seen.calls)+len(needed) < limits.LeastCases
		goesAlong := adds && !isDirect && (!own.Seen.IsTested() || c == cases[0] || !isHeavy(c.Plan))
		if goesAlong || isShort && isDirect && !isTested && isRow(c.Plan) && ch.isNatural(c) && isExact(c) {
			needed[c] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return !needed[c] })
}

// neededAtDoors returns the cases that run a line which the target's own tests do not, or notice a fault that those miss.
// A refusal that a library makes for it shows in neither, and so goes only with its first tests.
func neededAtDoors(cases []*Case, own Own) []*Case {
	isTested := own.IsDirect && own.Seen.IsTested()
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool {
		adds := len(own.Seen.left(c).probes) > 0 || own.Seen.killsSurvivor(c)
		// Tests that run its statements have a database, beside which a script of one is no gain.
		isScripted := len(c.Entry.Outcome.Statements) > 0 || c.Tour != nil && len(c.Tour.Happy.Outcome.Statements) > 0
		isSpare := isTested && !adds || isScripted && !own.AreScripted && own.Seen.IsWellTested()
		return slices.Contains(own.Cases, c) || isSpare && c.Role != Regression
	})
}

// adds reports whether a case is worth having beside a function's own tests. Where those check what it does,
// a mutant alone is worth neither a set-up with fakes nor an input that only a search would think of.
func (ch *Chooser) adds(c *Case, own Own, isDirect bool) bool {
	left := *own.Seen.left(c)
	isChecked := own.Seen.IsTested() || slices.ContainsFunc(own.Cases, func(old *Case) bool { return !old.Entry.Weak })
	if isChecked && c.Entry.Focus().Thrown != nil && !ch.raisesItself(c.Entry) {
		// That is for the tests of the code which raises it.
		return false
	}
	if isChecked && (c.Entry.PinsRubbish() || ch.misusesArgument(c)) {
		return false
	}
	countsKills := !isChecked || ch.isNatural(c) && (!own.Seen.IsTested() || isDirect && !isHeavy(c.Plan))
	if own.Seen.IsTested() && own.Mention(ch.archive.Target.Callable.Name) {
		// Tests that were written for it may well kill a mutant that they were not tried on.
		left.mutants = slices.DeleteFunc(left.mutants, func(m int) bool { return !own.Seen.survived[m] })
	}
	if !countsKills {
		left.mutants = nil
	}
	_, met := ch.ledger.reassign(&left, own.Cases)
	return !met || countsKills && own.Seen.killsSurvivor(c)
}

// fillsGap reports whether a case is one that the author of a function's tests would own to have missed: with input that a person
// would pick, it runs a line that they do not, or kills a mutant at a limit, or one that the tests written for the function let live.
func (ch *Chooser) fillsGap(c *Case, own Own) bool {
	left := own.Seen.left(c)
	addsCheck := own.IsDirect && (len(left.mutants) > 0 || len(own.Cases) > 0) || len(ch.atLimits(left.mutants)) > 0
	return (ch.hasLine(left) || left.failure || addsCheck) && !ch.isJunk(c) && (ch.isNatural(c) || ch.hasLine(left))
}

// isModest reports whether a case is a small one that a reader would take at a glance. Tests that do a function's job have
// their own ways to set it up, beside which a page of made-up objects is no gain.
func (ch *Chooser) isModest(c *Case) bool {
	typical, p := ch.archive.Typical, c.Plan
	if c.Entry.Throws(plan.Library) {
		return false
	}
	if typical != nil && typical.Borrowed && len(c.Contrasts) <= limits.ModestContrasts {
		return true
	}
	size := 0
	count := func(v plan.Value) {
		if v.Kind != plan.Omit && v.Kind != plan.Opaque && len(v.Parts()) == 0 {
			size++
		}
	}
	p.Walk(count)
	for _, check := range c.Checks {
		oracle.Expected(check).Walk(count)
	}
	return size <= limits.ModestValues && !p.Has(plan.Stub) && len(ch.patches(c.Entry)) <= 1
}

// misusesArgument reports whether a case passes another kind of value than the project's own call does, where no declared type offers that,
// or fails only for the way in which its receiver was made.
func (ch *Chooser) misusesArgument(c *Case) bool {
	typical := ch.archive.Typical
	if typical == nil {
		return false
	}
	departures := ch.evaluator.Source.Departures(c.Plan, typical.Plan)
	isSetUp := func(d inputs.Departure) bool { return d.Step >= 0 && d.Step < c.Plan.Focus && !d.InFake() }
	if c.Fails() && len(departures) == 1 && isSetUp(departures[0]) && departures[0].Value.Kind == plan.String {
		return true
	}
	return typical.Borrowed && !ch.archive.TakesOwnPath(c.Entry) && slices.ContainsFunc(departures, func(d inputs.Departure) bool {
		return d.Guessed && d.Value.Kind != d.Usual.Kind && d.Usual.Kind != plan.Omit && d.Value.Kind != plan.Omit && !oracle.Nothing(d.Value)
	})
}

func (ch *Chooser) isNatural(c *Case) bool {
	return c.Role == Typical || c.Entry.Documented || ch.evaluator.Source.Natural(c.Plan)
}

// isForeign reports whether a case replaces something that the project's tests do the function's job without replacing.
// They have a way of their own, such as a fixture, which a new test should take too.
func (ch *Chooser) isForeign(c, first *Case, own Own) bool {
	return own.Seen.IsTested() && slices.ContainsFunc(ch.patches(first.Entry), func(d *plan.Dependency) bool {
		_, replacesIt := plan.Lookup(c.Plan.Mocks, d.ID)
		isNamed := own.Mention(lastName(d.Name)) || own.Mention(lastName(d.ID))
		return replacesIt && !isNamed
	})
}

func lastName(path string) string { return path[strings.LastIndexAny(path, ".:/#")+1:] }

// isExact reports whether a case asserts all of its result.
func isExact(c *Case) bool {
	return !slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Want.Has(plan.Opaque) || check.Want.Name == plan.Opening })
}

// isRow reports whether a plan is one call on plain data, as a row of a table is.
func isRow(p plan.Plan) bool { return len(p.Steps) == 1 && !isHeavy(p) && !p.Has(plan.Make) }

func (c *Case) repeats(other *Case) bool {
	if c == other {
		return true
	}
	return !other.Entry.Weak && !other.Entry.Partial && c.Entry.CallKey() == other.Entry.CallKey() && oracle.Pass(c.Checks, other.Entry.Outcome)
}
