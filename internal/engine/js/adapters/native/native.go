// Package native is what node:test and mocha share: Node's own loader, node:assert, and loops for tables.
package native

import (
	_ "embed"
	"strings"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/resolve"
)

//go:embed support.txtar
var support string

// Runner is the base of those frameworks' adapters.
type Runner struct {
	framework.Base
	sourceIsESM bool
}

// New returns the base for a framework's tests of a file.
func New(file *source.File, traits framework.Traits) Runner {
	traits.Strict, traits.NativeLoader, traits.LoopsOverRows = true, true, true
	traits.Support += support
	return Runner{Base: framework.Base{Facts: traits}, sourceIsESM: file.ESM}
}

// Dialect imports everything, and uses node:assert.
func (Runner) Dialect(sample framework.Sample) framework.Dialect {
	d := sample.Dialect(Assert{})
	d.TypedSpies = true
	return d
}

// Table is a loop.
func (Runner) Table(t framework.Test, function string, rows layout.Doc, columns []string) layout.Doc {
	title, end := t.Variable("name"), ") "
	if t.Typed() {
		end = " as const) "
	}
	one := t.Statement(layout.Invoke(function, layout.Text(title), t.Function()))
	return layout.Join(layout.Text("for (const ["+title+", "+strings.Join(columns, ", ")+"] of "), rows, layout.Text(end), layout.Block(one))
}

// CanReplaceExport admits only the built-in modules, as Node seals the others.
func (Runner) CanReplaceExport(b catalog.Binding) bool { return resolve.IsBuiltin(b.Package) }

// ReplaceAndSync replaces an export. Named imports of a built-in follow its object only when
// told to, so it returns the function, if any, that the test must call again once it is restored.
func (r Runner) ReplaceAndSync(t framework.Test, e framework.Export) (sync string) {
	r.ReplaceExport(t, e)
	if !r.sourceIsESM || !resolve.IsBuiltin(e.Module.Package) {
		return ""
	}
	sync = t.Builtin("module", "syncBuiltinESMExports")
	t.Do(layout.Invoke(sync))
	return sync
}

// Serve is the body of the test that hosts a worker. It loads as its file does, once that is compiled.
const Serve = `$assay.serve({ require: typeof require === "function" ? require : undefined, import: (specifier) => import(specifier) })`

// Compilers matches the options that only have Node load a compiler of TypeScript.
const Compilers = `^(-r|--require|--import|--loader|require|import|loader)=(tsx|ts-node)(/(esm|cjs|register))?$`
