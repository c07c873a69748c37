package codeactions

import (
	"context"
	"slices"

	"assay/generator"
	"assay/internal/diagnostics"
)

// Generate writes tests for symbols, files, folders or a change, and marks the
// suspected bugs. The request's Dir, Overlay and Progress are the session's.
func (s Session) Generate(ctx context.Context, request generator.Request) (*generator.Result, Outcome, error) {
	request.Dir, request.Overlay, request.Progress = s.Dir, s.Overlay, s.Progress
	if s.Interrupted != nil && s.Apply != nil {
		request.Interrupted = func(finished *generator.Result) { s.keep(context.WithoutCancel(ctx), request, finished) }
	}
	result, err := generator.Generate(ctx, request)
	if err != nil {
		return nil, Outcome{}, err
	}
	outcome, err := s.deliver(ctx, request, result)
	if err != nil {
		return nil, Outcome{}, err
	}
	return result, outcome, nil
}

// keep delivers the tests of a request that was cut short.
func (s Session) keep(ctx context.Context, request generator.Request, finished *generator.Result) {
	if len(finished.Tests) == 0 {
		return
	}
	outcome, err := s.deliver(ctx, request, finished)
	switch {
	case err != nil:
		outcome = Outcome{Message: err.Error(), Warning: true}
	case !outcome.IsQuestion:
		outcome.Message = "Kept what was finished. " + sayWritten(finished, false, request.Update)
	}
	s.Interrupted(outcome)
}

// deliver writes a result's tests, leaves its marks, and says what there is to say.
func (s Session) deliver(ctx context.Context, request generator.Request, result *generator.Result) (o Outcome, err error) {
	question := s.holdBack(ctx, request, result)
	if o.Edits, err = s.write(ctx, result.Tests); err != nil {
		return Outcome{}, err
	}
	o.Answer, o.Details = answer(succeeded(request, result)), result.Summary.Recommendations
	conclusion := conclude(result, s.Apply == nil, request.Update)
	o.Report = fullReport(result, conclusion, request.Update)
	if o.Message, o.Warning = account(request, result, conclusion); question != nil {
		o.Message, o.Warning, o.Offers, o.IsQuestion = asking(result), true, question.answers(), true
		conclusion = "Results have changed. Is that meant?"
	}
	s.markGenerated(ctx, result)
	if s.Memory != nil {
		o.Page = s.generatedPage(ctx, result, conclusion)
	}
	return s.reported(o), nil
}

// requestFor asks for tests of one target, under the session's settings.
func (s Session) requestFor(target generator.Target) generator.Request {
	return generator.Request{
		Targets:    []generator.Target{target},
		Accept:     true, // Whoever points at the code is looking at the change, or is asked.
		ForReview:  s.Memory != nil,
		Framework:  s.Settings.Framework,
		Budget:     s.Settings.Budget,
		Unconfined: s.Settings.Unconfined,
	}
}

// succeeded reports whether some target got a test or needed none, and no result
// changed that was not meant to.
func succeeded(request generator.Request, result *generator.Result) bool {
	if slices.ContainsFunc(result.Differences, func(d generator.Difference) bool { return !d.Accepted }) {
		return false
	}
	// A shard or a change may rightly have nothing to test.
	if len(result.Targets) == 0 {
		return request.Shards > 1 || request.Changed
	}
	return slices.ContainsFunc(result.Targets, func(t generator.TargetResult) bool { return t.Skipped == nil })
}

// markGenerated replaces the suspected bugs and the skips of the functions that were searched, and marks the new tests that are red.
func (s Session) markGenerated(ctx context.Context, result *generator.Result) {
	if s.Workspace == nil {
		return
	}
	var marks []diagnostics.Mark
	for _, f := range result.Findings {
		marks = append(marks, diagnostics.Mark{Path: s.path(f.File), Line: f.Line, Symbol: f.Symbol, Message: f.Call + ": " + f.Message, Detail: f.Call})
	}
	s.Workspace.SetMarks(ctx, diagnostics.SuspectedBug, marks, func(old diagnostics.Mark) bool {
		return slices.ContainsFunc(result.Targets, func(t generator.TargetResult) bool {
			return t.Symbol == old.Symbol && s.path(t.File) == old.Path
		})
	})
	for _, t := range result.Targets {
		reason := ""
		if t.Skipped != nil && !t.NoDifference {
			reason = *t.Skipped
		}
		s.Workspace.SetSkip(ctx, s.path(t.File), t.Symbol, reason)
	}
	marks = nil
	for _, test := range result.Failing {
		if line := s.lineOfCase(ctx, s.path(test.Path), test.Name); line > 0 {
			marks = append(marks, diagnostics.Mark{Path: s.path(test.Path), Line: line, Symbol: test.Name, Message: test.Name + " fails: " + test.Reason})
		}
	}
	s.Workspace.SetMarks(ctx, diagnostics.FailingTest, marks, func(old diagnostics.Mark) bool {
		return slices.ContainsFunc(marks, func(m diagnostics.Mark) bool { return m.Path == old.Path && m.Symbol == old.Symbol })
	})
}
