package naming

import (
	"regexp"
	"strings"
)

// returns is the verb of an outcome that gives the result.
const returns = "returns"

// Edit replaces a range of bytes in a name.
type Edit struct {
	Start, End int
	Text       string
}

var (
	// plainText needs no escaping in any title.
	plainText = regexp.MustCompile(`^[\w .,:/+-]+$`)
	// loosely lets a pattern match however a title escapes its quotes, or a runner spells its spaces.
	loosely = strings.NewReplacer(" ", "[ _]", `"`, anyQuote, "'", anyQuote)
)

const anyQuote = `\\?["']`

// Restate returns the edit that keeps a name such as "returns 5 for ..." true of another
// result. The name may be as a runner reports it, or as it is written, with escapes.
func Restate(name, before, after string) (Edit, bool) {
	old, wasQuoted := unquoted(before)
	value := "(" + loosely.Replace(regexp.QuoteMeta(strings.ToValidUTF8(old, ""))) + ")"
	if wasQuoted {
		value = anyQuote + value + anyQuote
	}
	at := regexp.MustCompile(`(?i)` + returns + `([ _])(` + value + `)(?:[ _"'(]|$)`).FindStringSubmatchIndex(name)
	if at == nil {
		return Edit{}, false
	}
	edit := Edit{at[4], at[5], "the expected value"}
	now, isQuoted := unquoted(after)
	if isQuoted == wasQuoted && len(after) <= maxLiteral && plainText.MatchString(now) {
		edit = Edit{at[6], at[7], now}
	}
	space := name[at[2]:at[3]]
	edit.Text = strings.ReplaceAll(edit.Text, " ", space)
	return edit, true
}

func unquoted(literal string) (text string, wasQuoted bool) {
	if len(literal) >= 2 && strings.ContainsAny(literal[:1], `"'`) {
		return literal[1 : len(literal)-1], true
	}
	return literal, false
}
