package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/changes"
	"assay/internal/engine/choose"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/session"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

// ErrNoBase is wrapped by the error of Compare when the old version cannot be run.
var ErrNoBase = errors.New("the base's version does not load, so nothing can be compared")

// Comparison is where one target's results differ from the base's.
type Comparison struct {
	Report      *search.Report
	Differences []Difference
	// Pins are cases that hold the side of each difference which the user stands
	// behind: today's if the change is meant, and else the base's.
	Pins []*choose.Case
}

// Compare runs the base's version of some searched targets beside today's. The report
// of a target whose change is not meant loses the cases that would fail on the base.
func (f *File) Compare(ctx context.Context, set *changes.Set, reports []*search.Report, meant func(*plan.Target) bool) ([]Comparison, error) {
	f.options.report("comparing with the base", comparingAt)
	dir, remove, err := mirror.Scratch("base")
	if err != nil {
		return nil, err
	}
	defer remove()
	base, err := f.openBase(ctx, set, dir)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%w: %w", ErrNoBase, err))
	}
	defer base.Close()
	oldSearch, _ := base.newSearch(ctx, nil)
	oldSearch.Budget = cmp.Or(f.options.Budget, limits.BaseTargetTime*time.Duration(len(reports)))
	today := map[string]*search.Report{}
	for _, report := range reports {
		today[report.Target.Symbol] = report
	}
	targets := slices.DeleteFunc(slices.Clone(base.Unit.Targets), func(old *plan.Target) bool { return today[old.Symbol] == nil })
	var comparisons []Comparison
	for _, old := range oldSearch.Run(targets) {
		report := today[old.Target.Symbol]
		if versions := search.Compare(report, old); versions != nil {
			report.Protect(func() { comparisons = append(comparisons, f.compareOne(report, versions, meant(report.Target))) })
		}
	}
	return comparisons, oldSearch.Err()
}

// openBase loads the file from a copy of the workspace as it was, made beneath dir.
func (f *File) openBase(ctx context.Context, set *changes.Set, dir string) (*File, error) {
	today := f.Source.Project
	copied, err := set.Checkout(ctx, today.Workspace, dir)
	if err != nil {
		return nil, err
	}
	path := copied.Path(set.OldPath(f.Source.Path))
	p, err := project.Locate(path, project.Options{Framework: today.Framework})
	if err != nil {
		return nil, err
	}
	p.Runtime = today.Runtime
	source := lang.Source{Path: path, Project: p, TestPath: copied.Path(f.Source.TestPath), Integration: f.Source.Integration}
	base, err := session.Open(ctx, languages[p.Language], source, session.Options{Unconfined: f.options.Unconfined, Secrets: f.Secrets().In(copied.Path)})
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), copied.Root(), today.Workspace))
	}
	return &File{base, f.options}, nil
}

func (f *File) compareOne(report *search.Report, versions *search.Comparison, meant bool) Comparison {
	comparison := Comparison{Report: report}
	for _, d := range versions.Differences() {
		comparison.Differences = append(comparison.Differences, Difference{
			Symbol: report.Target.Symbol, Call: f.Module.CallText(d.Plan),
			Before: f.sideText(d.Before, d.Plan), After: f.sideText(d.After, d.Plan), Accepted: meant,
		})
		pin := d.Before.Case
		if meant {
			pin = d.After.Case
		}
		if pin != nil {
			comparison.Pins = append(comparison.Pins, pin)
		}
	}
	if !meant {
		versions.DropChanged()
	}
	return comparison
}

// sideText says what one version did, in the terms of the check that differs.
func (f *File) sideText(side search.Side, p plan.Plan) string {
	if side.Case == nil {
		return side.Trouble
	}
	check, literal := side.Check, f.Module.Literal
	switch check.Kind {
	case plan.Throws:
		if check.Want.Kind != plan.Error {
			return f.Module.Words().Throws + " " + literal(check.Want)
		}
		return strings.TrimSuffix(f.Module.Words().Throws+" "+plan.ShortName(check.Want.Name)+": "+check.Want.Text, ": ")
	case plan.Called:
		var calls []string
		for _, call := range check.Calls {
			args := make([]string, len(call.Args))
			for i, arg := range call.Args {
				args[i] = literal(arg)
			}
			calls = append(calls, check.Name+"("+strings.Join(args, ", ")+")")
		}
		if len(calls) == 0 {
			return "does not call " + check.Name
		}
		return "calls " + strings.Join(calls, ", ")
	case plan.Changes, plan.Leaves:
		return "leaves " + check.Name + " as " + literal(check.Want)
	case plan.Prints:
		return "prints " + literal(check.Want)
	}
	if check.Step != p.Focus {
		return "then " + f.Unit.Callables[p.Steps[check.Step].Call].Name + " gives " + literal(check.Want)
	}
	return literal(check.Want)
}
