package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"assay/bench/internal/measure"
)

var allStages = []string{"install", "generate", "coverage", "stability", "mutation", "peers", "rewrite", "report"}

// run takes the suite through those of the stages that apply to one suite, and
// saves after each. A stage that fails leaves no figure, not even an older one.
func (s suite) run(ctx context.Context, stages []string) error {
	r, err := s.load()
	if err != nil {
		return err
	}
	steps := []struct {
		name string
		work func() error
	}{
		{"generate", func() (err error) { r = record{}; r.Generation, err = s.generate(ctx); return err }},
		{"coverage", func() (err error) { r.Coverage, err = s.measureCoverage(ctx); return err }},
		{"stability", func() (err error) { r.Stability, err = s.measureStability(ctx); return err }},
		{"mutation", func() (err error) { r.Mutation, err = s.measureMutation(ctx); return err }},
	}
	var failures error
	for _, step := range steps {
		if !slices.Contains(stages, step.name) {
			continue
		}
		if step.name != "generate" && r.Generation == nil {
			return errors.Join(failures, fmt.Errorf("%s has no tests by %s; run the generate stage first", s.id(), s.author))
		}
		if step.name != "generate" && r.wroteNothing() {
			break
		}
		cost, err := measure.Time(step.work)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		log.Printf("%s %s by %s: %.1f s, %.1f s of CPU", step.name, s.id(), s.author, cost.Wall, cost.CPU)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s %s by %s: %w", step.name, s.id(), s.author, err))
		}
		if err := s.save(r); err != nil {
			return err
		}
	}
	return failures
}

// runPeer measures whatever is still unmeasured of the suite's peer, since a peer
// takes minutes and does not change with assay. A search by Pynguin that had to
// share the machine is not kept.
func (s suite) runPeer(ctx context.Context) error {
	peer, ok := s.peer(ctx)
	if !ok {
		return nil
	}
	r, err := peer.load()
	if err != nil {
		return err
	}
	if peer.author == pynguin && r.crowded() {
		r = record{}
	}
	var stages []string
	for name, missing := range map[string]bool{"generate": r.Generation == nil, "coverage": r.Coverage == nil, "mutation": r.Mutation == nil} {
		if missing {
			stages = append(stages, name)
		}
	}
	return peer.run(ctx, stages)
}
