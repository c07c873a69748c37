// Package limits holds the limits and weights of the search, each with its reason.
// The reasons say why each exists. The values are judgements, so rerun the corpus
// benchmark after a change.
//
// Work is counted in executions, so that one seed gives one result. The clock is
// only a backstop for slow code, and it stands still while the code waits for a core.
package limits

import "time"

// Effort is what the search may spend on each target.
type Effort struct {
	// Time is the backstop. Each phase gets a share of it.
	Time time.Duration
	// Depth multiplies the limits on executions. It is at least 1.
	Depth float64
}

// DefaultEffort is that of a search with no budget.
var DefaultEffort = Effort{Time: targetTime, Depth: 1}

// EffortFor divides a budget, if there is one, among some targets. Shared targets
// were asked for as one, as the methods of a class are. No clock is read, so a
// budget buys the same number of executions on every machine.
func EffortFor(budget time.Duration, targets int, shared bool) Effort {
	count := time.Duration(max(targets, 1))
	switch {
	case budget > 0:
		each := min(budget/count, mostTargetTime)
		// A small budget leaves the limits alone, as quick code fits in it anyway.
		return Effort{Time: each, Depth: max(float64(each)/float64(targetTime), 1)}
	case shared:
		return Effort{Time: max(targetTime/count, leastSharedTime), Depth: 1}
	}
	return DefaultEffort
}

// Deepen returns a limit on executions or rounds at this effort's depth.
func (e Effort) Deepen(limit int) int { return int(e.Depth * float64(limit)) }

// Time.
const (
	targetTime      = 10 * time.Second       // keeps a whole run for one function under 30 s
	leastSharedTime = 4 * time.Second        // each method of a large class still needs this much
	mostTargetTime  = 24 * time.Hour         // keeps sums of shares from overflowing
	BaseTargetTime  = 5 * time.Second        // for a function's old version, of which only the branches matter
	OwnTime         = 30 * time.Microsecond  // to make and judge one plan; fixed, as a measure would vary with the load
	BatchTime       = 200 * time.Millisecond // a batch of slow calls is cut to this, to keep the clock in view
	FirstPace       = 20 * time.Millisecond  // assumed of one call until some are timed, so that the first batch is small
	ReplayTime      = 150 * time.Millisecond // for the rounds of a replay after the first
	GraceDivisor    = 10                     // mutants may overrun a phase by this fraction of a target's time
)

// The shares of a target's time. What a phase leaves passes to the next and few
// targets need every phase, so they add up to more than 1.
const (
	ExploreShare      = 0.3  // the largest, as all else builds on what it finds
	MakerShare        = 0.2  // for a constructor that another target needs first
	ForeignMakerShare = 0.1  // one from another file need only succeed once
	OffersDivisor     = 3    // mocking collaborators gets this fraction of the share for exploring
	GuardsShare       = 0.05 // one batch of wrong types
	TypicalShare      = 0.1  // making the happy path plain and whole, which every other case starts from
	RevisitShare      = 0.1  // other targets' results as inputs
	CoverShare        = 0.15 // shrinking the cases for branches and errors
	HuntShare         = 0.15 // looking for plans that kill mutants
	CoverAgainShare   = 0.1  // the few branches that the hunt came upon
	KillersShare      = 0.1  // shrinking what the hunt found
	TestedShare       = 0.08 // following calls in existing tests
	LeftoversShare    = 0.05 // choosing from what those led to
	ExtrasShare       = 0.05 // one batch of the happy path's neighbours
	FinishShare       = 0.05 // trimming assertions
	FindingsShare     = 0.05 // shrinking suspected bugs
	ObserveShare      = 0.5  // one call from the user, which may be slow
	CompareShare      = 0.2  // looking for a difference from the base
	DifferencesShare  = 0.15 // shrinking those found
	DropChangedShare  = 0.1  // running each case once on the base
)

// The limits that Depth multiplies. They decide how long a goal is pursued.
const (
	ExploreExecutions = 40000 // ends a search that goes on making progress
	PatiencePerGoal   = 900   // executions without progress, times the root of the open goals
	MostPatience      = 4500  // of many open goals, most are out of reach
	HuntExecutions    = 12000 // most mutants that outlive so many are equivalent
	HuntRounds        = 12    // of new plans, after the kept ones have failed
	HuntPatience      = 2     // rounds without a kill
	DifferenceRounds  = 12    // of random plans, if neither version's own goals show a difference
)
