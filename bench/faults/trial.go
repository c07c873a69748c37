package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"assay/generator"
	"assay/internal/mirror"
	"assay/internal/proc"
	"assay/internal/workspace/project"
)

// result says which of the three stories ended as it should.
type result struct {
	// pinned: with the fault as the base, the fix gets a passing test of the
	// difference. redFirst: the gate sees that test fail on the base.
	pinned, redFirst bool
	// flagged: with the fault as the change, gen --changed exits 1.
	// blocked: the gate then fails, since that test is red.
	flagged, blocked bool
	// quiet: a refactor of the same line shows no difference.
	quiet bool
}

type verdict struct {
	Reason string
	Checks []check
}

type check struct{ Name, Status string }

func try(ctx context.Context, assay string, f fault) (r result, err error) {
	err = inRepository(ctx, f, f.faulty, f.sound, func(c checkout) error {
		var written generator.Result
		var gate verdict
		if _, err := c.json(ctx, &written, assay, "gen", "--kind", "regression", c.file+":"+f.symbol); err != nil {
			return err
		}
		r.pinned = len(written.Differences) > 0 && written.Summary.TestsGenerated > 0 && len(written.Failing) == 0
		_, err := c.json(ctx, &gate, assay, "gate")
		r.redFirst = r.pinned && slices.Contains(gate.Checks, check{"red-first", "passed"})
		return err
	})
	if err != nil {
		return r, err
	}
	err = inRepository(ctx, f, f.sound, f.faulty, func(c checkout) error {
		var written generator.Result
		var gate verdict
		code, err := c.json(ctx, &written, assay, "gen", "--changed")
		if err != nil {
			return err
		}
		r.flagged = code == 1 && len(written.Differences) > 0
		code, err = c.json(ctx, &gate, assay, "gate")
		r.blocked = r.flagged && code == 1 && gate.Reason == "TESTS_NOT_GREEN"
		return err
	})
	if err != nil {
		return r, err
	}
	return r, inRepository(ctx, f, f.sound, f.refactored, func(c checkout) error {
		var written generator.Result
		_, err := c.json(ctx, &written, assay, "gen", "--changed", "--dry-run")
		r.quiet = len(written.Differences) == 0
		return err
	})
}

type checkout struct{ dir, file string }

// inRepository commits base in a copy of the fault's project, and saves now over it.
func inRepository(ctx context.Context, f fault, base, now string, work func(checkout) error) error {
	p, err := project.Locate(f.path, project.Options{})
	if err != nil {
		return err
	}
	dir, remove, err := mirror.Scratch("faults")
	if err != nil {
		return err
	}
	defer remove()
	copied, err := mirror.New(ctx, p.Root, dir, map[string][]byte{f.path: []byte(base)})
	if err != nil {
		return err
	}
	if err := copied.Write(".gitignore", []byte("node_modules\n.venv\n__pycache__\n")); err != nil {
		return err
	}
	const commit = "git init -q && git add -A && git -c user.name=bench -c user.email=bench@example.test commit -qm base"
	if code, err := proc.Run(ctx, proc.Cmd{Argv: []string{"sh", "-c", commit}, Dir: copied.Root(), Stderr: os.Stderr}); err != nil || code != 0 {
		return fmt.Errorf("cannot commit the base (exit status %d): %w", code, err)
	}
	if err := copied.Write(f.path, []byte(now)); err != nil {
		return err
	}
	return work(checkout{copied.Root(), copied.Path(f.path)})
}

func (c checkout) json(ctx context.Context, into any, argv ...string) (int, error) {
	var stdout, stderr bytes.Buffer
	code, err := proc.Run(ctx, proc.Cmd{Argv: append(argv, "--json"), Dir: c.dir, Stdout: &stdout, Stderr: &stderr})
	if err == nil && json.Unmarshal(stdout.Bytes(), into) != nil {
		err = fmt.Errorf("%v exited with %d: %s", argv[1:], code, stderr.String())
	}
	return code, err
}
