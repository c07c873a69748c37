package probe

import (
	"runtime"
	"time"
)

// ClockID is the dependency that stands for the time package's clock.
const ClockID = "clock"

// Clock is a plan's time. Sleeping moves it on at once, as in testing/synctest.
type Clock struct {
	// Start is the time at which the plan began.
	Start time.Time
	// Fixed stops it from also running with the real clock.
	Fixed bool
	// Slept is how far sleeps and timers have moved it.
	Slept time.Duration

	began  time.Time
	timers []timer
}

type timer struct {
	at    time.Duration
	fires chan time.Time
}

func (c *Clock) now() time.Time {
	if c.Fixed {
		return c.Start.Add(c.Slept)
	}
	if c.began.IsZero() {
		c.began = time.Now()
	}
	return c.Start.Add(c.Slept + time.Since(c.began))
}

// Fire moves the clock to its earliest timer, and reports whether there was one.
func (c *Clock) Fire() bool {
	if len(c.timers) == 0 {
		return false
	}
	first := 0
	for i, t := range c.timers {
		if t.at < c.timers[first].at {
			first = i
		}
	}
	t := c.timers[first]
	c.timers = append(c.timers[:first], c.timers[first+1:]...)
	c.Slept = max(c.Slept, t.at)
	t.fires <- c.now()
	return true
}

// Instead returns the second function. Naming the first keeps its import in use.
func Instead[F any](_, replacement F) F { return replacement }

// Now stands for time.Now.
func Now() time.Time {
	r := current
	if r == nil {
		return time.Now()
	}
	Use(ClockID)
	return r.Clock.now()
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
	Use(ClockID)
	r.Clock.Slept += max(d, 0)
	runtime.Gosched()
}

// After stands for time.After. It fires once every goroutine is blocked.
func After(d time.Duration) <-chan time.Time {
	r := current
	if r == nil {
		return time.After(d)
	}
	Use(ClockID)
	fires := make(chan time.Time, 1)
	r.Clock.timers = append(r.Clock.timers, timer{r.Clock.Slept + d, fires})
	return fires
}
