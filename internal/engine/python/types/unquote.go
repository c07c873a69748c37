package types

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/engine/plan"
)

var escapeSequence = regexp.MustCompile(`(?s)\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{1,3}|.)`)

// Unquote reads a string or bytes literal. It refuses f-strings and named characters.
func Unquote(literal string) (plan.Value, bool) {
	start := strings.IndexAny(literal, `"'`)
	if start < 0 || len(literal) < start+2 {
		return plan.Value{}, false
	}
	prefix, body := strings.ToLower(literal[:start]), literal[start:]
	marks := 1
	if len(body) >= 6 && body[:3] == strings.Repeat(body[:1], 3) {
		marks = 3
	}
	v, ok := plan.Str(body[marks:len(body)-marks]), !strings.ContainsAny(prefix, "ft")
	if strings.Contains(prefix, "b") {
		v.Kind = plan.Bytes
	}
	if strings.Contains(prefix, "r") {
		return v, ok
	}
	v.Text = escapeSequence.ReplaceAllStringFunc(v.Text, func(escape string) string {
		code, base := escape[2:], 16
		switch index := strings.IndexByte("abfnrtv\\'\"\n", escape[1]); {
		case index >= 0:
			return []string{"\a", "\b", "\f", "\n", "\r", "\t", "\v", `\`, "'", `"`, ""}[index]
		case escape[1] >= '0' && escape[1] <= '7':
			code, base = escape[1:], 8
		case code == "" || v.Kind == plan.Bytes && escape[1] != 'x':
			ok = ok && escape[1] != 'N'
			return escape
		}
		n, err := strconv.ParseInt(code, base, 32)
		ok = ok && err == nil && utf8.ValidRune(rune(n))
		return string(rune(n))
	})
	return v, ok
}
