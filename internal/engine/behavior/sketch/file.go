package sketch

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Program is the files that have been read. It is not safe for concurrent use.
type Program struct {
	ctx      context.Context
	read     func(string) ([]byte, error)
	resolver *resolve.Resolver
	files    map[string]*File
}

// NewProgram returns a Program that gets the text of files from read. Those that are unsaved need not be on disk.
func NewProgram(ctx context.Context, read func(path string) ([]byte, error), unsaved ...string) *Program {
	return &Program{ctx, read, resolve.New(unsaved...), map[string]*File{}}
}

// File is the sketch of one source file.
type File struct {
	Path string
	Root *Expr
	// Decls has every name that is given a value, local ones too.
	Decls []Decl

	program *Program
	names   names
	imports map[string]origin
	// stars lists the files whose every name this one can see or passes on.
	stars func() []string
}

// Decl gives a value a name. Lines count from 1.
type Decl struct {
	Name, Doc     string
	Value         *Expr
	Line, EndLine int
	// Owner is the class or type of a member.
	Owner string
	// Local marks a name inside a function.
	Local bool
}

// Symbol is "name" or "Owner.name".
func (d Decl) Symbol() string { return strings.TrimPrefix(d.Owner+"."+d.Name, ".") }

type origin struct{ module, name string }

// Open sketches a file. Bad syntax is no error: what is around it is still read.
func (p *Program) Open(path string) (*File, error) {
	if f := p.files[path]; f != nil {
		return f, nil
	}
	data, err := p.read(path)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	f := &File{Path: path, program: p, imports: map[string]origin{}, stars: func() []string { return nil }}
	root, err := tree.Parse(p.ctx, path, []byte(text))
	if err != nil {
		return nil, err
	}
	language := project.LanguageOf(path)
	if language == project.Go {
		f.stars = sync.OnceValue(func() []string { return p.resolver.Loaded(path, filepath.Dir(path), "") })
	}
	f.Root = (&viewer{File: f, language: language}).view(root)
	f.names = newNames(f.Decls, strings.Count(text, "\n")+1)
	p.files[path] = f
	return f, nil
}

// lookUp finds what a name means on a line: the nearest local above it within
// the same function, a name of the file, an import, or a dotted name in an imported module.
func (f *File) lookUp(name string, line, hops int) *Expr {
	found := f.names.value(name, line)
	if found != nil || hops == 0 {
		return found
	}
	paths := f.stars()
	local, member, isMember := strings.Cut(name, ".")
	switch from, ok := f.imports[local]; {
	case ok && !isMember:
		paths, name = []string{f.locate(from.module)}, from.name
	case ok:
		paths, name = f.filesOf(from), member
	}
	for _, path := range paths {
		if other, err := f.program.Open(path); err == nil && other != f {
			// Every file of a Go package sees the others, so one hop is enough.
			next := hops / 2
			if project.LanguageOf(path) == project.Go {
				next = 0
			}
			if found = other.lookUp(name, 0, next); found != nil {
				break
			}
		}
	}
	return found
}

// At returns the declaration, other than a local one, that is closest around a line.
func (f *File) At(line int) Decl { return f.names.at(line) }

func (f *File) locate(module string) string {
	path, _ := f.program.resolver.Import(f.Path, module)
	return path
}

// filesOf returns the files of an import that is a module as a whole.
func (f *File) filesOf(from origin) []string {
	target := f.locate(from.module)
	switch language := project.LanguageOf(f.Path); {
	case target == "":
		return nil
	case language == project.Go:
		return f.program.resolver.Loaded(f.Path, target, "")
	case from.name == syntax.Whole:
		return []string{target}
	case language == project.Python:
		inner, _ := f.program.resolver.Submodule(target, from.name)
		return []string{inner}
	}
	return nil
}

var word = regexp.MustCompile(`[\pL_$][\pL\d_$.]*\(?`)

// hole names an interpolated expression after the first variable in it.
func hole(source string) string {
	for _, name := range word.FindAllString(source, -1) {
		if called, ok := strings.CutSuffix(name, "("); ok {
			name = called[:max(strings.LastIndex(called, "."), 0)]
		}
		if name != "" && name != "JSON" && name != "json" && name != "strings" {
			return name
		}
	}
	return "value"
}

// concat joins strings, and makes a hole of every other part.
func (f *File) concat(line int, separator string, parts ...*Expr) *Expr {
	joined := &Expr{Kind: Text, Line: line, file: f}
	var texts []string
	for _, part := range parts {
		if part.Is(Text) {
			texts, joined.Holes = append(texts, part.Text), append(joined.Holes, part.Holes...)
		} else if part != nil {
			name := hole(part.Source)
			texts, joined.Holes = append(texts, "{"+name+"}"), append(joined.Holes, name)
		}
	}
	joined.Text = strings.Join(texts, separator)
	return joined
}

// maxExpansion bounds the text that constants may grow into.
const maxExpansion = 1 << 20

// Expanded returns a Text with the constants that it interpolates written out.
func (e *Expr) Expanded() *Expr {
	out := *e
	for range 3 {
		var holes []string
		for _, name := range out.Holes {
			value := e.file.lookUp(name, 0, maxHops).Resolve()
			if !value.Is(Text) && !value.Is(Literal) || len(value.Text)*strings.Count(out.Text, "{"+name+"}")+len(out.Text) > maxExpansion {
				holes = append(holes, name)
				continue
			}
			out.Text, holes = strings.ReplaceAll(out.Text, "{"+name+"}", value.Text), slices.Concat(holes, value.Holes)
		}
		out.Holes = holes
	}
	return &out
}

// Holds reports whether an expression was written in this file.
func (f *File) Holds(e *Expr) bool { return e.file == f }
