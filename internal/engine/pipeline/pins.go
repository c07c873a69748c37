package pipeline

import (
	"slices"

	"assay/internal/engine/choose"
)

// pin adds the regression tests of a comparison to its report, and returns those that must be red.
func (l loaded) pin(comparison Comparison) (red []*choose.Case) {
	report, pins := comparison.Report, comparison.Pins
	if !l.req.allows(Regression) || l.file.Source.Integration {
		pins = nil
	}
	if len(pins) > 0 && !l.req.allows(Unit) {
		// It has changed, though its own text and what that names have not.
		report.Cases = nil
	}
	report.Protect(func() { report.Pin(pins) })
	if len(comparison.Differences) > 0 && len(report.Cases) == 0 {
		report.Obstacle = "its results have changed; if that is meant, pass --accept"
		if l.meant(report.Target) {
			report.Obstacle = "its results have changed, but assay found no test that passes now and fails on the base; see the difference that is listed"
		}
	}
	if l.meant(report.Target) {
		return nil
	}
	return pins
}

// noDifference is why a change that is meant gets no regression test.
const noDifference = "no difference was found from the base; if there is one, give it with --call and --expect"

// withComparisons says of each target whether it differs from the base's, and
// lists those that were asked for and have no test to write.
func (l loaded) withComparisons(written []TargetOutcome, compared map[string]Comparison) (all []TargetOutcome) {
	for _, target := range l.targets {
		comparison, isCompared := compared[target.Symbol]
		same := isCompared && !comparison.failed && len(comparison.Differences) == 0
		outcome := TargetOutcome{TargetResult: TargetResult{Symbol: target.Symbol}}
		i := slices.IndexFunc(written, func(t TargetOutcome) bool { return t.Symbol == target.Symbol })
		switch {
		case i >= 0:
			outcome = written[i]
			written = slices.Delete(written, i, i+1)
		case !isCompared || !l.wanted.includes(target.Symbol):
			continue
		case !same:
			outcome.Obstacle = comparison.Report.Obstacle
		case l.meant(target):
			outcome.Obstacle = noDifference
		}
		outcome.NoDifference = same
		all = append(all, outcome)
	}
	return append(all, written...)
}
