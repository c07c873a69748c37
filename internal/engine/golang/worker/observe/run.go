package observe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/worker"
)

// firstSignalCode is the least exit code that tells of a signal, or of a program that did not start.
const firstSignalCode = 126

// outcome is what one run showed. It may have neither passed nor failed.
type outcome struct {
	passed, failed bool
	hits, infected map[int]bool
	calls          []record.Call
	// steps is at least half of those that it took.
	steps int64
	took  time.Duration
}

// run runs some top-level tests in one process.
func (s *Suite) run(ctx context.Context, tests []string, request record.Request, flags ...string) (outcome, error) {
	s.runs++
	request.File = filepath.Join(s.Scratch, "record"+strconv.Itoa(s.runs))
	request.Probes, request.Mutants = len(s.Unit.Probes), len(s.Unit.Mutants)
	setting, err := json.Marshal(request)
	if err != nil {
		return outcome{}, err
	}
	// The names are identifiers, so they need no quoting. The other flag is one that go test passes.
	selection := []string{"-test.run=^(" + strings.Join(tests, "|") + ")$", "-test.paniconexit0"}
	started := time.Now()
	code, err := s.Run(ctx, worker.Spec{
		Argv: slices.Concat(s.Start.Argv, selection, flags), Dir: s.Start.Dir,
		Env: append(slices.Clone(s.Start.Env), record.Variable+"="+string(setting)),
	})
	took := time.Since(started)
	s.spent += took
	if err != nil {
		return outcome{}, err
	}
	text, err := os.ReadFile(request.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return outcome{}, err
	}
	o := outcome{passed: code == 0, failed: code > 0 && code < firstSignalCode, hits: map[int]bool{}, infected: map[int]bool{}, took: took}
	for data := range bytes.Lines(text) {
		var line record.Line
		switch {
		case json.Unmarshal(data, &line) != nil: // Its process ended as it wrote.
		case line.GaveUp:
			o.passed, o.failed = false, false
		case line.Hit != nil && *line.Hit >= 0 && *line.Hit < request.Probes:
			o.hits[*line.Hit] = true
		case line.Infected != 0:
			o.infected[line.Infected] = true
		case line.Call != nil:
			o.calls = append(o.calls, *line.Call)
		default:
			o.steps = max(o.steps, line.Steps)
		}
	}
	return o, nil
}
