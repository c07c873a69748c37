package limits

// Looking for a difference from the base, starting at the edit.
const (
	EditClues      = 24  // values from the changed lines; a rewrite that has more is better searched at random
	ClueLength     = 60  // characters, past which a changed text is a message and no input
	ClueMatches    = 6   // texts made from one changed regular expression, as each takes one of its ways
	ClueFiles      = 8   // other changed files whose values are tried, for a caller's sake
	ClueBases      = 8   // plans in which each value is tried, each with another way through the code
	ClueSlots      = 12  // of one plan; later ones lie deep in a large value
	CluePlans      = 400 // for one base, so that one with many slots leaves time for the rest
	AtEditRounds   = 3   // times the random rounds, once some plan is seen to reach the changed lines
	PlantEvery     = 3   // rounds also put a value of the edit's in each variation
	ShrinkPasses   = 3   // as a difference that was found at random starts far larger than a chosen case
	UnchosenShare  = 0.2 // more of a target's time for comparing, if none went into choosing its cases
	DiffCells      = 1e6 // pairs of lines in one declaration, past which all of its lines count as changed
	DefaultCallers = 10  // that a request follows: each may cost a file's loading twice, and a search
)
