package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"assay/internal/confine"
	"assay/internal/mirror"
	"assay/internal/runner"
)

const runLimit = 60 * time.Second

// PrepareRuns starts to copy the project, so that the first run need not wait.
func (s *Session) PrepareRuns() {
	if s.mirror != nil {
		return
	}
	s.mirror = sync.OnceValues(func() (*mirror.Mirror, error) {
		return mirror.New(s.life, s.Source.Project.Workspace, filepath.Join(s.scratch, "m"), s.Source.Overlay)
	})
	go func() { _, _ = s.mirror() }() // RunTests reports the error.
}

// RunOwnTests runs all of a test file. The project's own tests may start servers,
// so they get a private network where the machine can give one.
func (s *Session) RunOwnTests(ctx context.Context, path string, content []byte) (*runner.Report, error) {
	defer func(loopback bool) { s.Loopback = loopback }(s.Loopback)
	s.Loopback = s.Loopback || confine.Probe().Loopback
	return s.RunTests(ctx, path, content, nil)
}

// RunTests runs a test file's content with the project's own runner, confined,
// in a copy of the project. With names, it runs only those tests.
func (s *Session) RunTests(ctx context.Context, path string, content []byte, names []string) (*runner.Report, error) {
	s.PrepareRuns()
	copied, err := s.mirror()
	if err != nil {
		return nil, err
	}
	if err := copied.Write(path, content); err != nil {
		return nil, err
	}
	home, err := s.folder("run")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, runLimit, fmt.Errorf("the test runner did not finish in %s", runLimit))
	defer cancel()
	policy := confine.Policy{Home: home, Writable: []string{filepath.Join(s.scratch, "m")}, Loopback: s.Loopback && !s.unconfined, Unconfined: s.unconfined}
	report, err := runner.Run(ctx, runner.Request{
		Project: s.Source.Project, Files: []string{path}, Names: names, Mirror: copied, Start: policy.Start, Scratch: home, BypassSetUp: true,
	})
	if errors.Is(err, runner.ErrNoSuchTest) && report != nil {
		// The caller sees which tests are missing.
		err = nil
	}
	return report, err
}
