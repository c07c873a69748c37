package worker

import (
	"errors"
	"os"
	"time"

	"assay/internal/proc"
)

// A look at a process costs a fraction of a millisecond, so looks grow rarer as a wait goes on.
const (
	firstLook  = 4 * time.Millisecond
	rarestLook = 64 * time.Millisecond
)

// answers reads a worker's pipe, and gives up on it by the worker's own stopwatch.
type answers struct {
	pipe  *os.File
	watch *proc.Stopwatch
	limit time.Duration
	// due is the stopwatch's time at which the awaited answer is late. It is
	// set at the first look, since most answers come sooner.
	due time.Duration
}

// await starts the wait for the next answer.
func (a *answers) await(limit time.Duration) { a.limit, a.due = limit, 0 }

// Read returns os.ErrDeadlineExceeded once the answer is late.
func (a *answers) Read(into []byte) (int, error) {
	for interval := firstLook; ; interval = min(2*interval, rarestLook) {
		_ = a.pipe.SetReadDeadline(time.Now().Add(interval))
		n, err := a.pipe.Read(into)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		if a.due == 0 {
			a.due = a.watch.Elapsed() + a.limit
		}
		a.watch.Waited(interval)
		if a.watch.Elapsed() > a.due {
			return 0, err
		}
	}
}
