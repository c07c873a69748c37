package pipeline

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"assay/internal/engine/inputs"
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
	reaching, err := l.reachingTargets(ctx)
	if err != nil {
		return nil, nil, err
	}
	isUnread := func(test reacher) bool {
		return !slices.ContainsFunc(read[test.path], func(name string) bool { return name == test.name || tests.Names(test.path, test.name, name) })
	}
	var files []string
	var seen *plan.Observation
	var notes []Note
	if len(reaching) > 0 {
		if !slices.ContainsFunc(reaching, isUnread) {
			return nil, nil, nil
		}
		var isAll bool
		files, isAll = l.filesOf(reaching)
		if seen, notes, err = l.runTests(ctx, files); err != nil || notes != nil {
			return nil, notes, err
		}
		if seen != nil && !isAll {
			seen.Survived = nil
		}
	}
	// Syntax does not show a test that comes by a route, a registry or a command line. Its file's name may.
	namesakes, err := l.namesakes(ctx, seen, files)
	if err != nil || len(namesakes) == 0 {
		return seen, nil, err
	}
	// These were a guess, so it is no news if they do not run.
	more, _, err := l.runTests(ctx, namesakes)
	return seen.With(more), nil, err
}

// reachingTargets returns the tests that may reach the targets, of those that the project runs.
func (l loaded) reachingTargets(ctx context.Context) ([]reacher, error) {
	symbols, err := l.inSource(ctx)
	if err != nil {
		return nil, err
	}
	reaching, err := l.links.reaching(ctx, l.file.Source, symbols)
	return slices.DeleteFunc(reaching, func(test reacher) bool { return !l.project.Runs(test.path) }), err
}

// runTests runs some of the project's test files. A note says why it could not.
func (l loaded) runTests(ctx context.Context, files []string) (*plan.Observation, []Note, error) {
	l.options.report("running the tests that it has", searchingAt)
	seen, err := l.file.Observe(ctx, files, l.triedMutants())
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case errors.Is(err, proc.ErrTime):
		return nil, []Note{{l.path, "its tests were too slow to run, so new ones may repeat them"}}, nil
	case err != nil:
		return nil, []Note{notef(l.path, "its tests were not run, so new ones may repeat them: %v", err)}, nil
	case seen != nil:
		trace.Printf("%q fired %d probes, killed %d mutants and left %d", files, len(seen.Hits), len(seen.Killed), len(seen.Survived))
	}
	return seen, nil, nil
}

// filesOf returns the nearest files that name a target, the source's own first, as far as one call of the runner takes them. If none does,
// it returns the nearest by calls and the nearest by path: tests that only pass through the code are slow, and check little of it.
func (l loaded) filesOf(reaching []reacher) (files []string, isAll bool) {
	var all []string
	for _, test := range reaching {
		if !slices.Contains(all, test.path) {
			all = append(all, test.path)
		}
	}
	naming := l.testFiles()
	files = slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		return !slices.ContainsFunc(naming, func(file testfile.File) bool { return file.Path == path })
	})
	byKinship := func(a, b string) int { return l.kinship(b) - l.kinship(a) }
	slices.SortStableFunc(files, byKinship)
	if len(files) == 0 {
		files = []string{slices.MinFunc(all, byKinship)}
		if reaching[0].name != "" {
			files = slices.Compact(append(files, all[0]))
		}
	}
	files = l.forOneRun(files)
	return files, len(files) == len(all)
}

// forOneRun returns the first few of some test files, as far as one call of the runner takes them.
func (l loaded) forOneRun(files []string) []string {
	command := l.project.CommandFor(files[0])
	files = slices.DeleteFunc(files, func(path string) bool { return l.project.CommandFor(path) != command })
	return files[:min(len(files), limits.ObservedFiles)]
}

// triedMutants lists all but those in the bodies of targets that were not asked for.
// The emptied bodies come first, as they tell most and slow tests leave time for few.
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
	isLesser := func(id int) bool { return unit.Mutants[id-1].Change != plan.Emptied }
	return slices.Concat(slices.DeleteFunc(slices.Clone(ids), isLesser), slices.DeleteFunc(ids, func(id int) bool { return !isLesser(id) }))
}

// kinship counts the words that a test file's path has in common with the one that the new tests go to.
// A word of the file's name counts twice.
func (l loaded) kinship(path string) (count int) {
	words := inputs.Words(path)
	for _, word := range slices.Concat(inputs.Words(l.testFile.Path), inputs.Words(filepath.Base(l.testFile.Path))) {
		if slices.Contains(words, word) {
			count++
		}
	}
	if path == l.testFile.Path {
		count++
	}
	return count
}
