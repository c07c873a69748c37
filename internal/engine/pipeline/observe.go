package pipeline

import (
	"context"
	"errors"
	"slices"

	"assay/internal/code/index"
	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/proc"
	"assay/internal/tests"
)

// mostObserved keeps a run of the tests that reach a file from becoming the whole suite.
const mostObserved = 4

// observe runs the project's tests that reach the targets. It returns nil if there are none,
// or if reading has told all: read names, by file, the tests whose calls were read whole.
func (l loaded) observe(ctx context.Context, read map[string][]string) (*plan.Observation, []Note, error) {
	if !l.file.CanObserve() || l.file.Source.Integration || len(l.project.TestFiles()) == 0 {
		return nil, nil, nil
	}
	reaching, err := l.links.reaching(ctx, l.file.Source, l.targets)
	if err != nil {
		return nil, nil, err
	}
	reaching = slices.DeleteFunc(reaching, func(test index.Ref) bool { return !l.project.Runs(test.Path) })
	isUnread := func(test index.Ref) bool {
		return !slices.ContainsFunc(read[test.Path], func(name string) bool { return name == test.Symbol || tests.Names(test.Path, test.Symbol, name) })
	}
	if !slices.ContainsFunc(reaching, isUnread) {
		return nil, nil, nil
	}
	files, isAll := l.filesOf(reaching)
	l.options.report("running the tests that it has", searchingAt)
	seen, err := l.file.Observe(ctx, files, l.triedMutants())
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case errors.Is(err, proc.ErrTime):
		return nil, []Note{{l.path, "its tests were too slow to run, so new ones may repeat them"}}, nil
	case err != nil:
		return nil, []Note{notef(l.path, "its tests were not run, so new ones may repeat them: %v", err)}, nil
	case seen == nil:
		return nil, nil, nil
	}
	if !isAll {
		seen.Survived = nil
	}
	trace.Printf("%d test files fired %d probes, killed %d mutants and left %d", len(files), len(seen.Hits), len(seen.Killed), len(seen.Survived))
	return seen, nil, nil
}

// filesOf returns the files of the first tests, as far as one call of the runner takes them.
func (l loaded) filesOf(reaching []index.Ref) (files []string, isAll bool) {
	isAll = true
	for _, test := range reaching {
		switch {
		case slices.Contains(files, test.Path):
		case len(files) == mostObserved, l.project.CommandFor(test.Path) != l.project.CommandFor(reaching[0].Path):
			isAll = false
		default:
			files = append(files, test.Path)
		}
	}
	return files, isAll
}

// triedMutants lists all but those in the bodies of targets that were not asked for.
func (l loaded) triedMutants() (ids []int) {
	unit := l.file.Unit
	has := func(targets []*plan.Target, scope int) bool {
		return slices.ContainsFunc(targets, func(t *plan.Target) bool { return t.Scope == scope && !t.Private })
	}
	for i, mutant := range unit.Mutants {
		if has(l.targets, mutant.Scope) || !has(unit.Targets, mutant.Scope) {
			ids = append(ids, i+1)
		}
	}
	return ids
}
