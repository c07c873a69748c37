// Package catalog records how to reach what a plan names. Type analysis fills
// it; the worker and the printer read it.
package catalog

import (
	"regexp"
	"slices"

	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Binding says how another module reaches a value or a type.
type Binding struct {
	// File is a project file, and Package the specifier of any other module.
	// With neither, Local is a global.
	File, Package string
	// Export is a name, "default", or "*" for the module itself.
	Export string
	// Local is the name to import it under.
	Local string
	// Path lists the properties to read from it.
	Path []string
	// MayLack are those of them that the declared type does not promise.
	MayLack []string
	// CommonJS says that the module's exports are not known before it runs.
	CommonJS bool
}

// Exported returns the way to import a file's declaration, or nil if it is not exported.
func Exported(file *source.File, local string) *Binding {
	export := file.ExportedAs(local)
	if export == "" {
		return nil
	}
	return &Binding{File: file.Path, Export: export, Local: local, CommonJS: file.IsCommonJS()}
}

// IsGlobal reports whether the binding needs no import.
func (b Binding) IsGlobal() bool { return b.File == "" && b.Package == "" }

// Member returns the binding of a property.
func (b Binding) Member(name string) Binding {
	b.Path = append(slices.Clone(b.Path), name)
	return b
}

// Ref is a named constant.
type Ref struct {
	Binding Binding
	// Value is set for what an input may name: an enum member, or a sentinel,
	// for which it is Opaque.
	Value *plan.Value
}

// TypeDetail is the Detail of a plan.Type.
type TypeDetail struct {
	// Name is the type's own name, if a test can import it.
	Name *Binding
	// Loose says that the type only approximates the declared one, so that the
	// compiler may refuse its values without a cast.
	Loose bool
	// Partial says that a Loose type is true as far as it goes, so that a plain cast will do.
	Partial bool
	// Pattern matches the values of a Loose string that need no cast.
	Pattern *regexp.Regexp
	// Flag marks a member of an enum that is one bit, to be combined with others.
	Flag bool
}

// DetailOf returns a type's detail. The type may be nil.
func DetailOf(t *plan.Type) TypeDetail {
	if t == nil {
		return TypeDetail{}
	}
	detail, _ := t.Detail.(TypeDetail)
	return detail
}

// Alternatives returns the members of a union, any other type alone, and nothing for nil.
func Alternatives(t *plan.Type) []*plan.Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == plan.Union:
		return t.Options
	}
	return []*plan.Type{t}
}

// Call is the Detail of a plan.Callable.
type Call struct {
	// Binding reaches a Function or a Constructor.
	Binding Binding
	// Property says that the Function is a static getter, which is read and not called.
	Property bool
	// Generator says that nothing runs until the result is iterated, and
	// AsyncGenerator that the items must be awaited too.
	Generator, AsyncGenerator bool
	// TakesThis says that the Binding ends in a function's "call", and that the first parameter is its "this".
	TakesThis bool
	// Fills says that the Function assigns the fields of its second argument to its first, a new instance.
	Fills bool
	// Fixtures, if set, says that the Function is no call but the last of these fixtures, which
	// needs the others. The Binding then reaches the test function that gives them.
	Fixtures []string
	// Entry is set for a door that is no plain call.
	Entry *Entry
	// Injector is set for a Constructor whose framework can be asked for an instance. Its script takes fakes of any type.
	Injector *Entry
	// IsElement says that the Function makes an element of a tag, no attributes, and a text or another such element.
	IsElement bool
}

// CallOf returns a callable's detail.
func CallOf(c *plan.Callable) Call {
	call, _ := c.Detail.(Call)
	return call
}

// The IDs and prefixes of dependencies, which the worker shares.
const (
	Clock        = "clock"
	Timers       = "timers"
	Random       = "random"
	ModuleState  = "module"
	EnvPrefix    = "env:"
	GlobalPrefix = "global:"
	ImportPrefix = "import:"
	// StoragePrefix begins an item in a browser's storage, as in "storage:localStorage.theme".
	StoragePrefix = "storage:"
	// Pending has the test wait a turn for the promises that the code does not await.
	Pending = "pending"
	// LoadPrefix begins a variable that is set before a fresh copy of the module loads.
	LoadPrefix = "load:"
	// SettingPrefix begins a property that the test sets, and KeptPrefix an object
	// that it restores. The rest is a list in JSON: a file, its variable, and
	// properties. A kept property of the runtime has "" for its file.
	SettingPrefix = "setting:"
	KeptPrefix    = "kept:"
)

// Replaced is the Detail of a dependency that is a function.
type Replaced struct {
	// Binding reaches the function. With an empty Path it is itself an export.
	Binding Binding
	// Specifier is the module's name as the source spells it.
	Specifier string
	// Elsewhere says that the caller is not the file under test, but one that it imports.
	Elsewhere bool
}

// Setting is the Detail of a dependency that is a property of a module's object.
type Setting struct{ Binding Binding }

// Kept is the Detail of a dependency that is an object which the call changes, or
// one property of a global object.
type Kept struct{ Binding Binding }

// Catalog holds everything that plans may name.
type Catalog struct {
	// Callables are keyed by ID.
	Callables map[string]*plan.Callable
	// Refs holds enum members and classes, by the name that values give them.
	Refs map[string]Ref
	// Dependencies holds those that the search has asked about, by ID.
	Dependencies map[string]*plan.Dependency
	// Variables are those of the environment without which the source does not load.
	Variables map[string]string
}

// New returns an empty catalog.
func New() *Catalog {
	return &Catalog{Callables: map[string]*plan.Callable{}, Refs: map[string]Ref{}, Dependencies: map[string]*plan.Dependency{}}
}
