package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/session"
)

// StrengthQuestion says how a file's changed lines are held to account.
type StrengthQuestion struct {
	// Functions are those whose bodies must not go unnoticed if they are emptied.
	Functions []string
	// Vague are those of them that tests call, and of whose results no test states a value.
	Vague []string
	// IsScored asks for a verdict on every mutant, however long that takes.
	IsScored bool
	// IsQuick says that the suite is, so that every test file that reaches a mutant may be run for advice.
	IsQuick bool
	// Limit bounds a run of the suite.
	Limit time.Duration
}

// StrengthAnswer is how the tests fared.
type StrengthAnswer struct {
	// Mutants are those of the changed lines that got a verdict.
	Mutants []Mutant
	// Untried counts the others.
	Untried int
	Weak    []Weakness
	// Judged are the functions for which it is known whether they are weak. WhyUnjudged is about the others.
	Judged      []string
	WhyUnjudged string
}

// Weakness is a function whose body the whole suite can do without.
type Weakness struct {
	Symbol string
	Line   int
	// IsConstant says that it must still return something, though anything of one type will do.
	IsConstant bool
}

const (
	// adviceTime is for the trials whose results are only advice, in one run of the runner.
	adviceTime = 3 * time.Second
	// adviceFiles is how many test files are run for their sake.
	adviceFiles = 2 * limits.ObservedFiles
)

var errMoreTests = errors.New("more tests reach it than the gate runs for advice")

func (l loaded) judgeStrength(ctx context.Context, q Question) (answer StrengthAnswer) {
	allowed := session.Allowance{Trials: adviceTime, Run: q.Strength.Limit}
	if q.Strength.IsScored {
		allowed.Trials = allTrials
	}
	t, err := l.newTrial(ctx, allowed)
	if err != nil {
		return StrengthAnswer{WhyUnjudged: err.Error()}
	}
	changed := t.mutantsOn(func(line int) bool { return slices.Contains(q.Lines, line) })
	emptied := t.emptiedIn(q.Strength.Functions)
	tried := slices.Concat(emptied, slices.DeleteFunc(slices.Clone(changed), func(id int) bool { return slices.Contains(emptied, id) }))
	near, err := t.switchNear(ctx, tried, *q.Strength)
	if err != nil {
		return StrengthAnswer{WhyUnjudged: err.Error()}
	}
	for _, id := range emptied {
		symbol := t.symbolOf(id)
		weakness, err := t.weaknessOf(ctx, id, near, slices.Contains(q.Strength.Vague, symbol))
		if err != nil {
			answer.WhyUnjudged = err.Error()
			continue
		}
		if answer.Judged = append(answer.Judged, symbol); weakness != nil {
			answer.Weak = append(answer.Weak, *weakness)
		}
	}
	if q.Strength.IsScored {
		err = t.plantUnsure(ctx, changed)
	}
	t.searchTime = examineTime
	if outcome, proofErr := t.conclude(ctx, changed, false); err == nil && proofErr == nil {
		answer.Mutants = outcome.Mutants
	}
	answer.Untried = len(changed) - len(answer.Mutants)
	return answer
}

// emptiedIn returns the mutants that empty some functions, apart from those that only log.
func (t *trial) emptiedIn(symbols []string) (ids []int) {
	for i, m := range t.file.Unit.Mutants {
		if m.Change != plan.Emptied || !t.file.Unit.InFile(m.Scope) {
			continue
		}
		// Those of its closures come later.
		symbol := t.symbolOf(i + 1)
		if slices.Contains(symbols, symbol) && !slices.ContainsFunc(ids, func(id int) bool { return t.symbolOf(id) == symbol }) {
			ids = append(ids, i+1)
		}
	}
	return slices.DeleteFunc(ids, func(id int) bool { return t.onlyLogs(t.mutant(id)) || t.returnsNothing(id) })
}

// switchNear tries mutants on the test files that reach them, and returns those. Unless all are asked for, it keeps to a few.
func (t *trial) switchNear(ctx context.Context, mutants []int, q StrengthQuestion) ([]string, error) {
	near, far, err := t.testFiles(ctx, mutants)
	if q.IsScored || len(near) == 0 {
		near = slices.Concat(near, far)
	}
	isCut := !q.IsScored && !q.IsQuick && len(near) > adviceFiles
	if isCut {
		near = near[:limits.ObservedFiles]
	}
	if err == nil {
		err = t.switchEach(ctx, mutants, near)
	}
	if isCut || len(near) == 0 {
		t.giveUp(t.open(mutants), errMoreTests)
	}
	return near, err
}

// weaknessOf returns nil if some test notices that a function is emptied, and that it gives a constant.
func (t *trial) weaknessOf(ctx context.Context, emptied int, near []string, isVague bool) (*Weakness, error) {
	m := t.mutant(emptied)
	weakness := &Weakness{Symbol: t.symbolOf(emptied), Line: m.Line}
	if !t.killed[emptied] {
		if t.unsure[emptied] == nil && t.untried[emptied] == "" {
			near = nil // They have been seen to pass.
		}
		isNoticed, err := t.notices(ctx, m.Span, m.Becomes, near)
		if err != nil {
			return nil, err
		}
		t.killed[emptied] = isNoticed
		delete(t.unsure, emptied)
		delete(t.untried, emptied)
		if !isNoticed {
			return weakness, nil
		}
	}
	for _, pair := range m.Constants {
		if !isVague {
			break
		}
		// The first is tried on the nearest tests alone, as the second will meet them all.
		isNoticed, err := t.plot.kills(ctx, m.Span, pair[0], near)
		if err == nil && !isNoticed {
			isNoticed, err = t.notices(ctx, m.Span, pair[1], nil)
		}
		if weakness.IsConstant = true; err == nil && !isNoticed {
			return weakness, nil
		}
	}
	return nil, nil
}

// notices plants a fault, and runs some test files and then, if those pass, the whole suite.
func (t *trial) notices(ctx context.Context, span plan.Span, becomes string, first []string) (bool, error) {
	if len(first) > 0 {
		if isKilled, err := t.plot.kills(ctx, span, becomes, first); isKilled || err != nil {
			return isKilled, err
		}
	}
	return t.plot.kills(ctx, span, becomes, nil)
}
