package codeactions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/generator"
	"assay/internal/diagnostics"
	"assay/internal/english"
)

// mostDetails bounds the skips and findings that a message spells out.
const mostDetails = 3

// Generate writes tests for symbols, files, folders or a change, and marks the
// suspected bugs. The request's Dir, Overlay and Progress are the session's.
func (s Session) Generate(ctx context.Context, request generator.Request) (*generator.Result, Outcome, error) {
	request.Dir, request.Overlay, request.Progress = s.Dir, s.Overlay, s.Progress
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
	o := Outcome{Answer: answer(succeeded(request, result)), Details: result.Summary.Recommendations}
	var written []string
	for _, test := range result.Tests {
		if test.Content != "" && test.Content != string(test.Previous) {
			o.Edits = append(o.Edits, Edit{s.path(test.Path), test.Previous, []byte(test.Content)})
			written = append(written, test.Path)
		}
	}
	for _, fixture := range result.Fixtures {
		o.Edits = append(o.Edits, Edit{Path: s.path(fixture.Path), After: []byte(fixture.Content)})
	}
	o.Message, o.Warning = account(result, written)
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

// account says what was written and what was not. It is incomplete if there was
// nothing to test, something was skipped, or a suspected bug was found.
func account(result *generator.Result, written []string) (message string, incomplete bool) {
	var details []string
	for _, target := range result.Targets {
		if target.Skipped != nil {
			details = append(details, fmt.Sprintf("Skipped %s: %s", target.Symbol, *target.Skipped))
		}
	}
	for _, finding := range result.Findings {
		details = append(details, fmt.Sprintf("Suspected bug in %s: %s", finding.Call, finding.Message))
	}
	incomplete = len(details) > 0
	for _, test := range result.Failing {
		details = append(details, fmt.Sprintf("%s is red until the code is fixed: %s", test.Name, test.Reason))
	}
	for _, d := range result.Differences {
		details = append(details, fmt.Sprintf("%s gave %s, and now gives %s", d.Call, d.Before, d.After))
	}

	var headline string
	switch {
	case len(written) > 0:
		headline = fmt.Sprintf("Wrote %s to %s", english.Count(result.Summary.TestsGenerated, "test"), strings.Join(written, ", "))
	case len(result.Targets) == 0:
		headline, incomplete = "No tests were written: there is no public function to test", true
	case incomplete:
		headline = "No tests were written"
	default:
		headline = "Nothing to add: the existing tests already check all that assay could reach"
	}
	if len(details) > mostDetails {
		details = append(details[:mostDetails], fmt.Sprintf("%d more are listed by 'assay gen --dry-run'", len(details)-mostDetails))
	}
	for _, sentence := range append([]string{headline}, details...) {
		message = strings.TrimSpace(message + " " + strings.TrimSuffix(sentence, ".") + ".")
	}
	return message, incomplete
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
