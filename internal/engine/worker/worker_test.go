package worker

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"assay/internal/confine"
	"assay/internal/engine/plan"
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
		case "litter":
			_ = os.WriteFile("litter", nil, 0o600)
		case "write", "fill":
			// It stands for a write that passes the bound, by itself or on top of the litter.
			if _, err := os.Stat("litter"); err == nil || run.Steps[0].Call == "fill" {
				_, _ = os.NewFile(5, "full").WriteString("x")
				time.Sleep(time.Hour)
			}
		case "flood":
			fmt.Print(strings.Repeat("x", 2*floodBytes))
			fallthrough
		case "hang":
			time.Sleep(time.Hour)
		}
		_ = answers.Encode(plan.Outcome{Detail: run.Steps[0].Call})
	}
}

// stoppedWhenFull ends a stand-in as confinement would, once it writes to descriptor 5.
func stoppedWhenFull(ctx context.Context, c proc.Cmd) (*proc.Process, error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	c.ExtraFiles = append(c.ExtraFiles, theirs)
	p, err := proc.Start(ctx, c)
	go func() {
		defer ours.Close()
		if n, _ := ours.Read(make([]byte, 1)); n > 0 {
			p.Stop(confine.ErrScratch)
		}
	}()
	return p, err
}

func standIn(t *testing.T, mode string) *Worker {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	w, err := Start(t.Context(), stoppedWhenFull, Spec{Argv: []string{self}}, t.TempDir(), "STAND_IN="+mode)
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
	for call, want := range map[string]plan.Status{"exit": plan.Exited, "crash": plan.Crashed, "hang": plan.TimedOut, "flood": plan.Flooded, "fill": plan.OutOfSpace} {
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

func TestAPlanIsNotBlamedForWhatOthersWrote(t *testing.T) {
	outcomes, err := standIn(t, "serve").Run(t.Context(), calls("litter", "write", "last"))
	if err != nil || len(outcomes) != 3 || outcomes[1].Detail != "write" || outcomes[2].Detail != "last" {
		t.Errorf("got %+v, %v", outcomes, err)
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
