// Package outline lists what one file declares and what each declaration
// uses, from syntax alone. It reads no other file and runs nothing.
package outline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// MaxSize is the largest source file, in bytes, that Parse reads.
const MaxSize = 4 << 20

// ErrTooLarge is the cause given for a file over MaxSize.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB for a source file; split it, or add it to ignore in assay.toml", MaxSize>>20)

// Kind says what a declaration is.
type Kind uint8

// The kinds of declaration.
const (
	Function Kind = iota
	Method
	// Class is also a named type in Go.
	Class
	// Object is a JavaScript object literal that has a name.
	Object
	Variable
	// Field is a member that holds data.
	Field
	Test
)

// File is the outline of one source file. It is never changed once made, and
// it keeps none of the file's text alive.
type File struct {
	Path     string
	Language project.Language
	// Package is the name in a Go file's package clause.
	Package string
	// Broken says that the file has a syntax error, so parts may be missing.
	Broken bool
	// Decls are in source order. A symbol may occur twice, as a getter and
	// its setter do.
	Decls []Decl
	// Aliases are the top-level names that stand for something else, imports above all.
	Aliases Aliases
	// Exports are what a JavaScript module offers, by the name importers use.
	Exports Aliases
	// Stars are the modules whose every name this one takes or passes on.
	Stars []string
	// Loads are the modules that loading this one also loads.
	Loads []string
	// Top is what the code that runs at load uses.
	Top Paths
}

// WholeExport is the name in Exports of the value given to module.exports.
const WholeExport = "="

// Alias gives a Path a name.
type Alias struct {
	Name string
	Path Path
}

// Aliases are sorted by name.
type Aliases []Alias

// Named returns those with one name.
func (a Aliases) Named(name string) Aliases {
	from, _ := slices.BinarySearchFunc(a, name, func(a Alias, name string) int { return strings.Compare(a.Name, name) })
	to := from
	for to < len(a) && a[to].Name == name {
		to++
	}
	return a[from:to]
}

// Span is a stretch of text. Start and End are byte offsets; lines count from 1.
type Span struct {
	Start, End    int
	Line, EndLine int
}

// Decl is a declaration at the top of a file, or a member of one.
type Decl struct {
	// Symbol is "name", "Class", "Class.method" or "object.method". For a test
	// it is the name that its runner reports.
	Symbol string
	// Span covers it all, decorators included; Name covers the name alone.
	Span
	Name Span
	Kind Kind
	// Public says that it is part of the file's API.
	Public bool
	// Ignored says that an assay:ignore comment silences it.
	Ignored bool
	// Abstract marks a declaration that only stands for its implementations.
	Abstract bool
	// Computed marks a test whose full name is only known when it runs.
	Computed bool
	// Implicit marks a member that the runtime calls without naming it.
	Implicit bool
	// Doc marks a doctest.
	Doc bool
	// IsRoute marks one that stands for a route, and is named for its method and address.
	IsRoute bool
	// Requests, if there are any, are those that run it. Loading its file or using its router then does not.
	Requests Paths
	// Uses is everything that it calls or mentions.
	Uses Paths
	// Type is where a function's result, or a variable's value, comes from.
	Type Path
	// Registry is the object that a decorator hands it to, such as a group
	// to which it adds a command. Whoever uses that object may run it.
	Registry Path
	// Bases are the classes that it extends or embeds.
	Bases Paths
	// Body is set only under Options.Bodies. A JavaScript class has its
	// constructor's, and a variable has its value as one statement.
	Body []Statement
}

// IsCallable reports whether the declaration is a function or method with a body.
func (d *Decl) IsCallable() bool {
	return (d.Kind == Function || d.Kind == Method) && !d.Abstract
}

// Owner splits a member's symbol. For anything else the owner is "".
func (d *Decl) Owner() (owner, member string) {
	if i := strings.LastIndexByte(d.Symbol, '.'); i >= 0 && d.Kind != Test && !d.IsRoute {
		return d.Symbol[:i], d.Symbol[i+1:]
	}
	return "", d.Symbol
}

// Options say what Parse should look for besides declarations.
type Options struct {
	// Tests says that the file is a test file, so that its tests are listed.
	Tests bool
	// AnyClass is as in tests.File.
	AnyClass bool
	// Embedded says that the project runs the tests inside this source file.
	Embedded bool
	// Bodies asks for each function's statements.
	Bodies bool
	// Memo, if set, must be the same one for each text of one file.
	Memo *Memo
}

// Parse outlines text, in the language that path's extension names. A syntax
// error is no error: the declarations around it are still listed.
func Parse(ctx context.Context, path string, text []byte, options Options) (_ *File, err error) {
	// Broken text yields trees of any shape, and one file must not end a server.
	defer fault.Catch(&err)
	if len(text) > MaxSize {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	text = syntax.Code(path, text)
	b := &builder{Options: options, fields: map[Alias]bool{}, file: &File{Path: path, Language: project.LanguageOf(path)}}
	switch b.file.Language {
	case project.JavaScript:
		err = parseJavaScript(ctx, b, text)
	case project.Python:
		err = parsePython(ctx, b, text)
	case project.Go:
		parseGo(b, text)
	default:
		err = fmt.Errorf("%s: not a TypeScript, JavaScript, Python or Go file", path)
	}
	if err != nil {
		return nil, err
	}
	markIgnored(b.file, text)
	return b.finish(), nil
}

// API returns the file's public functions and methods, each symbol once.
func (f *File) API() []*Decl {
	var api []*Decl
	seen := map[string]bool{}
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Public && d.IsCallable() && !seen[d.Symbol] {
			seen[d.Symbol] = true
			api = append(api, d)
		}
	}
	return api
}

// Find returns the first declaration of symbol, or nil.
func (f *File) Find(symbol string) *Decl {
	for i := range f.Decls {
		if f.Decls[i].Symbol == symbol {
			return &f.Decls[i]
		}
	}
	return nil
}

// At returns the innermost function, class, object or test on a line, or nil.
func (f *File) At(line int) *Decl {
	var inner *Decl
	for i := range f.Decls {
		d := &f.Decls[i]
		if d.Kind != Field && d.Kind != Variable && !d.Doc && d.Line <= line && line <= d.EndLine &&
			(inner == nil || d.Start >= inner.Start && d.End <= inner.End) {
			inner = d
		}
	}
	return inner
}
