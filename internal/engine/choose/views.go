package choose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/door"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// A view shows far more than a test should list. The first case has what matters most, and each other what its move changes.

func (d atDoor) addViews() {
	steady := map[*evaluate.Entry]*evaluate.Entry{}
	stable := func(e *evaluate.Entry) *evaluate.Entry {
		if _, isKnown := steady[e]; !isKnown {
			steady[e] = d.withoutHeaders(d.evaluator.Stabilize(e))
		}
		return steady[e]
	}
	happy := stable(d.tour.Happy)
	if happy == nil || happy.PinsRubbish() {
		return
	}
	if !isAtRest(happy) {
		d.addView(happy, firstSights(happy), Typical, door.Variant{})
	}
	variants := slices.DeleteFunc(slices.Clone(d.tour.Variants), func(v door.Variant) bool { return !v.Entry.Succeeds() || d.withoutHeaders(v.Entry).PinsRubbish() })
	told := map[uint64]bool{}
	for _, v := range variants {
		last := v.Moves[len(v.Moves)-1]
		changes := changesFrom(v.From, v.Entry, happy, last.Kind)
		if len(changes) == 0 || told[keyOf(changes)] || !d.hasRoomFor(v) || d.evaluator.Meter.OutOfTime() && len(d.chosen) > d.first+1 {
			continue
		}
		isFurther := len(d.newProbes(v.Entry, d.archive.Owns)) > 0
		if !isFurther && staysInAPart(v, changes) {
			continue
		}
		isShown := last.Kind == door.Option && len(v.Moves) == 1 && (len(changes) == 1 || last.Slot.Value.Kind == plan.Bool || strings.HasPrefix(last.When, "with "))
		isEmpty := last.Kind == door.Rows && len(v.Moves) == 1 && d.evaluator.Unit.Callables[happy.Plan.Steps[happy.Plan.Focus].Call].Door.Kind == plan.View
		if !isFurther && !isEmpty && last.Kind != door.Act && (!isShown || !d.spends(ration{door.Option, limits.OptionCases})) {
			continue
		}
		e, from := stable(d.tour.WithoutSpareAnswers(v.Entry)), stable(v.From)
		if e == nil || from == nil {
			continue
		}
		if changes = changesFrom(from, e, happy, last.Kind); len(changes) > 0 && !told[keyOf(changes)] {
			told[keyOf(changes)] = true
			d.addView(e, changes, Branch, v)
		}
	}
	cases := slices.Clone(d.chosen[d.first:])
	d.chosen = append(d.chosen[:d.first], slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return onlyLeadsUp(c, cases) })...)
}

// withoutHeaders returns an entry, which may be nil, that leaves open the headers of its requests. Those are the work of a client that all views share.
func (d atDoor) withoutHeaders(e *evaluate.Entry) *evaluate.Entry {
	if e == nil {
		return nil
	}
	blurred := *e
	blurred.Checks = slices.Clone(e.Checks)
	for i, check := range e.Checks {
		isRequest := slices.ContainsFunc(e.Plan.Mocks, func(mock plan.Field) bool {
			return mock.Value.Text == check.Name && d.evaluator.Unit.Dependency(mock.Name).HTTP
		})
		if !isRequest {
			continue
		}
		blurred.Checks[i].Calls = slices.Clone(check.Calls)
		for j, call := range check.Calls {
			blurred.Checks[i].Calls[j].Args = call.Arguments().Rewrite(func(v plan.Value) plan.Value {
				if at := slices.IndexFunc(v.Fields, func(f plan.Field) bool { return f.Name == "headers" }); at >= 0 {
					v.Fields = slices.Clone(v.Fields)
					v.Fields[at].Value = plan.Value{Kind: plan.Opaque}
				}
				return v
			}).Items
		}
	}
	return &blurred
}

// staysInAPart reports whether a user goes on inside what another component has opened, and neither sends a form nor sets off a call.
func staysInAPart(v door.Variant, changes []plan.Check) bool {
	args := v.Entry.Plan.Steps[v.Entry.Plan.Focus].Args
	actions := args[len(args)-1].Items
	return len(actions) > 1 && !slices.ContainsFunc(actions, func(action plan.Value) bool { return action.Name == plan.Submit || action.Name == plan.Invokes }) &&
		!slices.ContainsFunc(changes, func(c plan.Check) bool { return len(c.Calls) > 0 })
}

// onlyLeadsUp reports whether a case shows no more than that the controls are there which another goes on to use.
func onlyLeadsUp(c *Case, all []*Case) bool {
	actions := func(of *Case) []plan.Value { args := of.Plan.Steps[of.Plan.Focus].Args; return args[len(args)-1].Items }
	return slices.ContainsFunc(all, func(other *Case) bool {
		own, more := actions(c), actions(other)
		if len(more) <= len(own) || !inputs.Same(plan.Value{Items: own}, plan.Value{Items: more[:len(own)]}) || len(c.Contrasts) > len(own) {
			return false
		}
		opens := slices.ContainsFunc(c.Entry.Checks, door.IsDialog)
		return !slices.ContainsFunc(c.Entry.Checks, func(check plan.Check) bool {
			sight, _ := plan.SightOf(check.Name)
			isUsed := slices.ContainsFunc(more, func(action plan.Value) bool { return action.Text == check.Name })
			isFrame := opens && (door.IsDialog(check) || sight.Role == "heading" || sight.Role == "button")
			return sight.By == plan.ByMember || len(check.Want.Fields) != 1 || !isUsed && !isFrame
		})
	})
}

// isAtRest reports whether a hook only says that it has not been asked to do anything yet.
func isAtRest(e *evaluate.Entry) bool {
	return !slices.ContainsFunc(e.Checks, func(c plan.Check) bool { return oracle.Telling(c) && c.Want.Text != "idle" })
}

func (d atDoor) addView(e *evaluate.Entry, checks []plan.Check, role Role, v door.Variant) {
	trimmed := *e
	// What a view shows proves that it has asked, unless it asks for something in particular.
	trimmed.Checks = slices.DeleteFunc(checks, func(c plan.Check) bool {
		isRead := strings.HasPrefix(d.evaluator.Unit.RequestOf(e.Plan, c), "GET ")
		return isRead && (len(c.Calls) != 1 || len(c.Calls[0].Args) == 0 || d.tour.Loaded(e) == "")
	})
	if slices.ContainsFunc(trimmed.Checks, oracle.Telling) {
		d.describe(d.record(&trimmed, role, d.archive.Owns), v)
	}
}

func keyOf(checks []plan.Check) uint64 {
	all := plan.Value{}
	for _, c := range checks {
		all.Fields = append(all.Fields, plan.Field{Name: c.Name, Value: oracle.Expected(c)})
	}
	return inputs.ValueKey(all)
}

// firstSights returns the checks of what a view shows at first: what it was given, and then its headings and controls.
func firstSights(e *evaluate.Entry) []plan.Check {
	checks := slices.DeleteFunc(slices.Clone(e.Checks), func(c plan.Check) bool { return c.Kind == plan.Called && len(c.Calls) == 0 })
	for i, c := range checks {
		checks[i] = withoutUsualStates(c, plan.Value{})
	}
	return mostTelling(e, checks, limits.FirstSights)
}

// mostTelling keeps some number of checks, in their order.
func mostTelling(e *evaluate.Entry, checks []plan.Check, most int) []plan.Check {
	rank := func(c plan.Check) int {
		sight, isSight := plan.SightOf(c.Name)
		switch {
		case !isSight, oracle.Shows(plan.Check{Want: plan.Value{Items: []plan.Value{plan.Str(sight.Name), c.Want}}}, given(e.Plan)):
			return 0
		case sight.By != plan.ByText:
			return 1
		}
		return 2
	}
	best := slices.SortedStableFunc(slices.Values(checks), func(a, b plan.Check) int { return cmp.Compare(rank(a), rank(b)) })
	best = best[:min(len(best), most)]
	return slices.DeleteFunc(checks, func(c plan.Check) bool { return !slices.ContainsFunc(best, c.SameSubject) })
}

// withoutUsualStates leaves out of a check the states that a thing had before, or that go without saying if it was not there.
func withoutUsualStates(c plan.Check, before plan.Value) plan.Check {
	if sight, isSight := plan.SightOf(c.Name); isSight && sight.By != plan.ByMember {
		c.Want.Fields = slices.DeleteFunc(slices.Clone(c.Want.Fields), func(state plan.Field) bool {
			old, wasKnown := plan.Lookup(before.Fields, state.Name)
			isOwnClass := strings.HasPrefix(state.Name, plan.ClassState) && before.Kind == ""
			return isOwnClass || state.Name != "count" && (wasKnown && inputs.Same(old, state.Value) || !wasKnown && inputs.Blank(state.Value))
		})
	}
	return c
}

// IsWorded reports whether a check is of a thing that goes by words, or by its role alone.
func IsWorded(c plan.Check) bool {
	sight, _ := plan.SightOf(c.Name)
	return sight.Name == "" || strings.ContainsFunc(sight.Name, unicode.IsLetter)
}

func isTyped(e *evaluate.Entry, text string) bool {
	return e.Plan.Any(func(v plan.Value) bool { return v.Name == plan.Enter && len(v.Items) == 1 && v.Items[0].Text == text })
}

// changesFrom returns the checks of what is new in an entry, of what has changed, and of some of what is gone.
func changesFrom(before, e, first *evaluate.Entry, move door.MoveKind) (changes []plan.Check) {
	for _, c := range e.Checks {
		at := slices.IndexFunc(before.Checks, c.SameSubject)
		switch {
		case at < 0 && oracle.Telling(c):
			changes = append(changes, withoutUsualStates(c, plan.Value{}))
		case at >= 0 && !inputs.Same(oracle.Expected(c), oracle.Expected(before.Checks[at])):
			// A thing that has only lost a class has nothing new to assert.
			if news := withoutUsualStates(c, before.Checks[at].Want); len(news.Want.Fields) != 1 || !oracle.Matches(news.Want, before.Checks[at].Want) {
				changes = append(changes, news)
			}
		}
	}
	if slices.ContainsFunc(changes, func(c plan.Check) bool { return len(c.Calls) > 0 }) {
		// The buttons that come with a notice, and what the user has just typed, are not what a call is about.
		changes = slices.DeleteFunc(changes, func(c plan.Check) bool {
			sight, _ := plan.SightOf(c.Name)
			value, _ := plan.Lookup(c.Want.Fields, "value")
			return sight.Role == "button" && door.Part(first, c.Name).Kind == "" || isTyped(e, value.Text)
		})
	}
	if at := slices.IndexFunc(before.Checks, func(c plan.Check) bool { return door.IsDialog(c) && door.Part(e, c.Name).Kind == "" }); at >= 0 {
		// What only shows again now that it has closed is no news.
		changes = slices.DeleteFunc(changes, func(c plan.Check) bool { return c.Kind == plan.Answers && oracle.Pass([]plan.Check{c}, first.Outcome) })
		closed := plan.Check{Kind: plan.Answers, Step: e.Plan.Focus, Name: before.Checks[at].Name, Want: plan.Value{Kind: plan.Null}}
		return append(mostTelling(e, changes, limits.ChangedSights), closed)
	}
	changes = mostTelling(e, changes, limits.ChangedSights)
	// What opens on top of the rest hides all of that.
	if move == door.Act && slices.ContainsFunc(changes, func(c plan.Check) bool { return c.Kind == plan.Answers }) {
		return changes
	}
	var gone []plan.Check
	for _, c := range before.Checks {
		sight, isSight := plan.SightOf(c.Name)
		if isSight && sight.By != plan.ByMember && sight.By != plan.ByTitle && door.Part(e, c.Name).Kind == "" {
			gone = append(gone, plan.Check{Kind: plan.Answers, Step: e.Plan.Focus, Name: c.Name, Want: plan.Value{Kind: plan.Null}})
		}
	}
	// A bare number that is gone has mostly only been counted on.
	if worded := slices.DeleteFunc(slices.Clone(gone), func(c plan.Check) bool { return !IsWorded(c) }); len(worded) > 0 {
		gone = worded
	}
	return append(changes, mostTelling(before, gone, max(1, limits.GoneSights-len(changes)))...)
}
