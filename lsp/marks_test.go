package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/codeactions"
	"assay/internal/diagnostics"
	"assay/internal/fakeeditor"
	"assay/internal/testkit"
)

const (
	signSource = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n\n\ndef lonely():\n    return 0\n"
	signTest   = "from sign import sign\n\n\ndef test_sign():\n    assert sign(2) == 1\n"
	signReport = "SF:sign.py\nDA:1,1\nDA:2,1\nDA:3,0\nDA:4,1\nDA:7,1\nDA:8,0\nend_of_record\n"
)

func signProject(t *testing.T) string {
	return testkit.Project(t, "pytest", map[string]string{"sign.py": signSource, "test_sign.py": signTest})
}

type mark struct {
	Range                 fakeeditor.Range
	Severity              int
	Code, Source, Message string
}

func describe(marks []mark) string {
	var all []string
	for _, m := range marks {
		all = append(all, fmt.Sprintf("%s@%d", m.Code, m.Range.Start.Line+1))
	}
	return strings.Join(all, " ")
}

func (s *session) pull(name string) []mark {
	s.t.Helper()
	var report struct{ Items []mark }
	s.call("textDocument/diagnostic", fakeeditor.Document(s.uri(name)), &report)
	return report.Items
}

// wantMarks pulls a file's marks, which are spelled "code@line".
func (s *session) wantMarks(name, want string) {
	s.t.Helper()
	if got := describe(s.pull(name)); got != want {
		s.t.Errorf("%s has the marks %q, want %q", name, got, want)
	}
}

// awaitMarks waits until the server pushes exactly these marks, and drops what
// it pushed for the file before.
func (s *session) awaitMarks(uri, want string) []mark {
	s.t.Helper()
	for {
		var params struct{ Diagnostics []mark }
		_ = json.Unmarshal([]byte(s.await("textDocument/publishDiagnostics", `"`+uri+`"`)), &params)
		if describe(params.Diagnostics) == want {
			return params.Diagnostics
		}
		s.t.Logf("waiting for %q, got %q", want, describe(params.Diagnostics))
	}
}

// age makes files older than anything written from now on.
func age(t *testing.T, dir string, names ...string) {
	for _, name := range names {
		if err := os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAMarkFollowsTheTestsInBuffersAndOnDisk(t *testing.T) {
	s := start(t, signProject(t))
	s.open("sign.py")
	got := s.awaitMarks(s.uri("sign.py"), "untested-api@7")[0]
	if want := (fakeeditor.Range{Start: fakeeditor.Position{Line: 6, Character: 4}, End: fakeeditor.Position{Line: 6, Character: 10}}); got.Range != want ||
		got.Source != "assay" || got.Severity != 3 {
		t.Errorf("got %+v, want an information from assay on the name", got)
	}

	s.open("test_sign.py")
	s.insert("test_sign.py", 1, "from sign import lonely\ndef test_lonely(): lonely()\n")
	s.awaitMarks(s.uri("sign.py"), "")
	s.insert("test_sign.py", 1, "x = f'''(\n")
	s.wantMarks("sign.py", "")
	s.Notify("textDocument/didClose", fakeeditor.Document(s.uri("test_sign.py")))
	s.awaitMarks(s.uri("sign.py"), "untested-api@7")

	// The editor says nothing of these.
	testkit.Write(t, s.dir, map[string]string{"tests/new/test_more.py": "import sign\ndef test_it(): sign.lonely()\n"})
	s.awaitMarks(s.uri("sign.py"), "")
	if err := os.RemoveAll(filepath.Join(s.dir, "tests")); err != nil {
		t.Fatal(err)
	}
	s.awaitMarks(s.uri("sign.py"), "untested-api@7")
	testkit.Write(t, s.dir, map[string]string{"assay.toml": "\ufeffignore = [\"sign.py\"]\r\n"})
	s.awaitMarks(s.uri("sign.py"), "")
}

func TestAHalfTypedFileKeepsItsMarks(t *testing.T) {
	s := start(t, signProject(t))
	s.open("sign.py")
	s.insert("sign.py", 4, "    total = abs(n, [\n")
	s.wantMarks("sign.py", "untested-api@8")
	s.insert("sign.py", 8, "# assay:ignore\n")
	s.wantMarks("sign.py", "")
}

func TestRangesCountInTheClientsUnits(t *testing.T) {
	const text = "\ufeff// one\r\n/* 😀 */ export function f() {}\r\n"
	for name, column := range map[string]int{"utf-8": 27, "utf-16": 25, "utf-32": 24} {
		s := start(t, testkit.Dir(t, map[string]string{"a.ts": text}), object{"capabilities": object{"general": object{"positionEncodings": []string{name}}}})
		s.open("a.ts")
		if got := s.awaitMarks(s.uri("a.ts"), "untested-api@2")[0].Range; got.Start.Character != column || got.End.Character != column+1 {
			t.Errorf("%s: got %+v, want the column %d", name, got, column)
		}
	}
}

func TestGapsAppearMoveAndClear(t *testing.T) {
	s := start(t, signProject(t))
	age(t, s.dir, "sign.py", "test_sign.py")
	s.open("sign.py")
	s.awaitMarks(s.uri("sign.py"), "untested-api@7")
	testkit.Write(t, s.dir, map[string]string{"coverage/lcov.info": signReport})
	wantText(t, s.awaitMarks(s.uri("sign.py"), "coverage-gap@3 untested-api@7")[0].Message, "`n < 0` was never true")

	s.insert("sign.py", 1, strings.Repeat("# note\n", 10))
	s.wantMarks("sign.py", "coverage-gap@13 untested-api@17")
	if err := s.Save(s.uri("sign.py")); err != nil {
		t.Fatal(err)
	}
	s.wantMarks("sign.py", "coverage-gap@13 untested-api@17")
	var lines json.RawMessage
	s.call("assay/coverage", object{}, &lines)
	wantText(t, string(lines), s.uri("sign.py"), `"covered":[12,14],"uncovered":[13,18]`)

	s.insert("sign.py", 12, "    n += 1\n")
	s.wantMarks("sign.py", "untested-api@18")
}

func TestANewTestOutranksAnOldReport(t *testing.T) {
	s := start(t, signProject(t))
	testkit.Write(t, s.dir, map[string]string{"lcov.info": signReport})
	s.open("sign.py")
	s.wantMarks("sign.py", "coverage-gap@3 untested-api@7")
	s.Open(s.uri("test_more.py"), "from sign import lonely\ndef test_it(): lonely()\n")
	s.wantMarks("sign.py", "coverage-gap@3")
	s.insert("test_more.py", 1, "import sign\ndef test_less(): sign.sign(-1)\n")
	s.wantMarks("sign.py", "")
}

func TestBadFilesGetOneMessageEach(t *testing.T) {
	dir := signProject(t)
	testkit.Write(t, dir, map[string]string{"coverage.xml": "<coverage><pack", "assay.toml": "[gate]\ncoverage = \n"})
	s := start(t, dir)
	s.open("sign.py")
	s.wantMarks("sign.py", "untested-api@7")
	s.insert("sign.py", 1, "\n")
	s.wantMarks("sign.py", "untested-api@8")
	said := s.said()
	wantText(t, said, "assay.toml:2", "coverage.xml: the XML is cut short")
	if strings.Count(said, "assay.toml") != 1 || strings.Count(said, "coverage.xml") != 1 {
		t.Errorf("want one message for each file, got:\n%s", said)
	}
}

func TestMarksArePublishedUnderTheEditorsURI(t *testing.T) {
	dir := signProject(t)
	testkit.Write(t, dir, map[string]string{"lcov.info": strings.Replace(signReport, "sign.py", filepath.Join(dir, "sign.py"), 1)})
	link := filepath.Join(t.TempDir(), "c: é")
	if err := os.Symlink(dir, link); err != nil {
		t.Fatal(err)
	}
	for _, spelling := range []string{"c%3A%20%c3%a9", "c:%20%C3%A9"} {
		root := fakeeditor.URI(filepath.Dir(link)) + "/" + spelling
		s := start(t, link, object{"rootUri": root})
		s.Open(root+"/sign.py", signSource)
		s.awaitMarks(root+"/sign.py", "coverage-gap@3 untested-api@7")
		var hover json.RawMessage
		params := fakeeditor.Document(root + "/sign.py")
		params["position"] = fakeeditor.Position{Character: 5}
		s.call("textDocument/hover", params, &hover)
		wantText(t, string(hover), `[test\\_sign](`+root+`/test_sign.py#L4)`)
	}
}

func TestFoldersComeAndGo(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"a/package.json": "{}", "a/a.js": "export function a() {}\n",
		"b/package.json": "{}", "b/b.js": "export function b() {}\n", "b/a.test.js": "import { a } from '../a/a.js';\ntest('a', () => a());\n",
	})
	s := start(t, dir, object{"workspaceFolders": []object{{"uri": fakeeditor.URI(dir + "/a")}}})
	s.open("a/a.js")
	s.open("b/b.js")
	s.wantMarks("a/a.js", "untested-api@1")
	s.wantMarks("b/b.js", "")
	s.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": s.uri("b")}}}})
	s.wantMarks("a/a.js", "")
	s.wantMarks("b/b.js", "untested-api@1")
	s.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": []object{{"uri": s.uri("b")}}}})
	s.wantMarks("a/a.js", "untested-api@1")
}

func TestAFileUsesTheDeepestFolder(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"ui/a.js": "", "ui2/a.js": ""})
	var at snapshot
	at.changeFolders([]folderParam{{fakeeditor.URI(dir + "/ui")}, {fakeeditor.URI(dir)}}, nil)
	if inner, outer := at.dirOf(dir+"/ui/a.js"), at.dirOf(dir+"/ui2/a.js"); inner != dir+"/ui" || outer != dir {
		t.Errorf("got %s and %s", inner, outer)
	}
}

func TestAFileWithNoFolderUsesItsProject(t *testing.T) {
	s := start(t, signProject(t), object{"rootUri": nil})
	s.open("sign.py")
	s.awaitMarks(s.uri("sign.py"), "untested-api@7")
}

func TestSettingsApplyAtOnce(t *testing.T) {
	s := start(t, signProject(t))
	s.open("sign.py")
	s.awaitMarks(s.uri("sign.py"), "untested-api@7")
	s.Notify("workspace/didChangeConfiguration", object{"settings": object{"assay": object{"severity": object{"untestedApi": "hint"}, "codeLens": 3}}})
	if got := s.awaitMarks(s.uri("sign.py"), "untested-api@7")[0].Severity; got != 4 {
		t.Errorf("the severity is %d, want a hint", got)
	}
	s.await("window/showMessage", "assay.codeLens is 3, but must be true or false")
	s.Configure(object{"severity.untestedApi": "off"})
	s.Notify("workspace/didChangeConfiguration", object{"settings": nil})
	s.awaitMarks(s.uri("sign.py"), "")
}

func TestAPullingClientIsNotAlsoPushedTo(t *testing.T) {
	s := start(t, signProject(t), object{"capabilities": object{
		"textDocument": object{"diagnostic": object{}}, "workspace": object{"diagnostics": object{"refreshSupport": true}},
	}})
	s.open("sign.py")
	s.awaitMarks(s.uri("sign.py"), "untested-api@7")
	var first, second struct{ Kind, ResultID string }
	params := fakeeditor.Document(s.uri("sign.py"))
	s.call("textDocument/diagnostic", params, &first)
	s.awaitMarks(s.uri("sign.py"), "")
	params["previousResultId"] = first.ResultID
	if s.call("textDocument/diagnostic", params, &second); first.Kind != "full" || second.Kind != "unchanged" {
		t.Errorf("got %+v and then %+v", first, second)
	}
	testkit.Write(t, s.dir, map[string]string{"test_more.py": "import sign\ndef test_it(): sign.lonely()\n"})
	for len(s.pull("sign.py")) > 0 {
		s.await("workspace/diagnostic/refresh", "")
	}
}

func TestLensesAndActionsOfferTheSame(t *testing.T) {
	s := start(t, signProject(t))
	testkit.Write(t, s.dir, map[string]string{"lcov.info": signReport})
	s.open("sign.py")
	var lenses []struct {
		Command struct{ Title, Command string }
	}
	s.call("textDocument/codeLens", fakeeditor.Document(s.uri("sign.py")), &lenses)
	if got := fmt.Sprint(lenses); got != "[{{1 test · 66% of lines assay.runTests}} {{No tests · generate assay.generateTests}}]" {
		t.Errorf("the lenses are %s", got)
	}
	for _, c := range []struct {
		file string
		line int
		want string
	}{
		{"sign.py", 3, "!Generate a test that covers this, Generate tests for sign, Generate tests for this file, Add regression test for sign, Run tests for sign, Check the tests of sign"},
		{"sign.py", 5, "Generate tests for this file"},
		{"sign.py", 8, "!Generate tests for lonely, Generate tests for this file, Add regression test for lonely"},
		{"test_sign.py", 5, "Run tests for test_sign"},
		{"pyproject.toml", 1, ""},
	} {
		var titles []string
		for _, offer := range s.actions(c.file, c.line) {
			titles = append(titles, strings.Repeat("!", len(offer.Diagnostics))+offer.Title)
			if (offer.Kind == "quickfix") != (len(offer.Diagnostics) > 0) {
				t.Errorf("%s has the kind %s", offer.Title, offer.Kind)
			}
		}
		if got := strings.Join(titles, ", "); got != c.want {
			t.Errorf("%s:%d offers %q, want %q", c.file, c.line, got, c.want)
		}
	}
}

func TestACommandsMarksReachClosedFilesAndFollowEdits(t *testing.T) {
	s := start(t, signProject(t))
	s.execute("test.mark", s.uri("test_sign.py"), nil)
	s.awaitMarks(s.uri("test_sign.py"), "gate-violation@5")
	s.open("test_sign.py")
	s.insert("test_sign.py", 1, "\n\n")
	s.awaitMarks(s.uri("test_sign.py"), "gate-violation@7")
	s.execute("test.mark", s.uri("pyproject.toml"), nil)
	s.awaitMarks(s.uri("test_sign.py"), "")
}

func init() {
	commands["test.mark"] = command{run: func(ctx context.Context, c *call) (any, codeactions.Outcome, error) {
		c.workspace.SetMarks(ctx, diagnostics.GateViolation, []diagnostics.Mark{{Path: c.path, Line: 5, Message: "weakened"}}, nil)
		return nil, codeactions.Outcome{Message: "Marked."}, nil
	}}
}
