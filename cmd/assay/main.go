// Command assay writes tests by running the code, marks what is untested, and
// holds changes to test-first work.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"assay/codeactions"
	"assay/internal/fault"
	"assay/internal/save"
)

// Every command exits with one of these.
const (
	exitOK     = 0
	exitNo     = 1 // it ran, and the answer is no
	exitFailed = 2 // it could not run or finish
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// exitFor returns what ends a command with the status of an operation's answer.
func exitFor(outcome codeactions.Outcome) error {
	switch outcome.Answer {
	case codeactions.Yes:
		return nil
	case codeactions.No:
		return exitCode(exitNo)
	}
	return exitCode(exitFailed)
}

func main() { os.Exit(run()) }

func run() int {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status, finished := untilInterrupted(signals, grace, execute)
	if !finished {
		// Child processes end with assay, and the next run removes its scratch space.
		save.Halt()
		fmt.Fprintln(os.Stderr, "assay: interrupted")
	}
	return status
}

func execute(ctx context.Context) int {
	err := fault.Guard(func() error { return newRootCommand().ExecuteContext(ctx) })
	var bug *fault.Error
	var code exitCode
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "assay: interrupted")
	case errors.As(err, &bug):
		fmt.Fprintf(os.Stderr, "assay: %v\n%s", err, bug.Stack)
	default:
		fmt.Fprintln(os.Stderr, "assay:", err)
	}
	return exitFailed
}
