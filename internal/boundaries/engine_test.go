package boundaries

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var engine = os.DirFS("../engine")

// A language may also have doors, for what its adapters of entry points share.
func TestEachLanguageHasTheSameFolders(t *testing.T) {
	want := []string{"adapters", "print", "rewrite", "types", "worker"}
	for _, language := range languages {
		entries, err := fs.ReadDir(engine, language)
		var got []string
		for _, entry := range entries {
			if entry.IsDir() && !isUnwritten(entry.Name()) && entry.Name() != "doors" {
				got = append(got, entry.Name())
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s has the folders %q, want %q: %v", language, got, want, err)
		}
	}
}

// isUnwritten reports whether a folder holds tests' inputs or a tool's cache.
func isUnwritten(name string) bool {
	return name == "testdata" || name == "__pycache__" || name != "." && name[0] == '.'
}

// framework matches the name of a test framework. Bun is also a runtime, which a worker may name.
var framework = regexp.MustCompile(`(?i)vitest|jest|mocha|\bchai\b|sinon|node:test|bun:test|pytest|testify|go-?cmp\b|ginkgo|(?-i:project\.(?:Bun|Node|GoTest)\b)`)

// eachSource visits the engine's Go, Python and TypeScript, apart from tests.
func eachSource(t *testing.T, visit func(file, text string)) {
	t.Helper()
	err := fs.WalkDir(engine, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isUnwritten(entry.Name()):
			return fs.SkipDir
		case !slices.Contains([]string{".go", ".py", ".ts"}, path.Ext(file)), strings.HasSuffix(file, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(engine, file)
		visit(file, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAdaptersNameATestFramework(t *testing.T) {
	inAdapters := 0
	eachSource(t, func(file, text string) {
		name := framework.FindString(text)
		if name != "" && strings.Contains(file, "/adapters/") {
			inAdapters++
		} else if name != "" {
			t.Errorf("%s names %s", file, name)
		}
	})
	if inAdapters == 0 {
		t.Error("no adapter names a framework")
	}
}
