package observe

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/observed"
	"assay/internal/engine/worker"
	"assay/internal/proc"
)

// firstSignalCode is the least exit code that tells of a signal, or of a program that did not start.
const firstSignalCode = 126

// outcome is what one run showed. It may have neither passed nor failed.
type outcome struct {
	passed, failed bool
	hits           []observed.Line
	infected       map[int]bool
	calls          []record.Call
	// steps is at least half of those that it took.
	steps int64
	took  time.Duration
}

// run runs some tests in one process. One that passes its limit has neither passed nor failed.
func (s *Suite) run(ctx context.Context, tests []string, limit time.Duration, request record.Request, flags ...string) (outcome, error) {
	s.runs++
	request.File = filepath.Join(s.Scratch, "record"+strconv.Itoa(s.runs))
	request.Probes, request.Mutants = len(s.Unit.Probes), len(s.Unit.Mutants)
	setting, err := json.Marshal(request)
	if err != nil {
		return outcome{}, err
	}
	// The names are identifiers, so they need no quoting. The other flag is one that go test passes.
	selection := []string{"-test.run=^" + strings.ReplaceAll(strings.Join(tests, "$|^"), "/", "$/^") + "$", "-test.paniconexit0"}
	code, took, err := s.Run(ctx, worker.Spec{
		Argv: slices.Concat(s.Start.Argv, selection, flags), Dir: s.Start.Dir,
		Env: append(slices.Clone(s.Start.Env), record.Variable+"="+string(setting)),
	}, limit)
	s.spent += took
	if err != nil && !errors.Is(err, proc.ErrTime) {
		return outcome{}, err
	}
	o := outcome{passed: err == nil && code == 0, failed: code > 0 && code < firstSignalCode, infected: map[int]bool{}, took: took}
	lines, err := observed.Read[record.Line](request.File)
	for _, line := range lines {
		switch {
		case line.Hit != nil:
			o.hits = append(o.hits, observed.Line{Hit: line.Hit})
		case line.Infected != 0:
			o.infected[line.Infected] = true
		case line.Call != nil:
			o.calls = append(o.calls, *line.Call)
		default:
			o.steps = max(o.steps, line.Steps)
		}
	}
	return o, err
}
