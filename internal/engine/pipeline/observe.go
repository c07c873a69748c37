package pipeline

import (
	"context"
	"errors"
	"slices"

	"assay/internal/code/index"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
	"assay/internal/engine/trace"
	"assay/internal/proc"
	"assay/internal/tests"
)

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

// filesOf returns the nearest files that name a target, as far as one call of the runner takes them. If none does,
// it returns the nearest of all: tests that only pass through the code are slow, and check little of it.
func (l loaded) filesOf(reaching []index.Ref) (files []string, isAll bool) {
	var all []string
	for _, test := range reaching {
		if !slices.Contains(all, test.Path) {
			all = append(all, test.Path)
		}
	}
	naming := l.testFiles()
	files = slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		return !slices.ContainsFunc(naming, func(file testfile.File) bool { return file.Path == path })
	})
	if len(files) == 0 {
		files = []string{all[0]}
	}
	command := l.project.CommandFor(files[0])
	files = slices.DeleteFunc(files, func(path string) bool { return l.project.CommandFor(path) != command })
	files = files[:min(len(files), limits.ObservedFiles)]
	return files, len(files) == len(all)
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
