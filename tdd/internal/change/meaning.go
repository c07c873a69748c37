package change

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/code/syntax"
)

// Meaning is what a change did to the behaviour of a source file, as far as syntax tells.
type Meaning struct {
	// Altered are the declarations that both sides have, and that differ in more than comments, layout, types and version numbers.
	Altered []string
	// Added and Removed are those of one side alone.
	Added, Removed []string
	// AltersLoad says that what it does as it loads has changed, or that an import stands for something else.
	AltersLoad bool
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
	rebinds := m.rebinds(path)
	m.AltersLoad = rebinds || !slices.Equal(spelled(m.before.parts[""]), spelled(m.after.parts[""]))
	m.OnlyRemoves = is == nil || len(m.Removed) > 0 && len(m.Added) == 0 && !rebinds && !slices.ContainsFunc(append([]string{""}, m.Altered...), m.losesMore)
	return m
}

func (m Meaning) differs() bool {
	return m.AltersLoad || len(m.Altered)+len(m.Added)+len(m.Removed) > 0
}

// losesMore reports whether a part has changed other than by dropping a removed name, as a list of exports does.
func (m Meaning) losesMore(symbol string) bool {
	was, is := spelled(m.before.parts[symbol]), spelled(m.after.parts[symbol])
	if d := m.after.Find(symbol); d != nil && d.IsCallable() || !IsSubsequence(is, was) {
		return true
	}
	return len(is) < len(was) && !slices.ContainsFunc(m.before.parts[symbol], func(old mark) bool { return slices.Contains(m.Removed, strings.Trim(old.text, `"`)) })
}

// rebinds reports whether a name now comes from elsewhere, or a module is imported for what it does as it loads.
func (m Meaning) rebinds(path string) bool {
	for _, alias := range m.after.Aliases {
		old := m.before.Aliases.Named(alias.Name)
		isUnused := func() bool {
			return len(regexp.MustCompile(`\b`+regexp.QuoteMeta(alias.Name)+`\b`).FindAll(m.after.text, 2)) < 2 || alias.Name == "_"
		}
		if !slices.Contains(old, alias) && (len(old) > 0 || !syntax.IsComponent(path) && isUnused()) {
			return true
		}
	}
	return !slices.Equal(m.before.bareLoads(), m.after.bareLoads()) || !slices.Equal(m.before.Stars, m.after.Stars)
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

// PutBack returns today's text with some altered declarations as the base has them.
func (m Meaning) PutBack(symbols []string) []byte {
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
