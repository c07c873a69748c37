package codeactions

import (
	"testing"

	"assay/internal/diagnostics"
)

func TestRunTestsRunsTheUnsavedTextAndMarksFailures(t *testing.T) {
	t.Parallel()
	b := newBench(t, map[string]string{"sign.py": signSource + "def lonely():\n    return 1\n", "test_sign.py": signTest})
	b.declines("no test reaches sign.py:lonely")(b.RunTests(t.Context(), b.at("sign.py", "lonely")))

	b.Overlay = map[string][]byte{b.path("sign.py"): []byte("def sign(n):\n    return 0\n")}
	b.says(No, "0 passed, 1 failed")(b.RunTests(t.Context(), b.at("sign.py", "sign")))
	b.wantMarks("test_sign.py", "failing-test@5")

	b.Overlay = nil
	b.says(Yes, "1 passed, 0 failed")(b.RunTests(t.Context(), b.at("sign.py", "sign")))
	b.wantMarks("test_sign.py", "")
}

func TestRefreshCoverageDeclinesWithoutTests(t *testing.T) {
	b := newBench(t, map[string]string{"sign.py": signSource})
	b.says(No, "There are no tests to run yet.")(b.RefreshCoverage(t.Context(), []string{b.Dir}))
}

func TestCheckAnswersWhetherThereAreMarks(t *testing.T) {
	b := newBench(t, map[string]string{"sign.py": signSource, "test_sign.py": signTest, "lonely.py": "def lonely():\n    return 1\n"})
	only := func(path string) diagnostics.CheckRequest { return diagnostics.CheckRequest{Paths: []string{path}} }
	b.says(Yes, "Found nothing. Public functions: 1.")(b.Check(t.Context(), only("sign.py")))
	b.says(No, "Found 1 untested-api. Public functions: 2.")(b.Check(t.Context(), only(".")))
	b.declines("nowhere: no such file")(b.Check(t.Context(), only("nowhere")))
}
