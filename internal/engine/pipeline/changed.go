package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/engine/changes"
	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/workspace/project"
)

// change is what the difference from the base means for one file.
type change struct {
	// set is nil if there is nothing to compare with.
	set *changes.Set
	changes.Impact
	// callers holds the functions that lead to a changed target, and whether
	// that change is meant. They are searched for differences only.
	callers map[string]bool
	// narrows says that only the affected targets get tests.
	narrows bool
}

// findChanges reads the repository. Outside one there is nothing to compare
// with, which matters only to a request that counts on a base.
func findChanges(ctx context.Context, req Request) (*changes.Set, error) {
	dir := req.absolute(req.Targets[0].Path)
	if !disk.IsFolder(dir) {
		dir = filepath.Dir(dir)
	}
	set, err := changes.Find(ctx, dir, req.Base, req.Overlay)
	if err != nil && (req.Changed || req.Base != "") {
		return nil, fmt.Errorf("cannot tell what has changed: %w", err)
	}
	if err != nil {
		trace.Printf("no base to compare with: %v", err)
	}
	return set, nil
}

// followChanges returns a job for each selection that remains, and for the public
// callers of what changed. The notes say what was left out.
func followChanges(ctx context.Context, req Request, set *changes.Set, selections []selection) (jobs []job, notes []Note, err error) {
	for _, s := range selections {
		jobs = append(jobs, job{selection: s})
	}
	if set == nil || req.Call != "" || req.Update && !req.Changed {
		return jobs, nil, nil
	}
	for i, j := range jobs {
		if jobs[i].change, err = changeTo(ctx, set, j.path); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", req.relative(j.path), err)
		}
	}
	if req.Changed || req.names(Regression) || req.fromInput && req.allows(Regression) {
		if jobs, notes, err = withCallers(ctx, req, set, jobs); err != nil {
			return nil, nil, err
		}
	}
	if !req.Changed {
		return jobs, notes, nil
	}
	for i, j := range jobs {
		// Regression tests hold the rest of a changed file's API in place too.
		jobs[i].change.narrows = !req.names(Regression) || len(j.change.Edited) == 0
	}
	return slices.DeleteFunc(jobs, func(j job) bool { return len(j.change.Affected) == 0 }), notes, nil
}

func changeTo(ctx context.Context, set *changes.Set, path string) (change, error) {
	impact, err := set.ImpactOn(ctx, path)
	return change{set: set, Impact: impact, callers: map[string]bool{}}, err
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

// affects reports whether the change may have altered a target.
func (j job) affects(t *plan.Target) bool { return j.among(j.change.Affected, t) }

// among reports whether a target is one of some declarations. A member that
// syntax does not show, such as a factory's method, goes by its owner.
func (j job) among(symbols map[string]bool, t *plan.Target) bool {
	listed, _ := lookUp(symbols, t)
	owner, _, _ := strings.Cut(t.Symbol, ".")
	return listed || symbols[owner] && project.LanguageOf(j.path) == project.JavaScript
}
