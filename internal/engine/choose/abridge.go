package choose

import (
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// abridge has a case spell out a large object only once: where the happy path first gives one.
// Of the others it asserts what tells them apart, unless a mutant shows in the rest.
func (d atDoor) abridge(c *Case) {
	isBody := func(check plan.Check) bool { return check.Kind == plan.Answers && check.Name == plan.BodyPart }
	at := slices.IndexFunc(c.Entry.Checks, isBody)
	if at < 0 || c.Fails() {
		return
	}
	checks, isSpelled := slices.Clone(c.Entry.Checks), c.Role != Typical
	var usual plan.Value
	if happy := d.chosen[d.first].Entry.Checks; isSpelled && slices.ContainsFunc(happy, isBody) {
		usual = happy[slices.IndexFunc(happy, isBody)].Want
	}
	checks[at].Want = brief(checks[at].Want, usual, given(c.Entry.Plan), &isSpelled)
	if !oracle.Telling(checks[at]) {
		checks = slices.Delete(checks, at, at+1)
	}
	if failOnAll(checks, d.mutated(c)) {
		c.Entry.Checks = checks
	}
}

var asUsual = plan.Value{Kind: plan.Opaque, Name: plan.AsUsual}

func brief(v, usual, input plan.Value, isSpelled *bool) plan.Value {
	v.Items = slices.Clone(v.Items)
	isLarge := v.Kind == plan.Map && len(v.Items)/2 > limits.SmallResult
	if isLarge && !*isSpelled {
		*isSpelled = true
		return v
	}
	isNamed := false
	for i, item := range v.Items {
		var old plan.Value
		if v.Kind == plan.Map && len(usual.Items) == len(v.Items) {
			old = usual.Items[i]
		}
		isGiven := item.Kind == plan.String && oracle.Shows(plan.Check{Want: item}, input)
		switch {
		case v.Kind == plan.Map && i%2 == 0:
		case !isLarge && (old.Kind == "" || !inputs.Same(item, old) || len(item.Items) == 0):
			v.Items[i] = brief(item, old, input, isSpelled)
		case old.Kind != "" && !inputs.Same(item, old) && len(item.Items) == 0:
		case old.Kind == "" && isGiven && !isNamed:
			isNamed = true
		default:
			v.Items[i] = asUsual
		}
	}
	return v
}
