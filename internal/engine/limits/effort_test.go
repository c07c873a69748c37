package limits_test

import (
	"math"
	"testing"
	"time"

	"assay/internal/engine/limits"
)

func TestEffortFor(t *testing.T) {
	for name, c := range map[string]struct {
		budget  time.Duration
		targets int
		shared  bool
		want    limits.Effort
	}{
		"no budget":                  {0, 7, false, limits.Effort{Time: 10 * time.Second, Depth: 1}},
		"two methods of a class":     {0, 2, true, limits.Effort{Time: 5 * time.Second, Depth: 1}},
		"many methods of a class":    {0, 30, true, limits.Effort{Time: 4 * time.Second, Depth: 1}},
		"a small budget only cuts":   {6 * time.Second, 3, false, limits.Effort{Time: 2 * time.Second, Depth: 1}},
		"a large budget goes deeper": {time.Minute, 2, true, limits.Effort{Time: 30 * time.Second, Depth: 3}},
		"the largest budget":         {math.MaxInt64, 0, false, limits.Effort{Time: 24 * time.Hour, Depth: 8640}},
	} {
		if got := limits.EffortFor(c.budget, c.targets, c.shared); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
