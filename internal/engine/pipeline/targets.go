package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/engine/plan"
)

// wanted lists the declarations and lines asked for in one file. A target with
// neither stands for the whole file.
type wanted []Target

func (w wanted) wholeFile() bool {
	return slices.ContainsFunc(w, func(t Target) bool { return t.Symbol == "" && t.Line == 0 })
}

// names reports whether a symbol is singled out, which accepts a change to it.
func (w wanted) names(symbol string) bool {
	return slices.ContainsFunc(w, func(t Target) bool { return t.Line > 0 || t.Symbol != "" && covers(t.Symbol, symbol) })
}

// includes reports whether a symbol gets tests of its own. One that is searched
// only as a caller gets just those that show a difference.
func (w wanted) includes(symbol string) bool { return w.wholeFile() || w.names(symbol) }

// lines returns the lines to cover, if those are all that is asked for.
func (w wanted) lines() []int {
	var lines []int
	for _, want := range w {
		if want.Line == 0 {
			return nil
		}
		lines = append(lines, want.Line)
	}
	return lines
}

// covers reports whether a symbol as the user wrote it takes in another.
func covers(given, symbol string) bool {
	return symbol == given || strings.HasPrefix(symbol, given+".") || outline.IsSameRoute(given, symbol)
}

// asLoaded renames the targets that go by one name in the source, and so in its
// marks, and by another when it is loaded, as a function with two names does.
func (w wanted) asLoaded(ctx context.Context, file *File) wanted {
	renamed, unit := slices.Clone(w), file.Unit
	for i, want := range w {
		if want.Symbol == "" || slices.ContainsFunc(unit.Targets, func(t *plan.Target) bool { return covers(want.Symbol, t.Symbol) }) {
			continue
		}
		parsed, err := outlineOf(ctx, file.Source.Path, file.Source.Overlay)
		if err != nil {
			break
		}
		d := parsed.Find(want.Symbol)
		if d == nil || !d.Public || !d.IsCallable() {
			continue
		}
		if symbol := symbolWithin(unit, d); symbol != "" {
			renamed[i].Symbol = symbol
		}
	}
	return renamed
}

// symbolWithin returns the target that a declaration is or, if it is a factory, the owner of those that it builds. It may return "".
func symbolWithin(unit *plan.Unit, d *outline.Decl) string {
	var same, owners []string
	for _, t := range publicTargets(unit) {
		if t.Scope < 0 || t.Home != "" || unit.Scopes[t.Scope].Line < d.Line || unit.Scopes[t.Scope].EndLine > d.EndLine {
			continue
		}
		owner, _, _ := strings.Cut(t.Symbol, ".")
		owners = append(owners, owner)
		if unit.Scopes[t.Scope].EndLine == d.EndLine {
			same = append(same, t.Symbol)
		}
	}
	if len(same) == 1 {
		return same[0]
	}
	if owners = slices.Compact(owners); len(owners) == 1 {
		return owners[0]
	}
	return ""
}

// inSource returns the names by which the source, and so the index, knows the targets.
func (l loaded) inSource(ctx context.Context) (symbols []string, err error) {
	parsed, err := outlineOf(ctx, l.path, l.file.Source.Overlay)
	if err != nil {
		return nil, err
	}
	for _, t := range l.targets {
		symbol := t.Symbol
		if parsed.Find(symbol) == nil && l.file.Unit.Local(t.Scope) {
			if d := parsed.At(l.file.Unit.Scopes[t.Scope].Line); d != nil {
				symbol = d.Symbol
			}
		}
		symbols = append(symbols, symbol)
	}
	return symbols, nil
}

// pick returns the unit's targets that the job asks for, in source order.
func (j job) pick(unit *plan.Unit) (targets []*plan.Target, notes []Note, err error) {
	picked := map[*plan.Target]bool{}
	for _, want := range j.wanted {
		matches := j.matches(unit, want)
		missing := len(matches) == 0 && want.Symbol != "" && want.Line == 0
		if missing && !j.lenient {
			return nil, nil, RequestError{unknownSymbol(unit, want.Symbol)}
		}
		if missing && !hasCapability(j.documented, want.Symbol) {
			notes = append(notes, notef(j.path, "%s has no test of its own, as it is no public function; those that use it cover it", want.Symbol))
		}
		for _, t := range matches {
			picked[t] = !j.change.narrows || j.affects(t)
		}
	}
	return slices.DeleteFunc(slices.Clone(unit.Targets), func(t *plan.Target) bool {
		_, isCaller := lookUp(j.change.callers, t)
		return !picked[t] && !isCaller
	}), notes, nil
}

func (s selection) matches(unit *plan.Unit, want Target) []*plan.Target {
	if want.Line > 0 {
		return aroundLine(unit, want.Line)
	}
	return slices.DeleteFunc(slices.Clone(unit.Targets), func(t *plan.Target) bool {
		if want.Symbol == "" {
			// In a folder, a re-export is tested where it is defined.
			return t.Private || t.Home != "" && !s.direct
		}
		return !covers(want.Symbol, t.Symbol) || t.Private && t.Symbol != want.Symbol
	})
}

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

// shownSymbols is as many as fit an error of a line or two.
const shownSymbols = 12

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
	if len(all) > shownSymbols {
		all = append(all[:shownSymbols], "...")
	}
	return fmt.Errorf("%s; choose from %s", problem, strings.Join(all, ", "))
}
