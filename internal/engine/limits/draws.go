package limits

// Span is the whole numbers from Least to Most, of which package inputs draws one.
type Span struct{ Least, Most int }

// What a random value is drawn from.
var (
	SmallNumbers  = Span{-3, 12}     // counts and indexes, and just past their ends
	MediumNumbers = Span{-400, 1999} // prices and sizes, before MediumDivisors
	LeadingDigits = Span{1, 9}       // of a number of any magnitude
	Magnitudes    = Span{-3, 18}     // its power of ten, up to the end of 64 bits
	RoundPowers   = Span{0, 9}       // of ten, at which a unit such as "million" changes
	Factors       = Span{1, 3}       // constants in a product, as in 24*60*60
	TimeMultiples = Span{-2, 2}      // of a step, on both sides of the stock time
	JoinedTokens  = Span{2, 4}       // in one text: enough for two separators and a rest
	JSONMembers   = Span{1, 2}       // in an object; more would mostly be ignored
	EditedRuns    = Span{1, 3}       // of a text at once: a word and what is on each side
	FolderEntries = Span{1, 3}       // in a random folder, each of which the test must write
)

// Lists of numbers of which one is picked, so that a repeated one is likelier.
var (
	ConstantOffsets = []float64{0, 0, 0, 1, -1}               // a boundary is at a constant, or beside it
	ConstantFactors = []float64{-1, 2, 1.5, 10}               // for a total or a debt
	MediumDivisors  = []float64{1, 1, 10, 100}                // whole amounts, and those with cents
	AlmostRoundGaps = []float64{1, 0.1, 0.001, 0.000001}      // one for each usual precision
	NumberSteps     = []float64{1, -1, 1, -1, 2, -2, 10, -10} // mostly a neighbour
	NumberFactors   = []float64{2, 10, 1000}                  // to the next unit
	NumberDivisors  = []float64{2, 10}                        // and back
	NumberFractions = []float64{0.5, -0.5, 0.01, -0.01}       // where rounding turns, and a cent
)

// TimeSteps are seconds on both sides of a minute, an hour, a day, a week, a month and a year.
var TimeSteps = []float64{1, 59, 60, 3600, 7200, day, 2 * day, 7 * day, 31 * day, 365 * day, 800 * day}

// SweepLengths are those of collections to try beside the plain one: a single item, a pair, and more.
var SweepLengths = []int{1, 2, 4}

const day = 86400

// Trying an input by a small and a large step, to see how a comparison follows it.
const (
	SmallTimeStep    = 60        // seconds, as code often drops those
	LargeTimeStep    = 400 * day // changes the day, the month and the year
	LargeNumberStep  = 1000      // gets past rounding and division
	LargeNumberShare = 9         // times the number itself, so that a large one moves too
	LargeLengthStep  = 6         // items or characters: past a short prefix, and still readable
)

// The size of a plain collection.
const (
	PlainScalars = 3 // a first, a middle and a last
	PlainItems   = 2 // of anything larger, which takes more lines
	NestedItems  = 1 // inside another value, or in a map
)
