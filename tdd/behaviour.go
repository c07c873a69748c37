package tdd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/changes"
	"assay/internal/engine/limits"
	"assay/internal/engine/pipeline"
	"assay/internal/english"
	"assay/internal/git"
	"assay/internal/runner"
	"assay/internal/workspace/manifest"
	"assay/tdd/internal/change"
)

// blameDifferences finds, among a project's differences, those on which no test depends.
func (e *examination) blameDifferences(ctx context.Context, s *subject) {
	for _, a := range e.answered() {
		if a.file.Project != s.Project {
			continue
		}
		causeOf := func(d Difference) string { return strings.Join(a.Causes[d.Symbol], " ") }
		for _, alike := range byCause(a.Differences, causeOf) {
			if !e.Accept {
				a.untested = append(a.untested, e.untestedOf(ctx, s, a, alike[0])...)
			}
		}
		if functions := a.uncompared(); len(functions) > 0 && len(a.Causes) == 0 && e.hasRed() {
			a.isPinned = e.isAllThatChanged(a.file, functions) && len(a.file.Added) == 0 || e.needsToday(ctx, s, a.file, functions, a.file.PutBack(ctx, functions))
		}
		for i, d := range a.Differences {
			a.Differences[i].Accepted = !slices.ContainsFunc(a.untested, func(other Difference) bool { return causeOf(other) == causeOf(d) })
		}
	}
}

// untestedOf puts back what a difference may come from, and runs the tests. If they all pass, it returns a call that shows what was put back.
func (e *examination) untestedOf(ctx context.Context, s *subject, a *answer, d Difference) []Difference {
	f, causes := a.file, a.Causes[d.Symbol]
	old := f.PutBack(ctx, causes)
	isAllThatChanged := e.isAllThatChanged(f, causes)
	if isAllThatChanged && len(f.Added)+len(f.Removed) == 0 {
		// That is the base's source, on which the tests have run.
		if e.hasRed() {
			return nil
		}
		return []Difference{d}
	}
	e.progress("Putting " + d.Symbol + " back")
	if e.needsToday(ctx, s, f, causes, old) {
		return nil
	}
	if isAllThatChanged {
		return []Difference{d}
	}
	// The difference may lie in another file, which answers for it.
	set := changes.Between(e.set.Repo.Root, []git.Change{{Path: f.Path, OldPath: f.Path}}, manifest.View{f.Path: old}, e.engineView())
	q := pipeline.Question{Path: f.Path, Project: f.Project.Project, Set: set, Altered: causes}
	if len(causes) == 0 {
		q.Altered = []string{d.Symbol}
	}
	again := e.examine(ctx, q)
	return again.Differences[:min(len(again.Differences), 1)]
}

// isAllThatChanged reports whether some declarations, or with none the whole file, are all that the change alters.
func (e *examination) isAllThatChanged(f *change.File, symbols []string) bool {
	return len(e.edited()) == 1 && (len(symbols) == 0 || !f.AltersLoad && len(symbols) == len(f.Altered))
}

// uncompared lists the altered functions that were not compared with the base's.
func (a *answer) uncompared() []string {
	return slices.DeleteFunc(slices.Clone(a.Uncompared), func(symbol string) bool { return !slices.Contains(functionsOf(a.file), symbol) })
}

func (e *examination) hasRed() bool {
	return slices.ContainsFunc(e.subjects, func(s *subject) bool { return len(s.red) > 0 })
}

// needsToday reports whether some test fails, or may, with another text of a source. It runs the red tests, and the nearest others.
func (e *examination) needsToday(ctx context.Context, own *subject, f *change.File, symbols []string, text []byte) bool {
	for _, s := range e.subjects {
		var files []string
		for _, red := range s.red {
			files = append(files, e.absolute(red.File))
		}
		if x, err := e.examiner(); err == nil && s == own {
			reaching, _ := x.Reaching(ctx, s.Project.Project, f.Path, symbols, len(symbols) == 0) // The red tests are those that count.
			for _, near := range byCause(reaching, func(test pipeline.Reacher) string { return test.Path }) {
				if len(files) < len(s.red)+limits.ObservedFiles {
					files = append(files, near[0].Path)
				}
			}
		}
		if files = slices.Compact(slices.Sorted(slices.Values(files))); len(files) == 0 {
			continue
		}
		run, err := e.runner.Again(ctx, s.Project, files, map[string][]byte{f.Path: text}, s.now)
		if err != nil || len(run.LoadErrors) > 0 || slices.ContainsFunc(run.Failures(), func(test runner.Test) bool { return !s.old[idOf(test)] }) {
			return true
		}
	}
	return false
}

func (e *examination) behaviour() (o outcome) {
	compared, differing, isPinned := 0, map[string]bool{}, false
	var left []string
	for _, a := range e.answered() {
		compared += len(a.Causes)
		for _, d := range a.Differences {
			differing[d.File+d.Symbol] = true
		}
		isPinned = isPinned || a.isPinned
		if functions := a.uncompared(); len(functions) > 0 {
			left = append(left, some(functions)+" ("+gist(a.WhyUncompared)+")")
		}
		for _, d := range a.untested {
			o.violations = append(o.violations, e.untestedViolation(a, d))
		}
	}
	switch {
	case e.changesBehaviour() && e.unsound() != "":
		return skip(e.unsound())
	case compared == 0 && isPinned:
		return outcome{Check: Check{Detail: "tests fail with the old code put back; not compared: " + some(left)}}
	case compared == 0 && len(left) > 0:
		return skip("nothing could be compared with the base: " + some(left))
	case compared == 0:
		return waive("no function of the base's was altered")
	}
	o.Detail = fmt.Sprintf("%s compared with the base, of which %d differ", english.Count(compared, "function"), len(differing))
	o.Detail = strings.NewReplacer("of which 0 differ", "and no difference found", "of which 1 differ", "of which 1 differs").Replace(o.Detail)
	if e.Accept && len(differing) > 0 {
		o.Status, o.Detail = waived, o.Detail+"; that is accepted"
	}
	if len(left) > 0 {
		o.Detail += "; not compared: " + some(left)
	}
	return o
}

func (e *examination) untestedViolation(a *answer, d Difference) Violation {
	f, line := a.file, 0
	for _, symbol := range append(slices.Clone(a.Causes[d.Symbol]), d.Symbol) {
		if decl := f.Decl(symbol); decl != nil && (line == 0 || symbol == d.Symbol && slices.Contains(f.Altered, symbol)) {
			line = decl.Line
		}
	}
	return e.violation(BehaviourUntested, f.Path, line, fmt.Sprintf(
		"%s went from `%s` to `%s`, and no test fails with the old %s put back. Write a test that does, or restore it. If that is meant, the gate needs --accept.",
		head(d.Call, 200), head(d.Before, 200), head(d.After, 200), cmp.Or(some(a.Causes[d.Symbol]), "file")))
}
