package pipeline

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"assay/internal/code/index"
	"assay/internal/disk"
	"assay/internal/engine/lang"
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
}

func (all *indexes) sharing(ctx context.Context, root, path string) (map[string]int, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byRoot[root] == nil {
		links, err := index.Load(ctx, root, all.overlay)
		if err != nil {
			return nil, err
		}
		all.byRoot[root] = links
	}
	return all.byRoot[root].Sharing(path), nil
}

// neighbours returns the test files that new tests could disturb: those that run
// in one process with them and load the same modules, the closest first.
func (all *indexes) neighbours(ctx context.Context, source lang.Source) ([]string, error) {
	files := source.Project.Companions(source.TestPath)
	if len(files) <= fewNeighbours {
		return files, nil
	}
	shared, err := all.sharing(ctx, source.Project.Root, source.Path)
	if err != nil {
		return nil, err
	}
	// Support such as a conftest.py loads modules for the tests in and below its folder.
	bySupport := map[string]int{}
	for path, count := range shared {
		if !source.Project.Collects(path) {
			bySupport[filepath.Dir(path)] = max(bySupport[filepath.Dir(path)], count)
		}
	}
	isRelated := func(path string) bool {
		for dir := range disk.Upward(filepath.Dir(path)) {
			if bySupport[dir] > 0 {
				return true
			}
		}
		return shared[path] > 0
	}
	files = slices.DeleteFunc(files, func(path string) bool { return !isRelated(path) })
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(shared[b], shared[a]) })
	return files[:min(len(files), mostNeighbours)], nil
}
