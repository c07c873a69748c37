package codeactions

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestOutcomeSaysPlainlyWhatHappened(t *testing.T) {
	skipped := generator.TargetResult{Symbol: "purge", Skipped: new("it deletes files; pass it a folder")}
	file := generator.TestFile{Path: "a.test.ts", Content: "new", Previous: []byte("old")}
	for _, c := range []struct {
		result     generator.Result
		message    string
		edits      int
		incomplete bool
	}{
		{
			generator.Result{Tests: []generator.TestFile{file}, Summary: generator.Summary{TestsGenerated: 3, EstimatedCoverage: 0.29}, Targets: []generator.TargetResult{{}, skipped}},
			"Wrote 3 passing tests to a.test.ts. Line coverage: 29%. Skipped purge: it deletes files; pass it a folder.", 1, true,
		},
		{
			generator.Result{Tests: []generator.TestFile{file, {Path: "b.md"}}, Summary: generator.Summary{TestsGenerated: 2}, Targets: []generator.TargetResult{{Tests: 2, Behavioral: true}}},
			"Wrote 2 behavioural tests to 2 files. Run them with `assay behave`. The files are a.test.ts, b.md.", 2, false,
		},
		{
			generator.Result{Targets: []generator.TargetResult{{}}},
			"No tests were added. The existing tests already check all that assay could reach.", 0, false,
		},
		{generator.Result{Targets: []generator.TargetResult{skipped}}, "No tests were added. Skipped purge: it deletes files; pass it a folder.", 0, true},
		{generator.Result{}, "There is no public function to test.", 0, true},
	} {
		dir := t.TempDir()
		got, err := Session{Dir: dir, Apply: func(context.Context, []Edit) error { return nil }}.deliver(t.Context(), generator.Request{}, &c.result)
		if err != nil || got.Message != c.message || len(got.Edits) != c.edits || got.Warning != c.incomplete {
			t.Errorf("got %+v, want %q", got, c.message)
		}
		if headline, _, _ := strings.Cut(c.message, ". "); !strings.Contains(got.Report, "\n"+headline) {
			t.Errorf("the report does not say %q:\n%s", headline, got.Report)
		}
		if c.edits > 0 && got.Edits[0].Path != filepath.Join(dir, "a.test.ts") {
			t.Errorf("the edit is to %s", got.Edits[0].Path)
		}
	}
}

func TestGenerateAtWritesTestsAndMarksSuspectedBugs(t *testing.T) {
	t.Parallel()
	b := newBench(t, map[string]string{"first.py": "def first(items: list[int]) -> int:\n    return items[0]\n"})
	b.declines("missing")(b.GenerateAt(t.Context(), b.at("first.py", "missing"), Options{}))

	b.says(Yes, "Suspected bug in first([])")(b.GenerateAt(t.Context(), b.at("first.py", "first"), Options{}))
	written, _ := filepath.Glob(b.path("*/test_first.py"))
	if len(written) != 1 {
		t.Fatalf("wrote %q", written)
	}
	b.Workspace.Touch(written[0])
	b.wantMarks("first.py", "suspected-bug@2")
}

func TestGenerateForAChangeSaysNoToAResultThatWasNotMeant(t *testing.T) {
	t.Parallel()
	b := newBench(t, map[string]string{"sign.py": signSource, "test_sign.py": signTest})
	testkit.Commit(t, b.Dir)
	b.Apply = nil
	b.says(Yes, "There is no public function to test")(b.Generate(t.Context(), generator.Request{Changed: true}))

	testkit.Write(t, b.Dir, map[string]string{"sign.py": strings.Replace(signSource, "return 0", "return 7", 1)})
	b.says(No, "sign(0) gave 0, and now gives 7")(b.Generate(t.Context(), generator.Request{Changed: true}))
	if got := testkit.Read(t, b.Dir, "test_sign.py"); got != signTest {
		t.Errorf("a dry run wrote:\n%s", got)
	}
}

func TestCoverGapClearsItsMarkOnlyOnceTheEditIsMade(t *testing.T) {
	t.Parallel()
	b := newBench(t, map[string]string{"sign.py": signSource, "test_sign.py": signTest})
	b.declines("needs the line")(b.CoverGap(t.Context(), b.at("sign.py", "")))
	// Only an open file's gaps can be closed one by one.
	b.Workspace.SetText(b.path("sign.py"), []byte(signSource))
	b.says(Yes, "1 passed")(b.RefreshCoverage(t.Context(), []string{b.Dir}))

	gap := Place{Path: b.path("sign.py"), Line: 5}
	b.Apply = func(context.Context, []Edit) error { return errors.New("the edit was refused") }
	b.declines("the edit was refused")(b.CoverGap(t.Context(), gap))
	b.wantMarks("sign.py", "coverage-gap@3 coverage-gap@5")

	b.Apply = Save
	b.says(Yes, "Wrote 1 passing test to test_sign.py")(b.CoverGap(t.Context(), gap))
	b.Workspace.Touch(b.path("test_sign.py"))
	b.wantMarks("sign.py", "coverage-gap@3")
}

func TestAddRegressionTestWritesTheCallThatIsGiven(t *testing.T) {
	t.Parallel()
	b := newBench(t, map[string]string{"sign.py": signSource, "test_sign.py": signTest})
	b.declines("needs either the result")(b.AddRegressionTest(t.Context(), b.at("sign.py", "sign"), Regression{Call: "sign(0)"}))

	b.says(Yes, "is red until the code is fixed")(b.AddRegressionTest(t.Context(), b.at("sign.py", "sign"), Regression{Call: "sign(0)", Expect: "1"}))
	if got := testkit.Read(t, b.Dir, "test_sign.py"); !strings.Contains(got, "sign(0) == 1") {
		t.Errorf("the test file holds:\n%s", got)
	}
}

func TestACancelledRequestKeepsTheFilesThatItHadFinishedOnlyIfAsked(t *testing.T) {
	t.Parallel()
	for _, keeps := range []bool{true, false} {
		dir := testkit.Project(t, "pytest", map[string]string{
			"area.py": "def area(side: int) -> int:\n    return side * side\n",
			"rim.py":  "def rim(side: int) -> int:\n    return 4 * side\n",
		})
		ctx, cancel := context.WithCancel(t.Context())
		var notes []string
		session := Session{Dir: dir, Apply: Save}
		if keeps {
			session.Interrupted = func(kept Outcome) { notes = append(notes, kept.Message) }
		}
		session.Progress = func(p Progress) {
			if p.File == "rim.py" {
				cancel()
			}
		}
		_, _, err := session.Generate(ctx, generator.Request{Targets: []generator.Target{{Path: "."}}, Jobs: 1})
		cancel()
		written, _ := filepath.Glob(filepath.Join(dir, "*", "test_*.py"))
		if !errors.Is(err, context.Canceled) || (len(written) > 0) != keeps || len(notes) != len(written) {
			t.Fatalf("keeping is %t: got %v, the files %q and the notes %q", keeps, err, written, notes)
		}
		if keeps {
			output, passed := testkit.RunTests(t, dir, "pytest")
			if len(written) != 1 || !strings.Contains(notes[0], "test_area.py") || !passed {
				t.Errorf("got the files %q and the notes %q\n%s", written, notes, output)
			}
		}
	}
}
