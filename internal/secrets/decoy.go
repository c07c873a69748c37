package secrets

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode"
)

var (
	// piece matches what a value is made of. Its groups, an escaped letter and a word,
	// are replaced. The rest keeps it well-formed: schemes, other escapes, references
	// to variables, and the frame of a PEM block.
	piece = regexp.MustCompile(`\b[a-z][a-z\d+]{1,24}://|(\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|%[89A-Fa-f][[:xdigit:]])|\\.|%[[:xdigit:]]{2}|\$\{\w+|&\w{2,4};|` +
		`-----[A-Z ]+-----|\b(?i:true|false|null|none)\b|([\pL\pN]+)`)
	// switchWord matches a value that is no secret, and would not parse as anything else.
	switchWord = regexp.MustCompile(`^(?i:yes|no|on|off|[01])?$`)
	// fixedLength matches hexadecimal and padded base64, which a decoder may check for length.
	fixedLength = regexp.MustCompile(`^[[:xdigit:]-]+$|^[\w+/-]{32,}$|=$`)
	endsInWord  = regexp.MustCompile(`[A-Za-z]\d*$`)
	hexWord     = regexp.MustCompile(`^[[:xdigit:]]+$`)
)

// disguise returns a value of the same form with other letters and digits, and
// the words that it made up. It takes nothing from the original but that form.
func disguise(value string, random *rand.Rand) (decoy string, words []string) {
	var out strings.Builder
	at := 0
	for _, match := range piece.FindAllStringSubmatchIndex(value, -1) {
		out.WriteString(value[at:match[0]])
		text := value[match[0]:match[1]]
		if match[2] >= 0 {
			text = otherEscape(text, random)
		} else if match[4] >= 0 {
			text = otherWord(text, random)
			words = append(words, text)
		}
		out.WriteString(text)
		at = match[1]
	}
	return out.String() + value[at:], words
}

// otherEscape spells some small letter in the notation of an escape.
func otherEscape(escape string, random *rand.Rand) string {
	notation := strings.TrimRight(escape, "0123456789abcdefABCDEF")
	return fmt.Sprintf("%s%0*x", notation, len(escape)-len(notation), 'a'+random.IntN('z'-'a'))
}

func otherWord(word string, random *rand.Rand) string {
	pick := func(choices string) rune { return rune(choices[random.IntN(len(choices))]) }
	// No vowels, so that no real word comes of it.
	letters := "bcdfghjklmnpqrstvwxz"
	if hexWord.MatchString(word) {
		letters = "abcdef"
	}
	chars := []rune(word)
	for i, c := range chars {
		switch {
		case unicode.IsUpper(c):
			chars[i] = unicode.ToUpper(pick(letters))
		case !unicode.IsDigit(c):
			chars[i] = pick(letters)
		case i > 0:
			chars[i] = pick("0123456789")
		case len(chars) > 2:
			chars[i] = '1' // A port or a part of an address stays in range.
		default:
			chars[i] = pick("23456789")
		}
	}
	return string(chars)
}

// lengthened returns a decoy with more letters where its form allows, so that
// what depends on a secret's length differs between two decoys.
func lengthened(decoy string) string {
	if fixedLength.MatchString(decoy) || !endsInWord.MatchString(decoy) {
		return decoy
	}
	return decoy + "qzxv"
}
