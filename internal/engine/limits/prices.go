package limits

// The prices from which package inputs says how hard a plan is to read. Only their
// order and ratios matter. An optional argument that is given costs 1.

// The shape of a plan.
const (
	SetupPrice        = 2    // a call before the focus must be understood first
	MockPrice         = 2.5  // more than an argument that makes it needless
	ClockPrice        = 2    // more for a stopped clock, so that a date which is passed wins
	LoopPrice         = 2.5  // with its call, more than two calls and less than three
	TurnsPrice        = 0.5  // for each factor of e, so that the fewest turns win
	CountPrice        = 1.5  // a value that changes with the turn
	ReaderPrice       = 0.3  // one after it only reads
	ReaderWeight      = 0.2  // of the price of its arguments, for the same reason
	OffTypePrice      = 40   // a wrong type needs a cast, and is the last resort
	AgainstGuessPrice = 25   // to go against a guessed type needs a reason, even where that reads shorter
	OptionPrice       = 0.3  // for each place down a union, whose first member is the usual one
	PricedOptions     = 5    // after which all are alike
	PlainPrice        = 0.5  // a sample, a reference, or any value with nothing odd about it
	MakerPrice        = 0.5  // for each place down a type's makers
	OutrankedPrice    = 4    // a fake object beside a real one, or a maker beside the project's own helper
	RankPrice         = 0.12 // for each place down the samples that suit a name, up to 1
	PlainSamples      = 4    // numbers past these are plain only if they are short
	ShortNumber       = 3    // characters
	AbsentPrice       = 2    // null or a failure is not the usual case
	TimePrice         = 2    // a date is long
	TimeDigitPrice    = 0.1  // and midnight reads best
	EmptyPrice        = 3.5  // an empty collection shows less than one with an item
	ItemPrice         = 0.3  // on top of the item's own
	BarePrice         = 3    // an object with no parts is an edge
	MisfitPrice       = 2    // a text that lacks the form which its name calls for, such as a word for an address
	AbsurdPrice       = 30   // a value that no caller would pass loses to any other
	UsualPrice        = 0.2  // a value that is as in the happy path needs no second look
	DeparturePrice    = 0.8  // on top of its own, for one that is not
	StrayPrice        = 4    // and for a reply of another kind, which the real thing is unlikely to give
	KeptPartPrice     = 0.3  // for each part of the happy path's value, where a case leaves it out
)

// Numbers that are no sample.
const (
	NonFinitePrice      = 8    // NaN and infinity are rare in real use
	NumberPrice         = 1.6  // more than any sample
	DigitPrice          = 0.35 // for each significant digit, so that round numbers win
	NumberLengthPrice   = 0.08 // for each character
	MagnitudePrice      = 0.03 // breaks ties towards the smaller
	FamiliarNumberPrice = 2    // at most, as the reader sees it in the code
	NonPositivePrice    = 0.6  // zero and below are edges
	FractionPrice       = 0.4  // whole numbers are easier to check by eye
)

// Numbers that make no sense.
const (
	LargeNumber  = 1e6  // from which a count or an amount needs a reason
	NearConstant = 1000 // times the code's largest constant is such a reason: a few units of it
)

// Texts that are no sample.
const (
	EmptyTextPrice      = 2.6   // more than a familiar word
	FamiliarLength      = 40    // characters, from which a constant is priced like any text
	FamiliarTextPrice   = 1.7   // the reader sees it in the code
	FamiliarLetterPrice = 0.02  // breaks ties towards the shorter
	SpacePrice          = 0.8   // a sentence among the constants is a message
	TextPrice           = 2.2   // any other, before its parts
	ScantPrice          = 2.5   // more, for bare signs, which read better in an ordinary text
	VariantPrice        = 1.2   // the usual path or address with one part changed: more than a sample that suits, less than any other text
	VariedRunWeight     = 0.15  // of that part's own price
	DigitsPrice         = 0.3   // a run of digits
	DigitChangePrice    = 0.15  // for each change of digit in it
	LeadingDigitPrice   = 0.002 // breaks ties towards 1
	SymbolPrice         = 0.45  // a separator or other sign
	FamiliarWordPrice   = 0.4   // a word that the project uses
	WordPrice           = 0.5   // any other
	LetterChangePrice   = 0.3   // for each change of letter, so that noise costs most
	LetterPrice         = 0.03  // for each character of such a run
	EscapePrice         = 0.3   // a character with a well-known escape
	UnprintablePrice    = 2     // one that prints as a number
)
