package codeactions

import (
	"context"
	"time"

	"assay/internal/git"
	"assay/tdd"
)

// LoopRequest is a goal and who works on it. Its Workspace is the session's.
type LoopRequest = tdd.RunRequest

// Loop has an agent pursue a goal in the files on disk, and then does as Gate.
// There is no answer if the goal was never met. iterated, if set, is told of
// each iteration. A loop that was cut short has a result as well as an error.
func (s Session) Loop(ctx context.Context, request LoopRequest, iterated func(tdd.Event)) (*tdd.RunResult, Outcome, error) {
	git.ForgetHook()
	request.Workspace = s.Dir
	result, err := tdd.Run(ctx, request, func(event tdd.Event) {
		switch {
		case event.Kind == tdd.EventProgress:
			s.report(event.Message)
		case event.Kind == tdd.EventNote:
			s.note(event.Message)
		case event.Kind == tdd.EventIteration && iterated != nil:
			iterated(event)
		}
	})
	if err != nil {
		return result, Outcome{}, err
	}
	outcome := s.judged(ctx, &result.GateResult, Options{Refactor: request.Refactor, Accept: request.Accept}, time.Now())
	if !result.Done && !result.LoopDone {
		outcome.Answer = NoAnswer
	}
	return result, outcome, nil
}
