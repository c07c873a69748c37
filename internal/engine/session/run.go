package session

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"assay/internal/confine"
	"assay/internal/mirror"
	"assay/internal/runner"
	"assay/internal/workspace/project"
)

const (
	// runLimit catches a runner that hangs. The slowest to start needs some 20 seconds.
	runLimit = 60 * time.Second
	// ownTestsLimit bounds a run that includes the project's own tests, which may be
	// slow, or wait for what confinement denies.
	ownTestsLimit = 15 * time.Second
)

// TestRun is a run of the project's own runner.
type TestRun struct {
	// Content is written to the test file at Path first. Nil removes it.
	Path    string
	Content []byte
	// Names, if set, are the only tests to run.
	Names []string
	// Files, if set, are the test files to run, in order. The default is Path.
	Files []string
	// Own says that tests of the project's own are among them. Those may start
	// servers, so they get a private network where the machine can give one. Such a
	// run is for the tests' statuses alone: its messages must not be shown.
	Own bool
	// Served says that a new test starts a server, and so needs a private network.
	Served bool
	// Race turns on the runner's race detector.
	Race bool
}

// copier returns a copy of the project, which it makes on the first call.
type copier func() (*mirror.Mirror, error)

// PrepareRuns starts to copy the project, so that the first run need not wait.
func (s *Session) PrepareRuns() {
	if s.mirror != nil {
		return
	}
	s.mirror = s.copyOf(filepath.Join(copiesFolder, "m"), s.Source.Overlay)
	s.decoyMirror = s.copyOf(filepath.Join(copiesFolder, "d"), s.withDecoys(s.Source.Overlay, s.secrets.Decoys()), s.secrets.Missing()...)
	s.copying.Go(func() { _, _ = s.mirror() }) // RunTests reports the error.
	s.prepareChecks()
}

// copyOf gives the copy another name than the project's, so that a test which
// depends on that name fails there.
func (s *Session) copyOf(folder string, overlay map[string][]byte, without ...string) copier {
	return sync.OnceValues(func() (*mirror.Mirror, error) {
		copied, err := mirror.NewRenamed(s.life, s.Source.Project.Workspace, filepath.Join(s.scratch, folder), overlay)
		if err != nil {
			return nil, err
		}
		return copied, s.takeOut(copied, without)
	})
}

func (s *Session) takeOut(copied *mirror.Mirror, paths []string) error {
	for _, path := range paths {
		if !s.isCopied(copied, path) {
			continue
		}
		if err := copied.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// isCopied reports whether a copy has a file or folder, other than one with the source under test.
func (s *Session) isCopied(copied *mirror.Mirror, path string) bool {
	return !project.Within(path, s.Source.Path) && copied.Has(path)
}

const copiesFolder = "c"

// RunTests runs tests with the project's own runner, confined, in a copy of the project.
func (s *Session) RunTests(ctx context.Context, run TestRun) (*runner.Report, error) {
	s.PrepareRuns()
	report, err := s.runDiscreetly(ctx, run)
	if report != nil {
		s.masked(report)
	}
	return report, err
}

func (s *Session) runIn(ctx context.Context, copyOfProject copier, run TestRun) (*runner.Report, error) {
	copied, err := copyOfProject()
	if err != nil {
		return nil, err
	}
	if err := copied.Place(run.Path, run.Content); err != nil {
		return nil, err
	}
	home, err := s.folder("run")
	if err != nil {
		return nil, err
	}
	if run.Files == nil {
		run.Files = []string{run.Path}
	}
	policy := confine.Policy{Home: home, Writable: []string{filepath.Join(s.scratch, copiesFolder)}, Unconfined: s.unconfined}
	policy.Loopback = !s.unconfined && (run.Served || run.Own && confine.Probe().Loopback)
	limit := runLimit
	if run.Own {
		limit = ownTestsLimit
	}
	report, err := runner.Run(ctx, runner.Request{
		Project: s.Source.Project, Files: run.Files, Names: run.Names, Mirror: copied, Scratch: home, BypassSetUp: true, Race: run.Race,
		Start: policy.Start, Limit: limit,
	})
	if errors.Is(err, runner.ErrNoSuchTest) && report != nil {
		// The caller sees which tests are missing.
		err = nil
	}
	return report, err
}
