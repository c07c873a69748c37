package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assay/internal/cachedir"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/engine/worker"
	"assay/internal/fault"
	"assay/internal/mirror"
	"assay/internal/proc"
)

// observeLimit bounds a run of the project's own tests, with a runner's start and the trials of mutants.
const observeLimit = 40 * time.Second

// CanObserve reports whether the language can run the project's tests on its rewritten source.
func (s *Session) CanObserve() bool {
	_, can := s.Module.(lang.Observer)
	return can
}

// Observe runs some test files with decoys, and tries some mutants on them. It returns
// nil if no test got to the source. A whole answer is remembered while the project stays as it is.
func (s *Session) Observe(ctx context.Context, files []string, mutants []int) (*plan.Observation, error) {
	entry := s.cacheEntry(ctx, files, mutants)
	var seen *plan.Observation
	if text, err := os.ReadFile(entry); err == nil && json.Unmarshal(text, &seen) == nil {
		trace.Printf("remembered a run of %d test files", len(files))
		return seen, nil
	}
	seen, err := s.Try(ctx, files, mutants, Allowance{Run: observeLimit})
	if err != nil || seen == nil {
		return nil, err
	}
	seen.Calls = s.statedOnly(ctx, seen.Calls, files)
	if text, err := json.Marshal(seen); err == nil && entry != "" && !seen.IsPartial {
		_ = os.WriteFile(entry, text, 0o600) // A cache only saves time, and a part of one is not read.
	}
	return seen, nil
}

// Allowance bounds a run of the project's tests.
type Allowance struct {
	// Trials is as in lang.Observing. Run is the time for all the rest.
	Trials, Run time.Duration
}

// Try is Observe within an allowance, and with nothing remembered.
func (s *Session) Try(ctx context.Context, files []string, mutants []int, allowed Allowance) (_ *plan.Observation, err error) {
	defer fault.Catch(&err)
	staged, err := s.stageForTests()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(staged.folder) }() // Close removes what this cannot.
	scratch, err := s.folder(filepath.Join(stagesFolder, filepath.Base(staged.folder), "own"))
	if err != nil {
		return nil, err
	}
	policy := staged.policy()
	left := allowed.Run + 2*allowed.Trials // A language may take a second round.
	run := func(ctx context.Context, spec worker.Spec, limit time.Duration) (int, time.Duration, error) {
		if left <= 0 {
			return 0, 0, proc.ErrTime
		}
		output := proc.NewTail(2000)
		code, spent, err := proc.Starter(policy.Start).RunWithin(ctx, proc.Cmd{
			Argv: spec.Argv, Dir: spec.Dir, Env: slices.Concat(s.Source.Project.Env(), spec.Env, searchWorld.variables()), Stdout: output, Stderr: output,
		}, min(cmp.Or(limit, left), left))
		left -= spent
		if code != 0 {
			trace.Printf("the project's tests ended with %d: %s", code, s.secrets.Mask(output.String()))
		}
		return code, spent, err
	}
	return s.Module.(lang.Observer).Observe(ctx, lang.Observing{Files: files, Mutants: mutants, Trials: allowed.Trials, Stage: staged, Scratch: scratch, Run: run})
}

// cacheEntry returns the file that holds an observation, or "" if there can be none.
func (s *Session) cacheEntry(ctx context.Context, files []string, mutants []int) string {
	folder, err := cachedir.Folder("observations")
	if err != nil {
		return ""
	}
	// Another build may number its probes in another way.
	program, _ := os.Executable()
	build, err := os.Stat(program)
	if err != nil {
		return ""
	}
	p := s.Source.Project
	question := fmt.Sprintf("%d %d %q %q %q %t %q %v", build.Size(), build.ModTime().UnixNano(), p.Runtime, p.Framework, s.Source.Path, s.Source.Integration, files, mutants)
	digest, err := mirror.Digest(ctx, p.Workspace, s.Source.Overlay, question)
	if err != nil {
		return ""
	}
	return filepath.Join(folder, digest)
}
