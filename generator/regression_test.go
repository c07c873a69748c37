package generator_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// shipping is one small project in each language. Its fee is free from 5000,
// and a function in another file calls it.
type shipping struct {
	framework, file, symbol, caller string
	files                           map[string]string
	// refactor is an edit, old and new text, that changes no result.
	refactor [2]string
}

var shippings = []shipping{
	{"pytest", "fees.py", "fee", "total", map[string]string{
		"fees.py":  "def fee(cents: int) -> int:\n    if cents >= 5000:\n        return 0\n    return 499\n\n\ndef label(n: int) -> str:\n    return f\"#{n}\"\n",
		"order.py": "from fees import fee\n\n\ndef total(cents: int) -> int:\n    return cents + fee(cents)\n",
	}, [2]string{"cents >= 5000", "not cents < 5000"}},
	{"bun", "fees.ts", "fee", "total", map[string]string{
		"fees.ts":  "export function fee(cents: number): number {\n  if (cents >= 5000) {\n    return 0;\n  }\n  return 499;\n}\n\nexport const label = (n: number) => `#${n}`;\n",
		"order.ts": "import { fee } from \"./fees\";\n\nexport const total = (cents: number) => cents + fee(cents);\n",
	}, [2]string{"cents >= 5000", "!(cents < 5000)"}},
	{"go", "fees.go", "Fee", "Total", map[string]string{
		"fees.go":  "package shop\n\nfunc Fee(cents int) int {\n\tif cents >= 5000 {\n\t\treturn 0\n\t}\n\treturn 499\n}\n\nfunc Double(n int) int { return 2 * n }\n",
		"order.go": "package shop\n\nfunc Total(cents int) int { return cents + Fee(cents) }\n",
	}, [2]string{"cents >= 5000", "4999 < cents"}},
}

type checkout struct {
	shipping
	t   *testing.T
	dir string
}

func eachShipping(t *testing.T, test func(checkout)) {
	t.Parallel()
	for _, s := range shippings {
		t.Run(s.framework, func(t *testing.T) {
			t.Parallel()
			c := checkout{s, t, testkit.Project(t, s.framework, s.files)}
			testkit.Write(t, c.dir, map[string]string{".gitignore": "node_modules\n.venv\n__pycache__\n.pytest_cache\n"})
			c.git("init", "-q")
			c.commit()
			test(c)
		})
	}
}

func (c checkout) git(args ...string) {
	c.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
	cmd.Dir = c.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (c checkout) commit() {
	c.git("add", "-A")
	c.git("commit", "-qm", "state")
}

func (c checkout) edit(old, text string) {
	testkit.Write(c.t, c.dir, map[string]string{c.file: strings.Replace(testkit.Read(c.t, c.dir, c.file), old, text, 1)})
}

// gen runs a request and writes its files.
func (c checkout) gen(req generator.Request) *generator.Result {
	c.t.Helper()
	req.Dir = c.dir
	result, err := generator.Generate(c.t.Context(), req)
	if err != nil {
		c.t.Fatal(err)
	}
	for _, file := range result.Tests {
		testkit.Write(c.t, c.dir, map[string]string{file.Path: file.Content})
	}
	return result
}

func (c checkout) named() []generator.Target {
	return []generator.Target{{Path: c.file, Symbol: c.symbol}}
}

func (c checkout) wantSuite(green bool) {
	c.t.Helper()
	if output, passed := testkit.RunTests(c.t, c.dir, c.framework); passed != green {
		c.t.Fatalf("the suite passed: %v, want %v\n%s", passed, green, output)
	}
}

func (c checkout) wantDifference(result *generator.Result, symbol, before, after string, accepted bool) {
	c.t.Helper()
	if !slices.ContainsFunc(result.Differences, func(d generator.Difference) bool {
		return d.Symbol == symbol && strings.Contains(d.Call, "(5000)") && d.Before == before && d.After == after && d.Accepted == accepted
	}) {
		c.t.Errorf("differences = %+v, want %s(5000) from %s to %s", result.Differences, symbol, before, after)
	}
}

func TestAMeantChangeGetsATestThatIsRedOnTheBase(t *testing.T) {
	eachShipping(t, func(c checkout) {
		c.edit(">= 5000", "> 5000")
		result := c.gen(generator.Request{Targets: c.named(), Kinds: []string{generator.Regression}})
		c.wantDifference(result, c.symbol, "0", "499", true)
		c.wantDifference(result, c.caller, "5000", "5499", true)
		if result.Summary.TestsGenerated != 2 || result.Tests[0].Type != generator.Regression {
			c.t.Errorf("want one regression test for each, got %+v", result)
		}
		c.wantSuite(true)
		c.edit("> 5000", ">= 5000")
		c.wantSuite(false)
	})
}

func TestAChangeThatIsNotMeantIsNeverItsOwnProof(t *testing.T) {
	eachShipping(t, func(c checkout) {
		c.edit(">= 5000", "> 5000")
		result := c.gen(generator.Request{Changed: true})
		c.wantDifference(result, c.symbol, "0", "499", false)
		c.wantDifference(result, c.caller, "5000", "5499", false)
		if len(result.Failing) != 2 || len(result.Targets) != 2 {
			c.t.Errorf("failing = %+v, targets = %+v", result.Failing, result.Targets)
		}
		c.wantSuite(false)
		// Every test, of any kind, passes on the old code.
		c.edit("> 5000", ">= 5000")
		c.wantSuite(true)
	})
}

func TestARefactorShowsNoDifference(t *testing.T) {
	eachShipping(t, func(c checkout) {
		c.edit(c.refactor[0], c.refactor[1])
		result := c.gen(generator.Request{Changed: true, Kinds: []string{generator.Regression}})
		if len(result.Differences) > 0 || len(result.Failing) > 0 || len(result.Targets) != 3 {
			c.t.Errorf("want the file's API and its caller, and no difference, got %+v", result)
		}
		for _, target := range result.Targets {
			changed := target.Symbol == c.symbol || target.Symbol == c.caller
			if target.NoDifference != changed || (target.Tests == 0) != changed || target.Skipped != nil {
				c.t.Errorf("want only the unchanged function pinned, got %+v", target)
			}
		}
	})
}

func TestAGivenCallIsWrittenRedAndAnUpdateFollowsAMeantChange(t *testing.T) {
	eachShipping(t, func(c checkout) {
		result := c.gen(generator.Request{Targets: c.named(), Call: c.symbol + "(100)", Expect: "399"})
		if len(result.Failing) != 1 || !strings.Contains(result.Failing[0].Reason, "499") {
			c.t.Fatalf("failing = %+v", result.Failing)
		}
		c.edit("499", "399")
		c.wantSuite(true)

		c.edit("399", "299")
		result = c.gen(generator.Request{Targets: c.named(), Update: true})
		if len(result.Updates) != 1 || result.Updates[0].Before != "399" || result.Updates[0].After != "299" || strings.Contains(result.Tests[0].Content, "399") {
			c.t.Fatalf("got %+v", result)
		}
		c.wantSuite(true)
	})
}

func TestRequestsThatMakeNoSenseAreRefused(t *testing.T) {
	dir := testkit.Project(t, "pytest", shippings[0].files)
	file := []generator.Target{{Path: "fees.py"}}
	for want, req := range map[string]generator.Request{
		`unknown kind of test "smoke"`:   {Targets: file, Kinds: []string{"smoke"}},
		"needs the call":                 {Targets: file, Expect: "1"},
		"needs either the result":        {Targets: file, Call: "fee(1)"},
		"not in a git repository":        {Changed: true},
		"cannot read the call":           {Targets: file, Call: "nope(1)", Expect: "1"},
		"cannot read the expected value": {Targets: file, Call: "fee(1)", Expect: "open('x')"},
	} {
		req.Dir = dir
		if _, err := generator.Generate(t.Context(), req); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
