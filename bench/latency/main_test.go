package main

import (
	"testing"

	"assay/bench/internal/measure"
)

func TestVerdictNeedsBothTargets(t *testing.T) {
	pair := func(assay, runner float64) timing {
		return timing{"f", measure.Cost{Wall: assay}, measure.Cost{Wall: runner}}
	}
	for name, c := range map[string]struct {
		timings []timing
		want    string
	}{
		"a slow runner is not assay's cost": {[]timing{pair(9, 7), pair(8, 7), pair(20, 7)}, "met"},
		"the median is over":                {[]timing{pair(3.1, 1), pair(1, 1), pair(4, 1)}, "MISSED"},
		"one function takes 30 s":           {[]timing{pair(1, 1), pair(30, 1), pair(1, 1)}, "MISSED"},
	} {
		if row := summarize("go", c.timings); row[len(row)-1] != c.want {
			t.Errorf("%s: got %v, want %s", name, row, c.want)
		}
	}
}
