package observe

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/plan"
)

// addCalls gives the calls a run of their own, from which nothing else is taken:
// reading an argument that another goroutine changes can crash the program.
func (s *Suite) addCalls(ctx context.Context, seen *plan.Observation, whole outcome) error {
	if s.isSpent() {
		return nil
	}
	recorded, err := s.run(ctx, s.Tests, record.Request{Calls: true, Wait: waitFor(whole.took)})
	if err != nil {
		return err
	}
	// Parallel tests make their calls in any order.
	byText := map[string]record.Call{}
	for _, call := range recorded.calls {
		text, _ := json.Marshal(call) // It came from JSON.
		byText[string(text)] = call
	}
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		call := byText[text]
		at := slices.IndexFunc(s.Unit.Targets, func(t *plan.Target) bool { return t.Scope == call.Scope })
		if at < 0 {
			continue
		}
		callable := s.Unit.Targets[at].Callable
		seen.Distinct[callable.ID]++
		if p, isPlain := planOf(call, callable); isPlain {
			seen.Calls = append(seen.Calls, p)
		}
	}
	return nil
}

// planOf writes a receiver as a literal. The search drops the plan if the type has none.
func planOf(call record.Call, callable *plan.Callable) (p plan.Plan, isPlain bool) {
	step := plan.Step{Call: callable.ID, Args: call.Args}
	if callable.Receiver != nil {
		p.Steps, p.Focus = []plan.Step{{Args: []plan.Value{call.Receiver}}}, 1
		step.Receiver = new(plan.ResultOf(0))
	}
	p.Steps, isPlain = append(p.Steps, step), true
	p.Walk(func(v plan.Value) { isPlain = isPlain && v.Kind != plan.Opaque })
	return p, isPlain
}
