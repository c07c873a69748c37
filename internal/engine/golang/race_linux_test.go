package golang_test

import (
	"slices"
	"strings"
	"testing"
)

func TestWithoutRaceDetector(t *testing.T) {
	t.Setenv("CC", "no-such-compiler")
	for _, target := range open(t, module(t, "1.25", archive(t, "races")), "pump.go").Unit.Targets {
		isConcurrent := slices.Contains([]string{"Pump.Start", "Announce", "Racy"}, target.Symbol)
		if strings.Contains(target.Skip, "C compiler") != isConcurrent {
			t.Errorf("%s is skipped with %q", target.Symbol, target.Skip)
		}
	}
}
