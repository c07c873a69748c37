// Package bun is the adapter of bun:test.
package bun

import (
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/jestlike"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/plan"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

type adapter struct {
	jestlike.API
	project *project.Project
	command manifest.Command
}

// New returns the adapter. It has no UnhoistedMocks, as its mocks also replace what is already loaded.
func New(p *project.Project, command manifest.Command) framework.Adapter {
	return adapter{project: p, command: command, API: jestlike.New("jest", jestlike.Expect{ExactTypes: true}, framework.Traits{
		Module: "bun:test", NeverGlobal: []string{"jest", "mock", "spyOn", "setSystemTime"}, Runtime: "bun",
	})}
}

func (a adapter) Spy(t framework.Test, fake plan.Value) layout.Doc {
	return layout.Chain(layout.Invoke(t.API("mock")), a.Replies(t, fake, false)...)
}

func (a adapter) SpyOn(t framework.Test, holder, key layout.Doc, fake plan.Value) layout.Doc {
	t.CleanUp(t.API("mock") + ".restore()")
	return layout.Chain(layout.Invoke(t.API("spyOn"), holder, key), a.Replies(t, fake, true)...)
}

// ReplaceExport spies on the namespace, even of a built-in.
func (adapter) ReplaceExport(t framework.Test, e framework.Export) {
	t.ReplaceMethod(t.Reach(e.Module), e.Name, e.Fake)
}

func (a adapter) FakeTime(t framework.Test, now *layout.Doc, timers bool) {
	if timers {
		a.API.FakeTime(t, now, timers)
		return
	}
	t.CleanUp(t.API("setSystemTime") + "()")
	t.Do(layout.Invoke(t.API("setSystemTime"), *now))
}
