package proc

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrTime is wrapped by Wait when a program used up the time that Within gave it.
var ErrTime = errors.New("out of time")

const (
	// watchEvery is how often Within looks at its program.
	watchEvery = 50 * time.Millisecond
	// worstSlowdown is how much a busy machine may stretch a limit. It also ends
	// a program whose work is all done by children too brief to be seen.
	worstSlowdown = 100
)

// Stopwatch measures the time that a program would take on an idle machine: the
// processor time of its processes, and the time in which all of them sleep. Time
// spent in the queue for a core is left out. Where the system does not tell those
// apart, it measures the time between calls of Waited.
//
// It is for one goroutine at a time.
type Stopwatch struct {
	root int
	// used is the processor time of each known process, as last read.
	used  map[int]time.Duration
	total time.Duration
}

// Stopwatch returns one that has run since the program started.
func (p *Process) Stopwatch() *Stopwatch {
	return &Stopwatch{root: p.Pid(), used: map[int]time.Duration{p.Pid(): 0}}
}

// Elapsed returns the time so far. It costs a system call for each process.
func (w *Stopwatch) Elapsed() time.Duration {
	for pid, before := range w.used {
		now, alive := processorTime(pid)
		if !alive || now < before {
			delete(w.used, pid)
			continue
		}
		w.total += now - before
		w.used[pid] = now
	}
	return w.total
}

// Waited accounts for an interval that the caller has just spent waiting for the
// program. One look at its threads stands for the whole interval.
func (w *Stopwatch) Waited(interval time.Duration) {
	family, working := look(w.root)
	for _, pid := range family {
		if _, known := w.used[pid]; !known {
			w.used[pid] = 0
		}
	}
	least := w.total + interval
	if working {
		least = w.total + interval/worstSlowdown
	}
	w.total = max(w.Elapsed(), least)
}

// Within returns a starter that stops each program once its Stopwatch passes the
// limit, so that a busy machine changes when it ends and not how.
func (s Starter) Within(limit time.Duration) Starter {
	return func(ctx context.Context, c Cmd) (*Process, error) {
		p, err := s(ctx, c)
		if err == nil {
			go p.stopAfter(limit)
		}
		return p, err
	}
}

// RunWithin is Run after Within. It also returns the time that the program would have taken on an idle machine.
func (s Starter) RunWithin(ctx context.Context, c Cmd, limit time.Duration) (exitCode int, spent time.Duration, err error) {
	started := time.Now()
	p, err := s(ctx, c)
	if err != nil {
		return -1, 0, err
	}
	spent = p.stopAfter(limit)
	exitCode, err = p.exitCode()
	if state := p.cmd.ProcessState; state != nil {
		// A brief program ends before the first look at it.
		spent = max(spent, state.UserTime()+state.SystemTime())
	}
	return exitCode, min(spent, time.Since(started)), err
}

// stopAfter returns what its Stopwatch last read.
func (p *Process) stopAfter(limit time.Duration) time.Duration {
	watch, ticker := p.Stopwatch(), time.NewTicker(watchEvery)
	defer ticker.Stop()
	// A program on many cores uses up processor time faster than the clock runs.
	earliest := time.Now().Add(limit)
	for watch.Elapsed() <= limit || time.Now().Before(earliest) {
		select {
		case <-p.done:
			return watch.total
		case <-ticker.C:
			watch.Waited(watchEvery)
		}
	}
	p.Stop(fmt.Errorf("%w: it did not finish in %s", ErrTime, limit))
	return watch.total
}
