package pipeline

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/engine/changes"
	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/workspace/project"
)

// findChanges reads the repository. Outside one there is nothing to compare
// with, which matters only to a request that counts on a base.
func (r *run) findChanges(ctx context.Context) error {
	dir := r.absolute(r.Targets[0].Path)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	var err error
	if r.changes, err = changes.Find(ctx, dir, r.Base, r.Overlay); err != nil && (r.Changed || r.Base != "") {
		return fmt.Errorf("cannot tell what has changed: %w", err)
	} else if err != nil {
		trace.Printf("no base to compare with: %v", err)
	}
	return nil
}

// markChanges notes in each job what the change touches. It returns the jobs that
// remain, and new ones for the public callers of what changed.
func (r *run) markChanges(ctx context.Context, jobs []*job) ([]*job, error) {
	if r.changes == nil || r.Call != "" || r.Update && !r.Changed {
		return jobs, nil
	}
	for _, j := range jobs {
		var err error
		if j.impact, err = r.changes.ImpactOn(ctx, j.path); err != nil {
			return nil, fmt.Errorf("%s: %w", r.relative(j.path), err)
		}
	}
	if r.Changed || r.named(Regression) || r.fromInput && r.allows(Regression) {
		var err error
		if jobs, err = r.addCallers(ctx, jobs); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return r.Changed && len(j.impact.Affected) == 0 }), nil
}

func (r *run) addCallers(ctx context.Context, jobs []*job) ([]*job, error) {
	sources := r.changes.Sources()
	if len(sources) == 0 {
		return jobs, nil
	}
	links, err := index.Load(ctx, r.changes.Root(), r.Overlay)
	if err != nil {
		return nil, err
	}
	find := func(path string) *job {
		if i := slices.IndexFunc(jobs, func(j *job) bool { return j.path == path }); i >= 0 {
			return jobs[i]
		}
		return nil
	}
	for _, path := range sources {
		impact, err := r.changes.ImpactOn(ctx, path)
		if source := links.Source(path); err != nil || source == nil || source.Role == index.TestCode {
			continue
		}
		owner := find(path)
		for _, symbol := range slices.Sorted(maps.Keys(impact.Affected)) {
			asked := owner != nil && !owner.onlyCallers && owner.asksFor(symbol)
			meant := asked && owner.names(symbol)
			for _, caller := range links.Callers(path, symbol) {
				j := find(caller.Path)
				if !caller.Public || j == nil && (!asked || links.Source(caller.Path).Role != index.OwnCode) {
					continue
				}
				if j == nil {
					j = &job{path: caller.Path, onlyCallers: true}
					if j.impact, err = r.changes.ImpactOn(ctx, j.path); err != nil {
						return nil, err
					}
					jobs = append(jobs, j)
				}
				j.noteCaller(caller.Decl, asked, meant)
			}
		}
	}
	return jobs, nil
}

// noteCaller records that a declaration leads to something that changed.
func (j *job) noteCaller(caller *outline.Decl, asked, meant bool) {
	if j.callers == nil {
		j.callers = map[string]bool{}
	}
	j.impact.Affected[caller.Symbol] = true
	if asked {
		// A caller's new result follows from a meant change, unless it changed too.
		j.callers[caller.Symbol] = j.callers[caller.Symbol] || meant && !j.impact.Edited[caller.Symbol]
	}
}

// covers reports whether a symbol as the user wrote it takes in another.
func covers(given, symbol string) bool {
	return symbol == given || strings.HasPrefix(symbol, given+".")
}

// asksFor reports whether the request takes in a symbol of the job's file.
func (j *job) asksFor(symbol string) bool { return j.wholeFile() || j.names(symbol) }

// names reports whether the request singles a symbol out, which accepts a change to it.
func (j *job) names(symbol string) bool {
	return slices.ContainsFunc(j.wanted, func(t Target) bool { return t.Line > 0 || t.Symbol != "" && covers(t.Symbol, symbol) })
}

// lookUp returns what a set of declarations says of a target. A constructor's
// target goes by the name of its class, and a setter's by its property's.
func lookUp(set map[string]bool, t *plan.Target) (value, listed bool) {
	for _, symbol := range []string{t.Symbol, strings.TrimSuffix(t.Symbol, ".setter"), t.Symbol + ".__init__", t.Symbol + ".constructor"} {
		if v, ok := set[symbol]; ok {
			value, listed = value || v, true
		}
	}
	return value, listed
}

// affected reports whether the change may have altered a target. A member that
// syntax does not show, such as a factory's method, goes by its owner.
func (j *job) affected(t *plan.Target) bool {
	affected, _ := lookUp(j.impact.Affected, t)
	owner, _, _ := strings.Cut(t.Symbol, ".")
	return affected || j.impact.Affected[owner] && project.LanguageOf(j.path) == project.JavaScript
}

func (r *run) meant(j *job, t *plan.Target) bool {
	follows, _ := lookUp(j.callers, t)
	return r.Accept || j.names(t.Symbol) || follows
}
