package pipeline

import (
	"context"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/plan"
	"assay/internal/engine/search"
)

func (l loaded) compareAltered(ctx context.Context, q Question) Answer {
	answer := Answer{Causes: map[string][]string{}}
	dependents, err := q.Set.Dependents(ctx, l.path, slices.Concat(q.Altered, q.Loaded))
	if err != nil {
		return Unanswered(q, err.Error())
	}
	standIns, targets := l.standIns(q, dependents)
	var comparisons []Comparison
	if len(targets) > 0 {
		comparisons, err = l.compareTargets(ctx, q, targets, dependents)
	}
	reached := map[int]bool{}
	answer.IsThorough = true
	for _, c := range comparisons {
		target := c.Report.Target
		// One that reads the same on both sides, as with a hidden member, is not fit to show.
		shown := slices.DeleteFunc(slices.Clone(c.Differences), func(d Difference) bool { return d.Before == d.After })
		answer.Differences, answer.IsThorough = append(answer.Differences, shown...), answer.IsThorough && len(shown) == len(c.Differences)
		answer.Causes[target.Symbol] = slices.DeleteFunc(slices.Clone(q.Altered), func(symbol string) bool { return !l.among(dependents[symbol], target) })
		for _, probe := range c.Report.Reached() {
			reached[probe] = true
		}
	}
	for _, symbol := range q.Altered {
		isLeft := func(target *plan.Target) bool { return answer.Causes[target.Symbol] == nil }
		if len(standIns[symbol]) == 0 || slices.ContainsFunc(standIns[symbol], isLeft) {
			answer.Uncompared = append(answer.Uncompared, symbol)
		}
	}
	if answer.WhyUncompared = "no call was found that both versions take"; err != nil {
		answer.WhyUncompared = err.Error()
	}
	for i, probe := range l.file.Unit.Probes {
		isChanged := slices.ContainsFunc(probe.Lines, func(line int) bool { return slices.Contains(q.Lines, line) })
		answer.IsThorough = answer.IsThorough && (reached[i] || !isChanged || !l.file.Unit.InFile(probe.Scope))
	}
	return answer
}

// standIns returns the functions whose results show each altered declaration, and those of them that there is time for.
// A private function is not held to its old results while a public one can speak for it.
func (l loaded) standIns(q Question, dependents map[string]map[string]bool) (bySymbol map[string][]*plan.Target, targets []*plan.Target) {
	own := slices.DeleteFunc(slices.Clone(l.file.Unit.Targets), func(t *plan.Target) bool { return t.Home != "" })
	pick := func(symbols map[string]bool, isPrivate bool) []*plan.Target {
		return slices.DeleteFunc(slices.Clone(own), func(t *plan.Target) bool { return t.Private != isPrivate || !l.among(symbols, t) })
	}
	bySymbol = map[string][]*plan.Target{}
	var others []*plan.Target
	for _, symbol := range q.Altered {
		itself := map[string]bool{symbol: true}
		if bySymbol[symbol] = pick(itself, false); len(bySymbol[symbol]) == 1 {
			targets = append(targets, bySymbol[symbol]...)
			continue
		}
		// Another class that names a method has one of its own.
		owner, _, isMember := strings.Cut(symbol, ".")
		bySymbol[symbol] = slices.DeleteFunc(pick(dependents[symbol], false), func(t *plan.Target) bool {
			return isMember && t.Callable != nil && (t.Callable.Receiver != nil || t.Callable.Form == plan.Constructor) && !covers(owner, t.Symbol)
		})
		if len(bySymbol[symbol]) == 0 {
			bySymbol[symbol] = pick(itself, true)
		}
		others = append(others, bySymbol[symbol]...)
	}
	for _, name := range q.Loaded {
		others = append(others, pick(dependents[name], false)...)
	}
	most := len(targets) + examinedTargets
	for _, target := range others {
		if len(targets) < most && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return bySymbol, slices.DeleteFunc(own, func(t *plan.Target) bool { return !slices.Contains(targets, t) })
}

// compareTargets starts from the calls that the project's tests make, and chooses no cases.
func (l loaded) compareTargets(ctx context.Context, q Question, targets []*plan.Target, dependents map[string]map[string]bool) ([]Comparison, error) {
	file := *l.file
	l.targets, file.options.Budget = targets, examineTime*time.Duration(len(targets))
	tested, _, _ := l.testedCalls() // A file that cannot be read only gives no inputs.
	s, _ := file.newSearch(ctx, tested)
	reports := s.Survey(targets)
	if err := s.Err(); err != nil {
		return nil, err
	}
	reports = slices.DeleteFunc(reports, func(r *search.Report) bool {
		return !slices.ContainsFunc(slices.Concat(q.Altered, q.Loaded), func(symbol string) bool {
			return l.among(dependents[symbol], r.Target) && l.mayShow(r, symbol)
		})
	})
	if len(reports) == 0 {
		return nil, nil
	}
	// The base is searched only for the branches that have gone.
	file.options.Budget = examineTime * time.Duration(len(reports)) / 2
	// With no change taken as meant, the base's results too must hold on other machines.
	return file.Compare(ctx, q.Set, reports, func(*plan.Target) bool { return false })
}

// mayShow is false if a declaration is a function, and no call that was found gets into it.
func (l loaded) mayShow(r *search.Report, symbol string) bool {
	unit := l.file.Unit
	isIt := func(scope plan.Scope) bool {
		return !scope.Foreign && (scope.Name == symbol || strings.HasSuffix(symbol, "."+scope.Name))
	}
	reached := r.Reached()
	return len(reached) > 0 && (!slices.ContainsFunc(unit.Scopes, isIt) || slices.ContainsFunc(reached, func(probe int) bool { return isIt(unit.Scopes[unit.Probes[probe].Scope]) }))
}
