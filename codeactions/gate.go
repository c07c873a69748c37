package codeactions

import (
	"context"

	"assay/internal/diagnostics"
	"assay/internal/git"
	"assay/tdd"
)

// GateRequest says what to judge. Its Workspace and Progress are the session's.
type GateRequest = tdd.GateRequest

// Gate judges the saved files, marks each violation, and answers yes if the
// change is done.
func (s Session) Gate(ctx context.Context, request GateRequest) (*tdd.GateResult, Outcome, error) {
	git.ForgetHook()
	request.Workspace, request.Progress = s.Dir, s.report
	result, err := tdd.Gate(ctx, request)
	if err != nil {
		return nil, Outcome{}, err
	}
	s.markViolations(ctx, result)
	return result, s.judged(result), nil
}

func (s Session) judged(result *tdd.GateResult) Outcome {
	o := Outcome{Answer: answer(result.Done), Message: result.Headline(), Warning: !result.Done, Details: []string{result.String()}}
	if len(s.Overlay) > 0 {
		o.Message += " Unsaved edits were not judged."
	}
	return o
}

// markViolations replaces the marks of the last verdict, in every file.
func (s Session) markViolations(ctx context.Context, result *tdd.GateResult) {
	if s.Workspace == nil {
		return
	}
	var marks []diagnostics.Mark
	for _, v := range result.Violations {
		if v.File != "" {
			marks = append(marks, diagnostics.Mark{Path: s.path(v.File), Line: v.Line, Message: string(v.Reason) + ": " + v.Message})
		}
	}
	// A verdict that was reached is shown, though the request is cancelled now.
	s.Workspace.SetMarks(context.WithoutCancel(ctx), diagnostics.GateViolation, marks, nil)
}
