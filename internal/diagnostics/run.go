package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/coverage"
	"assay/internal/mirror"
	"assay/internal/runner"
	"assay/internal/workspace/project"
)

// RunOptions say how to run tests.
type RunOptions struct {
	Framework string
	// Overlay is unsaved text. With any, the tests run in a copy that has it.
	Overlay map[string][]byte
	// NeedsAll makes it an error that any one project cannot run.
	NeedsAll bool
	// Progress, if set, is told of each project before it runs.
	Progress func(root string)
}

// RunResult totals a run. Its failures also become failing-test marks.
type RunResult struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Failures has a line for each failed test and each file that did not load.
	Failures []string `json:"failures"`
	// Notes say why coverage was not measured, and the remedy.
	Notes []string `json:"notes"`
	// Marks has the place and the message of each of Failures.
	Marks []Mark `json:"-"`
}

func runKey(p *project.Project) string { return p.Root + " " + string(p.Language) }

// selection is the tests to run in one project. No names means whole files.
type selection struct {
	files, names []string
	whole        bool
}

// RunTests runs the tests that reach a declaration. In a test file it runs the
// test of that name, or with no symbol the whole file.
func (w *Workspace) RunTests(ctx context.Context, path, symbol string, options RunOptions) (*RunResult, error) {
	if err := w.Wait(ctx, ""); err != nil {
		return nil, err
	}
	selections := w.selectTests(path, symbol)
	if len(selections) == 0 {
		return nil, fmt.Errorf("no test reaches %s; generate tests for it first", strings.TrimSuffix(filepath.Base(path)+":"+symbol, ":"))
	}
	result := &RunResult{Failures: []string{}, Notes: []string{}}
	for _, s := range selections {
		if s.whole {
			s.names = nil
		}
		if err := w.run(ctx, s.files[0], runner.Request{Files: s.files, Names: s.names}, options, result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (w *Workspace) selectTests(path, symbol string) map[string]*selection {
	w.mu.Lock()
	defer w.mu.Unlock()
	selections := map[string]*selection{}
	add := func(file string, test *outline.Decl) {
		p := w.index.Source(file).Project
		if p == nil || !p.Runs(file) && file != path {
			return
		}
		s := selections[runKey(p)]
		if s == nil {
			s = &selection{}
			selections[runKey(p)] = s
		}
		if !slices.Contains(s.files, file) {
			s.files = append(s.files, file)
		}
		if s.whole = s.whole || test == nil || test.Computed; !s.whole && !slices.Contains(s.names, test.Symbol) {
			s.names = append(s.names, test.Symbol)
		}
	}
	source := w.index.Source(path)
	switch {
	case source == nil:
	case source.Role == index.TestCode && (symbol == "" || source.Find(symbol) != nil):
		add(path, source.Find(symbol))
	case source.Role == index.TestCode:
		add(path, &outline.Decl{Symbol: symbol})
	default:
		for i := range source.Decls {
			d := &source.Decls[i]
			if owner, _ := d.Owner(); symbol != "" && d.Symbol != symbol && owner != symbol {
				continue
			}
			tests := w.index.Tests(path, d.Symbol)
			for _, test := range tests {
				add(test.Path, test.Decl)
			}
			for _, file := range w.index.TestFiles(path, d.Symbol) {
				if !slices.ContainsFunc(tests, func(test index.Ref) bool { return test.Path == file }) {
					add(file, nil)
				}
			}
		}
	}
	return selections
}

// RunCoverage runs the whole suite of each project at or under the paths, and
// keeps the coverage in place of any older report.
func (w *Workspace) RunCoverage(ctx context.Context, paths []string, options RunOptions) (*RunResult, error) {
	if err := w.Wait(ctx, ""); err != nil {
		return nil, err
	}
	result := &RunResult{Failures: []string{}, Notes: []string{}}
	examples := w.projectsWithTests(paths)
	if len(examples) == 0 {
		result.Notes = append(result.Notes, "There are no tests to run yet.")
	}
	var failures []error
	for _, example := range examples {
		if err := w.run(ctx, example, runner.Request{Coverage: true}, options, result); err != nil {
			failures = append(failures, err)
			result.Notes = append(result.Notes, fmt.Sprintf("The project of %s was not measured: %v.", filepath.Base(example), err))
		}
	}
	// One project that cannot run does not cost the others their coverage.
	if len(failures) > 0 && (len(failures) == len(examples) || ctx.Err() != nil || options.NeedsAll) {
		return nil, failures[0]
	}
	return result, nil
}

// projectsWithTests returns one test file of each project that the paths touch.
func (w *Workspace) projectsWithTests(paths []string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	wanted, all := map[string]bool{}, w.index.Paths()
	for _, file := range all {
		if p := w.index.Source(file).Project; p != nil && withinAny(paths, file) {
			wanted[runKey(p)] = true
		}
	}
	return slices.DeleteFunc(all, func(file string) bool {
		source := w.index.Source(file)
		if source.Role != index.TestCode && !source.HasTests() || !wanted[runKey(source.Project)] {
			return true
		}
		delete(wanted, runKey(source.Project))
		return false
	})
}

// run makes a request of the project that a test file belongs to.
func (w *Workspace) run(ctx context.Context, testFile string, request runner.Request, options RunOptions, result *RunResult) error {
	p, err := project.Find(testFile, project.Options{Framework: project.Framework(options.Framework)})
	if err != nil {
		return err
	}
	started := time.Now()
	if options.Progress != nil {
		options.Progress(p.Root)
	}
	scratch, remove, err := mirror.Scratch("run")
	if err != nil {
		return err
	}
	defer remove()
	request.Project, request.Scratch = p, scratch
	overlay := maps.Clone(options.Overlay)
	maps.DeleteFunc(overlay, func(path string, _ []byte) bool { return !project.Within(p.Workspace, path) })
	if len(overlay) > 0 {
		if request.Mirror, err = mirror.New(ctx, p.Workspace, filepath.Join(scratch, "copy"), overlay); err != nil {
			return err
		}
	}
	report, err := runner.Run(ctx, request)
	// A file that does not load has no tests, and that is the thing to show.
	if err != nil && (!errors.Is(err, runner.ErrNoSuchTest) || len(report.LoadErrors) == 0) {
		return err
	}
	w.markFailures(ctx, request, report, result)
	if len(report.Tests)+len(report.LoadErrors) == 0 {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"%s collected no tests in %s; 'assay doctor' shows where tests are looked for.", p.Framework, p.Root))
		return w.exportDatabase(ctx, request, result)
	}
	if report.NoCoverage != "" {
		result.Notes = append(result.Notes, report.NoCoverage)
	}
	if len(report.CoverageFiles) == 0 {
		return nil
	}
	info, err := os.Stat(report.CoverageFiles[len(report.CoverageFiles)-1])
	if err != nil {
		return err
	}
	// What was saved after the start may not be what ran.
	return w.keepCoverage(p, report.CoverageFiles, started, &loadedReport{info: info, name: "the last run of the tests", overlay: overlay})
}

func (w *Workspace) markFailures(ctx context.Context, request runner.Request, report *runner.Report, result *RunResult) {
	// A test that has subtests counts as those, as it does in a lens and when it is written.
	hasParts := map[[2]string]bool{}
	for _, test := range report.Tests {
		if at := strings.LastIndexByte(test.Name, '/'); at > 0 && request.Project.Language == project.Go {
			hasParts[[2]string{test.File, test.Name[:at]}] = true
		}
	}
	leaves := runner.Report{Tests: slices.DeleteFunc(slices.Clone(report.Tests), func(t runner.Test) bool { return hasParts[[2]string{t.File, t.Name}] })}
	result.Passed += leaves.Count(runner.Passed)
	result.Skipped += leaves.Count(runner.Skipped)
	var marks []Mark
	add := func(file string, line int, name, message string) {
		result.Failed++
		first, _, _ := strings.Cut(message, "\n")
		result.Failures = append(result.Failures, first)
		if file == "" {
			file = w.placeFor(request)
		}
		marks = append(marks, Mark{Path: file, Line: line, Symbol: name, Message: message})
	}
	reran := map[[2]string]bool{}
	for _, test := range report.Tests {
		reran[[2]string{test.File, test.Name}] = true
	}
	for _, test := range report.Failures() {
		add(test.File, test.Line, test.Name, test.Name+" fails: "+brief(test.Message))
	}
	for _, failure := range report.LoadErrors {
		add(failure.File, failure.Line, "", "The tests cannot run: "+brief(failure.Message))
	}
	result.Marks = append(result.Marks, marks...)
	w.SetMarks(ctx, FailingTest, marks, func(old Mark) bool {
		inProject := project.Within(request.Project.Root, old.Path) && project.LanguageOf(old.Path) == request.Project.Language
		return reran[[2]string{old.Path, old.Symbol}] || inProject && (len(request.Files) == 0 || old.Symbol == "")
	})
}

// placeFor picks a file for a failure that names none.
func (w *Workspace) placeFor(request runner.Request) string {
	return append(slices.Concat(request.Files, request.Project.TestFiles()), request.Project.Root)[0]
}

// brief keeps the start of a failure, where the assertion is.
func brief(message string) string {
	const mostLines, mostBytes = 8, 1000
	lines := strings.SplitN(strings.TrimSpace(message), "\n", mostLines+1)
	message = strings.Join(lines[:min(len(lines), mostLines)], "\n")
	return strings.ToValidUTF8(message[:min(len(message), mostBytes)], "")
}

// keepCoverage fills run from some reports, which speak of the source as it was
// at a time, and makes it the project's last run.
func (w *Workspace) keepCoverage(p *project.Project, files []string, asOf time.Time, run *loadedReport) error {
	all := &coverage.Report{Modified: asOf, Files: map[string]*coverage.File{}}
	for _, file := range files {
		report, err := coverage.Read(file, coverage.Options{Root: p.Root})
		if errors.Is(err, coverage.ErrEmpty) {
			continue
		} else if err != nil {
			return err
		}
		for path, f := range report.Files {
			all.Files[path] = coverage.Merge(all.Files[path], f)
		}
	}
	w.mu.Lock()
	defer w.changed()
	defer w.mu.Unlock()
	run.Report, run.measures = all, map[string]*measure{}
	w.runs[runKey(p)] = run
	return nil
}
