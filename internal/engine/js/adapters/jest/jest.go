// Package jest is the adapter of jest.
package jest

import (
	_ "embed"
	"slices"
	"strings"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/jestlike"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

//go:embed support.txtar
var support string

type adapter struct {
	jestlike.API
	project *project.Project
	command manifest.Command
}

// New returns the adapter for the tests of a file.
func New(p *project.Project, command manifest.Command, file *source.File) framework.Adapter {
	asWritten := runsModules(command)
	return adapter{project: p, command: command, API: jestlike.New("jest", jestlike.Expect{Sandboxed: true}, framework.Traits{
		Module: "@jest/globals", Support: support,
		CompilesToCommonJS: !asWritten, KeepsOrder: !asWritten && usesTSC(p),
		CopiesNamespaces: true, ForgetsAll: true, MocksModules: asWritten && file.ESM,
		UnhoistedMocks: []string{"jest.doMock", "jest.unstable_mockModule"}, TimersStopTurns: true, ClockStopsTurns: true,
	})}
}

// runsModules reports whether jest runs ES modules as they are, which leaves it no globals.
func runsModules(command manifest.Command) bool {
	return strings.Contains(strings.Join(slices.Concat(command.Env, command.NodeFlags), " "), "experimental-vm-modules")
}

// usesTSC reports whether TypeScript's own compiler transforms the tests.
func usesTSC(p *project.Project) bool {
	for key, values := range p.Settings {
		if (key == "preset" || strings.HasPrefix(key, "transform.")) && strings.Contains(strings.Join(values, " "), "ts-jest") {
			return true
		}
	}
	return false
}

func (a adapter) Dialect(sample framework.Sample) framework.Dialect {
	d := a.API.Dialect(sample)
	if sample.File == nil {
		declared := !sample.Typed || a.project.HasPackage("@types/jest")
		d.Globals = declared && a.Facts.CompilesToCommonJS && a.project.Settings.Get("injectGlobals") != "false"
	}
	d.TypedSpies = !d.Globals
	return d
}

func (a adapter) Spy(t framework.Test, fake plan.Value) layout.Doc {
	if !t.Typed() || t.HasGlobals() {
		return a.API.Spy(t, fake)
	}
	returns := "unknown"
	if fake.Name == "async" {
		returns = "Promise<unknown>"
	}
	return layout.Chain(layout.Invoke(t.API("jest")+".fn<(...args: unknown[]) => "+returns+">"), a.Replies(t, fake, false)...)
}

func (a adapter) CanReplaceExport(catalog.Binding) bool {
	// Earlier versions cannot put the real module back.
	return !a.Facts.MocksModules || framework.MajorVersion(a.project, "jest") >= 30
}

func (a adapter) ReplaceExport(t framework.Test, e framework.Export) {
	switch name := e.Module.Package; {
	case a.Facts.MocksModules:
		replacement := t.UncheckedFake(e.Fake)
		t.Do(t.Await(layout.Invoke(t.Helper("mockExport"), t.Text(t.Specifier(e.Module)), t.Text(e.Name), replacement)))
	case name != "" && !resolve.IsBuiltin(name) && t.ESM():
		t.ReplaceMethod(t.API("jest")+".requireActual("+t.Quoted(name)+")", e.Name, e.Fake)
	default:
		a.API.ReplaceExport(t, e)
	}
}

func (a adapter) Load(t framework.Test, specifier string) layout.Doc {
	if !a.Facts.CompilesToCommonJS {
		return a.API.Load(t, specifier)
	}
	function := t.API("jest") + ".requireActual"
	if t.Typed() {
		function += "<typeof import(" + t.Quoted(specifier) + ")>"
	}
	return layout.Invoke(function, layout.Text(t.Quoted(specifier)))
}

func (adapter) SetVariables(t framework.Test, variables []framework.Variable) {
	members := []layout.Doc{layout.Text("...process.env")}
	for _, v := range variables {
		members = append(members, t.Property(v.Name, v.Value))
	}
	t.CleanUp(t.API("jest") + ".restoreAllMocks()")
	t.Do(layout.Invoke(t.API("jest")+".replaceProperty", layout.Text("process"), t.Text("env"), layout.Object(members...)))
}
