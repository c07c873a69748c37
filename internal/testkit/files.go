package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"
)

// Txtar returns the files of a txtar archive by name.
func Txtar(t testing.TB, text string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		if _, twice := files[file.Name]; twice {
			t.Fatalf("the archive holds %s twice", file.Name)
		}
		files[file.Name] = string(file.Data)
	}
	if len(files) == 0 {
		t.Fatal("the archive holds no files")
	}
	return files
}

// Dir writes files into a new temporary folder, adds nothing, and returns the
// folder's real path.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	Write(t, dir, files)
	return dir
}

// Write writes files, named with slashes, under dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// Read returns the text of a file, named with slashes, under dir.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	must(t, err)
	return string(text)
}

// link makes a symbolic link at path, unless something is there already.
func link(t testing.TB, target, path string) {
	t.Helper()
	if _, err := os.Lstat(path); err == nil {
		return
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.Symlink(target, path))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
