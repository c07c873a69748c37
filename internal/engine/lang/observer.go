package lang

import (
	"context"
	"time"

	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
)

// Observer is a Module that can run the project's own tests on its rewritten source.
type Observer interface {
	// Observe returns nil if no test got to the source. It is called after Describe.
	Observe(ctx context.Context, run Observing) (*plan.Observation, error)
}

// Observing is one run of the project's tests, and the means for it.
type Observing struct {
	// Files are the test files. One call of the runner takes them all.
	Files []string
	// Mutants are those to try, each on the tests that it could change, as far as a bound on the work allows.
	Mutants []int
	// Trials, if it is not 0, is the time for trying them, in place of those bounds. Their verdicts are then all that is wanted.
	Trials time.Duration
	// Stage is a copy of the project for this run alone, and Scratch an empty folder. The run may change both.
	Stage   Stage
	Scratch string
	// Run runs a program to its end, confined, with a private network where the machine can
	// give one. Past its limit, which may be 0, or past the one that all programs of an
	// Observing share, it returns proc.ErrTime. Times are those of a proc.Stopwatch.
	Run func(ctx context.Context, spec worker.Spec, limit time.Duration) (exitCode int, spent time.Duration, err error)
}

// Starter is a Module whose new tests share a process with the start-up code of the project's own.
type Starter interface {
	// StartUp returns a test file whose start-up code may end the run before any test, and what to do if it does. The path is "" if there is none.
	StartUp() (path, remedy string)
}
