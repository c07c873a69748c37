// Package jestlike is the API that jest made, and that vitest and bun:test follow.
package jestlike

import (
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
)

// API is the base of those frameworks' adapters.
type API struct {
	framework.Base
	// Mocker is the object that holds the mocking functions.
	Mocker string
	Expect Expect
}

// New returns the base for a framework.
func New(mocker string, expect Expect, traits framework.Traits) API {
	traits.ChainedSpies, traits.Placeholders, traits.NodeEnv = true, "%$", "test"
	return API{Base: framework.Base{Facts: traits}, Mocker: mocker, Expect: expect}
}

// Dialect uses globals if the sample does.
func (a API) Dialect(sample framework.Sample) framework.Dialect {
	d := sample.Dialect(a.Expect)
	d.Globals = sample.File != nil && !sample.Imports(a.Facts.Module)
	return d
}

// Table uses each.
func (API) Table(t framework.Test, function string, rows layout.Doc, columns []string) layout.Doc {
	body := t.Function(append([]string{t.Variable("_name")}, columns...)...)
	return t.Statement(layout.Call(layout.Invoke(function+".each", rows), layout.String(t.Quoted("%s")), body))
}

// ForgetModules uses resetModules, where there is a registry to reset.
func (a API) ForgetModules(t framework.Test, specifier string) (layout.Doc, bool) {
	if !a.Facts.ForgetsAll {
		return a.Base.ForgetModules(t, specifier)
	}
	return layout.Invoke(t.API(a.Mocker) + ".resetModules"), true
}

// Load imports from the registry that was reset, if there is one.
func (a API) Load(t framework.Test, specifier string) layout.Doc {
	if !a.Facts.ForgetsAll {
		return a.Base.Load(t, specifier)
	}
	return t.Await(layout.Text("import(" + t.Quoted(specifier) + ")"))
}

// FakeTime uses useFakeTimers, which fakes both.
func (a API) FakeTime(t framework.Test, now *layout.Doc, _ bool) {
	var settings []layout.Doc
	if now != nil {
		settings = append(settings, layout.Object(t.Property("now", *now)))
	}
	t.CleanUp(t.API(a.Mocker) + ".useRealTimers()")
	t.Do(layout.Invoke(t.API(a.Mocker)+".useFakeTimers", settings...))
}

// RunTimers fires the timers that are set, and not those that they set.
func (a API) RunTimers(t framework.Test) {
	t.Do(layout.Invoke(t.API(a.Mocker) + ".runOnlyPendingTimers"))
}

// NextTimer uses advanceTimersToNextTimer.
func (a API) NextTimer(f framework.File) string {
	return f.API(a.Mocker) + ".advanceTimersToNextTimer()"
}

// NextTurn asks the fake timers, if they hold setImmediate.
func (a API) NextTurn(f framework.File) string {
	if !a.Facts.TimersStopTurns {
		return framework.RealTurn
	}
	return f.API(a.Mocker) + ".advanceTimersByTimeAsync(0)"
}
