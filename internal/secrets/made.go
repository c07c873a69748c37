package secrets

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/workspace/project"
)

// Code that a program made, such as a bundle or a client for an API, needs most
// of its strings as they are. Those come from the project's own files, so only
// the words that none of them states are replaced, and what is named as a credential.

const (
	// shortestCredential leaves alone such values as the "id" of a primaryKey.
	shortestCredential = 6
	// longestName is how far before a string its name is looked for.
	longestName = 40
	// largestSettings bounds a generated file that is taken for settings. Tables of enums and the like are longer.
	largestSettings = 4 << 10
	// A table in base64 has at least smallestTable bytes, of which one in zeroBytesIn is zero.
	smallestTable, zeroBytesIn = 128, 10
	// languageWords are in the strings of compilers' helpers, and mean something to the runtime.
	languageWords = "object function string number boolean symbol bigint undefined default strict esModule Module Object " +
		"Arguments prototype constructor length return exports module production development base64 binary latin1 sha256 sha512"
)

var (
	// builtCode has the marks that a compiler leaves in its output.
	builtCode = []string{"sourceMappingURL=", "__esModule"}
	// credentialWords end the names of what gives access to a service.
	credentialWords = []string{"key", "secret", "token", "password", "passwd", "pass", "pwd", "credentials", "auth", "authorization", "dsn", "salt", "url", "uri", "host"}
	// literalStart matches a string up to its end, or to what is computed in it. It
	// does not match what follows a closing quote, as in "token: " + name.
	literalStart = regexp.MustCompile("^\\w(?:[^\"'`\n$\\\\]|\\\\.|\\$[^{\"'`])*")
	// controlEscape marks a string that holds binary data, such as a protocol's descriptor.
	controlEscape = regexp.MustCompile(`\\x[01][[:xdigit:]]|\\0[0-3][0-7]`)
	// toURLAlphabet lets one decoder read both forms of base64.
	toURLAlphabet = strings.NewReplacer("+", "-", "/", "_", "=", "")
	// parenthesis matches a line of code with a call or a function.
	parenthesis = regexp.MustCompile(`(?m)^[ \t]*[^ \t\n/#*].*\(`)
)

// isMadeCode reports whether a program wrote a source file, and not just to hold settings.
func isMadeCode(path, text string) bool {
	if project.LanguageOf(path) == "" {
		return false
	}
	if slices.ContainsFunc(builtCode, func(mark string) bool { return strings.Contains(text, mark) }) {
		return true
	}
	return project.IsGenerated(path, []byte(text)) && !holdsOnlySettings(path, text)
}

func holdsOnlySettings(path, text string) bool {
	return isJSON(path) || len(text) <= largestSettings && !parenthesis.MatchString(text)
}

func isJSON(path string) bool { return filepath.Ext(path) == ".json" }

// madeFile is made code, with the places of its strings and named numbers.
type madeFile struct {
	path, text string
	literals
}

// readMade returns the made code that holds something to replace.
func (s *Set) readMade(ctx context.Context, found survey, unsaved map[string][]byte) (files []file, err error) {
	made := make([]madeFile, len(found.made))
	for i, path := range found.made {
		made[i], err = parseMade(ctx, path, unsaved)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		// JSON is data, which the code finds only where it has a decoy. Of what does not parse it gets nothing.
		if isJSON(path) || err != nil {
			s.replace(path, made[i].text)
		}
	}
	if s.unstated, err = unstatedWords(ctx, made, found.stated); err != nil {
		return nil, err
	}
	for _, f := range made {
		if values := f.secrets(s.unstated); len(values) > 0 {
			files = append(files, file{path: f.path, text: f.text, values: values, isMade: true})
		}
	}
	return files, nil
}

func parseMade(ctx context.Context, path string, unsaved map[string][]byte) (madeFile, error) {
	text, _ := read(path, unsaved)
	if isJSON(path) || project.LanguageOf(path) == project.JavaScript {
		return madeFile{path, text, scriptLiterals(text, isJSON(path))}, nil
	}
	found, err := literalsIn(ctx, path, text)
	if err != nil {
		return madeFile{}, err
	}
	return madeFile{path, text, found}, nil
}

// unstatedWords returns the words of made code's literals that are neither its own
// names, which a string may spell, nor in any of the project's files.
func unstatedWords(ctx context.Context, made []madeFile, projectFiles []string) (wordSet, error) {
	words := wordSet{}
	for _, f := range made {
		for _, at := range f.values {
			words.add(at.in(f.text))
		}
	}
	words.remove(languageWords)
	for _, f := range made {
		words.remove(f.path)
		for _, name := range f.names {
			words.remove(name)
		}
	}
	return words, words.removeStated(ctx, projectFiles)
}

// secrets returns the places to replace, given the words that nothing states.
func (f madeFile) secrets(unstated wordSet) []span {
	spans, isSettings := credentialsIn(f.text), holdsOnlySettings(f.path, f.text)
	for _, literal := range f.values {
		var found []span
		length := 0
		for at, word := range wordsIn(literal.in(f.text)) {
			if unstated[word] {
				found = append(found, span{literal.start + at, literal.start + at + len(word)})
				length += len(word)
			}
		}
		// In code, a short word alone, such as "utf8" or "hex", is an option of a library.
		isTelltale := isSettings || length >= telltale
		if isTelltale && !isDescriptor(literal.in(f.text)) {
			spans = append(spans, found...)
		}
	}
	return withoutOverlaps(spans)
}

// isDescriptor reports whether a string holds binary tables, in escapes or in base64. A key is
// random and an encoded text has no zero bytes, so neither comes near a table's share of them.
func isDescriptor(text string) bool {
	data, err := base64.RawURLEncoding.DecodeString(toURLAlphabet.Replace(text))
	isTable := err == nil && len(data) >= smallestTable && bytes.Count(data, []byte{0})*zeroBytesIn >= len(data)
	return isTable || controlEscape.MatchString(text)
}

// credentialsIn finds the strings that are named as credentials, whatever their words.
func credentialsIn(text string) (spans []span) {
	for at := 0; ; {
		i := strings.IndexAny(text[at:], "\"'`")
		if i < 0 {
			break
		}
		quote := at + i
		at = quote + 1
		if !namesCredential(text[max(0, quote-longestName):quote]) {
			continue
		}
		value := literalStart.FindString(text[at:])
		if len(value) >= shortestCredential && !symbolic.MatchString(value) {
			spans = append(spans, span{at, at + len(value)})
		}
	}
	return spans
}

// namesCredential reports whether some code ends by giving a value to a name such as apiKey.
func namesCredential(code string) bool {
	code = strings.TrimRight(code, " \t")
	if !strings.HasSuffix(code, "=") && !strings.HasSuffix(code, ":") || strings.HasSuffix(code, "==") || strings.HasSuffix(code, "!=") {
		return false
	}
	name := strings.ToLower(strings.TrimRight(code, " \t=:\"'"))
	name = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, " string"), " str"), " :")
	// Compilers give a method's name as a bare key.
	isBareKey := strings.HasSuffix(name, "{key") || strings.HasSuffix(name, " key")
	if isBareKey && strings.HasSuffix(code, ":") {
		return false
	}
	return slices.ContainsFunc(credentialWords, func(word string) bool { return strings.HasSuffix(name, word) })
}

// withoutOverlaps sorts spans, and keeps the first and longest of those that overlap.
func withoutOverlaps(spans []span) (kept []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, s := range spans {
		if len(kept) == 0 || s.start >= kept[len(kept)-1].end {
			kept = append(kept, s)
		}
	}
	return kept
}
