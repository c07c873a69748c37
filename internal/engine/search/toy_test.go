package search_test

import (
	"cmp"
	"testing"

	"assay/internal/engine/execute"
	"assay/internal/engine/search"
	"assay/internal/testkit/toy"
)

type found struct {
	*search.Report
	search  *search.Search
	figures search.Figures
	// executions counts the plans that the search ran, with and without mutants.
	executions int
}

func searchToy(t *testing.T, f toy.Func, options search.Options) found {
	t.Helper()
	unit := f.Unit()
	options.Worker, options.Witnesses = cmp.Or[execute.Executor](options.Worker, &f), []execute.Executor{f.Witness()}
	s := search.New(t.Context(), unit, options)
	report := s.Run(unit.Targets)[0]
	if err := s.Err(); err != nil {
		t.Fatal(err)
	}
	executions := f.Executions
	return found{report, s, s.Measure(report.Cases).Of(report), executions}
}

func (f found) calls() []string {
	var calls []string
	for _, c := range f.Cases {
		calls = append(calls, toy.Args(c.Plan))
	}
	return calls
}
