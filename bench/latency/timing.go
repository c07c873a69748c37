package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/bench/internal/measure"
	"assay/generator"
	"assay/internal/code/outline"
	"assay/internal/confine"
	"assay/internal/proc"
	"assay/internal/workspace/project"
)

type bench struct{ repository, dir, assay string }

func (b bench) tools(parts ...string) string {
	return filepath.Join(append([]string{b.repository, ".tools"}, parts...)...)
}

// timing is one function's two costs.
type timing struct {
	function      string
	assay, runner measure.Cost
}

// timeFunctions measures a seeded sample of the project's public functions and
// methods, each in a fresh project at a path that no cache has seen.
func (b bench) timeFunctions(ctx context.Context, f framework, count int) ([]timing, error) {
	dir := filepath.Join(b.dir, f.name)
	if err := b.makeProject(f, dir); err != nil {
		return nil, err
	}
	functions, err := publicFunctions(ctx, dir)
	if err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
	var timings []timing
	for i, function := range functions[:min(count, len(functions))] {
		t, err := b.timeFunction(ctx, f, fmt.Sprint(dir, i), function)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", function, err)
		}
		log.Printf("%s %s: assay %.2f s, runner %.2f s", f.name, function, t.assay.Wall, t.runner.Wall)
		timings = append(timings, t)
	}
	return timings, nil
}

// publicFunctions lists FILE:SYMBOL for each function beneath dir.
func publicFunctions(ctx context.Context, dir string) ([]string, error) {
	files, err := project.SourceFiles(dir)
	if err != nil {
		return nil, err
	}
	var functions []string
	for _, path := range files {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, err := outline.Parse(ctx, path, text, outline.Options{})
		if err != nil {
			return nil, err
		}
		for _, decl := range file.API() {
			if decl.IsCallable() && !decl.Implicit && !decl.Abstract {
				functions = append(functions, strings.TrimPrefix(path, dir+string(filepath.Separator))+":"+decl.Symbol)
			}
		}
	}
	if len(functions) == 0 {
		return nil, errors.New("the sample project has no public function")
	}
	slices.Sort(functions)
	return functions, nil
}

func (b bench) timeFunction(ctx context.Context, f framework, dir, function string) (t timing, err error) {
	if err := b.makeProject(f, dir); err != nil {
		return t, err
	}
	_, t.function, _ = strings.Cut(function, ":")
	var out bytes.Buffer
	t.assay, err = timed(ctx, proc.Start, proc.Cmd{Argv: []string{b.assay, "gen", "--json", function}, Dir: dir, Stdout: &out})
	if err != nil {
		return t, fmt.Errorf("%w\n%s", err, &out)
	}
	var result generator.Result
	if err := json.Unmarshal(out.Bytes(), &result); err != nil || len(result.Tests) == 0 {
		return t, fmt.Errorf("assay wrote no test file: %s", &out)
	}
	cmd, policy, err := b.coldRun(ctx, f, dir, result.Tests[0].Path)
	if err != nil {
		return t, err
	}
	t.runner, err = timed(ctx, policy.Start, cmd)
	return t, err
}

// coldRun is the runner's own command for one test file, confined as assay's run is.
func (b bench) coldRun(ctx context.Context, f framework, dir, testFile string) (proc.Cmd, confine.Policy, error) {
	policy := confine.Policy{Home: dir + ".home", Writable: []string{dir}, Loopback: confine.Probe().Loopback}
	cmd := proc.Cmd{Argv: strings.Fields(f.script + " " + f.cold), Dir: dir, Env: []string{"CI=1"}}
	if program := filepath.Join(dir, "node_modules", ".bin", cmd.Argv[0]); slices.Contains(f.packages, cmd.Argv[0]) {
		cmd.Argv[0] = program
	}
	if f.name != "go" {
		cmd.Argv = append(cmd.Argv, "./"+testFile)
		return cmd, policy, nil
	}
	// A developer's build cache holds the standard library, and so does the one that assay uses.
	var out bytes.Buffer
	if _, err := timed(ctx, proc.Start, proc.Cmd{Argv: []string{"go", "env", "GOCACHE"}, Stdout: &out}); err != nil {
		return cmd, policy, err
	}
	cache := strings.TrimSpace(out.String())
	policy.Writable, cmd.Env = append(policy.Writable, cache), append(cmd.Env, "GOCACHE="+cache)
	cmd.Dir = filepath.Join(dir, filepath.Dir(testFile))
	return cmd, policy, nil
}

// timed runs a program that must succeed.
func timed(ctx context.Context, start proc.Starter, cmd proc.Cmd) (measure.Cost, error) {
	tail := proc.NewTail(2000)
	cmd.Stderr = tail
	if cmd.Stdout == nil {
		cmd.Stdout = tail
	}
	return measure.Time(func() error {
		code, err := start.Run(ctx, cmd)
		if err == nil && code != 0 {
			err = fmt.Errorf("%s exited with %d:\n%s", strings.Join(cmd.Argv, " "), code, tail)
		}
		return err
	})
}
