package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
)

const (
	// pairAfter is how long the first worker has run plans before a second pays for its start.
	pairAfter = 700 * time.Millisecond
	// leastHalf is the smallest share of a batch that is worth sending to it.
	leastHalf = 2
)

// Pair runs each batch of a long search on two workers. Its outcomes are those
// that one worker would give, so it does not matter when the second one joins.
type Pair struct {
	session *Session
	busy    time.Duration
	// loaded is nil until the second worker starts, and then delivers it once it is ready.
	loaded chan *worker.Worker
	second *worker.Worker
	// lessons are the runs from which the first worker has learned. A second must run them too.
	lessons []plan.Run
}

// Pair returns an executor for a search that may use a second core.
func (s *Session) Pair() *Pair {
	s.pair.session = s
	return &s.pair
}

// Run is as worker.Worker.Run.
func (p *Pair) Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	p.recruit(ctx)
	start, half := time.Now(), len(runs)/2
	defer func() { p.busy += time.Since(start) }()
	if p.second == nil || half < leastHalf {
		return p.runOnFirst(ctx, runs)
	}
	var later []plan.Outcome
	var running sync.WaitGroup
	var laterErr error
	second := p.second
	running.Go(func() { later, laterErr = second.Run(ctx, runs[half:]) })
	outcomes, err := p.session.Worker.Run(ctx, runs[:half])
	running.Wait()
	switch {
	case p.noteLessons(runs, outcomes), slices.ContainsFunc(later, p.changesWorker):
		p.dismiss()
		return outcomes, err
	case laterErr != nil:
		p.second = nil // The first worker takes over, and reports the fault if it has it too.
		return outcomes, err
	case err != nil || len(outcomes) < half || outcomes[half-1].Restarted:
		return outcomes, err
	}
	return append(outcomes, later...), nil
}

func (p *Pair) runOnFirst(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	outcomes, err := p.session.Worker.Run(ctx, runs)
	if p.noteLessons(runs, outcomes) {
		p.dismiss()
	}
	return outcomes, err
}

// changesWorker reports whether a worker knows more, or less, after an outcome.
func (p *Pair) changesWorker(o plan.Outcome) bool {
	return o.Learned || o.Restarted && len(p.lessons) > 0
}

// noteLessons follows what the first worker knows, and reports whether that changed.
func (p *Pair) noteLessons(runs []plan.Run, outcomes []plan.Outcome) (changed bool) {
	for i, o := range outcomes {
		changed = changed || p.changesWorker(o)
		if o.Restarted {
			p.lessons = nil
		} else if o.Learned {
			p.lessons = append(p.lessons, runs[i])
		}
	}
	return changed
}

// dismiss ends a second worker that no longer knows the same as the first. Another starts in time.
func (p *Pair) dismiss() {
	if p.second != nil {
		p.session.closeWorker(p.second)
		p.second, p.loaded, p.busy = nil, nil, 0
	}
}

// recruit starts the second worker when it is time, and never waits for it.
func (p *Pair) recruit(ctx context.Context) {
	if p.loaded == nil && p.busy > pairAfter && !p.session.Module.Worker().Travels {
		p.loaded = make(chan *worker.Worker, 1)
		if w, err := p.session.startWorker(searchWorld); err == nil {
			p.session.loading.Go(func() {
				if _, err := w.Ready(p.session.life); err == nil {
					p.loaded <- w
				}
			})
		}
	}
	select {
	case w := <-p.loaded:
		if len(p.lessons) > 0 {
			if taught, err := w.Run(ctx, p.lessons); err != nil || len(taught) < len(p.lessons) {
				return
			}
		}
		p.second = w
	default:
	}
}
