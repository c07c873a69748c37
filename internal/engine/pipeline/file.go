package pipeline

import (
	"context"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/naming"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/engine/trace"
	"assay/internal/engine/verify"
	"assay/internal/workspace/project"
)

// fileRun is a job whose source is loaded, on its way to one test file.
type fileRun struct {
	*run
	*job
	session *session.Session
	picked  []*plan.Target
	search  *search.Search
	writer  *verify.Writer
	reports []*search.Report
	// have holds the cases that existing tests amount to, for each report.
	have map[*search.Report][]*search.Case
}

// withFile loads a job's source, does some work with it, and cleans up.
func (r *run) withFile(ctx context.Context, j *job, overlay map[string][]byte, integration bool, work func(*fileRun, context.Context) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	source := lang.Source{Path: j.path, Project: j.project, Overlay: overlay, TestPath: j.testPath, Integration: integration}
	if integration {
		source.TestPath = j.project.TestPath(j.path, project.Integration)
	}
	file, err := testfile.Load(source.TestPath, source.Read)
	if err != nil {
		return err
	}
	open := func(ctx context.Context, source lang.Source) (lang.Module, error) {
		r.report(j, 0.02, "loading")
		return languages[j.project.Language](ctx, source)
	}
	s, err := session.Resume(ctx, open, source, session.Options{Unconfined: r.Unconfined, Secrets: j.secrets})
	if err != nil {
		return err
	}
	finished := false
	defer func() {
		if finished && err == nil {
			s.Suspend(j.contentOf(r.relative(source.TestPath)))
		} else {
			s.Close()
		}
	}()
	trace.Printf("loaded %s: %d targets, %d probes, %d mutants", j.path, len(s.Unit.Targets), len(s.Unit.Probes), len(s.Unit.Mutants))
	f := &fileRun{run: r, job: j, session: s}
	f.writer = &verify.Writer{Session: s, File: file, NoFixtures: r.NoFixtures, Expect: map[*plan.Case]verify.Expectation{}}
	f.renameWanted(ctx)
	if f.picked, err = r.pick(j, s.Unit); err != nil || len(f.picked) == 0 && r.Call == "" {
		return err
	}
	s.PrepareRuns()
	err = work(f, ctx)
	finished = true
	return err
}

// contentOf returns the test file that the job has made at a path, or "".
func (j *job) contentOf(path string) string {
	for _, file := range slices.Backward(j.files) {
		if file.Path == path {
			return file.Content
		}
	}
	return ""
}

// writeUnitTests writes the targets' own cases, and those that show a change.
func (f *fileRun) writeUnitTests(ctx context.Context) error {
	if err := f.findCases(ctx); err != nil {
		return err
	}
	f.noteServable()
	f.noteCalls()
	kind := Unit
	for _, report := range f.reports {
		isPin := func(c *search.Case) bool { return c.Role == search.Regression }
		if !f.wantsCases(report.Target) {
			report.Cases = slices.DeleteFunc(report.Cases, func(c *search.Case) bool { return !isPin(c) })
		}
		if !f.allows(Unit) || slices.ContainsFunc(report.Cases, isPin) {
			kind = Regression
		}
	}
	return f.write(ctx, kind)
}

// findCases searches the picked targets, and sets changed ones against the base.
func (f *fileRun) findCases(ctx context.Context) error {
	s, fresh := f.newSearch(ctx, f.session, f.testedCalls())
	f.search, f.reports = s, s.Run(f.picked)
	s.Replay(fresh, f.reports)
	if err := s.Err(); err != nil {
		return err
	}
	return f.compareWithBase(ctx)
}

// newSearch prepares a search in a session, and a fresh worker for its replay.
func (f *fileRun) newSearch(ctx context.Context, in *session.Session, tested []plan.Example) (*search.Search, search.Executor) {
	witnesses, replayer := in.Witnesses()
	options := search.Options{
		Worker: in.Worker, Seed: f.Seed, Budget: f.Budget, Shared: len(f.wanted) == 1 && f.wanted[0].Symbol != "", Tested: tested, Log: trace.Printf,
		Clock:    in.Spent,
		Progress: func(symbol string, fraction float64) { f.report(f.job, 0.1+0.6*fraction, "searching "+symbol) },
	}
	if hidden := in.Secrets(); hidden != nil {
		options.HasDecoy = hidden.HasDecoy
	}
	if f.spareCores {
		options.Worker = in.Pair()
	}
	for _, witness := range witnesses {
		options.Witnesses = append(options.Witnesses, witness)
	}
	return search.New(ctx, in.Unit, options), replayer
}

// write names the cases, prints and verifies those that are new, and sums up.
func (f *fileRun) write(ctx context.Context, kind string) error {
	module := f.session.Module
	namer := naming.New(f.session.Unit, module.Literal, module.Words().Throws)
	for _, report := range f.reports {
		report.Protect(func() { namer.Name(report.Target, report.Cases) })
	}
	f.dropWhatIsTested()
	f.keepWantedLines()
	var err error
	if f.writer.Neighbours, err = f.neighbours(ctx); err != nil {
		return err
	}
	f.report(f.job, 0.8, "running the tests with "+string(f.project.Framework))
	verified, err := f.writer.Write(ctx, f.groups())
	if err != nil {
		return err
	}
	trace.Printf("verified %d tests, rejected %d", len(verified.Kept), len(verified.Rejected))
	f.summarize(verified, kind)
	return f.search.Err()
}

func (f *fileRun) groups() []plan.Group {
	groups := make([]plan.Group, len(f.reports))
	for i, report := range f.reports {
		groups[i].Target = report.Target
		for _, c := range report.Cases {
			groups[i].Cases = append(groups[i].Cases, &c.Case)
		}
	}
	return groups
}
