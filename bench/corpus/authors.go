package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"assay/bench/internal/measure"
	"assay/generator"
	"assay/internal/proc"
)

// The peers. Any other author is a labelled run of assay.
const (
	pynguin   = "pynguin"
	goAuthors = "go-authors"
)

const (
	pynguinSearch = 30 * time.Second
	pynguinLimit  = 240 * time.Second
)

// peer returns the suite that assay's is compared with, if the file has one.
func (s suite) peer(ctx context.Context) (suite, bool) {
	if s.GOROOT != "" {
		tests, err := goFiles(ctx, s.library, true)
		return suite{s.workspace, s.subject, goAuthors}, err == nil && len(tests) > 0
	}
	return suite{s.workspace, s.subject, pynguin}, s.PyPI != ""
}

// generate has the suite's author write tests into a fresh copy of the project.
func (s suite) generate(ctx context.Context) (*generation, error) {
	if err := s.reset(); err != nil {
		return nil, err
	}
	write := s.runAssay
	switch s.author {
	case pynguin:
		write = s.runPynguin
	case goAuthors:
		write = s.copyAuthorsTests
	}
	g := &generation{}
	var err error
	if g.Cost, err = measure.Time(func() error { return write(ctx, g) }); err != nil {
		return nil, err
	}
	if g.SourceLines, err = s.countLines(s.File); err != nil {
		return nil, err
	}
	g.TestLines, err = s.countLines(g.TestFiles...)
	return g, err
}

func (s suite) countLines(files ...string) (int, error) {
	total := 0
	for _, file := range files {
		text, err := os.ReadFile(s.path(file))
		if err != nil {
			return 0, err
		}
		total += bytes.Count(text, []byte("\n"))
	}
	return total, nil
}

// runAssay starts assay as a user would. It confines the code that it runs.
func (s suite) runAssay(ctx context.Context, g *generation) error {
	var out bytes.Buffer
	err := finish(ctx, proc.Start, proc.Cmd{Argv: []string{s.assay, "gen", "--json", s.File}, Dir: s.root(), Stdout: &out})
	if exit := (*exitError)(nil); errors.As(err, &exit) {
		g.Problem = exit.Error()
	} else if err != nil {
		return err
	}
	var result generator.Result
	if err := json.Unmarshal(out.Bytes(), &result); err != nil && g.Problem == "" {
		return fmt.Errorf("assay gen --json: %w", err)
	}
	for _, test := range result.Tests {
		if test.Type != "behavioral" {
			g.TestFiles = append(g.TestFiles, test.Path)
		}
	}
	g.Estimate = result.Summary.EstimatedCoverage
	for i, target := range result.Targets {
		if i == 0 || target.Tests < g.FewestTests {
			g.FewestTests = target.Tests
		}
		if target.Tests < 3 {
			g.Notes = append(g.Notes, remark{0, fmt.Sprintf("%s has %d tests", target.Symbol, target.Tests)})
		}
		if target.Skipped != nil {
			g.Notes = append(g.Notes, remark{0, "skipped " + target.Symbol + ": " + *target.Skipped})
		}
		for _, branch := range target.Unreached {
			g.Notes = append(g.Notes, remark{branch.Line, "unreached: " + branch.Reason})
		}
	}
	for _, finding := range result.Findings {
		g.Notes = append(g.Notes, remark{finding.Line, "finding: " + finding.Call + ": " + finding.Message})
	}
	return nil
}

// runPynguin keeps Pynguin's defaults, but for the length of its search and the seed.
func (s suite) runPynguin(ctx context.Context, g *generation) error {
	err := s.confined(ctx, command{
		argv: []string{
			s.tool("pynguin", "bin", "pynguin"), "--project-path", s.path("src"), "--module-name", s.module(),
			"--output-path", s.path("tests"), "--report-dir", s.output("pynguin"),
			"--maximum-search-time", fmt.Sprint(pynguinSearch.Seconds()), "--seed", "1", "--no-rich", "-v",
		},
		// Pynguin's own dependencies may import a library of the corpus: there must be one copy.
		env:   []string{"PYNGUIN_DANGER_AWARE=1", "PYTHONHASHSEED=0", "PYTHONPATH=" + s.path("src")},
		limit: pynguinLimit,
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		g.Problem = fmt.Sprintf("stopped at %.0f s\n%v", pynguinLimit.Seconds(), err)
		return nil
	}
	if exit := (*exitError)(nil); errors.As(err, &exit) {
		g.Problem = exit.Error()
	} else if err != nil {
		return err
	}
	g.TestFiles = s.glob("tests/test_*.py")
	return nil
}

func (s suite) copyAuthorsTests(ctx context.Context, g *generation) error {
	err := copyGoFiles(ctx, s.library, s.root(), true)
	g.TestFiles = s.glob("*_test.go")
	return err
}

// glob matches names relative to the suite's folder.
func (s suite) glob(pattern string) []string {
	names, _ := filepath.Glob(s.path(pattern))
	for i, name := range names {
		names[i] = filepath.ToSlash(name[len(s.root())+1:])
	}
	return names
}
