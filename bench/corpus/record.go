package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"assay/bench/internal/measure"
)

// record is what has been measured of a suite. A stage that has not run is nil.
type record struct {
	Generation *generation
	Coverage   *coverage
	Stability  *stability
	Mutation   *mutation
}

// ratio is a count out of a total.
type ratio struct{ Hit, Total int }

// fraction takes nothing out of nothing as whole: a file with no branch misses none.
func (r ratio) fraction() float64 {
	if r.Total == 0 {
		return 1
	}
	return float64(r.Hit) / float64(r.Total)
}

func (r ratio) String() string { return fmt.Sprintf("%d of %d", r.Hit, r.Total) }

func (r *ratio) add(hit bool) {
	r.Total++
	if hit {
		r.Hit++
	}
}

// remark is a missed line, a missed branch or a live mutant.
type remark struct {
	Line int
	Text string
}

type generation struct {
	measure.Cost
	// TestFiles is empty when the author wrote none, and Problem then says why.
	TestFiles              []string
	Problem                string
	TestLines, SourceLines int
	// Estimate is assay's own figure for line coverage.
	Estimate float64
	// FewestTests is the least number that any one function got.
	FewestTests int
	// Notes holds skipped functions, unreached branches and findings.
	Notes []remark
}

type coverage struct {
	// Run is the cost of the tests alone, with no coverage, runner's start included.
	Run measure.Cost
	// Tests counts those that passed, out of all.
	Tests ratio
	// In Go, Branches counts statements.
	Lines, Branches ratio
	Missed          []remark
}

type stability struct {
	measure.Cost
	Runs     ratio
	Failures []string
}

type mutation struct {
	measure.Cost
	// Population is the number of mutants that the sample was drawn from.
	Population int
	Killed     ratio
	// Uncovered counts the live mutants that the tool says no test reaches.
	Uncovered int
	Alive     []remark
}

func (r record) wroteNothing() bool { return r.Generation != nil && len(r.Generation.TestFiles) == 0 }

func (s suite) recordPath() string {
	return filepath.Join(s.dir, "results", s.author, s.slug()+".json")
}

func (s suite) load() (record, error) {
	var r record
	if err := readJSON(s.recordPath(), &r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	return r, nil
}

func (s suite) save(r record) error { return writeJSON(s.recordPath(), r) }

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
