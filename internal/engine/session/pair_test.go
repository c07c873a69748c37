package session

import (
	"path/filepath"
	"reflect"
	"testing"

	"assay/internal/engine/js"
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
	pair.recruit(t.Context())
	s.loading.Wait()

	got, err := pair.Run(t.Context(), runs)
	want, _ := s.Worker.Run(t.Context(), runs)
	if err != nil || pair.second == nil || len(got) != len(runs) || !reflect.DeepEqual(got, want) {
		t.Errorf("with the second worker %v: got %v, %v\nwant %v", pair.second, got, err, want)
	}
}

// A worker takes an imported function for a dependency once it has seen it cause an effect.
func TestAPairKnowsWhatEitherWorkerLearned(t *testing.T) {
	dir := testkit.Project(t, "bun", map[string]string{
		"send.ts": `import { spawnSync } from "node:child_process";
export function send(n: number) { if (n === 1) spawnSync("true"); return n; }`,
		"pass.ts": `import { send } from "./send";
export function pass(n: number) { return send(n); }`,
	})
	path := filepath.Join(dir, "pass.ts")
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range []int{0, 3} {
		s, err := Open(t.Context(), js.Open, lang.Source{Path: path, Project: p, TestPath: filepath.Join(dir, "pass.test.ts")}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		pair := s.Pair()
		run := func(numbers []int64) (outcomes []plan.Outcome) {
			for len(outcomes) < len(numbers) {
				var runs []plan.Run
				for _, n := range numbers[len(outcomes):] {
					runs = append(runs, plan.Run{Plan: plan.Plan{Steps: []plan.Step{{Call: "pass", Args: []plan.Value{plan.Integer(n)}}}}})
				}
				pair.busy = 2 * pairAfter
				pair.recruit(t.Context())
				s.loading.Wait()
				some, err := pair.Run(t.Context(), runs)
				if err != nil {
					t.Fatal(err)
				}
				outcomes = append(outcomes, some...)
			}
			return outcomes
		}
		numbers := make([]int64, 4)
		numbers[lesson] = 1
		for i, o := range append(run(numbers), run(make([]int64, 4))...) {
			if isDependency := len(o.Used) > 0; isDependency != (i >= lesson) {
				t.Errorf("plan %d had the effect, and plan %d used %q", lesson, i, o.Used)
			}
		}
		if pair.second == nil {
			t.Fatal("no second worker took part")
		}
		before := s.Spent()
		pair.dismiss()
		if s.Spent() < before {
			t.Errorf("the search's clock ran back from %v to %v", before, s.Spent())
		}
	}
}
