package printer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// field is the expression that an f-string has for a place, such as plan.TempFolder.
type field struct{ place, expression string }

// spans reports whether a cut at an offset would fall inside the place.
func (f field) spans(text string, offset int) bool {
	return strings.Contains(text[max(0, offset-len(f.place)+1):min(len(text), offset+len(f.place)-1)], f.place)
}

// quoter writes string literals with a preferred quote.
type quoter byte

// pick returns the quote that needs fewer escapes.
func (q quoter) pick(text string) string {
	preferred, other := string(q), `'`
	if q == '\'' {
		other = `"`
	}
	if strings.Count(text, preferred) > strings.Count(text, other) {
		return other
	}
	return preferred
}

// quote writes text with a prefix of "", "b" or "r". Fields in it make an f-string.
func (q quoter) quote(prefix, text string, fields ...field) string {
	mark := q.pick(text)
	if prefix == "r" {
		// A raw string cannot hold its own quote, or end in a lone backslash.
		plain := !strings.ContainsFunc(text, func(r rune) bool { return !isVisible(r) })
		if slashes := len(text) - len(strings.TrimRight(text, `\`)); plain && !strings.Contains(text, mark) && slashes%2 == 0 {
			return "r" + mark + text + mark
		}
		prefix = ""
	}
	if slices.ContainsFunc(fields, func(f field) bool { return strings.Contains(text, f.place) }) {
		pairs := []string{"{", "{{", "}", "}}"}
		for _, f := range fields {
			pairs = append(pairs, f.place, "{"+f.expression+"}")
		}
		prefix, text = "f", strings.NewReplacer(pairs...).Replace(text)
	}
	return enclosed(prefix, text, mark)
}

// counted writes an f-string that ends in a variable.
func (q quoter) counted(text, variable string) string {
	return enclosed("f", strings.NewReplacer("{", "{{", "}", "}}").Replace(text)+"{"+variable+"}", q.pick(text))
}

func enclosed(prefix, text, mark string) string {
	var b strings.Builder
	for _, r := range text {
		switch index := strings.IndexRune("\n\r\t\\", r); {
		case index >= 0:
			b.WriteString([]string{`\n`, `\r`, `\t`, `\\`}[index])
		case string(r) == mark:
			b.WriteString(`\` + mark)
		case isVisible(r) && (prefix != "b" || r < utf8.RuneSelf):
			b.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(&b, `\x%02x`, r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return prefix + mark + b.String() + mark
}

func isVisible(r rune) bool { return unicode.IsPrint(r) && !unicode.IsMark(r) }

// text returns a string literal that is split into several if it is too long.
func (q quoter) text(prefix, text string, fields ...field) expr {
	e := atom(q.quote(prefix, text, fields...))
	if prefix != "b" {
		e.shown = &text
	}
	if len(text) > 8 {
		e.split = func(width int) []string { return q.pieces(prefix, text, max(width, 20), fields...) }
	}
	return e
}

// pieces cuts text after line ends, or else after spaces, or else anywhere.
func (q quoter) pieces(prefix, text string, width int, fields ...field) []string {
	var pieces []string
	for columns(q.quote(prefix, text, fields...)) > width {
		cut, space := 0, 0
		for i := range text {
			if slices.ContainsFunc(fields, func(f field) bool { return f.spans(text, i) }) {
				continue
			}
			if columns(q.quote(prefix, text[:i], fields...)) > width {
				break
			}
			if i > 0 && text[i-1] != '\\' || cut == 0 {
				cut = i
			}
			if i > 0 && (text[i-1] == ' ' || text[i-1] == '\n') {
				space = i
			}
			if i > 0 && text[i-1] == '\n' {
				break
			}
		}
		if cut == 0 {
			break // One field is wider than the line.
		}
		if space > 0 && (space == cut || space > cut/2) {
			cut = space
		}
		pieces, text = append(pieces, q.quote(prefix, text[:cut], fields...)), text[cut:]
	}
	return append(pieces, q.quote(prefix, text, fields...))
}

var regexSpecial = regexp.MustCompile(`[\\.+*?()|\[\]{}^$]`)

// pattern returns a regular expression that matches a whole message.
func (q quoter) pattern(message string) expr {
	escaped := regexSpecial.ReplaceAllString(message, `\$0`)
	return q.text("r", "^"+strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`).Replace(escaped)+"$")
}

// inside returns an expression as an f-string can hold it before Python 3.12.
func (q quoter) inside(expression string) string {
	return strings.ReplaceAll(expression, string(q), q.pick(string(q)))
}
