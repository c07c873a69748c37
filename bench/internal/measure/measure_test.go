package measure

import (
	"math"
	"strings"
	"testing"
)

func TestMedian(t *testing.T) {
	for want, values := range map[float64][]float64{7: {7}, 2: {9, 1, 2}, 2.5: {4, 1, 3, 2}} {
		if got := Median(values); got != want {
			t.Errorf("Median(%v) = %v, want %v", values, got, want)
		}
	}
	if got := Median(nil); !math.IsNaN(got) {
		t.Errorf("Median(nil) = %v, want NaN", got)
	}
}

func TestMarkdownKeepsABarInsideItsCell(t *testing.T) {
	var out strings.Builder
	Table{{"file", "tests"}, {"a|b", "3"}}.Print(&out, true)
	if want := "| file | tests |\n| --- | --- |\n| a\\|b | 3 |\n\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
