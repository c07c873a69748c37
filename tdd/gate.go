// Package tdd holds a change to test-first work. Gate gives a verdict on the
// working tree, and Run drives a coding agent until that verdict is yes.
package tdd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"assay/internal/agent"
	"assay/internal/fault"
	"assay/internal/git"
	"assay/internal/mirror"
	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/tdd/internal/change"
)

// GateRequest says what to judge. The zero value judges the uncommitted work in
// the repository of the working folder.
type GateRequest struct {
	// Workspace is any folder in the repository. The whole repository is judged,
	// and the paths in the result start from this folder.
	Workspace string
	// Base is the commit to compare with, by default HEAD. If it has moved on,
	// the commit at which HEAD left it is used.
	Base string
	// Objects is a folder of git objects besides the repository's own. With it,
	// Base is the id of a tree there.
	Objects string

	// Staged judges an index in place of the working tree: the file Index, or else the usual one.
	Staged bool
	Index  string

	// KnownFailures lets a test pass that fails at the base too.
	KnownFailures bool
	// Refactor waives the need for a changed test, a red test, and covered and
	// checked changes, unless the change adds public API or changes an expected value.
	Refactor bool
	// Accept says that changed expected values and changed results are meant.
	Accept bool
	// Unattended makes a changed expected value a violation, unless Accept is set.
	Unattended bool
	// Strict is Unattended, and also fails a check that cannot run.
	Strict bool
	// Timeout bounds one run of a suite, in place of gate.timeout.
	Timeout time.Duration

	// Goal is put to the shell command Judge, or to the preset Agent.
	Goal, Judge, Agent string

	// Progress, if set, is told of each step, by one goroutine at a time.
	Progress func(step string)

	// needsTest asks for a changed test even where the change is seen to alter nothing.
	needsTest bool
}

// Gate judges a change. It runs the project's tests, unconfined, in copies of the
// repository, and generated calls and mutants confined. It leaves the working tree, the index and the installed packages
// as they are. An error means that there is no verdict.
func Gate(ctx context.Context, request GateRequest) (_ *GateResult, err error) {
	defer fault.Catch(&err)
	dir, repo, err := openWorkspace(ctx, request.Workspace)
	if err != nil {
		return nil, err
	}
	request.Workspace = dir
	judge, err := judgeOf(ctx, request)
	if err != nil {
		return nil, err
	}
	base := git.Revision(request.Base)
	if request.Objects != "" {
		repo, err = repo.WithStore(ctx, request.Objects)
	} else if base, err = repo.Base(ctx, request.Base); err == nil && request.Base != "" {
		err = repo.CheckHistory(ctx, base)
	}
	if err != nil {
		return nil, err
	}
	var view manifest.View
	if request.Staged {
		store, remove, err := mirror.Scratch("index")
		if err != nil {
			return nil, err
		}
		defer remove()
		if repo, view, err = change.Staged(ctx, repo, request.Index, store); err != nil {
			return nil, err
		}
	}
	e, err := examine(ctx, repo, base, view, request, true)
	if err != nil {
		return nil, err
	}
	result := e.verdict()
	if judge == nil {
		return result, nil
	}
	e.progress("Asking the judge")
	state := judgeState{Goal: request.Goal}
	state.describe(ctx, repo, base, e.standing())
	answer, _, err := ask(ctx, *judge, agent.Call{Dir: dir, Timeout: DefaultTimeoutPerIter}, state)
	if err != nil {
		return nil, err
	}
	result.addGoal(answer.Reason, cmp.Or(answer.NextActionHint, string(answer.Reason)))
	return result, nil
}

func openWorkspace(ctx context.Context, workspace string) (string, *git.Repo, error) {
	dir := project.RealPath(cmp.Or(workspace, "."))
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", nil, fmt.Errorf("the workspace %s is not a folder", dir)
	}
	repo, err := git.Open(ctx, dir)
	return dir, repo, err
}

func judgeOf(ctx context.Context, request GateRequest) (*agent.Agent, error) {
	judge := agent.Agent{Preset: request.Agent, Command: request.Judge}
	switch hasJudge := request.Agent != "" || request.Judge != ""; {
	case !hasJudge && request.Goal == "":
		return nil, nil
	case !hasJudge:
		return nil, errors.New("a goal needs a judge: add --judge CMD or --agent NAME")
	case request.Goal == "":
		return nil, errors.New("a judge needs a goal: add --goal TEXT")
	}
	return &judge, judge.Check(ctx, request.Workspace)
}

// examine reads the change and runs its suites. forVerdict has it gather all that the checks need.
func examine(ctx context.Context, repo *git.Repo, base git.Revision, view manifest.View, request GateRequest, forVerdict bool) (*examination, error) {
	attempt := func(newSettings bool) (*examination, error) {
		set, err := change.Read(ctx, repo, base, view, newSettings)
		if err != nil {
			return nil, err
		}
		e := &examination{GateRequest: request, set: set}
		return e, e.runSuites(ctx, forVerdict)
	}
	e, err := attempt(true)
	// Settings that keep the tests from running must not be a way past the gate.
	_, mistake := errors.AsType[*config.Error](err)
	if err != nil && ctx.Err() == nil && (mistake && request.Unattended || e != nil && e.editsSettings()) {
		if retried, retryErr := attempt(false); retryErr == nil {
			e, err = retried, nil
		}
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer e.runner.Close()
	if err = e.readTests(ctx); err == nil && forVerdict {
		err = e.check(ctx)
	}
	return e, err
}
