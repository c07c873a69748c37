package observe

import (
	"context"
	"encoding/json"
	"slices"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
)

// calls gives the calls a run of their own, from which nothing else is taken:
// reading an argument that another goroutine changes can crash the program.
func (s *Suite) calls(ctx context.Context, whole outcome, key observed.Key) (lines []observed.Line, err error) {
	if s.isSpent() {
		return nil, nil
	}
	recorded, err := s.run(ctx, s.Tests, waitFor(whole.took), record.Request{Calls: true})
	isOpaque := func(v plan.Value) bool { return v.Has(plan.Opaque) }
	for _, call := range recorded.calls {
		text, _ := json.Marshal(call) // It came from JSON.
		line := observed.Line{Entry: call.Scope, Digest: string(text)}
		repeat, values := observed.Call{Entry: call.Scope, Args: call.Args}, call.Args
		if c := key.Callables[call.Scope]; c != nil && c.Receiver != nil {
			// The search drops the plan if the type has no literal.
			repeat.Receiver, values = &call.Receiver, append(slices.Clip(values), call.Receiver)
		}
		if !slices.ContainsFunc(values, isOpaque) {
			line.Calls = []observed.Call{repeat}
		}
		lines = append(lines, line)
	}
	return lines, err
}
