package inputs

import (
	"math"
	"math/big"
	"strconv"
	"time"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Shifted returns a number, or a time in seconds, moved by delta.
func Shifted(v plan.Value, delta float64) plan.Value {
	if v.Kind == plan.Time {
		t, err := time.Parse(time.RFC3339, v.Text)
		if err == nil && math.Abs(delta) < limits.LargestTimeShift {
			t = t.Add(time.Duration(delta) * time.Second)
			if t.Year() >= limits.FirstYear && t.Year() <= limits.LastYear {
				v.Text = t.UTC().Format(time.RFC3339)
			}
		}
		return v
	}
	if n, ok := new(big.Int).SetString(v.Text, 10); ok && v.Kind == plan.Int && delta == math.Trunc(delta) && !math.IsInf(delta, 0) {
		step, _ := big.NewFloat(delta).Int(nil)
		return plan.Value{Kind: plan.Int, Text: n.Add(n, step).String()}
	}
	n, _ := v.Numeric()
	return tidyNumber(n + delta)
}

// tidyNumber drops the noise that float arithmetic leaves in the last digits.
func tidyNumber(n float64) plan.Value {
	if n != math.Trunc(n) {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', limits.FloatDigits, 64), 64)
	}
	return plan.Number(n + 0)
}

func (s *Source) randomScalar(t *plan.Type, at place) plan.Value {
	switch t.Kind {
	case plan.String:
		return plan.Str(s.randomText(t, at))
	case plan.Bytes:
		if s.chance(limits.BinaryChance) {
			data := make([]byte, s.Intn(limits.RandomBytes+1))
			for i := range data {
				data[i] = pick(s, []byte{0, 0, 1, 2, 127, 128, 255, byte(s.Intn(256))})
			}
			return plan.Binary(data)
		}
		return plan.Str(s.randomText(stringType, at))
	case plan.Int, plan.Float:
		return s.randomNumber(t, at)
	case plan.Time:
		return Shifted(plan.Value{Kind: plan.Time, Text: stockTimes[0]}, pick(s, limits.TimeSteps)*float64(s.within(limits.TimeMultiples)))
	case plan.Error:
		if s.chance(limits.ErrorTextChance) {
			return plan.Value{Kind: plan.Error, Text: s.token()}
		}
	}
	v, _ := s.sample(t, at)
	return v
}

func (s *Source) randomNumber(t *plan.Type, at place) plan.Value {
	roll := s.Intn(100)
	switch {
	case roll < limits.NumberConstant && len(s.dict.numbers) > 0:
		v := Shifted(pick(s, s.dict.numbers), pick(s, limits.ConstantOffsets))
		if s.chance(limits.MultipleChance) {
			n, _ := v.Numeric()
			return tidyNumber(n * pick(s, limits.ConstantFactors))
		}
		return v
	case roll < limits.NumberInRange && t.Range != nil && t.Range.Max-t.Range.Min <= limits.NarrowRange:
		span := t.Range.Max - t.Range.Min
		return tidyNumber(t.Range.Min + pick(s, []float64{0, span, math.Floor(span * s.rng.Float64()), span / 2, span / 4}))
	case roll < limits.NumberSmall:
		return plan.Integer(int64(s.within(limits.SmallNumbers)))
	case roll < limits.NumberMedium:
		return tidyNumber(float64(s.within(limits.MediumNumbers)) / pick(s, limits.MediumDivisors))
	case roll < limits.NumberMagnitude:
		return tidyNumber(float64(s.within(limits.LeadingDigits)) * math.Pow10(s.within(limits.Magnitudes)))
	case roll < limits.NumberAlmostRound:
		return s.almostRound()
	case roll < limits.NumberNonFinite && t.Kind == plan.Float:
		return plan.Number(pick(s, []float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	}
	v, _ := s.sample(t, at)
	return v
}

// almostRound returns a number just short of a round one, where rounding carries.
func (s *Source) almostRound() plan.Value {
	round := math.Pow10(s.within(limits.RoundPowers))
	if len(s.dict.numbers) > 0 && s.chance(limits.ProductChance) {
		round = 1
		for range s.within(limits.Factors) {
			n, _ := pick(s, s.dict.numbers).Numeric()
			round *= n
		}
	}
	return tidyNumber(round - pick(s, limits.AlmostRoundGaps))
}

func (s *Source) varyNumber(v plan.Value) plan.Value {
	n, _ := v.Numeric()
	roll := s.Intn(limits.NumberRoll)
	switch {
	case roll < limits.NumberStep:
		return Shifted(v, pick(s, limits.NumberSteps))
	case roll < limits.NumberNegate:
		return tidyNumber(0 - n)
	case roll < limits.NumberGrow:
		return tidyNumber(n * pick(s, limits.NumberFactors))
	case roll < limits.NumberShrink:
		return tidyNumber(math.Trunc(n / pick(s, limits.NumberDivisors)))
	case roll < limits.NumberFraction:
		return Shifted(v, pick(s, limits.NumberFractions))
	}
	if len(s.dict.numbers) == 0 {
		return plan.Integer(0)
	}
	other, _ := pick(s, s.dict.numbers).Numeric()
	return tidyNumber(pick(s, []float64{n + other, n - other, n * other}))
}
