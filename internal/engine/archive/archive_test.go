package archive_test

import (
	"testing"

	"assay/internal/engine/archive"
	"assay/internal/testkit/toy"
)

func TestTracksProgressAndTheFrontier(t *testing.T) {
	f := toy.Coupon
	v := f.Evaluator(t.Context())
	kept := archive.New(archive.NewReach(v.Unit), v.Unit.Targets[0], v.Source)
	for _, c := range []struct {
		code     string
		n        int
		progress bool
		branches int
		frontier string
	}{
		{"q#7zz", 83412, true, 3, "q#7zz|83412"},
		{"hello", 2, false, 3, "hello|2"},
		{"SAVE20", 2, true, 1, "SAVE20|2"},
		{"SAVE20", 9000, true, 0, ""},
	} {
		progress, _ := kept.Add(v.One(toy.Plan(c.code, c.n)), false)
		frontier := ""
		if near := kept.Frontier(); len(near) > 0 {
			frontier = toy.Args(near[0].Plan)
		}
		if progress != c.progress || int(kept.OpenGoals()) != c.branches || frontier != c.frontier {
			t.Errorf("got progress %t, %v goals open and the frontier %q, want %+v", progress, kept.OpenGoals(), frontier, c)
		}
	}
}
