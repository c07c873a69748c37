package search

import (
	"math"
	"regexp"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// smallNumber is the size of input for which no hang can be excused.
const smallNumber = 20

// hazards remembers what the plans that hung or crashed had in common, since
// each of those costs as much as thousands of others.
type hazards struct {
	// ceiling, if set, bounds the size of numbers.
	ceiling float64
	// strikes counts failures by slot and edge.
	strikes map[string]int
}

const maxStrikes = 6

var longNumber = regexp.MustCompile(`\d{5}`)

func (h *hazards) note(source *inputs.Source, e *entry) {
	if size := largestNumber(e.plan); size > smallNumber {
		h.ceiling = max(min(size, 1e9)/2, smallNumber)
		return
	}
	if h.strikes == nil {
		h.strikes = map[string]int{}
	}
	for _, feature := range edgeFeatures(source, e.plan) {
		h.strikes[feature] += 1 + boolInt(fatal(e.outcome))*maxStrikes
	}
}

func (h *hazards) suspect(source *inputs.Source, p plan.Plan) bool {
	if h.ceiling > 0 && largestNumber(p) > h.ceiling {
		return true
	}
	if len(h.strikes) == 0 {
		return false
	}
	for _, feature := range edgeFeatures(source, p) {
		if h.strikes[feature] >= maxStrikes {
			return true
		}
	}
	return false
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

// largestNumber returns the greatest size of a number that is an argument or
// is in a collection. The parts of an instance, such as a year, do not count.
func largestNumber(p plan.Plan) float64 {
	largest := 0.0
	var visit func(v plan.Value)
	visit = func(v plan.Value) {
		if n, ok := v.Numeric(); ok && math.IsNaN(n) {
			largest = math.Inf(1)
		} else if ok {
			largest = max(largest, math.Abs(n))
		}
		if v.Kind == plan.String && longNumber.MatchString(v.Text) {
			largest = max(largest, 1e4)
		}
		if v.Kind == plan.Make {
			return
		}
		for _, item := range v.Items {
			visit(item)
		}
		for _, f := range v.Fields {
			visit(f.Value)
		}
	}
	for _, step := range p.Steps {
		visit(plan.Value{Items: step.Args})
	}
	return largest
}
