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

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	err := newRootCommand().ExecuteContext(ctx)
	var code exitCode
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "assay: interrupted")
	default:
		fmt.Fprintln(os.Stderr, "assay:", err)
	}
	return exitFailed
}
