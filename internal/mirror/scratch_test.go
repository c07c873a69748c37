package mirror

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"assay/internal/testkit"
)

func TestScratchRemovesLockedContentAndFollowsNoLink(t *testing.T) {
	outside := testkit.Dir(t, map[string]string{"keep": "kept"})
	t.Setenv("TMPDIR", t.TempDir())
	dir, remove, err := Scratch("test")
	must(t, err)
	testkit.Write(t, dir, map[string]string{"a/b/c": ""})
	link(t, dir, "a/out", outside)
	must(t, os.Chmod(filepath.Join(dir, "a/b"), 0))
	must(t, os.Chmod(filepath.Join(dir, "a"), 0o500))
	remove()
	remove()
	if kind(dir) != "absent" || testkit.Read(t, outside, "keep") != "kept" {
		t.Error("want the scratch folder gone and the link's target kept")
	}
}

func TestSweepTakesOnlyWhatDeadProcessesLeft(t *testing.T) {
	temp := t.TempDir()
	dead := run(t, temp, "sh", "-c", "echo $$")
	held := "assay-held-pid" + dead + "-1"
	want := map[string]string{
		"assay-gen-pid" + dead + "-1":                 "absent",
		fmt.Sprintf("assay-gen-pid%d-1", os.Getpid()): "copy",
		"assay-notes-" + dead:                         "copy",
		held:                                          "copy",
	}
	for name := range want {
		testkit.Write(t, temp, map[string]string{name + "/file": ""})
	}
	defer hold(filepath.Join(temp, held))()
	sweep(temp)
	for name, state := range want {
		if got := kind(filepath.Join(temp, name)); got != state {
			t.Errorf("%s: %s, want %s", name, got, state)
		}
	}
}
