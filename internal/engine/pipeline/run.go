package pipeline

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Run does all that a request asks, and writes nothing outside scratch space. What
// keeps one file from being tested is in its outcome.
func Run(ctx context.Context, req Request) (Result, error) {
	batches, documents, err := planWork(ctx, req.Scope, req.Goal)
	if err != nil {
		return Result{}, err
	}
	outcomes := runBatches(ctx, req, batches)
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	written := writeDocuments(documents, outcomes, req.Goal.Description, req.Scope.Overlay)
	return join(slices.Concat(outcomes, written)), nil
}

// runBatches runs batches side by side, and the files of each in turn, so that
// each sees the tests of those before it.
func runBatches(ctx context.Context, req Request, batches [][]job) []Outcome {
	req.Options.spareCore = 2*min(len(batches), req.Jobs) <= runtime.NumCPU()
	jobs := slices.Concat(batches...)
	progress := &progress{tell: req.Progress, done: make([]float64, len(jobs))}
	links := &indexes{overlay: req.Scope.Overlay}
	outcomes := make([][]Outcome, len(batches))
	slots := make(chan struct{}, req.Jobs)
	var running sync.WaitGroup
	for i, batch := range batches {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			overlay := req.Scope.Overlay
			for _, j := range batch {
				options := req.Options
				options.Progress = progress.of(slices.IndexFunc(jobs, func(other job) bool { return other.path == j.path }), j.path)
				outcome := task{job: j, goal: req.Goal, options: options, overlay: overlay, links: links}.run(ctx)
				outcomes[i] = append(outcomes[i], outcome)
				overlay = applied(overlay, outcome.edits)
				options.report("done", 1)
			}
		})
	}
	running.Wait()
	return slices.Concat(outcomes...)
}

// join totals the outcomes. Edits to one test file were made in the order of
// their sources' paths, and so are merged in it.
func join(outcomes []Outcome) Result {
	slices.SortStableFunc(outcomes, func(a, b Outcome) int { return strings.Compare(a.Path, b.Path) })
	var result Result
	lines, covered := 0, 0
	for _, outcome := range outcomes {
		edits, err := merge(result.Edits, outcome.edits)
		if err != nil {
			result.Files = append(result.Files, failed(outcome.Path, "", err))
			continue
		}
		result.Files, result.Edits = append(result.Files, outcome), edits
		result.Notes = append(result.Notes, outcome.notes...)
		lines, covered = lines+outcome.figures.Lines, covered+outcome.figures.LinesCovered
	}
	result.Notes = append(result.Notes, leftAlone(result.Files)...)
	if lines > 0 {
		result.Coverage = share(covered, lines)
	}
	return result
}

// progress totals that of the files, which report it side by side.
type progress struct {
	tell func(path, message string, fraction float64)

	mu   sync.Mutex
	done []float64
}

func (p *progress) of(i int, path string) func(message string, fraction float64) {
	if p.tell == nil {
		return nil
	}
	return func(message string, fraction float64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		// A file that is loaded a second time does not start again.
		p.done[i] = max(p.done[i], fraction)
		sum := 0.0
		for _, fraction := range p.done {
			sum += fraction
		}
		p.tell(path, message, sum/float64(len(p.done)))
	}
}
