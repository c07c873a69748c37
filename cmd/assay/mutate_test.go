package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"assay/codeactions"
	"assay/internal/testkit"
)

// feeRepo has fee, whose limit no test tries; rate, which runs only as the file loads or from another package;
// cached, whose work is done once; and unused.
func feeRepo(t *testing.T, framework string) (r cliRepo, source string) {
	t.Parallel()
	language := map[string]string{"pytest": "python", "go": "go"}[framework]
	files := map[string]string{}
	for path, text := range testkit.Txtar(t, testkit.Read(t, "testdata", "mutate.txtar")) {
		if name, isOwn := strings.CutPrefix(path, cmp.Or(language, "javascript")+"/"); isOwn {
			files[name] = strings.ReplaceAll(text, "RUNNER", strings.Replace(framework, "bun", "bun:test", 1))
			if strings.HasPrefix(name, "fee.") && !strings.Contains(name, "test") {
				source = name
			}
		}
	}
	r = cliRepo{t, testkit.Project(t, framework, files), t.TempDir()}
	r.expect("git init -q && git add -A && "+commit+" -m base", 0)
	return r, source
}

func (r cliRepo) mutate(args string, wantCode int, into any) {
	r.t.Helper()
	r.expect("$ASSAY mutate "+args+" > "+r.cache+"/out", wantCode)
	if err := json.Unmarshal([]byte(testkit.Read(r.t, r.cache, "out")), into); err != nil {
		r.t.Fatal(err)
	}
}

func TestMutateFindsALimitAndFixKillsIt(t *testing.T) {
	for _, framework := range []string{"pytest", "vitest", "bun", "go"} {
		t.Run(framework, func(t *testing.T) {
			r, source := feeRepo(t, framework)
			var result codeactions.MutationResult
			r.mutate("--json "+source, 1, &result)
			r.expect("git diff --quiet", 0)
			var alive []string
			for _, m := range result.Mutants {
				want := map[string][]string{"fee": {"killed", "alive", "unproved"}, "rate": {"killed"}, "cached": {"killed", "unproved"}, "unused": {"uncovered"}}[strings.ToLower(m.Symbol)]
				if !slices.Contains(want, m.Status) || strings.Contains(m.Change, "express") {
					t.Errorf("got %+v", m)
				}
				if m.Status == "alive" {
					alive = append(alive, strings.ToLower(fmt.Sprint(m.Change, ": ", m.Call[:6], " ", m.Original, " ", m.Mutated)))
				}
			}
			if !slices.Contains(alive, "> becomes >=: fee(50 4 0") || result.Summary.Uncovered == 0 || len(result.Skipped) > 0 {
				t.Errorf("alive are %q, of %+v; skipped %v", alive, result.Summary, result.Skipped)
			}
			r.expect("$ASSAY mutate --fix "+source, 0, fmt.Sprintf("kill %d of them", len(alive)))
			// The tests that were written are now among those that meet the mutants.
			r.expect("$ASSAY mutate --budget 1s "+source, 0, fmt.Sprintf(" %d killed", result.Summary.Killed+len(alive)))
		})
	}
}

// What a report says of a mutant must hold for its text, planted and run by the project's own command.
func TestEachMutantOfAStrykerReportCanBePlanted(t *testing.T) {
	for _, framework := range []string{"pytest", "bun", "go"} {
		t.Run(framework, func(t *testing.T) {
			r, source := feeRepo(t, framework)
			type place struct{ Line, Column int }
			var report struct {
				Files map[string]struct {
					Source  string
					Mutants []struct {
						Replacement, Status string
						Location            struct{ Start, End place }
					}
				}
			}
			r.mutate("--format stryker "+source, 1, &report)
			file := report.Files[source]
			offset := func(at place) int {
				return len(strings.Join(strings.SplitAfter(file.Source, "\n")[:at.Line-1], "")) + at.Column - 1
			}
			if len(file.Mutants) < 10 {
				t.Fatalf("got %+v", report)
			}
			for i, m := range file.Mutants {
				// The padding gives each text a size of its own, for Python's cache.
				planted := file.Source[:offset(m.Location.Start)] + m.Replacement + file.Source[offset(m.Location.End):] + strings.Repeat("\n", 100*i)
				testkit.Write(t, r.dir, map[string]string{source: planted})
				output, passed := testkit.RunTests(t, r.dir, framework)
				if passed != (m.Status != "Killed") || strings.Contains(output, "SyntaxError") || strings.Contains(output, "build failed") {
					t.Errorf("%+v:\n%s", m, output)
				}
			}
		})
	}
}

func TestMutateNarrowsAndReports(t *testing.T) {
	r, source := feeRepo(t, "bun")
	r.expect("$ASSAY mutate --changed", 0, "nothing to mutate")
	r.expect("sed -i 's/total > 50/total > 60/; s/In euros/<script>/' "+source+" && $ASSAY mutate --changed", 1, "fee(60", "and 0 uncovered")
	r.expect("$ASSAY mutate --all "+source+":unused", 0, "uncovered: unused: the body is emptied", "0 killed")
	r.expect("mkdir sub && cd sub && $ASSAY mutate --changed --format github ..", 1, "::warning file=fee.ts,line=6,", "title=weak-test::No test fails if > becomes >=")
	r.expect("$ASSAY mutate --changed --format sarif", 1, `"ruleId": "weak-test"`)
	r.expect("$ASSAY mutate --changed --format html > page; ! grep '<script>\\|//[a-z]' page && cat page", 0, "&lt;script&gt;", `class="note alive"`)
	r.expect("$ASSAY mutate --json "+source+":missing", 2, `"error"`, "no public function is named missing")
	r.expect("$ASSAY mutate --format pdf", 2, "use text, json, github, html, sarif or stryker")
}

func TestNoMutantRunsWhereTheTestsCannotBeConfined(t *testing.T) {
	r, source := feeRepo(t, "pytest")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	needy := fmt.Sprintf("import socket\nfrom fee import fee\n\n\ndef test_service():\n    socket.create_connection(('127.0.0.1', %d))\n    assert fee(1, True)\n", listener.Addr().(*net.TCPAddr).Port)
	testkit.Write(t, r.dir, map[string]string{"test_service.py": needy})
	var result codeactions.MutationResult
	r.mutate("--json "+source, 2, &result)
	if len(result.Mutants) > 0 || len(result.Skipped) != 1 || !strings.Contains(result.Skipped[0].Reason, "test_service fails with no mutant") {
		t.Errorf("got %+v", result)
	}
}

func TestAPackageThatOnlyExportsAFunctionHasNoMutantsOfIt(t *testing.T) {
	r, _ := feeRepo(t, "pytest")
	testkit.Write(t, r.dir, map[string]string{
		"shop/__init__.py": "from .prices import net\n\n__all__ = ['gross', 'net']\n\n\ndef gross(n):\n    return n\n",
		"shop/prices.py":   "\n\n\n\n\ndef net(n):\n    return n - 1\n",
	})
	r.expect("$ASSAY mutate --all shop/__init__.py", 0, "gross: the body is emptied", "Of 1 mutant,")
}
