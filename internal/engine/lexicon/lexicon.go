// Package lexicon knows the values that a project gives to each name, such as a
// time format or the name of a provider. They make better inputs than invented ones.
package lexicon

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// File is some of a project's code. Its path has forward slashes.
type File struct {
	Path, Text string
	IsTest     bool
}

// Lexicon is what the files of one project say. It does not change once it is read.
type Lexicon struct {
	byName map[string][]sighting
	// members holds the values of constants such as StatusRead = "read", by the word for what they are.
	members map[string][]plan.Value
	// inTests holds every string that the tests spell out.
	inTests map[string]bool
	// releases match the project's own version.
	releases []*regexp.Regexp
}

type sighting struct {
	path  string
	value plan.Value
}

// Read scans some files, whose comments start with a sign. versions are those that the project's manifests give it.
func Read(files []File, comment string, versions ...string) *Lexicon {
	l := &Lexicon{byName: map[string][]sighting{}, members: map[string][]plan.Value{}, inTests: map[string]bool{}}
	for _, version := range versions {
		l.addRelease(version)
	}
	for _, file := range files {
		for b := range bindings(file.Text, comment) {
			if file.IsTest && b.value.kind == quoted {
				l.inTests[b.value.text] = true
			}
			if b.name == "" {
				continue
			}
			if !file.IsTest && slices.Contains(releaseNames, b.name) {
				l.addRelease(b.value.text)
			}
			name := keyOf(inputs.Words(b.name))
			value, ok := b.sample(name)
			if kind := kindOf(b.name, value.Text); ok && kind != "" && !file.IsTest {
				l.members[kind] = append(l.members[kind], value)
			}
			if ok && (!file.IsTest || !slices.Contains(titleNames, name)) {
				l.byName[name] = append(l.byName[name], sighting{file.Path, value})
			}
		}
	}
	return l
}

func (l *Lexicon) addRelease(version string) {
	if release.MatchString(version) {
		l.releases = append(l.releases, regexp.MustCompile(`(?:^|[^\d.])`+regexp.QuoteMeta(version)+`(?:$|[^\d.])`))
	}
}

var (
	// titleNames hold the title of a row in a table of tests.
	titleNames = []string{"name", "desc", "description", "scenario", "id", "reason", "title"}
	// releaseNames hold the project's own version, if their value has the form of a release.
	releaseNames = []string{"__version__", "VERSION"}
	release      = regexp.MustCompile(`^v?\d+\.\d+[\w.+-]*$`)
	// kinds are the words for a value that is one of a few.
	kinds = []string{"status", "state", "role"}
	// qualifiers say whose value it is, and not what kind.
	qualifiers = []string{"default", "test", "mock", "fake", "valid", "sample", "expected", "want", "new"}
	// unusual matches a template, and a value that is there to be refused or to report a failure.
	unusual = regexp.MustCompile(`(?i)\$\{|\{\w*\}|%[svq]|invalid|wrong|bad|error|fail|unknown|incorrect|missing|exist|found|required|should |must |cannot |[\n\x00]`)
)

func keyOf(words []string) string {
	for len(words) > 1 && slices.Contains(qualifiers, words[0]) {
		words = words[1:]
	}
	return strings.TrimSuffix(strings.Join(words, ""), "s")
}

// kindOf returns the word before those in which a constant's name spells its value, or "".
func kindOf(name, value string) string {
	words, spelt := inputs.Words(name), inputs.Words(value)
	at := len(words) - len(spelt)
	if len(spelt) == 0 || at < 1 || !slices.Equal(words[at:], spelt) || !slices.Contains(kinds, words[at-1]) {
		return ""
	}
	return words[at-1]
}

// sample returns the binding's value, if it is an ordinary one for its name.
func (b binding) sample(name string) (plan.Value, bool) {
	text := b.value.text
	if b.value.kind == number {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return plan.Integer(n), n > 0
		}
		f, err := strconv.ParseFloat(text, 64)
		return plan.Number(f), err == nil && f > 0
	}
	if strings.TrimSpace(text) == "" || len(text) > limits.LexiconText || unusual.MatchString(text) {
		return plan.Value{}, false
	}
	// A column, an index, a label or a member of an enum often just spells its name.
	spelt := keyOf(inputs.Words(text))
	isIndex := strings.Count(text, "_") > 1 && strings.HasSuffix(spelt, name)
	return plan.Str(text), spelt != name && !isIndex
}

// For returns the lexicon as one source file sees it.
func (l *Lexicon) For(source string) plan.Lexicon { return view{l, source} }

type view struct {
	*Lexicon
	source string
}

func (v view) InTests(text string) bool { return v.inTests[text] }

func (v view) ShowsRelease(text string) bool {
	return slices.ContainsFunc(v.releases, func(release *regexp.Regexp) bool { return release.MatchString(text) })
}

func (v view) Values(name string) (near, far []plan.Value) {
	words := inputs.Words(name)
	seen := v.byName[keyOf(words)]
	// The last words say most: a matrixBaseURL is a baseURL.
	for ; len(seen) == 0 && len(words) > 2; words = words[1:] {
		seen = v.byName[keyOf(words[1:])]
	}
	var related, others []plan.Value
	if len(words) > 0 {
		related = slices.Clone(v.members[words[len(words)-1]])
	}
	for _, s := range seen {
		if stemOf(s.path) == stemOf(v.source) {
			related = append(related, s.value)
		} else {
			others = append(others, s.value)
		}
	}
	return commonest(related), commonest(others)
}

// stemOf returns what the names of a source file and of its tests have in common.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return strings.Join(slices.DeleteFunc(inputs.Words(stem), func(word string) bool { return word == "test" }), "")
}

func commonest(values []plan.Value) []plan.Value {
	counts := map[string]int{}
	distinct := slices.DeleteFunc(values, func(v plan.Value) bool {
		counts[v.Text]++
		return counts[v.Text] > 1
	})
	slices.SortStableFunc(distinct, func(a, b plan.Value) int { return cmp.Compare(counts[b.Text], counts[a.Text]) })
	return distinct[:min(len(distinct), limits.LexiconValues)]
}
