package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestASecondCtrlCWaitsForNothing(t *testing.T) {
	signals := make(chan os.Signal, 1)
	signals <- os.Interrupt
	_, finished := untilInterrupted(signals, time.Hour, func(ctx context.Context) int {
		<-ctx.Done()
		signals <- os.Interrupt
		<-t.Context().Done()
		return exitOK
	})
	if finished {
		t.Error("it waited for the command")
	}
}

func TestCtrlCEndsAStepThatIgnoresItsContext(t *testing.T) {
	r := newHexRepo(t)
	// Opening the pipe returns once assay has opened it too. Its read then never ends.
	pipe := filepath.Join(r.cache, "pipe")
	r.expect(fmt.Sprintf(`mkfifo %[1]s; $ASSAY gen --request %[1]s & exec 3>%[1]s; kill -INT $!; wait $!`, pipe), 2, "assay: interrupted")
}
