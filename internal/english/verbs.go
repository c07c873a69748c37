package english

import "regexp"

var (
	endsInHiss       = regexp.MustCompile(`(s|sh|ch|x|o)$`)
	endsInConsonantY = regexp.MustCompile(`[^aeiou]y$`)
)

// ThirdPerson turns a regular verb such as "copy" into "copies".
func ThirdPerson(verb string) string {
	switch {
	case endsInHiss.MatchString(verb):
		return verb + "es"
	case endsInConsonantY.MatchString(verb):
		return verb[:len(verb)-1] + "ies"
	}
	return verb + "s"
}
