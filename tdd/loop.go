package tdd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"assay/internal/agent"
	"assay/internal/english"
	"assay/internal/fault"
	"assay/internal/git"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

// loop is one call of Run.
type loop struct {
	RunRequest
	onEvent       func(Event)
	worker, judge agent.Agent
	repo          *git.Repo
	// base is the working tree as it was when the loop began.
	base   git.Revision
	brief  brief
	result *RunResult
	// checkStop looks for the stop file at once, and reports whether the loop must end.
	checkStop func() bool
}

// Run has a worker pursue a goal until a judge finds it met or a limit is
// reached, and then applies the gate to all that changed meanwhile, committed or
// not. onEvent may be nil, and is called by one goroutine at a time.
//
// Cancelling ctx ends the worker and gives a result with HardStop. An error means
// that the loop could not start, or that the gate could not run; in the second
// case the result still says what the loop did and cost.
func Run(ctx context.Context, request RunRequest, onEvent func(Event)) (_ *RunResult, err error) {
	defer fault.Catch(&err)
	request, err = request.withDefaults()
	if err != nil {
		return nil, err
	}
	l := &loop{RunRequest: request, onEvent: onEvent}
	l.result = &RunResult{GateResult: *newGateResult(""), SessionID: l.SessionID, JudgeHistory: []Verdict{}, Notes: []string{}}
	store, remove, err := mirror.Scratch("loop")
	if err != nil {
		return nil, err
	}
	defer remove()
	if err := l.prepare(ctx, store); err != nil && ctx.Err() == nil {
		return nil, err
	}
	ctx, stop := l.watchStopFile(ctx)
	defer stop()

	err = l.iterate(ctx)
	if ctx.Err() != nil {
		l.result.GateResult, err = *newGateResult(HardStop), nil
		l.result.LoopDone, l.result.LoopReason = false, HardStop
	}
	l.result.Reason = cmp.Or(l.result.Reason, StillWorking)
	return l.result, err
}

func (l *loop) prepare(ctx context.Context, store string) (err error) {
	if l.Workspace, l.repo, err = openWorkspace(ctx, l.Workspace); err != nil {
		return err
	}
	role := func(command string) agent.Agent {
		if command != "" {
			return agent.Agent{Command: command}
		}
		return agent.Agent{Preset: l.Agent, Args: l.AgentArgs, BypassPermissions: l.BypassPermissions}
	}
	l.worker, l.judge = role(l.Worker), role(l.Judge)
	if err := cmp.Or(l.worker.Check(ctx, l.Workspace), l.judge.Check(ctx, l.Workspace), checkRunner(l.Workspace)); err != nil {
		return err
	}
	if l.base, err = l.repo.Snapshot(ctx, store); err != nil {
		return err
	}
	l.repo, err = l.repo.WithStore(ctx, store)
	return err
}

// checkRunner fails, before anything is spent, if no project here could run its tests.
func checkRunner(dir string) error {
	projects, err := project.Discover(dir, project.Options{})
	if own, ownErr := project.Locate(dir, project.Options{}); ownErr == nil && len(projects) == 0 {
		projects = append(projects, own)
	}
	for _, p := range projects {
		missing := p.Resolve()
		if missing == nil {
			return nil
		}
		err = cmp.Or(err, notRun(missing))
	}
	return err
}

var errStopFile = errors.New("the stop file exists")

// watchStopFile returns a context that ends when the stop file appears.
func (l *loop) watchStopFile(ctx context.Context) (context.Context, func()) {
	ctx, stop := context.WithCancelCause(ctx)
	l.checkStop = func() bool {
		if _, err := os.Lstat(l.StopFile); err == nil {
			stop(errStopFile)
		}
		return ctx.Err() != nil
	}
	go func() {
		for tick := time.NewTicker(100 * time.Millisecond); !l.checkStop(); {
			<-tick.C
		}
	}()
	return ctx, func() { stop(nil) }
}

func (l *loop) emit(event Event) {
	event.SessionID, event.Iters, event.CostUSD = l.SessionID, l.result.Iters, l.result.CostUSD
	if l.onEvent != nil {
		l.onEvent(event)
	}
}

func (l *loop) progress(step string) { l.emit(Event{Kind: EventProgress, Message: step}) }

// note says a thing once.
func (l *loop) note(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(l.result.Notes, message) {
		l.result.Notes = append(l.result.Notes, message)
		l.emit(Event{Kind: EventNote, Message: message})
	}
}

func (l *loop) iterate(ctx context.Context) error {
	r := l.result
	for !l.checkStop() {
		verdict, err := l.step(ctx)
		if err != nil || l.checkStop() {
			return err
		}
		r.LoopDone, r.LoopReason = verdict != nil && verdict.Done, ""
		switch {
		case r.LoopDone:
			r.LoopReason = GoalMet
		case l.overBudget():
			r.LoopReason = MaxCost
		case r.Iters >= l.MaxIters:
			r.LoopReason = MaxIters
		default:
			continue
		}
		if err := l.gate(ctx); err != nil || r.Done || !l.RetryViolations || l.overBudget() || r.Iters >= l.MaxIters {
			return err
		}
		l.brief.violations = r.DisciplineViolations
	}
	return nil
}

func (l *loop) overBudget() bool { return l.result.CostUSD >= l.MaxCostUSD }

// step runs the worker once, then the tests, then the judge if it is its turn.
func (l *loop) step(ctx context.Context) (verdict *Verdict, err error) {
	l.result.Iters++
	l.progress(fmt.Sprintf("Iteration %d of %d: the worker is running", l.result.Iters, l.MaxIters))
	call := l.call()
	call.Prompt = l.brief.prompt(l.Goal)
	work, err := l.worker.Run(ctx, call)
	l.charge("worker", work, err)
	defer func() { l.emit(Event{Kind: EventIteration, Verdict: verdict, ExitCode: work.ExitCode}) }()
	if err != nil || l.checkStop() || l.overBudget() {
		return nil, err
	}
	l.brief.workerFailure, l.brief.standing = work.Failure, l.runTests(ctx)
	if l.result.Iters%l.JudgeEvery != 0 && l.result.Iters < l.MaxIters || l.checkStop() {
		return nil, nil
	}

	l.progress("Asking the judge")
	state := judgeState{Goal: l.Goal, SessionID: l.SessionID, Iters: l.result.Iters, WorkerFailure: work.Failure}
	state.describe(ctx, l.repo, l.base, l.brief.standing)
	answer, reply, err := ask(ctx, l.judge, l.call(), state)
	if l.charge("judge", reply, err); err != nil {
		return nil, err
	}
	l.result.JudgeHistory, l.brief.hint = append(l.result.JudgeHistory, answer), answer.NextActionHint
	return &answer, nil
}

func (l *loop) call() agent.Call {
	return agent.Call{
		Dir: l.Workspace, Timeout: l.TimeoutPerIter, BudgetUSD: l.MaxCostUSD - l.result.CostUSD,
		Env: []string{"ASSAY_ITERATION=" + strconv.Itoa(l.result.Iters), "ASSAY_SESSION_ID=" + l.SessionID},
	}
}

func (l *loop) charge(role string, reply agent.Reply, err error) {
	// Rounded, so that ten calls at 0.1 reach a cap of 1.
	l.result.CostUSD = math.Round((l.result.CostUSD+reply.CostUSD)*1e9) / 1e9
	if reply.Failure != "" && err == nil {
		l.note("the %s failed in iteration %d: %s", role, l.result.Iters, gist(reply.Failure))
	}
	if !reply.CostKnown && err == nil {
		l.note("the %s reported no cost, so the cost cap cannot apply to it", role)
	}
}

func (l *loop) gateRequest() GateRequest {
	return GateRequest{Workspace: l.Workspace, Refactor: l.Refactor, Accept: l.Accept, Unattended: true, Progress: l.progress, needsTest: true}
}

// runTests never fails: a worker that has broken the project is told so.
func (l *loop) runTests(ctx context.Context) standing {
	e, err := examine(ctx, l.repo, l.base, nil, l.gateRequest(), false)
	if err != nil {
		return standing{summary: tail(err.Error(), summaryLength), failing: []string{err.Error()}, files: []string{}}
	}
	return e.standing()
}

func (l *loop) gate(ctx context.Context) error {
	r := l.result
	e, err := examine(ctx, l.repo, l.base, nil, l.gateRequest(), true)
	if err != nil {
		r.GateResult = *newGateResult(r.LoopReason)
		if r.LoopDone {
			r.Reason = TestsNotGreen
		}
		return err
	}
	r.GateResult = *e.verdict()
	r.addGoal(r.LoopReason, fmt.Sprintf("%s after %s", r.LoopReason, english.Count(r.Iters, "iteration")))
	return nil
}
