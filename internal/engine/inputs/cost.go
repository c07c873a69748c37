package inputs

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Cost says how hard a plan is to read. Realistic values are the cheapest,
// not the shortest: "hello" costs less than "" or "a".
func (s *Source) Cost(p plan.Plan) float64 {
	cost := limits.SetupPrice*float64(p.Focus) + limits.ReaderPrice*float64(len(p.Steps)-p.Focus) + limits.MockPrice*float64(len(p.Mocks))
	for _, mock := range p.Mocks {
		cost += limits.ClockPrice * float64(boolInt(mock.Value.Kind == plan.Time))
	}
	for _, step := range p.Steps {
		cost += loopCost(step) + s.outranked(step.Call)
	}
	for _, slot := range s.Slots(p) {
		weight := 1.0
		if slot.Step > p.Focus {
			weight = limits.ReaderWeight
		}
		if !isIdleCollection(p, slot) {
			cost += weight * s.besideUsual(p, slot, s.slotCost(p, slot))
		}
	}
	return cost
}

// isIdleCollection reports whether a slot is rightly empty: it holds extra keywords, or it is
// a collection of anything that only the set-up takes, whose content would be made up.
func isIdleCollection(p plan.Plan, slot Slot) bool {
	v := slot.Value
	if Edge(v) != Empty || isText(v) || v.Kind == plan.Path || v.Type == nil {
		return false
	}
	if slot.Variadic {
		return v.Kind == plan.Map || slot.Step != p.Focus || slot.Depth > 0
	}
	return v.Kind == plan.Map && !slot.Optional && slot.Step >= 0 && slot.Step < p.Focus
}

func (s *Source) slotCost(p plan.Plan, slot Slot) float64 {
	v := slot.Value
	base := 0.0
	if slot.Optional {
		base = 1
	}
	switch {
	case v.OffType:
		return limits.OffTypePrice
	case v.Kind == plan.Omit:
		return 0
	case v.Kind == plan.Var:
		return limits.PlainPrice
	case s.isAbsurd(slot):
		base += limits.AbsurdPrice
	case Hollow(slot.Name, v) && (s.usual == nil || v.Kind != plan.Make):
		return base + limits.BarePrice + s.unlikeliness(slot)
	case v.Type != nil && (isScalar(v) || v.Kind == plan.Time || v.Kind == plan.Error):
		if s.isMisfit(slot) {
			base += limits.MisfitPrice
		}
		samples := s.samplesFor(slot.Name, v.Type)
		i := slices.IndexFunc(samples, func(sample plan.Value) bool { return sample.Text == v.Text })
		easyToRead := i < limits.PlainSamples || isText(v) || len(v.Text) <= limits.ShortNumber
		if i >= 0 && Edge(v) == "" && easyToRead {
			rank := (i - plainIndex(slot.Name, v.Type, slot.nth)%len(samples) + len(samples)) % len(samples)
			return base + limits.PlainPrice + min(limits.RankPrice*float64(rank), 1) + s.unlikeliness(slot)
		}
	}
	if isText(v) {
		return base + s.graftCost(p, slot) + s.unlikeliness(slot)
	}
	return base + s.valueCost(v) + s.unlikeliness(slot)
}

// outranked is the price of a maker for whose type the project's tests have a helper.
func (s *Source) outranked(id string) float64 {
	c := s.unit.Callables[id]
	if c == nil || c.Helper || c.Result == nil || !slices.Contains(c.Result.Makers, c) {
		return 0
	}
	return limits.OutrankedPrice * float64(boolInt(c.Result.Makers[0].Helper))
}

// unlikeliness is the price of using a later member of a union.
func (s *Source) unlikeliness(slot Slot) float64 {
	options := slot.Type.Options
	if slot.Type.Kind == plan.Any {
		options = s.unit.AnyTypes
	} else if t := slot.Value.Type; slot.Type.Guessed && t != nil && t != slot.Type && !slices.Contains(options, t) && t.Kind != slot.Type.Kind {
		return limits.AgainstGuessPrice
	} else if slot.Type.Kind != plan.Union {
		return 0
	}
	earlier := options[:max(slices.Index(options, slot.Value.Type), 0)]
	price := limits.OptionPrice * float64(min(len(earlier), limits.PricedOptions))
	isReal := func(t *plan.Type) bool {
		return t != nil && !t.Guessed && (t.Kind == plan.Instance || t.Kind == plan.Record)
	}
	// A fake that only holds data has no use beside the real thing, wherever that stands.
	if slot.Value.Kind == plan.Stub && (slices.ContainsFunc(earlier, isReal) || !slot.Value.Has(plan.Func) && slices.ContainsFunc(options, isReal)) {
		price += limits.OutrankedPrice
	}
	return price
}

func (s *Source) valueCost(v plan.Value) float64 {
	switch v.Kind {
	case plan.Error:
		return s.textCost(v.Text)
	case plan.Int, plan.Float:
		return s.numberCost(v)
	case plan.Null, plan.Undefined, plan.Throw:
		return limits.AbsentPrice
	case plan.Time:
		return limits.TimePrice + limits.TimeDigitPrice*float64(len(strings.TrimRight(v.Text, "0:TZ")))
	case plan.List, plan.Set, plan.Map, plan.Path:
		if len(v.Items) == 0 {
			return limits.EmptyPrice
		}
		return limits.ItemPrice * float64(len(v.Items))
	case plan.Make:
		if v.Type != nil {
			return limits.PlainPrice + s.outranked(v.Name) + limits.MakerPrice*float64(max(slices.IndexFunc(v.Type.Makers, func(m *plan.Callable) bool { return m.ID == v.Name }), 0))
		}
	}
	return limits.PlainPrice
}

func (s *Source) numberCost(v plan.Value) float64 {
	n, _ := v.Numeric()
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return limits.NonFinitePrice
	}
	mantissa, _, _ := strings.Cut(v.Text, "e")
	digits := len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0"))
	cost := limits.NumberPrice + limits.DigitPrice*float64(digits) +
		limits.NumberLengthPrice*float64(len(v.Text)) + limits.MagnitudePrice*math.Log1p(math.Abs(n))
	if s.familiar[v.Text] {
		cost = min(cost, limits.FamiliarNumberPrice)
	}
	if n <= 0 {
		cost += limits.NonPositivePrice
	}
	if n != math.Trunc(n) {
		cost += limits.FractionPrice
	}
	return cost
}

func (s *Source) textCost(text string) float64 {
	if text == "" {
		return limits.EmptyTextPrice
	}
	if s.familiar[text] && len(text) < limits.FamiliarLength {
		return limits.FamiliarTextPrice + limits.FamiliarLetterPrice*float64(len(text)) +
			limits.SpacePrice*float64(strings.Count(text, " ")) + oddness(text)
	}
	cost := limits.TextPrice + oddness(text)
	for _, run := range splitRuns(text) {
		chars := []rune(run)
		variety := float64(len(slices.Compact(slices.Clone(chars))))
		switch {
		case unicode.IsDigit(chars[0]):
			cost += limits.DigitsPrice + limits.DigitChangePrice*variety + limits.LetterPrice*float64(len(chars)) +
				limits.LeadingDigitPrice*float64((chars[0]-'1'+10)%10)
		case !unicode.IsLetter(chars[0]):
			cost += limits.SymbolPrice
		case s.familiar[run]:
			cost += limits.FamiliarWordPrice + limits.FamiliarLetterPrice*float64(len(chars))
		default:
			cost += limits.WordPrice + limits.LetterChangePrice*variety + limits.LetterPrice*float64(len(chars))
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
			cost += limits.EscapePrice
		case !unicode.IsPrint(r):
			cost += limits.UnprintablePrice
		case r > unicode.MaxASCII:
			cost++
		}
	}
	return cost
}
