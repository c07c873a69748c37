package golang_test

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/cover"

	"assay/internal/engine/golang/worker"
	"assay/internal/engine/plan"
)

func reportIn(t *testing.T, output string) string {
	t.Helper()
	_, rest, found := strings.Cut(output, "report: ")
	if !found {
		t.Fatalf("there is no report in:\n%s", output)
	}
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func TestRewriteKeepsMeaning(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "semantics"))
	output, _ := goCommand(dir, "test", "-vet=off", "-coverprofile=cover.out")
	want := reportIn(t, output)

	suite, err := worker.BuildSuite(t.Context(), filepath.Join(dir, "tricky.go"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if suite.Simplified != 0 || suite.Mutants < 100 {
		t.Errorf("got %+v, want every function rewritten in full", suite)
	}
	rewritten, _ := exec.Command(suite.Binary).CombinedOutput()
	if got := reportIn(t, string(rewritten)); got != want {
		t.Errorf("under its own tests, the rewritten source gives\n%s\nwant\n%s", got, want)
	}

	s := open(t, dir, "tricky.go")
	_, outcome := call(t, s, "Report()", 0)
	if got := outcome.Steps[0].Value; got == nil || got.Text != want+"\n" {
		t.Fatalf("in the worker, the rewritten source gives\n%+v\nwant\n%s", outcome, want)
	}
	t.Run("lines agree with go test -cover", func(t *testing.T) { compareLines(t, s.Unit, outcome, filepath.Join(dir, "cover.out")) })
	t.Run("each function can be emptied", func(t *testing.T) {
		emptied := map[string]int{}
		for i, mutant := range s.Unit.Mutants {
			if mutant.Change == "the body is emptied" {
				emptied[s.Unit.Scopes[mutant.Scope].Name] = i + 1
			}
		}
		for _, scope := range s.Unit.Scopes {
			if isFunction := !scope.Foreign && scope.Name != "var"; isFunction && emptied[scope.Name] == 0 {
				t.Errorf("%s cannot be emptied", scope.Name)
			}
		}
		_, mutated := call(t, s, "Report()", emptied["Report"])
		if got := mutated.Steps[0].Value; got == nil || got.Text != "" || !slices.Contains(outcome.Infected, emptied["Report"]) {
			t.Errorf("the emptied Report gives %+v, want an infected mutant and no text", got)
		}
	})
	t.Run("a mutant that is not infected changes nothing", func(t *testing.T) {
		changed := 0
		for id := 1; id <= len(s.Unit.Mutants); id++ {
			if _, mutated := call(t, s, "Report()", id); reflect.DeepEqual(mutated.Steps, outcome.Steps) {
				continue
			}
			if changed++; !slices.Contains(outcome.Infected, id) {
				t.Errorf("%+v changed the result", s.Unit.Mutants[id-1])
			}
		}
		if changed < len(s.Unit.Mutants)/2 {
			t.Errorf("only %d of %d mutants changed the result", changed, len(s.Unit.Mutants))
		}
	})
}

func compareLines(t *testing.T, unit *plan.Unit, outcome plan.Outcome, profile string) {
	profiles, err := cover.ParseProfiles(profile)
	if err != nil {
		t.Fatal(err)
	}
	want, got := map[int]bool{}, map[int]bool{}
	for _, block := range profiles[0].Blocks {
		for line := block.StartLine; line <= block.EndLine && block.NumStmt > 0; line++ {
			want[line] = want[line] || block.Count > 0
		}
	}
	for id, probe := range unit.Probes {
		for _, line := range probe.Lines {
			got[line] = got[line] || slices.Contains(outcome.Hits, id)
		}
	}
	for line, ran := range got {
		if counted, known := want[line]; !known || counted != ran {
			t.Errorf("line %d: the probes say %t, and the profile %t (listed: %t)", line, ran, counted, known)
		}
	}
	if len(got) < 70 {
		t.Errorf("only %d lines have probes", len(got))
	}
}

func TestRewriteFallsBack(t *testing.T) {
	t.Parallel()
	// The parameter hides the name under which the probes are imported.
	dir := module(t, "1.24", map[string]string{"sample.go": "package sample\n\nfunc Odd(assayProbe_ int) int { return assayProbe_ + 1 }\n" + double})
	s := open(t, dir, "sample.go")
	if _, outcome := call(t, s, "Odd(1)", 0); outcome.Steps[0].Value.Text != "2" {
		t.Errorf("Odd(1) gave %+v, want 2", outcome)
	}
	if _, outcome := call(t, s, "Double(1)", 0); len(outcome.Hits) == 0 || len(outcome.Compares) != 1 {
		t.Errorf("the function beside it gave %+v, want probes and a comparison", outcome)
	}
}
