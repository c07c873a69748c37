package changes

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// Impact is what a change did to one file, by symbol.
type Impact struct {
	// Added are the declarations that the base lacks.
	Added map[string]bool
	// Edited are those whose own text changed, the added ones included.
	Edited map[string]bool
	// Reached are those and whatever in the file may lead to them.
	Reached map[string]bool
	// Affected are those, or all of the file's if what it does as it loads has changed.
	Affected map[string]bool
}

// ImpactOn compares a file with its text at the base. It errs towards affected.
func (s *Set) ImpactOn(ctx context.Context, path string) (Impact, error) {
	impact := Impact{Added: map[string]bool{}, Edited: map[string]bool{}, Reached: map[string]bool{}, Affected: map[string]bool{}}
	if !s.Touches(path) {
		return impact, nil
	}
	now, before, err := s.versions(ctx, path)
	if err != nil {
		return impact, err
	}
	for symbol, body := range now.bodies {
		old, existed := before.bodies[symbol]
		if !existed {
			impact.Added[symbol] = true
		}
		if old != body {
			impact.Edited[symbol] = true
		}
	}
	impact.Reached = now.dependents(impact.Edited)
	impact.Affected = maps.Clone(impact.Reached)
	if now.replacesTopLevelOf(before) {
		for symbol := range now.bodies {
			impact.Affected[symbol] = true
		}
	}
	return impact, nil
}

// versions reads a file as it is, and as it was at the base.
func (s *Set) versions(ctx context.Context, path string) (now, before parts, err error) {
	var oldText []byte
	text, err := s.overlay.Read(path)
	if err == nil && s.OldPath(path) != "" {
		oldText, err = s.readOld(ctx, s.OldPath(path))
	}
	if err != nil {
		return now, before, err
	}
	if now, err = split(ctx, path, text); err != nil {
		return now, before, err
	}
	before, err = split(ctx, path, oldText)
	return now, before, err
}

// parts is a file's text, divided among its declarations.
type parts struct {
	// bodies holds each declaration's text, without that of its members.
	bodies map[string]string
	// rest holds the lines outside any declaration, and the modules that are loaded under no name.
	rest    []string
	aliases []outline.Alias
	// lines holds each declaration's lines of code, and under "" those of the rest.
	lines map[string][]line
	root  *tree.Node
}

var commentOrBlank = regexp.MustCompile(`^\s*(#|//|/\*|\*( |/|$)|$)`)

func split(ctx context.Context, path string, text []byte) (parts, error) {
	file, err := outline.Parse(ctx, path, text, outline.Options{})
	if err != nil {
		return parts{}, err
	}
	root, links, err := linesOfLinks(ctx, path, text)
	if err != nil {
		return parts{}, err
	}
	p := parts{bodies: map[string]string{}, aliases: file.Aliases, lines: map[string][]line{}, root: root}
	number := 0
	for code := range strings.Lines(string(text)) {
		number++
		code = strings.TrimRight(code, " \t\r\n")
		// Members come after their owners, so the last match is the innermost.
		owner := ""
		for _, d := range file.Decls {
			if d.Line <= number && number <= d.EndLine {
				owner = d.Symbol
				if d.Line == number {
					p.bodies[owner] += code + "\n"
				}
			}
		}
		isCode := !links[number] && !commentOrBlank.MatchString(code)
		if isCode {
			p.lines[owner] = append(p.lines[owner], line{number, code})
		}
		if owner != "" && code != "" {
			p.bodies[owner] += code + "\n"
		} else if isCode {
			p.rest = append(p.rest, code)
		}
	}
	p.rest = append(p.rest, slices.DeleteFunc(slices.Clone(file.Loads), p.names)...)
	return p, nil
}

// linesOfLinks returns a file's tree, and the lines of its imports and of its lists of exports.
func linesOfLinks(ctx context.Context, path string, text []byte) (*tree.Node, map[int]bool, error) {
	lines := map[int]bool{}
	add := func(first, last int) {
		for line := first; line <= last; line++ {
			lines[line] = true
		}
	}
	var addImports func(*tree.Node)
	addImports = func(n *tree.Node) {
		if n.IsImport() {
			add(n.Line, n.EndLine)
		}
		for _, kid := range n.Kids {
			addImports(kid)
		}
	}
	if project.LanguageOf(path) == project.Go {
		lowered := tree.ParseGo(text)
		addImports(lowered)
		return lowered, lines, nil
	}
	root, err := syntax.Parse(ctx, path, text)
	if err != nil {
		return nil, nil, err
	}
	lowered := tree.Lower(path, root)
	addImports(lowered)
	for _, statement := range root.Parts() {
		if syntax.ListsExports(statement) {
			add(statement.Line, statement.EndLine)
		}
	}
	return lowered, lines, nil
}

// names reports whether an alias or a declaration accounts for the loading of a module.
// Any other is there for what it does as it loads, or lends all its names.
func (p parts) names(specifier string) bool {
	for _, alias := range p.aliases {
		root, _ := alias.Path.Cut()
		if root == outline.ImportMark+specifier && alias.Name != "_" {
			return true
		}
	}
	for _, body := range p.bodies {
		if strings.Contains(body, specifier) {
			return true
		}
	}
	return false
}

// replacesTopLevelOf reports whether code that runs at load changed, or an
// import now stands for something else. Either may alter any function.
func (p parts) replacesTopLevelOf(old parts) bool {
	return !slices.Equal(p.rest, old.rest) || slices.ContainsFunc(p.aliases, func(a outline.Alias) bool {
		return slices.ContainsFunc(old.aliases, func(b outline.Alias) bool { return a.Name == b.Name }) && !slices.Contains(old.aliases, a)
	})
}

var identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// dependents returns the symbols, and those that mention one of them, and so on.
// A class's members all depend on the class's own text and on its constructor.
func (p parts) dependents(symbols map[string]bool) map[string]bool {
	affected := maps.Clone(symbols)
	for grew := true; grew; {
		grew = false
		names := map[string]bool{}
		for symbol := range affected {
			owner, name, isMember := strings.Cut(symbol, ".")
			if !isMember || name == "constructor" || name == "__init__" || name == "__post_init__" {
				name = owner
			}
			names[strings.TrimPrefix(name, "#")] = true
		}
		for symbol, body := range p.bodies {
			owner, _, _ := strings.Cut(symbol, ".")
			if !affected[symbol] && (names[owner] || slices.ContainsFunc(identifier.FindAllString(body, -1), func(word string) bool { return names[word] })) {
				affected[symbol], grew = true, true
			}
		}
	}
	return affected
}

// Dependents returns, for each of some declarations, those in its file that may lead to it, itself included.
func (s *Set) Dependents(ctx context.Context, path string, symbols []string) (map[string]map[string]bool, error) {
	now, _, err := s.versions(ctx, path)
	dependents := map[string]map[string]bool{}
	for _, symbol := range symbols {
		dependents[symbol] = now.dependents(map[string]bool{symbol: true})
	}
	return dependents, err
}
