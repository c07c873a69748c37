// Package source reads TypeScript and JavaScript files: what each declares,
// imports and exports, and what its literals mean. It runs nothing.
package source

import (
	"context"
	"strings"

	"assay/internal/code/syntax"
)

// Resolver returns the project's own file that a specifier names.
type Resolver func(from, specifier string) (string, bool)

// Program parses files on demand, each once. It is not safe for concurrent use.
type Program struct {
	ctx     context.Context
	read    func(path string) ([]byte, error)
	resolve Resolver
	files   map[string]*File
	stars   map[*File][]*File
	// imported holds the answers of resolve, which goes to the disk.
	imported map[[2]string]*File
}

// NewProgram returns a Program that has read nothing yet.
func NewProgram(ctx context.Context, read func(string) ([]byte, error), resolve Resolver) *Program {
	return &Program{
		ctx: ctx, read: read, resolve: resolve,
		files: map[string]*File{}, stars: map[*File][]*File{}, imported: map[[2]string]*File{},
	}
}

// Load returns the file at an absolute path.
func (p *Program) Load(path string) (*File, error) {
	if file := p.files[path]; file != nil {
		return file, nil
	}
	text, err := p.read(path)
	if err != nil {
		return nil, err
	}
	file, err := Parse(p.ctx, path, string(text))
	if err != nil {
		return nil, err
	}
	p.files[path] = file
	return file, nil
}

// Imported returns the project file that from means by specifier, or nil.
func (p *Program) Imported(from *File, specifier string) *File {
	key := [2]string{from.Path, specifier}
	file, known := p.imported[key]
	if known {
		return file
	}
	if path, ok := p.resolve(from.Path, specifier); ok {
		file, _ = p.Load(path) // An unreadable file only leaves its types unknown.
	}
	p.imported[key] = file
	return file
}

// Decl is a declaration, or an exported expression, with its file. The Root of
// a file stands for its namespace. The zero Decl means "not found".
type Decl struct {
	File *File
	Node *syntax.Node
}

// Space tells types from values, which may share a name.
type Space bool

// The two spaces.
const (
	Values Space = false
	Types  Space = true
)

// maxHops ends circles of re-exports.
const maxHops = 12

// Lookup follows a top-level name, which may be dotted through namespace
// imports, to its declaration.
func (p *Program) Lookup(file *File, name string, space Space) Decl {
	return p.lookup(file, name, space, 0)
}

// Export follows one of a file's exports to its declaration.
func (p *Program) Export(file *File, name string, space Space) Decl {
	return p.export(file, name, space, 0)
}

func (p *Program) lookup(file *File, name string, space Space, hops int) Decl {
	if head, rest, dotted := strings.Cut(name, "."); dotted {
		holder := p.lookup(file, head, Values, hops)
		if holder.Node.Is("program") {
			return p.export(holder.File, rest, space, hops+1)
		}
		return Decl{}
	}
	if space == Types {
		if nodes := file.Types[name]; len(nodes) > 0 {
			return Decl{file, nodes[0]}
		}
	} else if node := file.Values[name]; node != nil {
		return Decl{file, node}
	}
	imported, ok := file.Imports[name]
	if !ok {
		return Decl{}
	}
	return p.export(p.Imported(file, imported.Specifier), imported.Name, space, hops+1)
}

func (p *Program) export(file *File, name string, space Space, hops int) Decl {
	if file == nil || hops > maxHops {
		return Decl{}
	}
	export, ok := file.Exports[name]
	if !ok && name == Default {
		export, ok = file.Exports[Whole]
	}
	switch {
	case ok && export.From != "":
		return p.export(p.Imported(file, export.From), export.Local, space, hops+1)
	case ok && export.Local != "":
		return p.lookup(file, export.Local, space, hops+1)
	case ok && !export.Node.Is("object") || ok && name != Whole:
		return Decl{file, export.Node}
	case name == Whole:
		return Decl{file, file.Root}
	}
	for _, other := range p.starsOf(file) {
		if _, has := other.Exports[name]; has {
			return p.export(other, name, space, hops+1)
		}
	}
	return Decl{}
}

// starsOf lists the files whose exports a file passes on with `export *`, nearest first.
func (p *Program) starsOf(file *File) []*File {
	files, known := p.stars[file]
	if !known {
		files = []*File{file}
		seen := map[*File]bool{file: true, nil: true}
		for i := 0; i < len(files); i++ {
			for _, star := range files[i].Stars {
				if other := p.Imported(files[i], star); !seen[other] {
					seen[other], files = true, append(files, other)
				}
			}
		}
		p.stars[file] = files
	}
	return files[1:]
}
