package inputs

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

var (
	separators = []string{" ", " ", ",", ".", "-", "_", "/", ":", "\n", "=", "+"}
	oddPieces  = []string{"\t", "\r\n", "\r", "\"", "'", "\\", "(", ")", "[", "]", "{", "}", "<", ">", "*", "%", "#", "@", "!", "?", "&", "|", ";", "é", "😀", "\x00", "0", "00", "A", "Z", "z", "9"}
	shortWords = []string{"a", "b", "abc", "hello", "Hello", "ABC", "x", "1", "2", "0", "10", "42"}
)

// splitRuns cuts text into runs of letters, runs of digits, and single other characters.
func splitRuns(text string) []string {
	var runs []string
	start, last := 0, 0
	for i, r := range text {
		class := 0
		if unicode.IsLetter(r) {
			class = 1
		} else if unicode.IsDigit(r) {
			class = 2
		}
		if i > 0 && (class == 0 || class != last) {
			runs, start = append(runs, text[start:i]), i
		}
		last = class
	}
	if start < len(text) {
		runs = append(runs, text[start:])
	}
	return runs
}

// token returns a piece of text that the code may be looking for.
func (s *Source) token() string {
	roll := s.Intn(100)
	switch {
	case roll < limits.TokenConstant && len(s.dict.strings) > 0:
		// Of two, the shorter: long constants are mostly messages.
		a, b := pick(s, s.dict.strings).Text, pick(s, s.dict.strings).Text
		if len(b) < len(a) && len(a) > limits.ShortToken {
			return b
		}
		return a
	case roll < limits.TokenMatch && len(s.dict.patterns) > 0:
		if text, ok := s.matching(pick(s, s.dict.patterns)); ok {
			return text
		}
	case roll < limits.TokenNumber && len(s.dict.numbers) > 0:
		v := pick(s, s.dict.numbers)
		if n, _ := v.Numeric(); n >= '\t' && n <= '~' && s.chance(limits.CharacterChance) {
			return string(rune(n))
		}
		return v.Text
	case roll < limits.TokenSeparator:
		return pick(s, separators)
	case roll < limits.TokenOdd:
		return pick(s, oddPieces)
	}
	return pick(s, shortWords)
}

func (s *Source) randomText(t *plan.Type, at place) string {
	roll := s.Intn(100)
	switch {
	case roll < limits.TextMatch && len(s.dict.patterns) > 0:
		if text, ok := s.matching(pick(s, s.dict.patterns)); ok {
			return text
		}
	case roll < limits.TextResult && len(s.results.strings) > 0:
		return pick(s, s.results.strings).Text
	case roll < limits.TextToken:
		return s.token()
	case roll < limits.TextJoined:
		glue := pick(s, []string{"", "", " ", s.token()})
		parts := make([]string, s.within(limits.JoinedTokens))
		for i := range parts {
			parts[i] = s.token()
		}
		return strings.Join(parts, glue)
	case roll < limits.TextJSON:
		return s.randomJSON()
	case roll < limits.TextEmpty:
		return ""
	}
	samples := s.samplesFor(at.name, t)
	if len(samples) == 0 {
		return s.token()
	}
	return samples[min(s.Intn(len(samples)), s.Intn(len(samples)))].Text
}

func (s *Source) randomJSON() string {
	object := map[string]any{}
	for range s.within(limits.JSONMembers) {
		object[s.token()] = pick(s, []any{"hello", s.token(), 3, true, []any{}, []any{"a"}, map[string]any{}})
	}
	text, _ := json.Marshal(object)
	return string(text)
}

func (s *Source) varyText(text string) string {
	runs := splitRuns(text)
	if len(runs) == 0 {
		return s.token()
	}
	i := s.Intn(len(runs))
	j := min(len(runs), i+s.within(limits.EditedRuns))
	roll := s.Intn(limits.RunsRoll)
	switch {
	case roll < limits.RunsInsert:
		runs = slices.Insert(runs, s.Intn(len(runs)+1), s.token())
	case roll < limits.RunsReplace:
		runs[i] = s.token()
	case roll < limits.RunsAppend:
		runs = append(runs, s.token())
	case roll < limits.RunsExtend:
		runs = append(runs, s.token(), pick(s, shortWords))
	case roll < limits.RunsPrepend:
		runs = slices.Insert(runs, 0, s.token())
	case roll < limits.RunsDrop:
		runs = without(runs, i, j)
	case roll < limits.RunsRepeat:
		runs = slices.Insert(runs, j, runs[i:j]...)
	case roll < limits.RunsTruncate:
		runs = runs[:i]
	case roll < limits.RunsDouble:
		glue := pick(s, []string{s.token(), " " + s.token() + " ", pick(s, separators)})
		runs = append(runs, glue, text)
	case roll < limits.RunsEnclose:
		runs = slices.Insert(slices.Insert(runs, j, s.token()), i, s.token())
	case roll < limits.RunsCharacter:
		chars := []rune(text)
		k := s.Intn(len(chars))
		return string(chars[:k]) + pick(s, []string{"", s.token(), string(chars[k] + 1)}) + string(chars[k+s.Intn(2):])
	default:
		runs[i] = s.varyRun(runs[i])
	}
	return strings.Join(runs, "")
}

// varyRun changes a number or a word, and keeps the text's structure.
func (s *Source) varyRun(run string) string {
	if n, err := strconv.Atoi(run); err == nil {
		return pick(s, []string{"0", "0", "1", strconv.Itoa(n + 1), strconv.Itoa(max(n-1, 0)), "0" + run, run + "0", "x", s.token()})
	}
	if first := []rune(run)[0]; unicode.IsLetter(first) {
		title := string(unicode.ToUpper(first)) + run[len(string(first)):]
		return pick(s, []string{strings.ToUpper(run), strings.ToLower(run), title, run + "s", pick(s, shortWords), run + s.token()})
	}
	return pick(s, []string{run + run, pick(s, separators), " " + run + " "})
}

// resizeText cuts text to a length in characters, or pads it.
func resizeText(text string, length int) string {
	chars := []rune(text)
	if length <= len(chars) {
		return string(chars[:max(length, 0)])
	}
	// Padding goes inside the first word, which keeps a format such as a@b.c.
	at := max(slices.IndexFunc(chars, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }), 0)
	filler := "a"
	if at < len(chars) && unicode.IsDigit(chars[at]) {
		filler = "1"
	}
	return string(chars[:at]) + strings.Repeat(filler, length-len(chars)) + string(chars[at:])
}
