package explore

import (
	"cmp"
	"math"
	"slices"

	"assay/internal/engine/archive"
	"assay/internal/engine/door"
	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Stop is the cause for which exploring last ended.
type Stop string

// The causes. A larger budget can help only with the last three.
const (
	GoalsMet        Stop = "every goal is met"
	NoStart         Stop = "no first call could be made"
	WorkerFailed    Stop = "a worker failed"
	Stalled         Stop = "progress has stalled"
	OutOfExecutions Stop = "its executions are spent"
	OutOfTime       Stop = "its time is spent"
)

// Explorer searches for the goals of one target. Whatever its evaluator runs, for
// any caller, goes into its archive.
type Explorer struct {
	*evaluate.Evaluator
	Archive *archive.Archive
	Stop    Stop
	// Blocker is the parameter for which no value can be made, if there is one.
	Blocker *plan.Param
	// Precedents are calls that the project's tests make, which show what real inputs look like.
	Precedents []plan.Plan
	// Disputes holds the doc examples that the code disagrees with.
	Disputes []Dispute
	// Tours has the search at each of the target's doors.
	Tours []*door.Tour

	sites sites
	begun bool
	// setupsKnown is how many ways to prepare the receiver there were at the time.
	setupsKnown int
	// progressAt is the meter's count at the last progress.
	progressAt int
	// untraced holds the entries whose comparisons are yet to be steered by.
	untraced []*evaluate.Entry
	offers   []offer
}

// Dispute is a doc example, and what its call really does.
type Dispute struct {
	Example plan.Example
	Entry   *evaluate.Entry
}

func (x *Explorer) learn(e *evaluate.Entry) {
	if !x.Archive.Admits(e) {
		return
	}
	x.noteOffers(e)
	novel := x.sites.note(e.Outcome.Compares)
	progress, promising := x.Archive.Add(e, novel)
	if progress {
		x.progressAt = x.Meter.Spent
	}
	if promising {
		x.untraced = append(x.untraced, e)
	}
}

// seed tries what the project knows, the plainest call, and its neighbours. It
// reports whether there is anything to go on from.
func (x *Explorer) seed() bool {
	kept := x.Archive
	x.Source.Reach(kept.Target.Scope)
	x.tryExamples(x.Unit.Examples)
	x.tryPrecedents()
	var plain plan.Plan
	plain, x.Blocker = x.Source.Plain(kept.Target.Callable)
	if x.Blocker != nil {
		return len(kept.Parents) > 0
	}
	e := x.One(plain)
	e = cmp.Or(x.pastBrokenMakers(e), e)
	if e != nil && !slices.Contains(kept.Parents, e) {
		kept.Parents = append(kept.Parents, e)
	}
	if len(kept.Parents) == 0 {
		return false
	}
	base := kept.Deepest().Plan
	for batch := range slices.Chunk(x.Source.Sweep(base), limits.SweepPlans) {
		x.keepFakes(base, x.Try(batch))
		if kept.OpenGoals() == 0 {
			break
		}
	}
	return true
}

// tour searches at each of the target's doors. The happy path is that of the first which has one.
func (x *Explorer) tour() {
	kept := x.Archive
	x.Source.Reach(kept.Target.Scope)
	var mocks []plan.Field
	// The later doors do more, and so show what must be mocked.
	for _, callable := range slices.Backward(kept.Target.Doors) {
		x.Meter.Allow(limits.DoorShare)
		tour := door.Search(x.Evaluator, callable, kept.Target.Scope, kept.Owns, mocks)
		x.Tours, x.Blocker = slices.Insert(x.Tours, 0, tour), cmp.Or(x.Blocker, tour.Blocker)
		if tour.Happy != nil && tour.Happy.Succeeds() {
			kept.Typical, mocks = tour.Happy, tour.Happy.Plan.Mocks
		}
	}
	x.Stop = x.causeToStop(math.MaxInt, -1, kept.OpenGoals())
}

// Follow goes on exploring from some calls that the project makes.
func (x *Explorer) Follow(examples []plan.Example) {
	x.tryExamples(examples)
	if len(x.Archive.Parents) > 0 {
		x.pursue(limits.TestedEffort)
	}
}

func (x *Explorer) tryExamples(examples []plan.Example) {
	for _, example := range examples {
		p, ok := x.Source.Adopt(example.Plan)
		if !ok || p.Steps[p.Focus].Call != x.Archive.Target.Callable.ID {
			continue
		}
		x.Source.LearnExample(p)
		e := x.One(x.Source.Observed(p))
		if e != nil && example.Doc {
			e.Documented = true
			x.checkAgainstDoc(e, example)
		}
	}
}

func (x *Explorer) tryPrecedents() {
	for _, call := range x.Precedents {
		p, ok := x.Source.Adopt(call)
		if !ok {
			continue
		}
		if e := x.One(x.Source.Observed(p)); e != nil {
			e.Documented, e.Borrowed = true, true
		}
	}
}

func (x *Explorer) checkAgainstDoc(e *evaluate.Entry, example plan.Example) {
	if !e.Usable() || len(e.Plan.Mocks) > 0 {
		// The doc speaks of the real dependencies.
		return
	}
	if !oracle.Contradicts(example.Want, e.Focus().Value) {
		return
	}
	stable := x.Stabilize(e)
	if stable != nil {
		x.Disputes = append(x.Disputes, Dispute{example, e})
	}
}

// pursue alternates steering by comparisons with random variation, for a share
// of the limits on executions.
func (x *Explorer) pursue(share float64) {
	depth := x.Runner.Effort.Depth
	x.progressAt = x.Meter.Spent
	limit, swept := x.Meter.Spent+int(share*depth*limits.ExploreExecutions), map[*evaluate.Entry]bool{}
	for round := 0; ; round++ {
		open := x.Archive.OpenGoals()
		patience := limits.LeastPatience + min(share*depth*limits.PatiencePerGoal*math.Sqrt(open), depth*limits.MostPatience)
		x.Stop = x.causeToStop(limit, patience, open)
		if x.Stop == Stalled {
			x.Archive.GiveUp()
		}
		if x.Stop != "" {
			return
		}
		steering := round%limits.VaryEvery != limits.VaryEvery-1 && (round == 0 || open > 0)
		if steering && len(x.untraced) > 0 {
			// The newest first, as it lies deepest.
			last := len(x.untraced) - 1
			e := x.untraced[last]
			x.untraced = x.untraced[:last]
			x.steer(e)
		} else {
			x.vary(round%limits.SweepEvery, open, swept)
		}
	}
}

// causeToStop returns "" while there is none.
func (x *Explorer) causeToStop(limit int, patience, open float64) Stop {
	switch {
	case x.Runner.Err() != nil:
		return WorkerFailed
	case x.Meter.OutOfTime():
		return OutOfTime
	case x.Meter.Spent >= limit:
		return OutOfExecutions
	case float64(x.Meter.Spent-x.progressAt) <= patience:
		return ""
	case open > 0:
		return Stalled
	}
	return GoalsMet
}

// vary runs one batch of random neighbours, at some turn in the cycle of rounds.
func (x *Explorer) vary(turn int, open float64, swept map[*evaluate.Entry]bool) {
	const sweepTurn, wideTurn = 1, limits.SweepEvery - 1
	near := x.Archive.Frontier()
	if turn == wideTurn || len(near) == 0 {
		near = x.Archive.Parents
	}
	e := near[x.Source.Intn(len(near))]
	if turn == sweepTurn && open > 0 && !swept[e] {
		swept[e] = true
		x.Try(first(x.Source.Sweep(e.Plan), limits.SweepPlans))
	}
	x.Try(x.Variations(near, limits.Batch))
	// Even a round with no plan to run brings the end nearer.
	x.Meter.Spent++
}

// Variations returns random neighbours of some entries, and a few new plans.
func (x *Explorer) Variations(of []*evaluate.Entry, count int) []plan.Plan {
	source, donors := x.Source, x.Archive.Parents
	var plans []plan.Plan
	for range count {
		// Later entries lie deeper, and those that work are the better parents.
		parent := of[max(source.Intn(len(of)), source.Intn(len(of)))]
		if !parent.Succeeds() {
			parent = of[source.Intn(len(of))]
		}
		p, ok := source.Vary(parent.Plan, donors[source.Intn(len(donors))].Plan)
		if source.Intn(limits.FreshOneIn) == 0 && x.Tours == nil {
			p, ok = source.Random(x.Archive.Target.Callable)
		}
		if ok {
			plans = append(plans, p)
		}
	}
	return plans
}

// probeGuards tries wrong types, for code that checks what its signature promises.
func (x *Explorer) probeGuards() {
	if x.Unit.Dynamic && x.Archive.OpenGoals() > 0 {
		x.Try(x.Source.OffTypePlans(x.Archive.Deepest().Plan))
	}
}
