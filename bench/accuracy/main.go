// Command accuracy measures untested-api against what coverage then shows.
//
//	go run ./bench/accuracy [-show] PROJECT...
//
// In a copy of each project it removes every second test file, takes the marks
// with no coverage report, and then runs the remaining tests, confined.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"assay/internal/code/outline"
	"assay/internal/confine"
	"assay/internal/coverage"
	"assay/internal/diagnostics"
	"assay/internal/mirror"
	"assay/internal/runner"
	"assay/internal/workspace/project"
)

var (
	show  = flag.Bool("show", false, "list each wrong and each missing mark")
	other = flag.Bool("other", false, "remove the other half of the test files")
)

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: accuracy [-show] [-other] PROJECT...")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	fmt.Println("| project | public | never ran | marked | marks that are right | never ran and marked |\n| --- | --- | --- | --- | --- | --- |")
	code := 0
	for _, dir := range flag.Args() {
		if err := measure(ctx, project.RealPath(dir)); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", dir, err)
			code = 2
		}
	}
	stop()
	os.Exit(code)
}

func measure(ctx context.Context, dir string) error {
	scratch, remove, err := mirror.Scratch("accuracy")
	if err != nil {
		return err
	}
	defer remove()
	copied, err := mirror.New(ctx, dir, filepath.Join(scratch, "copy"), nil)
	if err != nil {
		return err
	}
	p, err := project.Find(copied.Root(), project.Options{})
	if err != nil {
		return err
	}
	for _, report := range coverage.Places(p.Root) {
		_ = os.Remove(report)
	}
	for i, test := range slices.DeleteFunc(p.TestFiles(), func(file string) bool { return !p.Collects(file) }) {
		if (i%2 == 1) != *other {
			_ = os.Remove(test)
		}
	}
	ran, err := runSuite(ctx, p, scratch)
	if err != nil {
		return err
	}
	checked, err := diagnostics.Check(ctx, diagnostics.CheckRequest{Dir: p.Root, Note: func(string) {}})
	if err != nil {
		return err
	}
	if checked.Summary.FilesWithCoverage > 0 {
		return errors.New("the suite left a coverage report in the project, so the marks are not from syntax alone")
	}
	return compare(ctx, filepath.Base(dir), p, checked, ran)
}

// runSuite also removes the test files that no longer load without the others.
func runSuite(ctx context.Context, p *project.Project, scratch string) (map[string]*coverage.File, error) {
	policy := confine.Policy{Home: filepath.Join(scratch, "home"), Writable: []string{scratch}, Loopback: true}
	for {
		report, err := runner.Run(ctx, runner.Request{Project: p, Start: policy.Start, Scratch: scratch, Coverage: true})
		if err != nil {
			return nil, err
		}
		removed := false
		for _, failure := range report.LoadErrors {
			removed = p.IsTest(failure.File) && os.Remove(failure.File) == nil || removed
		}
		if removed {
			continue
		}
		if len(report.LoadErrors) > 0 || len(report.CoverageFiles) == 0 {
			return nil, fmt.Errorf("the suite gave no full coverage: %v %s", report.LoadErrors, report.NoCoverage)
		}
		fmt.Fprintf(os.Stderr, "%d passed, %d failed, %d skipped\n", report.Count(runner.Passed), report.Count(runner.Failed), report.Count(runner.Skipped))
		files := map[string]*coverage.File{}
		for _, name := range report.CoverageFiles {
			read, err := coverage.Read(name, coverage.Options{Root: p.Root})
			if err != nil {
				return nil, err
			}
			for path, f := range read.Files {
				files[path] = coverage.Merge(files[path], f)
			}
		}
		return files, nil
	}
}

func compare(ctx context.Context, name string, p *project.Project, checked *diagnostics.CheckResult, covered map[string]*coverage.File) error {
	marked := map[[2]string]bool{}
	for _, d := range checked.Diagnostics {
		marked[[2]string{filepath.Join(p.Root, d.File), d.Symbol}] = true
	}
	sources, err := project.SourceFiles(p.Root)
	if err != nil {
		return err
	}
	var public, never, marks, right int
	for _, path := range slices.DeleteFunc(sources, func(path string) bool { return project.LanguageOf(path) != p.Language }) {
		text, _ := os.ReadFile(path)
		file, err := outline.Parse(ctx, path, text, outline.Options{Bodies: true})
		if err != nil {
			return err
		}
		for _, d := range file.API() {
			ran, known := didRun(covered[path], file, d.Symbol)
			if !known {
				continue
			}
			isMarked := marked[[2]string{path, d.Symbol}]
			public, never, marks, right = public+1, never+count(!ran), marks+count(isMarked), right+count(isMarked && !ran)
			if rel, _ := filepath.Rel(p.Root, path); *show && ran == isMarked {
				fmt.Fprintf(os.Stderr, "%s %s:%d %s\n", map[bool]string{true: "wrong", false: "missing"}[ran], rel, d.Line, d.Symbol)
			}
		}
	}
	fmt.Printf("| %s | %d | %d | %d | %.1f%% | %.1f%% |\n", name, public, never, marks, 100*float64(right)/float64(marks), 100*float64(right)/float64(never))
	return nil
}

// didRun asks the report alone. It cannot tell for a function with no record
// and no counted line below its first. A file that it omits never loaded.
func didRun(report *coverage.File, file *outline.File, symbol string) (ran, known bool) {
	if report == nil {
		return false, true
	}
	for _, d := range file.Decls {
		if d.Symbol != symbol || !d.IsCallable() {
			continue
		}
		called, recorded := report.Functions[d.Name.Line]
		if len(d.Body) > 0 && (d.Body[0].Line > d.Name.Line || file.Language == project.Go) {
			hit, total := report.Count(d.Body[0].Line, d.Body[len(d.Body)-1].EndLine)
			if total > 0 {
				called, recorded = hit > 0, true
			}
		}
		ran, known = ran || called, known || recorded
	}
	return ran, known
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
