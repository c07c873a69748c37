package choose

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/shrink"
)

// neighbour is the happy path with one ordinary value changed.
type neighbour struct {
	*evaluate.Entry
	slot inputs.Slot
}

// AddExtras brings a function whose result depends on its input up to the least number of cases.
// A constant, a getter or a delegate has no more to show than its one.
func (ch *Chooser) AddExtras() {
	ch.addOtherAnswer()
	if len(ch.chosen) == 0 || len(ch.chosen) >= limits.LeastCases || ch.chosen[0].Fails() || ch.onlyReports() {
		return
	}
	base := ch.chosen[0].Entry
	neighbours := ch.neighbours(base)
	// weighs holds the paths of the inputs that the function is seen to work with.
	weighs := map[string]bool{}
	for _, n := range neighbours {
		weighs[n.slot.Path] = weighs[n.slot.Path] || computes(n.Entry, base) || selects(n, base)
	}
	// isTurned holds those of the inputs that a case has changed already.
	isTurned := map[string]bool{}
	for _, c := range ch.chosen[1:] {
		for _, d := range ch.evaluator.Source.Departures(c.Entry.Plan, base.Plan) {
			isTurned[d.Path] = true
			weighs[d.Path] = weighs[d.Path] || c.Fails() || computes(c.Entry, base)
		}
	}
	neighbours = slices.DeleteFunc(neighbours, func(n neighbour) bool {
		// Among fakes, a call with the old result or another set-up would be a page of set-up for nothing.
		isIdle := !computes(n.Entry, base) || onlyRewords(n.Entry, base) || n.slot.Step != n.Plan.Focus && !n.slot.InFake()
		isEcho := n.Focus().Value != nil && inputs.Same(*n.Focus().Value, n.slot.Value) && slices.Equal(n.Outcome.Hits, base.Outcome.Hits)
		// A function that decides is worth a third row, if that tries an edge or an input that no case has changed.
		isNew := !isTurned[n.slot.Path] || inputs.Edge(n.slot.Value) != ""
		isThird := len(ch.chosen) > 1 && isRow(n.Plan) && n.ResultKey() != base.ResultKey() && isNew
		isCopy := !isNew && !computes(n.Entry, base) && !selects(n, base) && slices.Equal(n.Outcome.Hits, base.Outcome.Hits)
		// That one more ordinary value in the same place is accepted, or gets an old yes or no, shows a reader nothing.
		isAnswer := !n.Telling() || n.Focus().Value != nil && n.Focus().Value.Kind == plan.Bool
		isRepeat := isAnswer && isTurned[n.slot.Path] && inputs.Edge(n.slot.Value) == "" && slices.ContainsFunc(ch.chosen, func(old *Case) bool {
			return !hasEdge(old) && old.Entry.ResultKey() == n.ResultKey() && slices.Equal(old.Entry.Outcome.Hits, n.Outcome.Hits)
		})
		return isEcho || isCopy || isRepeat || !weighs[n.slot.Path] && !isThird || isHeavy(base.Plan) && (isIdle || n.Plan.Has(plan.Path)) || ch.evaluator.Source.Strays(n.Plan)
	})
	varied := map[string]bool{}
	for len(ch.chosen) < limits.LeastCases && len(neighbours) > 0 {
		best := slices.MaxFunc(neighbours, func(a, b neighbour) int {
			return cmp.Or(ch.novelty(a, varied)-ch.novelty(b, varied), cmp.Compare(b.Cost, a.Cost))
		})
		neighbours = slices.DeleteFunc(neighbours, func(n neighbour) bool { return n.Entry == best.Entry })
		if !ch.taken(best.Entry) && ch.accept(best.Entry, best.Entry, Extra, ch.archive.Owns) != nil {
			varied[best.slot.Path] = true
		}
	}
}

// onlyReports reports whether the target takes no argument and makes no decision, as a getter or a plain description does.
func (ch *Chooser) onlyReports() bool {
	target := ch.archive.Target
	return len(target.Callable.Params) == 0 &&
		!slices.ContainsFunc(ch.evaluator.Unit.Probes, func(probe plan.Probe) bool { return probe.Branch && probe.Scope == target.Scope })
}

// addOtherAnswer has a predicate's cases show both a yes and a no, which no branch need tell apart.
func (ch *Chooser) addOtherAnswer() {
	if len(ch.chosen) == 0 {
		return
	}
	answer := ch.chosen[0].Entry.Focus().Value
	isOther := func(e *evaluate.Entry) bool {
		other := e.Focus().Value
		return other != nil && other.Kind == plan.Bool && other.Text != answer.Text && !e.OffType
	}
	if answer == nil || answer.Kind != plan.Bool || ch.anyChosen(isOther) {
		return
	}
	candidates := ch.archive.Candidates()
	if at := slices.IndexFunc(candidates, isOther); at >= 0 && !ch.objects(candidates[at]) {
		plainest := shrink.Entry(ch.evaluator, candidates[at], ch.archive.Typical, func(e *evaluate.Entry) bool { return e.Usable() && isOther(e) })
		ch.accept(plainest, candidates[at], Extra, ch.archive.Owns)
	}
}

// onlyRewords reports whether two calls take one way, and their results have the same numbers.
func onlyRewords(e, base *evaluate.Entry) bool {
	numbers := func(entry *evaluate.Entry) (texts []string) {
		for _, check := range entry.Checks {
			oracle.Expected(check).Walk(func(v plan.Value) {
				if _, isNumber := v.Numeric(); isNumber || v.Kind == plan.Time {
					texts = append(texts, v.Text)
				}
			})
		}
		return texts
	}
	return slices.Equal(e.Outcome.Hits, base.Outcome.Hits) && slices.Equal(numbers(e), numbers(base))
}

func (ch *Chooser) neighbours(base *evaluate.Entry) (found []neighbour) {
	v := ch.evaluator
	var plans []plan.Plan
	var slots []inputs.Slot
	for _, p := range v.Source.Sweep(base.Plan) {
		if len(plans) >= limits.ExtraPlans {
			break
		}
		departures := v.Source.Departures(p, base.Plan)
		if len(departures) != 1 {
			continue
		}
		slot := departures[0].Slot
		// A blank deep inside the input shows nothing that the code has no branch for.
		isArgument := slot.Depth == 0 && slot.Step == p.Focus || slot.Depth == 1 && !isHeavy(p)
		isBlank := inputs.Edge(slot.Value) != "" || slot.Value.Kind == plan.Omit
		isDefault := slot.Default != nil && inputs.Same(*slot.Default, slot.Value)
		isOtherKind := slot.Guessed && !isBlank && departures[0].Usual.Kind != plan.Omit && slot.Value.Kind != departures[0].Usual.Kind
		if v.Source.Ordinary(slot) && !isDefault && !isOtherKind && (isArgument || !isBlank) {
			plans, slots = append(plans, p), append(slots, slot)
		}
	}
	isUnsteady := slices.ContainsFunc(base.Checks, func(check plan.Check) bool { return check.Want.Has(plan.Opaque) })
	for i, e := range v.All(plans) {
		if isUnsteady && e != nil && e.Succeeds() {
			// What differs from run to run is not the input's doing.
			e = v.Stabilize(e)
		}
		if e != nil && e.Succeeds() && !e.PinsRubbish() && !e.Plan.Has(plan.Throw) && e.Cost <= base.Cost+limits.ExtraCostAbove {
			found = append(found, neighbour{e, slots[i]})
		}
	}
	return found
}

// computes reports whether an entry's result has a part that is neither in the base's nor copied from its own input.
func computes(e, base *evaluate.Entry) bool {
	if onlyEmbeds(e, base) {
		return false
	}
	known := map[string]bool{}
	note := func(v plan.Value) { known[v.Text] = true }
	e.Plan.Walk(note)
	for _, check := range base.Checks {
		oracle.Expected(check).Walk(note)
	}
	if !slices.Equal(e.Outcome.Hits, base.Outcome.Hits) && e.ResultKey() != base.ResultKey() {
		return true
	}
	return slices.ContainsFunc(e.Checks, func(check plan.Check) bool {
		// A reader's own work is not the function's.
		isRead := check.Step > e.Plan.Focus && oracle.Shows(check, given(e.Plan))
		return !isRead && oracle.Expected(check).Any(func(v plan.Value) bool { return v.Text != "" && !known[v.Text] })
	})
}

// selects reports whether a function picks from a list that it is given, and picks something else from a neighbour's.
func selects(n neighbour, base *evaluate.Entry) bool {
	result := n.Focus().Value
	isPart := result != nil && n.slot.Value.Kind == plan.List && !inputs.Alike(n.slot.Value, *result)
	return isPart && isRow(n.Plan) && n.slot.Depth == 0 && n.ResultKey() != base.ResultKey()
}

// onlyEmbeds reports whether two calls take one way, and their results are the same texts around their own inputs.
func onlyEmbeds(e, base *evaluate.Entry) bool {
	var copied []string
	plan.Value{Items: []plan.Value{given(e.Plan), given(base.Plan)}}.Walk(func(v plan.Value) {
		if v.Kind == plan.String && v.Text != "" || v.Kind == plan.Int {
			copied = append(copied, v.Text)
		}
	})
	slices.SortStableFunc(copied, func(a, b string) int { return len(b) - len(a) })
	frame := func(entry *evaluate.Entry) (texts []string) {
		for _, check := range entry.Checks {
			oracle.Expected(check).Walk(func(v plan.Value) {
				for _, input := range copied {
					if v.Kind == plan.String {
						v.Text = strings.ReplaceAll(v.Text, input, "")
					}
				}
				texts = append(texts, v.Text)
			})
		}
		return texts
	}
	hasFrame := slices.ContainsFunc(frame(base), func(text string) bool { return text != "" })
	return hasFrame && slices.Equal(e.Outcome.Hits, base.Outcome.Hits) && slices.Equal(frame(e), frame(base))
}

// novelty ranks what a neighbour would add to the chosen cases.
func (ch *Chooser) novelty(n neighbour, varied map[string]bool) int {
	isNew := []bool{
		!ch.anyChosen(func(old *evaluate.Entry) bool { return old.ResultKey() == n.ResultKey() }),
		!ch.anyChosen(func(old *evaluate.Entry) bool { return slices.Equal(old.Outcome.Hits, n.Outcome.Hits) }),
		n.slot.Step == n.Plan.Focus,
		!varied[n.slot.Path],
		inputs.Edge(n.slot.Value) != "" && !slices.ContainsFunc(ch.chosen, hasEdge),
	}
	rank := 0
	for _, is := range isNew {
		rank *= 2
		if is {
			rank++
		}
	}
	return rank
}

func hasEdge(c *Case) bool {
	p := c.Entry.Plan
	return slices.ContainsFunc(p.Steps[p.Focus].Args, func(v plan.Value) bool { return inputs.Edge(v) != "" })
}
