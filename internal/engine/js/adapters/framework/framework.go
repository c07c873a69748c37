// Package framework is the contract between a test framework's adapter and the
// printer, with the answers that suit a framework that has no way of its own.
package framework

import (
	"slices"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/workspace/resolve"
)

// Adapter is what the printer and the worker's set-up ask of a test framework.
type Adapter interface {
	Traits() Traits
	Hosting() Hosting
	// Dialect chooses among the framework's ways to write a file.
	Dialect(Sample) Dialect
	// Import returns what a {{module.name}} in its Support stands for.
	Import(f File, module, name string) string
	// Table declares the test in hand once for each row, which holds a title and then the columns.
	Table(t Test, function string, rows layout.Doc, columns []string) layout.Doc

	// Spy returns a function that gives a fake's replies and records its calls.
	Spy(t Test, fake plan.Value) layout.Doc
	// SpyOn returns an expression that puts a spy in place of a method, until the test ends.
	SpyOn(t Test, holder, key layout.Doc, fake plan.Value) layout.Doc
	// AssertCalls asserts all of a spy's calls, as a list of lists of arguments.
	AssertCalls(t Test, spy string, calls plan.Value)

	// CanReplaceExport reports whether a test can replace what an ES module imports.
	CanReplaceExport(catalog.Binding) bool
	ReplaceExport(Test, Export)
	// ForgetModules returns the call that makes the next Load a fresh one, if that takes a call.
	ForgetModules(t Test, specifier string) (layout.Doc, bool)
	// Load returns an expression that loads a module afresh in a test that is an ES module.
	Load(t Test, specifier string) layout.Doc
	// SetVariables sets environment variables until the test ends.
	SetVariables(t Test, variables []Variable)

	// FakeTime stops the clock at now, if that is set, and fakes the timers if asked to.
	FakeTime(t Test, now *layout.Doc, timers bool)
	RunTimers(Test)
	// NextTimer returns an expression that fires the next fake timer.
	NextTimer(File) string
	// NextTurn returns a promise of the event loop's next turn, while time is faked.
	NextTurn(File) string
}

// Assertions is what the printer asks of an assertion library.
type Assertions interface {
	// Equal asserts that actual is want, which value spells.
	Equal(t Test, actual, value layout.Doc, want plan.Value)
	InstanceOf(t Test, actual layout.Doc, class string)
	// HasFields asserts the fields of an instance.
	HasFields(t Test, actual layout.Doc, want plan.Value)
	// Throws asserts the error of a call. It is a promise if rejects is set, and else a function that makes the call.
	Throws(t Test, call layout.Doc, rejects bool, want plan.Value)
	// Matcher spells an expected value, or a part of one, if plain data would not do.
	Matcher(t Test, want plan.Value, declared *plan.Type) (layout.Doc, bool)
	// FitsColumn reports whether a table's column can hold want, for a result of one of some types.
	FitsColumn(t Test, want plan.Value, results []*plan.Type) bool
}

// Traits are the facts about a framework, as one project runs it on one source file.
type Traits struct {
	// Module exports the framework's API. NeverGlobal are the names that it never puts in scope by itself.
	Module      string
	NeverGlobal []string
	// Runtime is the program that it runs on, if the project has no choice.
	Runtime string
	// NodeEnv is what it sets NODE_ENV to, unless the command does.
	NodeEnv string
	// Support is a txtar archive of more functions for File.Helper.
	Support string
	// Extender is the method that gives its test function fixtures. Hosting.Test must then have it
	// keep their definitions in the property $assayFixtures of the function that it returns.
	Extender string

	// Strict says that its comparisons heed prototypes and undefined properties, and take no matchers.
	Strict bool
	// ChainedSpies says that a spy is given its replies by methods, and needs none to be made.
	ChainedSpies bool
	// LoopsOverRows says that a table is a loop over constant rows.
	LoopsOverRows bool
	// Placeholders are the characters that it gives a meaning in the title of a row.
	Placeholders string

	// NativeLoader says that Node itself loads the tests, and StripsTypes that by default nothing compiles them.
	NativeLoader, StripsTypes bool
	// AlwaysESM says that a test is an ES module, whatever the package's type.
	AlwaysESM bool
	// CompilesToCommonJS says that a test's imports become calls to require.
	CompilesToCommonJS bool
	// KeepsOrder says that those calls stay where the imports stood, after any statement above them.
	KeepsOrder bool
	// Hoister is the object and the method that run a function before a file's imports, if it has one.
	Hoister [2]string
	// CopiesNamespaces says that a namespace import gets its own copy of a CommonJS package.
	CopiesNamespaces bool
	// ForgetsAll says that it can only forget all of the project's modules at once.
	ForgetsAll bool
	// SeparateRequire says that the source's require is Node's, which has its own copy of the project's files.
	SeparateRequire bool
	// MocksModules says that an export can be replaced only with its whole module.
	MocksModules bool
	// UnhoistedMocks are its functions that mock a module only for what is loaded after them.
	UnhoistedMocks []string

	// TimersStopTurns and ClockStopsTurns say that faking those fakes setImmediate too.
	TimersStopTurns, ClockStopsTurns bool
}

// ReloadsAll reports whether a fresh copy of the source comes with fresh copies of the project's other modules.
func (t Traits) ReloadsAll() bool { return t.ForgetsAll && !t.SeparateRequire }

// Sample is what is known of how a test file should be written.
type Sample struct {
	Typed bool
	// File is the nearest file that has tests, or nil. Declarers counts those by the function that declares each.
	File      *source.File
	Declarers map[string]int
}

// Imports reports whether the sample takes a value from one of some modules.
func (s Sample) Imports(specifiers ...string) bool {
	if s.File == nil {
		return false
	}
	for _, imported := range s.File.Imports {
		if slices.Contains(specifiers, resolve.Canonical(imported.Specifier)) && !imported.TypeOnly {
			return true
		}
	}
	return false
}

// Dialect returns the usual names, as the sample has them.
func (s Sample) Dialect(assertions Assertions) Dialect {
	d := Dialect{Test: "test", Describe: "describe", AfterEach: "afterEach", Assertions: assertions}
	if s.Declarers["it"] > s.Declarers["test"] {
		d.Test = "it"
	}
	return d
}

// Dialect is the way that one test file uses its framework.
type Dialect struct {
	Test, Describe, AfterEach string
	// Globals says that the framework's names need no import.
	Globals bool
	// TypedSpies says that a spy is typed by what it is given, and does not take and return anything.
	TypedSpies bool
	Assertions Assertions
}

// Export is a module's function, and the fake that replaces it.
type Export struct {
	// Function and Module reach the function, and the whole module that exports it as Name.
	Function, Module catalog.Binding
	Name             string
	Fake             plan.Value
}

// Variable is an environment variable, with the expression for its value.
type Variable struct {
	Name  string
	Value layout.Doc
}

// The names that tests keep clear of. They are the same under every framework, so
// that a project that changes its framework keeps its tests' variables.
var (
	// LocalNames are those that a test may come to use, though its file does not have them yet.
	LocalNames = strings.Fields("t expect assert mock test it jest vi spy timers setSystemTime")
	// GlobalNames are taken wherever a Dialect has Globals.
	GlobalNames = strings.Fields("describe expect afterEach jest vi")
)
