package limits

// The size of inputs.
const (
	Depth             = 5         // of nesting, which ends recursion through cyclic types
	HardDepth         = 2 * Depth // at which even a value that is required is given up
	LeafDepth         = Depth - 2 // from which a union takes its leaves first, to end a cycle
	FilledDepth       = 3         // below which a record of optional fields still gets some
	ManyFields        = 8         // of a record, past which a case leaves out those that it is not about
	FilledFields      = 4         // how many: enough to look like real data
	SelfNesting       = 2         // depth past which an instance is not made from one of its own type
	Nesting           = 3         // instances under construction at once, which ends cycles of makers
	Length            = 300       // of a string or a collection: room to pass the usual limit of 255
	NestedLength      = 40        // of a collection of anything but scalars, which would fill the page
	Steps             = 12        // in one plan: a longer test is hard to follow
	Readers           = 5         // steps that read one object's state after the focus
	FakeChain         = 8         // fakes that are reached through the replies of others
	DeclaredFakeDepth = 3         // that each declared one adds, as their chain may never end
	FakeReplies       = 3         // past which a fake gets no more: enough for a retry loop
	FolderFiles       = 4         // in the plain folder, each of which the test must write
	FolderDepth       = 2         // of a random folder: enough to show recursion
	PatternRepeats    = 3         // of a * or + in a pattern: none, one and many
	OpenRepeats       = 2         // more than the least, for a count with no upper bound
	ClassSpan         = 25        // members past the first of a class's range: one alphabet
	RandomBytes       = 8         // of binary data: the widest number or a magic header
	LargestTurn       = 1e30      // a root further off comes from a line that is all but flat
	LargestResize     = 1e6       // keeps a change of length within an int
	LargestTimeShift  = 3e9       // seconds, about a century, which a Duration holds
	FirstYear         = 1972      // clear of the epoch in every zone
	LastYear          = 2199      // within what nanoseconds in 64 bits can count
	FloatDigits       = 12        // significant ones; the rest are the noise of arithmetic
	NarrowRange       = 1e6       // a declared range up to this was chosen by the author, and is worth sampling
)

// What is learned from the project. The earliest values are the nearest to the target.
const (
	Dictionary    = 400      // values of each kind; more would dilute the useful ones
	Token         = 120      // characters: a longer constant is a message or a template
	ShortToken    = 12       // characters, up to which a constant is surely no message
	LearnedItems  = 8        // a longer collection is a table, and no input
	QuotedInDoc   = 40       // samples from one doc comment
	BareInDoc     = 30       // and fewer of those without quotes, which are less sure
	LexiconValues = 3        // that the project gives to one name, the commonest first
	LexiconText   = 60       // characters: a longer value is a document
	LexiconBytes  = 16 << 20 // of code to scan for them, the shortest paths first
	NamedValues   = 12       // from examples, for one parameter's name
)

// How many plans one step makes, so that no slot or value crowds out the others.
const (
	SweepSlots       = 40 // the outermost come first
	SweepValues      = 60 // for each slot
	SweepSamples     = 4  // come before the code's constants, and the rest after them
	SweepPatterns    = 12 // regular expressions to match
	SweepStrings     = 20 // constants; steering finds any others that are compared
	SweepNumbers     = 30 // likewise
	PatternMatches   = 8  // random matches, to take several of a pattern's alternatives
	BlindSlots       = 3  // texts that get an operand which resembles no input
	TableMembers     = 16 // of a table that an input is looked up in
	SimplerSamples   = 6  // the plainest, to try in place of a value
	SimplerConstants = 8  // of the code, at which a boundary may lie
	SimplerTogether  = 24 // values to try in two equal slots at once
	Variants         = 16 // of an ordinary text, that take in the words of one that was found
	SimplerWords     = 24 // of one text to replace; deletions shorten it first
	LongestExtension = 5  // characters, as in .json, past which a constant is a dot-file's name
	SingleDeletions  = 40 // items, past which only whole stretches are deleted
	RoundedDigits    = 4  // the most to which a number is rounded
	LeastResets      = 4  // odd scalars, below which one edit at a time will do
	Resets           = 16 // plans that reset many at once
)

// Calls that are read from the project, which only give the search a start.
const (
	CallerFiles       = 8  // other Python files to parse for them
	ExamplesPerTarget = 40 // in Go, where a table may have hundreds of rows
	ExampleSteps      = 8  // a longer one would not make a readable test
)
