package pipeline

import (
	"context"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// task is a job whose turn has come. It is passed by value: no stage can leave anything in it.
type task struct {
	job
	// req's Overlay holds the tests that the batch has written so far, too.
	req     Request
	options Options
	links   *indexes
}

// loaded is a task whose file is open for one test file.
type loaded struct {
	task
	file     *File
	kind     project.TestKind
	testFile testfile.File
	targets  []*plan.Target
}

// run does all that is asked for the file, and returns an outcome that is fit to show.
func (t task) run(ctx context.Context) Outcome {
	outcome, err := t.writeTests(ctx)
	if err != nil {
		symbol, calls := "", outcome.calls
		if len(t.wanted) > 0 {
			symbol = t.wanted[0].Symbol
		}
		outcome = failed(t.path, symbol, err)
		// Behavioural tests can quote what the code did, though no other test came of it.
		outcome.calls = calls
	}
	outcome.Path = t.path
	return t.private.mask(outcome)
}

func (t task) writeTests(ctx context.Context) (outcome Outcome, err error) {
	switch {
	case t.err != nil:
		return Outcome{}, t.err
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case t.req.mutating != nil:
		return t.mutateFile(ctx)
	case t.req.Call != "":
		return t.withFile(ctx, project.Unit, loaded.givenTest)
	case t.req.Update:
		return t.withFile(ctx, project.Unit, loaded.update)
	case t.req.allowsUnitFile():
		outcome, err = t.withFile(ctx, project.Unit, loaded.unitTests)
	case t.quotesCalls(t.req):
		outcome, err = t.withFile(ctx, project.Unit, loaded.observeCalls)
	}
	if err != nil {
		return outcome, err
	}
	return t.addIntegrationTests(ctx, outcome)
}

// withFile loads the source for one kind of test file, runs a stage on it, and cleans up.
func (t task) withFile(ctx context.Context, kind project.TestKind, stage func(loaded, context.Context) (Outcome, error)) (outcome Outcome, err error) {
	// A fault in assay itself must not sink the other files, or the language server.
	defer fault.Catch(&err)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	source := lang.Source{Path: t.path, Project: t.project, Overlay: t.req.Overlay, TestPath: t.testPath}
	if kind == project.Integration {
		source.TestPath, source.Integration = t.project.TestPath(t.path, kind), true
	}
	t.options.oneTarget = len(t.wanted) == 1 && t.wanted[0].Symbol != ""
	l := loaded{task: t, kind: kind}
	if l.testFile, err = testfile.Load(source.TestPath, source.Read); err != nil {
		return Outcome{}, err
	}
	if l.file, err = Open(ctx, source, t.private, t.options); err != nil {
		return Outcome{}, err
	}
	reusable := false
	defer func() {
		if !reusable {
			l.file.Close()
			return
		}
		offered := applied(nil, outcome.edits)[project.RealPath(source.TestPath)]
		l.file.Suspend(string(offered))
	}()
	if t.req.mutating != nil {
		// Private functions have mutants too, so no target is picked.
		l.targets, l.file.Unit.Lexicon = publicTargets(l.file.Unit), l.lexicon(ctx)
		outcome, err = stage(l, ctx)
		reusable = err == nil
		return outcome, err
	}
	l.wanted = t.wanted.asLoaded(ctx, l.file)
	var notes []Note
	if l.targets, notes, err = l.pick(l.file.Unit); err != nil {
		return Outcome{}, err
	}
	if len(l.targets) > 0 || t.req.Call != "" {
		for _, text := range l.file.Unit.Notes {
			notes = append(notes, Note{t.path, text})
		}
		l.file.PrepareRuns()
		l.file.Unit.Lexicon = l.lexicon(ctx)
		outcome, err = stage(l, ctx)
		reusable = err == nil
	}
	outcome.notes = slices.Concat(notes, outcome.notes)
	return outcome, err
}
