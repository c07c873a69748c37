package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/confine"
	"assay/internal/engine/plan"
	"assay/internal/proc"
)

const (
	maxAnswer = 16 << 20
	// floodBytes of output during a call that never returns make it a flood.
	floodBytes = 1 << 20
	// keptOutput holds a runner's whole report of a file that did not load.
	keptOutput = 8000
)

// process is one life of a worker. Only the goroutine that calls Run uses it.
type process struct {
	*proc.Process
	requests  *os.File
	answers   *answers
	lines     *bufio.Scanner
	output    *proc.Tail
	loadLimit time.Duration
	// used says that it has answered a plan.
	used bool
}

func (w *Worker) launch() (*process, error) {
	cmd, newPipe, limit := w.cmd, func(string) (*os.File, *os.File, error) { return os.Pipe() }, loadLimit
	if w.hosted {
		cmd.Env, newPipe, limit = append(slices.Clip(cmd.Env), "ASSAY_PIPES="+w.home), namedPipe, hostLimit
	}
	theirRequests, requests, err := newPipe(filepath.Join(w.home, "requests"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirRequests.Close() }()
	pipe, theirAnswers, err := newPipe(filepath.Join(w.home, "answers"))
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer func() { _ = theirAnswers.Close() }()

	p := &process{requests: requests, answers: &answers{pipe: pipe}, output: proc.NewTail(keptOutput), loadLimit: limit}
	p.lines = bufio.NewScanner(p.answers)
	p.lines.Buffer(make([]byte, 64<<10), maxAnswer)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = p.output, p.output, []*os.File{theirRequests, theirAnswers}
	if p.Process, err = w.start(w.life, cmd); err != nil {
		return nil, errors.Join(err, requests.Close(), pipe.Close())
	}
	p.answers.watch = p.Stopwatch()
	return p, nil
}

// receive decodes the next answer. If none comes, it ends the process and says why.
func (p *process) receive(into any, limit time.Duration) (status plan.Status, detail string) {
	printed := p.output.Total()
	p.answers.await(limit)
	// A scanner hands over a last, unfinished line together with its error.
	for p.lines.Scan() && p.lines.Err() == nil {
		if len(p.lines.Bytes()) == 0 {
			limit = p.loadLimit
			p.answers.await(limit)
			continue
		}
		err := json.Unmarshal(p.lines.Bytes(), into)
		if err == nil {
			return "", ""
		}
		p.stop()
		return plan.Crashed, "the worker's answer could not be read: " + err.Error()
	}
	late := errors.Is(p.lines.Err(), os.ErrDeadlineExceeded)
	if p.lines.Err() == nil {
		// The pipe closed, so the process is on its way out. Let it say how.
		p.linger()
	}
	p.stop()
	err, output := p.Wait(), strings.TrimSpace(p.output.String())
	switch {
	case errors.Is(err, confine.ErrMemory), strings.Contains(output, "out of memory"), errors.Is(p.lines.Err(), bufio.ErrTooLong):
		return plan.OutOfMemory, ""
	case errors.Is(err, confine.ErrScratch):
		return plan.OutOfSpace, err.Error()
	case late && p.output.Total()-printed > floodBytes:
		return plan.Flooded, ""
	case late:
		return plan.TimedOut, fmt.Sprintf("stopped after %s", limit)
	case err == nil:
		return plan.Exited, output
	}
	return plan.Crashed, strings.TrimSpace(err.Error() + "\n" + output)
}

// linger waits for the process to end by itself, unless it only closed its pipe.
func (p *process) linger() {
	watch := p.answers.watch
	for due := watch.Elapsed() + time.Second; watch.Elapsed() < due; watch.Waited(rarestLook) {
		select {
		case <-p.Done():
			return
		case <-time.After(rarestLook):
		}
	}
}

// stop ends the process and waits for it. It may be called again.
func (p *process) stop() {
	p.Kill()
	_ = p.Wait()
	_ = p.requests.Close()
	_ = p.answers.pipe.Close()
}
