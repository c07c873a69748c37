package tdd

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/pipeline"
	"assay/internal/english"
)

func (e *examination) strength() (o outcome) {
	switch why := e.waiver(); {
	case e.changesBehaviour() && e.unsound() != "":
		return skip(e.unsound())
	case why != "" && !e.hasRed():
		return waive(why)
	case len(e.modifiedTests()) == 0 && e.changesBehaviour():
		return skip("a test must be added or changed first")
	}
	judged, untried := 0, 0
	var left []string
	var mutants []Mutant
	for _, a := range e.answered() {
		judged, untried, mutants = judged+len(a.Judged), untried+a.Untried, append(mutants, a.Mutants...)
		if others := slices.DeleteFunc(slices.Clone(a.functions), func(symbol string) bool { return slices.Contains(a.Judged, symbol) }); len(others) > 0 && a.WhyUnjudged != "" {
			left = append(left, some(others)+" ("+gist(a.WhyUnjudged)+")")
		}
		for _, weak := range a.Weak {
			fault := map[bool]string{false: "its body emptied", true: "a constant for its result"}[weak.IsConstant]
			o.violations = append(o.violations, e.violation(TestsTooWeak, a.file.Path, weak.Line, fmt.Sprintf(
				"Tests run %s, and all pass with %s. Assert what it returns or does; 'assay mutate --changed --fix' can add such tests.", weak.Symbol, fault)))
		}
	}
	o.violations = append(o.violations, e.lowScores()...)
	var details []string
	if judged > 0 {
		details = append(details, fmt.Sprintf("tests check %d of %s", judged-e.weakCount(), english.Count(judged, "new or changed function")))
	}
	if sum := pipeline.SumUp(mutants); len(mutants) > 0 {
		details = append(details, fmt.Sprintf("%d of %s killed, %d alive", sum.Killed, english.Count(len(mutants), "mutant"), sum.Alive))
	}
	if untried > 0 && len(mutants) > 0 {
		details = append(details, fmt.Sprintf("%d more are left to 'assay mutate --changed'", untried))
	}
	switch {
	case judged == 0 && len(left) > 0:
		return skip("no mutant could be run: " + some(left))
	case len(details) == 0:
		return waive("no new or changed function runs in the tests' own process")
	case len(left) > 0:
		details = append(details, "not judged: "+some(left))
	}
	o.Detail = strings.Join(details, "; ")
	return o
}

func (e *examination) weakCount() (count int) {
	for _, a := range e.answered() {
		count += len(a.Weak)
	}
	return count
}

// lowScores holds together the files that have one gate.mutation.
func (e *examination) lowScores() (found []Violation) {
	for _, alike := range byCause(e.answered(), func(a *answer) float64 { return e.set.MutationBar(a.file.Path) }) {
		var mutants []Mutant
		for _, a := range alike {
			mutants = append(mutants, a.Mutants...)
		}
		bar, score := e.set.MutationBar(alike[0].file.Path), pipeline.SumUp(mutants).Score
		missed := append(pipeline.WorthShowing(mutants), slices.DeleteFunc(slices.Clone(mutants), func(m Mutant) bool { return m.Status == pipeline.Killed })...)
		if len(missed) > 0 && score < bar-1e-9 {
			found = append(found, Violation{TestsTooWeak, fmt.Sprintf(
				"Tests kill %d%% of the mutants on the changed lines, and gate.mutation asks for %.4g%%. See them with 'assay mutate --changed --all'.",
				english.Percent(score), 100*bar), missed[0].File, missed[0].Line})
		}
	}
	return found
}
