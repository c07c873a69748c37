package inputs

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/plan"
)

// Cost says how hard a plan is to read. Realistic values are the cheapest,
// not the shortest: "hello" costs less than "" or "a".
func (s *Source) Cost(p plan.Plan) float64 {
	cost := 2*float64(p.Focus) + 0.3*float64(len(p.Steps)-p.Focus) + float64(len(p.Mocks))
	for _, slot := range s.Slots(p) {
		weight := 1.0
		if slot.Step > p.Focus {
			weight = 0.2
		}
		cost += weight * s.slotCost(slot)
	}
	return cost
}

func (s *Source) slotCost(slot Slot) float64 {
	v := slot.Value
	base := 0.0
	if slot.Optional {
		base = 1
	}
	switch {
	case v.OffType:
		return 40
	case v.Kind == plan.Omit:
		return 0
	case v.Kind == plan.Var:
		return 0.5
	case v.Type != nil && (isScalar(v) || v.Kind == plan.Time || v.Kind == plan.Error):
		samples := s.samplesFor(slot.Name, v.Type)
		if i := slices.IndexFunc(samples, func(sample plan.Value) bool { return sample.Text == v.Text }); i >= 0 && Edge(v) == "" && (i < 4 || isText(v) || len(v.Text) <= 3) {
			rank := (i - plainIndex(slot.Name, v.Type, slot.nth)%len(samples) + len(samples)) % len(samples)
			return base + 0.5 + min(0.12*float64(rank), 1) + s.unlikeliness(slot)
		}
	}
	return base + s.valueCost(v) + s.unlikeliness(slot)
}

// unlikeliness is the price of using a later member of a union.
func (s *Source) unlikeliness(slot Slot) float64 {
	options := slot.Type.Options
	if slot.Type.Kind == plan.Any {
		options = s.unit.AnyTypes
	} else if t := slot.Value.Type; slot.Type.Guessed && t != nil && t != slot.Type && !slices.Contains(options, t) && t.Kind != slot.Type.Kind {
		// To go against the guess needs a reason, even where that reads shorter.
		return 25
	} else if slot.Type.Kind != plan.Union {
		return 0
	}
	return 0.3 * float64(min(max(slices.Index(options, slot.Value.Type), 0), 5))
}

func (s *Source) valueCost(v plan.Value) float64 {
	switch v.Kind {
	case plan.String, plan.Bytes, plan.Error:
		return s.textCost(v.Text)
	case plan.Int, plan.Float:
		return s.numberCost(v)
	case plan.Null, plan.Undefined, plan.Throw:
		return 2
	case plan.Time:
		return 2 + 0.1*float64(len(strings.TrimRight(v.Text, "0:TZ")))
	case plan.List, plan.Set, plan.Map, plan.Path:
		if len(v.Items) == 0 {
			return 3.5
		}
		return 0.3 * float64(len(v.Items))
	case plan.Make:
		if Bare(v) && v.Type != nil && len(v.Type.Methods) == 0 {
			// A value with no parts, such as a duration of nothing, is an edge.
			return 3
		}
		if v.Type != nil {
			return 0.5 + 0.5*float64(max(slices.IndexFunc(v.Type.Makers, func(m *plan.Callable) bool { return m.ID == v.Name }), 0))
		}
	}
	return 0.5
}

func (s *Source) numberCost(v plan.Value) float64 {
	n, _ := v.Numeric()
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return 8
	}
	mantissa, _, _ := strings.Cut(v.Text, "e")
	digits := len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0"))
	cost := 1.6 + 0.35*float64(digits) + 0.08*float64(len(v.Text)) + 0.03*math.Log1p(math.Abs(n))
	if s.familiar[v.Text] {
		cost = min(cost, 2)
	}
	if n <= 0 {
		cost += 0.6
	}
	if n != math.Trunc(n) {
		cost += 0.4
	}
	return cost
}

func (s *Source) textCost(text string) float64 {
	if text == "" {
		return 2.6
	}
	if s.familiar[text] && len(text) < 40 {
		// A sentence among the constants is a message, and makes an odd input.
		return 1.7 + 0.02*float64(len(text)) + 0.8*float64(strings.Count(text, " ")) + oddness(text)
	}
	cost := 2.2 + oddness(text)
	for _, run := range splitRuns(text) {
		chars := []rune(run)
		variety := float64(len(slices.Compact(slices.Clone(chars))))
		switch {
		case unicode.IsDigit(chars[0]):
			cost += 0.3 + 0.15*variety + 0.03*float64(len(chars)) + 0.002*float64((chars[0]-'1'+10)%10)
		case !unicode.IsLetter(chars[0]):
			cost += 0.45
		case s.familiar[run]:
			cost += 0.4 + 0.02*float64(len(chars))
		default:
			cost += 0.5 + 0.3*variety + 0.03*float64(len(chars))
		}
	}
	return cost
}

// oddness is the price of characters that print as escapes or are hard to type.
func oddness(text string) float64 {
	cost := 0.0
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || r == '"' || r == '\\':
			cost += 0.3
		case !unicode.IsPrint(r):
			cost += 2
		case r > unicode.MaxASCII:
			cost++
		}
	}
	return cost
}
