package session

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/cachedir"
	"assay/internal/confine"
	"assay/internal/engine/lint"
	"assay/internal/mirror"
	"assay/internal/proc"
)

const (
	// checkLimit lets a linter that reads types get through a large application.
	checkLimit = 30 * time.Second
	// checksFolder lies apart from the copies that tests may write to.
	checksFolder = "k"
)

// Check is a run of one of the project's checkers.
type Check struct {
	lint.Checker
	// Content is written to the test file first. Nil removes it.
	Content []byte
	// Files are those to judge.
	Files []string
	// Mends lets the checker make its fixes.
	Mends bool
}

// Checked is what came of a Check.
type Checked struct {
	// Complaints are about its Files, and spell their paths as those do.
	Complaints []lint.Complaint
	// Content is the test file afterwards.
	Content []byte
}

// Checkers returns the project's linters and type checkers.
func (s *Session) Checkers() []lint.Checker {
	s.PrepareRuns()
	return slices.Clone(s.checkers)
}

// prepareChecks makes a copy for the checkers alone, so that they can work while the tests run.
// It has decoys, as a checker may quote what it reads.
func (s *Session) prepareChecks() {
	s.checkers = s.Module.Checkers()
	if len(s.checkers) == 0 {
		return
	}
	s.checkMirror = s.copyOf(filepath.Join(checksFolder, copyFolder), s.withDecoys(s.Source.Overlay, s.secrets.Decoys()), s.secrets.Missing()...)
	s.copying.Go(func() { _, _ = s.checkMirror() }) // RunCheck reports the error.
}

// RunCheck runs a checker, confined. It may be called during RunTests, but not during itself.
func (s *Session) RunCheck(ctx context.Context, check Check) (Checked, error) {
	copied, err := s.checkMirror()
	if err != nil {
		return Checked{}, err
	}
	if err := copied.Place(s.Source.TestPath, check.Content); err != nil {
		return Checked{}, err
	}
	output, err := s.runChecker(ctx, copied, check)
	if err != nil {
		return Checked{}, err
	}
	shown := func(text string) string {
		return s.secrets.Mask(strings.ReplaceAll(text, copied.Root(), copied.Original(copied.Root())))
	}
	complaints, err := check.Complaints(output)
	if err != nil {
		return Checked{}, errors.New(shown(err.Error()))
	}
	checked := Checked{Content: check.Content}
	for _, c := range complaints {
		// A checker's paths start from one folder or another, or from an earlier copy that its cache recalls.
		at := slices.IndexFunc(check.Files, func(file string) bool { return filepath.Base(file) == filepath.Base(c.File) })
		if at >= 0 {
			c.File, c.Message = check.Files[at], shown(c.Message)
			checked.Complaints = append(checked.Complaints, c)
		}
	}
	if check.Mends {
		checked.Content, err = os.ReadFile(copied.Path(s.Source.TestPath))
	}
	return checked, err
}

func (s *Session) runChecker(ctx context.Context, copied *mirror.Mirror, check Check) (_ lint.Output, err error) {
	folder := filepath.Join(s.scratch, checksFolder)
	policy := confine.Policy{Home: filepath.Join(folder, "home"), Writable: []string{folder}, Unconfined: s.unconfined}
	job := lint.Job{Copy: copied.Path}
	if check.Cache != lint.NoCache {
		if job.Cache, err = s.cacheFolder(check.Cache); err != nil {
			return lint.Output{}, err
		}
		policy.Writable = append(policy.Writable, job.Cache)
	}
	command, err := check.Command(job)
	if err != nil {
		return lint.Output{}, err
	}
	var stdout, stderr bytes.Buffer
	code, err := proc.Starter(policy.Start).Within(checkLimit).Run(ctx, proc.Cmd{
		Argv: append(command.Argv, check.arguments()...), Dir: copied.Path(check.Dir),
		Env: slices.Concat(s.Source.Project.Env(), command.Env, []string{"NO_COLOR=1"}), Stdout: &stdout, Stderr: &stderr,
	})
	return lint.Output{Stdout: stdout.String(), Stderr: stderr.String(), Code: code}, err
}

func (s *Session) cacheFolder(kind lint.Cache) (string, error) {
	all, err := cachedir.Folder("checkers")
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.Source.Project.Workspace)))
	if kind == lint.SharedCache {
		name = "shared"
	}
	dir, now := filepath.Join(all, name), time.Now()
	// Its time says that it is still in use.
	return dir, errors.Join(os.MkdirAll(dir, 0o700), os.Chtimes(dir, now, now))
}

// arguments returns those that follow the checker's command.
func (c Check) arguments() (arguments []string) {
	if c.Mends {
		arguments = slices.Clone(c.Mend)
	}
	for _, path := range c.Files {
		if c.TakesFolders {
			path = filepath.Dir(path)
		}
		relative, _ := filepath.Rel(c.Dir, path) // Both are absolute.
		// The dot keeps a name from being read as a flag, or as a package's.
		if argument := "./" + filepath.ToSlash(relative); !slices.Contains(arguments, argument) {
			arguments = append(arguments, argument)
		}
	}
	return arguments
}
