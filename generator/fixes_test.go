package generator_test

import (
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// fixed is a file with some bugs, and the edits that mend them. No branch of either version leads to their inputs.
type fixed struct {
	framework, file, source string
	// edits alternate old and new text.
	edits []string
	// shown gives, for each mended function, a part of the call that shows its bug.
	shown map[string]string
	// refactored is edited too, and has the same results.
	refactored string
	// call and expect name constants and constructors, and are true of the mended file. untrue is not.
	call, expect, untrue string
}

var fixes = []fixed{
	{
		framework: "pytest", file: "num.py",
		source: `SKIP: object = object()
STEP = 2 + 3
START = 10


class Span:
    def __init__(self, low: int, high: int) -> None:
        self.low = low
        self.high = high


def to_int(text: str, errors: object | None = None) -> int | None:
    try:
        return int(float(text))
    except ValueError:
        if errors is SKIP:
            return None
        raise


def widen(span: Span, by: int) -> Span:
    return Span(span.low, span.high + by)
`,
		edits: []string{"except ValueError", "except (ValueError, OverflowError)", "span.high + by", "by + span.high"},
		shown: map[string]string{"to_int": "errors=SKIP"}, refactored: "widen",
		call: "widen(Span(1, START), STEP)", expect: "Span(1, 15)", untrue: "Span(1, START)",
	},
	{
		framework: "bun", file: "fix.ts",
		source: `export const STEPS = { small: 5 };
const START = 10;

export class Span {
  constructor(public low: number, public high: number) {}
}
export async function settle(v: unknown): Promise<unknown> {
  if (v instanceof Promise) return await v;
  if (Array.isArray(v)) return Promise.all(v.map(settle));
  return v;
}
export function shared(a: Record<string, number>, b: Record<string, number>): string[] {
  return Object.keys(a).filter((k) => b.hasOwnProperty(k));
}
export function widen(span: Span, by: number): Span {
  return new Span(span.low, span.high + by);
}
`,
		edits: []string{
			"return await v", "return settle(await v)", "b.hasOwnProperty(k)", "Object.prototype.hasOwnProperty.call(b, k)",
			"span.high + by", "by + span.high",
		},
		shown: map[string]string{"settle": "Promise.resolve", "shared": "hasOwnProperty"}, refactored: "widen",
		call: "widen(new Span(1, START), STEPS.small)", expect: "new Span(1, 15)", untrue: "new Span(1, START)",
	},
	{
		framework: "go", file: "span.go",
		source: `package shop

import "strings"

const Step = 5

var Unit = Span{Low: 1, High: 10}

type Span struct{ Low, High int }

func NewSpan(low, high int) Span { return Span{low, high} }

func Widen(span Span, by int) Span { return Span{span.Low, span.High + by} }

func Plain(text string) string { return strings.NewReplacer("&amp;", "&").Replace(text) }
`,
		edits: []string{`"&amp;", "&"`, `"&amp;", "&", "&hellip;", "..."`, "span.High + by", "by + span.High"},
		shown: map[string]string{"Plain": "&hellip;"}, refactored: "Widen",
		call: "Widen(Unit, Step)", expect: "NewSpan(1, 15)",
	},
}

func eachFix(t *testing.T, test func(fixed, checkout)) {
	t.Parallel()
	for _, f := range fixes {
		t.Run(f.framework, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, f.framework, map[string]string{f.file: f.source})
			test(f, checkout{shipping{framework: f.framework, file: f.file}, t, dir})
		})
	}
}

func TestAFixGetsOnlyTheTestsThatShowIt(t *testing.T) {
	eachFix(t, func(f fixed, c checkout) {
		testkit.Commit(c.t, c.dir)
		testkit.Write(c.t, c.dir, map[string]string{f.file: strings.NewReplacer(f.edits...).Replace(f.source)})
		targets := []generator.Target{{Path: f.file, Symbol: f.refactored}}
		for symbol := range f.shown {
			targets = append(targets, generator.Target{Path: f.file, Symbol: symbol})
		}
		result := c.gen(generator.Request{Targets: targets, Kinds: []string{generator.Regression}})
		for symbol, part := range f.shown {
			if !slices.ContainsFunc(result.Differences, func(d generator.Difference) bool { return d.Symbol == symbol && strings.Contains(d.Call, part) }) {
				c.t.Errorf("no difference in %s has %s: %+v", symbol, part, result.Differences)
			}
		}
		for _, target := range result.Targets {
			same := target.Symbol == f.refactored
			if target.NoDifference != same || (target.Tests == 0) != same || (target.Skipped != nil) != same {
				c.t.Errorf("got %+v", target)
			}
		}
		if len(result.Targets) != len(targets) || result.Summary.TestsGenerated != len(result.Differences) {
			c.t.Errorf("want one test for each difference, got %+v", result)
		}
		testkit.Write(c.t, c.dir, map[string]string{f.file: f.source})
		c.wantSuite(false)
	})
}

func TestARegressionRequestWhoseBaseDoesNotLoadClaimsNothing(t *testing.T) {
	t.Parallel()
	const source = "export const twice = (n: number) => 2 * n;\n"
	dir := testkit.Project(t, "bun", map[string]string{"a.ts": strings.Replace(source, "2", "3", 1) + `throw new Error("not ready");`})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"a.ts": source})
	result, err := generator.Generate(t.Context(), generator.Request{
		Dir: dir, Targets: []generator.Target{{Path: "a.ts", Symbol: "twice"}}, Kinds: []string{generator.Regression},
	})
	if err != nil || len(result.Tests) > 0 || len(result.Targets) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if target := result.Targets[0]; target.NoDifference || target.Skipped == nil || !strings.Contains(*target.Skipped, "does not load") {
		t.Errorf("got %+v", target)
	}
}

func TestAGivenCallTakesConstantsAndConstructors(t *testing.T) {
	eachFix(t, func(f fixed, c checkout) {
		for expect, failing := range map[string]int{f.expect: 0, f.untrue: 1} {
			if expect == "" {
				continue
			}
			result, err := generator.Generate(c.t.Context(), generator.Request{Dir: c.dir, Targets: []generator.Target{{Path: f.file}}, Call: f.call, Expect: expect})
			if err != nil || result.Summary.TestsGenerated != 1 || len(result.Failing) != failing {
				c.t.Errorf("expecting %s: got %+v, %v; want one test, and %d red", expect, result, err, failing)
			}
		}
	})
}

func TestGivenCallsWithOneResultGetATestEach(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"num.py": "def to_int(text: str, strict: bool = True) -> int | None:\n    return int(text) if strict or text.isdigit() else None\n",
	})
	for i, call := range []string{`to_int("1.5", strict=False)`, `to_int("inf", strict=False)`, `to_int("nan", strict=False)`, `to_int("nan", strict=False)`} {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "num.py"}}, Call: call, Expect: "None"})
		if err != nil {
			t.Fatal(err)
		}
		if want := []int{1, 1, 1, 0}[i]; result.Summary.TestsGenerated != want {
			t.Fatalf("call %d: want %d new tests, got %s", i+1, want, asJSON(result))
		}
		for _, file := range result.Tests {
			testkit.Write(t, dir, map[string]string{file.Path: file.Content})
		}
	}
}
