package search

import (
	"slices"
	"time"

	"assay/internal/engine/choose"
	"assay/internal/engine/execute"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Replay runs every case in a fresh process, in reverse order and repeatedly,
// and keeps only what holds throughout. This catches a result that depends on
// what ran before it.
func (s *Search) Replay(fresh execute.Executor, reports []*Report) {
	var cases []*choose.Case
	var runs []plan.Run
	for _, r := range slices.Backward(reports) {
		for _, c := range slices.Backward(r.Cases) {
			cases, runs = append(cases, c), append(runs, plan.Run{Plan: c.Plan})
		}
	}
	var start time.Duration
	for round := range limits.ReplayRounds {
		if round >= limits.LeastReplays && s.runner.Now()-start >= limits.ReplayTime {
			break
		}
		outcomes := s.runner.AllOn(fresh, runs)
		for i, c := range cases {
			c.Entry.Checks = c.Entry.ChecksThatSurvive(outcomes[i])
			c.Publish()
		}
		if round == 0 {
			// The first round pays for starting the process.
			start = s.runner.Now()
		}
	}
	for _, r := range reports {
		if len(r.Cases) == 0 {
			continue
		}
		first := r.Cases[0].Entry
		r.Cases = slices.DeleteFunc(r.Cases, func(c *choose.Case) bool { return c.Checks == nil })
		if len(r.Cases) == 0 {
			first.Unstable = true
			r.Obstacle = causeAndRemedy(first)
		}
	}
}
