package pipeline

import (
	"errors"
	"slices"
	"strings"
)

// shownFailures keeps the error readable when every file of a folder fails alike.
const shownFailures = 5

// collect totals the outcomes, and words them for the working folder.
func (req Request) collect(outcomes []Outcome, edits []Edit) (*Result, error) {
	result := &Result{
		Tests: req.testFiles(edits), Fixtures: []FixtureFile{}, Targets: []TargetResult{}, Findings: []Finding{}, Differences: []Difference{},
	}
	var failures []error
	var notes []Note
	lines, covered := 0, 0
	for _, outcome := range outcomes {
		if errors.As(outcome.Err, new(RequestError)) {
			return nil, req.blame(outcome)
		}
		if outcome.Err != nil {
			failures = append(failures, req.blame(outcome))
		}
		req.list(outcome, result)
		notes = append(notes, outcome.notes...)
		lines, covered = lines+outcome.figures.Lines, covered+outcome.figures.LinesCovered
	}
	if len(failures) > 0 && len(failures) == len(outcomes) {
		return nil, errors.Join(failures[:min(len(failures), shownFailures)]...)
	}
	if lines > 0 {
		result.Summary.EstimatedCoverage = share(covered, lines)
	}
	result.Summary.Recommendations = req.recommendations(append(notes, leftAlone(outcomes)...))
	return result, nil
}

func (req Request) testFiles(edits []Edit) []TestFile {
	files := []TestFile{}
	req.Overlay, req.Progress, req.Interrupted = nil, nil, nil
	for _, edit := range edits {
		file := TestFile{Path: req.relative(edit.Path), Content: string(edit.After), Type: edit.Kind, Coverage: edit.Coverage, Previous: edit.Before}
		if req.ForReview {
			file.req, file.parts = &req, edit.parts
		}
		files = append(files, file)
	}
	return files
}

// list adds what was found in one source file to the result.
func (req Request) list(outcome Outcome, result *Result) {
	path := req.relative(outcome.Path)
	for _, target := range outcome.Targets {
		target.File = path
		if target.Obstacle != "" {
			target.Skipped = new(req.shorten(target.Obstacle))
		}
		result.Targets = append(result.Targets, target.TargetResult)
		result.Summary.TestsGenerated += target.Tests
		for _, finding := range target.Findings {
			finding.File = req.relative(finding.File)
			result.Findings = append(result.Findings, finding)
		}
	}
	for _, difference := range outcome.Differences {
		difference.File = path
		result.Differences = append(result.Differences, difference)
	}
	for _, test := range outcome.Failing {
		result.Failing = append(result.Failing, FailingTest{req.relative(test.Path), test.Name, req.shorten(test.Reason)})
	}
	for _, test := range outcome.Broken {
		test.Source, test.Path = path, req.relative(test.Path)
		result.Broken = append(result.Broken, test)
	}
	for _, update := range outcome.Updates {
		update.Path = req.relative(update.Path)
		result.Updates = append(result.Updates, update)
	}
}

func (req Request) recommendations(notes []Note) []string {
	texts := []string{}
	for _, note := range notes {
		text := req.shorten(note.Text)
		if note.Path != "" {
			text = req.relative(note.Path) + ": " + text
		}
		// A file that is loaded twice may give the same advice twice.
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// blame returns a file's error with the file's name in front.
func (req Request) blame(outcome Outcome) error {
	message, path := req.shorten(outcome.Err.Error()), req.relative(outcome.Path)
	if !strings.HasPrefix(message, path) {
		message = path + ": " + message
	}
	return Reword(outcome.Err, message)
}
