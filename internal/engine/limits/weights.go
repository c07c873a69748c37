package limits

// The weights of open goals, where a branch of the target's own weighs 1.
const (
	MutantGoal   = 0.02 // a mutant that nothing infects is most often equivalent
	WorthMore    = 1    // the weight of open goals below which no further phase is tried: one branch
	SuccessGoal  = 4    // until one call works, little else can be reached
	FailureDecay = 3    // a helper's goal falls by this power of the targets that have failed at it
)

// What a result adds to the cost of reading a test, in the units of the prices of inputs.
const (
	CharactersPerCost = 80 // about a line of expected value
	VagueCost         = 3  // no check pins a specific value
	LibraryErrorCost  = 4  // it tests the library more than the target
	NonsenseCost      = 12 // NaN or "undefined" in a result shows a silly input
	ValuePunctuation  = 2  // characters that each expected value adds to its text
	FieldName         = 6  // and each field
	FailsAsideCost    = 4  // the collaborator that does the work is the likelier to fail
	LongFloat         = 12 // characters, past which a float shows rounding
	LongFloatCost     = 1  // a reader cannot check it
	OneSidedCost      = 5  // a difference of which only one side makes a test
)

// Choosing among plans, in the same units.
const (
	PlainCost      = 8    // up to which a happy path pays in full for what it takes to read
	SetUpDiscount  = 0.3  // of the rest
	OwnLineDepth   = 2    // probes, that a line of the target counts for
	CallDepth      = 4    // and a fake that it calls
	DepthReward    = 14   // for a happy path that runs as much code as any plan
	EnoughDepth    = 0.7  // of that: the deepest plans are unusual ones
	DocReward      = 2.5  // the author chose a doc example as typical
	DullCost       = 7    // for each sign that a call did nothing much
	PlainDocCost   = 12   // a doc example that costs less is printed as the author wrote it
	GoalsExponent  = 0.6  // under 1, so that two plain tests beat one that does everything
	TestCost       = 5    // of any test, however plain its values
	KillerCost     = 3    // above the happy path's, that a case which only kills mutants may cost
	CostPerKill    = 2    // more for each
	ExtraCostAbove = 5    // the happy path's, past which a neighbour is too unusual to make up the number
	SuccessDepth   = 1000 // probes: a success makes a better base for sweeps than any failure
)

// How much a check tells a reader, where a value that is not empty tells 1.
const (
	IdleInterest     = -10 // it holds whether or not the function does anything
	CallInterest     = 3   // a call that was made is an effect of the target
	ContentInterest  = 1   // a value that is neither empty nor false
	UncalledInterest = -1  // that a fake is never called says nothing of this input
	VaryingInterest  = 2   // a value that differs among the cases shows the effect of the input
)

// Which trouble best explains a target without tests, in probes reached. Each
// kind outweighs any likely difference in depth.
const (
	UnstableTrouble   = 3000 // all but made a test
	ForbiddenTrouble  = 2000 // has a remedy that the user can apply
	ReturnedTrouble   = 1500 // ran to its end
	SuspiciousTrouble = 1000 // shows a bug, and not a bad input
)
