package search

import "time"

// ownCost is about what the search itself spends on making and judging one plan.
// A fixed charge, unlike a measured one, is the same on a busy machine.
const ownCost = 30 * time.Microsecond

// now returns the time that the search has taken so far.
func (s *Search) now() time.Duration {
	own := time.Duration(s.executions) * ownCost
	if s.Clock == nil {
		return own
	}
	return own + s.Clock()
}

func (x *explorer) outOfTime() bool { return x.err != nil || x.now() > x.deadline }

// allow gives the next phase a share of the target's time, and whatever the
// earlier ones left. So the clock decides as late as possible.
func (x *explorer) allow(share float64) {
	now := x.now()
	if x.working != nil {
		x.working.saved = max(x.working.deadline-now, 0)
	}
	x.working, x.deadline = x, now+x.saved+time.Duration(share*float64(x.allowance))
}

// overdue reports whether the phase under way is well past its time.
func (s *Search) overdue() bool {
	return s.hurried && s.working != nil && s.now()-s.working.deadline > s.allowance/10
}
