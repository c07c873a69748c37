package python_test

import (
	"os/exec"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestNewTestsPassTheProjectsRuffAndStrictMypy(t *testing.T) {
	t.Parallel()
	const header = "# Copyright 2024 The Shop Authors\n\n"
	dir := testkit.Project(t, "pytest", map[string]string{
		"pyproject.toml": `[tool.pytest.ini_options]
pythonpath = ["."]
[tool.ruff.lint]
select = ["E", "F", "I", "ANN001", "ANN201", "TID"]
isort.force-single-line = true
flake8-tidy-imports.banned-api."prices.legacy".msg = "it is obsolete"
[tool.mypy]
strict = true
# Reading pytest's own source would take most of this test's time.
follow_imports = "skip"
disallow_untyped_decorators = false
`,
		"prices.py": header + `def total(count: int) -> int:
    return 3 * count if count > 1 else 4


def tax(amount: int) -> int:
    return amount // 5


def legacy(amount: int) -> int:
    return amount + 1
`,
		"tests/test_prices.py": header + "from prices import tax\n\n\ndef test_tax() -> None:\n    assert tax(10) == 2\n",
	})
	g := generate(t, dir, "prices.py")
	g.has("from prices import tax\nfrom prices import total\n", "total(")
	g.lacks("legacy")
	if skipped := g.target("legacy").Skipped; skipped == nil || !strings.Contains(*skipped, "ruff objects to (TID251: `prices.legacy` is banned: it is obsolete)") {
		t.Errorf("legacy is skipped as %v", skipped)
	}
	if notes := strings.Join(g.result.Summary.Recommendations, "\n"); strings.Contains(notes, "yourself") || strings.Contains(notes, "mypy") {
		t.Errorf("the notes are %s", notes)
	}
	for _, argv := range [][]string{{"ruff", "check"}, {"ruff", "format", "--check", "tests"}, {"mypy", "tests", "prices.py"}} {
		cmd := exec.CommandContext(t.Context(), testkit.Tool(t, argv[0]), argv[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %s\n%s", argv, output, g.text)
		}
	}
}
