package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"sort"

	"assay/internal/engine/plan"
)

// stretch is a run of statements with the probe that fires as it begins.
type stretch struct {
	from, to token.Pos
	probe    int
}

// At returns a probe that has fired whenever a run gets to a place, or none.
func (r *Result) At(pos token.Pos) []int {
	file := r.fset.File(pos)
	after := sort.Search(len(r.stretches), func(i int) bool { return r.stretches[i].from > pos })
	for _, s := range slices.Backward(r.stretches[:after]) {
		if file == nil || int(s.from) < file.Base() {
			break
		}
		if pos < s.to {
			return []int{s.probe}
		}
	}
	return nil
}

// cover gives a run of statements its probe. Where nothing is measured, only one
// that reads its surroundings gets one.
func (r *rewriter) cover(from, to token.Pos, p plan.Probe) {
	next, _ := slices.BinarySearch(r.Reads, from)
	switch {
	case r.scope >= 0 && r.level < Guards:
		r.hit(from, p)
	case next < len(r.Reads) && r.Reads[next] < to:
		r.insert(from, fmt.Sprintf("%s.Hit(%d);", alias, r.probeAside()))
	default:
		return
	}
	r.stretches = append(r.stretches, stretch{from, to, len(r.Probes) - 1})
}

// callee rewrites the function of a call.
func (r *rewriter) callee(e *ast.CallExpr) {
	function := r.pkg.Callee(e.Fun)
	if !r.Acts[e] || function == nil || function.Signature().TypeParams() != nil {
		r.visit(e.Fun)
		return
	}
	r.Tried[e] = r.probeAside()
	r.wrap(e.Fun, func() { r.visit(e.Fun) }, "Tried(%d, ", r.Tried[e])
}

// probeAside returns a new probe that counts for no figure.
func (r *rewriter) probeAside() int {
	if r.aside < 0 {
		r.aside = len(r.Scopes)
		r.Scopes = append(r.Scopes, plan.Scope{Foreign: true})
	}
	r.Probes = append(r.Probes, plan.Probe{Scope: r.aside})
	return len(r.Probes) - 1
}
