// Package vitest is the adapter of vitest.
package vitest

import (
	"slices"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/jestlike"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

type adapter struct {
	jestlike.API
	project *project.Project
	command manifest.Command
}

// New returns the adapter for the tests of a file.
func New(p *project.Project, command manifest.Command, file *source.File) framework.Adapter {
	return adapter{project: p, command: command, API: jestlike.New("vi", jestlike.Expect{}, framework.Traits{
		Module: "vitest", Extender: "extend", AlwaysESM: true, ForgetsAll: true, SeparateRequire: !file.ESM,
		UnhoistedMocks: []string{"vi.doMock"}, TimersStopTurns: true, Hoister: [2]string{"vi", "hoisted"},
	})}
}

func (a adapter) Dialect(sample framework.Sample) framework.Dialect {
	d := a.API.Dialect(sample)
	// A file may get it and test from a helper, so the settings must agree.
	d.Globals = d.Globals && a.hasGlobals()
	return d
}

func (a adapter) hasGlobals() bool {
	isFlag := func(f manifest.Flag) bool { return f.Name == "--globals" }
	return a.project.Settings.Get("test.globals") == "true" || slices.ContainsFunc(a.command.Flags, isFlag)
}

func (a adapter) AssertCalls(t framework.Test, spy string, calls plan.Value) {
	if len(calls.Items) != 1 || len(calls.Items[0].Items) == 0 || framework.MajorVersion(a.project, "vitest") < 3 {
		a.API.AssertCalls(t, spy, calls)
		return
	}
	t.Do(a.Expect.That(t, layout.Text(spy), "toHaveBeenCalledExactlyOnceWith", jestlike.Arguments(t, calls.Items[0])...))
}

func (a adapter) ReplaceExport(t framework.Test, e framework.Export) {
	if e.Module.Package == "" {
		a.API.ReplaceExport(t, e)
		return
	}
	// A package's namespace is sealed, so vitest must wrap the package.
	t.Hoist(t.API("vi") + ".mock(" + t.Quoted(e.Module.Package) + ", { spy: true })")
	t.CleanUp(t.API("vi") + ".resetAllMocks()")
	mocked := layout.Link{Method: "mocked", Args: []layout.Doc{layout.Text(t.Reach(e.Function))}}
	t.Keep(e.Name, e.Fake, a.Chain(t, mocked, e.Fake))
}

func (adapter) SetVariables(t framework.Test, variables []framework.Variable) {
	t.CleanUp(t.API("vi") + ".unstubAllEnvs()")
	for _, v := range variables {
		t.Do(layout.Invoke(t.API("vi")+".stubEnv", t.Text(v.Name), v.Value))
	}
}

func (a adapter) FakeTime(t framework.Test, now *layout.Doc, timers bool) {
	if timers {
		a.API.FakeTime(t, now, timers)
		return
	}
	t.CleanUp(t.API("vi") + ".useRealTimers()")
	t.Do(layout.Invoke(t.API("vi")+".setSystemTime", *now))
}
