package evaluate

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// judgeOrRepair returns a plan's entry, or else nil and a better plan to run in its place.
func (v *Evaluator) judgeOrRepair(p plan.Plan, o plan.Outcome, mayRepair bool) (*Entry, plan.Plan) {
	if !mayRepair || o.Fatal() {
		return v.Judge(p, o), p
	}
	if repaired, ok := v.repair(p, o); ok {
		return nil, repaired
	}
	// What the plan did here is in order. That leaves what it could do elsewhere.
	e := v.Judge(p, o)
	if guarded, ok := v.WithMocks(p, e.Guards...); ok {
		return nil, guarded
	}
	return e, p
}

// repair mends the first thing that an outcome shows to be wrong with its plan.
func (v *Evaluator) repair(p plan.Plan, o plan.Outcome) (plan.Plan, bool) {
	if mocked, ok := v.WithMocks(p, o.Used...); ok {
		return mocked, true
	}
	for _, effect := range o.Effects {
		if aimed, ok := v.aimAtTempFolder(p, effect); ok {
			return aimed, true
		}
		if aimed, ok := v.aimAtServer(p, effect); ok {
			return aimed, true
		}
		if effect.Through == "" {
			continue
		}
		if mocked, ok := v.WithMocks(p, effect.Through); ok {
			return mocked, true
		}
	}
	last := len(o.Steps) - 1
	afterFocus := last > p.Focus && last < len(p.Steps)
	if afterFocus && (o.Steps[last].Thrown != nil || o.Status != "") {
		// A step that only reads the state has failed, and the test can do without it.
		return inputs.WithoutStep(p, last)
	}
	if p.HasLoop() && o.Status == "" {
		return withoutBulkyReader(p, o)
	}
	return p, false
}

// withoutBulkyReader drops a step that reads back all that a loop has put in, if another shows the state in brief.
func withoutBulkyReader(p plan.Plan, o plan.Outcome) (plan.Plan, bool) {
	bulky, hasBrief := -1, false
	for i := p.Focus; i < min(len(o.Steps), len(p.Steps)); i++ {
		result, parts := o.Steps[i].Value, 0
		if result == nil || result.Kind == plan.Opaque || oracle.Nothing(*result) {
			continue
		}
		result.Walk(func(plan.Value) { parts++ })
		if parts <= limits.LoopResult {
			hasBrief = true
		} else if i > p.Focus {
			bulky = i
		}
	}
	if bulky < 0 || !hasBrief {
		return p, false
	}
	return inputs.WithoutStep(p, bulky)
}

// WithMocks returns a plan with the plain mocks of some dependencies, and reports
// whether any was new to it.
func (v *Evaluator) WithMocks(p plan.Plan, ids ...string) (_ plan.Plan, added bool) {
	for _, id := range ids {
		if _, mocked := plan.Lookup(p.Mocks, id); mocked {
			continue
		}
		d := v.Unit.Dependency(id)
		if d == nil {
			continue
		}
		mock, ok := v.Source.Mock(d)
		if unset, isVariable := inputs.Unset(d); isVariable && v.goesWithout(p, d) {
			mock, ok = unset, true
		}
		if ok {
			p.Mocks, added = append(slices.Clone(p.Mocks), mock), true
		}
	}
	return p, added
}

// goesWithout reports whether a plan starts with a variable unset. At a door a made-up setting would switch on
// what the application does not do by default, such as asking for a password. Only a view needs no secret either.
func (v *Evaluator) goesWithout(p plan.Plan, variable *plan.Dependency) bool {
	door := v.door(p)
	return door != nil && (door.IsRendered() || !isNeeded.MatchString(variable.Name))
}

// isNeeded matches the name of a variable for which there is seldom a default.
var isNeeded = regexp.MustCompile(`(?i)secret|token|key|url|uri`)

var origin = regexp.MustCompile(`^\w+://[^/]*`)

// aimAtServer points the string with which a request's address begins at the test's own server.
func (v *Evaluator) aimAtServer(p plan.Plan, effect plan.Effect) (plan.Plan, bool) {
	isServed := slices.ContainsFunc(p.Mocks, func(mock plan.Field) bool { return v.Unit.Dependency(mock.Name).Live })
	if effect.Kind != "network" || !isServed {
		return p, false
	}
	for _, slot := range v.Source.Slots(p) {
		text := slot.Value.Text
		if slot.Value.Kind != plan.String || len(text) <= 1 || !strings.HasPrefix(effect.On, strings.TrimSuffix(text, "/")) || strings.HasPrefix(text, plan.ServerURL) {
			continue
		}
		aimed := plan.ServerURL
		if origin.MatchString(text) {
			aimed = origin.ReplaceAllLiteralString(text, plan.ServerURL)
		}
		return v.Source.With(slot, plan.Str(aimed))
	}
	return p, false
}

// pathName matches the parameters whose folder the code may make first.
var pathName = regexp.MustCompile(`(?i)path|file|dest|target|out`)

// aimAtTempFolder turns the string that an effect used as a path into a Path.
func (v *Evaluator) aimAtTempFolder(p plan.Plan, effect plan.Effect) (plan.Plan, bool) {
	if effect.Kind != "read" && effect.Kind != "write" {
		return p, false
	}
	// The earliest string in the path is the folder that holds the others.
	var best *inputs.Slot
	position := math.MaxInt
	for _, slot := range v.Source.Slots(p) {
		text := slot.Value.Text
		if slot.Value.Kind != plan.String || strings.Contains(slot.Path, ".content") {
			continue
		}
		isEarly := func(mock plan.Field) bool {
			d := v.Unit.Dependency(mock.Name)
			return d.Early && d.Name == slot.Path
		}
		if slot.Step < 0 && slices.ContainsFunc(p.Mocks, isEarly) {
			continue
		}
		if len(text) <= 1 {
			// One character is in most paths by chance.
			continue
		}
		at := strings.Index(effect.On, text)
		startsPart := at == 0 || at > 0 && effect.On[at-1] == '/'
		if startsPart && at < position {
			best, position = &slot, at
		} else if best == nil && path.Dir(text) == effect.On && pathName.MatchString(slot.Name) {
			best = &slot
		}
	}
	if best == nil {
		return p, false
	}
	return v.Source.AsPath(*best)
}
