package lsp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/fakeeditor"
	"assay/internal/testkit"
)

const (
	feeSource = "export function fee(total: number): number {\n  if (total > 50) {\n    return 0;\n  }\n  return 4;\n}\n"
	feeTest   = "import { expect, test } from \"bun:test\";\nimport { fee } from \"./fee\";\n\ntest(\"small orders pay\", () => {\n  expect(fee(10)).toBe(4);\n});\n"
)

// startWithViews opens some folders in an editor that has buttons, and assay's own views.
func startWithViews(t *testing.T, dirs ...string) *session {
	t.Helper()
	can := fakeeditor.Capabilities()
	can["window"].(object)["showMessage"], can["experimental"] = object{}, object{"assayViews": true}
	var folders []object
	for _, dir := range dirs {
		folders = append(folders, object{"uri": fakeeditor.URI(dir)})
	}
	return start(t, dirs[0], object{"capabilities": can, "workspaceFolders": folders})
}

func committedFee(t *testing.T) string {
	dir := testkit.Project(t, "bun", map[string]string{"fee.ts": feeSource, "fee.test.ts": feeTest})
	testkit.Commit(t, dir)
	return dir
}

type lens struct {
	Range   fakeeditor.Range
	Command object
}

func (s *session) lenses(name string) (lenses []lens) {
	s.t.Helper()
	s.call("textDocument/codeLens", fakeeditor.Document(s.uri(name)), &lenses)
	return lenses
}

// titles spells a file's lenses as "title@line".
func (s *session) titles(name string) string {
	s.t.Helper()
	var all []string
	for _, l := range s.lenses(name) {
		all = append(all, fmt.Sprintf("%s@%d", l.Command["title"], l.Range.Start.Line+1))
	}
	return strings.Join(all, "\n")
}

// click runs the first lens whose title has some text.
func (s *session) click(name, text string) {
	s.t.Helper()
	lenses := s.lenses(name)
	at := slices.IndexFunc(lenses, func(l lens) bool { return strings.Contains(fmt.Sprint(l.Command["title"]), text) })
	if at < 0 {
		s.t.Fatalf("no lens %q among:\n%s", text, s.titles(name))
	}
	s.call("workspace/executeCommand", lenses[at].Command, nil)
}

func (s *session) replace(name, old, fresh string) {
	s.t.Helper()
	text := s.Text(s.uri(name))
	wantText(s.t, text, old)
	s.Edit(s.uri(name), fakeeditor.TextEdit{Range: fakeeditor.Range{End: fakeeditor.Position{Line: 1 << 20}}, NewText: strings.Replace(text, old, fresh, 1)})
}

func (s *session) save(name string) {
	s.t.Helper()
	if err := s.Save(s.uri(name)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) wantLines(name, want string) {
	s.t.Helper()
	var answer struct{ Files []fileCoverage }
	s.call("assay/coverage", object{"uri": s.uri(name)}, &answer)
	if len(answer.Files) != 1 || fmt.Sprint("ran ", answer.Files[0].Covered, " missed ", answer.Files[0].Uncovered) != want {
		s.t.Errorf("%s has the lines %v, want %s", name, answer.Files, want)
	}
}

func TestViewsOfCoverageFollowEditsAndFixes(t *testing.T) {
	t.Parallel()
	s := startWithViews(t, testkit.Project(t, "pytest", map[string]string{
		"sign.py":      "def sign(n: int) -> int:\n    if n < 0:\n        return -1\n    if n == 0:\n        return 0\n    return 1\n",
		"test_sign.py": signTest,
		"tools/far.py": "def far(n):\n    if n:\n        return 1\n",
		// It has no runner installed.
		"web/package.json": `{"scripts": {"test": "vitest"}}`, "web/a.test.ts": "test('a', () => {});\n",
	}))
	s.open("sign.py")
	s.open("test_sign.py")
	s.execute("assay.refreshCoverage", object{}, nil)
	wantText(t, s.await("window/showMessageRequest", "1 passed"), "a.test.ts was not measured")
	s.wantLines("sign.py", "ran [1 2 4 6] missed [3 5]")
	s.wantLines("tools/far.py", "ran [] missed [2 3]")

	s.take("sign.py", 5, "Generate a test that covers this")
	s.wantLines("sign.py", "ran [1 2 4 6] missed [3]")
	s.click("test_sign.py", "Discard")
	s.wantLines("sign.py", "ran [1 2 4 6] missed [3 5]")
	s.wantMarks("sign.py", "coverage-gap@3 coverage-gap@5")

	s.insert("sign.py", 1, "import os\n\n")
	s.wantLines("sign.py", "ran [4 6 8] missed [5 7]")
	s.insert("sign.py", 4, "    n += 1\n")
	s.wantLines("sign.py", "ran [] missed []")
}

func TestViewsOfAVerdictAreByFolderAndGoStale(t *testing.T) {
	t.Parallel()
	first, second := committedFee(t), committedFee(t)
	s := startWithViews(t, first, second)
	verdict := func(dir, rest string) string { return fmt.Sprintf(`{"uri":%q,%s`, fakeeditor.URI(dir), rest) }
	s.open("fee.ts")
	s.replace("fee.ts", "return 4", "return 5 - 1 + (total === 7 ? 1 : 0)")
	s.save("fee.ts")
	s.execute("assay.runGate", s.uri("fee.ts"), nil)
	said := s.await("window/showMessageRequest", "The gate failed: no test changed.")
	if strings.Contains(said, "NO_TEST") || strings.Contains(said, "--") {
		t.Errorf("it says %s", said)
	}
	const marks = "gate-violation@1 changed-result@1 gate-violation@5 gate-violation@5"
	testkit.Write(t, second, map[string]string{"fee.ts": "// In euros.\n" + feeSource})
	s.execute("assay.runGate", fakeeditor.URI(second), nil)
	wantText(t, s.await("assay/status", verdict(second, `"done":true,"words":"passed","stale":false`)), verdict(first, `"done":false,"words":"no test changed","stale":false`))
	if got := strings.Fields(describe(s.pull("fee.ts"))); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(strings.Fields(marks)))) {
		t.Errorf("the first folder has the marks %q", got)
	}

	s.take("fee.ts", 1, "Pin the new results of fee")
	wantText(t, s.Text(s.uri("fee.test.ts")), "fee(7)")
	wantText(t, s.await("assay/status", `"stale":true`), verdict(second, `"done":true,"words":"passed","stale":false`))
	var shown report
	s.execute("assay.showReport", object{"uri": s.uri("fee.ts"), "verdict": true}, &shown)
	wantText(t, shown.Title, "no test changed", "Files have changed since")

	s.replace("fee.test.ts", "\n\n", "\n\ntest(\"large\", () => expect([fee(55), fee(99)]).toEqual([4, 0]));\n")
	s.replace("fee.ts", "50", "60")
	s.save("fee.ts")
	s.save("fee.test.ts")
	s.execute("assay.runGate", s.uri("fee.ts"), nil)
	s.await("assay/status", verdict(first, `"done":true,"words":"passed","stale":false`))
	wantText(t, describe(s.pull("fee.ts")), "changed-result@1 weak-test@2")
	s.take("fee.ts", 2, "Add a test that catches this")
	if marks := describe(s.pull("fee.ts")); strings.Contains(marks, "weak-test@2") {
		t.Errorf("after its fix, the marks are %s", marks)
	}
	s.click("fee.test.ts", "Discard")
	wantText(t, describe(s.pull("fee.ts")), "weak-test@2")
}

func TestViewsOfAVerdictOfferItsFlags(t *testing.T) {
	t.Parallel()
	dir := committedFee(t)
	s := startWithViews(t, dir)
	s.open("fee.ts")
	// No test runs the line, so this is not taken for a refactor unasked.
	s.replace("fee.ts", "return 0", "return 1 - 1")
	s.save("fee.ts")
	s.Press("Judge as a refactor")
	s.execute("assay.runGate", object{}, nil)
	s.await("assay/report", `choose \"Judge as a refactor\"`)
	s.await("assay/report", `"title":"The gate passed."`)

	testkit.Commit(t, dir)
	s.Press("Compare with the commit before")
	s.execute("assay.runGate", object{}, nil)
	s.await("assay/report", `"base":"HEAD~1"}]}],"attention"`)

	s.open("fee.test.ts")
	s.replace("fee.test.ts", "\n\n", "\n\ntest(\"more\", () => expect(fee(1)).toBe(4));\n")
	s.save("fee.test.ts")
	s.replace("fee.ts", "total > 50", "total > 60")
	s.save("fee.ts")
	s.execute("assay.runGate", object{}, nil)
	s.Take("assay/report")
	s.take("fee.ts", 1, "Accept the change")
	s.await("assay/report", "that is accepted")
}

func TestViewsOfSkipsAndBugs(t *testing.T) {
	t.Parallel()
	source := "import os\n\n\ndef first(items: list[int]) -> int:\n    return items[0]\n\n\ndef _own():\n    return 1\n"
	for i := range 4 {
		source += fmt.Sprintf("\n\ndef stop%d():\n    os._exit(%d)\n", i, i)
	}
	s := startWithViews(t, testkit.Project(t, "pytest", map[string]string{"first.py": source}))
	s.open("first.py")
	for command, cause := range map[string]string{"assay.generateTests": "_own is not a public function", "assay.runTests": "no test reaches first.py:_own"} {
		var failed failure
		s.execute(command, object{"uri": s.uri("first.py"), "line": 9}, &failed)
		wantText(t, failed.Error, cause)
	}

	s.Press("Show the report")
	s.execute("assay.generateTests", object{"uri": s.uri("first.py"), "line": 1}, nil)
	wantText(t, s.await("window/showMessageRequest", "Suspected bug in first([])"), "The report has 4 more.")
	var shown report
	_ = json.Unmarshal([]byte(s.await("assay/report", `"reveal":true`)), &shown)
	if len(shown.Sections) < 3 || fmt.Sprint(shown.Sections[0].Title, shown.Sections[0].Entries[0].Place, shown.Sections[1].Entries[3].Place) != "Suspected bugsfirst.py:5first.py:24" {
		t.Fatalf("got %+v", shown)
	}
	wantText(t, s.titles("first.py"), "No tests · skipped: "+shown.Sections[1].Entries[0].Text[:20])
	var hover json.RawMessage
	s.call("textDocument/hover", object{"textDocument": object{"uri": s.uri("first.py")}, "position": fakeeditor.Position{Line: 11, Character: 5}}, &hover)
	wantText(t, string(hover), "Skipped: ")

	fix := s.actions("first.py", 5)[0]
	argument := fix.Command["arguments"].([]any)[0].(object)
	argument["raises"] = "ValueError"
	s.call("workspace/executeCommand", fix.Command, nil)
	wantText(t, fix.Title+s.await("window/showMessageRequest", "1 of them red"), "Add a failing test for this")
	wantText(t, s.titles("first.py"), "✗ 1 of ")
}

func TestViewsOfTheReportFallBackOnAFile(t *testing.T) {
	t.Parallel()
	s := start(t, testkit.Project(t, "bun", map[string]string{"fee.ts": strings.Replace(feeSource, "4", "5", 1), "fee.test.ts": feeTest}))
	s.execute("assay.showReport", object{}, nil)
	wantText(t, s.said(), "there is no report yet")
	s.execute("assay.runTests", s.uri("fee.ts"), nil)
	s.said()
	s.open("fee.test.ts")
	_, path, _ := strings.Cut(s.take("fee.test.ts", 1, "Show the report"), "The report is in ")
	wantText(t, testkit.Read(t, "/", path), "0 passed, 1 failed", "fee.test.ts:5: small orders pay fails")
}

func TestViewsOfARegressionTestForAMethod(t *testing.T) {
	t.Parallel()
	for framework, c := range map[string]struct{ name, source, wrong string }{
		"pytest": {"till.py", "class Till:\n    def add(self, n: int) -> int:\n        return n * 0 + 7\n", "Till.add(...)"},
		"bun":    {"till.ts", "export class Till {\n  add(n: number): number {\n    return n * 0 + 7;\n  }\n}\n", "Till.add(...)"},
		"go":     {"till.go", "package till\n\nfunc (t *Till) Add(n int) int { return t.sum*0 + 7 }\n\ntype Till struct{ sum int }\n", "Till.Add(...)"},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			s := startWithViews(t, testkit.Project(t, framework, map[string]string{c.name: c.source}))
			check := func(given object) (got struct{ Symbol, Example, Problem string }) {
				given["uri"], given["line"] = s.uri(c.name), 3
				s.execute("assay.checkCall", given, &got)
				return got
			}
			example := check(object{}).Example
			if check(object{"call": c.wrong}).Problem == "" || check(object{"call": example, "expect": "some words"}).Problem == "" || check(object{"call": example, "expect": "7"}).Problem != "" {
				t.Fatalf("the example is %q; %s", example, s.said())
			}
			s.execute("assay.addRegressionTest", object{"uri": s.uri(c.name), "line": 3, "call": example, "expect": "7"}, nil)
			wantText(t, s.await("window/showMessageRequest", "Wrote 1 "), "does not show the bug", `"type":2`)
		})
	}
}
