package python_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	pythonlang "assay/internal/engine/python"
	"assay/internal/engine/session"
	"assay/internal/engine/suite"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func open(t *testing.T, dir string, overlay map[string][]byte) *session.Session {
	t.Helper()
	path := filepath.Join(dir, "src", "kit", "tools.py")
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	source := lang.Source{Path: path, Project: p, Overlay: overlay, TestPath: p.TestPath(path, project.Unit)}
	s, err := session.Open(t.Context(), pythonlang.Open, source, session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func run(t *testing.T, s *session.Session, text string) (plan.Plan, plan.Outcome) {
	t.Helper()
	p, err := s.Module.ParseCall(text)
	if err != nil {
		t.Fatal(err)
	}
	outcomes, err := s.Worker.Run(t.Context(), []plan.Run{{Plan: p}})
	if err != nil || outcomes[0].Status != "" {
		t.Fatalf("%s: %+v, %v", text, outcomes, err)
	}
	return p, outcomes[0]
}

// suiteOf runs calls, one a line, and pins what they do. No search takes part, so its tuning moves no golden file.
func suiteOf(t *testing.T, s *session.Session, calls string) plan.Suite {
	t.Helper()
	var suite plan.Suite
	for text := range strings.Lines(calls) {
		p, outcome := run(t, s, text)
		target := s.Unit.Targets[slices.IndexFunc(s.Unit.Targets, func(t *plan.Target) bool { return t.Callable.ID == p.Steps[p.Focus].Call })]
		if n := len(suite.Groups); n == 0 || suite.Groups[n-1].Target != target {
			suite.Groups = append(suite.Groups, plan.Group{Target: target})
		}
		group := &suite.Groups[len(suite.Groups)-1]
		group.Cases = append(group.Cases, &plan.Case{
			Plan: p, Checks: oracle.Checks(s.Unit, p, outcome), Outcome: "works", Condition: fmt.Sprint("when it is case ", len(group.Cases)+1),
		})
	}
	return suite
}

func TestPrintedFiles(t *testing.T) {
	t.Parallel()
	files := archive(t, "printing")
	dir := testkit.Project(t, "pytest", map[string]string{"src/kit/__init__.py": "", "src/kit/tools.py": files["src/kit/tools.py"]})
	s := open(t, dir, nil)
	printed, names := map[string]string{}, []string{}
	for _, name := range []string{"new", "header", "module", "wrapped"} {
		path, suite := "tests/test_"+name+".py", suiteOf(t, s, files[name+".calls"])
		file := lang.TestFile{Path: filepath.Join(dir, path), Text: files[name+".py"]}
		result, err := s.Module.Print(file, suite)
		if err != nil {
			t.Fatal(err)
		}
		for _, insert := range slices.Backward(result.Inserts) {
			file.Text = file.Text[:insert.Offset] + insert.Text + file.Text[insert.Offset:]
		}
		printed[path] = file.Text
		for _, test := range result.Names {
			names = append(names, path+"::"+test)
		}
		if *update {
			testkit.Write(t, "testdata", map[string]string{name + ".golden": file.Text})
		}
		if want := testkit.Read(t, "testdata", name+".golden"); file.Text != want {
			t.Errorf("%s differs from its golden file; run with -update to accept:\n%s", name, file.Text)
		}
		if again, err := s.Module.Print(file, suite); err != nil || len(again.Inserts) > 0 || len(again.Present) != len(result.Names) {
			t.Errorf("printing %s again gave %+v, %v", name, again, err)
		}
	}
	testkit.Write(t, dir, printed)
	python(t, dir, append([]string{"-m", "pytest", "-o", "pythonpath=src"}, names...)...)
	for _, name := range []string{"new", "module", "wrapped"} {
		lint(t, dir, "tests/test_"+name+".py")
	}
}

func TestTestedReadsTablesClassesAndSequences(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "printing"))
	s := open(t, dir, nil)
	const text = `import pytest
from kit import tools as t
from kit.tools import Cursor, scale as times

@pytest.mark.parametrize("n, want", [(1, 2), pytest.param(-2, -4, id="negative")])
def test_table(n, want):
    assert times(n) == want

class TestMore:
    def test_sequence(self):
        cursor = Cursor(position=1)
        cursor.move(2)
        assert cursor.position == 3

    def test_error(self):
        with pytest.raises(ValueError):
            t.refuse('x')

@pytest.mark.skip
def test_skipped():
    assert times(7) == 14

def test_unknown_setup(database):
    database.prepare()
    assert times(8) == 16

def test_no_assertion():
    times(9)
`
	var got []string
	for _, call := range s.Module.Tested(lang.TestFile{Path: filepath.Join(dir, "test_kit.py"), Text: text}) {
		got = append(got, call.Test+": "+s.Module.CallText(call.Plan)+" -> "+text[call.WantStart:call.WantEnd])
	}
	want := []string{
		"test_table: scale(1) -> 2",
		"test_table[negative]: scale(-2) -> -4",
		"TestMore::test_sequence: Cursor(position=1).move(2) -> ",
		`TestMore::test_error: refuse("x") -> `,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	for _, bad := range []string{"scale(", "scale()", "scale(x)", "missing(1)", "scale(1, 2, 3, 4)", "x = 1", ""} {
		if p, err := s.Module.ParseCall(bad); err == nil {
			t.Errorf("ParseCall(%q) = %+v", bad, p)
		}
	}
}

func TestAnOverlayReplacesTheFileOnDisk(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "printing"))
	s := open(t, dir, map[string][]byte{
		filepath.Join(dir, "src", "kit", "__init__.py"): []byte("STEP = 40\n"),
		filepath.Join(dir, "src", "kit", "tools.py"):    []byte("from . import STEP\n\ndef unsaved(n: int):\n    return n + STEP\n"),
	})
	if _, outcome := run(t, s, "unsaved(2)"); s.Module.Literal(*outcome.Steps[0].Value) != "42" {
		t.Errorf("got %+v", outcome.Steps[0].Value)
	}
}

func TestAFileWithBareRowsGainsATableThatTakesAFixture(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "printing"))
	s := open(t, dir, map[string][]byte{
		filepath.Join(dir, "src", "kit", "tools.py"): []byte("def pick(words: list[str], at: int):\n    return words[at]\n"),
	})
	const words = `["a first word that is long", "a second one that is longer", "and a third", "and the very last of them"]`
	calls := "pick(['a'], 0)\n"
	for at := range 4 {
		calls += fmt.Sprintf("pick(%s, %d)\n", words, at)
	}
	planned, _ := suite.WithFixtures(s.Unit, suiteOf(t, s, calls), s.Module.Literal)
	const text = `import pytest
from kit.tools import pick

@pytest.mark.parametrize("word", ["a"])
def test_pick(word):
    assert pick([word], 0) == word
`
	printed, err := s.Module.Print(lang.TestFile{Path: filepath.Join(dir, "test_kit.py"), Text: text}, planned)
	if err != nil || len(planned.Fixtures) != 1 || len(printed.Names) != 4 || !slices.Equal(printed.Present, planned.Groups[0].Cases[:1]) {
		t.Errorf("got %+v, %v", printed, err)
	}
}
