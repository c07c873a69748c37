package printer_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/js/adapters"
	printer "assay/internal/engine/js/print"
	"assay/internal/engine/js/types/calls"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const sample = `export function scale(n: number) { return n; }
export async function load(path: string, done: (text: string) => void) {}
`

type bench struct {
	*printer.Printer
	blank *source.File
	suite plan.Suite
}

func parse(t testing.TB, path, text string) *source.File {
	t.Helper()
	file, err := source.Parse(t.Context(), path, text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func newBench(t *testing.T, framework string) bench {
	t.Helper()
	path := filepath.Join(testkit.Project(t, framework, map[string]string{"src/sample.ts": sample}), "src/sample.ts")
	p, err := project.Locate(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, c, resolver := parse(t, path, sample), catalog.New(), resolve.New().JavaScript
	types := typing.NewResolver(t.Context(), source.NewProgram(t.Context(), nil, resolver), file, c)
	target := func(name string) *plan.Target {
		b := catalog.Binding{File: path, Export: name, Local: name}
		return &plan.Target{Symbol: name, Callable: types.Function(name, b, source.Decl{File: file, Node: file.Values[name]})}
	}
	for _, id := range []string{"global:fetch", "env:API_KEY", catalog.Clock} {
		c.Dependencies[id] = types.Dependency(id)
	}
	return bench{
		Printer: &printer.Printer{Project: p, Framework: adapters.For(p, file, ""), Catalog: c, Source: file, Resolver: resolve.New()},
		blank:   parse(t, p.TestPath(path, project.Unit), ""),
		suite:   plan.Suite{Groups: []plan.Group{{Target: target("scale"), Cases: scaleCases()}, {Target: target("load"), Cases: loadCases()}}},
	}
}

func scaleCase(title string, n plan.Value, kind plan.CheckKind, want plan.Value) *plan.Case {
	outcome, condition, _ := strings.Cut(title, " ")
	return &plan.Case{
		Outcome: outcome, Condition: condition, Checks: []plan.Check{{Kind: kind, Want: want}},
		Plan: plan.Plan{Steps: []plan.Step{{Call: "scale", Args: []plan.Value{n}}}},
	}
}

func scaleCases() []*plan.Case {
	many := plan.Value{Kind: plan.List}
	for i := range 30 {
		many.Items = append(many.Items, plan.Integer(int64(i*37)))
	}
	record := plan.Value{Kind: plan.Record, Fields: []plan.Field{
		{Name: "id", Value: plan.Value{Kind: plan.Opaque}}, {Name: "steps", Value: many}, {Name: "label", Value: plan.Str(`it's "big"`)},
	}}
	return []*plan.Case{
		scaleCase("returns 2 for 1", plan.Integer(1), plan.Returns, plan.Integer(2)),
		scaleCase("returns 0 when n is zero", plan.Integer(0), plan.Returns, plan.Integer(0)),
		scaleCase("returns 1.5 for 0.75", plan.Number(0.75), plan.Returns, plan.Number(1.5)),
		scaleCase("returns 100% of $n when n is large", plan.Integer(900), plan.Returns, record),
		scaleCase("throws when n is negative", plan.Integer(-1), plan.Throws, plan.Value{Kind: plan.Error, Name: "RangeError", Text: "n is negative"}),
	}
}

func loadCases() []*plan.Case {
	offline := plan.Value{Kind: plan.Throw, Items: []plan.Value{{Kind: plan.Error, Name: "TypeError", Text: "fetch failed"}}}
	return []*plan.Case{{
		Outcome: "calls done", Condition: "when fetch fails", Awaited: []bool{true},
		Plan: plan.Plan{
			Steps: []plan.Step{{Call: "load", Args: []plan.Value{plan.Str("/a"), {Kind: plan.Func, Text: "done"}}}},
			Mocks: []plan.Field{
				{Name: "global:fetch", Value: plan.Value{Kind: plan.Func, Name: "async", Text: "fetch", Items: []plan.Value{offline}}},
				{Name: "env:API_KEY", Value: plan.Str("test-key")},
				{Name: catalog.Clock, Value: plan.Value{Kind: plan.Time, Text: "2024-03-15T10:30:00Z"}},
			},
		},
		Checks: []plan.Check{
			{Kind: plan.Called, Name: "done", Calls: []plan.Call{{Args: []plan.Value{plan.Str("")}}}},
			{Kind: plan.Called, Name: "fetch", Calls: []plan.Call{{Args: []plan.Value{plan.Str("https://example.test/a")}}}},
		},
	}}
}

func (b bench) text() string {
	var text strings.Builder
	for _, insert := range b.Print(b.blank, nil, b.suite).Inserts {
		text.WriteString(insert.Text)
	}
	return text.String()
}

func TestEachFrameworkHasItsOwnIdiom(t *testing.T) {
	for _, framework := range []string{"vitest", "jest", "bun", "mocha", "node"} {
		t.Run(framework, func(t *testing.T) {
			b := newBench(t, framework)
			got, golden := b.text(), framework+".ts"
			if *update {
				testkit.Write(t, "testdata", map[string]string{golden: got})
			}
			if got != testkit.Read(t, "testdata", golden) {
				t.Errorf("the text differs from testdata/%s (run with -update if that is meant):\n%s", golden, got)
			}
			again := b.Print(parse(t, b.blank.Path, got), tested.Read(t.Context(), lang.TestFile{Path: b.blank.Path, Text: got}), b.suite)
			if len(again.Inserts) > 0 || len(again.Present) != 6 {
				t.Errorf("printing again found %d tests and added %+v", len(again.Present), again.Inserts)
			}
		})
	}
}

func TestPrettierWouldChangeNothing(t *testing.T) {
	goldens, err := filepath.Glob("testdata/*.ts")
	if err != nil || len(goldens) == 0 {
		t.Fatal("no golden files", err)
	}
	prettier := exec.CommandContext(t.Context(), testkit.Tool(t, "prettier"), slices.Concat([]string{"--check", "--no-config", "--no-editorconfig"}, goldens)...)
	if output, err := prettier.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestPrintedCallsAreReadBackWithTheirExpectedValues(t *testing.T) {
	for _, framework := range []string{"vitest", "node"} {
		b := newBench(t, framework)
		text := b.text()
		reader := calls.Reader{Catalog: b.Catalog, Source: b.Source, Resolve: b.Resolver.JavaScript}
		unit := &plan.Unit{Targets: []*plan.Target{b.suite.Groups[0].Target}, Callables: b.Catalog.Callables}
		var got []string
		for _, call := range reader.Tested(t.Context(), unit, parse(t, b.blank.Path, text), tested.Read(t.Context(), lang.TestFile{Path: b.blank.Path, Text: text})) {
			got = append(got, call.Test+": "+b.CallText(call.Plan)+" "+text[call.WantStart:call.WantEnd])
		}
		want := []string{
			"scale > returns 2 for 1: scale(1) 2", "scale > returns 0 when n is zero: scale(0) 0", "scale > returns 1.5 for 0.75: scale(0.75) 1.5",
			"scale > returns 100% of $n when n is large: scale(900) ", "scale > throws when n is negative: scale(-1) ",
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", framework, got, want)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	b := newBench(t, "vitest")
	awkward := rapid.SampledFrom([]rune("a\"'`\\${}\n\r\t\x00\u2028\u0301é😀*/"))
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringOfN(awkward, 0, 15, -1).Draw(r, "text")
		literal := b.Literal(plan.Str(text))
		file := parse(t, "literal.js", "("+literal+")")
		if got, ok := source.Literal(file.Root.First().First()); !ok || got.Text != text || strings.ContainsAny(literal, "\n\r\u2028") {
			r.Fatalf("%q was written as %s and read as %q", text, literal, got.Text)
		}
	})
}

func TestCallsOnOneObjectShareIt(t *testing.T) {
	b := newBench(t, "vitest")
	till := catalog.Call{Binding: catalog.Binding{File: b.Source.Path, Export: "Till", Local: "Till"}}
	b.Catalog.Callables["Till"] = &plan.Callable{ID: "Till", Name: "Till", Form: plan.Constructor, Detail: till}
	b.Catalog.Callables["add"] = &plan.Callable{ID: "add", Name: "add", Form: plan.Method}
	b.Catalog.Callables["state"] = &plan.Callable{ID: "state", Name: "state", Form: plan.Method}
	made := plan.Value{Kind: plan.Var, Text: "0"}
	steps := []plan.Step{{Call: "Till"}, {Call: "add", Receiver: &made}, {Call: "state", Receiver: &made}}
	for focus, want := range []string{"new Till()", "new Till().add()", "const till = new Till(); till.add(); till.state()"} {
		if got := b.CallText(plan.Plan{Steps: steps, Focus: focus}); got != want {
			t.Errorf("up to step %d: got %q, want %q", focus, got, want)
		}
	}
}
