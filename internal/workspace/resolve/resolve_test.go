package resolve_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"assay/internal/workspace/resolve"
)

func TestImportsResolve(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/workspace.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	r := resolve.New()
	_, cases, _ := strings.Cut(string(archive.Comment), "\n\n")
	for line := range strings.Lines(cases) {
		words := strings.Fields(line)
		from := filepath.Join(root, words[0])
		var got string
		var ok bool
		switch filepath.Ext(from) {
		case ".py":
			got, ok = r.Python(from, words[1])
		case ".go":
			got, ok = r.Go(from, words[1])
		default:
			got, ok = r.JavaScript(from, words[1])
		}
		if ok != (words[2] != "-") || ok && got != filepath.Join(root, words[2]) {
			t.Errorf("%s imports %s: got %q, want %s", words[0], words[1], got, words[2])
		}
	}
}

func TestAnUnsavedFileResolves(t *testing.T) {
	root := t.TempDir()
	want := filepath.Join(root, "new.ts")
	if got, _ := resolve.New(want).JavaScript(filepath.Join(root, "a.ts"), "./new.js"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
