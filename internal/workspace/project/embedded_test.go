package project_test

import (
	"path/filepath"
	"testing"

	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

func TestDoctestsAreCollectedWhereTestsWouldBe(t *testing.T) {
	dir := testkit.Project(t, "pytest", files{
		"pytest.ini": "[pytest]\naddopts = --doctest-modules --ignore=pkg/legacy\ntestpaths = pkg\n", "pkg/a.py": "",
	})
	p, err := project.Find(filepath.Join(dir, "pkg/a.py"), project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"pkg/a.py": true, "pkg/legacy/b.py": false, "tools/c.py": false} {
		if got := p.CollectsEmbedded(filepath.Join(dir, path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
