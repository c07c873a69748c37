// Package generator writes tests by running the code under test.
package generator

import "time"

// The kinds of test.
const (
	Unit        = "unit"
	Integration = "integration"
	Regression  = "regression"
	Behavioral  = "behavioral"
)

// Request says what to write tests for. It needs Targets, or Changed.
type Request struct {
	// Dir is the working folder: relative paths in the request and in the
	// result start from it. The default is the process's own.
	Dir     string
	Targets []Target
	// Overlay holds text that replaces files on disk, by absolute path, such
	// as an editor's unsaved buffers.
	Overlay map[string][]byte

	// Kinds lists the kinds of test to write. Empty means those that fit each target.
	Kinds []string
	// Description says what the change is for. It feeds behavioural tests.
	Description string

	// Changed narrows the targets, or with none the whole of Dir, to the public
	// functions that have changed since Base, and their public callers.
	Changed bool
	// Base is the git revision that behaviour is compared with. Empty means HEAD.
	Base string
	// Accept says that results which differ from the base's are meant, so that
	// tests pin them. A target with a Symbol or a Line implies it for itself.
	Accept bool
	// Update rewrites the expected values of the targets' failing tests, and adds none.
	Update bool
	// Call, with Expect or Raises, asks for just this one test, though it may
	// fail today. Call and Expect are source text; Raises is an error's name.
	Call, Expect, Raises string

	// Framework overrides detection: bun, vitest, jest, mocha, node, pytest or go.
	Framework string
	// Seed varies the search. One seed and one source give one result.
	Seed int64
	// Budget is the time for the search in one file, divided among its functions.
	// Zero gives each 10 s. More than that searches deeper.
	Budget time.Duration
	// CoverageTarget is the share of lines below which a function gets a
	// recommendation. Zero means 0.8. Critical paths always have 1.
	CoverageTarget float64
	// NoFixtures keeps every value inline.
	NoFixtures bool
	// Unconfined runs the code without the operating system's confinement.
	Unconfined bool
	// Jobs is the number of files to work on at once. Zero means one a core.
	Jobs int
	// Shard and Shards pick the Shard-th of Shards parts of the files,
	// counting from 1. Zero Shards means all of them.
	Shard, Shards int

	// Progress, if set, is told of each stage. Calls never overlap.
	Progress func(Progress)

	// fromInput says that the targets are those of a TestGeneratorInput.
	fromInput bool
}

// Target is a file or folder, or one declaration in a file.
type Target struct {
	Path string
	// Symbol is "name", "Class", "Class.method" or "object.method". Empty
	// means every public function.
	Symbol string
	// Line, if set, asks only for a test that runs this line of the file.
	Line int
}

// Progress describes the work under way.
type Progress struct {
	File string
	// Message is a short phrase such as "searching parseHex".
	Message string
	// Fraction is the share of the whole request that is done, from 0 to 1.
	Fraction float64
}
