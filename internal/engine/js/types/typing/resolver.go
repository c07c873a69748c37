// Package typing works out what a function accepts: from annotations, followed
// across imports, and else from JSDoc, defaults and the use that it makes of
// its parameters. Where it cannot read an annotation it takes the compiler's
// answer. Without one, the type is inferred from use and marked Loose.
package typing

import (
	"context"
	"path/filepath"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/relatives"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Limits that keep a library's whole type graph from being unfolded.
const (
	maxDepth = 14
	maxTypes = 20000
	// maxSteps bounds the work on one written type. Depth alone does not: a type
	// that extends itself twice doubles the work at each level.
	maxSteps = 20000
)

// Resolver describes the callables of one file, and enters them in a catalog.
type Resolver struct {
	ctx     context.Context
	program *source.Program
	file    *source.File
	catalog *catalog.Catalog
	// Bodies holds the function that each callable begins with, by ID. It is zero where that is not known.
	Bodies map[string]source.Decl
	// Unloadable are the files that a test cannot import, so that their classes are faked.
	Unloadable []string

	// Relatives finds the classes and helpers that can stand for a type.
	Relatives *relatives.Finder
	// Senders are the functions whose requests a test may answer.
	Senders []source.Decl
	// Answers, if set, holds the compiler's answers to the Inquiry of a survey.
	Answers *compiler.Answers

	*focus
	// wholeFile is the focus on the file and all that it names.
	wholeFile *focus
	classes   map[*syntax.Node]*class
	handles   map[*syntax.Node]*class
	typedefs  map[*source.File]*source.File
	sentinels map[*syntax.Node]string
	factories map[*syntax.Node]*plan.Type
	doubts    doubts
	// unfinished holds the instance types and the compiler's objects that are being described.
	unfinished   map[any]bool
	depth, steps int
	// faked counts the partial stubs around the type in hand.
	faked int
	// isResult says that the type in hand is only read, so it needs no makers.
	isResult bool
}

// focus is the code that types are fitted to. They leave out what it does not
// use, so they last only as long as it does.
type focus struct {
	// users holds, by a property's name, the declarations that use it.
	users map[string][]*syntax.Node
	// tested holds the names that follow instanceof.
	tested map[string]bool
	// guards are the argument lists of the calls that may narrow a type, and guarded, once needed, the compiler's types for them.
	guards  []source.Decl
	guarded map[compiler.ID]bool
	named   map[string]*plan.Type
	made    int
}

func (f *focus) uses(name string) bool { return len(f.users[name]) > 0 }

// usesBeyond reports whether any code but that of some classes uses a property.
func (f *focus) usesBeyond(name string, classes []source.Decl) bool {
	return slices.ContainsFunc(f.users[name], func(user *syntax.Node) bool {
		return !slices.ContainsFunc(classes, func(class source.Decl) bool { return class.Node == user })
	})
}

// NewResolver returns a Resolver for a file.
func NewResolver(ctx context.Context, program *source.Program, file *source.File, c *catalog.Catalog) *Resolver {
	r := &Resolver{
		ctx: ctx, program: program, file: file, catalog: c, Bodies: map[string]source.Decl{},
		Relatives: &relatives.Finder{Program: program, Loaded: []*source.File{file}},
		classes:   map[*syntax.Node]*class{}, handles: map[*syntax.Node]*class{}, typedefs: map[*source.File]*source.File{},
		factories: map[*syntax.Node]*plan.Type{}, unfinished: map[any]bool{},
		doubts: doubts{used: map[string]bool{}, types: map[*plan.Type]bool{}},
	}
	r.focusOn(source.Decl{File: file, Node: file.Root})
	r.wholeFile = r.focus
	r.findSentinels()
	return r
}

// focusOn fits the types that follow to some code and to all that it names, until
// the function that it returns is called.
func (r *Resolver) focusOn(code ...source.Decl) (restore func()) {
	const maxDeclarations = 80
	outer := r.focus
	r.focus = &focus{users: map[string][]*syntax.Node{}, tested: map[string]bool{}, named: map[string]*plan.Type{}}
	for i := 0; i < len(code); i++ {
		for n := range code[i].Node.All() {
			if n.Role == "right" && n.Parent.Field("operator").Text() == "instanceof" {
				r.tested[n.Text()] = true
			}
			switch {
			case n.Is("call_expression") && mayBeGuard(n):
				r.guards = append(r.guards, source.Decl{File: code[i].File, Node: n.Field("arguments")})
			case n.Role == "property" || n.Is("shorthand_property_identifier_pattern", "string_fragment") || n.Parent.Is("pair_pattern"):
				r.noteUse(n.Text(), code[i].Node)
			case n.Is("identifier") && len(code) < maxDeclarations && !n.Parent.Is("import_specifier"):
				decl := r.program.Lookup(code[i].File, n.Text(), source.Values)
				if decl.Node != nil && !slices.Contains(code, decl) {
					code = append(code, decl)
				}
			}
		}
	}
	return func() { r.focus = outer }
}

func (r *Resolver) noteUse(name string, user *syntax.Node) {
	r.doubts.used[name] = true
	if !slices.Contains(r.users[name], user) {
		r.users[name] = append(r.users[name], user)
	}
}

// descend counts a step into a type, until the function that it returns is called.
func (r *Resolver) descend() (ascend func()) {
	if r.depth == 0 {
		r.steps = 0
	}
	r.depth++
	r.steps++
	return func() { r.depth-- }
}

func (r *Resolver) isTooDeep() bool { return r.depth > maxDepth*2 || r.steps > maxSteps }

// scope is the place in which the names in a type are looked up.
type scope struct {
	file     *source.File
	generics map[string]ref
}

// ref is a type as it was written. With fixed set, it is that type.
type ref struct {
	node  *syntax.Node
	scope scope
	fixed *plan.Type
}

func (s scope) at(n *syntax.Node) ref {
	for n.Is("type_annotation", "opting_type_annotation", "omitting_type_annotation", "constraint", "default_type") {
		n = n.First()
	}
	return ref{node: n, scope: s}
}

func (r ref) missing() bool { return r.node == nil && r.fixed == nil }

// qualified returns a name that is unique in the unit, and the same in a copy of the project.
func (r *Resolver) qualified(file *source.File, name string) string {
	if file == r.file {
		return name
	}
	relative, _ := filepath.Rel(filepath.Dir(r.file.Path), file.Path) // Both are absolute.
	return filepath.ToSlash(relative) + "#" + name
}

func kind(k plan.Kind) *plan.Type { return &plan.Type{Kind: k} }

func listOf(elem *plan.Type) *plan.Type { return &plan.Type{Kind: plan.List, Elem: elem} }

func number() *plan.Type { return union(kind(plan.Int), kind(plan.Float)) }

func literal(v plan.Value) *plan.Type {
	if v.Kind == plan.Null || v.Kind == plan.Undefined {
		return kind(v.Kind)
	}
	return &plan.Type{Kind: plan.Literal, Value: &v}
}

// unknown is a type that was declared but cannot be read.
func unknown() *plan.Type {
	return &plan.Type{Kind: plan.Any, Guessed: true, Detail: catalog.TypeDetail{Loose: true}}
}

func isUnknown(t *plan.Type) bool { return t.Kind == plan.Any && catalog.DetailOf(t).Loose }

func isNothing(t *plan.Type) bool { return t.Kind == plan.Null || t.Kind == plan.Undefined }

func loosened(t *plan.Type) *plan.Type {
	copied, detail := *t, catalog.DetailOf(t)
	detail.Loose = true
	copied.Detail = detail
	return &copied
}

// narrowed marks a type that has more values than the declared one, such as a string for a brand.
func narrowed(t *plan.Type) *plan.Type {
	if t.Kind == plan.Union {
		options := make([]*plan.Type, len(t.Options))
		for i, option := range t.Options {
			options[i] = narrowed(option)
		}
		return &plan.Type{Kind: plan.Union, Options: options}
	}
	copied, detail := *t, catalog.DetailOf(t)
	detail.Partial, detail.Loose = detail.Partial || !detail.Loose, true
	copied.Detail = detail
	return &copied
}

// withName returns a type by the name that a test can import it under.
func withName(t *plan.Type, name *catalog.Binding) *plan.Type {
	copied, detail := *t, catalog.DetailOf(t)
	detail.Name = name
	copied.Detail = detail
	return &copied
}

// union flattens its members, and drops those that cannot be read if others can.
func union(members ...*plan.Type) *plan.Type {
	var options []*plan.Type
	for _, member := range members {
		if member.Kind == plan.Union && !catalog.DetailOf(member).Loose {
			options = append(options, member.Options...)
		} else {
			options = append(options, member)
		}
	}
	// Unions of unions would otherwise grow with the power of their depth.
	seen := map[*plan.Type]bool{}
	options = slices.DeleteFunc(options, func(t *plan.Type) bool {
		isRepeated := seen[t]
		seen[t] = true
		return isRepeated
	})
	if slices.ContainsFunc(options, func(t *plan.Type) bool { return !isUnknown(t) && !isNothing(t) }) {
		options = slices.DeleteFunc(options, isUnknown)
	}
	if len(options) == 1 {
		return options[0]
	}
	return &plan.Type{Kind: plan.Union, Options: options}
}

// excludeItself removes from a union the ways that lead straight back to it, as in
// type Id = Id | string. They add no value, and whoever followed them would never stop.
func excludeItself(t *plan.Type) {
	if t.Kind != plan.Union {
		return
	}
	var leaves []*plan.Type
	isCircular := false
	seen := map[*plan.Type]bool{t: true}
	var visit func(options []*plan.Type)
	visit = func(options []*plan.Type) {
		for _, option := range options {
			isCircular = isCircular || option == t
			if seen[option] {
				continue
			}
			seen[option] = true
			if option.Kind == plan.Union {
				visit(option.Options)
			} else {
				leaves = append(leaves, option)
			}
		}
	}
	visit(t.Options)
	if isCircular && len(leaves) == 0 {
		*t = *unknown()
	} else if isCircular {
		t.Options = leaves
	}
}

// AnyTypes returns the types to try where anything goes, plainest first.
func AnyTypes() []*plan.Type {
	scalar := union(kind(plan.Int), kind(plan.String))
	nested := union(scalar, listOf(kind(plan.Int)), &plan.Type{Kind: plan.Map, Key: kind(plan.String), Elem: scalar})
	return []*plan.Type{
		kind(plan.String), kind(plan.Int), kind(plan.Bool), listOf(nested),
		{Kind: plan.Map, Key: kind(plan.String), Elem: nested}, kind(plan.Null), kind(plan.Undefined), kind(plan.Float), kind(plan.Time),
	}
}
