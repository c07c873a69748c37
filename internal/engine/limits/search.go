package limits

// Executing. A charge counts as that many executions, so that the limits bound
// slow outcomes too without a clock.
const (
	Batch             = 64        // plans in one message: enough to hide the round trip
	MutantBatch       = 4 * Batch // a mutant's outcome is smaller, and steers nothing
	ComparesPerCharge = 16        // recording this many comparisons takes as long as a call
	HitsPerCharge     = 128       // as does firing this many probes
	TurnsPerCharge    = 16        // or so many turns of a loop of calls
	RunawayCharge     = 40        // a call that ran into the limit on loops or output
	RestartCharge     = 1000      // a call that cost the worker its process
)

// Evaluating.
const (
	HangingDigits    = 5    // in a row, from which a text counts as the number that it spells
	Repairs          = 10   // reruns of one plan, each with one more mock or path, or one step less
	PinnedMessage    = 200  // characters, past which only an error's type is asserted
	ShownText        = 3    // characters, from which a text is not inside another by chance
	PinnedCalls      = 6    // a fake that got more has none of them asserted
	ExpectedSize     = 3000 // characters of expected values, past which no one reads a test
	Repeats          = 8    // runs that must agree: a small Go map seldom changes its order
	InsistentRepeats = 64   // for a difference between versions: a Go map of two keys swaps them one time in eight
	RepeatsDivisor   = 4    // slow code repeats for only this fraction of a batch
	ReplayRounds     = 24   // shows state that builds up from call to call
	LeastReplays     = 2    // the second shows what the first left behind, however slow the code
	SmallNumber      = 20   // no hang on numbers up to this can be excused as much work
	HugeNumber       = 1e9  // a fault on a larger number surprises no one
	LongDigitsSize   = 1e4  // the size of number that a text with five digits in a row may spell
	HangStrikes      = 6    // runaways with one edge in one slot, after which it is avoided
	ShrinkExecutions = 260  // for one case; later edits change little that a reader sees
	PolishExecutions = 60   // more, for its single values
	ShrinkBatch      = 12   // small, as all after the first success is wasted
)

// The archive. It is scanned often, so each part is bounded.
const (
	Pool          = 1200 // usable entries to choose from
	PoolPerPath   = 6    // with distinct results, which may kill other mutants
	Spares        = 12   // with distinct calls, for a function whose result never varies
	Parents       = 400  // more would spread the variations too thin
	FirstParents  = 4    // are traced even if nothing in them is new, to give steering a start
	Troubles      = 24   // ways of going wrong; only a few are ever reported
	PerDecision   = 4    // entries that stand for one open goal, so that none crowds out the rest
	FrontierTries = 2    // targets that may fail at a helper's goal before others stop aiming at it
)

// Exploring.
const (
	LeastPatience   = 100       // executions with no goal open, which still turn up faults and plainer values
	Precedents      = 4         // calls from the project's tests that a search starts from; more only repeat their shape
	SweepPlans      = 2 * Batch // a sweep's likeliest plans come first
	VaryEvery       = 3         // rounds, so that steering never starves random variation
	SweepEvery      = 4         // rounds; as often, parents come from the whole archive and not the frontier
	FreshOneIn      = 8         // variations is a new plan, to escape a poor start
	MakerTypes      = 24        // types that are searched for makers, which ends cycles
	MakersPerType   = 2         // later ones are seldom needed to build an instance
	BrokenMakers    = 3         // makers that may fail in turn before a target settles for its plain call
	OfferRounds     = 4         // how far one mocked collaborator may lead on to the next
	NewSetups       = 2         // more new ways to prepare a receiver than this justify a second search
	SecondEffort    = 0.3       // of the limits, for a search that resumes with new mocks or results
	TestedEffort    = 0.5       // for one that resumes from a test's call, which opens more
	ShallowHunt     = 6         // kept entries that each mutant meets, once the plainest have failed
	DeepHunt        = 18        // and then again, if it still lives
	NearHunt        = 24        // kept entries whose neighbours are tried, where each live mutant is worth a case
	NearPlans       = 12        // for each of those
	PlainestTried   = 2         // entries are tried first, as they kill most mutants
	HuntBatches     = 4         // batches of mutant runs between looks at the clock
	NewParents      = 2         // for each mutant from each round, so that the hunt moves on
	HuntRuns        = 48        // runs of mutants a round, divided among the live ones
	LeastHuntRuns   = 8         // for each, however many there are
	LeastHuntPlans  = 4         // new plans a round for each, likewise
	CompareBatch    = 16        // plans on each version in turn, so that the clock stops both alike
	DivergedRounds  = 7         // times the rounds, once the versions are seen to take different ways
	UndivergedEvery = 6         // rounds then vary other plans, in case those ways mislead
)

// Steering by comparisons.
const (
	Substitutions        = 120               // plans from one entry's operands
	SubstitutionsPerSite = Substitutions / 4 // so that one comparison cannot take them all
	StaleSubstitutions   = Substitutions / 6 // stale sites get plans only while there are fewer
	StaleAttempts        = 10                // a site that resists so many attempts is stale
	ExhaustedAttempts    = 6                 // added for a site that has come out every way, to put it last
	TracedCompares       = 48                // following candidates' comparisons pays only while there are few
	TracedAttempts       = 8                 // and while the site is new
	TracedPlans          = 32                // as each costs several plain runs
	CloserRatio          = 0.7               // of the least distance so far counts as much closer
	CloserAttempts       = 12                // after so many, coming closer is no longer news
	Knobs                = 8                 // inputs that are turned for one entry
	Solutions            = 32                // plans that are solved for from those turns
	Overshoot            = 1.1               // passes the root of a curve that is not quite straight
	LeastDecades         = 4                 // a shorter distance is crossed by ordinary turns
)

// Repeating a call, to build up state.
const (
	Turns         = 1100 // of a loop: room to fill a cache of 1,024
	LeastTurns    = 3    // fewer calls read better one by one
	RepeatedPlans = 3    // entries whose calls are repeated, the nearest to a goal first
	Repetitions   = 40   // calls that are tried for one target, at two executions each
	RepeatedArgs  = 3    // ways to call another method, as only one of them may count
	CountedValues = 2    // in one call: a key, and one more in case the key comes second
	GuessedTurns  = 4    // counts that are tried for one call
	LoopResult    = 24   // parts, past which what a loop has piled up is not worth spelling out
)

// Choosing and reporting.
const (
	LeastCases         = 3       // for a target whose result depends on its input
	GraftedPaths       = 3       // of the deepest entries get ordinary texts, in case one then makes the happy path
	TriedForWork       = 12      // of the plainest are run with the body emptied, to find a happy path that shows some
	Fillings           = 8       // parts of the happy path's data that get a value because it shows
	TriedFillings      = 96      // parts that are tried, each in one run
	MergedChecks       = 16      // before trimming, up to which one test reads more of an object
	ExtraPlans         = 64      // neighbours of the happy path from which to make up that number
	Cases              = 80      // for one target, which bounds the file
	LibraryErrors      = 2       // cases for errors that the target does not raise itself
	Setbacks           = 12      // unstable picks, after which the target is taken to be unstable
	QuickKills         = 2       // mutants are tried first, as most candidates that fail do so at once
	KillsForOne        = 2       // later mutants cost one execution, so that a case with many still gets some edits
	Fields             = 3       // of an object that any test may assert
	SmallResult        = 6       // fields in all, up to which a result is asserted whole
	RestatedTexts      = 30      // in a result, past which it is a table that every edit changes
	TrimmedMembers     = 24      // of fakes and records, that are left out in turn to see whether they are needed
	Patches            = 3       // replaced functions that a call uses, past which its test only retells its code
	Replacements       = 7       // with those that it could use elsewhere, past which the set-up buries the test
	Settings           = 14      // with the variables that it must fix, likewise
	SinkChecks         = 4       // telling checks, past which what went to a writer is not worth another
	TypicalChecks      = 4       // telling checks that the happy path keeps though they kill nothing
	LeastShare         = 0.5     // of a function's lines, below which its tests miss its job
	LeastSuccessShare  = 1.0 / 3 // likewise, for the tests that do not expect an error
	HeavyCases         = 5       // past which one with fakes must run a line of its own, show an error or lie at a limit
	SilentCases        = 3       // that show only that one more input is let through
	WellTested         = 0.75    // of a function's lines, from which the tests that check it get only modest cases added
	ModestContrasts    = 2       // ways in which such a case may differ from a call of those tests
	ModestValues       = 10      // plain values that it may give and expect otherwise
	LeastKills         = 0.4     // of the mutants that a call gets to, likewise
	TellingMutants     = 8       // fewer may well all be equivalent
	Contrasts          = 6       // of a case's inputs that are put back one by one, to find the cause of its outcome
	FairDepartures     = 2       // from the happy path, past which a crash needs a contrived call
	Findings           = 3       // for one target; more mostly share a cause
	Differences        = 3       // from the base, likewise
	DifferenceAttempts = 6       // as some shrink to one already shown, or prove unstable
	IntegrationCases   = 5       // keeps these slower tests to the main ways through a function
	IntegrationFirst   = 3       // of them are ordinary cases, and the rest come from the errors' end
	MessageLength      = 160     // characters of the code's own message, to keep a report to a line
)
