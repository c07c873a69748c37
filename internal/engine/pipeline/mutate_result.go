package pipeline

import (
	"slices"

	"assay/internal/engine/plan"
)

// The statuses of a mutant.
const (
	// Killed says that a test fails on it, or hangs.
	Killed = "killed"
	// Alive says that every test passes, and that a call shows it to change a result.
	Alive = "alive"
	// Unproved says that every test passes, and that no such call was found.
	Unproved = "unproved"
	// Uncovered says that no test runs it.
	Uncovered = "uncovered"
)

// MutationResult is how the project's tests fared on some mutants. Its paths are as in a Result.
type MutationResult struct {
	Mutants []Mutant        `json:"mutants"`
	Summary MutationSummary `json:"summary"`
	Skipped []SkippedFile   `json:"skipped"`
	// Tests are the files that got tests for live mutants.
	Tests []TestFile `json:"tests,omitempty"`
	// Sources has the text of each file that was mutated.
	Sources map[string]string `json:"-"`
}

// Mutant is a small fault, and what became of it.
type Mutant struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
	Change string `json:"change"`
	Status string `json:"status"`
	// Call gives Original on the source, and Mutated with the fault.
	Call     string `json:"call,omitempty"`
	Original string `json:"original,omitempty"`
	Mutated  string `json:"mutated,omitempty"`
	// Fixed says that it was alive, and that a new test kills it.
	Fixed bool `json:"fixed,omitempty"`

	// The fault is Becomes in the place of Span.
	Span    plan.Span `json:"-"`
	Becomes string    `json:"-"`
}

// MutationSummary counts the mutants by status. Score is the share that is killed.
type MutationSummary struct {
	Killed    int     `json:"killed"`
	Alive     int     `json:"alive"`
	Unproved  int     `json:"unproved"`
	Uncovered int     `json:"uncovered"`
	Score     float64 `json:"score"`
}

// SkippedFile says why some or all of a file's mutants have no status, or no new test.
type SkippedFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// SumUp counts some mutants. The score of none is 0.
func SumUp(mutants []Mutant) MutationSummary {
	count := map[string]int{}
	for _, m := range mutants {
		count[m.Status]++
	}
	return MutationSummary{count[Killed], count[Alive], count[Unproved], count[Uncovered], float64(count[Killed]) / float64(max(len(mutants), 1))}
}

// Sentence says what a mutant is, and for a live one what shows it.
func (m Mutant) Sentence() string {
	if m.Call == "" {
		return m.Change + " in " + m.Symbol + "."
	}
	return "No test fails if " + m.Change + ". " + m.Call + " then goes from `" + m.Original + "` to `" + m.Mutated + "`."
}

// shownInAFile is as many live mutants as a reader will act on.
const shownInAFile = 7

// WorthShowing returns a few live mutants of each file, in their order. It spreads them over the
// functions and then over the lines, and leaves out one that the same call shows on the same line.
func WorthShowing(mutants []Mutant) []Mutant {
	type place struct {
		file, symbol, call string
		line               int
	}
	places := []func(Mutant) place{
		func(m Mutant) place { return place{file: m.File, symbol: m.Symbol} },
		func(m Mutant) place { return place{file: m.File, line: m.Line} },
		func(m Mutant) place { return place{file: m.File, line: m.Line, call: m.Call} },
	}
	taken, inFile := map[place]bool{}, map[string]int{}
	var picked []int
	for _, placeOf := range places {
		for i, m := range mutants {
			if m.Status != Alive || taken[placeOf(m)] || inFile[m.File] == shownInAFile {
				continue
			}
			for _, other := range places {
				taken[other(m)] = true
			}
			picked = append(picked, i)
			inFile[m.File]++
		}
	}
	slices.Sort(picked)
	shown := make([]Mutant, len(picked))
	for n, i := range picked {
		shown[n] = mutants[i]
	}
	return shown
}
