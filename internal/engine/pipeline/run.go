package pipeline

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Run does all that a request asks, and writes nothing outside scratch space. What
// keeps one file from being tested is in the result.
func Run(ctx context.Context, req Request) (*Result, error) {
	req = req.withDefaults()
	planned, err := planWork(ctx, req)
	if err != nil {
		return nil, err
	}
	var done finished
	var running sync.WaitGroup
	defer running.Wait()
	ended, end := context.WithCancel(ctx)
	running.Go(func() {
		defer end()
		runBatches(ctx, req, planned.batches, &done)
	})
	// Work that is cut short may take longer to clean up than its caller can wait, so what is finished goes first.
	<-ended.Done()
	outcomes := done.all()
	if ctx.Err() != nil {
		if result, err := req.collect(join(outcomes)); err == nil && req.Interrupted != nil {
			req.Interrupted(result)
		}
		return nil, context.Cause(ctx)
	}
	written := writeDocuments(planned.documents, outcomes, req)
	result, err := req.collect(join(slices.Concat(outcomes, written)))
	if err != nil {
		return nil, err
	}
	result.Summary.Recommendations = append(result.Summary.Recommendations, req.recommendations(planned.notes)...)
	return result, nil
}

// runBatches runs batches side by side, and the files of each in turn, so that
// each sees the tests of those before it.
func runBatches(ctx context.Context, req Request, batches [][]job, done *finished) {
	options := Options{Seed: req.Seed, Budget: req.Budget, Unconfined: req.Unconfined}
	options.spareCore = 2*min(len(batches), req.Jobs) <= runtime.NumCPU()
	jobs := slices.Concat(batches...)
	progress := &progress{tell: req.Progress, done: make([]float64, len(jobs))}
	links := newIndexes(req.Overlay)
	slots := make(chan struct{}, req.Jobs)
	var running sync.WaitGroup
	for _, batch := range batches {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t := task{req: req, options: options, links: links}
			for _, j := range batch {
				t.job, t.options.Progress = j, progress.of(indexOf(jobs, j.path), req.relative(j.path))
				outcome := t.run(ctx)
				if ctx.Err() != nil {
					return
				}
				done.add(outcome)
				t.req.Overlay = applied(t.req.Overlay, outcome.edits)
				t.options.report("done", 1)
			}
		})
	}
	running.Wait()
}

// finished holds the outcomes of the files that are done.
type finished struct {
	mu       sync.Mutex
	outcomes []Outcome
}

func (f *finished) add(outcome Outcome) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.outcomes = append(f.outcomes, outcome)
}

// all returns them in the order of their paths.
func (f *finished) all() []Outcome {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.SortedFunc(slices.Values(f.outcomes), byPath)
}

func byPath(a, b Outcome) int { return strings.Compare(a.Path, b.Path) }

// join puts the outcomes in the order of their paths, and merges their edits: those
// to one test file were made in that order. A file whose edits do not fit has failed.
func join(outcomes []Outcome) ([]Outcome, []Edit) {
	var edits []Edit
	slices.SortStableFunc(outcomes, byPath)
	for i, outcome := range outcomes {
		merged, err := merge(edits, outcome.edits)
		if err != nil {
			outcomes[i] = failed(outcome.Path, "", err)
			continue
		}
		edits = merged
	}
	return outcomes, edits
}

// progress totals that of the files, which report it side by side.
type progress struct {
	tell func(Progress)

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
		p.tell(Progress{File: path, Message: message, Fraction: sum / float64(len(p.done))})
	}
}
