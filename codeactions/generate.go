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
	if s.KeepsFinished && s.Apply != nil {
		request.Interrupted = func(finished *generator.Result) { s.keep(context.WithoutCancel(ctx), finished) }
	}
	result, err := generator.Generate(ctx, request)
	if err != nil {
		return nil, Outcome{}, err
	}
	outcome := s.generated(request, result)
	if s.Apply != nil {
		if err := s.Apply(ctx, outcome.Edits); err != nil {
			return nil, Outcome{}, err
		}
	}
	s.markFindings(ctx, result)
	return result, outcome, nil
}

// keep applies the tests of a request that was cut short, and says so.
func (s Session) keep(ctx context.Context, finished *generator.Result) {
	if len(finished.Tests) == 0 {
		return
	}
	if err := s.Apply(ctx, s.editsOf(finished.Tests)); err != nil {
		s.note(err.Error())
		return
	}
	s.note("kept what was finished. " + sayWritten(finished, false, len(finished.Updates) > 0))
}

func (s Session) editsOf(tests []generator.TestFile) (edits []Edit) {
	for _, test := range tests {
		edits = append(edits, Edit{s.path(test.Path), test.Previous, []byte(test.Content)})
	}
	return edits
}

// requestFor asks for tests of one target, under the session's settings.
func (s Session) requestFor(target generator.Target) generator.Request {
	return generator.Request{
		Targets:    []generator.Target{target},
		Accept:     true, // Whoever points at the code is looking at the change.
		Framework:  s.Settings.Framework,
		Budget:     s.Settings.Budget,
		Unconfined: s.Settings.Unconfined,
	}
}

// generated returns a result's edits, and what there is to say of it.
func (s Session) generated(request generator.Request, result *generator.Result) Outcome {
	o := Outcome{Answer: answer(succeeded(request, result)), Details: result.Summary.Recommendations, Edits: s.editsOf(result.Tests)}
	conclusion := conclude(result, s.Apply == nil, request.Update)
	o.Message, o.Warning = account(result, conclusion)
	o.Report = fullReport(result, conclusion, request.Update)
	return o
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

// markFindings replaces the suspected-bug marks of the functions that were searched.
func (s Session) markFindings(ctx context.Context, result *generator.Result) {
	if s.Workspace == nil {
		return
	}
	var marks []diagnostics.Mark
	for _, f := range result.Findings {
		marks = append(marks, diagnostics.Mark{Path: s.path(f.File), Line: f.Line, Symbol: f.Symbol, Message: f.Call + ": " + f.Message})
	}
	s.Workspace.SetMarks(ctx, diagnostics.SuspectedBug, marks, func(old diagnostics.Mark) bool {
		return slices.ContainsFunc(result.Targets, func(t generator.TargetResult) bool {
			return t.Symbol == old.Symbol && s.path(t.File) == old.Path
		})
	})
}
