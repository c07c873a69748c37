package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"assay/internal/confine"
	"assay/internal/engine/session"
	"assay/internal/workspace/project"
)

// mutating says what a request does in place of writing tests for its targets.
type mutating struct {
	// fixes has it write tests that kill the live mutants.
	fixes bool
}

// allTrials is so long that only a suite which would take hours by any other means runs into it.
const allTrials = time.Hour

// Mutate runs the project's tests on the mutants of a request's targets, confined. With Changed those are the mutants
// of the changed lines. With fix, the result has tests that kill the live ones. It writes nothing outside scratch space.
func Mutate(ctx context.Context, req Request, fix bool) (*MutationResult, error) {
	if err := Confinable(); err != nil {
		return nil, err
	}
	req.Kinds, req.MaxCallers, req.Unconfined, req.mutating = []string{Unit}, -1, false, &mutating{fix}
	req = req.withDefaults()
	planned, err := planWork(ctx, req)
	if err != nil {
		return nil, err
	}
	var done finished
	runBatches(ctx, req, planned.batches, &done)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return req.collectMutants(join(done.all()))
}

// Confinable says why no mutant can be run on this machine, or returns nil.
func Confinable() error {
	if support := confine.Probe(); !support.Available {
		return fmt.Errorf("mutants run only confined, and that is not possible here: %s", support.Detail)
	}
	return nil
}

func (req Request) collectMutants(outcomes []Outcome, edits []Edit) (*MutationResult, error) {
	result := &MutationResult{Mutants: []Mutant{}, Skipped: []SkippedFile{}, Tests: req.testFiles(edits), Sources: map[string]string{}}
	for _, outcome := range outcomes {
		path := req.relative(outcome.Path)
		if errors.As(outcome.Err, new(RequestError)) {
			return nil, req.blame(outcome)
		}
		if outcome.Err != nil {
			outcome.skipped = []string{outcome.Err.Error()}
		}
		for _, reason := range outcome.skipped {
			result.Skipped = append(result.Skipped, SkippedFile{path, req.shorten(reason)})
		}
		for _, m := range outcome.Mutants {
			m.File, result.Sources[path] = path, outcome.source
			result.Mutants = append(result.Mutants, m)
		}
	}
	result.Summary = SumUp(result.Mutants)
	return result, nil
}

// mutate judges the mutants that are asked for.
func (l loaded) mutate(ctx context.Context) (Outcome, error) {
	t, err := l.newTrial(ctx, session.Allowance{Trials: allTrials, Run: l.project.Config.Gate.Timeout})
	if err != nil {
		return Outcome{}, err
	}
	isWanted, err := l.wantedLines(ctx, t)
	if err != nil {
		return Outcome{}, err
	}
	mutants := t.mutantsOn(isWanted)
	near, far, err := t.testFiles(ctx, mutants)
	if err != nil {
		return Outcome{}, err
	}
	if err := t.switchEach(ctx, mutants, slices.Concat(near, far)); err != nil {
		return Outcome{}, err
	}
	if err := t.plantUnsure(ctx, mutants); err != nil {
		return Outcome{}, err
	}
	return t.conclude(ctx, mutants, l.req.mutating.fixes)
}

// wantedLines says which lines of the file a request is about.
func (l loaded) wantedLines(ctx context.Context, t *trial) (func(line int) bool, error) {
	var spans [][2]int
	for _, want := range l.wanted {
		found := len(spans)
		switch {
		case want.Line > 0:
			spans = append(spans, [2]int{want.Line, want.Line})
		case want.Symbol == "":
			spans = append(spans, [2]int{1, len(t.text)})
		default:
			spans = append(spans, t.spansOf(want.Symbol)...)
		}
		if len(spans) == found {
			return nil, RequestError{unknownSymbol(l.file.Unit, want.Symbol)}
		}
	}
	isNamed := func(line int) bool {
		return slices.ContainsFunc(spans, func(span [2]int) bool { return span[0] <= line && line <= span[1] })
	}
	if !l.req.Changed {
		return isNamed, nil
	}
	edit, err := l.change.set.EditTo(ctx, l.path)
	isNew := l.change.set.OldPath(l.path) == ""
	return func(line int) bool { return isNamed(line) && (isNew || edit.Lines[line]) }, err
}

// spansOf returns the first and last lines of the declarations that a symbol takes in, private ones too.
func (t *trial) spansOf(symbol string) (spans [][2]int) {
	for _, d := range t.outline.Decls {
		if covers(symbol, d.Symbol) {
			spans = append(spans, [2]int{d.Line, d.EndLine})
		}
	}
	unit := t.file.Unit
	for _, target := range unit.Targets {
		if covers(symbol, target.Symbol) && unit.InFile(target.Scope) {
			spans = append(spans, [2]int{unit.Scopes[target.Scope].Line, unit.Scopes[target.Scope].EndLine})
		}
	}
	return spans
}

// mutateFile is a task's work under Mutate.
func (t task) mutateFile(ctx context.Context) (Outcome, error) {
	parsed, err := outlineOf(ctx, t.path, t.req.Overlay)
	if err != nil || len(parsed.Decls) == 0 && !t.direct && len(parsed.Top) == 0 {
		return Outcome{}, err
	}
	t.options.alone = true
	return t.withFile(ctx, project.Unit, loaded.mutate)
}
