package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"assay/internal/proc"
)

// The rewrite stage runs real projects' own tests twice: on the original source,
// and on the source as assay rewrites it for a search, with no mutant on.

// ownSuites are projects whose published files include their tests.
var ownSuites = []library{
	{Language: "python", Name: "boltons", PyPI: "boltons==26.2.0", Files: []string{"boltons"}},
	{Language: "js", Name: "minimist", NPM: "minimist@1.2.8", Keep: []string{"index.js", "test"}, Files: []string{"index.js"}},
	{Language: "go", Name: "csv", GOROOT: "encoding/csv", Files: []string{"reader.go"}},
}

// comparison is a suite's passing tests before and after the rewrite.
type comparison struct {
	Name                string
	Original, Rewritten ratio
	Probes              int
}

// holds needs probes, since a rewrite that did nothing would also pass.
func (c comparison) holds() bool {
	return c.Probes > 0 && c.Original.Hit > 0 && c.Rewritten == c.Original
}

// compareRewrites returns the kept comparison of each language, after measuring it if asked to.
func (w workspace) compareRewrites(ctx context.Context, langs []string, label string, measure bool) (map[string]comparison, error) {
	all := map[string]comparison{}
	var failures error
	for _, lib := range ownSuites {
		if !slices.Contains(langs, lib.Language) {
			continue
		}
		s := suite{w, subject{lib, lib.Files[0]}, filepath.Join(label, "rewrite")}
		if measure {
			log.Printf("rewrite %s", s.id())
			if err := s.compareRewrite(ctx); err != nil {
				failures = errors.Join(failures, fmt.Errorf("rewrite %s: %w", s.id(), err))
			}
		}
		var c comparison
		if readJSON(s.recordPath(), &c) == nil {
			all[lib.Language] = c
		}
	}
	return all, failures
}

var probeCount = regexp.MustCompile(`rewritten source: (\d+)`)

func (s suite) compareRewrite(ctx context.Context) error {
	err := errors.Join(os.RemoveAll(s.recordPath()), os.RemoveAll(s.root()), os.RemoveAll(s.home()), os.MkdirAll(s.home(), 0o755))
	if err != nil {
		return err
	}
	c := comparison{Name: s.Name}
	var said bytes.Buffer
	compare := map[string]func(context.Context, *comparison, *bytes.Buffer) error{"python": s.rewritePython, "js": s.rewriteJS, "go": s.rewriteGo}
	if err := compare[s.Language](ctx, &c, &said); err != nil {
		return err
	}
	if match := probeCount.FindStringSubmatch(said.String()); match != nil {
		c.Probes, _ = strconv.Atoi(match[1])
	}
	return writeJSON(s.recordPath(), c)
}

// countRun runs tests that print their results, and keeps the output in the suite's home.
func (s suite) countRun(ctx context.Context, name string, c command, count func([]byte) (ratio, error)) (ratio, error) {
	var out bytes.Buffer
	c.stdout = &out
	failure := s.confined(ctx, c)
	if err := errors.Join(tolerate(failure), writeFile(s.output(name+".log"), out.String())); err != nil {
		return ratio{}, err
	}
	passed, err := count(out.Bytes())
	if err != nil {
		return passed, errors.Join(err, failure)
	}
	return passed, nil
}

func (s suite) rewritePython(ctx context.Context, c *comparison, said *bytes.Buffer) (err error) {
	if err := trusted(ctx, s.home(), s.python("-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", s.Name, s.PyPI)...); err != nil {
		return err
	}
	if err := unpack(ctx, s.home(), s.root()); err != nil {
		return err
	}
	report := s.output("results.xml")
	count := func(output []byte) (ratio, error) {
		said.Write(output)
		text, err := os.ReadFile(report)
		if err = errors.Join(err, os.RemoveAll(report)); err != nil {
			return ratio{}, fmt.Errorf("%w\n%s", err, output)
		}
		return countJUnit(text)
	}
	argv := s.python("-m", "pytest", "-q", "tests", "--junitxml", report)
	if c.Original, err = s.countRun(ctx, "original", command{argv: argv}, count); err != nil {
		return err
	}
	c.Rewritten, err = s.countRun(ctx, "rewritten", command{
		argv: append(argv, "-p", "python.adapters.pytest.rewritten", "--rewrite="+s.File),
		env:  []string{"PYTHONPATH=" + filepath.Join(s.repository, "internal/engine")},
	}, count)
	return err
}

func (s suite) rewriteJS(ctx context.Context, c *comparison, said *bytes.Buffer) (err error) {
	if err := fetchNPM(ctx, s.library, s.home(), s.root()); err != nil {
		return err
	}
	tape := command{argv: []string{s.nodeBin("tape"), "test/*.js"}, env: []string{"NODE_PATH=" + s.tool("node", "node_modules")}}
	if c.Original, err = s.countRun(ctx, "original", tape, countTAP); err != nil {
		return err
	}
	if err := s.rewriter(ctx, "js", said, s.path(s.File), s.path(s.File)); err != nil {
		return err
	}
	c.Rewritten, err = s.countRun(ctx, "rewritten", tape, countTAP)
	return err
}

func (s suite) rewriteGo(ctx context.Context, c *comparison, said *bytes.Buffer) error {
	if err := errors.Join(s.reset(), copyGoFiles(ctx, s.library, s.root(), true)); err != nil {
		return err
	}
	argv, err := s.testCommand(ctx)
	if err != nil {
		return err
	}
	test := command{argv: append(argv, "-test.v")}
	if c.Original, err = s.countRun(ctx, "original", test, countGoTests); err != nil {
		return err
	}
	if err := s.rewriter(ctx, "golang", said, s.path(s.File), s.home(), argv[0]); err != nil {
		return err
	}
	c.Rewritten, err = s.countRun(ctx, "rewritten", test, countGoTests)
	return err
}

// rewriter runs a language's command for this stage. It executes none of the project's code.
func (s suite) rewriter(ctx context.Context, language string, said *bytes.Buffer, args ...string) error {
	argv := append([]string{"go", "run", "./internal/engine/" + language + "/rewrite/rewritten"}, args...)
	return finish(ctx, proc.Start, proc.Cmd{Argv: argv, Dir: s.repository, Stdout: said})
}
