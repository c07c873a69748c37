package inputs

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Tidy makes a plan fit to run and print: each fake gets a label of its own,
// each path a name of its own, and sets and maps lose repeated keys. It fails
// for a plan that no test could hold.
func (s *Source) Tidy(p plan.Plan) (plan.Plan, bool) {
	counts := false
	unfit := p.Any(func(v plan.Value) bool {
		counts = counts || v.Counts
		// A map has two items for each entry.
		short := len(v.Items) <= 2*limits.Length && utf8.RuneCountInString(v.Text) <= limits.Length
		// This finds invalid UTF-8 too.
		garbled := strings.ContainsRune(v.Text, utf8.RuneError)
		return v.Kind == "" || !short || garbled
	})
	if counts || p.HasLoop() {
		p = s.tidyLoops(p)
	}
	if unfit || !p.Has(plan.Func, plan.Path, plan.Set, plan.Map) {
		return p, !unfit
	}
	t := tidier{taken: map[string]bool{}}
	p.Steps, p.Mocks = slices.Clone(p.Steps), slices.Clone(p.Mocks)
	for i, step := range p.Steps {
		params := s.paramsOf(step)
		p.Steps[i].Args = slices.Clone(step.Args)
		for j := range min(len(step.Args), len(params)) {
			p.Steps[i].Args[j] = t.tidy(s, step.Args[j], params[j].Name)
		}
	}
	slices.SortFunc(p.Mocks, func(a, b plan.Field) int { return strings.Compare(a.Name, b.Name) })
	for i, mock := range p.Mocks {
		p.Mocks[i].Value = t.tidy(s, mock.Value, s.unit.Dependency(mock.Name).Name)
	}
	return p, true
}

type tidier struct{ taken map[string]bool }

func (t tidier) unique(stem, suffix string) string {
	name := stem + suffix
	for n := 2; t.taken[name]; n++ {
		name = stem + strconv.Itoa(n) + suffix
	}
	t.taken[name] = true
	return name
}

func (t tidier) tidy(s *Source, v plan.Value, label string) plan.Value {
	switch v.Kind {
	case plan.Func:
		v.Text = t.unique(label, "")
		// The last reply repeats anyway.
		for n := len(v.Items); n > 1 && Same(v.Items[n-1], v.Items[n-2]); n-- {
			v.Items = v.Items[:n-1]
		}
	case plan.Path:
		v.Text = t.unique(strings.TrimSuffix(v.Text, path.Ext(v.Text)), path.Ext(v.Text))
		return v
	case plan.Set, plan.Map:
		v.Items = distinct(v.Items, strideOf(v))
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		inner := label
		if maker := s.unit.Callables[v.Name]; v.Kind == plan.Make && maker != nil && i < len(maker.Params) {
			inner = maker.Params[i].Name
		} else if v.Kind == plan.Func && item.Kind == plan.Func {
			inner += ".result"
		}
		v.Items[i] = t.tidy(s, item, inner)
	}
	for i, f := range v.Fields {
		v.Fields[i].Value = t.tidy(s, f.Value, label+"."+f.Name)
	}
	return v
}

// distinct keeps the first of each group of stride items that has a new leader.
func distinct(items []plan.Value, stride int) []plan.Value {
	seen := map[uint64]bool{}
	var kept []plan.Value
	for group := range slices.Chunk(items, stride) {
		key := group[0]
		if n, ok := key.Numeric(); ok {
			key = plan.Number(n)
		}
		if id := ValueKey(key); !seen[id] {
			seen[id] = true
			kept = append(kept, group...)
		}
	}
	return kept
}
