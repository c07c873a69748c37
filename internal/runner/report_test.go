package runner_test

import (
	"slices"
	"testing"

	"assay/internal/runner"
	"assay/internal/testkit"
)

func TestFailuresLeaveOutParentsThatOnlyFailThroughASubtest(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"go": {map[string]string{"go.mod": "module m\n\ngo 1.22\n", "a/a_test.go": `package a

import "testing"

func TestSilent(t *testing.T)     { t.Fail() }
func TestSilentPart(t *testing.T) { t.Run("x", func(t *testing.T) { t.Error("no") }) }
func TestBoth(t *testing.T)       { t.Error("own"); t.Run("x", func(t *testing.T) { t.Error("no") }) }
func TestPanic(t *testing.T)      { t.Run("x", func(t *testing.T) { panic("no") }) }
`}, []string{"TestSilent", "TestSilentPart/x", "TestBoth", "TestBoth/x", "TestPanic/x"}},
		"node": {map[string]string{"package.json": `{"scripts": {"test": "node --test"}}`, "a.test.mjs": `import { test } from "node:test";
test("parent", (t) => t.test("x", () => { throw new Error("no"); }));
test("GET /users", () => { throw new Error("no"); });
test("GET /users/1", () => { throw new Error("no"); });
`}, []string{"parent > x", "GET /users", "GET /users/1"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, test := range run(t, runner.Request{Project: find(t, testkit.Dir(t, c.files))}).Failures() {
				got = append(got, test.Name)
				if test.File == "" {
					t.Errorf("%s has no file", test.Name)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("Failures = %q, want %q", got, c.want)
			}
		})
	}
}
