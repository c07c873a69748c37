// Package lang is the contract between the engine and a language. A language
// supplies targets and types, a rewrite, a worker and a printer; the engine does
// the rest.
package lang

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"assay/internal/disk"
	"assay/internal/engine/lint"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// Open prepares a source file. It runs none of the user's code. Its error names
// the cause and the remedy, such as the line of a syntax error.
type Open func(ctx context.Context, src Source) (Module, error)

// Source is a file to write tests for.
type Source struct {
	// Path is absolute and free of symbolic links.
	Path    string
	Project *project.Project
	// Overlay replaces files on disk, by absolute path, however the code comes by
	// them: imported, embedded, or read as it runs. It holds unsaved buffers, and
	// a decoy for each file of secrets, whose real text no worker may see.
	Overlay Overlay
	// Repository is the zero value if the project is in none.
	Repository Repository
	// Withheld are ignored files and folders with no decoys for their data. Apart from
	// code, manifests and what the overlay has, a worker must find their files missing.
	Withheld []string
	// Caches are those of them whose code must be missing too.
	Caches []string
	// TestPath is the file that the tests will go to.
	TestPath string
	// Integration says that they are integration tests: no module of the project
	// is a dependency to mock, and the printer must handle Served cases.
	Integration bool
	// Scratch is an empty folder for the language's own files, which workers
	// can read. The engine removes it.
	Scratch string
	// Shared is a second such folder, which every opening of the file has in common.
	// Only the first is described, so what all workers must learn later goes here.
	Shared string
	// Stage is where the project's own runner can host this opening's workers.
	Stage Stage
	// IsForWitness marks an opening that only a witness uses, and that is never described.
	IsForWitness bool
	// Way is 0 at first. After that it is what Retrier.NextWay returned.
	Way Way
	// Tool runs a program of the project, such as its formatter, confined. It
	// gives the program stdin and returns what it printed.
	Tool func(ctx context.Context, dir string, argv []string, stdin []byte) ([]byte, error)
}

// Stage is a copy of the workspace, in which a worker is a test that does not end.
type Stage interface {
	// Copy makes the copy on its first call. It has the overlay's text, lacks what is
	// withheld, and is all that workers can change outside their homes.
	Copy() (*mirror.Mirror, error)
	// Runner returns how the project's runner starts on some test files of the copy,
	// which must have been written. The paths are the project's, not the copy's. The
	// first of the spec's Writable folders is the runner's own, and the second holds the copy.
	// For Go, the caller adds the test binary and its flags.
	Runner(testFiles ...string) (worker.Spec, error)
}

// Read is the overlay's Read.
func (s Source) Read(path string) ([]byte, error) { return s.Overlay.Read(path) }

// Uses reports whether the project applies a tool around the test file. The Dir is one to run it in.
func (s Source) Uses(signs manifest.Signs) (manifest.Use, bool) {
	top := s.Project.Workspace
	if s.Repository.Root != "" && project.Within(s.Repository.Root, top) {
		top = s.Repository.Root
	}
	var dirs []string
	for dir := range disk.Upward(filepath.Dir(s.TestPath)) {
		if project.Within(top, dir) {
			dirs = append(dirs, dir)
		}
	}
	use, isUsed := s.Overlay.Uses(signs, dirs...)
	if !project.Within(s.Project.Workspace, use.Dir) {
		// Only the workspace is copied. The tool finds the settings above it by itself.
		use.Dir = s.Project.Root
	}
	return use, isUsed
}

// Program is Uses for a program among the project's packages, whose path it returns too. One that is not installed is not used.
func (s Source) Program(name string, signs manifest.Signs) (path string, use manifest.Use, isUsed bool) {
	if path = s.Project.Bin(name); path != "" {
		use, isUsed = s.Uses(signs)
	}
	return path, use, isUsed
}

// Overlay holds text that replaces files on disk, by absolute path.
type Overlay = manifest.View

// Repository is what git says of the place of a project. Its paths are absolute.
type Repository struct {
	Root string
	// IgnoredFiles leaves out the files inside IgnoredFolders.
	IgnoredFiles, IgnoredFolders []string
}

// Withholds reports whether the code must find a file missing.
func (s Source) Withholds(path string) bool {
	if _, isReplaced := s.Overlay[path]; isReplaced || path == s.Path {
		return false
	}
	folders := s.Withheld
	if project.LanguageOf(path) != "" || filepath.Base(path) == "package.json" {
		folders = s.Caches
	}
	return slices.ContainsFunc(folders, func(dir string) bool { return project.Within(dir, path) })
}

// Module is an opened source file. The engine calls Worker, starts one, and
// passes its report to Describe before it calls anything else.
type Module interface {
	Worker() worker.Spec
	Describe(report json.RawMessage) (*plan.Unit, error)

	Words() Words
	// Literal writes a value as an expression, on one line.
	Literal(v plan.Value) string
	// CallText writes a plan up to its focus, on one line, for a report.
	CallText(p plan.Plan) string
	// ParseCall and ParseValue read what a user typed. They are the inverse of
	// CallText and Literal for calls whose arguments are literals.
	ParseCall(text string) (plan.Plan, error)
	ParseValue(text string) (plan.Value, error)

	// Tested returns the calls to the unit's targets that a test file makes
	// and asserts, as far as they can be read without running it. Rows of
	// tables count, and so must every simple test that Print writes.
	Tested(file TestFile) []TestedCall
	// Print adds a suite to a test file.
	Print(file TestFile, suite plan.Suite) (Printed, error)
	// Format applies the project's formatter. Without one it returns the text.
	Format(ctx context.Context, file TestFile) (string, error)
	// Checkers returns the linters and type checkers that the project both configures
	// for the test file and has installed. Those that mend come first.
	Checkers() []lint.Checker
}

// Way is a set of flags, of the language's own, that say how to load a file.
type Way uint

// Retrier is a Module that may have another way to load the file.
type Retrier interface {
	// NextWay returns the Source.Way to open the file with after a failure, or 0 if none would help.
	NextWay(failure error) Way
}

// Words are the language's terms for test names.
type Words struct {
	// Throws is "throws", "raises" or "panics with".
	Throws string
	// InName writes a literal as it stands in the name of a test. It is nil where a name can hold any text.
	InName func(literal string) string
}

// TestFile is a test file's text, with LF line ends and no byte-order mark.
// The text of a file that does not exist yet is empty.
type TestFile struct {
	Path string
	Text string
	// IsSource marks a source file, of which only the tests inside it are read.
	IsSource bool
	// AnyClass is as in tests.File.
	AnyClass bool
}

// TestedCall is a call that an existing test asserts.
type TestedCall struct {
	plan.Example
	// Test is the test's name, as in Printed.Names. tests.Names compares it with a result's.
	Test string
	// WantStart and WantEnd are the byte range of Want in the text.
	WantStart, WantEnd int
	// Repeat is the byte range where a failure's message says Want again, if one does.
	Repeat [2]int
	// Titles are the byte ranges where the test's name may be written, outermost first.
	Titles [][2]int
}

// Printed is the text that a suite adds to a file.
type Printed struct {
	// Inserts are in ascending order of offset. Nothing can be removed.
	Inserts []Insert
	// Names has the full name of each case that was printed, as runner.Test.Name
	// will give it.
	Names map[*plan.Case]string
	// Present lists the cases that were left out because the file already has
	// a test of that target under the name that they would get, or because they
	// would read the same as an earlier case.
	Present []*plan.Case
	// Concurrent says that the tests may run code on several threads, so they must
	// also pass under the runner's race detector.
	Concurrent bool
	// Listens says that they open ports on loopback, as a Served case does.
	Listens bool
}

// Insert is text to put at a byte offset.
type Insert struct {
	Offset int
	Text   string
}
