package worker

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"assay/generator/internal/plan"
	"assay/internal/proc"
)

// TestMain doubles as a worker that misbehaves in the way that a step's name asks for.
func TestMain(m *testing.M) {
	mode := os.Getenv("STAND_IN")
	if mode == "" {
		os.Exit(m.Run())
	}
	answers := json.NewEncoder(os.NewFile(4, "answers"))
	switch mode {
	case "refuse":
		_ = answers.Encode(Hello{Error: "importing shop raises KeyError"})
	case "die":
		fmt.Println("cannot find libfoo")
		os.Exit(3)
	}
	_ = answers.Encode(Hello{Report: json.RawMessage(`"ready"`)})
	for requests := bufio.NewScanner(os.NewFile(3, "requests")); requests.Scan(); {
		var run plan.Run
		_ = json.Unmarshal(requests.Bytes(), &run)
		switch run.Steps[0].Call {
		case "exit":
			os.Exit(0)
		case "crash":
			panic("broken")
		case "flood":
			fmt.Print(strings.Repeat("x", 2*floodBytes))
			fallthrough
		case "hang":
			time.Sleep(time.Hour)
		}
		_ = answers.Encode(plan.Outcome{Detail: run.Steps[0].Call})
	}
}

func standIn(t *testing.T, mode string) *Worker {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	w, err := Start(t.Context(), proc.Start, Spec{Argv: []string{self}}, t.TempDir(), "STAND_IN="+mode)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func calls(names ...string) []plan.Run {
	runs := make([]plan.Run, len(names))
	for i, name := range names {
		runs[i].Steps = []plan.Step{{Call: name}}
	}
	return runs
}

func TestADeathNamesItsPlanAndCostsOneRestart(t *testing.T) {
	for call, want := range map[string]plan.Status{"exit": plan.Exited, "crash": plan.Crashed, "hang": plan.TimedOut, "flood": plan.Flooded} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			w := standIn(t, "serve")
			outcomes, err := w.Run(t.Context(), calls("first", call, "never"))
			if err != nil || len(outcomes) != 2 || outcomes[0].Detail != "first" || outcomes[1].Status != want || !outcomes[1].Restarted {
				t.Fatalf("got %+v, %v", outcomes, err)
			}
			if outcomes, err = w.Run(t.Context(), calls("next")); err != nil || outcomes[0].Detail != "next" {
				t.Errorf("after the restart: %+v, %v", outcomes, err)
			}
		})
	}
}

func TestABatchLargerThanThePipesDoesNotDeadlock(t *testing.T) {
	names := strings.Fields(strings.Repeat(strings.Repeat("n", 5000)+" ", 200))
	if outcomes, err := standIn(t, "serve").Run(t.Context(), calls(names...)); err != nil || len(outcomes) != len(names) {
		t.Errorf("got %d outcomes, %v", len(outcomes), err)
	}
}

func TestAModuleThatDoesNotLoadSaysWhy(t *testing.T) {
	for mode, want := range map[string]string{"refuse": "importing shop raises KeyError", "die": "cannot find libfoo"} {
		if _, err := standIn(t, mode).Ready(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", mode, err, want)
		}
	}
}
