package harness

import (
	"bytes"
	"math"
	"regexp"
	"runtime"
	"slices"
	"time"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/golang/worker/stops"
	"assay/internal/engine/plan"
)

// A call may leave work behind: goroutines, and timers' callbacks. By the time
// that runs, a test may have taken its mocks away. So the worker runs it before
// the plan ends, and has the test wait for it if it matters.

const (
	// testSleep is how long a test lets pass, on its fake clock, for what sleeps.
	testSleep = 24 * time.Hour
	forever   = time.Duration(math.MaxInt64)
	// mostTimers bounds the timers that fire after the last step, since each may set another.
	mostTimers = 16
	// quietRounds of the scheduler show that every other goroutine is blocked. One
	// is too few, as it sometimes prefers the goroutine that has just yielded.
	quietRounds = 3
	mostRounds  = 200
	// mostPauses of a millisecond are granted to a goroutine that waits for the disk.
	mostPauses = 2000
	// Reading the stacks of more goroutines than this would cost more than the plan.
	mostStacks = 100
)

func (x *execution) hasOthers() bool { return runtime.NumGoroutine() > x.goroutines }

// wait does what the test does after its last step, if the plan has it wait.
func (x *execution) wait() {
	x.probe.Ending = true
	switch {
	case !x.hasOthers() && !x.probe.Clock.HasTimers():
	case probe.Mocks(ids.Sleep):
		probe.Use(ids.Sleep)
		probe.Use(ids.Clock)
		x.runLate(x.probe.Clock.Slept + testSleep)
	case probe.Mocks(ids.Wait):
		probe.Use(ids.Wait)
		probe.Use(ids.Clock)
		before := x.probe.Clock.Slept
		x.runLate(before)
		if x.probe.Clock.Slept > before {
			probe.Use(ids.Sleep)
		}
	}
}

// stopStarted does what the test's cleanups do to the objects whose goroutines are still there.
func (x *execution) stopStarted() {
	if !x.probe.Spawned || !x.hasOthers() && !probe.Mocks(ids.Stop) {
		return
	}
	due := stops.Due(x.req.Steps[:len(x.vars)], func(id string) stops.Rule { return x.Calls[id].Stop })
	for _, stop := range slices.Backward(due) {
		if isAbsent(x.vars[stop.Object]) {
			continue
		}
		probe.Use(ids.Stop)
		function, args := x.prepare(stops.Prefix+stop.Method, []plan.Value{plan.ResultOf(stop.Object)})
		if _, panicked := x.call(function, args); panicked != nil {
			invalid("%s panicked: %s", stop.Method, panicked.Value.Text)
		}
	}
}

// judgeLateWork runs what the test would leave behind.
func (x *execution) judgeLateWork() {
	run := &x.probe
	inBubble := probe.Mocks(ids.Clock) || x.Bubble && slices.Contains(run.Used, ids.Clock)
	if !x.hasOthers() && !run.Clock.HasTimers() && !run.Polls {
		return
	}
	events, slept, calls, used, effects := run.Events(), run.Clock.Slept, len(x.calls), len(run.Used), len(run.Effects)
	run.Late = true
	if inBubble {
		x.runLate(slept) // A bubble's clock stops as its test ends.
	} else {
		x.runLate(forever)
	}
	sleeps := run.Clock.Slept > slept
	run.Clock.Slept = slept
	if run.Status == plan.Looped {
		run.Status, run.Detail, run.Polls = "", "", true
	}
	lingers := run.Polls || run.Spawned && x.hasOthers()
	hasMocks := slices.ContainsFunc(run.Mocks, isTemporary) || slices.ContainsFunc(run.Used[used:], isTemporary)
	usesFakes := len(x.calls) > calls || lingers && x.calledAside
	matters := usesFakes || len(run.Effects) > effects || hasMocks && (lingers || run.Events() > events)
	// A bubble does not let a test end while a goroutine sleeps.
	matters = matters || sleeps && inBubble
	switch {
	case lingers && inBubble:
		x.noteState("a goroutine that never ends, which a test with a fake clock must not leave")
	case !matters:
	case lingers:
		x.noteState("a goroutine that would outlive the test's fakes")
	case !x.Bubble:
		x.noteState("a goroutine or a timer, for which a test can wait only with go 1.25 in go.mod")
	case sleeps:
		probe.Use(ids.Sleep)
	default:
		probe.Use(ids.Wait)
	}
}

// runLate lets the other goroutines run until they end or block, and fires the timers.
func (x *execution) runLate(callbacksUntil time.Duration) {
	x.yield()
	for range mostTimers {
		before := x.probe.Clock.Slept
		waited := x.hasOthers()
		if !x.probe.Clock.Fire(callbacksUntil) {
			return
		}
		if !waited && !x.hasOthers() {
			x.probe.Clock.Slept = before // Nothing was waiting for that timer.
		}
		x.yield()
	}
}

func (x *execution) yield() {
	for round, quiet, pauses := 0, 0, 0; round < mostRounds && x.hasOthers(); round++ {
		before := x.probe.Events()
		runtime.Gosched()
		quiet++
		if x.probe.Events() > before {
			quiet = 0
		}
		if quiet < quietRounds {
			continue
		}
		stacks := allStacks()
		if !atWork.Match(stacks) {
			return
		}
		if pauses < mostPauses && atDisk.Match(stacks) {
			// A slow disk must not change what the plan leaves behind.
			time.Sleep(time.Millisecond)
			round, pauses = round-1, pauses+1
		}
	}
}

var (
	// atWork matches a goroutine that is in a system call, or has just come back from one.
	atWork = regexp.MustCompile(` \[(syscall|runnable)`)
	atDisk = regexp.MustCompile(` \[syscall.*(\n.+)*\nos\.(OpenFile|WriteFile|Mkdir|Remove|Rename|\(\*File\)\.(Sync|Close))`)
)

func allStacks() []byte {
	if runtime.NumGoroutine() > mostStacks {
		return nil
	}
	stacks := make([]byte, 1<<16)
	return stacks[:runtime.Stack(stacks, true)]
}

// goroutineName returns what tells the calling goroutine from others, such as "goroutine 7".
func goroutineName() string {
	var stack [32]byte
	name, _, _ := bytes.Cut(stack[:runtime.Stack(stack[:], false)], []byte(" ["))
	return string(name)
}
