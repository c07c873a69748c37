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
)
