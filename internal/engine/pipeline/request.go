// Package pipeline takes source files to verified tests, in stages that take values
// and return values:
//
//	select   targets → files, what changed in them, and batches (jobs.go, changed.go, callers.go)
//	open     a file → its running workers (file.go)
//	search   targets → cases (file.go)
//	compare  cases → where they differ from the base's (compare.go)
//	write    cases → those that are new and pass, as an edit (write.go)
//	merge    edits → one for each test file (edits.go)
//
// Run does them all. Mutate has the project's own tests meet a file's mutants (mutate*.go), and Examine judges a change for the gate.
// Open, File.Search and File.Compare also serve alone, and print nothing.
// Paths are absolute everywhere but in a Request and a Result.
package pipeline

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/workspace/project"
)

// The kinds of test.
const (
	Unit        = "unit"
	Integration = "integration"
	Regression  = "regression"
	Behavioral  = "behavioral"
)

// DefaultCoverageTarget stands for a CoverageTarget of zero.
const DefaultCoverageTarget = 0.8

// DefaultMaxCallers stands for a MaxCallers of zero.
const DefaultMaxCallers = limits.DefaultCallers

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
	// MaxCallers bounds the callers of changed code that are searched only because
	// they are callers. The nearest come first. Zero means 10, and a negative number none.
	MaxCallers int
	// Base is the git revision that behaviour is compared with. Empty means HEAD.
	Base string
	// Accept says that results which differ from the base's are meant, so that
	// tests pin them. A target with a Symbol or a Line implies it for itself.
	Accept bool
	// ForReview has each TestFile of the result keep what its Cases, Sources and Without need.
	ForReview bool
	// ListsBroken has the tests that the targets already have run, confined, to name those that fail.
	ListsBroken bool
	// Update rewrites the expected values of the targets' failing tests, and adds none.
	Update bool
	// Call, with Expect or Raises, asks for just this one test, though it may
	// fail today. Call and Expect are source text; Raises is an error's name.
	Call, Expect, Raises string

	// Framework overrides detection. It is spelled as for `assay gen --framework`.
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
	// Interrupted, if set, gets the result of the files that were finished, as soon as the request is cancelled.
	Interrupted func(*Result)

	// fromInput says that the targets are an agent's list of what it changed, which
	// may hold files and declarations that cannot have tests.
	fromInput bool
	// mutating is set under Mutate.
	mutating *mutating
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

// FromInput returns the request, marked as made from an agent's list of what it changed.
func FromInput(req Request) Request {
	req.fromInput = true
	return req
}

// withDefaults fills in the defaults, and follows symbolic links.
func (req Request) withDefaults() Request {
	overlay := lang.Overlay{}
	for path, text := range req.Overlay {
		overlay[project.RealPath(path)] = text
	}
	req.Dir, req.Overlay = project.RealPath(req.Dir), overlay
	req.CoverageTarget = cmp.Or(req.CoverageTarget, DefaultCoverageTarget)
	req.MaxCallers = cmp.Or(req.MaxCallers, DefaultMaxCallers)
	req.Jobs = cmp.Or(req.Jobs, runtime.NumCPU())
	if len(req.Targets) == 0 {
		req.Targets = []Target{{Path: "."}}
	}
	return req
}

// names reports whether a kind of test is asked for by name.
func (req Request) names(kind string) bool { return slices.Contains(req.Kinds, kind) }

// allows reports whether a kind is named, or the choice is left open.
func (req Request) allows(kind string) bool { return len(req.Kinds) == 0 || req.names(kind) }

// allowsUnitFile reports whether tests may go to the file of unit tests, as regression tests do too.
func (req Request) allowsUnitFile() bool { return req.allows(Unit) || req.allows(Regression) }

func (req Request) allowsBehavioral() bool {
	return req.allows(Behavioral) && req.Call == "" && !req.Update
}

func (req Request) read(path string) ([]byte, error) { return lang.Overlay(req.Overlay).Read(path) }

func (req Request) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(req.Dir, filepath.FromSlash(path))
	}
	return project.RealPath(path)
}

// relative returns a path as the user would write it, with forward slashes.
func (req Request) relative(path string) string {
	if rel, err := filepath.Rel(req.Dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// shorten makes the paths in a message relative.
func (req Request) shorten(message string) string {
	if req.Dir == "/" {
		return message
	}
	return strings.ReplaceAll(message, req.Dir+"/", "")
}
