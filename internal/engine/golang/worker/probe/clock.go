package probe

import (
	"runtime"
	"slices"
	"time"

	"assay/internal/engine/golang/worker/ids"
)

const (
	// mostNaps is how often goroutines may sleep after a plan's last step. One that goes on is a poller.
	mostNaps = 16
	// never is how long the real timer behind an AfterFunc is set for.
	never = 100 * 365 * 24 * time.Hour
)

var (
	// shift is how far ahead the machine is that the worker imitates.
	shift time.Duration
	// RealNow is time.Now as it is before a build has made it call LibraryNow.
	RealNow = time.Now
)

// Clock is a plan's time. Sleeping moves it on at once, as in testing/synctest.
type Clock struct {
	// Start, if set, is the time at which it stands but for sleeps. Otherwise it runs with the real clock.
	Start time.Time
	// Slept is how far sleeps and timers have moved it.
	Slept time.Duration

	timers []timer
}

type timer struct {
	at time.Duration
	// A timer either sends on fires, or calls its callback unless the code has stopped its handle.
	fires    chan time.Time
	callback func()
	handle   *time.Timer
}

func (c *Clock) now() time.Time {
	if !c.Start.IsZero() {
		return c.Start.Add(c.Slept).Local()
	}
	// Without its monotonic reading, which time.Since would compare with the real one.
	return RealNow().Add(shift + c.Slept).Round(0)
}

// Fire moves the clock to its earliest timer, and reports whether there was one.
// It passes over the callbacks that are due later than a time since the start.
func (c *Clock) Fire(callbacksUntil time.Duration) bool {
	first := -1
	for i, t := range c.timers {
		isLeftOut := t.callback != nil && t.at > callbacksUntil
		if !isLeftOut && (first < 0 || t.at < c.timers[first].at) {
			first = i
		}
	}
	if first >= 0 {
		c.fire(first)
	}
	return first >= 0
}

func (c *Clock) fire(i int) {
	t := c.timers[i]
	c.timers = slices.Delete(c.timers, i, i+1)
	switch {
	case t.callback == nil:
		c.Slept = max(c.Slept, t.at)
		t.fires <- c.now()
	case t.handle.Stop():
		c.Slept = max(c.Slept, t.at)
		Go()
		go t.callback()
	}
}

// HasTimers reports whether any timer is still to fire.
func (c *Clock) HasTimers() bool { return len(c.timers) > 0 }

// stop keeps the callbacks that never fired from running in a later plan.
func (c *Clock) stop() {
	for _, t := range c.timers {
		if t.handle != nil {
			t.handle.Stop()
		}
	}
}

// Instead returns the second function. Naming the first keeps its import in use.
func Instead[F any](_, replacement F) F { return replacement }

// LibraryNow is the time for code that is not rewritten. Loggers ask for it all
// the time, so it does not count as a use of the clock.
func LibraryNow() time.Time {
	if r := current; r != nil {
		return r.Clock.now()
	}
	if shift == 0 {
		return RealNow()
	}
	return new(Clock).now()
}

// Now stands for time.Now.
func Now() time.Time {
	Use(ids.Clock)
	return LibraryNow()
}

// Since stands for time.Since.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until stands for time.Until.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }

// Sleep stands for time.Sleep.
func Sleep(d time.Duration) {
	r := current
	if r == nil {
		time.Sleep(d)
		return
	}
	Use(ids.Clock)
	if r.Ending {
		r.naps++
	}
	if r.naps > mostNaps {
		r.Polls = true
		runtime.Goexit()
	}
	r.Clock.Slept += max(d, 0)
	isDue := func(t timer) bool { return t.callback != nil && t.at <= r.Clock.Slept }
	for slices.ContainsFunc(r.Clock.timers, isDue) {
		r.Clock.fire(slices.IndexFunc(r.Clock.timers, isDue))
	}
	runtime.Gosched()
}

// After stands for time.After. It fires once every goroutine is blocked.
func After(d time.Duration) <-chan time.Time {
	r := current
	if r == nil {
		return time.After(d)
	}
	Use(ids.Clock)
	fires := make(chan time.Time, 1)
	r.Clock.timers = append(r.Clock.timers, timer{at: r.Clock.Slept + d, fires: fires})
	return fires
}

// AfterFunc stands for time.AfterFunc. The plan's clock fires it, so that the guards see what it does.
func AfterFunc(d time.Duration, callback func()) *time.Timer {
	r := current
	if r == nil {
		return time.AfterFunc(d, callback)
	}
	Use(ids.Clock)
	handle := time.AfterFunc(never, callback)
	r.Clock.timers = append(r.Clock.timers, timer{at: r.Clock.Slept + d, callback: callback, handle: handle})
	return handle
}
