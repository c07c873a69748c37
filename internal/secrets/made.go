package secrets

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/workspace/project"
)

// Code that a program made, such as a bundle or a client for an API, needs most
// of its strings as they are. Only what a build may have put in is replaced.

const (
	// shortestCredential leaves alone such values as the "id" of a primaryKey.
	shortestCredential = 6
	// shortestInlined is the length from which a variable's value is in no bundle by chance.
	shortestInlined = 12
	// longestName is how far before a string its name is looked for.
	longestName = 40
	// largestSettings bounds a generated file that is taken for settings. Tables of enums and the like are longer.
	largestSettings = 4 << 10
)

var (
	// builtCode has the marks that a compiler leaves in its output.
	builtCode = []string{"sourceMappingURL=", "__esModule"}
	// credentialWords end the names of what gives access to a service.
	credentialWords = []string{"key", "secret", "token", "password", "passwd", "pass", "pwd", "credentials", "auth", "authorization", "dsn", "salt", "url", "uri"}
	// literalStart matches a string up to its end, or to what is computed in it. It
	// does not match what follows a closing quote, as in "token: " + name.
	literalStart = regexp.MustCompile("^\\w(?:[^\"'`\n$\\\\]|\\\\.|\\$[^{\"'`])*")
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
	return project.IsGenerated(path, []byte(text)) && (len(text) > largestSettings || parenthesis.MatchString(text))
}

// credentialsIn finds the strings of made code that are named as credentials, and
// the values of dotenv files that a bundler has inlined. It parses nothing, as a build may be large.
func credentialsIn(text string, inlined []string) []span {
	var spans []span
	for _, value := range inlined {
		for at := 0; ; {
			i := strings.Index(text[at:], value)
			if i < 0 {
				break
			}
			at += i + len(value)
			spans = append(spans, span{at - len(value), at})
		}
	}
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
	return withoutOverlaps(spans)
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

// inlinable returns the values of the dotenv files that would be recognised in a bundle.
func inlinable(files []file) (values []string) {
	for _, f := range files {
		for _, at := range f.values {
			if at.end-at.start >= shortestInlined && dotenvFile.MatchString(filepath.Base(f.path)) {
				values = append(values, f.text[at.start:at.end])
			}
		}
	}
	return values
}
