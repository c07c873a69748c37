package lexicon

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
)

type kind int

const (
	sign kind = iota
	word
	number
	quoted
)

type token struct {
	kind kind
	text string
}

// tokens cuts code of any of the languages roughly into words, literals and signs. A mistake,
// such as a quote inside a regular expression, costs no more than the rest of its line.
func tokens(code, comment string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for code != "" {
			t, size, isToken := next(code, comment)
			code = code[size:]
			if isToken && !yield(t) {
				return
			}
		}
	}
}

func next(code, comment string) (t token, size int, isToken bool) {
	c := code[0]
	switch {
	case c == ' ', c == '\t', c == '\r':
		return t, 1, false
	case strings.HasPrefix(code, comment):
		return t, upTo(code, 0, "\n"), false
	case strings.HasPrefix(code, `"""`), strings.HasPrefix(code, "'''"):
		return t, min(upTo(code, 3, code[:3])+3, len(code)), false
	case comment == "//" && strings.HasPrefix(code, "/*"):
		return t, min(upTo(code, 2, "*/")+2, len(code)), false
	case c == '"', c == '\'', c == '`':
		return literal(code)
	case isDigit(c):
		size = span(code, func(c byte) bool { return isWordPart(c) || c == '.' })
		return token{number, code[:size]}, size, true
	case isWordPart(c):
		size = span(code, isWordPart)
		return token{word, code[:size]}, size, true
	}
	size = max(span(code, func(c byte) bool { return c == ':' || c == '=' }), 1)
	return token{sign, code[:size]}, size, true
}

// literal reads a string. One that is left open, or has an escape which Go does not know, is no token.
func literal(code string) (t token, size int, isToken bool) {
	quote := code[0]
	if quote == '`' {
		end := upTo(code, 1, "`")
		return token{quoted, code[1:end]}, min(end+1, len(code)), true
	}
	var text []rune
	isWhole, rest := true, code[1:]
	for rest != "" && rest[0] != quote && rest[0] != '\n' {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			isWhole, tail = false, rest[min(2, len(rest)):]
		}
		text, rest = append(text, r), tail
	}
	if rest == "" || rest[0] == '\n' {
		return t, len(code) - len(rest), false
	}
	return token{quoted, string(text)}, len(code) - len(rest) + 1, isWhole
}

// upTo returns where end next stands, or the length of the code.
func upTo(code string, from int, end string) int {
	if at := strings.Index(code[from:], end); at >= 0 {
		return from + at
	}
	return len(code)
}

func span(code string, belongs func(byte) bool) int {
	size := 0
	for size < len(code) && belongs(code[size]) {
		size++
	}
	return size
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordPart(c byte) bool {
	return isDigit(c) || c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= 0x80
}

// binding is a literal, and the name that the code gives it, if any.
type binding struct {
	name  string
	value token
}

// bindings returns the literals that stand alone, each with the name that it is assigned to, is
// compared with or is the default of.
func bindings(code, comment string) iter.Seq[binding] {
	return func(yield func(binding) bool) {
		// recent holds the latest tokens, the newest first.
		var recent [6]token
		for t := range tokens(code+"\n", comment) {
			last := recent[0]
			isLiteral := last.kind == quoted || last.kind == number
			endsIt := t.kind == sign && strings.Contains(",)}];{:\n", t.text)
			if isLiteral && endsIt && !yield(binding{nameIn(recent[1:], t), last}) {
				return
			}
			copy(recent[1:], recent[:])
			recent[0] = t
		}
	}
}

var looksUp = regexp.MustCompile(`(?i)get|set|env|pop|default|put|add`)

// nameIn finds the name of a literal among the tokens before it, the nearest first.
func nameIn(before []token, after token) string {
	is := func(i int, text string) bool { return before[i].kind == sign && before[i].text == text }
	switch {
	case is(0, "["):
		// The first item of a list stands for its name.
		before = before[1:]
	case is(0, ",") && before[1].kind == quoted && is(2, "(") && after.text == ")" && looksUp.MatchString(before[3].text):
		// As in get("name", default). The second argument of another call may be a size or a label.
		return before[1].text
	}
	if before[0].kind != sign || strings.Trim(before[0].text, ":=") != "" {
		return ""
	}
	switch {
	case is(1, "]") && before[2].kind == quoted:
		return before[2].text
	case is(0, "=") && before[1].kind == word && is(2, ":") && before[3].kind == word:
		// A type stands between.
		return before[3].text
	case before[1].kind == word, before[1].kind == quoted:
		if !is(2, "?") {
			return before[1].text
		}
	}
	return ""
}
