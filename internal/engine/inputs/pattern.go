package inputs

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// pattern returns the parsed form of a Regex value of any of the languages, or nil. It reads
// leniently: a string made from it is only a good guess, which the worker then judges.
func (l *Library) pattern(v plan.Value) *syntax.Regexp {
	key := v.Name + "/" + v.Text
	if _, parsed := l.patterns[key]; !parsed {
		l.patterns[key], _ = syntax.Parse(toGoSyntax(v.Text, strings.Contains(v.Name, "x")), syntax.Perl)
	}
	return l.patterns[key]
}

var (
	inlineFlags   = regexp.MustCompile(`^\(\?([aiLmsux]+)\)`)
	groupOpening  = regexp.MustCompile(`^\(\?(?:P?<\w+>|>|[a-zA-Z-]*:)`)
	droppedGroup  = regexp.MustCompile(`^\(\?(?:<?!|#|P=)`)
	assertedGroup = regexp.MustCompile(`^\(\?<?=`)
	unicodeEscape = regexp.MustCompile(`^\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8}))`)
	repeatCount   = regexp.MustCompile(`^\{(\d*)(,?)(\d*)\}`)
)

// toGoSyntax rewrites or drops what Go's syntax lacks: look-arounds, back
// references, possessive repeats, large counts and verbose layout.
func toGoSyntax(text string, verbose bool) string {
	if m := inlineFlags.FindStringSubmatch(text); m != nil {
		text, verbose = text[len(m[0]):], verbose || strings.Contains(m[1], "x")
	}
	var out strings.Builder
	inClass, afterRepeat := false, false
	for text != "" {
		piece, size := text[:1], 1
		switch c := text[0]; {
		case c == '\\':
			piece, size = goEscape(text, inClass)
		case inClass:
			inClass = c != ']'
		case strings.HasPrefix(text, "[^]"):
			piece, size = ".", 3
		case c == '[':
			inClass = true
		case verbose && c == '#':
			piece, size = "", strings.IndexByte(text+"\n", '\n')
		case verbose && strings.ContainsRune(" \t\r\n", rune(c)), afterRepeat && c == '+':
			piece = ""
		case droppedGroup.MatchString(text):
			piece, size = "(?:)", groupEnd(text)
		case assertedGroup.MatchString(text):
			// What must stand beside the match may as well be written out.
			end := groupEnd(text)
			inner := strings.TrimSuffix(text[len(assertedGroup.FindString(text)):end], ")")
			piece, size = "(?:"+toGoSyntax(inner, verbose)+")?", end
		case groupOpening.MatchString(text):
			piece, size = "(", len(groupOpening.FindString(text))
		case repeatCount.MatchString(text):
			m := repeatCount.FindStringSubmatch(text)
			piece, size = "{"+max("0", m[1])+m[2]+m[3]+"}", len(m[0])
			if len(m[3]) > 1 {
				piece = "{" + max("0", m[1]) + ",}"
			}
		}
		afterRepeat = !inClass && text[0] != '\\' && piece != "" && strings.ContainsAny(piece[len(piece)-1:], "*+?}")
		out.WriteString(piece)
		text = text[size:]
	}
	return out.String()
}

func goEscape(text string, inClass bool) (piece string, size int) {
	if len(text) < 2 {
		return "", 1
	}
	if m := unicodeEscape.FindStringSubmatch(text); m != nil {
		return `\x{` + m[1] + m[2] + m[3] + `}`, len(m[0])
	}
	switch c := text[1]; {
	case c == 'Z':
		return `\z`, 2
	case c >= '1' && c <= '9' && !inClass:
		return "(?:)", 2
	case c == 'c' && len(text) > 2:
		return fmt.Sprintf(`\x%02x`, text[2]%32), 3
	case c == 'b' && inClass:
		return "", 2
	case c >= 0x80:
		return "", 1
	}
	return text[:2], 2
}

// groupEnd returns the offset after the group that text starts with.
func groupEnd(text string) int {
	depth, inClass := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case inClass:
			inClass = c != ']'
		case c == '[':
			inClass = true
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// matching returns a string that is likely to match a Regex value.
func (s *Source) matching(v plan.Value) (string, bool) {
	p := s.pattern(v)
	if p == nil {
		return "", false
	}
	var out strings.Builder
	s.writeMatch(&out, p, pick(s, limits.RepeatChances))
	return out.String(), out.Len() <= limits.Length
}

func (s *Source) writeMatch(out *strings.Builder, re *syntax.Regexp, repeatChance int) {
	least, most := 1, 1
	switch re.Op {
	case syntax.OpLiteral:
		text := string(re.Rune)
		if re.Flags&syntax.FoldCase != 0 {
			text = strings.ToLower(text)
		}
		out.WriteString(text)
	case syntax.OpCharClass:
		out.WriteString(s.inClass(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte(pick(s, []byte("abc123")))
	case syntax.OpAlternate:
		s.writeMatch(out, pick(s, re.Sub), repeatChance)
		return
	case syntax.OpStar:
		least, most = 0, limits.PatternRepeats
	case syntax.OpPlus:
		most = limits.PatternRepeats
	case syntax.OpQuest:
		least = 0
	case syntax.OpRepeat:
		if least, most = re.Min, re.Max; most < 0 {
			most = least + limits.OpenRepeats
		}
	}
	if least == 0 && len(re.Sub) == 1 && isSpace(re.Sub[0]) {
		repeatChance /= limits.SpaceDivisor
	}
	for n := 0; n < least || n < most && s.chance(repeatChance>>(n-least)); n++ {
		for _, sub := range re.Sub {
			if out.Len() <= limits.Length {
				s.writeMatch(out, sub, repeatChance)
			}
		}
	}
}

func isSpace(re *syntax.Regexp) bool {
	return re.Op == syntax.OpCharClass && len(re.Rune) > 0 && re.Rune[len(re.Rune)-1] == ' '
}

// inClass picks a member of a character class, mostly a plain one.
func (s *Source) inClass(ranges []rune) string {
	if len(ranges) == 0 {
		return ""
	}
	plainSets := []string{"abc123", "ABC0 -.", "abcxyz0123456789ABCXYZ -._+"}
	if s.chance(limits.WideClassChance) {
		plainSets = plainSets[2:]
	}
	for _, set := range plainSets {
		var members []rune
		for _, r := range set {
			for i := 0; i < len(ranges); i += 2 {
				if r >= ranges[i] && r <= ranges[i+1] {
					members = append(members, r)
				}
			}
		}
		if len(members) > 0 && s.chance(limits.PlainClassChance) {
			return string(pick(s, members))
		}
	}
	i := 2 * s.Intn(len(ranges)/2)
	low := min(max(ranges[i], ' '), ranges[i+1])
	return string(low + rune(s.Intn(int(min(ranges[i+1]-low, limits.ClassSpan))+1)))
}
