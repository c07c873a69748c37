package session

import (
	"context"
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

// Pair runs each batch of a long search on two workers. Plans do not depend on
// one another, so the outcomes are those that one worker would give.
type Pair struct {
	session *Session
	busy    time.Duration
	// loaded is nil until the second worker starts, and then delivers it once it is ready.
	loaded chan *worker.Worker
	second *worker.Worker
}

// Pair returns an executor for a search that may use a second core.
func (s *Session) Pair() *Pair {
	s.pair.session = s
	return &s.pair
}

// Run is as worker.Worker.Run.
func (p *Pair) Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	p.recruit()
	start, half := time.Now(), len(runs)/2
	defer func() { p.busy += time.Since(start) }()
	if p.second == nil || half < leastHalf {
		return p.session.Worker.Run(ctx, runs)
	}
	var later []plan.Outcome
	var running sync.WaitGroup
	running.Go(func() {
		var err error
		if later, err = p.second.Run(ctx, runs[half:]); err != nil {
			p.second = nil // The first worker takes over, and reports the fault if it has it too.
		}
	})
	outcomes, err := p.session.Worker.Run(ctx, runs[:half])
	running.Wait()
	if err != nil || len(outcomes) < half || outcomes[half-1].Restarted {
		return outcomes, err
	}
	return append(outcomes, later...), nil
}

// recruit starts the second worker when it is time, and never waits for it.
func (p *Pair) recruit() {
	if p.loaded == nil && p.busy > pairAfter {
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
	case p.second = <-p.loaded:
	default:
	}
}
