package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assay/bench/internal/measure"
	"assay/generator"
	"assay/internal/code/outline"
	"assay/internal/confine"
	"assay/internal/fakeeditor"
	"assay/internal/mirror"
	"assay/internal/runner"
	"assay/internal/workspace/project"
)

// timeServer asks one running server for tests of each function, after it has
// asked for another in the same file, and sets that against the runner's own run.
func timeServer(ctx context.Context, assay, root string, functions []string) (err error) {
	server := exec.CommandContext(ctx, assay, "serve")
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	server.Stderr = os.Stderr
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close(), server.Wait()) }()
	editor := fakeeditor.New(out, in)
	if err := editor.Call(ctx, "initialize", fakeeditor.Object{"rootUri": fakeeditor.URI(root)}, nil); err != nil {
		return err
	}
	editor.Notify("initialized", fakeeditor.Object{})
	var firsts, seconds, runs, differences []float64
	for _, function := range functions {
		file, symbol, _ := strings.Cut(function, ":")
		t, err := askTwice(ctx, editor, filepath.Join(root, file), symbol)
		if errors.Is(err, errNoPair) {
			continue
		} else if err != nil {
			return err
		}
		if *show {
			fmt.Printf("%5.1fs first %5.1fs second %5.1fs runner %s\n", t.first, t.second, t.runner, function)
		}
		firsts, seconds, runs, differences = append(firsts, t.first), append(seconds, t.second), append(runs, t.runner), append(differences, t.second-t.runner)
	}
	row := []string{filepath.Base(root), fmt.Sprint(len(seconds))}
	for _, column := range [][]float64{firsts, seconds, runs, differences} {
		row = append(row, fmt.Sprintf("%.1f", measure.Median(column)))
	}
	measure.Table{{"repository", "functions", "first s", "second s", "runner s", "second less runner s"}, row}.Print(os.Stdout, true)
	return nil
}

var errNoPair = errors.New("the file has no other function, or this one got no new tests")

type timings struct{ first, second, runner float64 }

// askTwice leaves the test files as it found them.
func askTwice(ctx context.Context, editor *fakeeditor.Editor, path, symbol string) (t timings, err error) {
	text, _ := os.ReadFile(path)
	file, err := outline.Parse(ctx, path, text, outline.Options{})
	if err != nil {
		return t, err
	}
	others := slices.DeleteFunc(file.API(), func(d *outline.Decl) bool { return d.Symbol == symbol })
	p, err := project.Find(path, project.Options{})
	if err != nil || len(others) == 0 {
		return t, errNoPair
	}
	tests := p.TestPath(path, project.Unit)
	defer keep(tests)()
	defer keep(p.TestPath(path, project.Integration))()
	var result generator.Result
	ask := func(symbol string) (float64, error) {
		result = generator.Result{}
		cost, err := measure.Time(func() error {
			return editor.Call(ctx, "workspace/executeCommand", fakeeditor.Object{
				"command": "assay.generateTests", "arguments": []any{fakeeditor.Object{"uri": fakeeditor.URI(path), "symbol": symbol}},
			}, &result)
		})
		return cost.Wall, err
	}
	if t.first, err = ask(others[0].Symbol); err != nil {
		return t, err
	}
	if t.second, err = ask(symbol); err != nil {
		return t, err
	}
	if result.Summary.TestsGenerated == 0 {
		return t, errNoPair
	}
	t.runner, err = timeRunner(ctx, p, tests)
	return t, err
}

// keep returns a function that puts a file back as it is now.
func keep(path string) (restore func()) {
	text, err := os.ReadFile(path)
	return func() {
		if err != nil {
			_ = os.Remove(path)
		} else {
			_ = os.WriteFile(path, text, 0o666)
		}
	}
}

// timeRunner runs a test file twice in a confined copy, and times the second run, whose caches are warm.
func timeRunner(ctx context.Context, p *project.Project, tests string) (float64, error) {
	scratch, remove, err := mirror.Scratch("apps")
	if err != nil {
		return 0, err
	}
	defer remove()
	copied, err := mirror.New(ctx, p.Workspace, filepath.Join(scratch, "copy"), nil)
	policy := confine.Policy{Home: filepath.Join(scratch, "home"), Writable: []string{scratch}}
	var cost measure.Cost
	for i := 0; i < 2 && err == nil; i++ {
		cost, err = measure.Time(func() error {
			_, err := runner.Run(ctx, runner.Request{Project: p, Files: []string{tests}, Mirror: copied, Start: policy.Start, Scratch: scratch, BypassSetUp: true})
			return err
		})
	}
	return cost.Wall, err
}
