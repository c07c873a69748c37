package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/session"
	"assay/internal/engine/verify"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

// baseAllowance is the time for each function's old version, of which only the
// branches matter.
const baseAllowance = 5 * time.Second

// needsComparing reports whether a target's results must be set against the base's.
func (f *fileRun) needsComparing(t *plan.Target) bool {
	if f.changes == nil || f.changes.OldPath(f.path) == "" || f.impact.Added[t.Symbol] || !f.affected(t) || f.lines() != nil {
		return false
	}
	return !f.meant(f.job, t) || f.allows(Regression)
}

// compareWithBase runs the base's version of the changed targets beside today's.
// It lists where they differ, and pins the side that the user stands behind.
func (f *fileRun) compareWithBase(ctx context.Context) error {
	reports := slices.DeleteFunc(slices.Clone(f.reports), func(r *search.Report) bool { return !f.needsComparing(r.Target) })
	if len(reports) == 0 {
		return nil
	}
	f.report(f.job, 0.7, "comparing with the base")
	dir, remove, err := mirror.Scratch("base")
	if err != nil {
		return err
	}
	defer remove()
	base, err := f.openBase(ctx, dir)
	if err != nil {
		f.withoutBase(reports, err)
		return context.Cause(ctx)
	}
	defer base.Close()
	oldSearch, _ := f.newSearch(ctx, base, nil)
	oldSearch.Budget = cmp.Or(f.Budget, baseAllowance*time.Duration(len(reports)))
	targets := slices.DeleteFunc(slices.Clone(base.Unit.Targets), func(old *plan.Target) bool {
		return !slices.ContainsFunc(reports, func(r *search.Report) bool { return r.Target.Symbol == old.Symbol })
	})
	for _, old := range oldSearch.Run(targets) {
		report := reports[slices.IndexFunc(reports, func(r *search.Report) bool { return r.Target.Symbol == old.Target.Symbol })]
		if comparison := search.Compare(report, old); comparison != nil {
			report.Protect(func() { f.pinDifferences(report, comparison) })
		}
	}
	return oldSearch.Err()
}

func (f *fileRun) openBase(ctx context.Context, dir string) (*session.Session, error) {
	copied, err := f.changes.Checkout(ctx, f.project.Workspace, dir)
	if err != nil {
		return nil, err
	}
	path := copied.Path(f.changes.OldPath(f.path))
	p, err := project.Locate(path, project.Options{Framework: f.project.Framework})
	if err != nil {
		return nil, err
	}
	p.Runtime = f.project.Runtime
	source := lang.Source{Path: path, Project: p, TestPath: copied.Path(f.writer.File.Path), Integration: f.session.Source.Integration}
	base, err := session.Open(ctx, languages[p.Language], source, session.Options{Unconfined: f.Unconfined, Secrets: f.secrets.In(copied.Path)})
	if err != nil {
		return nil, fmt.Errorf("%s", strings.ReplaceAll(err.Error(), copied.Root(), f.project.Workspace))
	}
	return base, nil
}

// withoutBase handles a base that does not load. Nothing then shows that the
// targets' results are the old ones, so only a meant change gets tests.
func (f *fileRun) withoutBase(reports []*search.Report, cause error) {
	problem := "the base's version does not load, so nothing can be compared: " + f.shorten(cause.Error())
	f.recommendations = append(f.recommendations, f.relative(f.path)+": "+problem)
	for _, report := range reports {
		if !f.meant(f.job, report.Target) {
			report.Cases, report.Obstacle = nil, problem+"; pass --accept to pin today's results"
		}
	}
}

func (f *fileRun) pinDifferences(report *search.Report, comparison *search.Comparison) {
	meant, differences := f.meant(f.job, report.Target), comparison.Differences()
	if !meant {
		comparison.DropChanged()
	}
	var pins []*search.Case
	for _, d := range differences {
		if !f.session.Source.Integration || !f.allows(Unit) && !f.allows(Regression) {
			f.differences = append(f.differences, Difference{
				File: f.relative(f.path), Symbol: report.Target.Symbol, Call: f.session.Module.CallText(d.Plan),
				Before: f.sideText(d.Before, d.Plan), After: f.sideText(d.After, d.Plan), Accepted: meant,
			})
		}
		side := map[bool]search.Side{true: d.After, false: d.Before}[meant]
		if side.Case == nil || !f.allows(Regression) || f.session.Source.Integration {
			continue
		}
		pins = append(pins, side.Case)
		if !meant {
			f.writer.Expect[&side.Case.Case] = verify.Red
		}
	}
	// Whoever asks for a regression test of one changed function wants just that.
	if len(pins) > 0 && !f.allows(Unit) && f.names(report.Target.Symbol) {
		report.Cases = nil
	}
	if report.Pin(pins); len(differences) > 0 && len(report.Cases) == 0 {
		report.Obstacle = "its results have changed; if that is meant, pass --accept"
	}
}

// sideText says what one version did, in the terms of the check that differs.
func (f *fileRun) sideText(side search.Side, p plan.Plan) string {
	if side.Case == nil {
		return side.Trouble
	}
	check, literal := side.Check, f.session.Module.Literal
	switch check.Kind {
	case plan.Throws:
		if check.Want.Kind != plan.Error {
			return f.session.Module.Words().Throws + " " + literal(check.Want)
		}
		return strings.TrimSuffix(f.session.Module.Words().Throws+" "+plan.ShortName(check.Want.Name)+": "+check.Want.Text, ": ")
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
		return "then " + f.session.Unit.Callables[p.Steps[check.Step].Call].Name + " gives " + literal(check.Want)
	}
	return literal(check.Want)
}
