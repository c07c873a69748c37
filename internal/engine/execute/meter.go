package execute

import (
	"slices"
	"time"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Overdue reports whether the phase under way is well past its time.
func (r *Runner) Overdue() bool {
	return r.working != nil && r.Now()-r.working.deadline > r.Effort.Time/limits.GraceDivisor
}

// Meter accounts for the work on one target.
type Meter struct {
	// Spent is the work so far, in executions.
	Spent int

	runner *Runner
	// deadline is by the runner's clock, and saved is what earlier phases did not use.
	deadline, saved time.Duration
	// pace is the recent time for one execution.
	pace time.Duration
}

// NewMeter returns a meter that has no time until Allow gives it some.
func (r *Runner) NewMeter() *Meter { return &Meter{runner: r, pace: limits.FirstPace} }

// Allow gives the next phase a share of the target's time, and whatever the
// earlier ones left. So the clock decides as late as possible.
func (m *Meter) Allow(share float64) {
	r, now := m.runner, m.runner.Now()
	if r.working != nil {
		r.working.saved = max(r.working.deadline-now, 0)
	}
	r.working = m
	m.deadline = now + m.saved + time.Duration(share*float64(r.Effort.Time))
}

// Borrow lets the meter work in the time of another's current phase.
func (m *Meter) Borrow(from *Meter) { m.deadline = from.deadline }

// OutOfTime reports whether the phase must end, as it must once a worker has failed.
func (m *Meter) OutOfTime() bool { return m.runner.Err() != nil || m.runner.Now() > m.deadline }

// BatchSize returns the number of plans to run before the next look at the clock.
func (m *Meter) BatchSize() int { return int(min(limits.Batch, 1+limits.BatchTime/(max(m.pace, 0)+1))) }

// Run runs a batch, or the start of one, and charges for it. The parts between two
// looks at the clock come back as one, so that the machine's pace changes no later choice.
func (m *Meter) Run(runs []plan.Run) (outcomes []plan.Outcome) {
	start := m.runner.Now()
	for {
		outcomes = append(outcomes, m.runPart(runs[len(outcomes):])...)
		// After a costly hang, the caller may know better than to run the rest.
		hangsSlowly := m.runner.Now()-start > limits.BatchTime && slices.ContainsFunc(outcomes, plan.Outcome.Hung)
		restarted := outcomes[len(outcomes)-1].Restarted
		if len(outcomes) == len(runs) || restarted || hangsSlowly || m.OutOfTime() {
			return outcomes
		}
	}
}

func (m *Meter) runPart(runs []plan.Run) []plan.Outcome {
	start := m.runner.Now()
	outcomes := m.runner.Some(runs[:min(len(runs), m.BatchSize())])
	m.pace = (m.pace + (m.runner.Now()-start)/time.Duration(len(outcomes))) / 2
	for i, o := range outcomes {
		for _, step := range runs[i].Steps {
			m.Spent += step.Times / limits.TurnsPerCharge
		}
		m.Spent += 1 + len(o.Compares)/limits.ComparesPerCharge + len(o.Hits)/limits.HitsPerCharge
		if o.Fatal() {
			m.Spent += limits.RestartCharge
		} else if o.Hung() {
			m.Spent += limits.RunawayCharge
		}
	}
	return outcomes
}
