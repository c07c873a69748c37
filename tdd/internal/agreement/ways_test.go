package agreement

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/code/index"
	"assay/internal/testkit"
	"assay/tdd"
)

// shop is a source file of functions that each add a number of their own to n.
// spare is a file with a test that has nothing to do with them.
type shop struct{ framework, path, header, function, spare, spareTest string }

var shops = []shop{
	{"vitest", "src/shop.js", "", "/** @param {number} n */\nexport function %s(n) {\n  return n + %d;\n}\n",
		"src/spare.test.js", "import { expect, test } from 'vitest';\ntest('spare', () => expect(Math.abs(-1)).toBe(1));\n"},
	{"pytest", "shop.py", "", "def %s(n: int) -> int:\n    return n + %d\n\n\n", "test_spare.py", "def test_spare():\n    assert abs(-1) == 1\n"},
	{"go", "shop.go", "package shop\n", "\nfunc %s(n int) int { return n + %d }\n",
		"spare_test.go", "package shop\n\nimport \"testing\"\n\nfunc TestSpare(t *testing.T) {\n\tif t.Name() == \"\" {\n\t\tt.Fail()\n\t}\n}\n"},
}

var expectation = regexp.MustCompile(`<((?i:way|off)\w+)>`)

// ways is the table of one language: each function's name stands for one way to write a test.
type ways struct {
	shop
	files map[string]string
	names []string
}

// result is what a function returns for 1 in one version of the project.
func (w ways) result(name string, version int) int { return 1000*version + slices.Index(w.names, name) }

func (w ways) source(version int) map[string]string {
	text := w.header
	for _, name := range w.names {
		text += fmt.Sprintf(w.function, name, w.result(name, version)-1)
	}
	return map[string]string{w.path: text}
}

func (w ways) project(version int) map[string]string {
	all := w.source(version)
	for name, text := range w.files {
		all[name] = expectation.ReplaceAllStringFunc(text, func(found string) string { return strconv.Itoa(w.result(strings.Trim(found, "<>"), version)) })
	}
	return all
}

func (w ways) check(t *testing.T, who string, counts func(name string) bool) {
	t.Helper()
	for _, name := range w.names {
		if want := strings.EqualFold(name[:3], "way"); counts(name) != want {
			t.Errorf("%s: that %s has a test is %v, want %v", who, name, !want, want)
		}
	}
}

func TestWaysToWriteATest(t *testing.T) {
	t.Parallel()
	for _, s := range shops {
		t.Run(s.framework, func(t *testing.T) {
			t.Parallel()
			w := ways{shop: s, files: testkit.Txtar(t, testkit.Read(t, "testdata", "ways-"+s.framework+".txtar"))}
			for _, name := range slices.Sorted(maps.Keys(w.files)) {
				for _, found := range expectation.FindAllStringSubmatch(w.files[name], -1) {
					w.names = append(w.names, found[1])
				}
			}
			dir := testkit.Project(t, s.framework, w.project(1))
			testkit.Write(t, dir, map[string]string{s.spare: s.spareTest})
			testkit.Commit(t, dir)

			links, err := index.Load(t.Context(), dir, nil)
			if err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(dir, s.path)
			w.check(t, "the marks", func(name string) bool { return links.Reached(path, name) })
			w.check(t, "the lenses", func(name string) bool { return len(links.Tests(path, name)) == 1 })

			testkit.Write(t, dir, w.source(2))
			updated, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: s.path}}, Update: true})
			if err != nil {
				t.Fatal(err)
			}
			w.check(t, "the generator", func(name string) bool {
				return slices.ContainsFunc(updated.Updates, func(u generator.Update) bool { return u.After == strconv.Itoa(w.result(name, 2)) })
			})

			testkit.Write(t, dir, w.project(2))
			// With a test deleted, the gate does not go on to compare and mutate every function, which would take a minute.
			if err := os.Remove(filepath.Join(dir, s.spare)); err != nil {
				t.Fatal(err)
			}
			verdict, err := tdd.Gate(t.Context(), tdd.GateRequest{Workspace: dir})
			if err != nil || !verdict.FinalTestsPassed {
				t.Fatalf("got %v, %v", verdict, err)
			}
			w.check(t, "the gate", func(name string) bool {
				return slices.ContainsFunc(verdict.ExpectationsChanged, func(e tdd.Expectation) bool { return strings.Contains(e.After, strconv.Itoa(w.result(name, 2))) })
			})
		})
	}
}
