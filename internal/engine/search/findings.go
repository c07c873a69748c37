package search

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

const (
	maxTroubles = 24
	maxFindings = 3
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

// trouble identifies the way in which an unusable entry went wrong.
func (e *entry) trouble() string {
	switch {
	case e.unstable:
		return "unstable"
	case len(e.outcome.Effects) > 0:
		return "effect " + e.outcome.Effects[0].Via
	case e.outcome.Status != "":
		return string(e.outcome.Status)
	case e.secretive:
		return "secret"
	case e.forbidden():
		return "unmocked"
	}
	return e.failure
}

func (x *explorer) noteTrouble(e *entry) {
	key := e.trouble()
	i := slices.IndexFunc(x.troubles, func(old *entry) bool { return old.trouble() == key })
	switch {
	case i < 0 && len(x.troubles) < maxTroubles:
		x.troubles = append(x.troubles, e)
	case i >= 0 && !x.suspicious(x.troubles[i]) && x.suspicious(e):
		x.troubles[i] = e
	}
}

// guessed reports whether any input of an entry has a type that is not declared.
func (x *explorer) guessed(e *entry) bool {
	for _, slot := range x.source.Slots(e.plan) {
		if slot.Guessed && slot.Step <= e.plan.Focus && slot.Value.Kind != plan.Omit {
			return true
		}
	}
	return false
}

// suspicious reports whether an entry shows a bug, and not just a bad input.
func (x *explorer) suspicious(e *entry) bool {
	if e.offType || e.unstable || e.forbidden() {
		return false
	}
	switch e.outcome.Status {
	case plan.Looped, plan.TimedOut, plan.Flooded, plan.OutOfMemory, plan.OutOfSpace, plan.Crashed:
		// Much work on a large number is no hang, nor is waiting for a fake to change its answer.
		return !hasFake(e.plan) && largestNumber(e.plan) <= smallNumber && (!x.guessed(e) || x.shapeWorks(e) || len(x.pool) == 0)
	case plan.Invalid, plan.Exited:
		return false
	}
	thrown := e.focus().Thrown
	if thrown == nil || thrown.Cause != plan.Fault && thrown.Cause != plan.TypeFault || largestNumber(e.plan) > 1e9 {
		return false
	}
	return (!x.guessed(e) || thrown.Cause == plan.Fault && x.shapeWorks(e)) && !x.misconfigured(e) && !x.unprepared(e)
}

// unprepared reports whether an entry failed for want of a member that the
// receiver's owner is meant to set first.
func (x *explorer) unprepared(e *entry) bool {
	receiver := x.target.Callable.Receiver
	return receiver != nil && slices.ContainsFunc(receiver.Methods, func(c *plan.Callable) bool {
		return c.Form == plan.Setter && strings.HasSuffix(e.focus().Thrown.Value.Text, "'"+c.Name+"'") &&
			!slices.ContainsFunc(e.plan.Steps, func(step plan.Step) bool { return step.Call == c.ID })
	})
}

// misconfigured reports whether an entry gives made-up text to an optional
// parameter, such as a format or the name of a unit. That a wrong setting fails
// surprises no one.
func (x *explorer) misconfigured(e *entry) bool {
	return slices.ContainsFunc(x.source.Slots(e.plan), func(slot inputs.Slot) bool {
		if slot.Step != e.plan.Focus || slot.Depth > 0 || !slot.Optional {
			return false
		}
		return slot.Value.Has(plan.String)
	})
}

// shapeWorks reports whether e's guessed inputs are plain data, of the same kinds
// as those of the typical call.
func (x *explorer) shapeWorks(e *entry) bool {
	args := plan.Value{Items: e.plan.Steps[e.plan.Focus].Args}
	return !args.Has(plan.Map, plan.Record, plan.Stub, plan.Null, plan.Undefined) && x.sameKinds(e)
}

// sameKinds reports whether e's inputs are of the kinds that the typical call
// has in the same places.
func (x *explorer) sameKinds(e *entry) bool {
	if x.typical == nil {
		return false
	}
	usual := map[string]plan.Kind{}
	for _, slot := range x.source.Slots(x.typical.plan) {
		usual[slot.Path] = slot.Value.Kind
	}
	return !slices.ContainsFunc(x.source.Slots(e.plan), func(slot inputs.Slot) bool {
		kind, known := usual[slot.Path]
		return slot.Guessed && known && kind != slot.Value.Kind && kind != plan.Omit && slot.Value.Kind != plan.Omit
	})
}

func (x *explorer) checkAgainstDoc(e *entry, example plan.Example) {
	got := e.focus().Value
	if example.Want == nil || got == nil || !e.usable() || len(e.plan.Mocks) > 0 || !likeForLike(*example.Want, *got) {
		return
	}
	if !oracle.Matches(anonymous(*example.Want), anonymous(*got)) && x.settle(e) != nil {
		x.disputed = append(x.disputed, Finding{Plan: e.plan, Line: example.Line, Documented: *example.Want, Actual: *got})
	}
}

// likeForLike reports whether a doc's literal and a result are plain data of one kind.
func likeForLike(want, got plan.Value) bool {
	_, wantsNumber := want.Numeric()
	_, gotNumber := got.Numeric()
	return (want.Kind == got.Kind || wantsNumber && gotNumber) && want.Kind != plan.Float &&
		!got.Has(plan.Object, plan.Opaque, plan.Yields, plan.Make, plan.Set, plan.Map, plan.Ref)
}

// anonymous strips the type names, which a doc's literal does not state.
func anonymous(v plan.Value) plan.Value {
	v.Name, v.Items, v.Fields = "", slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range v.Items {
		v.Items[i] = anonymous(v.Items[i])
	}
	for i := range v.Fields {
		v.Fields[i].Value = anonymous(v.Fields[i].Value)
	}
	return v
}

// findings returns the target's suspected bugs, each with its smallest call.
func (x *explorer) findings() []Finding {
	x.allow(0.05)
	found := slices.Clone(x.disputed)
	x.hazards = hazards{}
	for _, e := range slices.Clone(x.troubles) {
		if len(found) >= maxFindings || !x.suspicious(e) || x.reported[e.trouble()] {
			continue
		}
		if key := e.trouble(); !fatal(e.outcome) {
			e = x.shrink(e, func(c *entry) bool { return c.trouble() == key && x.suspicious(c) })
		} else if !fatal(x.execute(x.Worker, []plan.Run{{Plan: e.plan}})[0]) {
			// An earlier plan may have left the worker about to die.
			continue
		}
		f := Finding{Plan: e.plan, Message: x.explain(e)}
		if x.local(x.target.Scope) {
			f.Line = x.unit.Scopes[x.target.Scope].Line
		}
		if thrown := e.focus().Thrown; thrown != nil && thrown.Line > 0 {
			// A helper's fault is reported once, not for each caller.
			f.Line, x.reported[e.trouble()] = thrown.Line, true
		}
		found = append(found, f)
	}
	return found
}

// explain says what went wrong with an unusable entry, as a verb phrase.
func (x *explorer) explain(e *entry) string {
	o := e.outcome
	detail := ""
	if o.Detail != "" {
		detail = " (" + firstLine(o.Detail) + ")"
	}
	switch {
	case e.unstable:
		return "gives a different result from run to run, or with another date, zone, locale or configuration"
	case len(o.Effects) > 0:
		return describeEffect(o.Effects[0])
	case o.Status != "":
		return statusPhrases[o.Status] + detail
	case e.secretive:
		return "takes a value from a file that git ignores, which no test may hold"
	case e.hazard != nil:
		return fmt.Sprintf("reads %s, so on another machine it may get to code that %s, and assay can neither fix the one nor mock the other",
			e.hazard.Read, describeEffect(e.hazard.Effect))
	case len(e.unguarded) > 0:
		return fmt.Sprintf("uses %s, which assay cannot replace", plan.ShortName(e.unguarded[0]))
	case e.focus().Thrown != nil:
		thrown := e.focus().Thrown.Value
		return strings.TrimSuffix("crashes with "+strings.TrimPrefix(plan.ShortName(thrown.Name)+": "+firstLine(thrown.Text), ": "), ": ")
	}
	return "has no result or effect that a test could assert"
}

var statusPhrases = map[plan.Status]string{
	plan.Invalid:     "needs an argument that could not be built",
	plan.Looped:      "hangs: it never ends",
	plan.TimedOut:    "hangs: it did not return in time",
	plan.Exited:      "exits the process",
	plan.Flooded:     "prints without end",
	plan.OutOfMemory: "runs out of memory",
	plan.OutOfSpace:  "writes too much",
	plan.Crashed:     "crashes the process",
}

func describeEffect(effect plan.Effect) string {
	verb, ok := map[string]string{
		"read": "reads files", "write": "writes or deletes files", "network": "opens a network connection",
		"process": "starts a process", "environment": "uses the environment",
		"state": "changes shared state that assay cannot restore",
	}[effect.Kind]
	if !ok {
		verb = "has an effect"
	}
	return fmt.Sprintf("%s (%s)", verb, effect.Via)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if chars := []rune(line); len(chars) > 160 {
		return string(chars[:160]) + "..."
	}
	return line
}

// obstacle gives the cause and the remedy for a target that got no case.
func (x *explorer) obstacle() string {
	if b := x.blocker; b != nil && len(x.parents) == 0 {
		name := ""
		if b.Type != nil && b.Type.Name != "" {
			name = " (" + plan.ShortName(b.Type.Name) + ")"
		}
		return fmt.Sprintf("no value can be made for %s%s; give that type a public constructor or factory, or accept an interface", b.Name, name)
	}
	if len(x.troubles) == 0 {
		return "the time ran out before a call finished; raise --budget"
	}
	// The plan that got furthest says most.
	weight := func(e *entry) int {
		returned := e.outcome.Status == "" && e.focus().Thrown == nil
		return len(e.outcome.Hits) + 1500*boolInt(returned) + 3000*boolInt(e.unstable) + 2000*boolInt(e.forbidden()) + 1000*boolInt(x.suspicious(e))
	}
	e := slices.MaxFunc(x.troubles, func(a, b *entry) int { return weight(a) - weight(b) })
	return "it " + x.explain(e) + "; " + x.remedy(e)
}

func (x *explorer) remedy(e *entry) string {
	switch {
	case e.unstable:
		return "pass the clock, the random source or the shared state in as a parameter"
	case e.secretive, len(e.outcome.Effects) > 0 && e.outcome.Effects[0].Kind == "state":
		return "pass the setting or the state in as a parameter"
	case e.forbidden():
		return "pass the path, client or runner in as a parameter, so that a test can replace it"
	case e.outcome.Status == plan.Exited:
		return "return or throw instead, and exit in the caller"
	case e.outcome.Status == plan.Invalid:
		return "add a doc example or a test that shows how to build it"
	case e.outcome.Status != "":
		return "bound the work that it does, or test its parts"
	case e.focus().Thrown != nil:
		return "no input that was tried works, so add a doc example or a test that calls it"
	}
	return "return what it computes, or pass in what it writes to"
}
