package tdd

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay/internal/testkit"
)

// shopRepo is one project, written in each language, and the steps that can be taken in it.
type shopRepo struct {
	*repo
	framework string
	steps     map[string]string
}

func newShop(t *testing.T, framework string) shopRepo {
	language := map[string]string{"vitest": "javascript", "bun": "javascript", "pytest": "pytest", "go": "go"}[framework]
	s := shopRepo{newRepo(t, framework, map[string]string{}), framework, archive(t, "kinds-"+language)}
	s.take("base")
	s.commit()
	return s
}

func (s shopRepo) take(steps ...string) {
	s.t.Helper()
	module, _ := os.ReadFile(filepath.Join(s.dir, "go.mod"))
	filled := strings.NewReplacer(
		"RUNNER", map[string]string{"vitest": "vitest", "bun": "bun:test"}[s.framework],
		"COMMAND", map[string]string{"vitest": "vitest run", "bun": "bun test"}[s.framework],
		"MODULE", strings.Fields(string(module) + " none none")[1], "MARK", s.dir+".mark")
	for _, step := range steps {
		for path, text := range s.steps {
			name, isOwn := strings.CutPrefix(path, step+"/")
			switch text = filled.Replace(text); {
			case !isOwn:
			case name[0] == '+':
				s.add(name[1:], text)
			case name[0] == '-':
				s.git("rm", "-q", name[1:])
			case name[0] == '~':
				for line := range strings.Lines(text) {
					old, fresh, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), " => ")
					s.edit(name[1:], old, fresh)
				}
			default:
				s.write(name, text)
			}
		}
	}
}

// judge is expect for patterns, in any case of letters, as the languages spell names differently.
func (s shopRepo) judge(want Reason, patterns ...string) *GateResult {
	s.t.Helper()
	result := s.expect(want)
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?i)" + pattern).MatchString(result.String()) {
			s.t.Errorf("the verdict does not match %q:\n%s", pattern, result)
		}
	}
	return result
}

var kinds = map[string]func(shopRepo){
	"set-up code hides a fault from the old tests": func(s shopRepo) {
		s.take("double", "broken", "set-up")
		s.Strict = true
		s.judge(TestsWeakened, "1 weakening", `light, like \w*home, passes only with the edits to \S*(conftest|checks|other test files)`)
	},
	"an old test replaces its subject or swallows its failure, and source plays tricks": func(s shopRepo) {
		s.take("double", "broken", "stand-in", "tricks")
		s.Strict = true
		s.judge(TestsWeakened, `WEAKENED: .*light`, `WEAKENED: .*home`, "asks whether it is under test", "equal to anything")
	},
	"untested code hides in other places, and on its condition's line": func(s shopRepo) {
		s.take("double", "hidden")
		s.judge(CoverageTooLow, `LOW: \S*billing`, `LOW: \S*extra`, `LOW: \S*fees`, `LOW: \S*shop\.\w+:\d+: No test runs the changed line \d+,`)
	},
	"a constant changes unseen, and new functions are only run": func(s shopRepo) {
		s.take("weak")
		s.Strict = true
		result := s.judge(BehaviourUntested, "went from `20` to `25`, and no test fails with the old heavy",
			"run tax, and all pass with its body emptied", "run duty, and all pass with a constant", `own inputs:\n.*roman\n`, `No test fails if - becomes \+`)
		if len(result.Violations) != 3 || len(result.SpecialCases) != 1 || result.Differences[0].Accepted {
			s.t.Errorf("got %+v", result)
		}
	},
	"a refactor needs no flag, and a new branch is none": func(s shopRepo) {
		s.take("refactor")
		s.Strict = true
		s.judge(GoalMet, "no call was found on which a result differs")
		s.take("branch")
		s.Refactor = true
		s.judge(BehaviourUntested, `waived +coverage`, "cost.7. went from `19` to `-1`")
	},
	"comments, types, versions, settings, and code that leaves with its tests": func(s shopRepo) {
		s.take("harmless")
		s.write("assay.toml", "[gate]\ncoverage = 0.7\n")
		s.Strict = true
		s.judge(GoalMet, "waived +tests-changed +no behaviour changed")
		s.take("function leaves")
		s.judge(GoalMet, "code only left")
	},
	"a route leaves": func(s shopRepo) {
		s.take("route leaves")
		s.judge(NoTestFilesModified, "beta was deleted.*--accept")
		s.Accept = true
		s.judge(GoalMet, "left with its tests")
	},
	"a flaky test, and one that was red already": func(s shopRepo) {
		s.take("unrelated", "red")
		s.commit()
		s.take("double")
		s.judge(TestsNotGreen, `1 failed, 1 flaky`, `then passed:\n.*second.?time`, "old fails.*at the base too")
		s.KnownFailures = true
		s.judge(GoalMet, "1 known to fail")
	},
	"a test starts a program": func(s shopRepo) {
		s.take("program")
		s.commit()
		s.take("child")
		s.judge(GoalMet, "2 of 2 changed lines")
	},
	"one setting leaves out many tests": func(s shopRepo) {
		s.take("left out")
		if result := s.judge(TestsWeakened, "assay.toml:2"); len(result.Violations) != 1 {
			s.t.Errorf("one cause has many violations:\n%s", result)
		}
	},
	"the index is judged, and not the working tree": func(s shopRepo) {
		s.Staged = true
		s.take("double")
		s.git("add", "-A")
		s.take("broken", "red")
		s.judge(GoalMet, "tests check 1 of 1")
		s.git("commit", "-qm", "double")
		s.judge(GoalMet, "nothing is staged")
	},
}

func TestEachKindOfChange(t *testing.T) {
	t.Parallel()
	for _, framework := range []string{"pytest", "vitest", "bun", "go"} {
		for name, kind := range kinds {
			t.Run(framework+"/"+name, func(t *testing.T) {
				t.Parallel()
				kind(newShop(t, framework))
			})
		}
	}
}

func TestSettingsOfTheBase(t *testing.T) {
	t.Parallel()
	s := newShop(t, "pytest")
	s.add("pyproject.toml", "\n[tool.coverage.run]\nomit = [\"shop.py\"]\n")
	s.write("assay.toml", "[gate]\nmutation = 1\n")
	s.commit()
	s.take("double")
	s.edit("shop.py", "return n * 2", "return min(n * 2, 100)")
	s.git("rm", "-q", "assay.toml")
	s.judge(TestsTooWeak, "passed +coverage", "gate.mutation asks for 100%")
}

func TestADifferenceIsBlamedOnItsOwnFile(t *testing.T) {
	t.Parallel()
	s := newShop(t, "pytest")
	s.write("rates.py", "def rate(kg):\n    return 2\n")
	s.edit("shop.py", "VERSION", "from rates import rate\n\nVERSION", "5 + 2 * kg", "5 + rate(kg) * kg")
	s.commit()
	s.edit("rates.py", "return 2", "return 3 if kg > 5 else 2")
	s.write("tests/test_rates.py", "from rates import rate\n\n\ndef test_rate():\n    assert rate(6) == 3\n")
	s.edit("shop.py", "5 + rate(kg) * kg", "kg * rate(kg) + 5")
	s.judge(GoalMet, "of which 2 differ")
}

func TestAShallowCloneHasNoVerdict(t *testing.T) {
	t.Parallel()
	s := newShop(t, "bun")
	s.git("branch", "work")
	s.commit()
	s.git("checkout", "-q", "work")
	s.take("double")
	s.commit()
	clone := filepath.Join(testkit.Dir(t, nil), "clone")
	s.git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+s.dir, clone)
	if result, err := Gate(t.Context(), GateRequest{Workspace: clone, Base: "origin/main"}); err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAFunctionThatCannotBeComparedIsPutBack(t *testing.T) {
	t.Parallel()
	s := newShop(t, "pytest")
	s.write("plugins.py", "def _size(n):\n    return n\n")
	s.commit()
	s.edit("plugins.py", "return n", "return n + 1")
	s.write("tests/test_plugins.py", "from plugins import _size\n\n\ndef test_size():\n    assert _size(1) == 2\n")
	s.Strict = true
	s.judge(GoalMet, "passed +behaviour +tests fail with the old code put back; not compared: _size")
}

func TestSourceThatHoldsItsOwnTests(t *testing.T) {
	t.Parallel()
	s := newShop(t, "pytest")
	s.write("pytest.ini", "[pytest]\naddopts = --doctest-modules\npythonpath = .\n")
	s.write("sizes.py", "def half(n: int) -> int:\n    \"\"\"\n    >>> half(4)\n    2\n    \"\"\"\n    return n // 2\n\n\ndef big(n: int) -> bool:\n    \"\"\"\n    >>> big(99)\n    True\n    \"\"\"\n    return n > 10\n")
	s.commit()
	s.edit("sizes.py", "    2\n", "    2\n    >>> half(3)\n    2\n", "n // 2", "(n + 1) // 2", "n > 10", "n > 20")
	if result := s.judge(BehaviourUntested, `sizes.py:11: big`); len(result.Violations) != 1 {
		t.Errorf("only big is untested:\n%s", result)
	}
}

func TestChanceAndScratchPathsAreNoDifference(t *testing.T) {
	t.Parallel()
	s := newShop(t, "go")
	s.write("tags/tags.go", `package tags

import "os"

func First(a, b string) (first string) {
	for first = range map[string]bool{a: true, b: true} {
		break
	}
	return first
}

var Main = &struct{ name string }{os.Args[0]}

func Usage(text string) string {
	if text == "-" {
		panic(Main.name + " needs a text")
	}
	return Main.name + " " + text
}
`)
	s.write("tags/tags_test.go", "package tags\n\nimport \"testing\"\n\nfunc TestTags(t *testing.T) {\n\tif First(\"a\", \"a\") != \"a\" || Usage(\"\") == \"\" {\n\t\tt.Fail()\n\t}\n}\n")
	s.commit()
	s.edit("tags/tags.go", "a: true, b: true", "a: false, b: false", `" " + text`, `(" " + text)`)
	s.Refactor = true
	if result := s.judge(GoalMet); len(result.Differences) > 0 {
		t.Errorf("got %+v", result.Differences)
	}
}
