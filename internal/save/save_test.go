//go:build unix

package save

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"assay/internal/testkit"
)

const old = "the user's own text"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func existing(t *testing.T) string {
	return filepath.Join(testkit.Dir(t, map[string]string{"a_test.py": old}), "a_test.py")
}

// wantRefused checks that the folder holds the old file and nothing else.
func wantRefused(t *testing.T, path string, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error that says %q", err, cause)
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if text := testkit.Read(t, "", path); text != old || len(entries) != 1 {
		t.Errorf("the file holds %.40q, and its folder %v", text, entries)
	}
}

func TestAFileKeepsItsIdentityAndLinks(t *testing.T) {
	path := existing(t)
	hard, soft := path+".hard", path+".soft"
	must(t, os.Link(path, hard))
	must(t, os.Symlink(path, soft))
	must(t, os.Chmod(path, 0o640))
	before, err := os.Stat(path)
	must(t, err)

	must(t, File(soft, []byte("new"), []byte(old)))

	after, err := os.Stat(path)
	must(t, err)
	// The owner and the attributes belong to the identity.
	if !os.SameFile(before, after) || after.Mode() != before.Mode() {
		t.Errorf("it is another file now, or has the mode %v", after.Mode())
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if text := testkit.Read(t, "", hard); text != "new" || len(entries) != 3 {
		t.Errorf("its other name holds %q, and its folder %v", text, entries)
	}
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	path := existing(t)
	must(t, os.Chmod(path, 0o444))
	wantRefused(t, path, File(path, []byte("new"), []byte(old)), "read-only")
}

func TestAFileThatChangedMeanwhileIsRefused(t *testing.T) {
	path := existing(t)
	wantRefused(t, path, File(path, []byte("new"), []byte("older")), "changed while")
}

func TestAWriteThatFailsHalfwayLosesNothing(t *testing.T) {
	const room = 1 << 20
	path := existing(t)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()

	tooLong := bytes.Repeat([]byte("x"), 2*room)
	wantRefused(t, path, File(path, tooLong, []byte(old)), "file too large")
	wantRefused(t, path, File(path+".new", tooLong, nil), "file too large")
}
