package verify_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/js"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/session"
	"assay/internal/engine/testfile"
	"assay/internal/engine/verify"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

const source = `
let total = 0;
export function double(n: number): number { return 2 * n; }
export function negate(n: number): number { return -n; }
export function add(n: number): number { total += n; return total; }
`

const imports = "import { expect, test } from \"bun:test\";\nimport { add } from \"./sums\";\n"

// sample is a project under bun, whose runner starts soonest and runs all files in one process.
type sample struct {
	verify.Request
	t   *testing.T
	dir string
}

func open(t *testing.T, files map[string]string) sample {
	t.Helper()
	t.Parallel()
	dir := testkit.Project(t, "bun", map[string]string{"sums.ts": source})
	testkit.Write(t, dir, files)
	path := filepath.Join(dir, "sums.ts")
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	src := lang.Source{Path: path, Project: p, TestPath: filepath.Join(dir, "sums.test.ts")}
	s, err := session.Open(t.Context(), js.Open, src, session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	file, err := testfile.Load(src.TestPath, src.Read)
	if err != nil {
		t.Fatal(err)
	}
	return sample{verify.Request{Session: s, File: file}, t, dir}
}

// claim returns a case that says what a call returns, true or not.
func (s sample) claim(call string, want int64) *plan.Case {
	s.t.Helper()
	p, err := s.Session.Module.ParseCall(call)
	if err != nil {
		s.t.Fatal(err)
	}
	check := plan.Check{Kind: plan.Returns, Want: plan.Integer(want)}
	return &plan.Case{Plan: p, Checks: []plan.Check{check}, Awaited: []bool{false}, Outcome: "returns " + check.Want.Text, Condition: "for " + call}
}

func (s sample) groups(cases ...*plan.Case) (groups []plan.Group) {
	for _, target := range s.Session.Unit.Targets {
		others := func(c *plan.Case) bool { return c.Plan.Steps[0].Call != target.Callable.ID }
		groups = append(groups, plan.Group{Target: target, Cases: slices.DeleteFunc(slices.Clone(cases), others)})
	}
	return groups
}

// run verifies the cases, and checks that each is either kept or rejected.
func (s sample) run(cases ...*plan.Case) verify.Verified {
	s.t.Helper()
	verified, err := verify.Run(s.t.Context(), s.Request, s.groups(cases...))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, c := range cases {
		if verified.Kept[c] == (verified.Rejected[c] != "") {
			s.t.Errorf("%q is kept: %t, and rejected: %q", c.Title(), verified.Kept[c], verified.Rejected[c])
		}
	}
	return verified
}

func (s sample) wantRejected(verified verify.Verified, c *plan.Case, reason string) {
	s.t.Helper()
	if !strings.Contains(verified.Rejected[c], reason) || strings.Contains(string(verified.Content), c.Title()) {
		s.t.Errorf("%q is rejected as %q, want %q, and the file is:\n%s", c.Title(), verified.Rejected[c], reason, verified.Content)
	}
}

// wantGreen runs the project's whole suite with the file, which must hold the cases.
func (s sample) wantGreen(verified verify.Verified, cases ...*plan.Case) {
	s.t.Helper()
	testkit.Write(s.t, s.dir, map[string]string{"sums.test.ts": string(verified.Content)})
	if output, passed := testkit.RunTests(s.t, s.dir, "bun"); !passed {
		s.t.Errorf("the suite fails:\n%s", output)
	}
	for _, c := range cases {
		if !verified.Kept[c] || !strings.Contains(string(verified.Content), c.Title()) {
			s.t.Errorf("%q is missing (%s) from:\n%s", c.Title(), verified.Rejected[c], verified.Content)
		}
	}
}

func TestOnlyTestsThatPassAreOffered(t *testing.T) {
	s := open(t, nil)
	right, wrong := s.claim("double(2)", 4), s.claim("double(3)", 7)
	verified := s.run(right, wrong)
	s.wantRejected(verified, wrong, "they fail under bun")
	s.wantGreen(verified, right)
	if alone := s.run(wrong); alone.Content != nil {
		t.Errorf("with no test to offer, the file is:\n%s", alone.Content)
	}
}

func TestARedTestIsOfferedOnlyIfItFails(t *testing.T) {
	s := open(t, nil)
	red, notRed, given := s.claim("double(3)", 7), s.claim("double(2)", 4), s.claim("negate(1)", -1)
	s.Expect = map[*plan.Case]verify.Expectation{red: verify.Red, notRed: verify.Red, given: verify.Either}
	verified := s.run(red, notRed, given)
	s.wantRejected(verified, notRed, "do not show the difference")
	if !verified.Kept[red] || !verified.Kept[given] || len(verified.Failing) != 1 || !strings.Contains(verified.Failing[0].Name, red.Title()) {
		t.Errorf("got %+v", verified)
	}
}

func TestAnExistingFileKeepsItsTextAndItsFailures(t *testing.T) {
	old := strings.ReplaceAll("// Mine.\n"+imports+"\ntest('is red already',()=>{expect(add(0)).toBe(1)})\n", "\n", "\r\n")
	s := open(t, map[string]string{"sums.test.ts": old})
	c := s.claim("double(2)", 4)
	verified := s.run(c)
	text := string(verified.Content)
	if !verified.Kept[c] || len(verified.Failing) > 0 || strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Fatalf("got %+v", verified)
	}
	if !strings.HasPrefix(text, "// Mine.\r\n") || !strings.Contains(text, "test('is red already',()=>{expect(add(0)).toBe(1)})\r\n") {
		t.Errorf("the file is now %q", text)
	}
	s.File, _ = testfile.Load(s.File.Path, func(string) ([]byte, error) { return verified.Content, nil })
	if present := s.Present(s.groups(c, s.claim("negate(1)", -1))); !slices.Equal(present, []*plan.Case{c}) {
		t.Errorf("present = %v, want just %q", present, c.Title())
	}
	s.wantRejected(s.run(c), c, "they repeat other tests")
}

func TestATestThatBreaksANeighbourIsRejected(t *testing.T) {
	s := open(t, map[string]string{"total.test.ts": imports + `test("starts at zero", () => { expect(add(0)).toBe(0); });`})
	s.Neighbours = []string{filepath.Join(s.dir, "total.test.ts")}
	harmless, harmful := s.claim("double(2)", 4), s.claim("add(5)", 5)
	verified := s.run(harmless, harmful)
	s.wantRejected(verified, harmful, `they would break "starts at zero" in total.test.ts`)
	s.wantGreen(verified, harmless)
}

// faultyPrinter is a language whose printer goes wrong on any suite with tests of negate.
type faultyPrinter struct {
	lang.Module
	spoil func(*lang.Printed)
}

func (p faultyPrinter) Print(file lang.TestFile, suite plan.Suite) (lang.Printed, error) {
	printed, err := p.Module.Print(file, suite)
	if slices.ContainsFunc(suite.Groups, func(g plan.Group) bool { return g.Target.Symbol == "negate" }) {
		p.spoil(&printed)
	}
	return printed, err
}

func TestOneFunctionThatSpoilsTheFileCostsOnlyItsOwnTests(t *testing.T) {
	for reason, spoil := range map[string]func(*lang.Printed){
		"does not load":        func(printed *lang.Printed) { printed.Inserts[0].Text += "\n)(\n" },
		"could not be printed": func(*lang.Printed) { panic("a bug") },
	} {
		t.Run(reason, func(t *testing.T) {
			s := open(t, nil)
			s.Session.Module = faultyPrinter{s.Session.Module, spoil}
			first, spoiler, last := s.claim("double(2)", 4), s.claim("negate(1)", -1), s.claim("add(0)", 0)
			verified := s.run(first, spoiler, last)
			s.wantRejected(verified, spoiler, reason)
			s.wantGreen(verified, first, last)
		})
	}
}
