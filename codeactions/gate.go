package codeactions

import (
	"context"
	"time"

	"assay/internal/git"
	"assay/tdd"
)

// GateRequest says what to judge. Its Workspace and Progress are the session's.
type GateRequest = tdd.GateRequest

// RunGate is the command that judges a folder's change.
const RunGate = "assay.runGate"

// Gate judges the saved files, marks what it found, and answers yes if the change is done.
func (s Session) Gate(ctx context.Context, request GateRequest) (*tdd.GateResult, Outcome, error) {
	git.ForgetHook()
	request.Workspace, request.Progress = s.Dir, s.report
	started := time.Now()
	result, err := tdd.Gate(ctx, request)
	if err != nil {
		return nil, Outcome{}, err
	}
	given := Options{Base: request.Base, Refactor: request.Refactor, Accept: request.Accept, Strict: request.Strict, KnownFailures: request.KnownFailures}
	return result, s.judged(ctx, result, given, started), nil
}

// judged marks a verdict on the files as they were at a time.
func (s Session) judged(ctx context.Context, result *tdd.GateResult, given Options, at time.Time) Outcome {
	// A verdict that was reached is shown, though the request is cancelled now.
	ctx = context.WithoutCancel(ctx)
	o := Outcome{Answer: answer(result.Done), Message: result.Headline(), Warning: !result.Done, Details: []string{result.String()}}
	if s.Workspace != nil {
		s.markVerdict(ctx, result)
	}
	if s.Memory != nil {
		o = s.remember(ctx, o, result, given, at)
	}
	if len(s.Overlay) > 0 {
		o.Message += " Unsaved edits were not judged."
	}
	return o
}
