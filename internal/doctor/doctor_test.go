package doctor_test

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/confine"
	"assay/internal/doctor"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

var confined = confine.Support{Available: true, Mechanism: "Landlock"}

func examine(t *testing.T, dir string, support confine.Support, wantOK bool, wants ...string) {
	t.Helper()
	report, err := doctor.Examine(dir, dir, project.Options{}, support, nil)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(report.Text()), " ")
	if report.OK != wantOK {
		t.Errorf("OK = %v, want %v:\n%s", report.OK, wantOK, report.Text())
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, report.Text())
		}
	}
}

func TestHealthyProjectGivesItsReasons(t *testing.T) {
	dir := testkit.Project(t, "vitest", map[string]string{"src/hex.ts": ""})
	examine(t, dir, confined, true,
		"ok root . (it holds the nearest package.json)",
		"ok framework vitest (the test script in package.json runs it)",
		"ok coverage @vitest/coverage-v8",
		"ok tests src/hex.test.ts (the tests of src/hex.ts go there)",
		"ok confinement Landlock")
}

func TestTheExampleComesFromTheMainFolder(t *testing.T) {
	dir := testkit.Project(t, "vitest", map[string]string{"docs/conf.ts": "", "src/a.ts": "", "src/b.ts": ""})
	examine(t, dir, confined, true, "the tests of src/a.ts go there")
}

func TestEveryProjectInAFolderIsExamined(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"api/go.mod": "module api\n", "api/a.go": "",
		"web/package.json": `{"scripts": {"test": "jest"}}`, "web/pnpm-lock.yaml": "", "web/a.js": "",
	})
	examine(t, dir, confined, false, "api (go)", "ok tests api/a_test.go", "web (javascript)", "missing framework jest", "to mend: run `pnpm add -D jest`")
}

func TestHealthyProjectsWithTheSameToolsAreOnlyNamed(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a/go.mod": "module a\n", "a/a.go": "", "b/go.mod": "module b\n", "b/b.go": ""})
	examine(t, dir, confined, true, "a (go)", "go there) all is well, as above, in b this machine")
}

func TestMissingCoverageToolIsOnlyAWarning(t *testing.T) {
	dir := testkit.Project(t, "pytest", map[string]string{"src/shop/core.py": "", "uv.lock": ""})
	testkit.Venv(t, dir, "coverage")
	examine(t, dir, confined, true, "warning coverage none", "to mend: run `uv add --dev coverage`", "src/shop/core.py is imported as shop.core")
}

func TestMissingConfinementIsNotOK(t *testing.T) {
	dir := testkit.Project(t, "go", map[string]string{"a.go": ""})
	examine(t, dir, confine.Support{Detail: "use a newer kernel"}, false, "missing confinement none to mend: use a newer kernel")
}

func TestBadPathsAreErrors(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"notes.txt": "", "bad/assay.toml": "frame = 1\n", "bad/a.py": "", "empty/notes.txt": ""})
	for name, want := range map[string]string{
		"absent": "no such file", "notes.txt": "is not a TypeScript", "bad": "assay.toml:1: unknown key", "empty": "is in no project",
	} {
		if _, err := doctor.Examine(filepath.Join(dir, name), dir, project.Options{}, confined, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Examine(%s) = %v, want an error with %q", name, err, want)
		}
	}
}
