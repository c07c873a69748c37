// Package sketch shows a lowered file as texts, schemas and declarations, with
// its names followed through imports. The source need not build or load.
package sketch

import (
	"slices"
	"strings"

	"assay/internal/engine/behavior/adapters/libraries"
)

// Kind says what an Expr is.
type Kind uint8

// The kinds of expression. Types are expressions too, spelled as in Python:
// a Name, or a Call of Union, Optional, Literal or list.
const (
	// Other has only Items.
	Other Kind = iota
	// Text is a string. What it interpolates is written {name}, and listed in Holes.
	Text
	// Literal is a number, true, false or null, spelled as in JSON.
	Literal
	// Name is an identifier, or with Of a member.
	Name
	// Call has its receiver in Of, arguments in Items and keywords in Fields.
	Call
	// Object has Fields, and in Go the name of its type. A spread has the key "...".
	Object
	List
	// Function has its parameters in Fields, its body in Items, and its decorators in Of.
	Function
	// Record is a class, struct or interface, with its bases in Of and methods in Items.
	Record
	// If has its condition in Source, and the branch that it guards in Items.
	If
	// Raise and Return hold their operands in Items.
	Raise
	Return
)

// Expr is an expression, a type or a statement. Its methods accept nil.
type Expr struct {
	Kind Kind
	// Text is a name, a string's value or a literal's spelling.
	Text string
	// Source is the expression as it was written.
	Source string
	Doc    string
	Holes  []string
	Of     *Expr
	Items  []*Expr
	Fields []Field
	Line   int

	file *File
}

// Field is a key and its value, or a parameter or member and its default.
type Field struct {
	Key         string
	Value, Type *Expr
	Doc         string
	Optional    bool
	// Tag is a Go field's tag.
	Tag string
}

// Is reports whether the expression is of a kind and, if any are given, has one of the names.
func (e *Expr) Is(kind Kind, names ...string) bool {
	return e != nil && e.Kind == kind && (len(names) == 0 || slices.Contains(names, e.Text))
}

// Item returns the i-th item, resolved.
func (e *Expr) Item(i int) *Expr {
	if e == nil || i >= len(e.Items) {
		return nil
	}
	return e.Items[i].Resolve()
}

// Raw returns the value of the first of the keys that is present, in any letter case.
func (e *Expr) Raw(keys ...string) *Expr {
	if !e.Is(Object) && !e.Is(Call) {
		return nil
	}
	for _, key := range keys {
		if i := slices.IndexFunc(e.Fields, func(f Field) bool { return strings.EqualFold(f.Key, key) }); i >= 0 {
			return e.Fields[i].Value
		}
	}
	return nil
}

// Get is Raw, resolved.
func (e *Expr) Get(keys ...string) *Expr { return e.Raw(keys...).Resolve() }

// String returns a Text's value, and "" for anything else.
func (e *Expr) String() string {
	if e = e.Resolve(); e.Is(Text) {
		return e.Text
	}
	return ""
}

// Walk visits the expression and, while visit returns true, what it holds.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	e.Of.Walk(visit)
	for _, f := range e.Fields {
		f.Value.Walk(visit)
	}
	for _, item := range e.Items {
		item.Walk(visit)
	}
}

// maxHops ends a chain of names that leads back to itself.
const maxHops = 12

// wrappers are the calls whose first argument holds all that their result says.
var wrappers = append([]string{"dedent", "cleandoc", "TrimSpace", "RawMessage", "freeze", "Template", "Parse", "Must"}, libraries.Templates...)

// Resolve follows names, members and imports, and sees through calls that only
// tidy a string. What cannot be followed is returned as it is.
func (e *Expr) Resolve() *Expr { return e.resolve(maxHops) }

func (e *Expr) resolve(hops int) *Expr {
	if e == nil || hops == 0 {
		return e
	}
	var next *Expr
	switch {
	case e.Is(Name) && e.Of == nil:
		next = e.file.lookUp(e.Text, e.Line, maxHops)
	case e.Is(Name):
		next = e.Of.resolve(hops - 1).member(e.Text)
		if next == nil && e.Of.Is(Name) && e.Of.Of == nil {
			next = e.file.lookUp(e.Of.Text+"."+e.Text, e.Line, maxHops)
		}
	case e.Is(Call, wrappers...) && len(e.Items) > 0:
		next = e.Items[0]
	case e.Is(Call, "trim", "strip", "lstrip", "format", "substitute"):
		next = e.Of
	case e.Is(Call, "join", "Join"):
		next = e.joined(hops - 1)
	}
	if next == nil {
		return e
	}
	return next.resolve(hops - 1)
}

func (e *Expr) member(key string) *Expr {
	if e.Is(Object) || e.Is(Record) {
		if i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Key == key }); i >= 0 {
			return e.Fields[i].Value
		}
	}
	return nil
}

// joined returns the text that a list of strings is joined into, a line each.
func (e *Expr) joined(hops int) *Expr {
	list := e.Of.resolve(hops / 2)
	if !list.Is(List) && len(e.Items) > 0 {
		list = e.Items[0].resolve(hops / 2)
	}
	if !list.Is(List) || !slices.ContainsFunc(list.Items, func(item *Expr) bool { return item.Is(Text) }) {
		return nil
	}
	return e.file.concat(e.Line, "\n", list.Items...)
}

// Callee returns the project's own function that a plain call runs, or nil.
func (e *Expr) Callee() *Expr {
	if !e.Is(Call) || e.Of != nil {
		return nil
	}
	if callee := e.file.lookUp(e.Text, e.Line, maxHops); callee.Is(Function) {
		return callee
	}
	return nil
}
