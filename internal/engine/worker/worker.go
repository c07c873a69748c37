package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"assay/internal/engine/plan"
	"assay/internal/proc"
)

// These are by the worker's proc.Stopwatch, so a busy machine does not shorten them.
const (
	loadLimit = 20 * time.Second
	callLimit = 2 * time.Second
	// renderLimit is for a plan that may render a page, and type into it.
	renderLimit = 12 * time.Second
	// hostLimit is for a runner's start, which compiles on every core. That of a large application takes some 40 s.
	hostLimit = 120 * time.Second
)

// ErrHostEnded is wrapped when the project's runner ends before its worker has loaded the module.
var ErrHostEnded = errors.New("the project's test runner ended before a test could import it")

// Worker runs plans in a process, which it replaces whenever that dies.
// It is for one goroutine at a time.
type Worker struct {
	// life bounds each of its processes.
	life  context.Context
	start proc.Starter
	cmd   proc.Cmd
	home  string
	// hosted and renders are as in Spec.
	hosted, renders bool
	// current is nil between a death and the next request.
	current *process
	greeted bool
	report  json.RawMessage
	spent   time.Duration
}

// Spent returns the time that its runs and restarts would take on an idle machine.
func (w *Worker) Spent() time.Duration { return w.spent }

// Start starts a worker in home, and does not wait for it to load. The
// variables in env come after the spec's own. The context bounds its life.
func Start(ctx context.Context, start proc.Starter, spec Spec, home string, env ...string) (*Worker, error) {
	w := &Worker{life: ctx, start: start, home: home, hosted: spec.Hosted, renders: spec.Renders, cmd: proc.Cmd{Argv: spec.Argv, Dir: home, Env: slices.Concat(spec.Env, env)}}
	if spec.Dir != "" {
		w.cmd.Dir = spec.Dir
	}
	var err error
	w.current, err = w.launch()
	return w, err
}

// Ready waits until the module has loaded, and returns the worker's report.
func (w *Worker) Ready(ctx context.Context) (json.RawMessage, error) {
	if w.greeted && w.current != nil {
		select {
		case <-w.current.Done(): // It died between requests, and no plan is to blame.
			w.Close()
		default:
		}
	}
	if w.current == nil {
		// What each dead process left would otherwise add up without bound.
		_ = os.RemoveAll(w.home)
		err := os.MkdirAll(w.home, 0o700)
		if err != nil {
			return nil, err
		}
		if w.current, err = w.launch(); err != nil {
			return nil, err
		}
		w.greeted = false
	}
	if w.greeted {
		return w.report, nil
	}
	var hello Hello
	status, detail := w.current.receive(&hello, w.current.loadLimit)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case w.hosted && (status == plan.Exited || status == plan.Crashed):
		return nil, fmt.Errorf("%w:\n%s", ErrHostEnded, detail)
	case status != "":
		return nil, loadError(status, detail)
	case hello.Error != "":
		return nil, errors.New(hello.Error)
	}
	if w.report != nil {
		w.spent += w.current.answers.watch.Elapsed()
	}
	w.greeted, w.report = true, hello.Report
	return w.report, nil
}

func loadError(status plan.Status, detail string) error {
	cause := map[plan.Status]string{
		plan.TimedOut: "hangs", plan.Flooded: "prints without end", plan.OutOfMemory: "runs out of memory",
		plan.OutOfSpace: "writes too much", plan.Exited: "exits", plan.Crashed: "crashes",
	}[status]
	if detail != "" {
		detail = "\n" + detail
	}
	return fmt.Errorf("the module %s while it loads; assay can load only a module that leaves such work to a function%s", cause, detail)
}

// Run runs plans in order. If one costs the worker its process, that plan's
// outcome says why, and is the last to be returned.
func (w *Worker) Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	if _, err := w.Ready(ctx); err != nil {
		return nil, err
	}
	var batch bytes.Buffer
	encoder := json.NewEncoder(&batch)
	encoder.SetEscapeHTML(false)
	for _, run := range runs {
		if err := encoder.Encode(run); err != nil {
			return nil, err
		}
	}
	p, sent := w.current, make(chan struct{})
	start := p.answers.watch.Elapsed()
	defer func() { w.spent += p.answers.watch.Elapsed() - start }()
	go func() {
		defer close(sent)
		// A failure to write shows as a missing answer.
		_, _ = p.requests.Write(batch.Bytes())
	}()
	defer func() { <-sent }()

	outcomes, limit := make([]plan.Outcome, 0, len(runs)), callLimit
	if w.renders {
		limit = renderLimit
	}
	for range runs {
		var o plan.Outcome
		status, detail := p.receive(&o, limit)
		if status == plan.OutOfSpace && p.used {
			// Earlier plans may have filled it, so this one is tried in a new process.
			w.current = nil
			rest, err := w.Run(ctx, runs[len(outcomes):])
			return append(outcomes, rest...), err
		}
		if status != "" {
			w.current = nil
			return append(outcomes, plan.Outcome{Status: status, Detail: detail, Restarted: true}), context.Cause(ctx)
		}
		outcomes, p.used = append(outcomes, o), true
	}
	return outcomes, nil
}

// Close ends the process.
func (w *Worker) Close() {
	if w.current != nil {
		w.current.stop()
		w.current = nil
	}
}
