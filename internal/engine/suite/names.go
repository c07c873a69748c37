package suite

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/engine/plan"
)

// Spelling is what a language says about names.
type Spelling struct {
	// Reserved reports whether a name means something already: a keyword, a builtin or an import.
	Reserved func(name string) bool
	// Instead, if set, returns what the language's users call a thing whose own name is reserved.
	Instead func(name string) string
	// Separator stands before the number of a repeated name.
	Separator string
}

// Scope hands out names that differ from each other and hide nothing outside.
type Scope struct {
	spelling Spelling
	own      map[string]bool
}

// NewScope returns a scope in which nothing is taken.
func NewScope(spelling Spelling) *Scope { return &Scope{spelling, map[string]bool{}} }

// Has reports whether a name is taken or reserved.
func (s *Scope) Has(name string) bool { return s.own[name] || s.spelling.Reserved(name) }

// Take returns a free name like the one given. A number suggests that there is
// a first one nearby, so a reserved name gets one only as a last resort.
func (s *Scope) Take(name string) string {
	if s.spelling.Instead != nil && s.spelling.Reserved(name) {
		other := s.spelling.Instead(name)
		if !s.Has(other) {
			name = other
		}
	}
	return s.Shadow(Numbered(name, s.spelling.Separator, s.Has))
}

// Shadow takes a name that is meant to hide a reserved one.
func (s *Scope) Shadow(name string) string {
	name = Numbered(name, s.spelling.Separator, func(name string) bool { return s.own[name] })
	s.own[name] = true
	return name
}

// Release frees the name of a variable whose block has ended.
func (s *Scope) Release(name string) { delete(s.own, name) }

// Numbered returns the first of name, name2, name3 and so on that is free, with
// a separator before the number.
func Numbered(name, separator string, taken func(string) bool) string {
	return numbered(name, separator, "", taken)
}

// NumberedTitle returns the first of "title", "title (2)" and so on that is free.
func NumberedTitle(title string, taken func(string) bool) string {
	return numbered(title, " (", ")", taken)
}

func numbered(name, before, after string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = name + before + strconv.Itoa(n) + after
	}
	return candidate
}

var (
	// className finds the last part of a name such as "shop.cart:Cart".
	className = regexp.MustCompile(`(?:^|[.:])(\pL[\pL\d_]*)$`)
	// product finds what a function such as createCart or open_file makes.
	product = regexp.MustCompile(`^(?:create|make|build|new|get|use|open|gen)(?:_(\pL.*)|(\p{Lu}.*))`)
)

// ResultName says what to call the result of a call. A printer gives it the language's case.
func ResultName(c *plan.Callable) string {
	if noun := TypeNoun(c.Result); noun != "" {
		return noun
	}
	if c.Form == plan.Constructor {
		return c.Name
	}
	if match := product.FindStringSubmatch(c.Name); match != nil {
		return match[1] + match[2]
	}
	return "result"
}

// TypeNoun returns the own name of a class or a record, or "".
func TypeNoun(t *plan.Type) string {
	if t == nil || t.Kind != plan.Instance && t.Kind != plan.Record {
		return ""
	}
	if match := className.FindStringSubmatch(t.Name); match != nil {
		return match[1]
	}
	return ""
}

// Upper returns a name with a capital first letter.
func Upper(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + name[size:]
}

// Lower returns a name as a variable would have it: "URLParser" gives "urlParser".
func Lower(name string) string {
	runes := []rune(name)
	n := 0
	for n < len(runes) && unicode.IsUpper(runes[n]) {
		n++
	}
	if n > 1 && n < len(runes) && unicode.IsLower(runes[n]) {
		n--
	}
	return strings.ToLower(string(runes[:n])) + string(runes[n:])
}
