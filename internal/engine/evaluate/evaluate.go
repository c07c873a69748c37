// Package evaluate turns plans into entries: it runs each one, repairs it until it
// is harmless, and judges what a test of it could assert. It keeps none of them.
package evaluate

import (
	"cmp"
	"slices"

	"assay/internal/engine/execute"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
)

// Config is what the evaluators of one unit have in common.
type Config struct {
	// Unit must have a Dependency function.
	Unit    *plan.Unit
	Untried *untried.Analysis
	Runner  *execute.Runner
	// Witnesses imitate other machines. A test asserts only what they all agree on.
	Witnesses []execute.Executor
	// HasDecoy, if set, reports whether a text shows what stands in for a secret.
	HasDecoy func(text string) bool
	// ShowsPlace, if set, reports whether a text depends on where the project or the scratch space lies.
	ShowsPlace func(text string) bool
}

// Evaluator evaluates the plans of one target.
type Evaluator struct {
	Config
	Source *inputs.Source
	Meter  *execute.Meter
	// OnEntry is told of each plan that is evaluated, and OnUnstable of each entry
	// that proves unstable later.
	OnEntry, OnUnstable func(*Entry)

	tried map[uint64]bool
	hangs hangs
}

// New returns an evaluator. It runs nothing until its meter is allowed some time.
func New(config Config, source *inputs.Source) *Evaluator {
	ignore := func(*Entry) {}
	return &Evaluator{
		Config: config, Source: source, Meter: config.Runner.NewMeter(),
		OnEntry: ignore, OnUnstable: ignore, tried: map[uint64]bool{}, hangs: hangs{strikes: map[string]int{}},
	}
}

// purpose is the reason for which plans are run.
type purpose int

const (
	searching purpose = iota
	// tracing is searching that also records comparisons.
	tracing
	// confirming reruns a plan that is already chosen. Neither the clock nor a
	// likeness to a hang denies it, and it is neither charged nor passed on.
	confirming
)

// All evaluates plans. The result has nil for a plan that was not run: one that
// is unfit, likely to hang, or out of time.
func (v *Evaluator) All(plans []plan.Plan) []*Entry { return v.evaluate(plans, searching) }

// One is All for one plan.
func (v *Evaluator) One(p plan.Plan) *Entry { return v.All([]plan.Plan{p})[0] }

// Trace is All with the comparisons that each plan makes.
func (v *Evaluator) Trace(plans []plan.Plan) []*Entry { return v.evaluate(plans, tracing) }

// Try evaluates those of the plans that are new, and returns what ran.
func (v *Evaluator) Try(plans []plan.Plan) []*Entry {
	return slices.DeleteFunc(v.All(v.Fresh(plans)), func(e *Entry) bool { return e == nil })
}

// Fresh returns those of the plans that it has not been given before.
func (v *Evaluator) Fresh(plans []plan.Plan) []plan.Plan {
	return slices.DeleteFunc(slices.Clone(plans), func(p plan.Plan) bool {
		key := inputs.Key(p)
		repeated := v.tried[key]
		if repeated {
			// A repeat costs a little, so that a tiny input space ends the search.
			v.Meter.Spent++
		}
		v.tried[key] = true
		return repeated
	})
}

// AsIs runs a plan once and judges it, with no repair and whatever the time.
func (v *Evaluator) AsIs(p plan.Plan) *Entry { return v.Judge(p, v.Runner.One(p)) }

// Confirm runs a plan with the mocks that it needs, whatever the time, and tells no one of it.
func (v *Evaluator) Confirm(p plan.Plan) *Entry {
	return cmp.Or(v.evaluate([]plan.Plan{p}, confirming)[0], &Entry{})
}

// ForgetHangs lets plans run again that resemble those which hung.
func (v *Evaluator) ForgetHangs() { v.hangs = hangs{strikes: map[string]int{}} }

// attempt is one of the plans that are being evaluated, as last repaired.
type attempt struct {
	index, repairs int
	plan           plan.Plan
	// before judges the run that led to the last repair.
	before func() *Entry
}

func (v *Evaluator) evaluate(plans []plan.Plan, why purpose) []*Entry {
	entries, queue := make([]*Entry, len(plans)), make([]attempt, len(plans))
	for i, p := range plans {
		queue[i] = attempt{index: i, plan: p}
	}
	run := v.Meter.Run
	if why == confirming {
		run = v.Runner.Some
	}
	finish := func(a attempt, e *Entry) {
		entries[a.index] = e
		if why != confirming {
			v.hangs.note(v.Source, e)
			v.OnEntry(e)
		}
	}
	for len(queue) > 0 && (why == confirming || !v.Meter.OutOfTime()) {
		var batch []attempt
		var runs []plan.Run
		for ; len(queue) > 0 && len(runs) < limits.Batch; queue = queue[1:] {
			p, fit := v.Source.Tidy(queue[0].plan)
			if !fit && queue[0].before != nil {
				// No repair is to be had, and the user must hear what was wrong.
				finish(queue[0], queue[0].before())
			}
			if fit && (why == confirming || !v.hangs.likely(v.Source, p)) {
				batch, runs = append(batch, queue[0]), append(runs, plan.Run{Plan: p, Trace: why == tracing})
			}
		}
		if len(runs) == 0 {
			continue
		}
		outcomes := run(runs)
		queue = slices.Concat(batch[len(outcomes):], queue)
		for n, o := range outcomes {
			a := batch[n]
			e, repaired := v.judgeOrRepair(runs[n].Plan, o, a.repairs < limits.Repairs)
			if e == nil {
				queue = append(queue, attempt{a.index, a.repairs + 1, repaired, func() *Entry { return v.Judge(runs[n].Plan, o) }})
			} else {
				finish(a, e)
			}
		}
	}
	return entries
}
