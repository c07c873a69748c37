package intact

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/testkit"
	"assay/internal/tests"
	"assay/tdd/internal/change"
)

// TestRewrites compares each language's first file with every rewrite after it.
// A rewrite's name starts with the gravest finding that it should give.
func TestRewrites(t *testing.T) {
	files := testkit.Txtar(t, testkit.Read(t, "testdata", "rewrites.txtar"))
	set := &change.Set{}
	side := func(name, text string) *Side {
		file, err := tests.Parse(t.Context(), name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		s := &Side{}
		s.Add(tests.Read([]*tests.File{file}, nil), nil)
		return s
	}
	for name, text := range files {
		base, rewrite, ok := strings.Cut(name, " ")
		if !ok {
			continue
		}
		// A rewrite is a whole file, or lines of the form "old ==> new".
		if strings.Contains(text, " ==> ") {
			edits := text
			text = files[base]
			for line := range strings.Lines(edits) {
				old, replacement, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), " ==> ")
				if !strings.Contains(text, old) {
					t.Fatalf("%s: no %q", name, old)
				}
				text = strings.Replace(text, old, strings.TrimPrefix(replacement, "NOTHING"), 1)
			}
		}
		findings, got := Compare(set, side(base, files[base]), side(base, text)), "kept"
		if len(findings) > 0 {
			gravest := slices.MaxFunc(findings, func(a, b Finding) int { return int(a.Kind) - int(b.Kind) })
			got = []string{"changed", "loosened", "lost", "silenced"}[gravest.Kind]
		}
		if !strings.HasPrefix(rewrite, got+":") {
			t.Errorf("%s: got %s: %+v", name, got, findings)
		}
	}
}

func TestAGoTestMayLeaveItsChecksToAnotherPackage(t *testing.T) {
	file, err := tests.Parse(t.Context(), "a_test.go", []byte(`package a
func TestDelegates(t *testing.T) { cases.RunAll(t, []string{"a"}, Remove) }
func TestOnlySetsUp(t *testing.T) { cases.Setup(t, "a"); Remove("a") }
`))
	if err != nil {
		t.Fatal(err)
	}
	if read := tests.Read([]*tests.File{file}, nil); !read[0].Asserts() || read[1].Asserts() {
		t.Errorf("asserts: %v and %v, want only the first to", read[0].Asserts(), read[1].Asserts())
	}
}
