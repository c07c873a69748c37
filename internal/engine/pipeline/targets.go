package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/engine/plan"
)

// requestError is a mistake in what was asked for, which fails the whole request.
type requestError struct{ error }

// renameWanted finds the targets that go by one name in the source, and so in its
// marks, and by another when it is loaded, as a function with two names does.
func (f *fileRun) renameWanted(ctx context.Context) {
	unit := f.session.Unit
	for i, want := range f.wanted {
		if want.Symbol == "" || slices.ContainsFunc(unit.Targets, func(t *plan.Target) bool { return covers(want.Symbol, t.Symbol) }) {
			continue
		}
		text, _ := f.session.Source.Read(f.path) // It has just been loaded.
		file, err := outline.Parse(ctx, f.path, text, outline.Options{})
		if err != nil {
			return
		}
		d := file.Find(want.Symbol)
		if d == nil || !d.Public || !d.IsCallable() {
			continue
		}
		same := slices.DeleteFunc(publicTargets(unit), func(t *plan.Target) bool {
			return t.Scope < 0 || t.Home != "" || unit.Scopes[t.Scope].Line < d.Line || unit.Scopes[t.Scope].EndLine != d.EndLine
		})
		if len(same) == 1 {
			f.wanted[i].Symbol = same[0].Symbol
		}
	}
}

// pick returns the unit's targets that the job asks for, in source order.
func (r *run) pick(j *job, unit *plan.Unit) ([]*plan.Target, error) {
	picked := map[*plan.Target]bool{}
	for _, want := range j.wanted {
		matches := slices.DeleteFunc(slices.Clone(unit.Targets), func(t *plan.Target) bool {
			if want.Symbol == "" {
				// In a folder, a re-export is tested where it is defined.
				return t.Private || t.Home != "" && !j.direct
			}
			return !covers(want.Symbol, t.Symbol) || t.Private && t.Symbol != want.Symbol
		})
		if want.Line > 0 {
			matches = aroundLine(unit, want.Line)
		} else if want.Symbol != "" && len(matches) == 0 && j.lenient {
			note := fmt.Sprintf("%s: %s has no test of its own, as it is no public function; those that use it cover it", r.relative(j.path), want.Symbol)
			if !slices.Contains(j.recommendations, note) && !r.hasPaper(j, want.Symbol) {
				j.recommendations = append(j.recommendations, note)
			}
		} else if want.Symbol != "" && len(matches) == 0 {
			return nil, requestError{unknownSymbol(unit, want.Symbol)}
		}
		for _, t := range matches {
			// Regression tests hold the rest of a changed file's API in place too.
			picked[t] = !r.Changed || j.affected(t) || r.named(Regression) && len(j.impact.Edited) > 0
		}
	}
	return slices.DeleteFunc(slices.Clone(unit.Targets), func(t *plan.Target) bool {
		_, isCaller := lookUp(j.callers, t)
		return !picked[t] && !isCaller
	}), nil
}

// wantsCases reports whether a target gets tests of its own. One that is there as
// a caller gets only those that show a difference.
func (j *job) wantsCases(t *plan.Target) bool { return j.asksFor(t.Symbol) }

// aroundLine returns the targets whose bodies hold a line. A line in a private
// helper may be reached through any target.
func aroundLine(unit *plan.Unit, line int) []*plan.Target {
	holders := slices.DeleteFunc(slices.Clone(unit.Targets), func(t *plan.Target) bool {
		return t.Scope < 0 || t.Private || t.Home != "" || line < unit.Scopes[t.Scope].Line || line > unit.Scopes[t.Scope].EndLine
	})
	if len(holders) == 0 {
		return publicTargets(unit)
	}
	return holders
}

func publicTargets(unit *plan.Unit) []*plan.Target {
	return slices.DeleteFunc(slices.Clone(unit.Targets), func(t *plan.Target) bool { return t.Private })
}

// lines returns the lines to cover, if those are all that the job asks for.
func (j *job) lines() []int {
	var lines []int
	for _, want := range j.wanted {
		if want.Line == 0 {
			return nil
		}
		lines = append(lines, want.Line)
	}
	return lines
}

func (j *job) wholeFile() bool {
	return slices.ContainsFunc(j.wanted, func(t Target) bool { return t.Symbol == "" && t.Line == 0 })
}

func unknownSymbol(unit *plan.Unit, symbol string) error {
	var all, similar []string
	for _, t := range publicTargets(unit) {
		all = append(all, t.Symbol)
		if strings.Contains(strings.ToLower(t.Symbol), strings.ToLower(symbol)) {
			similar = append(similar, t.Symbol)
		}
	}
	problem := fmt.Sprintf("no public function is named %s", symbol)
	if slices.ContainsFunc(unit.Scopes, func(s plan.Scope) bool { return s.Name == symbol && !s.Foreign }) {
		problem = symbol + " is private, and is tested through the public functions that call it"
	} else if len(similar) > 0 {
		all = similar
	}
	if len(all) == 0 {
		return fmt.Errorf("%s; the file has none", problem)
	}
	if len(all) > 12 {
		all = append(all[:12], "...")
	}
	return fmt.Errorf("%s; choose from %s", problem, strings.Join(all, ", "))
}
