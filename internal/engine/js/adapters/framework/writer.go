package framework

import (
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// File is what the printer does for an adapter in a test file.
type File interface {
	Typed() bool
	ESM() bool
	// HasGlobals reports whether the file's Dialect has Globals.
	HasGlobals() bool
	Indent() string
	Quoted(text string) string
	Statement(parts ...layout.Doc) layout.Doc
	Property(key string, value layout.Doc) layout.Doc

	// These return the local name of something, which they import or define if need be: an export of the
	// framework, of any module or of a built-in module, a CommonJS module whole, and a support function.
	API(name string) string
	Imported(specifier, export, local string, typeOnly bool) string
	Builtin(module, name string) string
	Default(specifier, local string) string
	Helper(name string) string
	// Has returns the import that the file already has under a local name.
	Has(local string) (source.Import, bool)

	// Specifier returns the name by which the file imports a binding's module.
	Specifier(catalog.Binding) string
	// Hoist puts a statement straight after the imports, once.
	Hoist(statement string)
	// CleanUp has a statement run after each test.
	CleanUp(statement string)
}

// Test is what the printer does for an adapter in the test that it is writing.
type Test interface {
	File
	// Do adds a statement.
	Do(parts ...layout.Doc)
	Await(promise layout.Doc) layout.Doc
	// Context has the test take the argument that the framework passes, under one of the LocalNames.
	Context(name string) string
	// Variable reserves a local name.
	Variable(name string) string
	// Function returns the test as it stands, with some parameters.
	Function(parameters ...string) layout.Doc

	Text(text string) layout.Doc
	Reach(catalog.Binding) string
	Input(v plan.Value, declared *plan.Type) layout.Doc
	Cast(value layout.Doc, target string) layout.Doc

	// Expected writes a value to compare with, FieldsOf the fields of one that can be
	// asserted, and ErrorShape the properties by which an error is known.
	Expected(v plan.Value, declared *plan.Type) layout.Doc
	FieldsOf(v plan.Value, declared *plan.Type) layout.Doc
	ErrorShape(v plan.Value) layout.Doc
	Equal(actual layout.Doc, want plan.Value, declared *plan.Type)
	// AssertValue asserts the result of c, or with c nil a value whose declared type may not fit.
	AssertValue(actual layout.Doc, want plan.Value, c *plan.Callable)
	// SubjectIsUntyped reports whether the value being asserted is such a one.
	SubjectIsUntyped() bool

	// Reply writes one of a fake's replies as a function, and Implementation all of them as one.
	Reply(fake plan.Value, i int, annotated bool) layout.Doc
	Implementation(fake plan.Value) layout.Doc
	// UncheckedFake writes a fake for a place that takes any value.
	UncheckedFake(fake plan.Value) layout.Doc
	// CallsTo returns the check on a fake's calls, or nil.
	CallsTo(fake plan.Value) *plan.Check
	// ReplaceMethod writes the adapter's SpyOn, and Keep any other expression that makes a spy.
	ReplaceMethod(holder, key string, fake plan.Value)
	Keep(name string, fake plan.Value, spy layout.Doc)
}
