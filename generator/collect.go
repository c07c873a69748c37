package generator

import (
	"errors"
	"slices"
	"strings"

	"assay/internal/engine/pipeline"
)

// shownFailures keeps the error readable when every file of a folder fails alike.
const shownFailures = 5

// collect words the pipeline's result for the working folder.
func collect(dir pipeline.Dir, from pipeline.Result) (*Result, error) {
	result := &Result{
		Tests: []TestFile{}, Fixtures: []FixtureFile{}, Targets: []TargetResult{}, Findings: []Finding{}, Differences: []Difference{},
		Summary: Summary{EstimatedCoverage: from.Coverage, Recommendations: []string{}},
	}
	var failures []error
	for _, file := range from.Files {
		result.add(dir, file)
		if errors.As(file.Err, new(pipeline.RequestError)) {
			return nil, blame(dir, file)
		}
		if file.Err != nil {
			failures = append(failures, blame(dir, file))
		}
	}
	if len(failures) > 0 && len(failures) == len(from.Files) {
		return nil, errors.Join(failures[:min(len(failures), shownFailures)]...)
	}
	for _, edit := range from.Edits {
		result.Tests = append(result.Tests, TestFile{
			Path: dir.Relative(edit.Path), Content: string(edit.After), Type: edit.Kind, Coverage: edit.Coverage, Previous: edit.Before,
		})
	}
	for _, note := range from.Notes {
		text := dir.Shorten(note.Text)
		if note.Path != "" {
			text = dir.Relative(note.Path) + ": " + text
		}
		// A file that is loaded twice may give the same advice twice.
		if !slices.Contains(result.Summary.Recommendations, text) {
			result.Summary.Recommendations = append(result.Summary.Recommendations, text)
		}
	}
	return result, nil
}

// add lists what was found in one source file.
func (result *Result) add(dir pipeline.Dir, file pipeline.Outcome) {
	path := dir.Relative(file.Path)
	for _, t := range file.Targets {
		target := TargetResult{
			File: path, Symbol: t.Symbol, Tests: t.Tests, Behavioral: t.Behavioral,
			LineCoverage: t.LineCoverage, BranchCoverage: t.BranchCoverage, Mutants: t.Mutants, MutantsKilled: t.MutantsKilled,
		}
		if t.Obstacle != "" {
			target.Skipped = new(dir.Shorten(t.Obstacle))
		}
		for _, gap := range t.Gaps {
			target.Unreached = append(target.Unreached, Unreached(gap))
		}
		result.Targets = append(result.Targets, target)
		result.Summary.TestsGenerated += t.Tests
		for _, f := range t.Findings {
			result.Findings = append(result.Findings, Finding{dir.Relative(f.Path), f.Line, t.Symbol, f.Call, f.Message})
		}
	}
	for _, d := range file.Differences {
		result.Differences = append(result.Differences, Difference{path, d.Symbol, d.Call, d.Before, d.After, d.Meant})
	}
	for _, test := range file.Failing {
		result.Failing = append(result.Failing, FailingTest{dir.Relative(test.Path), test.Name, dir.Shorten(test.Message)})
	}
	for _, update := range file.Updates {
		update.Path = dir.Relative(update.Path)
		result.Updates = append(result.Updates, Update(update))
	}
}

// blame returns a file's error with the file's name in front.
func blame(dir pipeline.Dir, file pipeline.Outcome) error {
	message, path := dir.Shorten(file.Err.Error()), dir.Relative(file.Path)
	if !strings.HasPrefix(message, path) {
		message = path + ": " + message
	}
	return pipeline.Reword(file.Err, message)
}
