package search

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/explore"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// Finding is a suspected bug, with the smallest plan that shows it.
type Finding struct {
	Plan plan.Plan
	Line int
	// Message is set unless the code disagrees with a doc example.
	Message string
	// Documented and Actual are the two sides of such a disagreement.
	Documented, Actual plan.Value
}

// findings returns a target's suspected bugs, each with its smallest call.
func (s *Search) findings(x *explore.Explorer) []Finding {
	var found []Finding
	for _, d := range x.Disputes {
		found = append(found, Finding{Plan: d.Entry.Plan, Line: d.Example.Line, Documented: *d.Example.Want, Actual: *d.Entry.Focus().Value})
	}
	x.ForgetHangs()
	for _, e := range slices.Clone(x.Archive.Troubles) {
		if len(found) >= limits.Findings || !x.Archive.Suspicious(e) || s.reported[e.Trouble()] {
			continue
		}
		e = smallestWithTrouble(x, e)
		if e == nil || !isFairCall(x, e) {
			continue
		}
		f := Finding{Plan: e.Plan, Message: explain(e)}
		if scope := x.Archive.Target.Scope; s.unit.Local(scope) {
			f.Line = s.unit.Scopes[scope].Line
		}
		if thrown := e.Focus().Thrown; thrown != nil && thrown.Line > 0 {
			// A helper's fault is reported once, not for each caller.
			f.Line, s.reported[e.Trouble()] = thrown.Line, true
		}
		// One line that fails in two ways is one bug.
		if !slices.ContainsFunc(found, func(old Finding) bool { return old.Line == f.Line }) {
			found = append(found, f)
		}
	}
	return found
}

// isFairCall reports whether a crash or a hang is the target's own fault, on an input that a caller could pass.
func isFairCall(x *explore.Explorer, e *evaluate.Entry) bool {
	thrown, typical := e.Focus().Thrown, x.Archive.Typical
	isOwn := thrown == nil || e.ThrowsInOwnFile() || !x.Unit.Local(x.Archive.Target.Scope)
	switch {
	case !isOwn:
		// Another file's code failed. If that is a bug, it shows where that code is called directly.
		return false
	case x.Source.Odd(e.Plan), missesMadeUpKey(x, e), takesPrivateMember(e.Plan), slices.ContainsFunc(e.Plan.Steps[:e.Plan.Focus], holdsItself):
		return false
	case typical == nil && slices.ContainsFunc(x.Source.Slots(e.Plan), isUnaskedOmission):
		return false
	case e.Throws(plan.TypeFault) && slices.ContainsFunc(x.Source.Slots(e.Plan), func(slot inputs.Slot) bool {
		return slot.Step < e.Plan.Focus && slot.Guessed && slot.Value.Kind == plan.Omit
	}):
		// The object was made without a part that its owner may always give it.
		return false
	case e.Outcome.Fatal() && x.Source.Contrived(e.Plan):
		// It could not be made plainer, and the time may have gone to any library's reading of such a text.
		return false
	case e.Outcome.Status == plan.Looped && strings.Contains(e.Outcome.Detail, "never settles") && (typical == nil || len(typical.Plan.Mocks) > 0):
		// It may be waiting for a person to answer.
		return false
	case typical != nil && !isSetUpAlike(e.Plan, typical.Plan):
		return false
	case typical == nil:
		// With no call that works, an object that assay built is the likelier to be wrong.
		return len(e.Plan.Mocks) == 0 && !e.Plan.Has(plan.Stub, plan.Func, plan.Make, plan.Record, plan.Map, plan.Var, plan.Null, plan.Undefined)
	}
	departures := x.Source.Departures(e.Plan, typical.Plan)
	return len(departures) <= limits.FairDepartures && !slices.ContainsFunc(departures, func(d inputs.Departure) bool { return !isPassable(x.Unit, e.Plan, d) })
}

// isSetUpAlike reports whether a plan makes its receiver as one that works does, and replaces no other function.
// An object from another maker may need more set-up, and another fake may reply as the real thing never would.
func isSetUpAlike(p, working plan.Plan) bool {
	if p.Focus > 0 && working.Focus > 0 && p.Steps[0].Call != working.Steps[0].Call {
		return false
	}
	return !slices.ContainsFunc(p.Mocks, func(mock plan.Field) bool {
		_, isUsual := plan.Lookup(working.Mocks, mock.Name)
		return !isUsual && mock.Value.Kind == plan.Func && !mock.Value.Idle
	})
}

// isUnaskedOmission reports whether an argument is left out that neither a type nor a default says may be.
func isUnaskedOmission(slot inputs.Slot) bool {
	return slot.Depth == 0 && slot.Value.Kind == plan.Omit && slot.Guessed && slot.Default == nil
}

// takesPrivateMember reports whether a plan's set-up names something that begins with one underscore.
func takesPrivateMember(p plan.Plan) bool {
	isPrivate := func(name string) bool {
		member := name[strings.LastIndexAny(name, ".:#")+1:]
		return strings.HasPrefix(member, "_") && !strings.HasPrefix(member, "__")
	}
	return slices.ContainsFunc(p.Steps[:p.Focus], func(step plan.Step) bool { return isPrivate(step.Call) }) ||
		p.Any(func(v plan.Value) bool { return (v.Kind == plan.Ref || v.Kind == plan.Make) && isPrivate(v.Name) })
}

// holdsItself reports whether a step hands an object to that same object.
func holdsItself(step plan.Step) bool {
	needs := step.Needs()
	return step.Receiver != nil && len(needs) > 1 && !slices.ContainsFunc(needs, func(i int) bool { return i != step.Receiver.Index() })
}

// bareKey matches a message that is nothing but the key that was not found.
var bareKey = regexp.MustCompile(`^'[^']*'$`)

// missesMadeUpKey reports whether a look-up failed for a key that neither the code nor a type spells out, or in a mapping that the search filled, directly or by a fake's reply.
func missesMadeUpKey(x *explore.Explorer, e *evaluate.Entry) bool {
	thrown := e.Focus().Thrown
	if thrown == nil || !bareKey.MatchString(thrown.Value.Text) {
		return false
	}
	key, isListed, isFree := strings.Trim(thrown.Value.Text, "'"), false, false
	e.Plan.Walk(func(v plan.Value) {
		if v.Kind == plan.String && strings.Contains(strings.ToLower(key), strings.ToLower(v.Text)) {
			isClosed := v.Type != nil && (v.Type.Kind == plan.Literal || v.Type.Closed)
			isListed, isFree = isListed || isClosed, isFree || !isClosed
		}
	})
	isGuessedReply := func(slot inputs.Slot) bool { return slot.InFake() && slot.Guessed }
	if slices.ContainsFunc(x.Source.Slots(e.Plan), isGuessedReply) {
		// The real reply may always have the key.
		return true
	}
	return isFree || e.Plan.Has(plan.Map) || !isListed && (key == "" || !x.Source.Familiar(plan.Str(key)))
}

// isPassable reports whether a real caller or collaborator could come up with a value.
func isPassable(unit *plan.Unit, p plan.Plan, d inputs.Departure) bool {
	switch {
	case d.Variadic && d.Guessed:
		// Such arguments are mostly handed on, to a function whose needs no type states.
		return false
	case d.Value.Kind == plan.Omit, inputs.Hollow("", d.Value):
		// Only an argument says for sure that it may be left out. A part may be one that its object's maker always sets.
		return d.Depth == 0 && d.Value.Kind == plan.Omit && !isUnaskedOmission(d.Slot)
	case d.InFake(), d.Step < 0:
		return !d.Guessed
	case d.Step != p.Focus:
		// Where any pointer may be nil, the type does not say that an object works without that part.
		return !oracle.Nothing(d.Value) || !d.Guessed && unit.Dynamic
	}
	return true
}

// smallestWithTrouble returns the plainest entry that goes wrong as e does, or
// nil if e does not do so again.
func smallestWithTrouble(x *explore.Explorer, e *evaluate.Entry) *evaluate.Entry {
	if !e.Outcome.Fatal() {
		return shrink.Entry(x.Evaluator, e, x.Archive.Typical, func(c *evaluate.Entry) bool {
			return c.Trouble() == e.Trouble() && x.Archive.Suspicious(c)
		})
	}
	// Each try would cost a restart, so it gets just one: an earlier plan may
	// have left the worker about to die.
	call := e.Plan
	call.Steps = call.Steps[:call.Focus+1] // A finding shows no more.
	again := x.Runner.One(call)
	if !again.Fatal() {
		return nil
	}
	return e
}
