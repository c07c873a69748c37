package git_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/git"
	"assay/internal/testkit"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.test",
		"GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.test")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func open(t *testing.T, dir, ref string) (*git.Repo, git.Revision) {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	base, err := repo.Base(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	return repo, base
}

func wantChanges(t *testing.T, dir, ref string, want ...string) {
	t.Helper()
	repo, base := open(t, dir, ref)
	changes, err := repo.Changes(t.Context(), base)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range changes {
		got = append(got, strings.ReplaceAll(fmt.Sprintf("%s>%s %v", c.OldPath, c.Path, c.Hunks), repo.Root+"/", ""))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = testkit.Read(t, path, "")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestChangesOfEveryKindCountAndNothingIsWritten(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"edited": "1\n2\n3\n", "gone": "x\n", "old": "a\nb\nc\nd\n", "touched": "same\n", "hidden": "h\n", "sub/keep": "", ".gitignore": "*.log\n",
	})
	shell(t, dir, `git init -q; git add .; git commit -qm one; git tag base
		echo c >committed; git add .; git commit -qm two
		echo s >staged; git add staged
		git update-index --assume-unchanged hidden; echo more >>hidden
		printf '1\n++ two\n3\n4\n' >edited; rm gone; mv old new; echo e >>new
		echo u >'café "1".py'; echo v >'a b.py'; echo l >a.log; git init -q nested`)
	if err := os.Chtimes(filepath.Join(dir, "touched"), time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	before := contents(t, dir)
	wantChanges(t, filepath.Join(dir, "sub"), "base",
		">committed [{{0 0} {1 1}}]", ">staged [{{0 0} {1 1}}]", `>café "1".py [{{0 0} {1 1}}]`, ">a b.py [{{0 0} {1 1}}]",
		"edited>edited [{{2 1} {2 1}} {{3 0} {4 1}}]", "gone> [{{1 1} {0 0}}]", "old>new [{{4 0} {5 1}}]", "hidden>hidden [{{1 0} {2 1}}]")
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the repository changed")
	}
}

func TestABaseThatMovedOnCountsFromTheForkPoint(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"ours": "1\n", "theirs": "1\n"})
	shell(t, dir, `git init -q -b main; git add .; git commit -qm one; git branch work
		echo 2 >>theirs; git commit -qam two
		git tag unrelated "$(git commit-tree -m alone 'HEAD^{tree}')"
		git checkout -q work; echo 2 >>ours; git commit -qam three`)
	wantChanges(t, dir, "main", "ours>ours [{{1 0} {2 1}}]")
	wantChanges(t, dir, "unrelated", "ours>ours [{{1 0} {2 1}}]", "theirs>theirs [{{2 1} {1 0}}]")
}

func TestBeforeTheFirstCommitEveryFileIsNew(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a": "1\n"})
	shell(t, dir, "git init -q")
	wantChanges(t, dir, "HEAD", ">a [{{0 0} {1 1}}]")
	repo, base := open(t, dir, "")
	if _, err := repo.Read(t.Context(), base, filepath.Join(dir, "a")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Read() = %v, want fs.ErrNotExist", err)
	}
}

func TestALinkedWorktreeHasItsOwnChanges(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"main/[a] é": "1\n"})
	shell(t, dir, "cd main; git init -q; git add .; git commit -qm one; git worktree add -q ../linked; echo 2 >>'../linked/[a] é'")
	wantChanges(t, filepath.Join(dir, "main"), "")
	wantChanges(t, filepath.Join(dir, "linked"), "", "[a] é>[a] é [{{1 0} {2 1}}]")
	repo, base := open(t, filepath.Join(dir, "linked"), "")
	if text, err := repo.Read(t.Context(), base, filepath.Join(repo.Root, "[a] é")); string(text) != "1\n" {
		t.Errorf("Read() = %q, %v", text, err)
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	if _, err := git.Open(t.Context(), dir); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("Open() = %v, want ErrNoRepository", err)
	}
	shell(t, dir, "git init -q")
	repo, _ := open(t, dir, "")
	for _, ref := range []string{"nowhere", "--all"} {
		if _, err := repo.Base(t.Context(), ref); err == nil || !strings.Contains(err.Error(), ref) {
			t.Errorf("Base(%s) = %v, want an error that names it", ref, err)
		}
	}
}

func TestLinesMapThroughHunks(t *testing.T) {
	// Old lines 2 and 3 are removed, and a line is put after old line 5.
	c := git.Change{Hunks: []git.Hunk{{Old: git.Lines{Start: 2, Count: 2}, New: git.Lines{Start: 1}}, {Old: git.Lines{Start: 5}, New: git.Lines{Start: 4, Count: 1}}}}
	for line, want := range map[int]int{1: 1, 2: 4, 3: 5, 4: 0, 5: 6} {
		if got, _ := c.OldLine(line); got != want {
			t.Errorf("OldLine(%d) = %d, want %d", line, got, want)
		}
	}
	for lines, want := range map[[2]int]bool{{1, 2}: true, {2, 3}: false, {4, 4}: true, {5, 9}: false} {
		if got := c.Touches(lines[0], lines[1]); got != want {
			t.Errorf("Touches(%v) = %v", lines, got)
		}
	}
}
