package manifest

import (
	"regexp"
	"strings"
)

// Word is one argument of a shell command.
type Word struct {
	// Source is the word as it was written, for a shell to expand.
	Source string
	// Text is what can be told without a shell. A variable counts as its
	// default, and the output of a command as empty.
	Text string
	// Computed says that a variable, a command or the home folder is part of it.
	Computed bool
	// quoted words reach the program with their wildcards unexpanded.
	quoted bool
}

// Quote returns the word that a shell would hand to a program as text.
func Quote(text string) Word {
	return Word{Source: "'" + strings.ReplaceAll(text, "'", `'\''`) + "'", Text: text, quoted: true}
}

// NeedsShell reports whether a shell could make anything but Text of the word.
func (w Word) NeedsShell() bool {
	return w.Computed || strings.ContainsAny(quotedPart.ReplaceAllString(w.Source, ""), "*?[{")
}

// IsAssignment reports whether the word reads NAME=value.
func (w Word) IsAssignment() bool { return assignment.MatchString(w.Text) }

// Texts returns the Text of each word.
func Texts(words []Word) []string {
	var texts []string
	for _, w := range words {
		texts = append(texts, w.Text)
	}
	return texts
}

// Line joins words for a shell to read.
func Line(words []Word) string {
	var sources []string
	for _, w := range words {
		sources = append(sources, w.Source)
	}
	return strings.Join(sources, " ")
}

// ExtendSetting returns a shell line in which each value that is given to a variable ends in suffix.
func ExtendSetting(line, name, suffix string) string {
	extended := ""
	for _, s := range splitShell(line) {
		for _, w := range s.words {
			if before, after, found := strings.Cut(line, w.Source); found {
				extended, line = extended+before+w.Source, after
			}
			if strings.HasPrefix(w.Text, name+"=") {
				extended += Quote(suffix).Source
			}
		}
	}
	return extended + line
}

// step is one simple command of a shell line.
type step struct {
	words  []Word
	source string
}

const (
	separators = ";&|()\n"
	blanks     = " \t\r"
)

var (
	assignment  = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	quotedPart  = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'[^']*'|\\.`)
	redirection = regexp.MustCompile(`^\d?[<>]+&?[ \t]*`)
	variable    = regexp.MustCompile(`^\$(?:[A-Za-z_]\w*|[\d@*#?$!])`)
	withDefault = regexp.MustCompile(`(?s)^\$\{\w+:?[-=](.*)\}$`)
	ownFolder   = regexp.MustCompile("^(?:\\$\\{?(?:PWD|INIT_CWD)\\}?|\\$\\(pwd\\)|`pwd`)$")
	lookUp      = regexp.MustCompile(`^\$\((?:which|command -v|yarn bin) ([\w-]+)\)$`)
	// A script is given no arguments, so these stand for nothing.
	ownArguments = regexp.MustCompile(`^"?\$\{?[@*\d]\}?"?$`)
)

// splitShell splits a line into its simple commands. Redirections and comments are dropped.
func splitShell(line string) []step {
	var steps []step
	var words []Word
	start := 0
	flush := func(end int) {
		if len(words) > 0 {
			steps = append(steps, step{words, strings.TrimSpace(line[start:end])})
		}
		words, start = nil, end+1
	}
	for at := 0; at < len(line); {
		rest := line[at:]
		switch {
		case strings.HasPrefix(rest, "\\\n"):
			at += len("\\\n")
		case strings.IndexByte(blanks, rest[0]) >= 0:
			at++
		case strings.IndexByte(separators, rest[0]) >= 0:
			flush(at)
			at++
		case rest[0] == '#':
			flush(at)
			comment, _, _ := strings.Cut(rest, "\n")
			at += len(comment)
		case redirection.MatchString(rest):
			at += len(redirection.FindString(rest))
			at += len(readWord(line[at:]).Source)
		default:
			w := readWord(rest)
			at += len(w.Source)
			if !ownArguments.MatchString(w.Source) {
				words = append(words, w)
			}
		}
	}
	flush(len(line))
	return steps
}

// readWord reads the word that a line starts with.
func readWord(line string) Word {
	var w Word
	var text strings.Builder
	at, inQuotes := 0, false
	for at < len(line) && (inQuotes || strings.IndexByte(separators+blanks+"<>", line[at]) < 0) {
		part := line[at : at+partLength(line[at:], inQuotes)]
		switch {
		case part == `"`:
			w.quoted, inQuotes = true, !inQuotes
		case part == "~" && !inQuotes && (at == 0 || line[at-1] == '='):
			w.Computed = true
			text.WriteString(part)
		case len(part) == 1:
			text.WriteString(part)
		case part[0] == '\'':
			w.quoted = true
			text.WriteString(strings.TrimSuffix(part[1:], "'"))
		case part[0] == '\\':
			w.quoted = true
			text.WriteString(part[1:])
		default:
			w.Computed = true
			text.WriteString(likelyValue(part))
		}
		at += len(part)
	}
	w.Source, w.Text = line[:at], text.String()
	return w
}

// partLength measures the escape, single-quoted string, expansion or other byte
// that text starts with. One that is never closed takes the rest.
func partLength(text string, inQuotes bool) int {
	switch {
	case len(text) == 1:
		return 1
	case text[0] == '\\' && (!inQuotes || strings.IndexByte("\"\\$`", text[1]) >= 0):
		return 2
	case text[0] == '`', text[0] == '\'' && !inQuotes:
		if end := strings.IndexByte(text[1:], text[0]); end >= 0 {
			return end + 2
		}
		return len(text)
	case strings.HasPrefix(text, "$("):
		return 1 + bracketLength(text[1:], ')')
	case strings.HasPrefix(text, "${"):
		return 1 + bracketLength(text[1:], '}')
	case text[0] == '$':
		return max(1, len(variable.FindString(text)))
	}
	return 1
}

// bracketLength measures from the bracket that text starts with to its closer.
func bracketLength(text string, closer byte) int {
	depth, inQuotes := 0, false
	for at := 0; at < len(text); at += partLength(text[at:], inQuotes) {
		switch {
		case text[at] == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case text[at] == text[0]:
			depth++
		case text[at] == closer && depth == 1:
			return at + 1
		case text[at] == closer:
			depth--
		}
	}
	return len(text)
}

// likelyValue is what an expansion gives where no variable is set.
func likelyValue(expansion string) string {
	if match := withDefault.FindStringSubmatch(expansion); match != nil {
		if !strings.ContainsAny(match[1], "\"'$`") {
			return match[1]
		}
		return readWord(match[1]).Text
	}
	if match := lookUp.FindStringSubmatch(expansion); match != nil {
		return "bin/" + match[1]
	}
	if ownFolder.MatchString(expansion) {
		return "."
	}
	return ""
}
