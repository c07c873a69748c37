package main

import (
	"context"
	"os"
	"time"
)

// grace is how long an interrupted command may take to clean up and report.
const grace = 1500 * time.Millisecond

// untilInterrupted runs a command, whose context ends at the first signal. If
// the command then outlasts the grace, or Ctrl-C comes again, it is left running
// and finished is false.
func untilInterrupted(signals <-chan os.Signal, grace time.Duration, command func(context.Context) int) (status int, finished bool) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan int, 1)
	go func() { done <- command(ctx) }()

	var overdue <-chan time.Time
	for {
		select {
		case status := <-done:
			return status, true
		case <-overdue:
			return exitFailed, false
		case signal := <-signals:
			if overdue == nil {
				cancel()
				overdue = time.After(grace)
			} else if signal == os.Interrupt {
				return exitFailed, false
			}
		}
	}
}
