package english

import "strings"

// A puts the indefinite article before a noun. Most of those in code that begin with a u sound as "user" does.
func A(noun string) string {
	if noun != "" && strings.ContainsRune("aeio", rune(noun[0])) || strings.HasPrefix(noun, "up") {
		return "an " + noun
	}
	return "a " + noun
}

// Plural returns that of a regular noun, which is spelled as a verb's third person is.
func Plural(noun string) string { return ThirdPerson(noun) }
