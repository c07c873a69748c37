// Package nodetest is the adapter of node:test.
package nodetest

import (
	_ "embed"
	"regexp"
	"slices"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/native"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

//go:embed support.txtar
var support string

// context is the usual name of a test's argument.
const context = "t"

type adapter struct {
	native.Runner
	project *project.Project
	command manifest.Command
}

// New returns the adapter for the tests of a file.
func New(p *project.Project, command manifest.Command, file *source.File) framework.Adapter {
	traits := framework.Traits{Module: "node:test", Support: support, StripsTypes: true, UnhoistedMocks: []string{"mock.module"}}
	return adapter{project: p, command: command, Runner: native.New(file, traits)}
}

var inert = framework.Inert{
	Options: regexp.MustCompile(native.Compilers + `|^--(test|test-(reporter|concurrency|timeout|coverage)[\w-]*|experimental-(test-coverage|strip-types))=`),
}

func (a adapter) Hosting() framework.Hosting {
	test := `$assay.builtin("node:test").test("assay", () => ` + native.Serve + `);`
	return framework.Hosting{Test: test, ChecksTypes: true, IsPlain: inert.Covers(a.project, a.command)}
}

func (adapter) Spy(t framework.Test, fake plan.Value) layout.Doc {
	return layout.Invoke(t.Context(context)+".mock.fn", t.Implementation(fake))
}

func (adapter) SpyOn(t framework.Test, holder, key layout.Doc, fake plan.Value) layout.Doc {
	return layout.Invoke(t.Context(context)+".mock.method", holder, key, t.Implementation(fake))
}

func (adapter) AssertCalls(t framework.Test, spy string, calls plan.Value) {
	if len(calls.Items) == 0 {
		t.Equal(layout.Invoke(spy+".mock.callCount"), plan.Integer(0), nil)
	} else {
		t.Equal(layout.Invoke(t.Helper("callsTo"), layout.Text(spy)), calls, nil)
	}
}

func (a adapter) ReplaceExport(t framework.Test, e framework.Export) {
	if sync := a.ReplaceAndSync(t, e); sync != "" {
		restore := layout.Block(t.Statement(layout.Invoke(t.Context(context)+".mock.restoreAll")), t.Statement(layout.Invoke(sync)))
		t.Do(layout.Invoke(t.Context(context)+".after", layout.Arrow("()", restore)))
	}
}

func (adapter) FakeTime(t framework.Test, now *layout.Doc, timers bool) {
	var apis, settings []layout.Doc
	if now != nil {
		apis, settings = append(apis, t.Text("Date")), append(settings, t.Property("now", *now))
	}
	if timers {
		apis = append(apis, t.Text("setTimeout"), t.Text("setInterval"))
	}
	settings = slices.Insert(settings, 0, t.Property("apis", layout.Array(apis...)))
	t.CleanUp(t.API("mock") + ".timers.reset()")
	t.Do(layout.Invoke(t.API("mock")+".timers.enable", layout.Object(settings...)))
}

func (adapter) RunTimers(t framework.Test) { t.Do(layout.Invoke(t.API("mock") + ".timers.runAll")) }

func (adapter) NextTimer(f framework.File) string { return f.API("mock") + ".timers.runAll()" }
