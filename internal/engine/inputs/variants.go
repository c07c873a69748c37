package inputs

import (
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/plan"
)

// A search finds that "240" is an address of class E. A person writes "240.0.2.1": the usual text, with just
// that word or number changed. Such a text is a variant.

// formSigns give a text a form, as they do to a path, an address, a date or a version.
const formSigns = "./:@"

// hasForm reports whether a text is one whose parts each have their place.
func hasForm(text string) bool {
	isDate := strings.Contains(text, "-") && !strings.ContainsFunc(text, unicode.IsLetter)
	return (isDate || strings.ContainsAny(text, formSigns)) && !strings.ContainsFunc(text, unicode.IsSpace)
}

// isAlike reports whether two runs are both words or both numbers.
func isAlike(a, b string) bool {
	isNumber := func(run string) bool { return strings.ContainsFunc(run, unicode.IsDigit) }
	return strings.ContainsFunc(a, isAlphanumeric) && strings.ContainsFunc(b, isAlphanumeric) && isNumber(a) == isNumber(b)
}

// variants returns those of some stocks that have a word or a number of a text.
func variants(text string, stocks []string) (texts []string) {
	for _, stock := range stocks {
		if !hasForm(stock) {
			continue
		}
		runs := splitRuns(stock)
		for _, run := range splitRuns(text) {
			for i, old := range runs {
				if isAlike(old, run) && !slices.Contains(runs, run) {
					texts = append(texts, join(replaced(runs, i, run)))
				}
			}
		}
	}
	return texts
}

// variedRun returns the one word or number by which a text is a variant of a stock, or "".
func variedRun(text string, stocks []string) string {
	for _, stock := range stocks {
		if !hasForm(stock) {
			continue
		}
		runs, usual := splitRuns(text), splitRuns(stock)
		if len(runs) != len(usual) {
			continue
		}
		for i, run := range runs {
			if run == usual[i] {
				continue
			}
			isStump := len(run) == 1 && unicode.IsLetter(rune(run[0]))
			if isAlike(run, usual[i]) && !isStump && slices.Equal(runs[i+1:], usual[i+1:]) {
				return run
			}
			break
		}
	}
	return ""
}

// withPlainPart returns, for each made-up text that another text of the plan holds, the plan with a plain one in both places.
func (s *Source) withPlainPart(p plan.Plan, slots []Slot) (plans []plan.Plan) {
	for _, slot := range slots {
		part := slot.Value
		holdsIt := func(other Slot) bool {
			return other.Value.Text != part.Text && strings.Contains(other.Value.Text, part.Text)
		}
		if part.Kind != plan.String || part.Type == nil || part.Text == "" || !slices.ContainsFunc(slots, holdsIt) {
			continue
		}
		plain, ok := s.value(part.Type, slot.place())
		if !ok || plain.Kind != plan.String || strings.Contains(plain.Text, part.Text) {
			continue
		}
		plans = append(plans, p.Rewrite(func(v plan.Value) plan.Value {
			if v.Kind == plan.String && v.Type != nil && v.Type.Kind == plan.String && !v.Type.Closed {
				v.Text = strings.ReplaceAll(v.Text, part.Text, plain.Text)
			}
			return v
		}))
	}
	return plans
}

// WithoutTwins returns the plan with other texts and numbers in the first item that a list holds for the second time. It fails if none does.
func (s *Source) WithoutTwins(p plan.Plan) (plan.Plan, bool) {
	slots := s.Slots(p)
	isTwin := func(i int) bool {
		for _, earlier := range slices.Backward(slots[:i]) {
			if earlier.Depth < slots[i].Depth {
				break
			}
			if earlier.Path == slots[i].Path && Same(earlier.Value, slots[i].Value) {
				return strings.HasSuffix(earlier.Path, "[]")
			}
		}
		return false
	}
	for i, item := range slots {
		if item.Depth == 0 || !isTwin(i) {
			continue
		}
		for j := i; j == i || j < len(slots) && slots[j].Depth > item.Depth; j++ {
			slot := s.Slots(p)[j]
			if other, ok := s.unused(p, slot); ok && other.Kind == slot.Value.Kind && (isText(other) || other.Kind == plan.Int) {
				p = slot.set(other)
			}
		}
		return p, true
	}
	return p, false
}
