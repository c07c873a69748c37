package secrets

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// telltale is the number of a made-up word's characters that no text holds by chance.
	telltale = 6
	// shortestMasked keeps values such as a port's number from blotting out line numbers.
	shortestMasked = 5
	blot           = "***"
)

var word = regexp.MustCompile(`[\pL\pN]+`)

// mask knows the secrets and their decoys.
type mask struct {
	// whole has the values to blot out, under their first characters.
	whole map[string][]string
	// decoys marks those of them that are made up.
	decoys map[string]bool
	// parts has each telltale stretch of the made-up words, in lower case.
	parts map[string]bool
}

func newMask() mask {
	return mask{whole: map[string][]string{}, decoys: map[string]bool{}, parts: map[string]bool{}}
}

func (m *mask) add(value, decoy string, madeUp []string, public bool) {
	if len(madeUp) == 0 {
		return
	}
	m.addWhole(decoy)
	m.decoys[decoy] = true
	if !public {
		m.addWhole(value)
	}
	for _, text := range madeUp {
		m.addParts(text)
	}
}

func (m *mask) addParts(madeUp string) {
	madeUp = strings.ToLower(madeUp)
	for i := 0; i+telltale <= len(madeUp); i++ {
		// A number may well be someone's limit or id.
		if part := madeUp[i : i+telltale]; strings.Trim(part, "0123456789") != "" {
			m.parts[part] = true
		}
	}
}

func (m *mask) addWhole(value string) {
	if len(value) < shortestMasked {
		return
	}
	values := append(m.whole[value[:shortestMasked]], value)
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	m.whole[value[:shortestMasked]] = values
}

// wholeAt returns the length of the longest value that a text starts with, or 0.
func (m *mask) wholeAt(text string) int {
	for _, value := range m.whole[text[:min(len(text), shortestMasked)]] {
		if strings.HasPrefix(text, value) {
			return len(value)
		}
	}
	return 0
}

func (m *mask) hasPart(text string) bool {
	text = strings.ToLower(text)
	for i := 0; i+telltale <= len(text); i++ {
		if m.parts[text[i:i+telltale]] {
			return true
		}
	}
	return false
}

// HasDecoy reports whether a text holds a decoy, or a telltale part of one.
func (s *Set) HasDecoy(text string) bool {
	if s == nil {
		return false
	}
	for i := range len(text) {
		if n := s.mask.wholeAt(text[i:]); n > 0 && s.mask.decoys[text[i:i+n]] {
			return true
		}
	}
	return s.mask.hasPart(text)
}

// Mask blots the secrets and their decoys out of a message.
func (s *Set) Mask(text string) string {
	if s == nil {
		return text
	}
	var out strings.Builder
	for text != "" {
		if n := s.mask.wholeAt(text); n > 0 {
			out.WriteString(blot)
			text = text[n:]
			continue
		}
		out.WriteByte(text[0])
		text = text[1:]
	}
	return word.ReplaceAllStringFunc(out.String(), func(w string) string {
		if s.mask.hasPart(w) {
			return blot
		}
		return w
	})
}
