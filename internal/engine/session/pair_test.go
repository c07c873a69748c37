package session

import (
	"path/filepath"
	"reflect"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/python"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

func TestAPairGivesWhatOneWorkerDoes(t *testing.T) {
	dir := testkit.Project(t, "pytest", map[string]string{"sign.py": "def sign(n: int) -> int:\n    return -1 if n < 0 else n\n"})
	path := filepath.Join(dir, "sign.py")
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := Open(t.Context(), python.Open, lang.Source{Path: path, Project: p, TestPath: filepath.Join(dir, "test_sign.py")}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var runs []plan.Run
	for n := range int64(9) {
		runs = append(runs, plan.Run{Plan: plan.Plan{Steps: []plan.Step{{Call: "sign", Args: []plan.Value{plan.Integer(n - 4)}}}}})
	}
	pair := s.Pair()
	pair.busy = 2 * pairAfter
	pair.recruit()
	s.loading.Wait()

	got, err := pair.Run(t.Context(), runs)
	want, _ := s.Worker.Run(t.Context(), runs)
	if err != nil || pair.second == nil || len(got) != len(runs) || !reflect.DeepEqual(got, want) {
		t.Errorf("with the second worker %v: got %v, %v\nwant %v", pair.second, got, err, want)
	}
}
