package choose

import (
	"slices"
	"strconv"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// trimMembers leaves out those members of a fake or a record that no case turns out to need. A guessed fake holds all that
// any code does with such an object, and a borrowed record all that some other test was about.
func (ch *Chooser) trimMembers() {
	var paths []string
	for _, c := range ch.chosen {
		paths = append(paths, ch.evaluator.Source.SpareMembers(c.Entry.Plan)...)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	for _, path := range paths[:min(len(paths), limits.TrimmedMembers)] {
		if ch.evaluator.Runner.Overdue() {
			return
		}
		trimmed := make([]*evaluate.Entry, len(ch.chosen))
		for i, c := range ch.chosen {
			if trimmed[i] = ch.without(c, path); trimmed[i] == nil {
				break
			}
		}
		if slices.Contains(trimmed, nil) {
			continue
		}
		for i, c := range ch.chosen {
			c.Entry = trimmed[i]
		}
	}
}

// without returns a case's entry less one member, or nil if that would change what it shows.
func (ch *Chooser) without(c *Case, path string) *evaluate.Entry {
	p, found := ch.evaluator.Source.WithoutMember(c.Entry.Plan, path)
	if !found {
		return c.Entry
	}
	return ch.asGood(c, p)
}

// asGood returns the entry of another plan, if that takes a case's way through the code, passes its checks and kills its mutants.
func (ch *Chooser) asGood(c *Case, p plan.Plan) *evaluate.Entry {
	e := ch.evaluator.AsIs(p)
	if !e.Usable() || !slices.Equal(e.Outcome.Hits, c.Entry.Outcome.Hits) || !oracle.Pass(c.Entry.Checks, e.Outcome) {
		return nil
	}
	e.Checks, e.Documented, e.Borrowed = c.Entry.Checks, c.Entry.Documented, c.Entry.Borrowed
	if len(ch.ledger.tester.Killed(&e.Test, c.mutants)) < len(c.mutants) {
		return nil
	}
	return e
}

// followFirst gives a case the first one's value wherever its own makes no difference.
func (ch *Chooser) followFirst(c *Case) {
	first := ch.chosen[0].Entry.Plan
	if c == ch.chosen[0] || c.Role == Extra || c.Role == Edge {
		// The input of such a case is its point.
		return
	}
	for i, tries := 0, 0; tries < limits.Contrasts; tries++ {
		departures := ch.evaluator.Source.Departures(c.Entry.Plan, first)
		if i >= len(departures) || len(departures) == 1 {
			return
		}
		p, fits := ch.evaluator.Source.Tidy(departures[i].Undone())
		if fits && len(departures[i].Usual.Parts()) == 0 {
			if e := ch.asGood(c, p); e != nil {
				c.Entry = e
				continue
			}
		}
		i++
	}
}

// pruneConstants spares the reader those fields of a large result that the function has no part in:
// no input bears on them, and no mutant shows in them.
func (ch *Chooser) pruneConstants(c *Case) {
	result := c.Entry.Checks[0]
	if result.Kind != plan.Returns || result.Step != c.Entry.Plan.Focus || countFields(result.Want) <= limits.SmallResult {
		return
	}
	varying, input, mutated := ch.varyingFields(), given(c.Entry.Plan), ch.mutated(c)
	trimmed := *c.Entry
	eachField(result.Want, "", func(path string, holder, field plan.Value) {
		isNeeded := oracle.Shows(plan.Check{Want: field}, input) || varying[path] && !inputs.Blank(field)
		if isNeeded || !ch.isPartial(holder) {
			return
		}
		checks := slices.Clone(trimmed.Checks)
		checks[0].Want = withoutField(checks[0].Want, "", path)
		if failOnAll(checks, mutated) {
			trimmed.Checks = checks
		}
	})
	c.Entry = &trimmed
}

// abridge has a later case assert of a large record or mapping only the few entries in which it differs from the first case's.
func (ch *Chooser) abridge(c *Case) {
	usual, result := ch.chosen[0].Entry.Checks[0], c.Entry.Checks[0]
	want, size := result.Want, len(result.Want.Fields)+len(result.Want.Items)/2
	isLarge := (want.Kind == plan.Record || want.Kind == plan.Map && ch.evaluator.Unit.Dynamic) && size > limits.SmallResult
	if c == ch.chosen[0] || !isLarge || result.Kind != plan.Returns || usual.Want.Kind != want.Kind || len(usual.Want.Parts()) != len(want.Parts()) {
		return
	}
	want.Items, want.Fields = slices.Clone(want.Items), slices.Clone(want.Fields)
	differing := size
	spare := func(part *plan.Value, old plan.Value) {
		if inputs.Same(*part, old) {
			*part, differing = plan.Value{Kind: plan.Opaque, Name: plan.AsUsual}, differing-1
		}
	}
	for i, f := range want.Fields {
		old, _ := plan.Lookup(usual.Want.Fields, f.Name)
		spare(&want.Fields[i].Value, old)
	}
	for i := 1; i < len(want.Items) && inputs.Same(want.Items[i-1], usual.Want.Items[i-1]); i += 2 {
		spare(&want.Items[i], usual.Want.Items[i])
	}
	abridged := *c.Entry
	abridged.Checks = slices.Clone(abridged.Checks)
	abridged.Checks[0].Want = want
	if differing > 0 && differing <= limits.Fields && failOnAll(abridged.Checks, ch.mutated(c)) {
		c.Entry = &abridged
	}
}

// isPartial reports whether a test asserts a value's fields one by one, and so can leave some out.
func (ch *Chooser) isPartial(v plan.Value) bool {
	hasNoLiteral := func(part plan.Value) bool {
		return part.Kind == plan.Opaque || part.Kind == plan.Object || part.Kind == plan.Time && part.Name != ""
	}
	return v.Kind == plan.Object || !ch.evaluator.Unit.Dynamic && v.Kind == plan.Record && v.Any(hasNoLiteral)
}

// varyingFields returns the paths of the fields in which the function's results differ.
func (ch *Chooser) varyingFields() map[string]bool {
	first, varying := map[string]uint64{}, map[string]bool{}
	for _, e := range ch.archive.Candidates() {
		if result := e.Focus().Value; result != nil && e.Failure == "" {
			eachField(*result, "", func(path string, _, field plan.Value) {
				key := inputs.ValueKey(field)
				if _, known := first[path]; !known {
					first[path] = key
				}
				varying[path] = varying[path] || first[path] != key
			})
		}
	}
	return varying
}

func countFields(v plan.Value) (count int) {
	v.Walk(func(part plan.Value) { count += len(part.Fields) })
	return count
}

// eachField visits the fields at every depth of a value, the outer ones first.
func eachField(v plan.Value, at string, visit func(path string, holder, field plan.Value)) {
	for i, item := range v.Items {
		eachField(item, at+"/"+strconv.Itoa(i), visit)
	}
	for _, f := range v.Fields {
		visit(at+"/"+f.Name, v, f.Value)
		eachField(f.Value, at+"/"+f.Name, visit)
	}
}

// withoutField returns a value that asserts nothing of the field at a path.
func withoutField(v plan.Value, at, path string) plan.Value {
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = withoutField(item, at+"/"+strconv.Itoa(i), path)
	}
	for i, f := range v.Fields {
		switch {
		case at+"/"+f.Name != path:
			v.Fields[i].Value = withoutField(f.Value, at+"/"+f.Name, path)
		case v.Kind == plan.Object:
			v.Fields = slices.Delete(v.Fields, i, i+1)
			return v
		default:
			v.Fields[i].Value = plan.Value{Kind: plan.Opaque}
		}
	}
	return v
}

// assertUntouched has a case in which the function does nothing say so of the argument that it changes in others.
func (ch *Chooser) assertUntouched(c *Case) {
	e := *c.Entry
	if c.Fails() || len(c.Idle) < len(e.Checks) {
		return
	}
	step := e.Plan.Steps[e.Plan.Focus]
	for i, param := range ch.evaluator.Unit.Callables[step.Call].Params {
		changesIt := func(other *evaluate.Entry) bool {
			return slices.ContainsFunc(other.Checks, func(check plan.Check) bool { return check.Kind == plan.Changes && check.Name == param.Name })
		}
		want, isPlain := inputs.AsResult(step.Args[i])
		if !isPlain || !ch.anyChosen(changesIt) {
			continue
		}
		e.Checks = []plan.Check{{Kind: plan.Changes, Step: e.Plan.Focus, Name: param.Name, Want: want, Untouched: true}}
		if failOnAll(e.Checks, ch.mutated(c)) {
			c.Entry = ch.withoutIdleSteps(&e, e.Checks)
		}
		return
	}
}

// readAsFirst has a case read back the same few things as the first, where it read only some of them. The two can then share a table.
func (ch *Chooser) readAsFirst(c *Case) {
	first, p := ch.chosen[0].Entry, c.Entry.Plan
	sameCall := func(a, b plan.Step) bool { return a.Call == b.Call }
	isAlike := p.Focus == first.Plan.Focus && slices.EqualFunc(p.Steps[:p.Focus+1], first.Plan.Steps[:p.Focus+1], sameCall)
	if !isAlike || c.Fails() || isHeavy(p) || len(c.Entry.Checks) >= len(first.Checks) || len(first.Checks) > limits.Fields {
		return
	}
	readers := first.Plan.Steps[p.Focus+1:]
	isOwn := func(step plan.Step) bool {
		return !slices.ContainsFunc(readers, func(reader plan.Step) bool { return inputs.SameStep(step, reader) })
	}
	if len(readers) == 0 || slices.ContainsFunc(p.Steps[p.Focus+1:], isOwn) || slices.ContainsFunc(readers, func(step plan.Step) bool { return len(step.Args) > 0 }) {
		return
	}
	p.Steps = slices.Concat(p.Steps[:p.Focus+1], readers)
	e := ch.evaluator.AsIs(p)
	if e.Usable() {
		e = ch.evaluator.Stabilize(e)
	}
	if e == nil || !e.Usable() || e.PinsRubbish() {
		return
	}
	even := *e
	even.Checks = slices.DeleteFunc(slices.Clone(e.Checks), func(check plan.Check) bool { return !slices.ContainsFunc(first.Checks, check.SameSubject) })
	even.Documented, even.Borrowed = c.Entry.Documented, c.Entry.Borrowed
	if len(even.Checks) == len(first.Checks) && even.CallKey() == c.Entry.CallKey() && ch.killsAll(&even, c.mutants) {
		c.Entry = &even
	}
}
