package search

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

const (
	batchSize = 64
	// A batch of slow calls is cut to about this long, to keep the clock in view.
	batchTime = 200 * time.Millisecond
	// maxRepairs bounds the reruns of one plan, each of which adds a mock, turns
	// a string into a path, or drops a step that threw after the focus.
	maxRepairs = 10
)

// evaluate runs plans and learns from them. The result has nil for a plan
// that was not run: one that is unfit, likely to hang, or out of time.
func (x *explorer) evaluate(plans []plan.Plan, trace bool) []*entry {
	entries := make([]*entry, len(plans))
	var queue []int
	plans = slices.Clone(plans)
	for i := range plans {
		queue = append(queue, i)
	}
	repairs := make([]int, len(plans))
	for len(queue) > 0 && !x.outOfTime() {
		var batch []int
		var runs []plan.Run
		for len(queue) > 0 && len(runs) < x.batchLimit() {
			i := queue[0]
			queue = queue[1:]
			if p, ok := x.source.Tidy(plans[i]); ok && !x.hazards.suspect(x.source, p) {
				batch, runs = append(batch, i), append(runs, plan.Run{Plan: p, Trace: trace})
			}
		}
		if len(runs) == 0 {
			continue
		}
		outcomes := x.timed(runs)
		queue = slices.Concat(batch[len(outcomes):], queue)
		for n, o := range outcomes {
			i := batch[n]
			if repaired, ok := x.repair(runs[n].Plan, o); ok && repairs[i] < maxRepairs {
				plans[i], queue = repaired, append(queue, i)
				repairs[i]++
				continue
			}
			entries[i] = x.newEntry(x.source, runs[n].Plan, o)
			x.learn(entries[i])
		}
	}
	return entries
}

// try evaluates those of the plans that are new, and returns what ran.
func (x *explorer) try(plans []plan.Plan, trace bool) []*entry {
	plans = slices.DeleteFunc(slices.Clone(plans), func(p plan.Plan) bool {
		key := inputs.Key(p)
		repeated := x.tried[key]
		x.tried[key] = true
		// A repeat costs a little, so that a tiny input space ends the search.
		x.spent += boolInt(repeated)
		return repeated
	})
	return slices.DeleteFunc(x.evaluate(plans, trace), func(e *entry) bool { return e == nil })
}

// timed runs a batch, or the start of one, and charges for it.
func (x *explorer) timed(runs []plan.Run) []plan.Outcome {
	start := x.now()
	outcomes := x.executeSome(x.Worker, runs)
	x.pace = (x.pace + (x.now()-start)/time.Duration(len(outcomes))) / 2
	for _, o := range outcomes {
		x.spent += 1 + len(o.Compares)/16 + len(o.Hits)/128
		if fatal(o) {
			x.spent += 1000
		} else if o.Status == plan.Looped || o.Status == plan.Flooded {
			x.spent += 40
		}
	}
	return outcomes
}

func (x *explorer) batchLimit() int { return int(min(batchSize, 1+batchTime/(x.pace+1))) }

// fatal reports whether an outcome was as costly as a restart.
func fatal(o plan.Outcome) bool { return o.Restarted || o.Status == plan.OutOfMemory }

// repair returns a better version of a plan, if its outcome suggests one.
func (x *explorer) repair(p plan.Plan, o plan.Outcome) (plan.Plan, bool) {
	if fatal(o) {
		return p, false
	}
	if mocked, ok := x.withMocks(p, unmocked(p, o)); ok {
		return mocked, true
	}
	for _, effect := range o.Effects {
		if q, ok := x.aimAtTempFolder(p, effect); ok {
			return q, true
		}
		if effect.Through != "" {
			if q, ok := x.withMock(p, effect.Through); ok {
				return q, true
			}
		}
	}
	if last := len(o.Steps) - 1; last > p.Focus && last < len(p.Steps) && (o.Steps[last].Thrown != nil || o.Status != "") {
		return inputs.WithoutStep(p, last)
	}
	return x.withMocks(p, x.untried.Judge(p, o).Guards)
}

// pathName matches the parameters whose folder the code may make first.
var pathName = regexp.MustCompile(`(?i)path|file|dest|target|out`)

// aimAtTempFolder turns the string that an effect used as a path into a Path.
func (x *explorer) aimAtTempFolder(p plan.Plan, effect plan.Effect) (plan.Plan, bool) {
	if effect.Kind != "read" && effect.Kind != "write" {
		return p, false
	}
	// The earliest string in the path is the folder that holds the others.
	var best *inputs.Slot
	position := math.MaxInt
	for _, slot := range x.source.Slots(p) {
		text := slot.Value.Text
		if slot.Value.Kind != plan.String || len(text) < 2 || strings.Contains(slot.Path, ".content") {
			continue
		}
		if at := strings.Index(effect.On, text); at >= 0 && at < position && (at == 0 || effect.On[at-1] == '/') {
			best, position = &slot, at
		} else if best == nil && path.Dir(text) == effect.On && pathName.MatchString(slot.Name) {
			best = &slot
		}
	}
	if best == nil {
		return p, false
	}
	return x.source.AsPath(*best)
}
