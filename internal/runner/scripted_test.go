package runner_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/runner"
	"assay/internal/testkit"
)

func makeProgram(t *testing.T, dir, name string) {
	t.Helper()
	if err := os.Chmod(filepath.Join(dir, name), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestTheTestScriptStartsAsUnderNpm(t *testing.T) {
	dir := setup(t, "mocha", "scripted")
	makeProgram(t, dir, "node_modules/.bin/with-env")
	npm := exec.CommandContext(t.Context(), "npm", "test", "--offline", "--no-update-notifier", "--cache="+t.TempDir())
	npm.Dir = dir
	if out, err := npm.CombinedOutput(); err != nil {
		t.Fatalf("npm test: %v\n%s", err, out)
	}

	p := find(t, dir)
	report := run(t, runner.Request{Project: p, Coverage: true})
	wantStatuses(t, report, statuses{"as under npm test": runner.Passed, "found too": runner.Passed})
	wantCoverageOf(t, report, dir, "src/b.check.js")
	runConfined(t, dir, "src/deep/a.check.js", "as under npm test", nil)
	if !p.Collects(filepath.Join(dir, "src/new/d.check.js")) || p.Collects(filepath.Join(dir, "test/c.js")) {
		t.Error("the files that find would list were misread")
	}

	if err := os.Remove(filepath.Join(dir, "node_modules/.bin/with-env")); err != nil {
		t.Fatal(err)
	}
	testkit.Write(t, dir, map[string]string{"package.json": `{"scripts": {"test": "with-env .env.test -- mocha"}}`})
	report = run(t, runner.Request{Project: find(t, dir)})
	if len(report.LoadErrors) != 1 || !strings.Contains(report.LoadErrors[0].Message, "with-env") {
		t.Errorf("load errors = %v, want one that names the missing wrapper", report.LoadErrors)
	}
}

func TestAConfinedScriptGetsNothingFromOutsideTheCopy(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"made-up.env": "export TOKEN=made-up\n"})
	dir := testkit.Project(t, "bun", map[string]string{
		"own.env": "export OWN=real\n",
		"a.test.js": `import { expect, test } from "bun:test";
test("nothing", () => expect([process.env.TOKEN, process.env.COPIED, process.env.OWN]).toEqual([undefined, undefined, "decoy"]));`,
	})
	secret := filepath.Join(outside, "made-up.env")
	above, err := filepath.Rel(dir, secret)
	if err != nil {
		t.Fatal(err)
	}
	script := ". ./own.env; . " + secret + "; . " + dir + "/own.env; COPIED=$(cat $PWD/" + above + ") sh wrap.sh bun test"
	script = ". ./built.sh; " + script
	testkit.Write(t, dir, map[string]string{
		"package.json": `{"scripts": {"test": "NONE=$(touch ` + outside + `/written); ` + script + `"}}`,
		"built.sh":     "folder=" + outside + "\nname=made-up\n. \"$folder/$name.env\"\n",
		"wrap.sh":      ". " + secret + "\nexec \"$@\"\n",
	})
	runConfined(t, dir, "a.test.js", "nothing", map[string][]byte{filepath.Join(dir, "own.env"): []byte("export OWN=decoy\n")})
	if got := listing(t, outside); len(got) != 1 {
		t.Errorf("the script wrote outside scratch space: %v", got)
	}
}

func TestVitestReportsWhateverItsOutputFileIs(t *testing.T) {
	for name, settings := range map[string]string{
		"a string":            `reporters: ["junit"], outputFile: "own.xml"`,
		"a reporter's option": `reporters: [["json", { outputFile: "own.json" }]], outputFile: { junit: "own.xml" }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, "vitest", map[string]string{
				"vitest.config.js": "export default { test: { " + settings + " } };\n",
				"a.test.js":        `import { test } from "vitest"; test("a", () => {});`,
			})
			wantStatuses(t, run(t, runner.Request{Project: find(t, dir)}), statuses{"a": runner.Passed})
		})
	}
}

func TestGoCommandMayListPackagesAndKeepItsOwnProfile(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "go", map[string]string{
		"assay.toml": `test.command = "MODE=${MODE:-$(cat mode)} GOFLAGS=-mod=mod go test -coverprofile own.out $(go list ./... | grep -v slow) && test -s own.out"`,
		"mode":       "x",
		"a/a.go":     "package a\nfunc One() int { return 1 }\n",
		"a/a_test.go": `package a
import ("os"; "testing")
func TestOne(t *testing.T) { if One() != 1 || os.Getenv("MODE") != "x" { t.Fail() } }
func init() { if _, err := os.Stat("a.go"); err != nil { panic(err) } }
`,
		"slow/slow_test.go": "package slow\nimport \"testing\"\nfunc TestSlow(t *testing.T) { t.Fail() }\n",
	})
	report := run(t, runner.Request{Project: find(t, dir), Coverage: true})
	wantStatuses(t, report, statuses{"TestOne": runner.Passed})
	wantCoverageOf(t, report, dir, "a/a.go")
	runConfined(t, dir, "a/a_test.go", "TestOne", nil)
}

func TestAStrictShellStillStartsTheRunnerOnEachRunOfARow(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"assay.toml": `test.command = "set -eu; [ -f .env ] && . ./.env; pytest"`,
		"test_a.py": `import pytest
@pytest.fixture(autouse=True, params=["a", "b"])
def mode(): pass
@pytest.mark.parametrize("n", [1, 2])
def test_n(n): pass
`,
	})
	req := confined(t, find(t, dir), nil)
	req.Files, req.Names = []string{"test_a.py"}, []string{"test_n[1]"}
	wantStatuses(t, run(t, req), statuses{"test_n[a-1]": runner.Passed, "test_n[b-1]": runner.Passed})
}

func TestPytestCommandMayHaveWrappersAndPluginsOfItsOwn(t *testing.T) {
	dir := setup(t, "pytest", "pytest-plugins")
	makeProgram(t, dir, "with-env")
	testkit.Write(t, dir, map[string]string{"assay.toml": `test.command = "ZONE=home MODE=${MODE:-x} PYTHONPATH=$PWD/lib ./with-env ` +
		`python -m pytest --disable-plugin-autoload -p others --numprocesses 2 --cov=a"`})
	report := run(t, runner.Request{Project: find(t, dir), Coverage: true})
	wantStatuses(t, report, statuses{"test_one": runner.Passed})
	wantCoverageOf(t, report, dir, "a.py")

	// A host of workers adds flags, variables and descriptors.
	req := confined(t, find(t, dir), nil)
	req.Files = []string{"test_a.py"}
	command, err := runner.Command(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	pipes := testkit.Dir(t, map[string]string{"3": "zone: ", "4": ""})
	for _, name := range []string{"3", "4"} {
		file, err := os.OpenFile(filepath.Join(pipes, name), os.O_RDWR, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		command.ExtraFiles = append(command.ExtraFiles, file)
	}
	var output strings.Builder
	command.Argv, command.Env = append(command.Argv, "-k", "one or none"), append(command.Env, "HOST=1", "ZONE=away")
	command.Stdout, command.Stderr = &output, &output
	code, err := req.Start.Run(t.Context(), command)
	if got := testkit.Read(t, pipes, "4"); code != 0 || got != "zone: away" {
		t.Errorf("exit status %d (%v), and descriptor 4 got %q:\n%s", code, err, got, output.String())
	}
}
