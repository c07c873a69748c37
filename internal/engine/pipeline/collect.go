package pipeline

import (
	"errors"
	"slices"
	"strings"
)

// result joins the jobs' results.
func (r *run) result() (*Result, error) {
	result := &Result{
		Tests: []TestFile{}, Fixtures: []FixtureFile{}, Summary: Summary{Recommendations: []string{}},
		Targets: []TargetResult{}, Findings: []Finding{}, Differences: []Difference{},
	}
	var failures []error
	lines, covered := 0, 0
	for _, j := range r.jobs {
		if j.err != nil {
			failure := r.blame(j)
			if errors.As(j.err, new(requestError)) {
				return nil, failure
			}
			failures = append(failures, failure)
			reason := r.shorten(j.err.Error())
			result.Targets = append(result.Targets, TargetResult{File: r.relative(j.path), Symbol: j.firstSymbol(), Skipped: &reason})
			continue
		}
		for _, file := range j.files {
			result.add(file)
		}
		for _, target := range j.targets {
			result.Summary.TestsGenerated += target.Tests
		}
		result.Targets = append(result.Targets, j.targets...)
		result.Findings = append(result.Findings, j.findings...)
		result.Differences = append(result.Differences, j.differences...)
		result.Failing, result.Updates = append(result.Failing, j.failing...), append(result.Updates, j.updates...)
		result.Summary.Recommendations = append(result.Summary.Recommendations, j.recommendations...)
		lines, covered = lines+j.figures.Lines, covered+j.figures.LinesCovered
	}
	if len(failures) > 0 && len(failures) == len(r.jobs) {
		return nil, errors.Join(failures[:min(len(failures), 5)]...)
	}
	result.Summary.Recommendations = append(result.Summary.Recommendations, leftAlone(r.jobs)...)
	if lines > 0 {
		result.Summary.EstimatedCoverage = share(covered, lines)
	}
	return result, nil
}

// add lists a test file, or the later state of one that is listed.
func (result *Result) add(file TestFile) {
	i := slices.IndexFunc(result.Tests, func(other TestFile) bool { return other.Path == file.Path })
	if i < 0 {
		result.Tests = append(result.Tests, file)
		return
	}
	result.Tests[i].Content = file.Content
}

// fileError is a job's error, worded for the working folder.
type fileError struct {
	message string
	cause   error
}

func (e fileError) Error() string { return e.message }
func (e fileError) Unwrap() error { return e.cause }

func (r *run) blame(j *job) error {
	message, path := r.shorten(j.err.Error()), r.relative(j.path)
	if !strings.HasPrefix(message, path) {
		message = path + ": " + message
	}
	return fileError{message, j.err}
}

// shorten makes the paths in a message relative to the working folder.
func (r *run) shorten(message string) string {
	if len(r.Dir) < 2 {
		return message
	}
	return strings.ReplaceAll(message, r.Dir+"/", "")
}

func (j *job) firstSymbol() string {
	if len(j.wanted) == 0 {
		return ""
	}
	return j.wanted[0].Symbol
}
