package rewrite_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/testkit"
)

func parse(t *testing.T, text string) *source.File {
	t.Helper()
	file, err := source.Parse(t.Context(), "sample.ts", text)
	if err != nil {
		t.Fatal(err)
	}
	if broken := file.Root.FirstError(); broken != nil {
		t.Fatalf("line %d does not parse", broken.Line)
	}
	return file
}

// run returns what a script prints under Node, with the probes that table needs.
func run(t *testing.T, table *rewrite.Table, script string) string {
	t.Helper()
	probes, err := runtime.Standalone()
	if err != nil {
		t.Fatal(err)
	}
	compiled := api.Transform(script, api.TransformOptions{Loader: api.LoaderTS})
	if len(compiled.Errors) > 0 {
		t.Fatalf("%s: %+v", compiled.Errors[0].Text, compiled.Errors[0].Location)
	}
	node := exec.CommandContext(t.Context(), "node", "-")
	node.Stdin = strings.NewReader(fmt.Sprintf("const $assay = (() => {%s; return new $probes.Probes(%d, %d)})();\n%s",
		probes, len(table.Probes), len(table.Mutants), compiled.Code))
	output, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestTheRewriteKeepsWhatCodeDoes(t *testing.T) {
	file := parse(t, testkit.Read(t, "testdata", "semantics.ts"))
	want := strings.Split(run(t, &rewrite.Table{}, file.Text), "\n")
	if !strings.HasPrefix(want[len(want)-2], "strictness [ true") {
		t.Fatalf("the original did not run to its end: %q", want)
	}
	for name, rewritten := range map[string]func(*rewrite.Table, *source.File) string{"own": (*rewrite.Table).Own, "foreign": (*rewrite.Table).Foreign} {
		var table rewrite.Table
		text := rewritten(&table, file)
		if len(table.Probes) < 100 || (len(table.Mutants) > 0) != (name == "own") {
			t.Fatalf("%s: %d probes and %d mutants", name, len(table.Probes), len(table.Mutants))
		}
		got := strings.Split(run(t, &table, text), "\n")
		for i, line := range want {
			if i >= len(got) || got[i] != line {
				t.Errorf("%s:\n got %s\nwant %s", name, got[min(i, len(got)-1)], line)
			}
		}
	}
}

func TestEachMutantMakesItsOwnChange(t *testing.T) {
	const program = `function f(a, b, s) {
  let n = a + b
  if (a < b && s?.length) { n *= 2 }
  return [n, !a, -b, (s ?? "none").startsWith("no"), /^b/.test(s), true].join()
}`
	var table rewrite.Table
	text := table.Own(parse(t, program))
	output := run(t, &table, text+fmt.Sprintf(`
const attempt = (args) => { try { return f(...args) } catch { return "threw" } }
for (let id = 0; id <= %d; id++) {
  $assay.mutant = id || -1
  console.log([[1, 2, "ab"], [2, 2, "no"], [1, 2, null], [3, 2, ""]].map(attempt).join(" | "))
}`, len(table.Mutants)))
	lines := strings.Split(output, "\n")
	var changes []string
	for i, mutant := range table.Mutants {
		if changes = append(changes, mutant.Change); lines[i+1] == lines[0] {
			t.Errorf("line %d: %q changes nothing", mutant.Line, mutant.Change)
		}
	}
	for _, want := range []string{
		"+ becomes -", "< becomes <=", "&& becomes ||", "?? becomes &&", "?. becomes .", "*= becomes /=", "the ! is dropped",
		"startsWith becomes endsWith", "/^b/ becomes /b/", "the block is emptied", "the condition becomes true", "the string is emptied",
	} {
		if !slices.Contains(changes, want) {
			t.Errorf("no mutant %q among %q", want, changes)
		}
	}
}

func TestAStatementCountsForTheLineOnWhichItStarts(t *testing.T) {
	var table rewrite.Table
	table.Own(parse(t, `function f(a) {
  let unset
  const b =
    a + 1
  // a comment
  if (b) {
    return [
      b,
    ]
  }
}
const g = (a) =>
  a * 2`))
	var lines []int
	for _, probe := range table.Probes {
		lines = append(lines, probe.Lines...)
	}
	if want := []int{4, 6, 7, 13}; !slices.Equal(lines, want) {
		t.Errorf("lines = %v, want %v", lines, want)
	}
}
