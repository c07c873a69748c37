package python_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestFunctions(t *testing.T) {
	t.Parallel()
	const file = "src/shop/pricing.py"
	dir := testkit.Project(t, "pytest", archive(t, "functions"))
	g := generate(t, dir, file)
	g.coversEverything()
	g.passes()
	lint(t, dir, g.result.Tests[0].Path)
	g.has(`"SAVE20"`, "from shop.models import Line, Order", "Tier.GOLD", "await twice(", "list(batches(", `match=r"^weight must not be negative$"`)
	g.lacks("_hidden", "basename", "TypeError")
	for _, target := range g.result.Targets {
		if target.Tests < 3 {
			t.Errorf("%s has %d tests", target.Symbol, target.Tests)
		}
	}
	g.catches(file, map[string][2]string{
		"discount":      {"total > 4999", "total >= 4999"},
		"shipping_cost": {"weight < 2", "weight <= 2"},
		"evens":         {"x % 2 == 0", "x % 2 == 1"},
		"twice":         {"2 * n", "2 + n"},
		"add_default":   {`names.append("guest")`, "pass"},
	})
	if again := generate(t, dir, file); again.result.Summary.TestsGenerated != 0 {
		t.Errorf("a second run added tests:\n%s", strings.TrimPrefix(again.text, g.text))
	}
}

func TestClasses(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "classes"))
	g := generate(t, dir, "bank.py")
	g.coversEverything()
	g.passes()
	lint(t, dir, g.result.Tests[0].Path)
	g.has("Account.from_text(", "Account.fee(", ".balance ==", " + ", " < ", "len(", "tally.add(", "with trial(", "pytest.raises(Overdrawn")
	g.lacks("__add__", "._balance", "_Tally")
	g.catches("bank.py", map[string][2]string{
		"account_deposit": {"self._balance += amount", "self._balance -= amount"},
		"stack_push":      {"self._items.append(number)", "pass"},
		"money_lt":        {"self.cents < other.cents", "self.cents <= other.cents"},
		"transfer":        {"target.deposit(amount)", "pass"},
	})
}

func TestServices(t *testing.T) {
	t.Parallel()
	const file = "app/service.py"
	dir := testkit.Project(t, "pytest", archive(t, "services"))
	g := generate(t, dir, file, "unit")
	g.coversEverything()
	g.passes()
	lint(t, dir, g.result.Tests[0].Path)
	g.has("Mock(spec=Users)", `"app.service.send_mail"`, `"urllib.request.urlopen"`, "URLError(", `"subprocess.run"`,
		`setenv("APP_PORT"`, "frozen(datetime", `"time.sleep"`, `"random.choice"`, `"uuid.uuid4"`, `"app.service._issued"`, "tmp_path", "capsys")
	g.catches(file, map[string][2]string{
		"accounts_deactivate": {"self._users.save(user)", "pass"},
		"fetch_title":         {"timeout=5", "timeout=6"},
		"is_expired":          {"> deadline", "< deadline"},
		"next_ticket":         {"_issued += 1", "_issued += 2"},
		"save_note":           {"file.write(text)", "pass"},
	})
	// The same tests, twice in one process and in reverse, show that none leans on state.
	testkit.Write(t, dir, map[string]string{"conftest.py": "def pytest_collection_modifyitems(items):\n    items.reverse()\n"})
	python(t, dir, "-c", "import pytest; raise SystemExit(pytest.main(['-q']) or pytest.main(['-q']))")
}

func TestModelsAndDecoratedFunctions(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "models")), "models.py")
	g.coversEverything()
	g.has("from pydantic import ValidationError", "doubled(", "square(", "Cell(", "wrapper = logged(function)", "function.assert_called_once_with(")
	g.lacks("has_domain")
	if shard := g.target("shard"); shard.MutantsKilled == 0 {
		t.Errorf("the cache hides the mutants of shard: %+v", shard)
	}
}

func TestRepeatedMocksBecomeFixtures(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "services"))
	targets := []generator.Target{{Path: "app/service.py", Symbol: "Accounts.deactivate"}}
	for _, inline := range []bool{false, true} {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: targets, NoFixtures: inline})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Tests[0].Content
		if strings.Contains(text, "def accounts(users):") == inline || strings.Contains(text, "fixture") == inline {
			t.Errorf("with NoFixtures %v:\n%s", inline, text)
		}
	}
}

func TestAsyncWithoutAPlugin(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{"flow.py": `import asyncio

async def twice(n: int) -> int:
    await asyncio.sleep(5)
    return 2 * n

async def count(limit: int):
    for n in range(min(limit, 3)):
        yield n
`})
	testkit.Venv(t, dir, "pytest_asyncio")
	g := generate(t, dir, "flow.py")
	g.coversEverything()
	g.has("asyncio.run(twice(", `"asyncio.sleep"`, "asyncio.run(collect(count(")
	g.lacks("mark.asyncio")
	g.passes()
}

func TestOnlyThePublicAPIOfAModuleThatImportsNumpy(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", map[string]string{"stats.py": `import numpy as np

__all__ = ["mean"]

def mean(values: list[int]) -> float:
    return float(np.mean(values)) if values else 0.0

def unlisted(n: int) -> int:
    return n
`}), "stats.py")
	g.coversEverything()
	g.has("mean(")
	g.lacks("unlisted")
}

func TestAReExportIsFollowed(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"shop/__init__.py": "from json import dumps\n\nfrom .core import price\n",
		"shop/core.py":     "def price(n: int) -> int:\n    return 5 if n > 10 else 7\n\ndef other():\n    return 1\n",
	})
	g := generate(t, dir, "shop/__init__.py")
	g.has("from shop import price")
	g.lacks("dumps", "other")
	if price := g.target("price"); price.MutantsKilled == 0 || price.LineCoverage != 1 {
		t.Errorf("price: %+v", price)
	}
}

func TestTheProjectsFixtureBuildsAnInstance(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"vault.py": `import hashlib

class Vault:
    def __init__(self, key: str):
        if hashlib.sha1(key.encode()).hexdigest()[:8] != "f02d780b":
            raise ValueError("wrong key")

    def twice(self, n: int) -> int:
        return 2 * n
`,
		"tests/conftest.py": "import pytest\n\nfrom vault import Vault\n\n\n@pytest.fixture\ndef open_vault():\n    return Vault('quince-47-lantern')\n",
	})
	g := generate(t, dir, "vault.py:Vault.twice")
	g.has("open_vault.twice(")
	g.passes()
}

func TestResultsThatDependOnHashingAreNotPinned(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{"order.py": `def letters(extra: str) -> list[str]:
    return list({"alpha", "beta", "gamma", "delta", "omega", extra})

def address() -> str:
    return repr(object())

def unique(words: list[str]) -> set[str]:
    return set(words)
`})
	g := generate(t, dir, "order.py")
	g.has("unique(")
	g.lacks("letters(", "0x")
}

func TestFindingsAreReportedAndNotPinned(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", map[string]string{"text.py": `def initial(name: str) -> str:
    """
    >>> initial("ada")
    'a'
    """
    return name[0].upper()
`}), "text.py")
	var messages []string
	for _, finding := range g.result.Findings {
		messages = append(messages, finding.Call+" "+finding.Message)
	}
	for _, want := range []string{`initial("") crashes with IndexError`, `initial("ada") returns "A"`} {
		if !slices.ContainsFunc(messages, func(message string) bool { return strings.HasPrefix(message, want) }) {
			t.Errorf("no finding says %q: %q", want, messages)
		}
	}
	g.lacks("IndexError")
}

func TestLineCoverageAgreesWithCoveragePy(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{"lines.py": `"""A docstring is no statement."""
from __future__ import annotations
import functools

LIMIT = 3


@functools.cache
def walk(n: int) -> int:
    """Nor is this."""
    global LIMIT
    total: int
    total = sum(
        [1, 2],
    )
    try:
        for step in range(min(n, LIMIT)):
            total += step
        else:
            pass
    except MemoryError:
        total = -1
        return total
    if total < -5:  # pragma: no cover
        return 0
    if n * 0 > 1:
        total = 9
    return total
`})
	g := generate(t, dir, "lines.py")
	python(t, dir, "-m", "coverage", "run", "--include=lines.py", "-m", "pytest")
	var report struct {
		Totals struct {
			Percent float64 `json:"percent_covered"`
		}
	}
	if err := json.Unmarshal([]byte(python(t, dir, "-m", "coverage", "json", "-q", "-o", "-")), &report); err != nil {
		t.Fatal(err)
	}
	if got, want := g.result.Tests[0].Coverage, report.Totals.Percent/100; want == 1 || math.Abs(got-want) > 0.005 {
		t.Errorf("assay reports %.3f, and coverage.py %.3f", got, want)
	}
}

func TestTheRewriteKeepsSemantics(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "semantics"))
	python(t, dir, "-m", "pytest")
	output := python(t, dir, "-m", "pytest", "-p", "python.adapters.pytest.rewritten", "--rewrite=tricky.py")
	if !strings.Contains(output, "probes fired") || strings.Contains(output, "source: 0 of") {
		t.Errorf("the source was not rewritten:\n%s", output)
	}
}

func TestIntegrationTestsUseARealServerAndRealFiles(t *testing.T) {
	t.Parallel()
	const file = "notes/client.py"
	g := generate(t, testkit.Project(t, "pytest", archive(t, "integration")), file, generator.Integration)
	g.has("server.url", "server.requests ==", `("GET", "/`, `("POST", "/`, "tmp_path")
	g.lacks("Mock")
	g.passes()
	lint(t, g.dir, g.result.Tests[0].Path)
	g.catches(file, map[string][2]string{
		"catalogue_title": {"/items/", "/item/"},
		"submit":          {`method="POST"`, `method="PUT"`},
		"save":            {"write_text(text)", "touch()"},
	})
}
