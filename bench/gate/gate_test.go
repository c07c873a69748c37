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

const modules = 8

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

// BenchmarkGate judges the dearest kind of change: an edit to an existing function,
// which needs the suite, the replay and the base's suite. The base is never cached.
func BenchmarkGate(b *testing.B) {
	for _, s := range subjects {
		b.Run(s.framework, func(b *testing.B) {
			files := map[string]string{".gitignore": ".venv\nnode_modules\n"}
			numbered := func(text string, i int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(i)) }
			for i := range modules {
				files[numbered(s.sourceFile, i)], files[numbered(s.testFile, i)] = s.source, numbered(s.head, i)
				for n := range 25 {
					files[numbered(s.testFile, i)] += fmt.Sprintf(s.it, n)
				}
			}
			dir, assay := testkit.Project(b, s.framework, files), testkit.Assay(b)
			timed := func(command string) measure.Cost {
				cmd, out := exec.CommandContext(b.Context(), "sh", "-c", command), b.TempDir()
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "ASSAY="+assay, "OUT="+out, cachedir.Variable+"="+out)
				var output []byte
				cost, err := measure.Time(func() (err error) {
					output, err = cmd.CombinedOutput()
					return err
				})
				if err != nil {
					b.Fatalf("%s: %v\n%s", command, err, output)
				}
				return cost
			}
			timed("git init -q && git add -A && git -c user.name=bench -c user.email=bench@example.test commit -qm base")
			source, tests := numbered(s.sourceFile, 0), numbered(s.testFile, 0)
			testkit.Write(b, dir, map[string]string{source: strings.Replace(s.source, "1000", "2000", 1), tests: files[tests] + fmt.Sprintf(s.it, 1500)})

			// Both are timed with the compiler's caches warm.
			timed(s.suite)
			timed(`"$ASSAY" gate`)
			var suite, gate, cpu []float64
			crowded := false
			for b.Loop() {
				alone, whole := timed(s.suite), timed(`"$ASSAY" gate`)
				suite, gate, cpu = append(suite, alone.Wall), append(gate, whole.Wall), append(cpu, whole.CPU/alone.CPU)
				crowded = crowded || whole.Crowded()
			}
			limit := 2.5*measure.Median(suite) + 1
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(measure.Median(suite), "suite-s")
			b.ReportMetric(measure.Median(gate), "gate-s")
			b.ReportMetric(limit, "limit-s")
			b.ReportMetric(measure.Median(cpu), "cpu-ratio")
			if crowded {
				b.Log("other work kept every core busy, so the times prove nothing")
			} else if measure.Median(gate) > limit {
				b.Errorf("the gate took %.2f s, over the limit of %.2f s", measure.Median(gate), limit)
			}
		})
	}
}
