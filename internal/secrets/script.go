package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// beforeRegexp are the words after which a slash starts a regular expression, and divides nothing.
var beforeRegexp = []string{"return", "typeof", "case", "in", "of", "void", "delete", "throw", "else", "do", "yield", "await"}

// script reads JavaScript or JSON token by token. A build may have tens of
// megabytes of it, over which the parser would take many seconds on each request.
type script struct {
	text string
	at   int
	// last and beforeLast are the tokens just read.
	last, beforeLast string
	// afterValue says that a slash would divide.
	afterValue bool
	// open has what opened each bracket around the place: "${", "{", or the token before a "(".
	open []string
	// isData says that the text is JSON, whose keys may be anything.
	isData bool
	literals
}

func scriptLiterals(text string, isData bool) literals {
	s := &script{text: text, isData: isData}
	for s.at < len(text) {
		switch rest := text[s.at:]; {
		case rest[0] <= ' ':
			s.at++
		case strings.HasPrefix(rest, "//"):
			s.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			s.skipPast("*/")
		default:
			start := s.at
			s.afterValue = s.token()
			s.beforeLast, s.last = s.last, text[start:s.at]
		}
	}
	return s.literals
}

func (s *script) skipPast(end string) {
	_, rest, _ := strings.Cut(s.text[s.at+2:], end)
	s.at = len(s.text) - len(rest)
}

// token reads one token, and reports whether it ends a value.
func (s *script) token() bool {
	c := s.text[s.at]
	if isNameByte(c) {
		return s.name()
	}
	s.at++
	switch c {
	case '"', '\'':
		s.quoted(c)
		return true
	case '`':
		return s.template()
	case '/':
		// In JSX a slash after "<" closes an element.
		return !s.afterValue && s.last != "<" && s.regexp()
	case '(':
		s.open = append(s.open, s.last)
	case '{':
		s.open = append(s.open, "{")
	case ')':
		opener := s.close()
		return opener != "if" && opener != "while" && opener != "for"
	case '}':
		return s.close() == "${" && s.template()
	case '+', '-':
		return s.last == string(c)
	}
	return c == ']'
}

func (s *script) close() (opener string) {
	if last := len(s.open) - 1; last >= 0 {
		opener, s.open = s.open[last], s.open[:last]
	}
	return opener
}

func isNameByte(c byte) bool { return classOf(c) != punctuation || c == '_' || c == '$' }

func (s *script) name() (isValue bool) {
	start := s.at
	for s.at < len(s.text) && isNameByte(s.text[s.at]) {
		s.at++
	}
	name := s.text[start:s.at]
	if name[0] < '0' || name[0] > '9' {
		s.names = append(s.names, name)
	} else if (s.last == "=" || s.last == ":") && isDataNumber(name, true) {
		s.values = append(s.values, span{start, s.at})
	}
	return s.last == "." || !slices.Contains(beforeRegexp, name)
}

// quoted reads a string, unless the quote has no partner on its line, as in the text of JSX.
func (s *script) quoted(quote byte) {
	for end := s.at; end < len(s.text) && s.text[end] != '\n'; end++ {
		switch s.text[end] {
		case '\\':
			end++
		case quote:
			if s.isQuotedName(end) {
				s.names = append(s.names, s.text[s.at:end])
			} else if !s.namesModule() {
				s.values = append(s.values, span{s.at, end})
			}
			s.at = end + 1
			return
		}
	}
}

func (s *script) namesModule() bool {
	if s.last == "(" {
		// A bundler renames require, as to __require.
		return s.beforeLast == "import" || strings.HasSuffix(s.beforeLast, "require")
	}
	return s.last == "from" || s.last == "import"
}

// template reads text up to the end of a template, which it reports, or to the next expression in it.
func (s *script) template() (hasEnded bool) {
	for end := s.at; end < len(s.text); end++ {
		hasEnded = s.text[end] == '`'
		switch {
		case s.text[end] == '\\':
			end++
		case hasEnded:
			s.values, s.at = append(s.values, span{s.at, end}), end+len("`")
			return true
		case strings.HasPrefix(s.text[end:], "${"):
			s.values, s.at = append(s.values, span{s.at, end}), end+len("${")
			s.open = append(s.open, "${")
			return false
		}
	}
	return false
}

// regexp skips a regular expression, and reports whether there was one.
func (s *script) regexp() bool {
	inClass := false
	for end := s.at; end < len(s.text) && s.text[end] != '\n'; end++ {
		switch c := s.text[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			s.at = end + 1
			return true
		}
	}
	return false
}

var plainName = regexp.MustCompile(`^[a-z]+([A-Z][a-z]+)*$`)

// isQuotedName reports whether the string up to some offset is a key in code that would be the same without its quotes.
func (s *script) isQuotedName(end int) bool {
	return !s.isData && (s.last == "{" || s.last == ",") && strings.HasPrefix(s.text[end+1:], ":") && plainName.MatchString(s.text[s.at:end])
}
