package codeactions

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Memory is what an editor's operations leave for later ones. Its zero value is ready, and it is safe for concurrent use.
type Memory struct {
	mu sync.Mutex
	// drafts are by test file, and verdicts by folder.
	drafts   map[string]draft
	verdicts map[string]verdict
	question *question
	page     *Page
}

func (m *Memory) with(work func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.drafts == nil {
		m.drafts, m.verdicts = map[string]draft{}, map[string]verdict{}
	}
	work()
}

// Status is what an editor shows at all times.
type Status struct {
	Reviews  []Review
	Verdicts []Verdict
}

// Status needs a Memory.
func (s Session) Status(ctx context.Context) (status Status) {
	var paths []string
	var verdicts map[string]verdict
	s.Memory.with(func() { paths, verdicts = slices.Sorted(maps.Keys(s.Memory.drafts)), maps.Clone(s.Memory.verdicts) })
	for _, path := range paths {
		if d, isOpen := s.draftAt(ctx, path); isOpen {
			status.Reviews = append(status.Reviews, Review{path, d.added})
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(verdicts)) {
		status.Verdicts = append(status.Verdicts, s.standing(ctx, verdicts[dir]))
	}
	return status
}
