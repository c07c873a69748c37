package golang_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"assay/internal/engine/golang"
	"assay/internal/engine/lang"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/engine/session"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func open(t *testing.T, dir, name string) *session.Session {
	t.Helper()
	path := filepath.Join(dir, name)
	found, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	source := lang.Source{Path: path, Project: found, TestPath: strings.TrimSuffix(path, ".go") + "_test.go"}
	s, err := session.Open(t.Context(), golang.Open, source, session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// call runs a call that is given as text.
func call(t *testing.T, s *session.Session, text string, mutant int) (plan.Plan, plan.Outcome) {
	t.Helper()
	p, err := s.Module.ParseCall(text)
	if err != nil {
		t.Fatal(err)
	}
	outcomes, err := s.Worker.Run(t.Context(), []plan.Run{{Plan: p, Mutant: mutant, Trace: true}})
	if err != nil {
		t.Fatal(err)
	}
	return p, outcomes[0]
}

// suiteOf makes a case of each line, so that what is printed does not depend on the search.
func suiteOf(t *testing.T, s *session.Session, calls string) plan.Suite {
	t.Helper()
	var suite plan.Suite
	for _, target := range s.Unit.Targets {
		group := plan.Group{Target: target}
		for line := range strings.Lines(calls) {
			if strings.HasPrefix(line, target.Symbol+"(") {
				p, outcome := call(t, s, line, 0)
				group.Cases = append(group.Cases, &plan.Case{
					Plan: p, Checks: oracle.Checks(s.Unit, p, outcome), Outcome: "case", Condition: fmt.Sprint(len(group.Cases) + 1),
				})
			}
		}
		suite.Groups = append(suite.Groups, group)
	}
	return suite
}

func TestPrinting(t *testing.T) {
	t.Parallel()
	// Empty modules stand in for the libraries, which are named and never built.
	const libraries = `
require github.com/stretchr/testify v1.0.0
require github.com/google/go-cmp v0.1.0
replace github.com/stretchr/testify => ./testify
replace github.com/google/go-cmp => ./cmp
`
	for name, imported := range map[string]string{"plain": "testing", "testify": "github.com/stretchr/testify/assert", "cmp": "github.com/google/go-cmp/cmp"} {
		t.Run(name, func(t *testing.T) {
			files := archive(t, "printing")
			files["go.mod"] = "module example.test/sample\n\ngo 1.24\n" + libraries
			files["testify/go.mod"], files["cmp/go.mod"] = "module github.com/stretchr/testify\n", "module github.com/google/go-cmp\n"
			// A test file that does not even parse still shows the project's style.
			files["other_test.go"] = fmt.Sprintf("package sample\n\nimport %q\n\nfunc broken( {", imported)
			dir := testkit.Dir(t, files)
			s := open(t, dir, "text.go")
			printed, err := s.Module.Print(lang.TestFile{Path: s.Source.TestPath}, suiteOf(t, s, files["calls"]))
			if err != nil {
				t.Fatal(err)
			}
			text := printed.Inserts[0].Text
			if *update {
				testkit.Write(t, "testdata", map[string]string{name + ".golden": text})
			}
			if text != testkit.Read(t, "testdata", name+".golden") {
				t.Errorf("the text differs from %s.golden; run with -update to accept it:\n%s", name, text)
			}
			if tested := s.Module.Tested(lang.TestFile{Path: s.Source.TestPath, Text: text}); len(tested) != len(printed.Names) {
				t.Errorf("%d of the %d cases were read back", len(tested), len(printed.Names))
			}
			planned := suiteOf(t, s, files["calls"])
			for existing, wantNew := range map[string]int{text: 0, strings.ReplaceAll(text, "t.Run(", "t.Skip("): len(printed.Names)} {
				again, err := s.Module.Print(lang.TestFile{Path: s.Source.TestPath, Text: existing}, planned)
				if err != nil || len(again.Names) != wantNew {
					t.Errorf("printing again gave %d new cases and %v, want %d", len(again.Names), err, wantNew)
				}
			}
			if name == "plain" {
				testkit.Write(t, dir, map[string]string{"text_test.go": text})
				if err := os.Remove(filepath.Join(dir, "other_test.go")); err != nil {
					t.Fatal(err)
				}
				mustPass(t, dir)
			}
		})
	}
}

func TestOnlyVendoredPackagesAreImported(t *testing.T) {
	t.Parallel()
	const assert = "github.com/stretchr/testify/assert"
	files := archive(t, "printing")
	files["go.mod"] = "module example.test/sample\n\ngo 1.24\n\nrequire github.com/stretchr/testify v1.0.0\n"
	files["vendor/modules.txt"] = "# github.com/stretchr/testify v1.0.0\n## explicit\n" + assert + "\n"
	files["vendor/"+assert+"/assert.go"] = "package assert\n"
	files["other_test.go"] = fmt.Sprintf("package sample\n\nimport _ %q\n", assert)
	files["text.go"] += "\nfunc Bump(assert []int) int {\n\tassert[0]++\n\treturn assert[0]\n}\n"
	s := open(t, testkit.Dir(t, files), "text.go")
	printed, err := s.Module.Print(lang.TestFile{Path: s.Source.TestPath}, suiteOf(t, s, files["calls"]+"Bump([]int{1})\n"))
	if err != nil {
		t.Fatal(err)
	}
	text := printed.Inserts[0].Text
	if strings.Contains(text, "require.") || !strings.Contains(text, "assert.Equal(") {
		t.Errorf("the tests should use assert and not require:\n%s", text)
	}
	if strings.Contains(text, "assert := ") || !strings.Contains(text, ":= []int{1}") {
		t.Errorf("the slice should have a variable that does not hide the package:\n%s", text)
	}
}

func TestReading(t *testing.T) {
	t.Parallel()
	s := open(t, module(t, "1.24", archive(t, "printing")), "text.go")
	for _, text := range []string{`Clamp(11, -2, 10)`, `Echo("a\n")`, `Measure("x", 90 * time.Second)`, `Reverse([]byte("ab"))`, `Root(math.Inf(1))`} {
		if p, err := s.Module.ParseCall(text); err != nil || s.Module.CallText(p) != text {
			t.Errorf("ParseCall(%s) gave %+v, %v", text, p, err)
		}
	}
	for _, text := range []string{`42`, `"a"`, `[]string{"a"}`, `Length{Amount: 2.5, Unit: Foot}`, `ErrNegative`, `2.5, nil`} {
		if v, err := s.Module.ParseValue(text); err != nil || s.Module.Literal(v) != text {
			t.Errorf("ParseValue(%s) gave %+v, %v", text, v, err)
		}
	}
	for _, text := range []string{"", "Clamp(1)", "Clamp(x, 1, 2)", "Unknown(1)", "Clamp(1, 2,"} {
		if _, err := s.Module.ParseCall(text); err == nil {
			t.Errorf("ParseCall(%q) succeeded", text)
		}
	}

	const text = `package sample

func TestClamp(t *testing.T) {
	for _, c := range []struct{ n, want int }{{11, 10}, {-3, 0}} {
		if got := Clamp(c.n, 0, 10); got != c.want {
			t.Error(got)
		}
	}
	t.Run("in range", func(t *testing.T) { assert.Equal(t, 4, Clamp(4, 0, 10)) })
}

func TestWithoutAssertions(t *testing.T) { Clamp(1, 2, 3) }
`
	var got []string
	for _, c := range s.Module.Tested(lang.TestFile{Path: "text_test.go", Text: text}) {
		got = append(got, c.Test+": "+s.Module.CallText(c.Plan)+" is "+text[c.WantStart:c.WantEnd])
	}
	want := []string{"TestClamp: Clamp(11, 0, 10) is 10", "TestClamp: Clamp(-3, 0, 10) is 0", "TestClamp/in_range: Clamp(4, 0, 10) is 4"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("Tested gave %q, want %q", got, want)
	}
}
