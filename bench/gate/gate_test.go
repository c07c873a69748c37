package gate

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"assay/bench/internal/measure"
	"assay/internal/cachedir"
	"assay/internal/testkit"
)

const (
	modules     = 8
	gateCommand = `"$ASSAY" gate`
)

// subject is a project of several modules. In its texts, # is a module's number.
type subject struct {
	framework, suite                       string
	sourceFile, source, testFile, head, it string
}

func javascript(framework, imports, suite string) subject {
	return subject{
		framework, suite,
		"src/m#.js", "export function cost(n) {\n  if (n < 0) {\n    return -1;\n  }\n  return Math.min(n, 1000);\n}\n",
		"src/m#.test.js", "import { expect, test } from \"" + imports + "\";\nimport { cost } from \"./m#.js\";\n",
		"test(\"costs %[1]d\", () => { expect(cost(%[1]d)).toBe(%[1]d); });\n",
	}
}

var subjects = []subject{
	{
		"pytest", `COVERAGE_FILE="$OUT/data" .venv/bin/python -B -m coverage run --branch -m pytest -p no:cacheprovider`,
		"m#.py", "def cost(n):\n    if n < 0:\n        return -1\n    return min(n, 1000)\n",
		"tests/test_m#.py", "from m# import cost\n", "def test_%[1]d():\n    assert cost(%[1]d) == %[1]d\n",
	},
	javascript("vitest", "vitest", `node_modules/.bin/vitest run --coverage --coverage.reportsDirectory="$OUT/coverage"`),
	javascript("bun", "bun:test", "node_modules/.bin/bun test --coverage"),
	{
		"go", `go test -count=1 -coverprofile="$OUT/profile" ./...`,
		"m#/m.go", "package m\n\nfunc Cost(n int) int {\n\tif n < 0 {\n\t\treturn -1\n\t}\n\treturn min(n, 1000)\n}\n",
		"m#/m_test.go", "package m\n\nimport \"testing\"\n", "func Test%[1]d(t *testing.T) {\n\tif Cost(%[1]d) != %[1]d {\n\t\tt.Fail()\n\t}\n}\n",
	},
}

// project is a subject with everything committed.
type project struct {
	subject
	b          *testing.B
	dir, assay string
	files      map[string]string
}

func numbered(text string, i int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(i)) }

func newProject(b *testing.B, s subject, testsEach int) project {
	files := map[string]string{".gitignore": ".venv\nnode_modules\n"}
	for i := range modules {
		files[numbered(s.sourceFile, i)], files[numbered(s.testFile, i)] = s.source, numbered(s.head, i)
		for n := range testsEach {
			files[numbered(s.testFile, i)] += fmt.Sprintf(s.it, n)
		}
	}
	p := project{s, b, testkit.Project(b, s.framework, files), testkit.Assay(b), files}
	p.timed("git init -q && git add -A && git -c user.name=bench -c user.email=bench@example.test commit -qm base")
	return p
}

// timed runs a command with an empty cache of assay's.
func (p project) timed(command string) measure.Cost {
	cmd, out := exec.CommandContext(p.b.Context(), "sh", "-c", command), p.b.TempDir()
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "ASSAY="+p.assay, "OUT="+out, cachedir.Variable+"="+out)
	var output []byte
	cost, err := measure.Time(func() (err error) {
		output, err = cmd.CombinedOutput()
		return err
	})
	if err != nil {
		p.b.Fatalf("%s: %v\n%s", command, err, output)
	}
	return cost
}

// hold fails if the gate takes more than some times the suite, plus some seconds.
func (p project) hold(times, seconds float64) {
	// Both are timed with the compiler's caches warm.
	p.timed(p.suite)
	p.timed(gateCommand)
	var suite, gate []float64
	crowded := false
	for p.b.Loop() {
		alone, whole := p.timed(p.suite), p.timed(gateCommand)
		suite, gate, crowded = append(suite, alone.Wall), append(gate, whole.Wall), crowded || whole.Crowded()
	}
	limit := times*measure.Median(suite) + seconds
	p.b.ReportMetric(0, "ns/op")
	p.b.ReportMetric(measure.Median(suite), "suite-s")
	p.b.ReportMetric(measure.Median(gate), "gate-s")
	p.b.ReportMetric(limit, "limit-s")
	if crowded {
		p.b.Log("other work kept every core busy, so the times prove nothing")
	} else if measure.Median(gate) > limit {
		p.b.Errorf("the gate took %.2f s, over the limit of %.2f s", measure.Median(gate), limit)
	}
}

// BenchmarkEdit judges the dearest kind of change: an edit to an existing function, which needs every check.
func BenchmarkEdit(b *testing.B) {
	for _, s := range subjects {
		b.Run(s.framework, func(b *testing.B) {
			p, source, tests := newProject(b, s, 25), numbered(s.sourceFile, 0), numbered(s.testFile, 0)
			testkit.Write(b, p.dir, map[string]string{source: strings.Replace(s.source, "1000", "2000", 1), tests: p.files[tests] + fmt.Sprintf(s.it, 1500)})
			p.hold(2.5, 20)
		})
	}
}

func BenchmarkComment(b *testing.B) {
	for _, s := range subjects {
		b.Run(s.framework, func(b *testing.B) {
			p, comment := newProject(b, s, 25), "// A remark.\n"
			if s.framework == "pytest" {
				comment = "# A remark.\n"
			}
			testkit.Write(b, p.dir, map[string]string{numbered(s.sourceFile, 0): comment + s.source})
			p.hold(1.2, 1)
		})
	}
}

// BenchmarkEditedTests renames and edits every test, under bun, whose own time is the least.
func BenchmarkEditedTests(b *testing.B) {
	s, few, many := subjects[2], 1250, 5000
	edited := func(count int) project {
		p := newProject(b, s, count/modules)
		for i := range modules {
			path := numbered(s.testFile, i)
			text := strings.NewReplacer("costs", "charges", "); });", "); expect(cost(-1)).toBe(-1); });").Replace(p.files[path])
			testkit.Write(b, p.dir, map[string]string{path: text})
		}
		return p
	}
	small, large := edited(few), edited(many)
	var growth, seconds []float64
	for b.Loop() {
		took := large.timed(gateCommand).Wall
		growth, seconds = append(growth, took/small.timed(gateCommand).Wall), append(seconds, took)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(measure.Median(seconds), "gate-s")
	b.ReportMetric(measure.Median(growth), "growth")
	if limit := 1.25 * float64(many/few); measure.Median(growth) > limit {
		b.Errorf("%d times the tests took %.1f times as long", many/few, measure.Median(growth))
	}
}
