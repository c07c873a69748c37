package tdd

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"assay/internal/english"
)

const (
	defaultIterations = 25
	defaultCostUSD    = 5
)

// DefaultTimeoutPerIter bounds one call of the worker or the judge.
const DefaultTimeoutPerIter = 10 * time.Minute

// RunRequest is a goal and who works on it. A limit that is zero takes its default.
type RunRequest struct {
	Goal string
	// Workspace is the folder in a git repository where the worker runs.
	Workspace string

	// Agent is claude, codex, letta or aider. It fills whichever of the two
	// roles has no shell command.
	Agent         string
	Worker, Judge string
	// AgentArgs are added to the Agent's command line when it is the worker.
	AgentArgs []string
	// BypassPermissions turns off the Agent's permission checks when it is the worker.
	BypassPermissions bool

	// MaxIters is how often the worker may run: TAO_MAX_ITERS, or else 25.
	MaxIters int
	// MaxCostUSD caps the worker and the judge together: TAO_MAX_COST_USD, or else 5.
	MaxCostUSD float64
	// JudgeEvery is the number of iterations from one verdict to the next.
	JudgeEvery int
	// TimeoutPerIter bounds each call of the worker or the judge. The default is 10 minutes.
	TimeoutPerIter time.Duration
	// StopFile stops the loop once it exists. The default is TAO_HARD_STOP_FILE.
	StopFile string

	// SessionID labels the events and the result.
	SessionID string
	// RetryViolations sends the gate's violations to the worker, and goes on.
	RetryViolations bool
	// Refactor and Accept are the gate's.
	Refactor, Accept bool
}

// RunResult is the gate's verdict and the loop's own. After a HardStop the gate
// has not run, and only Reason is set in it.
type RunResult struct {
	GateResult
	// LoopDone says that the judge found the goal met.
	LoopDone     bool      `json:"loop_done"`
	LoopReason   Reason    `json:"loop_reason"`
	Iters        int       `json:"iters"`
	CostUSD      float64   `json:"cost_usd"`
	JudgeHistory []Verdict `json:"judge_history"`
	SessionID    string    `json:"session_id,omitempty"`
	// Notes repeat the Message of each event of the kind EventNote.
	Notes []string `json:"notes"`
}

// EventKind says what an Event is about.
type EventKind string

// The kinds of event.
const (
	// EventProgress starts a step.
	EventProgress EventKind = "progress"
	// EventIteration ends an iteration. There is exactly one for each.
	EventIteration EventKind = "iteration"
	// EventNote is something that the user should know, such as a cap that cannot apply.
	EventNote EventKind = "note"
)

// Event is something that happened in a loop.
type Event struct {
	Kind      EventKind
	SessionID string
	Message   string
	Iters     int
	// CostUSD is the total so far.
	CostUSD float64
	// Verdict and ExitCode are an iteration's. Verdict is nil if the judge was
	// not asked, and ExitCode is -1 if the worker was stopped.
	Verdict  *Verdict
	ExitCode int
}

func (r RunRequest) withDefaults() (RunRequest, error) {
	iterations, errIterations := numberIn("TAO_MAX_ITERS", r.MaxIters == 0, wholeNumber)
	cost, errCost := numberIn("TAO_MAX_COST_USD", r.MaxCostUSD == 0, "number")
	r.MaxIters, r.MaxCostUSD = cmp.Or(r.MaxIters, int(iterations), defaultIterations), cmp.Or(r.MaxCostUSD, cost, defaultCostUSD)
	r.JudgeEvery, r.TimeoutPerIter = cmp.Or(r.JudgeEvery, 1), cmp.Or(r.TimeoutPerIter, DefaultTimeoutPerIter)
	r.StopFile = cmp.Or(r.StopFile, os.Getenv("TAO_HARD_STOP_FILE"))
	switch {
	case strings.TrimSpace(r.Goal) == "":
		return r, errors.New("the goal is empty: say what to build with --goal")
	case r.Agent == "" && (r.Worker == "" || r.Judge == ""):
		return r, errors.New("name an agent with --agent, or give both --worker and --judge; an editor has the settings assay.loop.agent, .worker and .judge")
	case r.MaxIters < 0 || r.JudgeEvery < 0 || r.TimeoutPerIter < 0 || r.MaxCostUSD < 0 || math.IsNaN(r.MaxCostUSD):
		return r, errors.New("the limits of a loop must be above zero")
	}
	return r, cmp.Or(errIterations, errCost)
}

const wholeNumber = "whole number"

func numberIn(variable string, wanted bool, kind string) (float64, error) {
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" || !wanted {
		return 0, nil
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n <= 0 || math.IsNaN(n) || kind == wholeNumber && (n != math.Trunc(n) || n > math.MaxInt32) {
		return 0, fmt.Errorf("%s is %q, but must be a %s above zero", variable, text, kind)
	}
	return n, nil
}

// String is the whole result, for a terminal.
func (r *RunResult) String() string {
	return fmt.Sprintf("The loop ran %s and cost $%.2f.\n%s", english.Count(r.Iters, "iteration"), r.CostUSD, &r.GateResult)
}
