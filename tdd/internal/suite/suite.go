// Package suite runs a project's tests on either side of a change. Every run is
// in a scratch copy of the repository, so caches, snapshots and whatever else the
// tests write never reach the working tree.
package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"assay/internal/coverage"
	"assay/internal/mirror"
	"assay/internal/proc"
	"assay/internal/runner"
	"assay/internal/tests"
	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
	"assay/tdd/internal/change"
	"assay/tdd/internal/exercised"
)

// Run is one run of some tests. Its paths are the working tree's.
type Run struct {
	runner.Report
	// Lines is nil if coverage was not measured.
	Lines exercised.Lines
	// TimedOut says that the run was stopped. A LoadError says so too.
	TimedOut bool
	Elapsed  time.Duration
	// Cached says that it is the record of an earlier run.
	Cached bool `json:"-"`
}

// Runner owns the copies. It is safe for concurrent use.
type Runner struct {
	set     *change.Set
	scratch string
	// Close removes the copies.
	Close func()
	// limit, if it is not zero, replaces each project's own.
	limit                    time.Duration
	now, replay, base, audit func() (*mirror.Mirror, error)
	turn                     sync.Mutex
}

// New prepares to run tests. A copy is made when it is first needed.
func New(ctx context.Context, set *change.Set, limit time.Duration) (*Runner, error) {
	scratch, remove, err := mirror.StableScratch("gate", set.Repo.Root)
	if err != nil {
		return nil, err
	}
	r := &Runner{set: set, scratch: scratch, Close: remove, limit: limit}
	lazily := func(name string, undone ...change.Role) func() (*mirror.Mirror, error) {
		return sync.OnceValues(func() (*mirror.Mirror, error) { return r.copy(ctx, name, undone) })
	}
	r.now = lazily("now")
	r.replay = lazily("replay", change.Source, change.Other)
	r.base = lazily("base", change.Source, change.Other, change.Test, change.Data, change.Config)
	r.audit = lazily("audit", change.Test, change.Data, change.Config)
	return r, nil
}

// copy mirrors the working tree, and undoes the change to the files of some roles.
func (r *Runner) copy(ctx context.Context, name string, undone []change.Role) (*mirror.Mirror, error) {
	m, err := mirror.New(ctx, r.set.Repo.Root, filepath.Join(r.scratch, name), r.set.View)
	if err != nil {
		return nil, err
	}
	problems := []error{r.set.Repo.Imitate(ctx, m.Root())}
	if slices.Contains(undone, change.Config) {
		for _, path := range r.set.Hidden {
			problems = append(problems, m.Remove(path))
		}
	}
	files := r.set.With(undone...)
	if !slices.Contains(undone, change.Source) {
		// Today's source needs today's modules.
		files = slices.DeleteFunc(files, func(f *change.File) bool { return filepath.Base(f.Name()) == "go.mod" })
	}
	for _, f := range files {
		if f.After != nil && f.Path != f.OldPath {
			problems = append(problems, m.Remove(f.Path))
			// Python would import an empty folder as a package. Only those are removed.
			for dir := filepath.Dir(m.Path(f.Path)); dir != m.Root() && !r.isProjectRoot(m.Original(dir)) && os.Remove(dir) == nil; {
				dir = filepath.Dir(dir)
			}
		}
	}
	for _, f := range files {
		if f.Before != nil {
			problems = append(problems, m.Write(f.OldPath, f.Before))
		}
		// Where today's tests stay, so do those inside a source.
		if f.EditsTests && f.Path != "" && !slices.Contains(undone, change.Test) {
			problems = append(problems, m.Write(f.Path, tests.Graft(ctx, f.Path, f.Before, f.After)))
		}
	}
	return m, errors.Join(problems...)
}

func (r *Runner) isProjectRoot(dir string) bool {
	return slices.ContainsFunc(r.set.Projects, func(p *change.Project) bool { return p.Root == dir })
}

// Now runs the whole suite as the working tree has it. The project must be resolved.
func (r *Runner) Now(ctx context.Context, p *change.Project, withCoverage bool) (*Run, error) {
	m, err := r.now()
	if err != nil {
		return nil, err
	}
	return r.run(ctx, runner.Request{Project: p.Project, Mirror: m, Coverage: withCoverage}, cmp.Or(r.limit, p.Config.Gate.Timeout))
}

// Replay runs today's test files, or all of them, against the base's source.
func (r *Runner) Replay(ctx context.Context, p *change.Project, files []string, now *Run) (*Run, error) {
	m, err := r.replay()
	if err != nil {
		return nil, err
	}
	return r.run(ctx, runner.Request{Project: p.Project, Mirror: m, Files: files}, r.LimitAfter(p, now))
}

// LimitAfter keeps old code that hangs from costing the whole limit.
func (r *Runner) LimitAfter(p *change.Project, now *Run) time.Duration {
	return min(cmp.Or(r.limit, p.Config.Gate.Timeout), time.Minute+20*now.Elapsed)
}

// Base runs the whole suite as the base has it, or recalls that run unless fresh is set.
func (r *Runner) Base(ctx context.Context, p *change.Project, now *Run, fresh bool) (*Run, error) {
	withCoverage := now.Lines != nil
	entry := r.cacheEntry(p, withCoverage)
	if run := recall(entry); run != nil && !fresh {
		return run, nil
	}
	m, err := r.base()
	if err != nil {
		return nil, err
	}
	old, err := r.asAtBase(p, m)
	if err != nil {
		return nil, err
	}
	run, err := r.run(ctx, runner.Request{Project: old, Mirror: m, Coverage: withCoverage}, r.LimitAfter(p, now))
	if err == nil && len(run.LoadErrors) == 0 {
		remember(entry, run)
	}
	return run, err
}

// Audit runs the base's tests, with the base's helpers and settings, against today's source.
func (r *Runner) Audit(ctx context.Context, p *change.Project, now *Run) (*Run, error) {
	m, err := r.audit()
	if err != nil {
		return nil, err
	}
	old, err := r.asAtBase(p, m)
	if err != nil {
		return nil, err
	}
	return r.run(ctx, runner.Request{Project: old, Mirror: m}, r.LimitAfter(p, now))
}

// Again runs some of today's test files, or all of them, once more, with other texts for some files.
// Such runs take turns.
func (r *Runner) Again(ctx context.Context, p *change.Project, files []string, texts map[string][]byte, now *Run) (*Run, error) {
	const name = "again"
	r.turn.Lock()
	defer r.turn.Unlock()
	defer func() { _ = os.RemoveAll(filepath.Join(r.scratch, name)) }() // Close removes what this cannot.
	m, err := r.copy(ctx, name, nil)
	if err != nil {
		return nil, err
	}
	for path, text := range texts {
		if err := m.Write(path, text); err != nil {
			return nil, err
		}
	}
	return r.run(ctx, runner.Request{Project: p.Project, Mirror: m, Files: files}, r.LimitAfter(p, now))
}

// Folder makes an empty one, which lasts until Close.
func (r *Runner) Folder() (string, error) { return os.MkdirTemp(r.scratch, "own") }

// asAtBase gives a project the test command and flags that it had at the base.
func (r *Runner) asAtBase(p *change.Project, m *mirror.Mirror) (*project.Project, error) {
	if len(r.set.Near(p, change.Config)) == 0 {
		return p.Project, nil
	}
	located, err := project.Locate(m.Path(p.Root), project.Options{Language: p.Language})
	if err != nil {
		return nil, err
	}
	old, settings := *p.Project, *located.Config
	settings.Dir, settings.Runtime = m.Original(settings.Dir), p.Config.Runtime
	old.Config, old.Commands, old.Settings = &settings, located.Commands, located.Settings
	if located.Framework == p.Framework {
		return &old, nil
	}
	old.Framework, old.Reasons = located.Framework, located.Reasons
	return &old, old.Resolve()
}

// backstop is how many times its limit a run may take on the clock. The limit
// itself leaves out the wait for a core, and the building of Go tests.
const backstop = 20

func (r *Runner) run(ctx context.Context, request runner.Request, limit time.Duration) (*Run, error) {
	limited, cancel := context.WithTimeoutCause(ctx, backstop*limit, proc.ErrTime)
	defer cancel()
	request.Scratch, request.Limit = filepath.Join(r.scratch, "out"), limit
	started := time.Now()
	report, err := runner.Run(limited, request)
	run := &Run{Report: *report, Elapsed: time.Since(started)}
	if errors.Is(err, proc.ErrTime) {
		run.TimedOut = true
		run.LoadErrors = append(run.LoadErrors, runner.LoadError{Message: fmt.Sprintf(
			"the suite was stopped after %s; if it does not hang, raise gate.timeout in %s or pass --timeout", limit.Round(time.Millisecond), config.FileName)})
		return run, nil
	}
	if err != nil {
		return nil, err
	}
	for _, path := range report.CoverageFiles {
		run.addCoverage(path, request)
	}
	return run, nil
}

// addCoverage reads a report against the copy, which has the text that was run.
func (run *Run) addCoverage(path string, request runner.Request) {
	m := request.Mirror
	report, err := coverage.Read(path, coverage.Options{Root: m.Path(request.Project.Root), Rename: m.Path})
	if err != nil {
		run.NoCoverage = err.Error()
		return
	}
	if run.Lines == nil {
		run.Lines = exercised.Lines{}
	}
	for file, measured := range report.Files {
		text, _ := os.ReadFile(file)
		run.Lines.Add(exercised.Lines{m.Original(file): measured.CodeOnly(text).Lines})
	}
}
