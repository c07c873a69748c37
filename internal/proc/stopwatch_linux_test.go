package proc

import (
	"errors"
	"testing"
	"time"
)

func TestWithinStopsAProgramThatSleepsOrComputesWithoutEnd(t *testing.T) {
	for _, script := range []string{"sleep 1000", "while :; do :; done", "sh -c 'while :; do :; done'; :"} {
		_, err := Starter(Start).Within(200*time.Millisecond).Run(t.Context(), Cmd{Argv: []string{"sh", "-c", script}})
		if !errors.Is(err, ErrTime) {
			t.Errorf("%s: got %v, want ErrTime", script, err)
		}
	}
}

func TestWaitingForACoreIsNotCounted(t *testing.T) {
	p, err := Start(t.Context(), Cmd{Argv: []string{"sh", "-c", "while :; do :; done"}})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	// Once it has run this long it is in its loop, and never sleeps again.
	watch := p.Stopwatch()
	for watch.Elapsed() < 50*time.Millisecond {
		time.Sleep(10 * time.Millisecond)
	}

	// To the stopwatch, this is an hour in which the program got no core.
	watch.Waited(time.Hour)

	if got := watch.Elapsed(); got > 2*time.Hour/worstSlowdown {
		t.Errorf("counted %s of an hour in the queue", got)
	}
}
