package explore

import (
	"math"
	"strings"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// The ways in which a comparison can come out. One with no order is equal when
// it holds, and below when it does not.
const (
	below = 1 << iota
	equal
	above
)

// sites holds what has been seen of each comparison in a unit.
type sites map[int]*site

type site struct {
	relations int
	// nearest is the least distance between unequal operands.
	nearest float64
	// attempts counts the times that the search has aimed at it.
	attempts int
}

// note reports whether any comparison came out in a new way, or much closer to that.
func (all sites) note(compares []plan.Compare) (novel bool) {
	for _, c := range compares {
		s, r := all[c.Site], relation(c)
		if s == nil {
			s = &site{nearest: math.Inf(1), relations: r}
			all[c.Site] = s
		}
		if s.relations&r == 0 {
			s.relations, novel = s.relations|r, true
		}
		d, numeric := distance(c)
		if !numeric || s.exhausted(c) || math.Abs(d) >= limits.CloserRatio*s.nearest {
			continue
		}
		firstSeen := math.IsInf(s.nearest, 1)
		if !firstSeen && s.attempts < limits.CloserAttempts {
			novel = true
		}
		s.nearest = math.Abs(d)
	}
	return novel
}

// staleness is least for the comparison that is most worth aiming at.
func (all sites) staleness(c plan.Compare) int {
	s := all[c.Site]
	if s.exhausted(c) {
		return s.attempts + limits.ExhaustedAttempts
	}
	return s.attempts
}

// exhausted reports whether the comparison has come out in every way that matters.
func (s *site) exhausted(c plan.Compare) bool {
	_, numeric := distance(c)
	if numeric && c.Op != "==" && c.Op != "!=" {
		return s.relations == below|equal|above
	}
	return s.relations&equal != 0 && s.relations != equal
}

// distance returns left less right, for numbers and times.
func distance(c plan.Compare) (float64, bool) {
	a, aOK := magnitude(c.Left)
	b, bOK := magnitude(c.Right)
	if !aOK || !bOK || c.Op == "in" {
		return 0, false
	}
	return a - b, !math.IsNaN(a-b) && !math.IsInf(a-b, 0)
}

func magnitude(v plan.Value) (float64, bool) {
	if v.Kind != plan.Time {
		return v.Numeric()
	}
	t, err := time.Parse(time.RFC3339, v.Text)
	return float64(t.Unix()), err == nil
}

func relation(c plan.Compare) int {
	d, numeric := distance(c)
	switch {
	case numeric && d > 0:
		return above
	case numeric && d == 0, !numeric && holds(c):
		return equal
	}
	return below
}

func holds(c plan.Compare) bool {
	switch c.Op {
	case "in":
		return inputs.Member(c)
	case "prefix":
		return strings.HasPrefix(c.Left.Text, c.Right.Text)
	case "suffix":
		return strings.HasSuffix(c.Left.Text, c.Right.Text)
	}
	return inputs.Same(c.Left, c.Right)
}
