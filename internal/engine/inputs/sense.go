package inputs

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// NonFinite matches a condition that asks whether a number is finite.
var NonFinite = regexp.MustCompile(`(?i)nan|inf\b|finit`)

// Absurd reports whether a plan has a value that no caller would pass, such as the month 120.
func (s *Source) Absurd(p plan.Plan) bool { return slices.ContainsFunc(s.Slots(p), s.isAbsurd) }

// Odd reports whether a plan has a value that makes sense only where the code has a branch for it.
func (s *Source) Odd(p plan.Plan) bool {
	return slices.ContainsFunc(s.Slots(p), func(slot Slot) bool { return s.isAbsurd(slot) || s.isUnprintable(slot.Value) || s.splitsUnit(slot) })
}

// splitsUnit reports whether a slot has a fraction, though its name says that it counts.
func (s *Source) splitsUnit(slot Slot) bool {
	n, isNumber := slot.Value.Numeric()
	return isNumber && n != math.Trunc(n) && !math.IsNaN(n) && slices.Contains(counting, hintFor(slot.Name)) && !s.Familiar(slot.Value)
}

// Garbled reports whether a plan has a text that was pieced together badly: two known words run into one, or a dot is doubled between words.
func (s *Source) Garbled(p plan.Plan) bool {
	return slices.ContainsFunc(s.Slots(p), func(slot Slot) bool {
		v := slot.Value
		if v.Kind != plan.String || s.familiar[v.Text] || s.isUsual(p, slot) {
			return false
		}
		return doubledDot.MatchString(v.Text) && !s.familiar[".."] || slices.ContainsFunc(splitRuns(v.Text), s.isTwoWords)
	})
}

var doubledDot = regexp.MustCompile(`\pL\.\.\pL`)

func (s *Source) isTwoWords(run string) bool {
	if s.familiar[run] || strings.ContainsFunc(run, func(r rune) bool { return !unicode.IsLower(r) }) {
		return false
	}
	for cut := limits.ShownText; cut <= len(run)-limits.ShownText; cut++ {
		if s.familiar[run[:cut]] && s.familiar[run[cut:]] {
			return true
		}
	}
	return false
}

// Contrived reports whether a plan has a text that was pieced together, and not taken whole from the project or the samples.
func (s *Source) Contrived(p plan.Plan) bool {
	return slices.ContainsFunc(s.Slots(p), func(slot Slot) bool {
		v := slot.Value
		if !isText(v) || v.Type == nil || v.Text == "" || s.isUsual(p, slot) || s.Familiar(v) {
			return false
		}
		return !slices.ContainsFunc(s.samplesFor(slot.Name, v.Type), func(sample plan.Value) bool { return sample.Text == v.Text })
	})
}

// Natural reports whether each text of a plan is the happy path's or a variant of it, one that the code spells out, or one that suits its place.
func (s *Source) Natural(p plan.Plan) bool {
	return !slices.ContainsFunc(s.Slots(p), func(slot Slot) bool {
		return isText(slot.Value) && !s.isUsual(p, slot) && !s.Familiar(slot.Value) && !s.Ordinary(slot) &&
			(slot.Value.Type == nil || variedRun(slot.Value.Text, s.stocks(p, slot)) == "")
	})
}

// Ordinary reports whether a slot has a value that a person would pick with no branch in mind.
func (s *Source) Ordinary(slot Slot) bool {
	v, h := slot.Value, hintFor(slot.Name)
	switch Edge(v) {
	case Negative:
		return h == noHint && v.Text == "-1"
	case Zero, Empty:
		return !slices.Contains(formal, h) && h != hintFor("id")
	}
	if !isText(v) || v.Type == nil {
		return !v.OffType && !s.isAbsurd(slot) && !Hollow(slot.Name, v)
	}
	// The code's own constants are mostly messages and keys, and no inputs.
	suits := slices.ContainsFunc(slices.Concat(v.Type.Samples, s.Shown(slot.Name)), func(sample plan.Value) bool { return sample.Text == v.Text })
	fitting := s.fitting(slot.Name)
	isGeneral := slices.Contains(generalStrings, v.Text) && (IsVague(slot.Name) || h == hintFor("text"))
	return suits || isGeneral || slices.Contains(fitting, v.Text) || v.Type.Kind == plan.Literal
}

func (s *Source) isAbsurd(slot Slot) bool {
	n, isNumber := slot.Value.Numeric()
	if (isNumber || slot.Value.Kind == plan.Bool) && slot.Guessed && strings.HasSuffix(slot.Path, "[]") {
		if h := hintFor(slot.Name); h.strings != nil && h.numbers == nil && !IsVague(slot.Name) {
			// The name of the list says that it holds texts.
			return true
		}
	}
	size := math.Abs(n)
	switch {
	case !isNumber || s.familiar[slot.Value.Text]:
		return false
	case math.IsNaN(n) || math.IsInf(n, 0):
		return !s.nonFinite
	case size <= smallestBound:
		return false
	}
	words := Words(slot.Name)
	if len(words) == 0 {
		return false
	}
	if bound, ok := greatest[words[len(words)-1]]; ok {
		return size > bound && !s.isBesideConstant(slot.Value)
	}
	h := hintFor(slot.Name)
	return size >= limits.LargeNumber && size > limits.NearConstant*s.largest && h.numbers != nil && !slices.Contains(unbounded, h)
}

// smallestBound is the least of the greatest, which spares most numbers the look at their names.
const smallestBound = 13

func (s *Source) isBesideConstant(v plan.Value) bool {
	return s.familiar[Shifted(v, 1).Text] || s.familiar[Shifted(v, -1).Text]
}

func (s *Source) isUnprintable(v plan.Value) bool {
	return v.Kind == plan.String && strings.ContainsFunc(v.Text, func(r rune) bool {
		return !unicode.IsPrint(r) && !unicode.IsSpace(r) && !s.familiar[string(r)]
	})
}

// Misfits counts the texts of a plan that do not suit their places, or are there to be refused.
func (s *Source) Misfits(p plan.Plan) int {
	return len(slices.DeleteFunc(s.Slots(p), func(slot Slot) bool {
		return slot.Step > p.Focus || !s.isMisfit(slot) && !slices.Contains(malformed, slot.Value.Text)
	}))
}

// isMisfit reports whether a slot whose name calls for a form, or has its values in the project, holds a value that was meant for any name.
func (s *Source) isMisfit(slot Slot) bool {
	v, h := slot.Value, hintFor(slot.Name)
	n, isNumber := v.Numeric()
	switch {
	case isNumber && slices.Contains(coded, h):
		return !slices.Contains(h.numbers, n) && slices.Contains(generalNumbers, n) && !s.Familiar(v)
	case v.Kind != plan.String || v.Text == "" || v.Type == nil:
		return false
	case slices.Contains(formal, h):
		return !s.Ordinary(slot) && variedRun(v.Text, h.strings) == ""
	case slices.Contains(generalStrings, v.Text):
		return !IsVague(slot.Name) && h != noHint && !s.Ordinary(slot)
	}
	return s.isPlaceholderForKnown(slot)
}

// isPlaceholderForKnown reports whether a slot holds a placeholder, though the project shows enough real values for it.
func (s *Source) isPlaceholderForKnown(slot Slot) bool {
	isMadeUp := strings.HasPrefix(slot.Value.Text, "test-") || strings.HasPrefix(slot.Value.Text, "other-")
	if !isMadeUp || !slices.Contains(placeholders(slot.Name), slot.Value.Text) {
		return false
	}
	known := slices.DeleteFunc(s.Shown(slot.Name), func(v plan.Value) bool { return v.Kind != plan.String })
	return len(known) > slot.nth && !slices.ContainsFunc(known, func(v plan.Value) bool { return v.Text == slot.Value.Text })
}

// Familiar reports whether the code in reach spells a text out.
func (s *Source) Familiar(v plan.Value) bool {
	for scope := range s.scopes {
		if (plan.Value{Items: s.vocabulary[scope]}).Any(func(constant plan.Value) bool { return constant.Text == v.Text }) {
			return true
		}
	}
	return false
}
