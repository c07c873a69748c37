package change

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/code/syntax"
	"assay/internal/tests"
)

// Meaning is what a change did to the behaviour of a source file, as far as syntax tells.
type Meaning struct {
	// Altered are the declarations that both sides have, and that differ in more than comments, layout, types and version numbers.
	Altered []string
	// Added and Removed are those of one side alone.
	Added, Removed []string
	// AltersLoad says that what it does as it loads has changed, or that an import stands for something else.
	AltersLoad bool
	// Loaded are the names that this is seen to touch.
	Loaded []string
	// OnlyRemoves says that whole declarations have gone, with what named them, and that nothing else has changed.
	OnlyRemoves bool

	before, after side
}

// side is one version of a file.
type side struct {
	*outline.File
	text []byte
	// parts has the marks of each declaration, less those of its members, and under "" those of the rest, less the imports.
	parts map[string][]mark
}

var (
	versionName   = regexp.MustCompile(`(?i)version_*$`)
	versionNumber = regexp.MustCompile(`\d+(\.\d+)+[\w+-]*`)
)

func sideOf(ctx context.Context, path string, text []byte) side {
	file, err := outline.Parse(ctx, path, text, outline.Options{Bodies: true})
	if err != nil {
		file = &outline.File{}
	}
	s, owners := side{file, text, map[string][]mark{}}, map[int]*outline.Decl{}
	// Members come after their owners. A line that has a function belongs to it, whatever fields it sets.
	for i, d := range file.Decls {
		for line := d.Line; line <= d.EndLine; line++ {
			if owner := owners[line]; owner == nil || d.IsCallable() || !owner.IsCallable() {
				owners[line] = &file.Decls[i]
			}
		}
	}
	for _, m := range marksOf(ctx, path, text) {
		symbol := ""
		if d := owners[m.line]; d != nil {
			if symbol = d.Symbol; d.Kind == outline.Variable && versionName.MatchString(symbol) {
				m.text = versionNumber.ReplaceAllString(m.text, "")
			}
		}
		if !m.isImport {
			s.parts[symbol] = append(s.parts[symbol], m)
		}
	}
	return s
}

func meaningOf(ctx context.Context, path string, was, is []byte) Meaning {
	m := Meaning{before: sideOf(ctx, path, was), after: sideOf(ctx, path, is)}
	for _, symbol := range slices.Sorted(maps.Keys(m.after.parts)) {
		if old, existed := m.before.parts[symbol]; symbol != "" && !existed {
			m.Added = append(m.Added, symbol)
		} else if symbol != "" && !slices.Equal(spelled(old), spelled(m.after.parts[symbol])) {
			m.Altered = append(m.Altered, symbol)
		}
	}
	for _, symbol := range slices.Sorted(maps.Keys(m.before.parts)) {
		if symbol != "" && m.after.parts[symbol] == nil {
			m.Removed = append(m.Removed, symbol)
		}
	}
	rebound, oldRest, rest := m.rebound(path), m.before.parts[""], m.after.parts[""]
	rebinds := len(rebound) > 0 || !slices.Equal(m.before.bareLoads(), m.after.bareLoads()) || !slices.Equal(m.before.Stars, m.after.Stars)
	m.AltersLoad = rebinds || !slices.Equal(spelled(oldRest), spelled(rest))
	m.Loaded = append(rebound, m.declaredIn(append(onlyIn(oldRest, rest), onlyIn(rest, oldRest)...))...)
	m.OnlyRemoves = is == nil || len(m.Removed) > 0 && len(m.Added) == 0 && !rebinds && !slices.ContainsFunc(append([]string{""}, m.Altered...), m.losesMore)
	return m
}

func (m Meaning) differs() bool {
	return m.AltersLoad || len(m.Altered)+len(m.Added)+len(m.Removed) > 0
}

// losesMore reports whether a part has changed other than by dropping removed names, as a list of exports does.
func (m Meaning) losesMore(symbol string) bool {
	was, is := m.before.parts[symbol], m.after.parts[symbol]
	if d := m.after.Find(symbol); d != nil && d.IsCallable() || !IsSubsequence(spelled(is), spelled(was)) {
		return true
	}
	return slices.ContainsFunc(onlyIn(was, is), func(statement []mark) bool {
		return !slices.ContainsFunc(statement, func(old mark) bool { return slices.Contains(m.Removed, strings.Trim(old.text, `"`)) })
	})
}

// onlyIn returns the outermost statements among some marks that others lack.
func onlyIn(marks, others []mark) [][]mark {
	key := func(statement []mark) string { return strings.Join(spelled(statement), "\n") }
	known := map[string]bool{}
	for _, statement := range statementsOf(others) {
		known[key(statement)] = true
	}
	return slices.DeleteFunc(statementsOf(marks), func(statement []mark) bool { return known[key(statement)] })
}

func statementsOf(marks []mark) (statements [][]mark) {
	for _, m := range marks {
		if m.depth <= marks[0].depth {
			statements = append(statements, nil)
		}
		statements[len(statements)-1] = append(statements[len(statements)-1], m)
	}
	return statements
}

// rebound lists the names that now come from elsewhere, or are imported only for what their modules do as they load.
func (m Meaning) rebound(path string) (names []string) {
	for _, alias := range m.after.Aliases {
		old := m.before.Aliases.Named(alias.Name)
		isUnused := func() bool {
			return len(regexp.MustCompile(`\b`+regexp.QuoteMeta(alias.Name)+`\b`).FindAll(m.after.text, 2)) < 2 || alias.Name == "_"
		}
		if !slices.Contains(old, alias) && (len(old) > 0 || !syntax.IsComponent(path) && isUnused()) {
			names = append(names, alias.Name)
		}
	}
	return names
}

// declaredIn lists the file's own declarations that some statements name.
func (m Meaning) declaredIn(statements [][]mark) (names []string) {
	for _, named := range slices.Concat(statements...) {
		if m.before.parts[named.text] != nil && named.text != "" && !slices.Contains(names, named.text) {
			names = append(names, named.text)
		}
	}
	return names
}

// bareLoads are the modules that a file imports under no name.
func (s side) bareLoads() []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(s.Loads)), func(specifier string) bool {
		return !regexp.MustCompile(`(?m)^\s*(import\s*|(import\s+)?_\s+)["']`+regexp.QuoteMeta(specifier)+`["']`).Match(s.text) || s.isNamed(specifier)
	})
}

func (s side) isNamed(specifier string) bool {
	return slices.ContainsFunc(s.Aliases, func(alias outline.Alias) bool {
		root, _ := alias.Path.Cut()
		return root == outline.ImportMark+specifier && alias.Name != "_"
	})
}

// Decl returns today's declaration of a symbol, with its body, or nil.
func (m Meaning) Decl(symbol string) *outline.Decl {
	if m.after.File == nil {
		return nil
	}
	return m.after.Find(symbol)
}

// Outline is today's, with bodies.
func (m Meaning) Outline() *outline.File { return m.after.File }

// PutBack returns today's text with some altered declarations as the base has them, or with none, all. The tests in it stay today's.
func (f *File) PutBack(ctx context.Context, symbols []string) []byte {
	text := f.Before
	if len(symbols) > 0 {
		text = f.mixed(symbols)
	}
	if f.Project.Embeds(f.Path, f.After) {
		return tests.Graft(ctx, f.Path, text, f.After)
	}
	return text
}

func (m Meaning) mixed(symbols []string) []byte {
	var text []byte
	done, seen := 0, map[string]int{}
	for _, d := range m.after.Decls {
		// A getter and its setter have one symbol.
		olds := slices.DeleteFunc(slices.Clone(m.before.Decls), func(old outline.Decl) bool { return old.Symbol != d.Symbol })
		n := seen[d.Symbol]
		if seen[d.Symbol]++; slices.Contains(symbols, d.Symbol) && d.Start >= done && n < len(olds) {
			text, done = slices.Concat(text, m.after.text[done:d.Start], m.before.text[olds[n].Start:olds[n].End]), d.End
		}
	}
	return append(text, m.after.text[done:]...)
}
