package limits

// How much of the project around a file is read for the search's sake.
const (
	ForeignFiles      = 40        // that the file imports are rewritten, so that their comparisons can steer
	ForeignBytes      = 400 << 10 // of those, as rewriting is paid for at every start
	SearchedBytes     = 8 << 20   // of text in which subclasses and helpers are sought: about a thousand files
	RelativeFiles     = 16        // are parsed for one name; more that mention it only use it
	Subclasses        = 24        // below one base, which is more than a search tries
	InertDeclarations = 200       // that a helper names; one that reaches further is not known to be harmless
	InertFiles        = 40        // that a helper brings along, likewise
	GivenTexts        = 8         // that the project's tests pass as one argument
	ObservedFiles     = 4         // keeps a run of the tests that reach a file from becoming the whole suite
	TellingWord       = 4         // letters, in a word that a function and a test file may share; shorter ones are mostly verbs such as get
	RareWordShare     = 0.125     // of the test files, that may have a word which makes one of them worth a run
	NamesakeShare     = 0.5       // of the best likeness, below which a file is not run
)

// How many of the values that the project suggests are offered to the search.
const (
	GoConstants     = 120 // of one function, whose named tables can be very long
	ScriptConstants = 300 // of a JavaScript function or a whole file, where the keys of objects count too
	ConstantBytes   = 400 // a longer Go literal is a document, and no input
	TriedSubclasses = 6   // for one type, beyond those that the code tests for; more only repeat its paths
	Implementations = 3   // real ones, that come before a fake
	ForeignMakers   = 3   // of another package's type, which need only be built once
	Helpers         = 4   // for one type; the plainest come first
	FlagPairs       = 10  // by name; any other number can still be drawn
	WorkingEntries  = 12  // paths that are tried as the working folder's content
)
