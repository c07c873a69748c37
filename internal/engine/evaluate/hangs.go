package evaluate

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// hangs remembers what the plans that hung or crashed had in common, since
// each of those costs as much as thousands of others.
type hangs struct {
	// ceiling, if set, bounds the size of numbers.
	ceiling float64
	// strikes counts failures by slot and edge.
	strikes map[string]int
}

func (h *hangs) note(source *inputs.Source, e *Entry) {
	if !e.Outcome.Hung() {
		return
	}
	size := LargestNumber(e.Plan)
	if size > limits.SmallNumber {
		h.ceiling = max(min(size, limits.HugeNumber)/2, limits.SmallNumber)
		return
	}
	for _, feature := range edgeFeatures(source, e.Plan) {
		h.strikes[feature]++
		if e.Outcome.Fatal() {
			// One restart is enough.
			h.strikes[feature] = limits.HangStrikes
		}
	}
}

func (h *hangs) likely(source *inputs.Source, p plan.Plan) bool {
	if h.ceiling > 0 && LargestNumber(p) > h.ceiling {
		return true
	}
	return len(h.strikes) > 0 && slices.ContainsFunc(edgeFeatures(source, p), func(feature string) bool {
		return h.strikes[feature] >= limits.HangStrikes
	})
}

func edgeFeatures(source *inputs.Source, p plan.Plan) []string {
	var features []string
	for _, slot := range source.Slots(p) {
		if edge := inputs.Edge(slot.Value); edge != "" {
			features = append(features, slot.Path+" "+edge)
		}
	}
	return features
}

var longDigits = regexp.MustCompile(strings.Repeat(`\d`, limits.HangingDigits))

// LargestNumber returns the greatest size of a number that is an argument or
// is in a collection. The parts of an instance, such as a year, do not count.
func LargestNumber(p plan.Plan) (largest float64) {
	for _, step := range p.Steps {
		largest = max(largest, largestIn(plan.Value{Items: step.Args}))
	}
	return largest
}

func largestIn(v plan.Value) float64 {
	n, _ := v.Numeric()
	switch {
	case math.IsNaN(n):
		return math.Inf(1)
	case v.Kind == plan.Make:
		return 0
	case v.Kind == plan.String && longDigits.MatchString(v.Text):
		return limits.LongDigitsSize
	}
	for _, part := range v.Parts() {
		n = max(n, largestIn(part))
	}
	return math.Abs(n)
}
