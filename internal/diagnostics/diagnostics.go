// Package diagnostics works out the marks that the editor and `assay check`
// show. Only its Run methods run any of the user's code.
package diagnostics

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/fault"
)

// Code names a kind of diagnostic.
type Code string

// The codes.
const (
	UntestedAPI   Code = "untested-api"
	CoverageGap   Code = "coverage-gap"
	FailingTest   Code = "failing-test"
	SuspectedBug  Code = "suspected-bug"
	GateViolation Code = "gate-violation"
	WeakTest      Code = "weak-test"
	ChangedResult Code = "changed-result"
)

// Codes describes each code in a line.
var Codes = map[Code]string{
	UntestedAPI:   "No test reaches a public function.",
	CoverageGap:   "A block of code did not run under the tests.",
	FailingTest:   "A test fails, or its file does not load.",
	SuspectedBug:  "A function faults on input that its types allow.",
	GateViolation: "A change breaks a rule of the TDD gate.",
	WeakTest:      "The tests pass with a fault that changes a result.",
	ChangedResult: "A call gives another result than at the base.",
}

// Diagnostic is one mark in a file.
type Diagnostic struct {
	outline.Span
	Code    Code
	Message string
	// Symbol is the declaration that it is in, and Within is that one's extent.
	// Outside any, they are "" and the diagnostic's own span.
	Symbol string
	Within outline.Span
	// Detail is as in Mark.
	Detail string
}

// Function is what is known of one public function.
type Function struct {
	*outline.Decl
	// Untested says that no test reaches it, whether or not it is ignored.
	Untested bool
	// LinesRun and Lines are from current coverage. Lines is 0 without any.
	LinesRun, Lines int
	// Skipped says why the last attempt wrote no test for it, until it or a test of it is edited.
	Skipped string
}

// Report is all that is known of one text of a file.
type Report struct {
	// Source is nil for a file in no language that assay reads.
	Source      *index.Source
	Diagnostics []Diagnostic
	// Functions is empty unless the file is the project's own source.
	Functions []Function
	// IsMeasured says that the file has current coverage.
	IsMeasured bool
	// Stale is the report that was passed over because the file is newer, or "".
	Stale string
	// Partial says that indexing is under way, so untested-api marks may be missing.
	Partial bool
}

// Analyze returns the report for a text of the file at path. It does not wait
// for the index: see Wait.
func (w *Workspace) Analyze(ctx context.Context, path string, text []byte) (_ *Report, err error) {
	defer fault.Catch(&err)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.catchUp(ctx); err != nil {
		return nil, err
	}
	source, err := w.sourceOf(ctx, path, text)
	if err != nil {
		return nil, err
	}
	report := &Report{Source: source, Partial: w.scans > 0}
	if source != nil && source.Role == index.OwnCode && w.index.Source(path) != nil {
		w.judge(ctx, report, text)
	}
	report.Diagnostics = append(report.Diagnostics, w.placeMarks(path, source, text)...)
	slices.SortStableFunc(report.Diagnostics, func(a, b Diagnostic) int { return cmp.Compare(a.Start, b.Start) })
	return report, ctx.Err()
}

// judge adds what reach and coverage say about each function.
func (w *Workspace) judge(ctx context.Context, report *Report, text []byte) {
	source := report.Source
	measured, stale := w.measured(ctx, source, text)
	report.Stale, report.IsMeasured = stale, measured != nil
	marked := map[*outline.Decl]bool{}
	for _, d := range source.API() {
		f := Function{Decl: d}
		if skips := w.skips[source.Path]; len(skips) > 0 {
			if last := skips[keyOf(d, text)]; !w.hasNewerTests(source.Path, d.Symbol, last.since, false) {
				f.Skipped = last.reason
			}
		}
		var why string
		m := measured.of(d, text)
		isCurrent := m != nil && !w.hasNewerTests(source.Path, d.Symbol, measured.since, false)
		switch {
		case measured.ran(d.Symbol):
		case isCurrent && m.state == missed:
			f.Untested, why = true, fmt.Sprintf("No test ran %s, according to %s.", d.Symbol, measured.name)
		case w.canTell(source.Path, d) && !w.index.Reached(source.Path, d.Symbol):
			f.Untested, why = true, fmt.Sprintf("No test reaches %s.", d.Symbol)
		}
		if isCurrent {
			f.LinesRun, f.Lines = m.linesRun, len(m.lines)
		}
		report.Functions, marked[d] = append(report.Functions, f), f.Untested
		if f.Untested && !d.Ignored {
			report.Diagnostics = append(report.Diagnostics, Diagnostic{d.Name, UntestedAPI, why, d.Symbol, d.Span, ""})
		}
	}
	for i := range source.Decls {
		d := &source.Decls[i]
		m := measured.of(d, text)
		if m == nil || len(m.gaps) == 0 || d.Ignored || marked[d] || w.hasNewerTests(source.Path, d.Symbol, measured.since, true) {
			continue
		}
		for _, g := range m.gaps {
			if !w.stands(g.closedBy) {
				report.Diagnostics = append(report.Diagnostics, Diagnostic{shifted(g.Span, d.Span, 1), CoverageGap, g.message, d.Symbol, d.Span, ""})
			}
		}
	}
}

// canTell reports whether enough is indexed to say that no test reaches d. A
// method can be called from a file that does not import its own.
func (w *Workspace) canTell(path string, d *outline.Decl) bool {
	return w.scans == 0 || w.early[path] && d.Kind == outline.Function
}

// hasNewerTests reports whether test code that a report did not see reaches a
// declaration. With excuse, a test that was written for one mark does not count.
func (w *Workspace) hasNewerTests(path, symbol string, since time.Time, excuse bool) bool {
	if !w.newestTest.After(since) {
		return false
	}
	return slices.ContainsFunc(w.index.TestFiles(path, symbol), func(file string) bool {
		test := w.index.Source(file)
		return test.Modified.After(since) && (!excuse || !w.excused[version{file, test.Hash}])
	})
}

// Tests returns the tests that reach a declaration, nearest first.
func (w *Workspace) Tests(path, symbol string) []index.Ref {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.index.Tests(path, symbol)
}

// CountTests counts some tests, each row of a table as one.
func (w *Workspace) CountTests(ctx context.Context, tests []index.Ref) int {
	count := 0
	for _, test := range tests {
		w.mu.Lock()
		source := w.index.Source(test.Path)
		w.mu.Unlock()
		if source == nil {
			continue
		}
		// The lock is not held while a file is parsed, so that marks do not wait for a lens.
		count += source.Rows(ctx, test.Decl, func() []byte {
			w.mu.Lock()
			defer w.mu.Unlock()
			return w.text(test.Path)
		})
	}
	return count
}

// shifted moves a span from being relative to origin, or with sign -1 to it.
func shifted(s, origin outline.Span, sign int) outline.Span {
	bytes, lines := sign*origin.Start, sign*origin.Line
	return outline.Span{Start: s.Start + bytes, End: s.End + bytes, Line: s.Line + lines, EndLine: s.EndLine + lines}
}

// SameText ignores a byte-order mark, which most editors keep out of a buffer.
func SameText(a, b []byte) bool {
	mark := []byte("\ufeff")
	return bytes.Equal(bytes.TrimPrefix(a, mark), bytes.TrimPrefix(b, mark))
}
