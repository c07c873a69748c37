package golang_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

const double = `
func Double(n int) int {
	if n > 100 {
		return 200
	}
	return 2 * n
}
`

func TestOldVendoredCommand(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{
		"go.mod":                                 "module example.test/sample\n\ngo 1.16\n\nrequire example.test/library v1.0.0\n",
		"vendor/modules.txt":                     "# example.test/library v1.0.0\n## explicit\nexample.test/library\n",
		"vendor/example.test/library/library.go": "package library\n\ntype Point struct{ X, Y int }\n",
		"main.go": `package main

import "example.test/library"

func main() { panic("main must not run") }

func shift(p library.Point, by *int) interface{} {
	if p.X > 3 {
		return p.Y + *by
	}
	return p
}
`})
	mustCover(t, generate(t, dir, "main.go"), nil)
	mustPass(t, dir)
}

func TestWorkspaceWithInternalPackage(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{
		"go.work":        "go 1.24\n\nuse (\n\t./app\n\t./units\n)\n",
		"units/go.mod":   "module example.test/units\n\ngo 1.20\n",
		"units/units.go": "package units\n\nimport \"time\"\n\nconst Day = 24 * time.Hour\n" + double,
		"app/go.mod":     "module example.test/app\n\ngo 1.24\n",
		"app/internal/size/size.go": `package size

import "example.test/units"

func Quadruple(n int) int { return units.Double(units.Double(n)) }
`})
	mustCover(t, generate(t, dir, "app/internal/size/size.go"), nil)
	mustPass(t, filepath.Join(dir, "app/internal/size"))
}

func TestAModuleThatTheWorkspaceAboveItLeavesOut(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{
		"go.work":        "go 1.24\n\nuse ./app\n",
		"app/go.mod":     "module example.test/app\n\ngo 1.24\n",
		"units/go.mod":   "module example.test/units\n\ngo 1.20\n",
		"units/units.go": "package units\n" + double,
	})
	mustCover(t, generate(t, dir, "units/units.go"), nil)
}

func TestAWorkspacesChecksumsAreLeftAsTheyAre(t *testing.T) {
	const dep = "module example.test/dep\n\ngo 1.20\n"
	proxy := testkit.Dir(t, map[string]string{"example.test/dep/@v/v1.0.0.mod": dep, "example.test/dep/@v/v1.0.0.info": `{"Version": "v1.0.0"}`})
	for name, value := range map[string]string{"GOPROXY": "file://" + proxy, "GOSUMDB": "off", "GOFLAGS": "-modcacherw", "GOMODCACHE": t.TempDir()} {
		t.Setenv(name, value)
	}
	dir := testkit.Dir(t, map[string]string{
		"go.work":        "go 1.24\n\nuse ./app\n\nreplace example.test/units => ./units\n",
		"units/go.mod":   "module example.test/units\n\ngo 1.20\n",
		"units/units.go": "package units\n" + double,
		"app/go.mod":     "module example.test/app\n\ngo 1.24\n\nrequire (\n\texample.test/dep v1.0.0\n\texample.test/units v1.0.0\n)\n",
		"app/size.go":    "package app\n\nimport \"example.test/units\"\n\nfunc Quadruple(n int) int { return units.Double(units.Double(n)) }\n",
	})
	mustCover(t, generate(t, dir, "app/size.go"), nil)
	if _, err := os.Stat(filepath.Join(dir, "go.work.sum")); err == nil {
		t.Error("go.work.sum was written")
	}
}

func TestATableThatTheCodeAddsToIsRestored(t *testing.T) {
	for _, version := range []string{"1.16", "1.24"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dir := module(t, version, map[string]string{
				"units.go": `package sample

var (
	factors = map[string]int{"mm": 1, "cm": 10, "dm": 100, "m": 1000}
	names   = []string{"mm", "cm", "dm", "m"}
)

func Define(name string, factor int) int {
	factors[name] = factor
	names = append(names, name)
	return len(factors) + len(names)
}

func Factor(name string) int { return factors[name] }
`,
				"z_test.go": "package sample\n\nimport \"testing\"\n\nfunc TestTables(t *testing.T) {\n" +
					"\tif len(factors) != 4 || len(names) != 4 {\n\t\tt.Error(factors, names)\n\t}\n}\n",
			})
			result := generate(t, dir, "units.go")
			mustCover(t, result, nil)
			if _, reads, _ := strings.Cut(result.Tests[0].Content, "func TestFactor"); reads == "" || strings.Contains(reads, "Cleanup") {
				t.Errorf("a test that only reads the table saves it:\n%s", result.Tests[0].Content)
			}
			mustPass(t, dir)
		})
	}
}

func TestAFakeThatNoInputCallsIsNoAssertion(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"hooks.go": `package sample

var atExit func()

func OnExit(hook func()) { atExit = hook }

func RunIf(ready bool, hook func()) {
	if ready {
		hook()
	}
}
`})
	mustCover(t, generate(t, dir, "hooks.go"), map[string]string{"OnExit": "no result or effect"})
}

func TestNoTestIsAddedThatFailsAfterTheFilesOwn(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{
		"units.go": `package sample

var (
	factors = map[string]int{"mm": 1, "cm": 10, "dm": 100, "m": 1000}
	extra   int
)

func Define(name string) { factors[name], extra = 1, extra+1 }

func Count(spare bool) int {
	if spare {
		return extra
	}
	return len(factors) + extra
}
`,
		"units_test.go": "package sample\n\nimport (\n\t\"net/http/httptest\"\n\t\"testing\"\n)\n\nfunc TestDefine(t *testing.T) {\n" +
			"\thttptest.NewServer(nil).Close()\n" +
			"\tif Define(\"km\"); factors[\"km\"] != 1 {\n\t\tt.Error(factors)\n\t}\n}\n",
	})
	if result := generate(t, dir, "units.go"); len(result.Tests) == 0 {
		t.Fatalf("no test was added: %+v", result.Targets)
	}
	if output, ok := goCommand(dir, "test"); !ok {
		t.Errorf("go test did not pass:\n%s", output)
	}
}

func TestNamesStayApart(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{
		"names.go": `package sample

type A struct{ N int }
type B struct{ N int }

var got, want, tests, tt, t, err, reflect, testing int

func Parse(n int) []int { return []int{n} }
func parse(n int) int { return -n }
func (a A) Parse(name int) int { return a.N + name }
func (b B) Parse(want int) (int, error) { return b.N - want, nil }
`,
		"other_test.go": "package sample\n\nimport gotest \"testing\"\n\nfunc TestParse(*gotest.T) {}\n",
	})
	result := generate(t, dir, "names.go")
	mustCover(t, result, nil)
	mustContain(t, result.Tests[0].Content, "func TestParse_EdgeCases(", "func Test_parse(", "func TestA_Parse(", "func TestB_Parse(")
	for _, name := range []string{"got", "want", "tests", "tt", "err"} {
		if strings.Contains(result.Tests[0].Content, "\t"+name+" :=") || strings.Contains(result.Tests[0].Content, " "+name+" :=") {
			t.Errorf("a variable hides the package's %s:\n%s", name, result.Tests[0].Content)
		}
	}
	mustPass(t, dir)
}

func TestUnexportedFunctionIsTestedWhenNamed(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"sample.go": "package sample\n\nfunc Half(n int) int { return half(n) }\n\nfunc half(n int) int { return n / 2 }\n"})
	for symbol, want := range map[string]string{"": "Half", "half": "half"} {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "sample.go", Symbol: symbol}}})
		if err != nil || len(result.Targets) != 1 || result.Targets[0].Symbol != want || result.Targets[0].Tests == 0 {
			t.Errorf("for the symbol %q got %+v, %v, want tests of %s alone", symbol, result, err, want)
		}
	}
}

func TestFilesOfOnePackageShareDeclarations(t *testing.T) {
	t.Parallel()
	body := "(n int) int {\n\tif n < 0 {\n\t\tpanic(\"negative\")\n\t}\n\treturn n\n}\n"
	dir := module(t, "1.24", map[string]string{"a.go": "package sample\n\nfunc A" + body, "b.go": "package sample\n\nfunc B" + body})
	mustCover(t, generate(t, dir, "."), nil)
	mustPass(t, dir)
}

func TestExistingFileOnlyGainsText(t *testing.T) {
	t.Parallel()
	const head = "// Copyright notice.\n\n//go:build !plan9\n\npackage sample_test\n\nimport (\n\t\"os\"\n"
	const tail = "\n// TestMain is the project's own.\nfunc TestMain(m *check.M) { os.Exit(m.Run()) }\n"
	dir := module(t, "1.24", map[string]string{
		"sample.go":      "package sample\n" + double + "\nfunc Pair(n int) []int { return []int{n, n} }\n\nfunc hidden() int { return 1 }\n",
		"sample_test.go": head + "\tcheck \"testing\"\n)\n" + tail,
	})
	result := generate(t, dir, "sample.go")
	mustCover(t, result, nil)
	mustContain(t, result.Tests[0].Content, head+"\t\"reflect\"\n\tcheck \"testing\"\n\n\t\"example.test/sample\"\n)\n"+tail, "sample.Double(", "*check.T")
	mustPass(t, dir)
	mustAddNothing(t, dir, "sample.go")
}

func TestUnsavedTextIsWhatRuns(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"sample.go": "package sample\n\nfunc Saved("})
	result, err := generator.Generate(t.Context(), generator.Request{
		Dir: dir, Targets: []generator.Target{{Path: "sample.go"}},
		Overlay: map[string][]byte{filepath.Join(dir, "sample.go"): []byte("package sample\n" + double)},
	})
	if err != nil {
		t.Fatal(err)
	}
	mustCover(t, result, nil)
}

func TestBadInputNamesItsCause(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		source string
		want   []string
	}{
		"syntax error":   {"package sample\n\nfunc F( {\n", []string{"sample.go:3", "syntax error"}},
		"type error":     {"package sample\n\nfunc F() int { return \"\" }\n", []string{"sample.go:3", "does not build"}},
		"missing import": {"package sample\n\nimport _ \"example.test/sample/gone\"\n" + double, []string{"example.test/sample/gone"}},
		"excluded":       {"//go:build special\n\npackage sample\n" + double, []string{"build constraints", "-tags"}},
		"panic on load":  {"package sample\n\nfunc init() { panic(\"no config\") }\n" + double, []string{"while it loads", "no config"}},
		"effect on load": {"package sample\n\nimport \"os\"\n\nvar _ = os.Mkdir(\"cache\", 0o700)\n" + double, []string{"os.Mkdir", "while it loads"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			dir := module(t, "1.24", map[string]string{"sample.go": tt.source})
			_, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "sample.go"}}})
			if err == nil {
				t.Fatal("there was no error")
			}
			mustContain(t, err.Error(), tt.want...)
		})
	}
}

func TestAStructOfAnotherModuleIsWrittenOut(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{
		"go.mod":     "module example.test/app\n\ngo 1.24\n\nrequire example.test/cli v0.0.0\n\nreplace example.test/cli => ./cli\n",
		"cli/go.mod": "module example.test/cli\n\ngo 1.24\n",
		"cli/cli.go": "package cli\n\ntype Command struct {\n\tUse    string\n\tparent *Command\n}\n",
		"app.go": `package app

import (
	"io"
	"os"

	"example.test/cli"
)

func Title(c *cli.Command) string { return "usage: " + c.Use }

func Reads(r io.Reader) bool { return r != os.Stdin }
`})
	mustCover(t, generate(t, dir, "app.go"), nil)
	mustPass(t, dir)
}
