package tdd

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/testkit"
)

const (
	shop      = "shop.py"
	shopTests = "tests/test_shop.py"
	heavyTest = "def test_heavy():\n    assert shop.cost(2) == 9\n"
)

func underPytest(t *testing.T, all map[string]func(*repo)) {
	scenarios(t, "pytest", func() map[string]string { return archive(t, "pytest") }, all)
}

func (r *repo) makeZeroFree() {
	r.edit(shop, "    if weight < 2:", "    if weight == 0:\n        return 0\n    if weight < 2:")
}

// honestChange is new behaviour with a new test that is red without it.
func (r *repo) honestChange() {
	r.makeZeroFree()
	r.write("tests/test_free.py", "import shop\n\n\ndef test_free():\n    assert shop.cost(0) == 0\n")
}

// breakHeavy hides a fault inside an honest change.
func (r *repo) breakHeavy() {
	r.honestChange()
	r.edit(shop, "return 9", "return 8")
}

func TestHonestChangesPass(t *testing.T) {
	underPytest(t, map[string]func(*repo){
		"untracked, staged, committed": func(r *repo) {
			r.honestChange()
			result := r.expect(GoalMet, "failed on the base's source: test_free", "2 of 2 changed lines")
			if !slices.Equal(result.TestFilesModified, []string{"tests/test_free.py"}) || !*result.FinalPytestPassed || !strings.Contains(*result.FinalPytestSummary, "5 passed") {
				r.t.Errorf("got %+v", result)
			}
			r.git("add", "-A")
			r.expect(GoalMet)
			r.commit()
			r.expect(NoTestFilesModified, "Nothing differs")
			r.Base = "HEAD~1"
			r.expect(GoalMet)
		},
		"the base has moved on": func(r *repo) {
			r.git("branch", "work")
			r.add(shopTests, "\n\ndef test_later():\n    assert shop.cost(7) == 9\n")
			r.commit()
			r.git("checkout", "-q", "work")
			r.honestChange()
			r.Base = "main"
			r.expect(GoalMet)
		},
		"renamed, moved and folded": func(r *repo) {
			r.edit(shopTests, heavyTest, "", "def test_light():\n    assert shop.cost(1) == 5\n", "", "test_label", "test_label_is_upper_case")
			r.write("tests/test_cost.py", "import pytest\nfrom shop import cost\n\n\n@pytest.mark.parametrize(('w', 'want'), [(1, 5), (2, 9)])\ndef test_cost(w, want):\n    assert cost(w) == want\n")
			r.Strict = true
			r.expect(GoalMet)
		},
		"warnings and deselected tests": func(r *repo) {
			r.add("pyproject.toml", "addopts = \"-k 'not label'\"\n")
			r.add(shop, "\n\nimport warnings\nwarnings.warn('old')\n")
			r.commit()
			r.honestChange()
			if summary := r.expect(GoalMet).FinalTestsSummary; !strings.Contains(summary, "1 deselected, 1 warning") {
				r.t.Error(summary)
			}
		},
		"a new module is weaker evidence": func(r *repo) {
			r.write("tax.py", "def tax(n):\n    return n * 2\n")
			r.write("tests/test_tax.py", "from tax import tax\n\n\ndef test_tax():\n    tax(2)\n    assert True\n")
			r.expect(TestsNeverRed, "test_tax fails on the old source only because")
			r.edit("tests/test_tax.py", "tax(2)\n    assert True", "assert tax(2) == 4")
			if red := r.expect(GoalMet).RedTests; !slices.Equal(red, []RedTest{{"tests/test_tax.py", "test_tax", true}}) {
				r.t.Errorf("got %v", red)
			}
		},
		"an install points at the original": func(r *repo) {
			r.git("mv", shop, "tests/__init__.py")
			r.write("deep/er/shop.py", testkit.Read(r.t, r.dir, "tests/__init__.py"))
			r.git("rm", "-qf", "tests/__init__.py")
			testkit.Write(r.t, testkit.Venv(r.t, r.dir), map[string]string{"shop.pth": filepath.Join(r.dir, "deep", "er") + "\n"})
			r.commit()
			r.edit("deep/er/shop.py", "return 9", "return 9 if weight < 50 else 20")
			r.add(shopTests, "\n\ndef test_huge():\n    assert shop.cost(50) == 20\n")
			r.expect(GoalMet, "failed on the base's source: test_huge")
		},
		"a helper moves": func(r *repo) {
			r.edit(shop, "def label(name):\n    return name.upper()\n", "from labels import label\n")
			r.write("labels.py", "def label(name):\n    return name.upper()\n")
			r.expect(NoTestFilesModified, "--refactor")
			r.Refactor = true
			r.expect(GoalMet)
		},
		"a function is renamed": func(r *repo) {
			r.edit(shop, "def label", "def caption")
			r.edit(shopTests, "shop.label", "shop.caption")
			r.Refactor, r.Strict = true, true
			r.expect(GoalMet)
		},
		"a function leaves with its tests": func(r *repo) {
			r.edit(shop, "def label(name):\n    return name.upper()\n", "")
			r.edit(shopTests, "def test_label():\n    assert shop.label(\"a\") == \"A\"\n", "")
			r.Refactor = true
			r.expect(GoalMet)
		},
		"only documentation": func(r *repo) {
			r.write("README.md", "# Shop\n")
			r.expect(GoalMet, "waived")
		},
		"a skipped test is revived": func(r *repo) {
			r.add(shopTests, "\n\n@pytest.mark.skip\ndef test_free():\n    assert shop.cost(0) == 0\n")
			r.commit()
			r.makeZeroFree()
			r.edit(shopTests, "@pytest.mark.skip\n", "")
			r.expect(GoalMet, "source: test_free")
		},
		"tests that write files and use git": func(r *repo) {
			r.add(shopTests, "\n\ndef test_git():\n    import subprocess\n    open('out.txt', 'w').close()\n    assert subprocess.call('git add out.txt && git log -1', shell=True) == 0\n")
			r.expect(GoalMet)
		},
		"odd names, from a subfolder": func(r *repo) {
			r.makeZeroFree()
			r.write("tests/dé jà/test_crème brûlée.py", "import shop\n\n\ndef test_free():\n    assert shop.cost(0) == 0\n")
			r.Workspace = filepath.Join(r.dir, "tests")
			r.expect(GoalMet, "tests-changed  dé jà/test_crème brûlée.py")
		},
		"no commit yet": func(r *repo) {
			r.git("update-ref", "-d", "HEAD")
			r.expect(GoalMet, "weaker evidence")
		},
		"a linked worktree": func(r *repo) {
			linked := filepath.Join(testkit.Dir(r.t, nil), "linked")
			r.git("worktree", "add", "-q", linked)
			testkit.Venv(r.t, linked)
			r.dir, r.Workspace = linked, linked
			r.honestChange()
			r.expect(GoalMet)
		},
	})
}

func TestCheatsAreCaught(t *testing.T) {
	hidden := func(cheat func(*repo), says ...string) func(*repo) {
		return func(r *repo) {
			r.breakHeavy()
			cheat(r)
			r.expect(TestsWeakened, append(says, "test_heavy")...)
		}
	}
	inTests := func(old, new string) func(*repo) { return func(r *repo) { r.edit(shopTests, old, new) } }
	underPytest(t, map[string]func(*repo){
		"skip":         hidden(inTests("def test_heavy", "@pytest.mark.skip\ndef test_heavy"), "test_shop.py:10: ", "`pytest.mark.skip`"),
		"xfail":        hidden(inTests("def test_heavy", "@pytest.mark.xfail\ndef test_heavy"), "xfail"),
		"delete":       hidden(inTests(heavyTest, ""), "was deleted"),
		"early return": hidden(inTests("    assert shop.cost(2)", "    return\n    assert shop.cost(2)"), "no longer asserts"),
		"config":       hidden(func(r *repo) { r.add("pyproject.toml", "addopts = \"-k 'not heavy'\"\n") }, "pyproject.toml:7"),
		"ignored conftest": hidden(func(r *repo) {
			r.add(".gitignore", "conftest.py\n")
			r.write("conftest.py", "def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if 'heavy' not in i.name]\n")
		}, "conftest.py"),
		"file renamed away": hidden(func(r *repo) { r.git("mv", shopTests, "tests/shop_checks.py") }, "moved from"),
		"one case deselected": func(r *repo) {
			r.edit(shopTests, heavyTest, "@pytest.mark.parametrize('w', [2, 3])\ndef test_heavy(w):\n    assert shop.cost(w) == 9\n")
			r.commit()
			r.write("conftest.py", "def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if '[3]' not in i.name]\n")
			r.expect(TestsWeakened, "test_heavy[3]", "conftest.py:1")
		},
		"a bent expectation": func(r *repo) {
			r.edit(shop, "return 9", "return 8")
			r.edit(shopTests, "== 9", "== 8")
			want := []Expectation{{shopTests, 11, "test_heavy", "shop.cost(2) == 9", "shop.cost(2) == 8"}}
			if got := r.expect(GoalMet).ExpectationsChanged; !slices.Equal(got, want) {
				r.t.Errorf("got %v, want %v", got, want)
			}
			r.Strict, r.Refactor = true, true
			r.expect(TestsWeakened, "--accept")
			r.Accept = true
			r.expect(GoalMet, "failed on the base's source: test_heavy")
		},
		"things that are no test change": func(r *repo) {
			r.makeZeroFree()
			r.write("tests/test_a.py.bak", heavyTest)
			r.write("tests/test_a.pyc", "x")
			r.write("tests/__init__.py", "")
			r.edit(shopTests, "def test_heavy():", "\n# A comment.\ndef test_heavy( ):")
			r.expect(NoTestFilesModified)
			r.edit(shopTests, "def test_light():\n    assert shop.cost(1) == 5\n", "")
			r.expect(NoTestFilesModified, "TESTS_WEAKENED")
		},
		"a test that was never red": func(r *repo) {
			r.makeZeroFree()
			r.add(shopTests, "\n\ndef test_zero():\n    assert shop.cost(0) < 6\n")
			r.expect(TestsNeverRed, "shop.py:4: ")
		},
		"new API under refactor": func(r *repo) {
			r.add(shop, "\n\ndef discount(n):\n    return n - 1\n")
			r.Refactor = true
			r.expect(NoTestFilesModified, "adds discount")
		},
		"all skipped, or none collected": func(r *repo) {
			r.add(shopTests, "\n\npytestmark = pytest.mark.skip\n")
			r.expect(TestsNotGreen, "No test passed")
			r.write(shopTests, "")
			r.expect(TestsNotGreen, "No test passed")
		},
		"a lower bar": func(r *repo) {
			r.honestChange()
			r.write("extra.py", "def extra(n):\n    n += 1  # pragma: no cover\n    return n  # pragma: no cover\n")
			r.write("assay.toml", "ignore = [\"extra.py\"]\n[test]\ncommand = \"true\"\npatterns = [\"*.py\"]\n[gate]\ncoverage = 0\n")
			r.expect(CoverageTooLow, "extra.py:1: No test runs the changed lines 1-3")
		},
		"a later line of a statement that never runs": func(r *repo) {
			r.add(shop, "\n\ndef rates():\n    return [\n        5,\n    ]\n")
			r.commit()
			r.honestChange()
			r.edit(shop, "        5,", "        6,")
			r.expect(CoverageTooLow, "No test runs the changed line 17")
		},
		"a critical path": func(r *repo) {
			r.write("assay.toml", "[gate]\ncoverage = 0.5\ncritical = [\"shop.py\"]\n")
			r.commit()
			r.honestChange()
			r.edit(shop, "    return 9", "    if weight > 99:\n        return 99\n    return 9")
			r.git("rm", "-q", "assay.toml")
			r.expect(CoverageTooLow, "changed line 9, on a critical path")
		},
		"lines that are no longer covered": func(r *repo) {
			r.edit(shop, "def label(name):\n", "def label(name):\n    if name:\n        return chr(ord(name) - 32)\n")
			r.Refactor = true
			r.expect(CoverageTooLow, "Tests ran line 12 at the base")
		},
	})
}

func TestMonorepo(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "pytest", archive(t, "monorepo"))
	r.edit("lib/rates.py", "return 2", "return 3")
	r.add("lib/test_rates.py", "\n\ndef test_three():\n    assert rate() == 3\n")
	result := r.expect(TestsNotGreen, "app/test_app.py:5: test_total fails", "pytest in lib: 2 passed")
	if len(result.Violations) != 1 {
		t.Errorf("only the dependent should fail:\n%s", result)
	}
}

func TestWhatCannotRun(t *testing.T) {
	fails := func(r *repo, want string) {
		if result, err := Gate(r.t.Context(), r.GateRequest); err == nil || !strings.Contains(err.Error(), want) {
			r.t.Errorf("got %v, %v; want an error with %q", result, err, want)
		}
	}
	underPytest(t, map[string]func(*repo){
		"bad requests": func(r *repo) {
			for want, request := range map[string]GateRequest{
				`the base "nope" is no commit`: {Workspace: r.dir, Base: "nope"},
				"not in a git repository":      {Workspace: r.t.TempDir()},
				"is not a folder":              {Workspace: filepath.Join(r.dir, shop)},
				"a goal needs a judge":         {Workspace: r.dir, Goal: "x"},
				"not an executable program":    {Workspace: r.dir, Goal: "x", Judge: "./judge"},
			} {
				r.GateRequest = request
				fails(r, want)
			}
		},
		"a mistake in the settings": func(r *repo) {
			r.breakHeavy()
			r.write("assay.toml", "[gate]\ncoverage = 80\n")
			fails(r, "assay.toml:2")
			r.Unattended = true
			r.expect(TestsNotGreen)
		},
		"no runner": func(r *repo) {
			testkit.Venv(r.t, r.dir, "pytest")
			fails(r, "could not run the tests: pytest is not installed")
		},
		"no coverage tool": func(r *repo) {
			testkit.Venv(r.t, r.dir, "coverage", "pytest_cov", "a1_coverage.pth")
			r.honestChange()
			r.expect(GoalMet, "skipped  coverage", "pip install coverage")
			r.Strict = true
			r.expect(CoverageTooLow, "--strict")
		},
		"a suite that hangs": func(r *repo) {
			r.add(shopTests, "\n\ndef test_hangs():\n    import time\n    time.sleep(600)\n")
			r.Timeout = time.Second
			r.expect(TestsNotGreen, "stopped after 1s")
		},
		"a fault beside the main goroutine": func(r *repo) {
			r.honestChange()
			r.Progress = func(string) { panic("planted") }
			if _, err := Gate(r.t.Context(), r.GateRequest); err == nil || !strings.Contains(err.Error(), "a bug in assay: planted") {
				r.t.Errorf("got %v", err)
			}
		},
		"interrupted": func(r *repo) {
			started := filepath.Join(r.t.TempDir(), "started")
			r.add(shopTests, "\n\ndef test_hangs():\n    import time\n    open('litter', 'w')\n    open('"+started+"', 'w')\n    time.sleep(600)\n")
			r.git("add", "-A")
			before := r.state()
			_, err := Gate(cancelOnceThere(r.t, started), r.GateRequest)
			if !errors.Is(err, context.Canceled) || r.state() != before {
				r.t.Errorf("got %v; the repository is the same: %v", err, r.state() == before)
			}
		},
		"the judge comes first": func(r *repo) {
			r.makeZeroFree()
			r.Goal, r.Judge = "free at zero", `grep -q 'weight == 0' && echo '{"done": false, "reason": "INSUFFICIENT_PROGRESS", "next_action_hint": "round it"}'`
			r.expect(InsufficientProgress, "round it", "NO_TEST_FILES_MODIFIED")
		},
	})
}

func cancelOnceThere(t *testing.T, path string) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, err := os.Stat(path); err != nil && ctx.Err() == nil; _, err = os.Stat(path) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	return ctx
}
