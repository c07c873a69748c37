package generator

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assay/generator/internal/lang"
	"assay/generator/internal/naming"
	"assay/generator/internal/plan"
	"assay/generator/internal/search"
	"assay/generator/internal/session"
	"assay/generator/internal/testfile"
	"assay/generator/internal/trace"
	"assay/generator/internal/verify"
)

// maxTestFiles bounds the files that are read for the tests a source already has.
const maxTestFiles = 40

// fileRun is a job whose source is loaded.
type fileRun struct {
	*run
	*job
	session *session.Session
	search  *search.Search
	writer  *verify.Writer
	reports []*search.Report
	// have holds the cases that existing tests amount to, for each report.
	have map[*search.Report][]*search.Case
}

// generate takes one file from its source to verified tests.
func (r *run) generate(ctx context.Context, j *job, overlay map[string][]byte) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.report(j, 0.02, "loading")
	source := lang.Source{Path: j.path, Project: j.project, Overlay: overlay, TestPath: j.testPath}
	file, err := testfile.Load(j.testPath, source.Read)
	if err != nil {
		return err
	}
	s, err := session.Open(ctx, languages[j.project.Language], source, r.Unconfined)
	if err != nil {
		return err
	}
	defer s.Close()
	trace.Printf("loaded %s: %d targets, %d probes, %d mutants", j.path, len(s.Unit.Targets), len(s.Unit.Probes), len(s.Unit.Mutants))
	targets, err := j.pick(s.Unit)
	if err != nil || len(targets) == 0 {
		return err
	}
	s.PrepareRuns(ctx)

	f := &fileRun{run: r, job: j, session: s, writer: &verify.Writer{Session: s, File: file, NoFixtures: r.NoFixtures}}
	if err := f.findCases(ctx, targets); err != nil {
		return err
	}
	if err := f.dropWhatIsTested(); err != nil {
		return err
	}
	f.keepWantedLines()
	r.report(j, 0.8, "running the tests with "+string(j.project.Framework))
	verified, err := f.writer.Write(ctx, f.groups())
	if err != nil {
		return err
	}
	trace.Printf("verified %d tests, rejected %d", len(verified.Passed), len(verified.Rejected))
	f.summarize(verified)
	return f.search.Err()
}

func (f *fileRun) findCases(ctx context.Context, targets []*plan.Target) error {
	others, err := f.session.StartWitnesses(ctx)
	if err != nil {
		return err
	}
	options := search.Options{
		Worker: f.session.Worker, Seed: f.Seed, Budget: f.Budget, Tested: f.testedCalls(targets), Log: trace.Printf,
		Progress: func(symbol string, fraction float64) { f.report(f.job, 0.1+0.7*fraction, "searching "+symbol) },
	}
	// The last stays fresh for the replay.
	for _, witness := range others[:len(others)-1] {
		options.Witnesses = append(options.Witnesses, witness)
	}
	f.search = search.New(ctx, f.session.Unit, options)
	f.reports = f.search.Run(targets)
	f.search.Replay(others[len(others)-1], f.reports)

	module := f.session.Module
	namer := naming.New(f.session.Unit, module.Literal, module.Words().Throws)
	for _, report := range f.reports {
		namer.Name(report.Target, report.Cases)
	}
	return f.search.Err()
}

// testedCalls reads the calls that the project's tests make to the targets.
func (f *fileRun) testedCalls(targets []*plan.Target) []plan.Example {
	files := []lang.TestFile{f.writer.File.TestFile}
	for _, path := range f.project.TestFiles() {
		if path == f.testPath || len(files) >= maxTestFiles {
			continue
		}
		if file, err := testfile.Load(path, f.session.Source.Read); err == nil && f.mayTest(file.TestFile, targets) {
			files = append(files, file.TestFile)
		}
	}
	var calls []plan.Example
	for _, file := range files {
		if file.Text == "" {
			continue
		}
		for _, call := range f.session.Module.Tested(file) {
			calls = append(calls, call.Example)
		}
	}
	return calls
}

// mayTest reports whether a test file names both a target and its file or folder.
func (f *fileRun) mayTest(file lang.TestFile, targets []*plan.Target) bool {
	mentions := func(text string) bool { return strings.Contains(file.Text, text) }
	dir, stem := filepath.Dir(f.path), strings.TrimSuffix(filepath.Base(f.path), filepath.Ext(f.path))
	return (filepath.Dir(file.Path) == dir || mentions(stem) || mentions(filepath.Base(dir))) &&
		slices.ContainsFunc(targets, func(t *plan.Target) bool { return t.Callable != nil && mentions(t.Callable.Name) })
}

// dropWhatIsTested leaves each report with the cases that add something.
func (f *fileRun) dropWhatIsTested() error {
	present, err := f.writer.Present(f.groups())
	if err != nil {
		return err
	}
	f.have = map[*search.Report][]*search.Case{}
	for _, report := range f.reports {
		have := f.search.Existing(report)
		for _, c := range report.Cases {
			if slices.Contains(present, &c.Case) {
				have = append(have, c)
			}
		}
		f.have[report] = have
		if f.lines() == nil {
			report.Cases = f.search.Needed(report, have)
		}
	}
	return nil
}

// keepWantedLines keeps just one case for each line, if only lines were asked for.
func (f *fileRun) keepWantedLines() {
	if f.lines() == nil {
		return
	}
	kept := map[*search.Case]bool{}
	var reports []*search.Report
	for _, line := range f.lines() {
		i := slices.IndexFunc(f.reports, func(report *search.Report) bool { return f.search.Covering(report, line) != nil })
		if i >= 0 {
			kept[f.search.Covering(f.reports[i], line)] = true
		} else {
			i = max(slices.IndexFunc(f.reports, func(report *search.Report) bool { return f.search.AnswersFor(report, line) }), 0)
			if report := f.reports[i]; report.Obstacle == "" {
				report.Obstacle = fmt.Sprintf("line %d was not reached: %s; add a doc example that reaches it", line, f.search.WhyNot(report, line))
			}
		}
		if !slices.Contains(reports, f.reports[i]) {
			reports = append(reports, f.reports[i])
		}
	}
	f.reports = reports
	for _, report := range reports {
		report.Cases = slices.DeleteFunc(report.Cases, func(c *search.Case) bool { return !kept[c] || slices.Contains(f.have[report], c) })
	}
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
