package project

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// testFile is an existing test, taken apart. Paths are from the project's root.
type testFile struct {
	path, dir                 string
	prefix, stem, suffix, ext string
	integration               bool
	// subject is the source that it is named for, or "".
	subject string
}

var (
	testNameParts  = regexp.MustCompile(`^(test[_-])?(.+?)([._-](?:integration|int|e2e))?((?:[._-]unit)?[._-](?:test|spec)s?)?(\.\w+)$`)
	integrationDir = regexp.MustCompile(`(^|/)(integration|e2e|functional|acceptance)(/|$)`)
	// supportDir holds what tests use. A runner that takes every file below its folder takes those too.
	supportDir = regexp.MustCompile(`/_*(stub|mock|fake|fixture|helper|resource|support)s?_*(/|$)`)
	// opensSuite tells the tests of a project's own helpers from those that serve tests.
	opensSuite      = regexp.MustCompile(`(?m)^(describe|suite)\(`)
	stemSeparators  = strings.NewReplacer("-", "", "_", "", ".", "")
	camelBoundaries = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
)

// stemOf is what a source's tests are named for. A Python package goes by its folder.
func stemOf(source string) string {
	stem := strings.TrimSuffix(path.Base(source), path.Ext(source))
	if path.Ext(source) != ".py" {
		return stem
	}
	if stem == "__init__" && path.Dir(source) != "." {
		stem = path.Base(path.Dir(source))
	}
	return strings.NewReplacer("-", "_", ".", "_").Replace(cmp.Or(strings.Trim(stem, "_"), "module"))
}

func stemKey(stem string) string { return strings.ToLower(stemSeparators.Replace(stem)) }

func kebab(stem string) string {
	return strings.ToLower(camelBoundaries.ReplaceAllString(stem, "$1$3-$2$4"))
}

func snake(stem string) string { return strings.ReplaceAll(kebab(stem), "-", "_") }

// spellings are the ways to make a test's stem of its subject's. The first to fit a test counts.
var spellings = []func(string) string{func(stem string) string { return stem }, kebab, snake, strings.ToLower}

// spell returns a source's stem as the nearest tests spell theirs, or else as any do.
// Only a subject with a capital in its name shows a habit.
func (l layout) spell(source string, neighbours []testFile) string {
	stem, isPython := stemOf(source), LanguageOf(source) == Python
	for _, tests := range [][]testFile{neighbours, l.tests} {
		var spelled []string
		for _, t := range tests {
			subject := stemOf(t.subject)
			at := slices.IndexFunc(spellings, func(spell func(string) string) bool { return spell(subject) == t.stem })
			if at >= 0 && subject != strings.ToLower(subject) {
				spelled = append(spelled, spellings[at](stem))
			}
		}
		if len(spelled) == 0 {
			continue
		}
		habit := byVotes(spelled, func(stem string) string { return stem })[0]
		if isPython {
			// A subject of one word fits kebab case too, which no module's name can have.
			return strings.ReplaceAll(habit, "-", "_")
		}
		return habit
	}
	if isPython {
		return snake(stem)
	}
	return stem
}

// layout is what the existing tests show of the project's habits.
type layout struct {
	tests []testFile
	// namesakes has the sources by stemKey.
	namesakes map[string][]string
}

// readLayout takes source into account even if it is not on disk yet.
func (p *Project) readLayout(source string) layout {
	l := layout{namesakes: map[string][]string{stemKey(stemOf(source)): {source}}}
	var tests []string
	for _, file := range p.Files() {
		rel, _ := relative(p.Root, file)
		if key := stemKey(stemOf(rel)); !p.IsTest(file) && rel != source {
			l.namesakes[key] = append(l.namesakes[key], rel)
		} else if rel != source && p.Collects(file) {
			tests = append(tests, rel)
		}
	}
	resolver := resolve.New(manifest.Path(p.Root, source))
	for _, rel := range tests {
		parts := testNameParts.FindStringSubmatch(path.Base(rel))
		if parts == nil || parts[1]+parts[4] == "" && supportDir.MatchString(path.Dir(rel)) && !opensSuite.MatchString(readHead(manifest.Path(p.Root, rel), importsSize)) {
			continue
		}
		t := testFile{path: rel, dir: path.Dir(rel), prefix: parts[1], stem: parts[2], suffix: parts[4], ext: parts[5]}
		t.integration = parts[3] != "" || integrationDir.MatchString(t.dir)
		t.subject = p.subjectOf(t, l.namesakes[stemKey(t.stem)], resolver)
		l.tests = append(l.tests, t)
	}
	return l
}

// importsSize is enough of a file to hold its imports.
const importsSize = 8 << 10

// subjectOf picks among the sources that share a test's name: the one beside it,
// or else by what it imports and by folder. A name alone is not enough.
func (p *Project) subjectOf(t testFile, sources []string, resolver *resolve.Resolver) string {
	for _, dir := range []string{t.dir, path.Dir(t.dir)} {
		at := slices.IndexFunc(sources, func(source string) bool { return path.Dir(source) == dir })
		if at >= 0 && (dir == t.dir || dir != "." && isTestFolder(path.Base(t.dir))) {
			return sources[at]
		}
	}
	if len(sources) == 0 {
		return ""
	}
	file := manifest.Path(p.Root, t.path)
	imported := resolver.Imports(file, readHead(file, importsSize), nil)
	own := plainFolders(t.dir)
	subject, best := "", math.MinInt
	for _, source := range sources {
		dir := plainFolders(path.Dir(source))
		score := 4*commonSuffix(dir, own) + 4*commonPrefix(dir, own) - len(dir)
		// The top folder of a tree of tests can have any name.
		_, below, _ := strings.Cut(t.dir, "/")
		if slices.Contains(imported, manifest.Path(p.Root, source)) {
			score += 100
		} else if slices.ContainsFunc(plainFolders(below), func(name string) bool { return !slices.Contains(dir, name) }) {
			continue
		}
		if score > best || score == best && source < subject {
			subject, best = source, score
		}
	}
	return subject
}

// plainFolders drops the folders that only say whether code is source or test.
func plainFolders(dir string) []string {
	return slices.DeleteFunc(segments(dir), func(name string) bool {
		return isTestFolder(name) || resolve.IsSourceFolder(name) || slices.Contains([]string{"spec", "unit", "integration"}, name)
	})
}

func commonPrefix(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// folderLike returns the folder that stands to source as t's stands to its subject.
func (l layout) folderLike(t testFile, source string) string {
	dir, from, to := path.Dir(source), segments(path.Dir(t.subject)), segments(t.dir)
	top := slices.IndexFunc(to, func(name string) bool { return isTestFolder(name) || name == "spec" })
	switch {
	case t.subject == "" && top >= 0:
		return path.Join(to[:top+1]...)
	case t.subject == "" || t.dir == path.Dir(t.subject):
		return dir
	case path.Dir(t.dir) == path.Dir(t.subject) && path.Base(t.dir) == "__tests__" && !l.hasTestsBelow(t.dir) && !l.isFlat(t.dir):
		return path.Join(dir, "__tests__")
	}
	shared := commonSuffix(from, to)
	from, to = from[:len(from)-shared], to[:len(to)-shared]
	base, own := path.Join(to...), segments(dir)
	if commonPrefix(from, own) < len(from) || shared == 0 && (!l.hasTestsBelow(base) || l.isFlat(base)) {
		return base
	}
	return path.Join(base, path.Join(own[len(from):]...))
}

func (l layout) hasTestsBelow(dir string) bool {
	return slices.ContainsFunc(l.tests, func(t testFile) bool { return t.subject != "" && !t.integration && strings.HasPrefix(t.dir, dir+"/") })
}

// isFlat reports whether one folder holds the tests of several source folders.
func (l layout) isFlat(dir string) bool {
	first := ""
	return slices.ContainsFunc(l.tests, func(t testFile) bool {
		if t.dir != dir || t.subject == "" {
			return false
		}
		first = cmp.Or(first, path.Dir(t.subject))
		return path.Dir(t.subject) != first
	})
}

// neighbours returns the tests of one kind whose subjects lie nearest to source.
func (l layout) neighbours(source string, integration bool) []testFile {
	var nearest []testFile
	best := -1
	for _, t := range l.tests {
		closeness := 0
		if t.subject != "" {
			// A folder above the source shows its habits better than one beside it does.
			shared := commonPrefix(segments(path.Dir(source)), segments(path.Dir(t.subject)))
			closeness = 1 + 2*shared
			if shared == len(segments(path.Dir(t.subject))) {
				closeness++
			}
		}
		if t.integration != integration || closeness < best {
			continue
		}
		if closeness > best {
			best, nearest = closeness, nil
		}
		nearest = append(nearest, t)
	}
	return nearest[:min(len(nearest), 50)]
}

// byVotes returns the distinct answers of some voters, commonest first.
func byVotes[T any](voters []T, answer func(T) string) []string {
	votes := map[string]int{}
	var answers []string
	for _, voter := range voters {
		a := answer(voter)
		if votes[a]++; votes[a] == 1 {
			answers = append(answers, a)
		}
	}
	slices.SortStableFunc(answers, func(a, b string) int { return votes[b] - votes[a] })
	return answers
}
