package inputs

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Shrinking leaves of a text just the signs that a goal needs, such as " a" or "#c". A person puts those
// signs into an ordinary text, the stock, and so does grafting.

var (
	// fillers are the words that the search makes up where any will do, beside single letters.
	fillers = []string{"abc", "ABC", "Hello", "hello", "world"}
	// hasWord matches a text that is enough to be a stock.
	hasWord = regexp.MustCompile(`[\pL\d][\pL\d.]+[\pL\d]`)
	// standIns take their places, or numerals where the code reads numbers.
	standIns = []string{"foo", "bar", "baz"}
	numerals = []string{"3", "12", "5"}
)

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isFiller also takes in letters that spell nothing known, as chance and shrinking leave them.
func (s *Source) isFiller(run string) bool {
	first, _ := utf8.DecodeRuneInString(run)
	return unicode.IsLetter(first) && (!s.familiar[run] || strings.Trim(run, string(first)) == "" || slices.Contains(fillers, run))
}

// isScant reports whether a text has signs, and no word or number beside fillers and the code's own keywords.
// One that the code spells out whole is scant only if it is all signs.
func (s *Source) isScant(text string) bool {
	runs := splitRuns(text)
	isSign := func(run string) bool { return !strings.ContainsFunc(run, isAlphanumeric) }
	isOrdinary := func(run string) bool {
		return !isSign(run) && (s.familiar[text] || !s.isFiller(run) && !s.keywords[run])
	}
	return slices.ContainsFunc(runs, isSign) && !slices.ContainsFunc(runs, isOrdinary)
}

// stocks returns the ordinary texts of a slot: the happy path's, and the first that its name calls for.
func (s *Source) stocks(p plan.Plan, slot Slot) (texts []string) {
	values := s.usual[addressOf(p, slot)]
	samples := s.samplesFor(slot.Name, slot.Value.Type)
	isStock := func(v plan.Value) bool { return isText(v) && hasWord.MatchString(v.Text) }
	if at := slices.IndexFunc(samples, isStock); at >= 0 && (s.usual == nil || !slices.Contains(generalStrings, samples[at].Text)) {
		values = append(slices.Clip(values), samples[at])
	}
	for _, v := range values {
		if isStock(v) && !slices.Contains(texts, v.Text) {
			texts = append(texts, v.Text)
		}
	}
	return texts
}

// Grafted returns plans in which the signs of one scant text stand in an ordinary one, or a text of a certain form is more like an ordinary one.
func (s *Source) Grafted(p plan.Plan) (plans []plan.Plan) {
	for _, slot := range s.Slots(p) {
		v := slot.Value
		if !isText(v) || v.Type == nil || v.OffType || s.isUsual(p, slot) {
			continue
		}
		texts := variants(v.Text, s.stocks(p, slot))
		texts = texts[:min(len(texts), limits.Variants)]
		if s.isScant(v.Text) {
			texts = append(texts, s.grafts(v.Text, s.stocks(p, slot))...)
		}
		if slices.Contains(formal, hintFor(slot.Name)) && !s.Ordinary(slot) {
			texts = append(texts, splices(v.Text, s.stocks(p, slot))...)
		}
		for _, text := range texts {
			plans = s.appendWith(plans, slot, withText(v, text))
		}
	}
	return plans
}

func (s *Source) grafts(scant string, stocks []string) (texts []string) {
	runs, worded := splitRuns(scant), splitRuns(scant)
	var gaps []int
	for i, run := range runs {
		if s.isFiller(run) {
			worded[i], gaps = standIns[len(gaps)%len(standIns)], append(gaps, i)
		}
	}
	for _, stock := range stocks {
		for _, i := range gaps[:min(len(gaps), len(standIns))] {
			texts = append(texts, join(replaced(worded, i, stock)), join(replaced(runs, i, stock)))
		}
		texts = append(texts, apart(stock, scant), apart(scant, stock), apart(apart(stock, scant), standIns[0]), apart(join(runs[1:]), stock))
	}
	return append(texts, join(worded), s.numbered(runs))
}

// numbered returns a scant text with numbers for its fillers, and on each side of a lone sign.
func (s *Source) numbered(runs []string) string {
	if len(runs) == 1 {
		return numerals[0] + runs[0] + numerals[1]
	}
	runs, count := slices.Clone(runs), 0
	for i, run := range runs {
		if s.isFiller(run) {
			runs[i], count = numerals[count%len(numerals)], count+1
		}
	}
	return join(runs)
}

// splices returns texts that are a stock up to one of a text's signs, and that text from there on.
func splices(text string, stocks []string) (texts []string) {
	for _, stock := range stocks {
		for i, sign := range text {
			if isAlphanumeric(sign) {
				continue
			}
			head, _, _ := strings.Cut(stock, string(sign))
			if 2*len(head) >= len(stock) {
				texts = append(texts, head+text[i:])
			}
		}
	}
	return texts
}

// apart joins two texts, with a space where their words would run together.
func apart(head, tail string) string {
	last, _ := utf8.DecodeLastRuneInString(head)
	first, _ := utf8.DecodeRuneInString(tail)
	if isAlphanumeric(last) && isAlphanumeric(first) {
		return head + " " + tail
	}
	return head + tail
}

// graftCost prices a made-up text. Its stock reads as one word, as the reader has seen it.
func (s *Source) graftCost(p plan.Plan, slot Slot) float64 {
	text := slot.Value.Text
	cost := s.textCost(text)
	if s.isScant(text) {
		cost += limits.ScantPrice
	}
	if slot.Value.Type == nil {
		return cost
	}
	stocks := s.stocks(p, slot)
	if run := variedRun(text, stocks); run != "" {
		cost = min(cost, limits.VariantPrice+limits.VariedRunWeight*s.textCost(run))
	}
	for _, stock := range stocks {
		if head, tail, found := strings.Cut(text, stock); found && text != stock && apart(apart(head, stock), tail) == text {
			cost = min(cost, s.textCost(head+standIns[0]+tail))
		}
		if tail, isSplice := splicedTail(text, stock); isSplice && slices.Contains(formal, hintFor(slot.Name)) {
			cost = min(cost, limits.FamiliarWordPrice+s.textCost(tail))
		}
	}
	return cost
}

// splicedTail returns what a text has from the last sign that it shares with a stock, if most of the stock comes before that.
func splicedTail(text, stock string) (string, bool) {
	shared := 0
	for shared < min(len(text), len(stock)) && text[shared] == stock[shared] {
		shared++
	}
	if shared < len(stock) {
		shared = strings.LastIndexFunc(text[:shared], func(r rune) bool { return !isAlphanumeric(r) })
	}
	return text[max(shared, 0):], 2*shared >= len(stock) && shared < len(text)
}
