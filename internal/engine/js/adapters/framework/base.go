package framework

import (
	"strconv"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// RealTurn is a promise of the event loop's next turn, while setImmediate is real.
const RealTurn = "new Promise((resolve) => setImmediate(resolve))"

// Base does with support functions what a framework has no way of its own to do. Adapters embed it.
type Base struct{ Facts Traits }

// Traits returns the facts.
func (b Base) Traits() Traits { return b.Facts }

// CanReplaceExport holds that any export can be replaced.
func (Base) CanReplaceExport(catalog.Binding) bool { return true }

// ReplaceExport spies on the module's object. That of a built-in is its default export.
func (Base) ReplaceExport(t Test, e Export) {
	e.Module.CommonJS = e.Module.CommonJS || resolve.IsBuiltin(e.Module.Package)
	t.ReplaceMethod(t.Reach(e.Module), e.Name, e.Fake)
}

// ForgetModules takes the module out of require's cache. An import has no cache to clear.
func (Base) ForgetModules(t Test, specifier string) (layout.Doc, bool) {
	if t.ESM() {
		return layout.Doc{}, false
	}
	return layout.Invoke(t.Helper("forgetModule"), layout.Invoke("require.resolve", t.Text(specifier))), true
}

// Load imports the source under a new URL.
func (Base) Load(t Test, _ string) layout.Doc { return t.Await(layout.Invoke(t.Helper("importFresh"))) }

// SetVariables assigns to process.env.
func (Base) SetVariables(t Test, variables []Variable) {
	for _, v := range variables {
		t.Do(layout.Invoke(t.Helper("setEnv"), t.Text(v.Name), v.Value))
	}
}

// NextTurn holds that setImmediate stays real.
func (Base) NextTurn(File) string { return RealTurn }

// MajorVersion returns that of an installed package. An unknown version counts as old.
func MajorVersion(p *project.Project, name string) int {
	major, _, _ := strings.Cut(p.PackageVersion(name), ".")
	n, _ := strconv.Atoi(major)
	return n
}

// Import takes the name from a built-in module.
func (Base) Import(f File, module, name string) string { return f.Builtin(module, name) }
