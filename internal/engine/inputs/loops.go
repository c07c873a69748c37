package inputs

import (
	"math"
	"regexp"
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Repetition is a call ahead of a plan's focus that can be made any number of times.
type Repetition struct {
	source *Source
	plan   plan.Plan
	step   int
}

// Repetitions returns the calls that might build up state for the focus: the focus itself,
// and those before it. With others set, it adds the other methods of the objects in the plan.
// Each comes with the same arguments every time, and with ones that count.
func (s *Source) Repetitions(p plan.Plan, others bool) []Repetition {
	if p.HasLoop() {
		return nil
	}
	var found []Repetition
	add := func(p plan.Plan, i int) {
		if s.isRepeatable(p, i) {
			for _, counting := range s.countingVariants(p, i) {
				found = append(found, Repetition{s, counting, i})
			}
		}
	}
	add(beforeFocus(p, p.Steps[p.Focus]), p.Focus)
	for i := range p.Focus {
		add(p, i)
	}
	if others {
		for _, step := range s.changingCalls(p) {
			add(beforeFocus(p, step), p.Focus)
		}
	}
	return found
}

// changingCalls returns calls of the methods of the objects that a plan makes, in each way that is known to work.
func (s *Source) changingCalls(p plan.Plan) (steps []plan.Step) {
	for i := range p.Focus {
		t := s.typeAt(p, i)
		if t == nil {
			continue
		}
		for _, method := range t.Methods {
			for nth := range max(1, min(len(s.accepted[method.ID]), limits.RepeatedArgs)) {
				if args, ok := s.argsFor(method, place{nth: nth}, s.valueFor); ok && method.Form == plan.Method {
					steps = append(steps, plan.Step{Call: method.ID, Receiver: new(plan.ResultOf(i)), Args: args})
				}
			}
		}
	}
	return steps
}

// beforeFocus returns a plan with one more step, just ahead of its focus.
func beforeFocus(p plan.Plan, added plan.Step) plan.Plan {
	steps := append(slices.Clone(p.Steps[:p.Focus]), added)
	for _, step := range p.Steps[p.Focus:] {
		steps = append(steps, step.Renumbered(func(old int) int { return old + boolInt(old >= p.Focus) }))
	}
	return plan.Plan{Steps: steps, Focus: p.Focus + 1, Mocks: p.Mocks}
}

// isRepeatable reports whether a step can be the body of a loop.
func (s *Source) isRepeatable(p plan.Plan, i int) bool {
	step := p.Steps[i]
	c := s.unit.Callables[step.Call]
	if i >= p.Focus || c == nil || c.Form != plan.Method || c.Reads {
		return false
	}
	// Each turn would need a fake, or a file, of its own.
	if (plan.Value{Items: step.Args}).Has(plan.Func, plan.Stub, plan.Path) {
		return false
	}
	return !slices.ContainsFunc(p.Steps[i+1:], func(later plan.Step) bool { return slices.Contains(later.Needs(), i) })
}

// countingVariants returns a plan as it is, with the first scalar of a step counting, and with the first two.
func (s *Source) countingVariants(p plan.Plan, step int) []plan.Plan {
	variants := []plan.Plan{p}
	for range limits.CountedValues {
		slots := s.Slots(p)
		at := slices.IndexFunc(slots, func(slot Slot) bool { return slot.Step == step && canCount(slot.Value) })
		if at < 0 {
			break
		}
		v := slots[at].Value
		if v.Kind != plan.String {
			v.Text = "1"
		} else if !stem.MatchString(v.Text) {
			v.Text = "item"
		}
		v.Counts = true
		p = slots[at].set(v)
		variants = append(variants, p)
	}
	return variants
}

// stem matches a text that needs no escape in any language's template.
var stem = regexp.MustCompile(`^[\w.@:/-]+$`)

func canCount(v plan.Value) bool {
	t := v.Type
	if t == nil || v.OffType || t.Closed || t.Char || t.Kind != v.Kind {
		return false
	}
	if v.Kind == plan.String {
		return t.Range == nil
	}
	hasRoom := t.Range == nil || t.Range.Min <= 0 && t.Range.Max >= limits.Turns
	return (v.Kind == plan.Int || v.Kind == plan.Float) && v.Name != "bigint" && hasRoom
}

// Times returns the plan with the call made n times. Where an argument counts, the
// focus gets a number that the loop has not used, and the readers ask for its first value.
func (r Repetition) Times(n int) plan.Plan {
	p := r.plan
	p.Steps = slices.Clone(p.Steps)
	step := p.Steps[r.step]
	params := r.source.paramsOf(step)
	for j, counted := range step.Args {
		for i := p.Focus; counted.Counts && i < len(p.Steps); i++ {
			if i > p.Focus {
				p = r.source.withArgument(p, i, params[j].Name, counted.AtTurn(0))
			} else if counted.Kind != plan.String {
				p = r.source.withArgument(p, i, params[j].Name, counted.AtTurn(n))
			}
		}
	}
	return withTimes(p, r.step, n)
}

// withArgument returns a plan with a value for a step's parameter, if the step has one of that name which takes it.
func (s *Source) withArgument(p plan.Plan, step int, name string, v plan.Value) plan.Plan {
	for _, slot := range s.Slots(p) {
		if slot.Step != step || slot.Depth > 0 || slot.Name != name {
			continue
		}
		if changed, ok := s.With(slot, v); ok {
			return changed
		}
	}
	return p
}

// withTimes sets the turns of a step. A few are written out, as a person would.
func withTimes(p plan.Plan, i, n int) plan.Plan {
	step := p.Steps[i]
	step.Times = max(1, min(n, limits.Turns))
	p.Steps = replaced(p.Steps, i, step)
	p, _ = p.Unrolled(limits.LeastTurns - 1)
	return p
}

// Limits returns the code's own numbers that a count could run up to.
func (s *Source) Limits() (counts []int) {
	for _, v := range s.dict.numbers {
		n, _ := v.Numeric()
		if n == math.Trunc(n) && n >= limits.LeastTurns && n <= limits.Turns && len(counts) < limits.GuessedTurns {
			counts = append(counts, int(n))
		}
	}
	return counts
}

// simplerLoops returns plans with fewer turns, with less counting, and with a loop in place of a run of like calls.
func (s *Source) simplerLoops(p plan.Plan) (plans []plan.Plan) {
	for i, step := range p.Steps[:p.Focus] {
		if step.Times > 0 {
			plans = append(plans, withTimes(p, i, 1), withTimes(p, i, step.Times/2), withTimes(p, i, step.Times-1))
			plans = append(plans, s.withoutCounting(p, i)...)
			continue
		}
		folded, run := p, 1
		for ; i+run < p.Focus && isLike(step, p.Steps[i+run]) && s.isRepeatable(p, i+run); run++ {
			folded, _ = WithoutStep(folded, i+1)
		}
		if run >= limits.LeastTurns && s.isRepeatable(p, i) {
			for _, counting := range s.countingVariants(folded, i) {
				plans = append(plans, Repetition{s, counting, i}.Times(run))
			}
		}
	}
	return plans
}

// withoutCounting returns plans in which a loop passes one plain value where it passed another each turn.
func (s *Source) withoutCounting(p plan.Plan, i int) (plans []plan.Plan) {
	step := p.Steps[i]
	if !step.Counts() {
		return nil
	}
	step.Args = plan.Value{Items: step.Args}.Rewrite(firstTurn).Items
	p.Steps = replaced(p.Steps, i, step)
	for _, slot := range s.Slots(p) {
		if slot.Step == i && canCount(slot.Value) {
			samples := s.samplesFor(slot.Name, slot.Value.Type)
			plans = s.appendWith(plans, slot, samples[:min(len(samples), limits.SimplerSamples)]...)
		}
	}
	return plans
}

func firstTurn(v plan.Value) plan.Value { return v.AtTurn(0) }

func isLike(a, b plan.Step) bool {
	return a.Call == b.Call && b.Times == 0 && a.Receiver != nil && b.Receiver != nil && a.Receiver.Text == b.Receiver.Text
}

// loopCost is what a step's loop adds to the cost of reading it.
func loopCost(step plan.Step) float64 {
	if step.Times == 0 {
		return 0
	}
	cost := limits.LoopPrice + limits.TurnsPrice*math.Log(float64(step.Times))
	plan.Value{Items: step.Args}.Walk(func(v plan.Value) { cost += limits.CountPrice * float64(boolInt(v.Counts)) })
	return cost
}

// tidyLoops undoes the loops that variation has made unfit, and stops values from counting outside a loop.
func (s *Source) tidyLoops(p plan.Plan) plan.Plan {
	p.Steps, p.Mocks = slices.Clone(p.Steps), plan.Value{Fields: p.Mocks}.Rewrite(firstTurn).Fields
	for i, step := range p.Steps {
		if step.Times == 0 || !s.isRepeatable(p, i) {
			p.Steps[i].Times, p.Steps[i].Args = 0, plan.Value{Items: step.Args}.Rewrite(firstTurn).Items
		}
	}
	return p
}
