package tdd

import (
	"slices"

	"assay/internal/code/outline"
	"assay/tdd/internal/change"
	"assay/tdd/internal/intact"
)

// edited lists the sources whose behaviour may have changed.
func (e *examination) edited() []*change.File {
	return slices.DeleteFunc(e.set.With(change.Source), func(f *change.File) bool { return !f.Edited })
}

func (e *examination) changesBehaviour() bool { return len(e.edited()) > 0 }

// waiver says why the change needs no test that is new or red, or returns "".
func (e *examination) waiver() string {
	isLasting := func(f *change.File) bool { return !f.OnlyRemoves }
	switch {
	case e.isRefactor():
		return "it is a refactor"
	case e.needsTest || len(e.set.Files) == 0:
	case !e.changesBehaviour():
		return "no behaviour changed: only comments, layout, types, settings or versions"
	case !slices.ContainsFunc(e.edited(), isLasting):
		return "code only left"
	case e.Accept && slices.ContainsFunc(e.findings, func(f intact.Finding) bool { return f.Kind == intact.Retired }):
		return "behaviour left with its tests, and that is accepted"
	case e.mayBeRefactor() && e.missedLines() == 0:
		return "it is a refactor: tests run every changed line, and no call was found on which a result differs"
	}
	return ""
}

// mayBeRefactor reports whether all that a change alters has been compared with the base's, and found the same.
func (e *examination) mayBeRefactor() bool {
	if e.needsTest || e.refactorBar() != "" || !e.changesBehaviour() {
		return false
	}
	return !slices.ContainsFunc(e.edited(), func(f *change.File) bool {
		a := e.answers[f]
		// What another file does with a public value or type is not compared.
		isOpen := func(symbol string) bool {
			d := f.Decl(symbol)
			return d == nil || d.Public && !d.IsCallable() && d.Kind != outline.Field
		}
		isSame := a != nil && len(a.Causes) > 0 && len(a.Uncompared)+len(a.Differences) == 0 && a.IsThorough
		return !f.OnlyRemoves && (!isSame || f.AltersLoad || slices.ContainsFunc(f.Altered, isOpen) || e.unmeasured(f.Project) != "")
	})
}

// refactorBar says what keeps --refactor from waiving anything, or "".
func (e *examination) refactorBar() string {
	var added []string
	for _, d := range e.set.API.Added {
		added = append(added, d.Symbol)
	}
	switch {
	case len(added) > 0:
		return " --refactor does not apply, because the change adds " + some(added) + "."
	case len(e.expectations()) > 0:
		return " --refactor does not apply, because the change alters an expected value."
	}
	return ""
}

func (e *examination) isRefactor() bool { return e.Refactor && e.refactorBar() == "" }

// refactorAdvice ends the message of a violation that --refactor can waive.
func (e *examination) refactorAdvice() string {
	if e.Refactor {
		return e.refactorBar()
	}
	if e.refactorBar() != "" {
		return ""
	}
	return " If behaviour is meant to stay the same, the gate needs --refactor."
}
