package golang

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	printer "assay/internal/engine/golang/print"
	"assay/internal/engine/golang/rewrite"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/types/reader"
	"assay/internal/engine/inputs"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/testkit"
)

// available makes these packages' export data available to a fuzzed source.
const available = `package sample

import (
	_ "bytes"
	_ "context"
	_ "errors"
	_ "fmt"
	_ "io"
	_ "log"
	_ "net/http"
	_ "os/exec"
	_ "sync/atomic"
)
`

// reloader returns a function that makes a program of a source text, without the
// go command. That gives nil for a text which does not type-check.
func reloader(f *testing.F) func(source string) *load.Program {
	dir := testkit.Dir(f, map[string]string{"go.mod": "module example.test/sample\n\ngo 1.25\n", "sample.go": available})
	path := filepath.Join(dir, "sample.go")
	base, err := load.Load(f.Context(), path, load.Config{Env: os.Environ()})
	if err != nil {
		f.Fatal(err)
	}
	return func(source string) *load.Program {
		base.Overlay[path] = []byte(source)
		pkg, err := base.Check(base.Main.Meta)
		if err != nil || len(pkg.Files[0].Syntax.Decls) == 0 || strings.Contains(source, `"C"`) {
			return nil
		}
		program := *base
		program.Main, program.File, program.Local = pkg, pkg.Files[0], []*load.Package{pkg}
		return &program
	}
}

// readAll takes a program through all that Open does but the build, and prints a test of each target.
func readAll(t *testing.T, program *load.Program, tests load.Tests) *module {
	t.Helper()
	analysis := effects.New(program)
	m := model.New(program, analysis, model.Options{})
	if m.Faults != nil {
		t.Fatal(m.Faults)
	}
	options := rewrite.Options{Probe: "probe", Effects: analysis, Fields: m.TrackedFields, Variables: m.TrackedVariables}
	options.Reads, options.Acts = m.Places()
	rewritten := rewrite.Program(program, options)
	texts := m.WatchFiles("worker")
	texts["registry.go"], texts["source.go"] = m.Registry("worker", true), rewritten.Files[program.File.Path]
	for name, text := range texts {
		if _, err := parser.ParseFile(token.NewFileSet(), name, text, 0); err != nil && text != nil {
			t.Fatal(err)
		}
	}
	read := &module{Printer: printer.New(m, tests), Reader: reader.New(m), unit: unitOf(m, rewritten)}
	read.unit.Examples = read.Examples(tests.Files, "")
	library := inputs.NewLibrary(read.unit)
	for _, target := range m.Targets {
		if strings.Contains(target.Skip, "internal error") {
			t.Fatal(target.Skip)
		}
		if target.Skip != "" {
			continue
		}
		if call, blocker := library.Source(1, target.Symbol).Plain(target.Callable); blocker == nil {
			read.CallText(call)
			printNilCheck(t, read, target, call)
		}
	}
	return read
}

func printNilCheck(t *testing.T, read *module, target *plan.Target, call plan.Plan) {
	t.Helper()
	c := &plan.Case{Plan: call, Outcome: "returns", Condition: "for plain values"}
	if results := model.CallOf(target.Callable).Results; len(results) == 1 {
		c.Checks = []plan.Check{{Kind: plan.Returns, Step: call.Focus, Want: plan.Value{Kind: plan.Null}}}
	}
	suite := plan.Suite{Groups: []plan.Group{{Target: target, Cases: []*plan.Case{c}}}}
	if _, err := read.Print(lang.TestFile{Path: "sample_test.go"}, suite); err != nil {
		t.Fatalf("%s: %v", read.CallText(call), err)
	}
}

// sourcesIn returns the Go files of some archives in testdata.
func sourcesIn(f *testing.F, archives ...string) []string {
	var sources []string
	for _, archive := range archives {
		for name, text := range testkit.Txtar(f, testkit.Read(f, "testdata", archive+".txtar")) {
			if strings.HasSuffix(name, ".go") {
				sources = append(sources, text)
			}
		}
	}
	return sources
}

func FuzzSource(f *testing.F) {
	for _, source := range sourcesIn(f, "functions", "objects", "semantics", "service", "types", "races", "world") {
		f.Add(source)
	}
	f.Add("package sample\ntype Type int\ntype Setter interface{ Set(Type) }\nfunc Apply(s Setter) { s.Set(1) }")
	reload := reloader(f)
	f.Fuzz(func(t *testing.T, source string) {
		if program := reload(source); program != nil {
			readAll(t, program, load.Tests{})
		}
	})
}

// typeForms are the ways to write a type. Each % stands for another.
var typeForms = []string{
	"A", "B", "C", "int", "string", "error", "any", "[]%", "*%", "map[string]%", "[2]%", "chan %", "G[%]", "func(%) %", "func(...%)",
	"struct{ X %; y % }", "interface{ M(%) % }", "func(func(%) bool)", "interface{ M() (%, error) }", "struct{ *A }",
}

// FuzzTypes declares types that refer to each other. Each byte chooses a form.
func FuzzTypes(f *testing.F) {
	f.Add([]byte{7, 0, 8, 1, 13, 2, 2, 12, 0})
	f.Add([]byte{15, 8, 1, 7, 2, 16, 0, 1, 9, 12, 2, 11, 1})
	reload := reloader(f)
	f.Fuzz(func(t *testing.T, choices []byte) {
		var next func() string
		next = func() string {
			if len(choices) == 0 {
				return "int"
			}
			parts := strings.Split(typeForms[int(choices[0])%len(typeForms)], "%")
			choices = choices[1:]
			text := parts[0]
			for _, part := range parts[1:] {
				text += next() + part
			}
			return text
		}
		const longest = 64
		choices = choices[:min(len(choices), longest)]
		source := fmt.Sprintf("package sample\ntype A %s\ntype B %s\ntype C %s\ntype G[T any] struct{ V T; Next *G[T] }\nvar V %s\n", next(), next(), next(), next())
		source += "func F(a A, b B) A { _ = V; return a }\nfunc H(c C) *C { return &c }\nfunc NewB(c C) (b B) { return }\n"
		if program := reload(source); program != nil {
			readAll(t, program, load.Tests{})
		}
	})
}

func FuzzTests(f *testing.F) {
	for _, name := range []string{"plain", "testify", "cmp"} {
		f.Add(testkit.Read(f, "testdata", name+".golden"))
	}
	f.Add(`Measure("x", 90 * time.Second)`)
	f.Add(`Length{Amount: 2.5, Unit: Foot}`)
	f.Add("package sample\nvar a = a + a\nfunc f() int { return Clamp(f(), f(), f()) }\nfunc TestA(t *testing.T) { Clamp(a, f(), 1) }")
	program := reloader(f)(sourcesIn(f, "printing")[0])
	if program == nil {
		f.Fatal("the source under test does not type-check")
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := readAll(t, program, load.Tests{})
		file := lang.TestFile{Path: "sample_test.go", Text: text}
		for _, call := range read.Tested(file) {
			if call.WantStart > call.WantEnd || call.WantEnd > len(text) {
				t.Errorf("the expected value of %s is at %d to %d, in a text of %d bytes", call.Test, call.WantStart, call.WantEnd, len(text))
			}
		}
		if call, err := read.ParseCall(text); err == nil {
			read.CallText(call)
		}
		if v, err := read.ParseValue(text); err == nil {
			read.Literal(v)
		}
	})
}
