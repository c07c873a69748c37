package choose

import (
	"slices"
	"strings"

	"assay/internal/engine/door"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// What a case at a door asserts, beside or in place of the oracle's checks.

// isNoise reports whether a check repeats another, or says that something is not done which the happy path does not do either.
func (d atDoor) isNoise(e *evaluate.Entry, check plan.Check) bool {
	if isState, isChanged := door.StateOf(e, check); isState {
		return !isChanged && !slices.ContainsFunc(d.tour.Happy.Checks, func(usual plan.Check) bool {
			_, changesIt := door.StateOf(d.tour.Happy, usual)
			return usual.Name == check.Name && changesIt && !inputs.Same(usual.Want, check.Want)
		})
	}
	if strings.HasPrefix(check.Name, plan.HeaderPart) && len(d.chosen) > d.first+1 {
		// The happy path has shown it, or it only goes with the body.
		return check.Name == plan.HeaderPart+"Content-Type" || inputs.Same(door.Part(d.tour.Happy, check.Name), check.Want)
	}
	if check.Kind == plan.Stores && !check.Untouched && len(d.chosen) > d.first+1 && d.evaluator.Unit.Callables[e.Plan.Steps[e.Plan.Focus].Call].Door.Method == "GET" {
		// What a page notes of each visit is not what this case is about.
		return slices.ContainsFunc(d.chosen[d.first].Entry.Checks, func(usual plan.Check) bool { return usual.Name == check.Name })
	}
	if check.Kind == plan.Called && len(check.Calls) > 0 {
		// The happy path has shown how it asks a store.
		isQuery := !door.DoesWork(check.Name) || !door.Stores(check.Name) && door.Part(e, plan.StatusPart).Kind == "" && len(e.Plan.Mocks) == 0
		// If a write finds nothing to change, only the result is news.
		isQuery = isQuery || door.Part(e, plan.BodyPart).Kind == plan.Null && !oracle.Nothing(door.Part(d.tour.Happy, plan.BodyPart))
		hasResult := slices.ContainsFunc(e.Checks, func(other plan.Check) bool { return other.Kind != plan.Called })
		return isEchoed(e, check) || isQuery && hasResult && len(d.chosen) > d.first+1 && oracle.Pass([]plan.Check{check}, d.tour.Happy.Outcome)
	}
	isVoid := check.Kind == plan.Returns && oracle.Nothing(check.Want) && oracle.Nothing(door.Part(d.tour.Happy, plan.BodyPart)) && len(e.Checks) > 1 && d.evaluator.Unit.Callables[e.Plan.Steps[e.Plan.Focus].Call].Fallible == 0
	return isVoid || check.Kind == plan.Called && len(check.Calls) == 0 && !d.archive.Called[check.Name]
}

// withExcerpts returns an entry's checks, in which a page is also searched for what sets it apart.
func (d atDoor) withExcerpts(e *evaluate.Entry, refuses bool) []plan.Check {
	checks := slices.Clone(e.Checks)
	for i, check := range checks {
		if check.Want.Kind != plan.Page {
			continue
		}
		page, want := door.Part(e, check.Name), check.Want
		if refuses {
			// A form shows again what was sent, and a page of errors what any page does.
			want.Items = want.Items[:min(len(want.Items), 1)]
		}
		for _, line := range d.news(e, page) {
			want = oracle.WithText(want, line)
		}
		if order := d.tour.Order(e); len(order) > 1 {
			want.Items = slices.DeleteFunc(slices.Clone(want.Items), func(text plan.Value) bool { return slices.Contains(order[:2], text.Text) })
			want.Items = append(want.Items, plan.Value{Kind: plan.List, Items: []plan.Value{plan.Str(order[0]), plan.Str(order[1])}})
		}
		for _, text := range d.tour.Passed(e) {
			want.Fields = append(want.Fields, plan.Field{Name: text})
		}
		checks[i].Want = want
	}
	return checks
}

// news returns the lines of a page that no other page of its heading has, among those that the target gave for other reasons.
func (d atDoor) news(e *evaluate.Entry, page plan.Value) (lines []string) {
	if e == d.tour.Happy {
		return nil
	}
	at := slices.IndexFunc(d.chosen, func(c *Case) bool {
		other := door.Part(c.Entry, plan.BodyPart)
		return c.Role == Typical && other.Kind == plan.Page && len(other.Items) > 0 && inputs.Same(other.Items[0], page.Items[0])
	})
	if at < 0 {
		return nil
	}
	for _, line := range page.Items {
		isSent := e.Plan.Any(func(v plan.Value) bool { return v.Text == line.Text })
		if !isSent && !oracle.Displays(door.Part(d.chosen[at].Entry, plan.BodyPart), line.Text) {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

// untouched returns checks that a refused request has not done what the happy path does to the store.
func (d atDoor) untouched(e *evaluate.Entry, last door.Move) (checks []plan.Check) {
	happy := d.tour.Happy
	for _, done := range happy.Checks {
		table, row, isRow := plan.SplitStored(done.Name)
		isIdle := func(v plan.Value) bool { return v.Kind == plan.Func && v.Text == done.Name && v.Idle }
		if len(done.Calls) > 0 && e.Plan.Any(isIdle) && !slices.ContainsFunc(e.Checks, done.SameSubject) {
			checks = append(checks, plan.Check{Kind: plan.Called, Step: e.Plan.Focus, Name: done.Name})
		}
		if done.Kind != plan.Stores || len(checks) > 0 {
			continue
		}
		name := table
		if row >= 0 {
			name = plan.GivenRow(table, d.tour.Counterpart(happy.Plan, row, e.Plan))
		}
		now, isKnown := plan.Lookup(e.Outcome.Stored, name)
		if row >= 0 {
			now.Fields = slices.DeleteFunc(slices.Clone(now.Fields), func(f plan.Field) bool {
				wanted, isChanged := plan.Lookup(done.Want.Fields, f.Name)
				return !isChanged || f.Value.Kind == plan.Opaque || inputs.Same(wanted, f.Value)
			})
		}
		// That a row which is not there stays away says nothing.
		isVacuous := !isRow && len(now.Items) == 0 || row >= 0 && len(now.Fields) == 0 || last.Kind == door.Link && row >= 0 && last.Slot.Value.Kind == plan.Var
		if isKnown && !isVacuous {
			checks = append(checks, plan.Check{Kind: plan.Stores, Step: e.Plan.Focus, Name: name, Want: now, Untouched: true})
		}
	}
	return checks
}

// markPresent returns a stable entry's checks, in which a column that got its first value is at least said to have one.
func markPresent(e *evaluate.Entry) []plan.Check {
	checks := slices.Clone(e.Checks)
	for i, check := range checks {
		before, _ := plan.Lookup(e.Outcome.Held, check.Name)
		checks[i].Want.Fields = slices.Clone(check.Want.Fields)
		for j, column := range check.Want.Fields {
			if old, _ := plan.Lookup(before.Fields, column.Name); check.Kind == plan.Stores && column.Value.Kind == plan.Opaque && old.Kind == plan.Null {
				checks[i].Want.Fields[j].Value.Name = plan.Present
			}
		}
	}
	return checks
}

// withIdleMock returns a refusal in which the last collaborator that the happy path sets to work is there, to be seen left alone.
func (d atDoor) withIdleMock(e *evaluate.Entry) *evaluate.Entry {
	happy := d.tour.Happy
	for _, call := range slices.Backward(happy.Outcome.Calls) {
		isCalled := func(v plan.Value) bool { return v.Kind == plan.Func && v.Text == call.Label }
		at := slices.IndexFunc(happy.Plan.Mocks, func(mock plan.Field) bool { return isCalled(mock.Value) })
		if at < 0 || e.Plan.Any(isCalled) || len(e.Outcome.Calls) > 0 || !door.DoesWork(call.Label) {
			continue
		}
		mock, guarded := happy.Plan.Mocks[at], *e
		mock.Value.Idle = true
		guarded.Plan.Mocks = append(slices.Clone(e.Plan.Mocks), mock)
		return &guarded
	}
	return e
}

// isEchoed reports whether a check is of a fake that hands back what it is given, and that then goes to another.
func isEchoed(e *evaluate.Entry, check plan.Check) bool {
	echoes := e.Plan.Any(func(v plan.Value) bool {
		return v.Text == check.Name && len(v.Items) == 1 && v.Items[0].Kind == plan.Echo
	})
	at := slices.IndexFunc(e.Outcome.Calls, func(call plan.Call) bool { return call.Label == check.Name })
	return echoes && at >= 0 && slices.ContainsFunc(e.Outcome.Calls[at+1:], func(later plan.Call) bool {
		return inputs.Same(later.Arguments(), e.Outcome.Calls[at].Arguments())
	})
}
