package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"assay/internal/code/index"
	"assay/internal/engine/lang"
	"assay/internal/tests"
)

const (
	// mostNeighbours keeps the run that verifies one file from becoming the whole suite.
	mostNeighbours = 20
	// fewNeighbours are all run, as that costs less than finding out what they load.
	fewNeighbours = 3
)

// indexes holds one index for each project of a request, made when first needed.
type indexes struct {
	overlay lang.Overlay

	mu     sync.Mutex
	byRoot map[string]*index.Index
	// lexicons holds a function that reads it once, for each project's root and language.
	lexicons sync.Map
}

func newIndexes(overlay map[string][]byte) *indexes {
	return &indexes{overlay: overlay, byRoot: map[string]*index.Index{}}
}

// ask puts a question to a project's index, which is not safe for concurrent use.
func (all *indexes) ask(ctx context.Context, root string, question func(*index.Index)) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byRoot[root] == nil {
		links, err := index.Load(ctx, root, all.overlay)
		if err != nil {
			return err
		}
		all.byRoot[root] = links
	}
	question(all.byRoot[root])
	return nil
}

// reacher is a test that may get to a target. One with no name stands for any test of its file.
type reacher struct{ path, name string }

// reaching returns the tests that reach some of a file's declarations, the nearest to any of them first.
func (all *indexes) reaching(ctx context.Context, source lang.Source, symbols []string) (tests []reacher, err error) {
	ranks := map[reacher]int{}
	err = all.ask(ctx, source.Project.Root, func(links *index.Index) {
		for _, symbol := range symbols {
			for rank, test := range reachers(links, source.Path, symbol) {
				if known, isKnown := ranks[test]; !isKnown {
					tests, ranks[test] = append(tests, test), rank
				} else {
					ranks[test] = min(known, rank)
				}
			}
		}
	})
	slices.SortStableFunc(tests, func(a, b reacher) int { return ranks[a] - ranks[b] })
	return tests, err
}

// reachers lists the surest first. Syntax shows no test where the way to a declaration
// lies through a block's set-up or a table of the project's, and then only a run can tell.
func reachers(links *index.Index, path, symbol string) (found []reacher) {
	for _, test := range links.Tests(path, symbol) {
		found = append(found, reacher{test.Path, test.Symbol})
	}
	files := links.TestFiles(path, symbol)
	if len(files) == 0 && links.Reached(path, symbol) {
		files = links.Loading(path)
	}
	for _, file := range files {
		if !slices.ContainsFunc(found, func(test reacher) bool { return test.path == file }) {
			found = append(found, reacher{path: file})
		}
	}
	return found
}

// neighbours returns the test files that new tests could disturb: those that run
// in one process with them and load the same modules, the closest first.
func (all *indexes) neighbours(ctx context.Context, source lang.Source) ([]string, error) {
	files := source.Project.Companions(source.TestPath)
	if len(files) <= fewNeighbours {
		return files, nil
	}
	var shared map[string]int
	err := all.ask(ctx, source.Project.Root, func(links *index.Index) { shared = links.Sharing(source.Path) })
	if err != nil {
		return nil, err
	}
	// A set-up file loads modules for every test, and a conftest.py for those in and below its folder.
	isRelated := func(path string) bool {
		loaded := slices.Concat([]string{path}, source.Project.SetUp(), tests.Conftests(path, source.Project.Root))
		return slices.ContainsFunc(loaded, func(file string) bool { return shared[file] > 0 })
	}
	files = slices.DeleteFunc(files, func(path string) bool { return !isRelated(path) })
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(shared[b], shared[a]) })
	return files[:min(len(files), mostNeighbours)], nil
}
