package limits

// The chances, in percent, with which package inputs makes its random choices.

// Building a random plan. These favour what is known to work, as
// most wrong inputs fail at the first guard.
const (
	KnownSetupChance       = 50 // a receiver is prepared as in a plan that worked
	MoreSetupChance        = 55 // it gets one more call before the focus
	OptionalInstanceChance = 50 // an optional instance may get a step of its own
	SinkStepChance         = 85 // a writer gets one, so that it can be read afterwards
	SharedInstanceChance   = 40 // an argument may be an object that the plan already has
	ReuseChance            = 85 // such an object is used again, and no second is built
	EchoChance             = 40 // a scalar repeats an earlier one, as get(key) follows set(key)
	SameNameVotes          = 3  // not a chance: the extra votes of one with the same name
	OmitChance             = 55 // an optional parameter is left out
	TypeSampleChance       = 40 // a type's own sample is used
	ExampleChance          = 30 // an untyped parameter gets a value from an example
	OtherOptionChance      = 75 // any member of a union is taken, and not the plainest
	OtherMakerChance       = 35 // any maker is taken, and not the first that works
	AcceptedArgsChance     = 75 // a call gets arguments that it has accepted
	SecondReplyChance      = 25 // a fake answers differently the second time
	SpecialReplyChance     = 25 // a fake throws, or returns its argument
	RandomFolderChance     = 60 // a folder holds files that the code's constants name
	RandomNameChance       = 30 // a path has such a name
	SubfolderChance        = 25 // an entry is a folder
	BinaryChance           = 25 // bytes are no text
	ErrorTextChance        = 30 // an error's message is a token, as code may match on it
	MultipleChance         = 15 // a constant is scaled, as for a total
	ProductChance          = 60 // a round number is a product of constants, as 60*60 is
	CharacterChance        = 60 // a small constant is taken for a character's code
	WideClassChance        = 25 // a character class draws on more than the plainest characters
	PlainClassChance       = 92 // it takes a plain member where it has one
)

// Varying a plan.
const (
	VaryStepsChance      = 30 // the calls change, and not a value
	InsideInstanceChance = 50 // another slot is picked in place of a whole instance
	OtherVariableChance  = 80 // a reference moves to another object of the plan
	NearCopyChance       = 50 // a copied text is then changed a little
	CombineTextChance    = 60 // a borrowed text is joined to the old one
	SpliceChance         = 50 // they are cut and spliced, and not set end to end
	RandomItemChance     = 75 // a new item is random, and not plain
	DropStepChance       = 25 // a call is removed, which keeps plans short
	BesideFocusChance    = 40 // a new call goes next to the focus, where it matters most
	RepeatStepChance     = 25 // it repeats a neighbour, to fill or empty something
	SameReceiverChance   = 70 // it goes to the focus's own receiver
)

// Lists of which one item is picked, so that a repeated one is likelier.
var (
	Edits         = []int{1, 1, 1, 2, 2, 3, 4}       // in one variation: few, to keep the parent's way
	Sizes         = []int{0, 1, 1, 2, 2, 3, 3, 4, 6} // of a collection at the top; each two levels halve it
	RepeatChances = []int{10, 35, 35, 60, 90}        // for one whole match, which gives both bare and full forms
)

// SpaceDivisor cuts the chance that a match has optional white space, which seldom matters.
const SpaceDivisor = 5

// The rest are tables for one roll of 100. The first row above the roll is taken,
// and one that does not apply passes its share to the next. What is left over
// takes a plain value.

// Editing one slot: mostly a small change, to keep the way that the parent found.
const (
	EditCopy     = 8  // another slot's value, to make two equal
	EditBorrow   = 18 // a value from another plan
	EditConstant = 21 // a compound constant of the code
	EditResult   = 24 // what another target returned
	EditValue    = 75 // a small change; what is left over here is a new random value
)

// Editing a collection, on a shorter roll. What is left over adds a new item.
const (
	ItemsRoll   = 10
	ItemsDrop   = 2 // one fewer
	ItemsRepeat = 4 // a duplicate, which chance would seldom give
	ItemsSwap   = 5 // another order
)

// Editing a number, on a shorter roll. What is left over combines it with a constant.
const (
	NumberRoll     = 8
	NumberStep     = 3 // a neighbour, as a boundary may be near
	NumberNegate   = 4 // the other side of zero
	NumberGrow     = 5 // a multiple
	NumberShrink   = 6 // a half or a tenth
	NumberFraction = 7 // off the whole numbers
)

// Editing a text, on a shorter roll. What is left over changes one word or number in it.
const (
	RunsRoll      = 16
	RunsInsert    = 2  // a token anywhere
	RunsReplace   = 4  // a token in place of a word
	RunsAppend    = 5  // a suffix
	RunsExtend    = 6  // a separator and one more field
	RunsPrepend   = 7  // a prefix
	RunsDrop      = 8  // a field fewer
	RunsRepeat    = 9  // a field twice
	RunsTruncate  = 10 // an early end
	RunsDouble    = 11 // the whole text twice, as in a list
	RunsEnclose   = 12 // tokens on both sides, as brackets are
	RunsCharacter = 13 // one character, which breaks a word
)

// A number.
const (
	NumberConstant    = 35 // at or beside a constant, where boundaries lie
	NumberInRange     = 45 // across its declared range
	NumberSmall       = 65 // a count or an index
	NumberMedium      = 75 // a price or a size
	NumberMagnitude   = 80 // any power of ten
	NumberAlmostRound = 86 // where rounding carries
	NumberNonFinite   = 88 // seldom, as it makes a poor test
)

// A piece of text.
const (
	TokenConstant  = 50 // what the code looks for
	TokenMatch     = 60 // a match of one of its patterns
	TokenNumber    = 66 // one of its numbers
	TokenSeparator = 78 // what it may split on
	TokenOdd       = 86 // what it may escape or refuse
)

// A whole text.
const (
	TextMatch  = 25 // a match of a pattern, which passes a validator
	TextResult = 35 // what another target returned
	TextToken  = 50 // one piece
	TextJoined = 65 // several, for a parser
	TextJSON   = 68 // a JSON object
	TextEmpty  = 71 // seldom, as the sweep has tried it
)
