package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/confine"
	"assay/internal/proc"
)

// workspace is the scratch folder:
//
//	tools/                    runners, mutation tools and Pynguin
//	projects/LANGUAGE/NAME/   each library as a project with no tests
//	work/AUTHOR/FILE/         a copy of the project with one author's tests for one file
//	results/AUTHOR/FILE.json  what was measured there
type workspace struct {
	dir        string
	repository string
	// assay is the program that generates.
	assay string
	// sample is how many mutants to draw from a file.
	sample int
}

func (w workspace) tool(parts ...string) string {
	return filepath.Join(append([]string{w.dir, "tools"}, parts...)...)
}

func (w workspace) project(lib library) string {
	return filepath.Join(w.dir, "projects", lib.Language, lib.Name)
}

// suite is one author's tests for one file.
type suite struct {
	workspace
	subject
	author string
}

func (s suite) root() string { return filepath.Join(s.dir, "work", s.author, s.slug()) }

func (s suite) path(name string) string { return filepath.Join(s.root(), filepath.FromSlash(name)) }

// home is where the tools leave their reports, outside the project.
func (s suite) home() string { return s.root() + ".home" }

func (s suite) output(name string) string { return filepath.Join(s.home(), name) }

// reset makes the suite's folder a fresh copy of the project.
func (s suite) reset() error {
	for _, dir := range []string{s.root(), s.home()} {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.home(), 0o755); err != nil {
		return err
	}
	if err := os.CopyFS(s.root(), os.DirFS(s.project(s.library))); err != nil {
		return fmt.Errorf("%w; run the install stage first", err)
	}
	return nil
}

// command is a program to run in a suite's folder.
type command struct {
	argv, env []string
	// writable is what may change besides the suite's own folders.
	writable []string
	// sealed makes the project read-only, and takes away the private loopback
	// over which Stryker's processes talk.
	sealed bool
	stdout io.Writer
	// limit is the longest that it may run. Zero means half an hour.
	limit time.Duration
}

// exitError is a program's failing exit, as opposed to a failure to run it.
type exitError struct {
	program string
	code    int
	output  string
}

func (e *exitError) Error() string {
	return fmt.Sprintf("%s exited with %d:\n%s", e.program, e.code, e.output)
}

// confined runs c so that only the suite's folders can change. Everything that
// executes generated inputs or mutants goes through here.
func (s suite) confined(ctx context.Context, c command) error {
	if c.limit == 0 {
		c.limit = 30 * time.Minute
	}
	ctx, cancel := context.WithTimeout(ctx, c.limit)
	defer cancel()
	// Integration tests start their own servers.
	policy := confine.Policy{Home: s.home(), MemoryBytes: 6 << 30, Loopback: true}
	if !c.sealed {
		policy.Writable, policy.Loopback = append(c.writable, s.root()), confine.Probe().Loopback
	}
	return finish(ctx, policy.Start, proc.Cmd{Argv: c.argv, Dir: s.root(), Stdout: c.stdout, Env: append(c.env, "CI=1", "NO_COLOR=1")})
}

// trusted runs an installer or a compiler, which executes none of the corpus.
func trusted(ctx context.Context, dir string, argv ...string) error {
	return finish(ctx, proc.Start, proc.Cmd{Argv: argv, Dir: dir})
}

func finish(ctx context.Context, start proc.Starter, c proc.Cmd) error {
	tail := proc.NewTail(3000)
	c.Stderr = tail
	if c.Stdout == nil {
		c.Stdout = tail
	}
	code, err := start.Run(ctx, c)
	program := filepath.Base(c.Argv[0])
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, tail)
	}
	if code != 0 {
		return &exitError{program, code, strings.TrimSpace(tail.String())}
	}
	return nil
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
