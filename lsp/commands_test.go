package lsp

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/codeactions"
	"assay/internal/diagnostics"
	"assay/internal/fakeeditor"
	"assay/internal/testkit"
)

// test.edit applies a given edit, so that each way of applying one is tested
// without a search.
func init() {
	commands["test.edit"] = command{edits: true, run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
		var edit codeactions.Edit
		if err := c.decode(&edit); err != nil {
			return nil, codeactions.Outcome{}, err
		}
		edit.Path = c.path
		return nil, codeactions.Outcome{Message: "Edited."}, c.apply(ctx, []codeactions.Edit{edit})
	}}
}

func (s *session) edit(name string, before []byte, after string) {
	s.execute("test.edit", object{"uri": s.uri(name), "before": before, "after": []byte(after)}, nil)
}

func TestANewFileIsNeverLeftEmpty(t *testing.T) {
	for name, c := range map[string]struct {
		capabilities object
		edits        int
	}{
		"a client that creates files": {fakeeditor.Capabilities(), 1},
		"a client that only edits":    {object{"workspace": object{"applyEdit": true}}, 0},
		"a client that does neither":  {object{}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, testkit.Dir(t, nil), object{"capabilities": c.capabilities})
			s.edit("new/folder/a.txt", nil, "text\n")
			if got := testkit.Read(t, s.dir, "new/folder/a.txt"); got != "text\n" {
				t.Errorf("the file holds %q", got)
			}
			if c.edits > 0 {
				wantText(t, s.await("workspace/applyEdit", ""), `"kind":"create"`)
			} else if sent := s.Take("workspace/applyEdit"); len(sent) > 0 {
				t.Errorf("the client was sent %s", sent[0].Params)
			}
		})
	}
}

func TestARefusedEditLeavesNoFile(t *testing.T) {
	s := start(t, testkit.Dir(t, nil))
	s.RefuseEdits()
	s.edit("a.txt", nil, "text\n")
	wantText(t, s.said(), "a.txt", "declined")
	if _, err := os.Stat(filepath.Join(s.dir, "a.txt")); err == nil {
		t.Error("an empty file was left")
	}
}

func TestEditsKeepWhatIsThere(t *testing.T) {
	const before, after = "\ufeff# 😀\r\nend 😀", "\ufeff# 😀\r\nnew\r\nend 😀\r\n"
	for _, capabilities := range []object{fakeeditor.Capabilities(), {"workspace": object{"applyEdit": true}}} {
		s := start(t, testkit.Dir(t, map[string]string{"a.txt": before}), object{"capabilities": capabilities})
		// Editors keep the byte-order mark out of the buffer.
		s.Open(s.uri("a.txt"), before[3:])
		s.edit("a.txt", []byte(before), after)
		if got := s.Text(s.uri("a.txt")); got != after[3:] {
			t.Errorf("the buffer holds %q", got)
		}
		s.edit("a.txt", []byte(before), "lost")
		wantText(t, s.said(), "changed while assay was working")
	}
}

func TestGenerateWorksFromTheBufferAndShowsTheFile(t *testing.T) {
	s := start(t, signProject(t))
	s.open("sign.py")
	s.insert("sign.py", 1, "def fresh(n: int) -> int:\n    return n * 3 + 1\n\n\n")
	s.wantMarks("sign.py", "untested-api@1 untested-api@11")
	wantText(t, s.take("sign.py", 1, "Generate tests for fresh"), "Wrote", "test_sign.py")
	wantText(t, s.await("window/showDocument", ""), s.uri("test_sign.py"))
	s.await("$/progress", `"begin"`)
	s.await("$/progress", `"report"`)
	s.await("$/progress", `"end"`)
	wantText(t, s.Text(s.uri("test_sign.py")), "def test_sign():", "fresh(")
	s.wantMarks("sign.py", "untested-api@11")

	var result diagnostics.RunResult
	if s.execute("assay.runTests", object{"uri": s.uri("sign.py"), "symbol": "fresh"}, &result); result.Passed < 3 || result.Failed > 0 {
		t.Errorf("running the unsaved tests gave %+v", result)
	}
	if got := testkit.Read(t, s.dir, "sign.py"); got != signSource {
		t.Errorf("the source on disk became %q", got)
	}
}

func TestGenerateSaysWhatWentWrong(t *testing.T) {
	s := start(t, testkit.Project(t, "pytest", map[string]string{
		"broken.py": "def f(:\n",
		"first.py":  "def first(items: list[int]) -> int:\n    return items[0]\n",
	}))
	var failed failure
	s.execute("assay.generateTests", s.uri("broken.py"), &failed)
	wantText(t, s.said(), "broken.py")
	s.execute("assay.generateTests", object{"uri": s.uri("first.py"), "symbol": "missing"}, &failed)
	wantText(t, failed.Error, "missing")

	s.open("first.py")
	wantText(t, s.take("first.py", 1, "Generate tests for first"), "Suspected bug", "IndexError")
	s.wantMarks("first.py", "suspected-bug@2")
	s.insert("first.py", 2, "    items = items or [0]\n")
	s.wantMarks("first.py", "")
}

func TestRefreshThenCoverAGap(t *testing.T) {
	s := start(t, testkit.Project(t, "pytest", map[string]string{
		"sign.py":      "def sign(n: int) -> int:\n    if n < 0:\n        return -1\n    if n == 0:\n        return 0\n    return 1\n",
		"test_sign.py": signTest,
	}))
	s.open("sign.py")
	s.execute("assay.refreshCoverage", object{}, nil)
	wantText(t, s.said(), "1 passed, 0 failed")
	s.wantMarks("sign.py", "coverage-gap@3 coverage-gap@5")
	wantText(t, s.take("sign.py", 5, "Generate a test that covers this"), "Wrote 1 passing test")
	s.wantMarks("sign.py", "coverage-gap@3")
	s.execute("assay.refreshCoverage", object{}, nil)
	s.wantMarks("sign.py", "coverage-gap@3")
}

func TestRunTestsRunsExactlyTheNamedTest(t *testing.T) {
	const name = `sums (a+b) for "$x"`
	s := start(t, testkit.Project(t, "bun", map[string]string{
		"sum.ts": "export const sum = (a: number, b: number) => a + b;\n",
		"sum.test.ts": "import { expect, test } from 'bun:test';\nimport { sum } from './sum';\n" +
			"test('" + name + "', () => {\n  expect(sum(1, 2)).toBe(4);\n});\n" +
			"test('" + name + " again', () => expect(sum(1, 2)).toBe(3));\ntest('other', () => {});\n",
	}))
	s.open("sum.test.ts")
	wantText(t, s.take("sum.test.ts", 4, "Run tests for "+name), "0 passed, 1 failed")
	s.wantMarks("sum.test.ts", "failing-test@4")
	s.execute("assay.runTests", object{"uri": s.uri("sum.test.ts"), "symbol": "no such test"}, nil)
	wantText(t, s.said(), "no such test")

	s.open("sum.ts")
	s.Edit(s.uri("sum.ts"), fakeeditor.TextEdit{Range: fakeeditor.Range{End: fakeeditor.Position{Line: 1}}, NewText: "export const sum = () => 4;\n"})
	wantText(t, s.take("sum.ts", 1, "Run tests for sum"), "1 passed, 1 failed")
	s.wantMarks("sum.test.ts", "failing-test@6")
}

func TestNothingRunsUnlessAskedAndAllowed(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "ran")
	dir := testkit.Project(t, "pytest", map[string]string{"sign.py": "open(" + `"` + trace + `", "w")` + "\n" + signSource, "test_sign.py": signTest})
	s := start(t, dir, object{"initializationOptions": object{"allowRun": false}})
	s.Notify("workspace/didChangeConfiguration", object{"settings": object{"assay": object{"allowRun": true}}})
	s.open("sign.py")
	s.wantMarks("sign.py", "untested-api@8")
	s.actions("sign.py", 2)
	for _, name := range commandNames() {
		s.execute(name, object{"uri": s.uri("sign.py"), "line": 4}, nil)
		wantText(t, s.said(), "assay.allowRun is off")
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("the module ran")
	}
}

func TestCancellingEndsTheWorkAndWritesNothing(t *testing.T) {
	scratch := t.TempDir()
	dir := testkit.Project(t, "pytest", map[string]string{"slow.py": "import time\nwhile True:\n    time.sleep(1)\ndef f(): return 1\n"})
	t.Setenv("TMPDIR", scratch)
	s := start(t, dir)
	id := s.Start("workspace/executeCommand", object{"command": "assay.generateTests", "arguments": []string{s.uri("slow.py")}, "workDoneToken": 7})
	s.await("$/progress", `"report"`)
	s.Notify("window/workDoneProgress/cancel", object{"token": 7})
	wantCode(t, s.Finish(s.ctx, id, new(object)), -32800)
	if left, _ := os.ReadDir(scratch); len(left) > 0 || strings.Contains(s.said(), "Wrote") {
		t.Errorf("the run left %v", left)
	}
}

func TestALiveMutantIsMarkedAndItsFixClearsIt(t *testing.T) {
	s := start(t, testkit.Project(t, "pytest", map[string]string{
		"fee.py":      "def fee(total: int) -> int:\n    if total > 50:\n        return 0\n    return 4\n\n\ndef lonely():\n    return 1\n",
		"test_fee.py": "from fee import fee\n\n\ndef test_fee():\n    assert fee(10) == 4\n    assert fee(51) == 0\n",
	}))
	s.open("fee.py")
	s.wantMarks("fee.py", "untested-api@7")
	wantText(t, s.take("fee.py", 1, "Check the tests of fee"), "1 alive")
	s.wantMarks("fee.py", "weak-test@2 untested-api@7")
	s.insert("fee.py", 1, "# In euros.\n")
	s.wantMarks("fee.py", "weak-test@3 untested-api@8")
	wantText(t, s.take("fee.py", 3, "Add a test that catches this"), "New tests in test_fee.py kill 1")
	wantText(t, s.Text(s.uri("test_fee.py")), "fee(50) == 4")
	s.wantMarks("fee.py", "untested-api@8")
}
