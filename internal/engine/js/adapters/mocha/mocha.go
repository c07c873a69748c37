// Package mocha is the adapter of mocha, which has no assertions, spies or clock of its own.
package mocha

import (
	_ "embed"
	"regexp"
	"slices"

	"assay/internal/engine/js/adapters/chai"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/native"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

//go:embed support.txtar
var support string

type adapter struct {
	native.Runner
	project *project.Project
	command manifest.Command
}

// New returns the adapter for the tests of a file.
func New(p *project.Project, command manifest.Command, file *source.File) framework.Adapter {
	// Its tests may borrow the module mocks of node:test.
	traits := framework.Traits{Module: "mocha", Support: support, NeverGlobal: []string{"expect"}, UnhoistedMocks: []string{"mock.module"}}
	return adapter{project: p, command: command, Runner: native.New(file, traits)}
}

var inert = framework.Inert{
	Options: regexp.MustCompile(native.Compilers + `|^(--)?(spec|extension|recursive|ignore|exclude|reporter[\w-]*|-R|timeout|-t|slow|ui|-u|exit|bail|colors?|check-leaks|forbid-only)=`),
}

func (a adapter) Hosting() framework.Hosting {
	test := `(globalThis.it ?? globalThis.test)("assay", () => ` + native.Serve + `).timeout(0);`
	// A mutant may leave a timer running, for which mocha would wait. And its usual 2 s are too few for a test with its repeats.
	exit := func(_ *mirror.Mirror, spec *worker.Spec, _ string) error {
		spec.Prepend("MOCHA_OPTIONS", "--exit --timeout 20000 ")
		return nil
	}
	return framework.Hosting{Test: test, ChecksTypes: true, Adjust: exit, IsPlain: inert.Covers(a.project, a.command)}
}

func (a adapter) Dialect(sample framework.Sample) framework.Dialect {
	d := a.Runner.Dialect(sample)
	d.Test, d.Globals = "it", !sample.Imports("mocha")
	if a.project.Settings.Get("ui") == "tdd" || slices.Contains(a.command.Values("--ui", "-u"), "tdd") {
		d.Test, d.Describe, d.AfterEach = "test", "suite", "teardown"
	}
	prefersAssert := !sample.Imports("chai") && sample.Imports("assert", "assert/strict")
	if a.project.HasPackage("chai") && !prefersAssert {
		d.Assertions = chai.Expect{}
	}
	return d
}

func (adapter) Spy(t framework.Test, fake plan.Value) layout.Doc {
	return layout.Invoke(t.Helper("spy"), t.Implementation(fake))
}

func (adapter) SpyOn(t framework.Test, holder, key layout.Doc, fake plan.Value) layout.Doc {
	function := t.Implementation(fake)
	return layout.Invoke(t.Helper("replace"), holder, key, layout.Invoke(t.Helper("spy"), function))
}

func (adapter) AssertCalls(t framework.Test, spy string, calls plan.Value) {
	t.Equal(layout.Text(spy+".calls"), calls, nil)
}

func (a adapter) ReplaceExport(t framework.Test, e framework.Export) {
	if sync := a.ReplaceAndSync(t, e); sync != "" {
		t.Do(layout.Invoke(t.Helper("cleanups")+".unshift", layout.Text(sync)))
	}
}

func (adapter) FakeTime(t framework.Test, now *layout.Doc, timers bool) {
	if timers {
		t.Do(layout.Invoke(t.Helper("useFakeTimers")))
	}
	if now != nil {
		t.Do(layout.Invoke(t.Helper("setSystemTime"), *now))
	}
}

func (adapter) RunTimers(t framework.Test) { t.Do(layout.Invoke(t.Helper("runPendingTimers"))) }

func (adapter) NextTimer(f framework.File) string { return f.Helper("runPendingTimers") + "(1)" }
