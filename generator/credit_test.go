package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestATestThatTheCommandNeverRunsGetsNoCredit(t *testing.T) {
	t.Parallel()
	for framework, files := range map[string]map[string]string{
		"go": {
			"fee.go":      "package fee\n\nfunc Fee() int { return 5 }\n",
			"old_test.go": "//go:build integration\n\npackage fee\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) {\n\tif Fee() != 5 {\n\t\tt.Fail()\n\t}\n}\n",
		},
		"pytest": {
			"pytest.ini":            "[pytest]\npythonpath = .\naddopts = --ignore=tests/old\n",
			"fee.py":                "def fee() -> int:\n    return 5\n",
			"tests/old/test_old.py": "from fee import fee\n\n\ndef test_old():\n    assert fee() == 5\n",
		},
	} {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: testkit.Project(t, framework, files), Targets: []generator.Target{{Path: "."}}})
		if err != nil || len(result.Tests) != 1 {
			t.Errorf("%s: got %+v, %v", framework, result, err)
		}
	}
}

func TestAReadOfAnObjectDoesNotVouchForAMethodsResult(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"cart.py": "class Cart:\n    def __init__(self) -> None:\n        self._n = 0\n\n" +
			"    def add(self) -> int:\n        self._n += 1\n        return self._n * 2 + 7\n\n    def count(self) -> int:\n        return self._n\n",
		"test_cart.py": "from cart import Cart\n\n\ndef test_counts():\n    cart = Cart()\n    cart.add()\n    assert cart.count() == 1\n" +
			"    cart.add()\n    assert cart.count() == 2\n    cart.add()\n    assert cart.count() == 3\n",
	})
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "cart.py", Symbol: "Cart.add"}}})
	if err != nil || len(result.Tests) != 1 || !strings.Contains(result.Tests[0].Content, "add() == ") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestTestsCountUnderTheProjectsOwnNamesAndSpellings(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"pytest.ini":           "[pytest]\npythonpath = . src\npython_classes = Check*\n",
		"src/shop/__init__.py": "",
		"src/shop/pricing.py":  "def cost(n: int) -> int:\n    return 5 if n < 2 else 9\n",
		"tests/test_pricing.py": "from src.shop.pricing import cost\n\n\nclass CheckShop:\n    def test_cost(self):\n" +
			"        assert cost(1) == 5\n        assert cost(2) == 9\n",
	})
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "src/shop/pricing.py"}}})
	if err != nil || result.Summary.TestsGenerated != 1 || strings.Count(result.Tests[0].Content, "import ") != 1 {
		t.Fatalf("want one test more, and no new import; got %+v, %v", result, err)
	}
	if cost := result.Targets[0]; cost.MutantsKilled != cost.Mutants {
		t.Errorf("a file with two names has its mutants once, got %+v", cost)
	}
}

func TestANamesakeFromAnotherModuleGetsNoCredit(t *testing.T) {
	t.Parallel()
	for _, imported := range []string{`import { basename } from "node:path";`, `const { basename } = await import("node:path");`} {
		wantTests(t, "node", map[string]string{
			"paths.mjs": "/** @param {string} path */\nexport function basename(path) {\n  return path.split('/').at(-1);\n}\n",
			"paths.test.mjs": "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport './paths.mjs';\n" + imported +
				"\ntest('theirs', () => {\n  assert.equal(basename('a/b'), 'b');\n  assert.equal(basename('c'), 'c');\n  assert.equal(basename(''), '');\n});\n",
		}, "paths.mjs", `describe('basename'`)
	}
}

func TestADoctestWithAnEllipsisPinsNothing(t *testing.T) {
	t.Parallel()
	const examples = "    >>> upto(3)  # doctest: +ELLIPSIS\n    [...]\n    >>> upto(1)  # doctest: +ELLIPSIS\n    [...]\n    >>> upto(0)  # doctest: +ELLIPSIS\n    [...]\n"
	wantTests(t, "pytest", map[string]string{
		"pytest.ini": "[pytest]\npythonpath = .\naddopts = --doctest-modules\n",
		"odd.py":     "def upto(n: int) -> list[int]:\n    \"\"\"\n" + examples + "    \"\"\"\n    return [i * 2 + 1 for i in range(n)]\n",
	}, "odd.py", "[1, 3")
}

func TestWhatAPythonTestBindsUnderAConditionOrInItsBodyCounts(t *testing.T) {
	t.Parallel()
	const source = "def one(n: int) -> int:\n    if n < 0:\n        raise ValueError\n    return n + 1\n"
	const taken = "def test_one_raises_value_error_when_n_is_negative("
	dir := testkit.Project(t, "pytest", map[string]string{
		"shop.py": source, "other.py": source,
		"test_shop.py": "import sys\n\nimport shop\n\nif sys.platform:\n\n    " + taken + "):\n        from other import one\n\n" +
			"        assert one(0) == 1\n        assert one(1) == 2\n        assert one(2) == 3\n",
	})
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "shop.py"}}})
	if err != nil || len(result.Tests) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if text := result.Tests[0].Content; strings.Count(text, taken) != 1 || !strings.Contains(text, "assert shop.one(") {
		t.Errorf("want tests of shop.one's result, and the old test's name left to it:\n%s", text)
	}
}
