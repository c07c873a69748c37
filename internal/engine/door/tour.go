package door

import (
	"slices"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Tour is the search at one door, and what it found.
type Tour struct {
	*Scene
	// Happy is the request that does the most of the target's job. It is nil if no plan could be made.
	Happy *evaluate.Entry
	// Variants are what one move from there gives, and then what a second does where that reaches further.
	Variants []Variant
	// Bystander says what sets apart the row that the happy path must pass over, as in "that is done". It may be empty.
	Bystander string
	// Blocker is the parameter for which no value can be made, if there is one.
	Blocker *plan.Param

	evaluator *evaluate.Evaluator
	// scope is the target's, and owns says which others its tests answer for.
	scope int
	owns  func(scope int) bool
	runs  map[uint64]*evaluate.Entry
	// taught holds the entries from which a new link was learnt.
	taught map[*evaluate.Entry]bool
}

// Variant is an outcome, and the moves that lead to it from the happy path.
type Variant struct {
	Entry *evaluate.Entry
	Moves []Move
	// From is the outcome before the last of them.
	From *evaluate.Entry
}

// Search tours a door of the target whose body is a scope.
// It starts with the mocks that the target's other doors have needed.
func Search(evaluator *evaluate.Evaluator, door *plan.Callable, scope int, owns func(scope int) bool, mocks []plan.Field) *Tour {
	t := &Tour{
		Scene: NewScene(evaluator.Unit, evaluator.Source, door), evaluator: evaluator, scope: scope, owns: owns,
		runs: map[uint64]*evaluate.Entry{}, taught: map[*evaluate.Entry]bool{},
	}
	var start plan.Plan
	if start, t.Blocker = t.Start(); t.Blocker != nil {
		return t
	}
	start.Mocks = mocks
	if t.Happy = t.run(start); t.Happy == nil {
		return t
	}
	t.settle()
	// A move that only the whole list has may show that the happy path was a refusal in disguise.
	for range limits.TableRows {
		at := slices.IndexFunc(t.Variants, func(v Variant) bool {
			return !breaks(v.Entry.Plan) && slices.Compare(t.class(v.Entry), t.class(t.Happy)) > 0
		})
		if at < 0 {
			break
		}
		t.Happy = t.Variants[at].Entry
		t.settle()
	}
	t.followUp()
	return t
}

func (t *Tour) settle() {
	t.climb()
	t.Bystander = ""
	if t.Happy.Succeeds() {
		t.Happy = t.withCompany(t.trimmed(t.Happy))
	}
	t.Variants = t.variants(Variant{Entry: t.Happy})
}

// run returns nil for a plan that is unfit, or out of time.
func (t *Tour) run(p plan.Plan) *evaluate.Entry {
	key := inputs.Key(p)
	if e, isKnown := t.runs[key]; isKnown {
		return e
	}
	e := t.evaluator.Trace([]plan.Plan{p})[0]
	// A reply that fits may lead on to another statement.
	for round := 0; e != nil && round < limits.DoorFittings; round++ {
		fitted := t.withFittingReplies(e, p)
		if inputs.Key(fitted) == inputs.Key(e.Plan) && (len(e.Unguarded) == 0 || len(e.Plan.Mocks) == len(p.Mocks)) {
			break
		}
		p, e = fitted, t.evaluator.Trace([]plan.Plan{fitted})[0]
	}
	t.runs[key] = e
	if e != nil {
		t.taught[e] = t.Learn(e)
	}
	return e
}

// Enters reports whether a request gets as far as the target. One that a library implements has no code to get to.
func (t *Tour) Enters(e *evaluate.Entry) bool {
	return t.scope < 0 || slices.ContainsFunc(e.Outcome.Hits, func(probe int) bool { return t.unit.Probes[probe].Scope == t.scope })
}

// class says whether an entry gets in, succeeds and acts, in that order.
func (t *Tour) class(e *evaluate.Entry) []int {
	succeeds := t.Enters(e) && e.Succeeds()
	if t.door.Door.IsRendered() {
		isFirst := len(e.Plan.Steps[e.Plan.Focus].Args[len(t.door.Params)-1].Items) == 0
		return []int{count(t.Enters(e) && isFirst), count(succeeds), count(succeeds && len(e.Focus().Value.Fields) > 0)}
	}
	return []int{count(t.Enters(e)), count(succeeds), count(succeeds && t.Acts(e))}
}

// depth orders entries by how much of the target's job they do.
func (t *Tour) depth(e *evaluate.Entry) []int {
	lines := 0
	for _, i := range e.Outcome.Hits {
		if probe := t.unit.Probes[i]; t.owns(probe.Scope) {
			lines += len(probe.Lines)
		}
	}
	if !e.Succeeds() || !t.Enters(e) {
		// A refusal for who asks comes before one for what is asked.
		isStranger := slices.Contains([]string{"401", "403"}, Part(e, plan.StatusPart).Text) || Part(e, plan.LocationPart).Kind != ""
		return append(t.class(e), lines, count(!isStranger), len(e.Outcome.Statements), len(e.Outcome.Hits), len(e.Outcome.Filters))
	}
	body := Part(e, plan.BodyPart)
	shows := slices.DeleteFunc(t.Shown(e), func(row int) bool { return row == t.actor(e.Plan) && body.Kind == plan.Page })
	return append(t.class(e), lines, len(e.Outcome.Statements), -len(e.Plan.Mocks), count(len(t.Listed(e)) > 0), count(len(shows) > 0), count(!inputs.Blank(body)))
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// climb takes the first move that leads deeper, for as long as one does.
func (t *Tour) climb() {
	tried := 0
	for range limits.DoorClimbs {
		moves := t.Arrangements(t.Happy.Plan)
		if !t.Happy.Succeeds() || !t.Enters(t.Happy) {
			moves = t.Moves(t.Happy)
		} else if method := t.door.Door.Method; method != "" && method != "GET" && !t.Acts(t.Happy) {
			// It may be a form that is shown again.
			moves = append(moves, t.replyMoves(t.Happy.Plan)...)
		}
		moves = slices.DeleteFunc(moves, func(m Move) bool { return breaks(m.Plan) })
		at := slices.IndexFunc(moves, func(m Move) bool {
			if tried++; tried > limits.DoorClimbPlans {
				return false
			}
			e := t.run(m.Plan)
			// A way to sign in that makes no difference is the wrong one, though it runs more code.
			isIdle := e == nil || m.Kind == Who && Gist(e) == Gist(t.Happy)
			if !isIdle && t.isAmbient(m.Plan, m.Slot) {
				// Code that looks further for a user gets no further with its job.
				return slices.Compare(t.class(e), t.class(t.Happy)) > 0
			}
			return !isIdle && slices.Compare(t.depth(e), t.depth(t.Happy)) > 0
		})
		if at < 0 {
			return
		}
		t.Happy = t.run(moves[at].Plan)
	}
}

func (t *Tour) variants(from Variant) (found []Variant) {
	for _, m := range t.Moves(from.Entry) {
		undoes := slices.ContainsFunc(from.Moves, func(first Move) bool {
			return first.Kind == m.Kind && first.Slot.Path == m.Slot.Path && m.Kind != State
		})
		// A test acts on what it has rendered, and so cannot change that afterwards.
		isLate := len(from.Moves) > 0 && from.Moves[0].Kind == Act && m.Kind != Act
		if undoes || isLate {
			continue
		}
		if e := t.run(m.Plan); e != nil {
			// A second change to one input takes the place of the first.
			earlier := slices.DeleteFunc(slices.Clone(from.Moves), func(first Move) bool { return first.Slot.Path == m.Slot.Path && m.Slot.Path != "" })
			found = append(found, Variant{Entry: e, Moves: append(earlier, m), From: from.Entry})
		}
	}
	return found
}

// Narrows reports whether a variant's options pick some of the rows that the happy path lists.
func (t *Tour) Narrows(v Variant) bool {
	listed := len(t.Listed(v.Entry))
	isAsked := !slices.ContainsFunc(v.Moves, func(m Move) bool { return m.Kind != Option && m.Kind != Link })
	return isAsked && listed > 0 && listed < len(t.Listed(t.Happy))
}

// isOpening reports whether a move gives more inputs to change, brings up more to act on, or changes a hook's state.
func (t *Tour) isOpening(v Variant) bool {
	return v.Moves[0].When == EveryOption || v.Moves[0].Kind == Act && v.Entry.Succeeds() && (offersMore(v.Entry, v.From) || t.door.Door.Kind == plan.Hook && Gist(v.Entry) != Gist(v.From))
}

// followUp makes a second move from the variants that opened a new way.
func (t *Tour) followUp() {
	reached, followed := map[int]bool{}, 0
	isFurther := func(e *evaluate.Entry) (is bool) {
		for _, probe := range e.Outcome.Hits {
			is = is || !reached[probe] && t.owns(t.unit.Probes[probe].Scope)
			reached[probe] = true
		}
		return is
	}
	isFurther(t.Happy)
	var openings []Variant
	for _, v := range t.Variants {
		// A handler has one answer, and would give a next page the rows of the first.
		isPaging := t.door.Door.IsRendered() && v.Moves[0].Slot.InFake()
		if (isFurther(v.Entry) || t.taught[v.Entry] || t.Narrows(v) || t.isOpening(v)) && !isPaging {
			openings = append(openings, v)
		}
	}
	for _, from := range openings {
		isOpen := false
		for i, probe := range t.unit.Probes {
			isOpen = isOpen || !reached[i] && t.owns(probe.Scope)
		}
		if followed >= limits.DoorFollowed || !isOpen && !t.taught[from.Entry] && !t.Narrows(from) && !t.isOpening(from) {
			continue
		}
		followed++
		for _, v := range t.variants(from) {
			isNextPage := t.Narrows(from) && t.Narrows(v) && !slices.Equal(t.Listed(v.Entry), t.Listed(from.Entry))
			if isFurther(v.Entry) || isNextPage || t.isOpening(from) && v.Moves[len(v.Moves)-1].Kind == Act || len(v.Moves) == 1 && v.Moves[0].Kind == Link {
				t.Variants = append(t.Variants, v)
			}
		}
	}
}

// OnlyAsksOtherwise reports whether an entry reads a scripted database with other arguments than the happy path, and so gets the same answer.
func (t *Tour) OnlyAsksOtherwise(e *evaluate.Entry) bool {
	asked, usual := plan.Value{Items: e.Outcome.Statements}, plan.Value{Items: t.Happy.Outcome.Statements}
	return e.Succeeds() && !t.Acts(e) && len(asked.Items) == len(usual.Items) && !inputs.Same(asked, usual) && inputs.Same(Part(e, plan.BodyPart), Part(t.Happy, plan.BodyPart))
}
