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
	"assay/internal/engine/trace"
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

	// failed says that the base did not load, so that having no Differences means nothing.
	failed bool
}

// Compare runs the base's version of some searched targets beside today's. The report
// of a target whose change is not meant loses the cases that would fail on the base.
// A target has no comparison if no call was found that both versions take.
func (f *File) Compare(ctx context.Context, set *changes.Set, reports []*search.Report, meant func(*plan.Target) bool) ([]Comparison, error) {
	f.options.report("comparing with the base", comparingAt)
	edit, err := f.editIn(ctx, set)
	if err != nil {
		return nil, err
	}
	dir, remove, err := mirror.Scratch("base")
	if err != nil {
		return nil, err
	}
	defer remove()
	options := f.options
	// The base's results need hold on other machines only if a test is to pin them.
	options.unwitnessed = !slices.ContainsFunc(reports, func(r *search.Report) bool { return !meant(r.Target) })
	base, err := f.openBase(ctx, set, dir, options)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%w: %w", ErrNoBase, err))
	}
	defer base.Close()
	oldSearch, _ := base.newSearch(ctx, nil)
	oldSearch.Progress = nil
	oldSearch.Budget = cmp.Or(f.options.Budget, limits.BaseTargetTime*time.Duration(len(reports)))
	today := map[string]*search.Report{}
	for _, report := range reports {
		today[report.Target.Symbol] = report
	}
	targets := slices.DeleteFunc(slices.Clone(base.Unit.Targets), func(old *plan.Target) bool { return today[old.Symbol] == nil })
	var comparisons []Comparison
	for _, old := range oldSearch.Survey(targets) {
		report := today[old.Target.Symbol]
		edit.Meant = meant(report.Target)
		versions := search.Compare(report, old, edit)
		if versions == nil {
			continue
		}
		f.options.report("comparing "+report.Target.Symbol, comparingAt)
		report.Protect(func() {
			comparison := f.compareOne(report, versions, edit.Meant)
			trace.Printf("compared %s: %d calls, %d differences", report.Target.Symbol, versions.Tried(), len(comparison.Differences))
			if versions.Tried() > 0 || len(comparison.Differences) > 0 {
				comparisons = append(comparisons, comparison)
			}
		})
	}
	return comparisons, oldSearch.Err()
}

// editIn returns what a change did to the file. The values that it brought to other
// source files follow the file's own, as the difference may lie in what it calls.
func (f *File) editIn(ctx context.Context, set *changes.Set) (search.Edit, error) {
	own, err := set.EditTo(ctx, f.Source.Path)
	if err != nil {
		return search.Edit{}, err
	}
	edit := search.Edit{Lines: own.Lines, OldLines: own.OldLines, Values: own.Values, Errors: own.Errors}
	p := f.Source.Project
	others := slices.DeleteFunc(set.Sources(), func(path string) bool {
		// An untracked file may be a local one, whose text no test should hold.
		isNew := set.OldPath(path) == ""
		return isNew || path == f.Source.Path || project.LanguageOf(path) != p.Language || p.IsTest(path)
	})
	for _, path := range others[:min(len(others), limits.ClueFiles)] {
		// A file that is gone, or cannot be read, only has no values to give.
		other, _ := set.EditTo(ctx, path)
		edit.Values = append(edit.Values, other.Values...)
	}
	return edit, nil
}

// openBase loads the file from a copy of the workspace as it was, made beneath dir.
func (f *File) openBase(ctx context.Context, set *changes.Set, dir string, options Options) (*File, error) {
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
	base, err := session.Open(ctx, languages[p.Language], source,
		session.Options{Unconfined: options.Unconfined, Secrets: f.Secrets().In(copied.Path), Alone: options.unwitnessed || options.alone})
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), copied.Root(), today.Workspace))
	}
	return &File{base, options}, nil
}

func (f *File) compareOne(report *search.Report, versions *search.Comparison, meant bool) Comparison {
	comparison := Comparison{Report: report}
	for _, d := range versions.Differences() {
		comparison.Differences = append(comparison.Differences, Difference{
			Symbol: report.Target.Symbol, Call: f.Module.CallText(d.Plan),
			Before: f.sideText(d.Before, d.Plan), After: f.sideText(d.After, d.Plan), Accepted: meant,
		})
		side := d.Before
		if meant {
			side = d.After
		}
		if side.Fails {
			comparison.Pins = append(comparison.Pins, side.Case)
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
