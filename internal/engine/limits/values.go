package limits

// Values bounds the results that a worker encodes. A value past these limits is too large to read in a test.
type Values struct {
	// Text is the length of a string or a file.
	Text int `json:"text"`
	// Depth is that of nesting, and Parts the number of values in one result.
	Depth int `json:"depth"`
	Parts int `json:"parts"`
	// Yields is how many items are taken from an iterator or a channel, which may never end.
	Yields int `json:"yields"`
}

const (
	valueText   = 2000 // characters, about half a page
	valueDepth  = 8    // a literal that is indented further leaves little of a line
	valueParts  = 300  // a few pages, at one a line
	valueYields = 12   // enough to show a pattern, and a test lists them all
)

// RelativeTolerance is the share of a long float by which a printed test lets a result differ.
// A fixed margin would let any small number stand for any other.
const RelativeTolerance = 1e-6

// The limits of each worker.
var (
	JavaScriptValues = Values{Text: valueText, Depth: valueDepth, Parts: valueParts, Yields: valueYields}
	GoValues         = Values{
		Text:   2 * valueText,    // Go counts bytes, of which a character may take several
		Depth:  valueDepth + 4,   // each pointer and interface adds a level
		Parts:  valueParts + 100, // and a part
		Yields: valueYields,
	}
	PythonValues = Values{
		Text:   valueText,
		Depth:  valueDepth - 2, // only depth ends a cycle here, and each level multiplies the parts
		Parts:  valueParts / 5, // counted in each collection, not in the whole result
		Yields: 25,             // a test lists only the first few of an iterator that has more
	}
)
