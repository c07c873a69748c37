package lsp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/fakeeditor"
	"assay/internal/testkit"
)

func TestReviewDropsACaseWithWhatOnlyItNeeds(t *testing.T) {
	t.Parallel()
	for framework, c := range map[string]struct{ name, source, tests, helper string }{
		"pytest": {
			"fee.py", "def fee(total: int) -> int:\n    if total < 0:\n        raise ValueError(\"negative\")\n    return 0 if total > 50 else 4\n",
			"tests/test_fee.py", "pytest.raises",
		},
		"bun": {
			"fee.ts", "export function fee(total: number): number {\n  if (total < 0) throw new RangeError(\"negative\");\n  return total > 50 ? 0 : 4;\n}\n",
			"fee.test.ts", "RangeError",
		},
		"go": {
			"fee.go", "package fee\n\nimport \"errors\"\n\nvar ErrNegative = errors.New(\"negative\")\n\nfunc Fee(total int) (int, error) {\n" +
				"\tif total < 0 {\n\t\treturn 0, ErrNegative\n\t}\n\tif total > 50 {\n\t\treturn 0, nil\n\t}\n\treturn 4, nil\n}\n",
			"fee_test.go", `"errors"`,
		},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			s := startWithViews(t, testkit.Project(t, framework, map[string]string{c.name: c.source}))
			s.open(c.name)
			s.execute("assay.generateTests", s.uri(c.name), nil)
			s.save(c.tests)
			count := len(s.lenses(c.tests)) - 2
			wantText(t, s.said()+s.Text(s.uri(c.tests))+s.titles(c.tests), fmt.Sprintf("Wrote %d passing", count), c.helper, fmt.Sprintf("Keep %d new tests", count))
			t.Log(s.Text(s.uri(c.tests)), s.titles(c.tests))

			// The workers that wrote the tests are not needed.
			testkit.Write(t, s.dir, map[string]string{"notes.txt": "a change"})
			last := s.lenses(c.tests)[count+1].Range.Start.Line + 1
			wantText(t, s.take(c.tests, last, "Drop this case"), "Dropped")
			if text := s.Text(s.uri(c.tests)); strings.Contains(text, c.helper) {
				t.Errorf("%s is left in:\n%s", c.helper, text)
			}
			t.Log(s.Text(s.uri(c.tests)))
			s.save(c.tests)
			s.click(c.tests, "Keep")
			if left := s.titles(c.tests); left != "" {
				t.Errorf("the lenses %q are left", left)
			}
			s.click(c.name, fmt.Sprint(count-1, " tests"))
			wantText(t, s.said(), fmt.Sprintf("Tests: %d passed, 0 failed", count-1))
		})
	}
}

func TestReviewOpensOnTheNewTestsAndEndsWithAnEdit(t *testing.T) {
	t.Parallel()
	long := feeTest + strings.Repeat("\n// A remark.\n", 40)
	s := startWithViews(t, testkit.Project(t, "bun", map[string]string{"fee.ts": feeSource + "export const double = (n: number) => n * 2;\n", "fee.test.ts": long}))
	s.execute("assay.generateTests", object{"uri": s.uri("fee.ts"), "line": 7}, nil)
	var shown struct{ Selection fakeeditor.Range }
	var status struct{ Reviews []reviewStatus }
	_ = json.Unmarshal([]byte(s.await("window/showDocument", "")), &shown)
	_ = json.Unmarshal([]byte(s.await("assay/status", "added")), &status)
	lines, line := strings.Split(s.Text(s.uri("fee.test.ts")), "\n"), shown.Selection.Start.Line
	if added := status.Reviews[0].Added; line < 80 || !regexp.MustCompile(`^(test|describe)`).MatchString(lines[line]) || added[0] > 2 || !slices.Contains(added, line+1) || slices.Contains(added, 40) {
		t.Fatalf("it opens on line %d, and highlights %v of:\n%s", line+1, added, strings.Join(lines, "\n"))
	}

	s.insert("fee.test.ts", 1, "// Mine.\n")
	s.await("assay/status", `"reviews":[]`)
	s.execute("assay.review", object{"uri": s.uri("fee.test.ts"), "answer": "discard"}, nil)
	wantText(t, s.said(), "no new tests are waiting")
	s.replace("fee.test.ts", "// Mine.\n", "")
	s.click("fee.test.ts", "Discard")
	if got := s.Text(s.uri("fee.test.ts")); got != long {
		t.Errorf("discarding left:\n%s", got)
	}
}

func TestReviewAsksBeforeItPinsABrokenResult(t *testing.T) {
	t.Parallel()
	s := startWithViews(t, committedFee(t))
	s.open("fee.ts")
	s.open("fee.test.ts")
	s.replace("fee.ts", "return 4", "return 9")
	generate := func() { s.execute("assay.generateTests", object{"uri": s.uri("fee.ts"), "line": 2}, nil) }
	generate()
	wantText(t, s.await("window/showMessageRequest", "Is the change meant?"), `small orders pay\" (fee.test.ts:5) fails`, "gave 4, and now gives 9")
	wantText(t, s.take("fee.ts", 1, "It is not meant"), "No test was written")
	generate()
	s.insert("fee.ts", 1, "// Later.\n")
	wantText(t, s.take("fee.ts", 1, "It is meant"), "fee.ts has changed")
	if got := s.Text(s.uri("fee.test.ts")); got != feeTest {
		t.Fatalf("with no yes, the tests became:\n%s", got)
	}

	// With no base to differ from, the test that fails is cause enough.
	s.save("fee.ts")
	testkit.Commit(t, s.dir)
	generate()
	s.Press("Update the expected values")
	s.take("fee.ts", 1, "It is meant")
	s.await("assay/report", "New expected values")
	wantText(t, s.Text(s.uri("fee.test.ts")), "fee(10)).toBe(9)", "is over 50")
}

func TestReviewOfAFolderAndOfTheChanges(t *testing.T) {
	t.Parallel()
	dir := committedFee(t)
	for _, name := range []string{"a", "b", "c"} {
		testkit.Write(t, dir, map[string]string{"lib/" + name + ".ts": "export const " + name + " = (n: number) => n * 2;\n"})
	}
	written := func() []string {
		found, _ := filepath.Glob(filepath.Join(dir, "lib", "*.test.ts"))
		return found
	}
	s := startWithViews(t, dir)
	s.execute("assay.generateTests", object{"uri": s.uri(""), "changed": true}, nil)
	s.await("$/progress", "lib/b.ts: ")
	wantText(t, s.await("assay/report", "Keep all 3 files"), "Discard all")
	if len(written()) != 3 || testkit.Read(t, dir, "fee.test.ts") != feeTest {
		t.Fatalf("it wrote %q: %s", written(), s.said())
	}
	s.execute("assay.review", object{"uri": s.uri(""), "answer": "discard"}, nil)
	if len(written()) != 0 {
		t.Fatalf("discarding left %q: %s", written(), s.said())
	}

	// The last file never finishes loading.
	testkit.Write(t, dir, map[string]string{"lib/z.ts": "await new Promise((done) => setTimeout(done, 1e9));\nBun.sleepSync(1e9);\nexport const z = () => 1;\n"})
	s.Take("$/progress")
	id := s.Start("workspace/executeCommand", object{"command": "assay.generateTests", "arguments": []string{s.uri("lib")}, "workDoneToken": 7})
	s.await("$/progress", "lib/a.ts: done")
	s.Notify("window/workDoneProgress/cancel", object{"token": 7})
	wantCode(t, s.Finish(s.ctx, id, new(object)), -32800)
	wantText(t, s.said()+s.titles("lib/a.test.ts"), "Kept what was finished", "Discard")
	if _, err := os.Stat(filepath.Join(dir, "lib", "z.test.ts")); err == nil {
		t.Error("the file that was cut short got tests")
	}
}
