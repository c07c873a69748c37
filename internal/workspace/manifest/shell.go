package manifest

import (
	"regexp"
	"strings"
)

// word is one argument of a shell command.
type word struct {
	text string
	// quoted words reach the program with their wildcards unexpanded.
	quoted bool
}

// step is one simple command of a shell line.
type step struct {
	words  []word
	source string
}

var (
	shellToken  = regexp.MustCompile(`(?s)\d?[<>]+&?\s*[^\s;&|]+|[;&|\n]+|(?:\$\([^)]*\)|"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s;&|<>"'\\])+`)
	wordPart    = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^"'\\]+`)
	redirection = regexp.MustCompile(`^\d?[<>]`)
	expansion   = regexp.MustCompile(`\\["\\$]|\$\([^)]*\)|\$\{[^}]*\}|\$[\w@*]+`)
)

// splitShell splits a line into its simple commands. Redirections are dropped,
// and variables and substitutions count as empty.
func splitShell(line string) []step {
	var steps []step
	var current step
	start := 0
	flush := func(end int) {
		if len(current.words) > 0 {
			current.source = strings.TrimSpace(line[start:end])
			steps = append(steps, current)
		}
		current = step{}
	}
	for _, span := range shellToken.FindAllStringIndex(line, -1) {
		token := line[span[0]:span[1]]
		if strings.ContainsRune(";&|\n", rune(token[0])) {
			flush(span[0])
			start = span[1]
		} else if w := readWord(token); !redirection.MatchString(token) && (w.text != "" || w.quoted) {
			current.words = append(current.words, w)
		}
	}
	flush(len(line))
	return steps
}

func readWord(token string) word {
	expand := func(text string) string {
		return expansion.ReplaceAllStringFunc(text, func(match string) string {
			if match[0] == '\\' {
				return match[1:]
			}
			return ""
		})
	}
	var w word
	for _, part := range wordPart.FindAllString(token, -1) {
		switch part[0] {
		case '\'':
			w.text, w.quoted = w.text+part[1:len(part)-1], true
		case '"':
			w.text, w.quoted = w.text+expand(part[1:len(part)-1]), true
		case '\\':
			w.text, w.quoted = w.text+part[1:], true
		default:
			w.text += expand(part)
		}
	}
	return w
}
