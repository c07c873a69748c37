package pipeline

import (
	"context"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/session"
	"assay/internal/engine/verify"
)

// noTest is a name that selects none of a project's tests.
const noTest = "TestThatIsNotThere"

// unstartable returns the outcome of targets beside which no test can run, as the project's own fail as they start.
// A comparison with the base needs no such run, so it is not held up.
func (l loaded) unstartable(ctx context.Context) (outcome Outcome, is bool) {
	starter, ok := l.file.Module.(lang.Starter)
	if !ok || slices.ContainsFunc(l.targets, l.needsComparing) {
		return outcome, false
	}
	path, remedy := starter.StartUp()
	if path == "" {
		return outcome, false
	}
	run := session.TestRun{Path: l.testFile.Path, Files: []string{path}, Names: []string{noTest}}
	if l.testFile.Text != "" {
		run.Content = []byte(l.testFile.Text)
	}
	// If the run itself goes wrong, the one that verifies will say so.
	report, err := l.file.RunTests(ctx, run)
	if err != nil || len(report.LoadErrors) == 0 {
		return outcome, false
	}
	obstacle := "no test can run here, as " + verify.Summary(report.LoadErrors[0].Message) + "; " + remedy
	for _, target := range l.targets {
		if l.wanted.includes(target.Symbol) {
			outcome.Targets = append(outcome.Targets, TargetOutcome{TargetResult: TargetResult{Symbol: target.Symbol}, Obstacle: obstacle})
		}
	}
	return outcome, true
}
