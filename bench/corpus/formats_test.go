package main

import (
	"path/filepath"
	"reflect"
	"testing"
)

func TestOnlyPassingTestsCountAsPassed(t *testing.T) {
	got, err := countJUnit([]byte(`<testsuites><testsuite><testcase name="a"><system-out>x</system-out></testcase>
		<testcase><failure>no</failure></testcase><testcase><skipped type="pytest.xfail"/></testcase><testcase><error/></testcase></testsuite></testsuites>`))
	if err != nil || got != (ratio{1, 4}) {
		t.Errorf("countJUnit = %v, %v, want 1 of 4", got, err)
	}
	if _, err := countJUnit([]byte(`<testsuites/>`)); err == nil {
		t.Error("a report with no tests is accepted")
	}
}

func TestGoTestsAreCountedAtTheLeaves(t *testing.T) {
	got, err := countGoTests([]byte("--- FAIL: TestA (0s)\n    --- PASS: TestA/x (0s)\n    --- FAIL: TestA/y (0s)\n--- PASS: TestB (0s)\n--- PASS: TestBB (0s)\n"))
	if err != nil || got != (ratio{3, 4}) {
		t.Errorf("countGoTests = %v, %v, want 3 of 4", got, err)
	}
}

func TestLCOVIsReadForOneFile(t *testing.T) {
	const report = "SF:src/super_user.py\nDA:1,0\nend_of_record\n" +
		"SF:/x/user.py\nDA:1,3\nDA:9,0\nBRDA:2,0,jump to line 3,1\nBRDA:2,0,jump to line 9,0\nBRDA:9,1,0,-\nend_of_record\n"
	var got coverage
	want := coverage{Lines: ratio{1, 2}, Branches: ratio{1, 3}, Missed: []remark{{2, "branch jump to line 9"}, {9, "line"}, {9, "branch 0"}}}
	if err := got.readLCOV(report, "user.py"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v, want %+v", got, err, want)
	}
	if err := new(coverage).readLCOV(report, "absent.py"); err == nil {
		t.Error("a file that the report lacks has coverage")
	}
}

func TestGoProfileCountsStatements(t *testing.T) {
	var got coverage
	err := got.readGoProfile("mode: set\nm/a.go:1.1,4.2 3 1\nm/a.go:5.1,6.2 1 0\nm/b.go:1.1,2.2 9 0\n", "a.go")
	if err != nil || got.Lines != (ratio{3, 4}) || !reflect.DeepEqual(got.Missed, []remark{{5, "block to line 6"}}) {
		t.Errorf("got %+v, %v, want 3 of 4 with line 5 missed", got, err)
	}
}

func TestUncoveredMutantsAreAliveAndUnsampledOnesAreLeftOut(t *testing.T) {
	for tool, c := range map[string]struct {
		read   func(path, file string) (sampled, error)
		report string
	}{
		"Stryker": {readStryker, `{"files": {"a": {"mutants": [{"status": "Killed"}, {"status": "Timeout"},
			{"status": "Survived"}, {"status": "NoCoverage"}, {"status": "CompileError"}]}}}`},
		"gremlins": {readGremlins, `{"files": [{"file_name": "b", "mutations": [{"status": "KILLED"}]}, {"file_name": "a", "mutations": [
			{"status": "KILLED"}, {"status": "TIMED OUT"}, {"status": "LIVED"}, {"status": "NOT COVERED"}, {"status": "NOT VIABLE"}]}]}`},
	} {
		path := filepath.Join(t.TempDir(), "report.json")
		if err := writeFile(path, c.report); err != nil {
			t.Fatal(err)
		}
		run, err := c.read(path, "a")
		if err != nil {
			t.Fatal(err)
		}
		got, err := run.score()
		if err != nil || got.Killed != (ratio{2, 4}) || got.Uncovered != 1 || got.Population != 5 || len(got.Alive) != 2 {
			t.Errorf("%s: got %+v, %v, want 2 of 4 killed and 1 uncovered, out of 5", tool, got, err)
		}
	}
}

func TestAnUnfinishedMutationRunHasNoScore(t *testing.T) {
	for _, run := range []sampled{{}, {Mutants: []mutant{{Status: "killed"}, {Status: "not checked"}}}} {
		if got, err := run.score(); err == nil {
			t.Errorf("%+v scores %+v", run, got)
		}
	}
}
