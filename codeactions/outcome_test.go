package codeactions

import (
	"path/filepath"
	"testing"

	"assay/generator"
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
			generator.Result{Tests: []generator.TestFile{file}, Summary: generator.Summary{TestsGenerated: 3}, Targets: []generator.TargetResult{{}, skipped}},
			"Wrote 3 tests to a.test.ts. Skipped purge: it deletes files; pass it a folder.", 1, true,
		},
		{
			generator.Result{Tests: []generator.TestFile{{Content: "old", Previous: []byte("old")}}, Targets: []generator.TargetResult{{}}},
			"Nothing to add: the existing tests already check all that assay could reach.", 0, false,
		},
		{generator.Result{Targets: []generator.TargetResult{skipped}}, "No tests were written. Skipped purge: it deletes files; pass it a folder.", 0, true},
		{generator.Result{}, "No tests were written: there is no public function to test.", 0, true},
	} {
		dir := t.TempDir()
		got := outcomeOf(generator.Request{Dir: dir}, &c.result)
		if got.Message != c.message || len(got.Edits) != c.edits || got.Incomplete != c.incomplete {
			t.Errorf("got %+v, want %q", got, c.message)
		}
		if c.edits > 0 && got.Edits[0].Path != filepath.Join(dir, "a.test.ts") {
			t.Errorf("the edit is to %s", got.Edits[0].Path)
		}
	}
}
