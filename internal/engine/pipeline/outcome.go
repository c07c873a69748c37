package pipeline

import (
	"fmt"

	"assay/internal/engine/behavior"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
)

// Outcome is what the work on one source file gave. Its paths are absolute.
type Outcome struct {
	Path string
	// Err says why the file as a whole got no tests. It is its one target's obstacle too.
	Err         error
	Targets     []TargetOutcome
	Differences []Difference
	Failing     []FailingTest
	Broken      []BrokenTest
	Updates     []Update
	Mutants     []Mutant

	// source is the text that was mutated, and skipped says what was left undone there.
	source  string
	skipped []string
	// kept are the cases that became tests.
	kept    map[*plan.Case]bool
	edits   []Edit
	notes   []Note
	figures search.Figures
	// stillRed names the tests that fail after the updates, by file.
	stillRed map[string][]string
	// servable lists the targets that get integration tests without being asked.
	servable []string
	// calls are those that behavioural tests may quote, by symbol.
	calls map[string][]behavior.Call
}

// failed returns the outcome of a file that got no tests.
func failed(path, symbol string, err error) Outcome {
	return Outcome{Path: path, Err: err, Targets: []TargetOutcome{{TargetResult: TargetResult{Symbol: symbol}, Obstacle: err.Error()}}}
}

// TargetOutcome is the outcome for one function, prompt or tool.
type TargetOutcome struct {
	TargetResult
	// Obstacle, if set, becomes the result's Skipped.
	Obstacle string
	Findings []Finding

	// rejected is a note on why the runner turned down all of its new tests, if it did.
	rejected *Note
}

// Note is advice to the user, about a file if Path is set.
type Note struct{ Path, Text string }

func notef(path, format string, args ...any) Note { return Note{path, fmt.Sprintf(format, args...)} }

// RequestError is a mistake in what was asked for, which fails the whole request.
type RequestError struct{ error }

// Reword returns an error that wraps cause, and shows only the message.
func Reword(cause error, message string) error { return reworded{message, cause} }

type reworded struct {
	message string
	cause   error
}

func (e reworded) Error() string { return e.message }
func (e reworded) Unwrap() error { return e.cause }
