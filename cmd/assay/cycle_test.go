package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/behave"
	"assay/internal/testkit"
)

// agentProject is a project in which a test acts as an agent would.
type agentProject struct {
	t   *testing.T
	dir string
}

// agentFiles returns the files under one folder of the archive.
func agentFiles(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	for name, text := range testkit.Txtar(t, testkit.Read(t, "testdata", "agent.txtar")) {
		if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
			files[rest] = text
		}
	}
	return files
}

// run runs assay, wants an exit status, and decodes its output if into is not nil.
func (p agentProject) run(status int, into any, stdin string, args ...string) (stderr string) {
	p.t.Helper()
	var out, errs strings.Builder
	cmd := exec.CommandContext(p.t.Context(), testkit.Assay(p.t), args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, strings.NewReader(stdin), &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("assay %v: %v, want exit %d\n%s%s", args, err, status, out.String(), errs.String())
	}
	if into != nil {
		if err := json.Unmarshal([]byte(out.String()), into); err != nil {
			p.t.Fatalf("assay %v: %v\n%s", args, err, out.String())
		}
	}
	return errs.String()
}

func (p agentProject) request(status int, m generator.Modification, o generator.TestOptions) generator.Result {
	p.t.Helper()
	input, err := json.Marshal(generator.TestGeneratorInput{Modification: m, Options: o})
	if err != nil {
		p.t.Fatal(err)
	}
	var result generator.Result
	p.run(status, &result, string(input), "gen", "--request", "-", "--json", "--dry-run")
	for _, file := range result.Tests {
		testkit.Write(p.t, p.dir, map[string]string{file.Path: file.Content})
	}
	for _, file := range result.Fixtures {
		testkit.Write(p.t, p.dir, map[string]string{file.Path: file.Content})
	}
	return result
}

func (p agentProject) gate(status int, reason string) {
	p.t.Helper()
	var verdict struct{ Reason string }
	if p.run(status, &verdict, "", "gate", "--json"); verdict.Reason != reason {
		p.t.Fatalf("the gate says %s, want %s", verdict.Reason, reason)
	}
}

func TestAnAgentsWholeCycle(t *testing.T) {
	t.Parallel()
	for _, framework := range []string{"bun", "vitest"} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			p := agentProject{t, testkit.Project(t, framework, agentFiles(t, "before"))}
			testkit.Commit(t, p.dir)
			added := agentFiles(t, "capability")
			testkit.Write(t, p.dir, added)
			change := generator.Modification{
				Target: "thoughtbox", Files: slices.Sorted(maps.Keys(added)), Description: "Add a mental model for weighing designs",
				NewFunctions: []string{"export function analyzeTradeoffs(options: Option[]): string"},
			}
			options := generator.TestOptions{TestTypes: []string{"unit", "behavioral", "regression"}, CoverageTarget: new(0.85), GenerateFixtures: new(true)}
			result := p.request(0, change, options)
			if len(result.Tests) != 2 || result.Tests[1].Type != "behavioral" || result.Targets[0].Tests < 3 || result.Summary.EstimatedCoverage < 0.85 {
				t.Fatalf("want unit and behavioural tests that meet the target, got %+v", result)
			}
			for _, phrase := range []string{"Score each option", "weighing designs", "Run `analyzeTradeoffs([])`"} {
				if !strings.Contains(result.Tests[1].Content, phrase) {
					t.Errorf("no behavioural test says %q:\n%s", phrase, result.Tests[1].Content)
				}
			}
			p.gate(0, "GOAL_MET")

			testkit.Commit(t, p.dir)
			file := change.Files[0]
			testkit.Write(t, p.dir, map[string]string{file: strings.Replace(added[file], "score > best.score", "score >= best.score", 1)})
			change.NewFunctions = nil
			if result = p.request(1, change, options); len(result.Differences) == 0 || result.Differences[0].Symbol != "analyzeTradeoffs" {
				t.Errorf("want the fault listed, got %+v", result.Differences)
			}
			p.gate(1, "TESTS_NOT_GREEN")
		})
	}
}

func TestAFolderReaderGetsATreeAnEmptyFolderAndAMissingPath(t *testing.T) {
	t.Parallel()
	files := agentFiles(t, "reader")
	p := agentProject{t, testkit.Project(t, "bun", files)}
	const file = "src/tools/impl/ArchitectureAnalysis.ts"
	result := p.request(0, generator.Modification{
		Target: "letta-code", Files: []string{file}, NewFunctions: []string{"analyzeArchitecture(codebase: string): Promise<Analysis>"},
	}, generator.TestOptions{})
	if output, passed := testkit.RunTests(t, p.dir, "bun"); !passed {
		t.Fatal(output)
	}
	// Each fault shows in just one of the three situations.
	for situation, fault := range map[string][2]string{
		"a tree":          {"complexity: sources.length", "complexity: 0"},
		"an empty folder": {"const sources =", `if (entries.length === 0) throw new Error("empty"); const sources =`},
		"a missing path":  {"await readdir(codebase)", `await readdir(codebase).catch((e) => { if (e.code === "ENOENT") return []; throw e; })`},
	} {
		testkit.Write(t, p.dir, map[string]string{file: strings.Replace(files[file], fault[0], fault[1], 1)})
		if _, passed := testkit.RunTests(t, p.dir, "bun"); passed {
			t.Errorf("no test has %s:\n%+v", situation, result.Tests)
		}
	}
}

func TestPromptsAndToolsGetTestsThatAgentsRun(t *testing.T) {
	t.Parallel()
	// There is no framework, and the server's imports are not installed.
	p := agentProject{t, testkit.Dir(t, agentFiles(t, "server"))}
	var first, second generator.Result
	p.run(0, &first, "", "gen", "--json")
	if p.run(0, &second, "", "gen", "--json"); len(first.Tests) != 2 || len(second.Tests) != 0 {
		t.Fatalf("want two documents and then none, got %+v and %+v", first.Tests, second.Tests)
	}
	for file, titles := range map[string][]string{
		"tests/triage-behavioral.md": {"`triage` follows its instructions", "`triage` does not invent a missing `ticket`"},
		"tests/server-behavioral.md": {"`close_ticket` succeeds with `ticketId`", "`close_ticket` rejects an unknown `outcome`"},
	} {
		for _, title := range titles {
			if text := testkit.Read(t, p.dir, file); !strings.Contains(text, title) {
				t.Errorf("%s lacks %s:\n%s", file, title, text)
			}
		}
	}

	const pass, fail = `echo '{"verdict": "pass"}'`, `echo '{"verdict": "fail", "reason": "it guessed"}'`
	var report behave.Report
	p.run(0, nil, "", "behave", "tests/triage-behavioral.md", "--worker", pass)
	p.run(1, nil, "", "behave", "tests/triage-behavioral.md", "--worker", fail)
	p.run(2, &report, "", "behave", "tests/triage-behavioral.md", "--json", "--worker",
		`true; case $(cat) in *"Test 1:"*) `+pass+`;; *"Test 2:"*) `+fail+`;; *) `+pass+`; exit 9;; esac`)
	if got := report.Tests; got[0].Status != "passed" || got[1].Reason != "it guessed" || got[2].Status != "error" || report.Passed != 1 || report.Failed != 1 {
		t.Errorf("want a pass, a failure and crashes, got %+v", report)
	}
}

func TestABadRequestWritesNothing(t *testing.T) {
	t.Parallel()
	p := agentProject{t, testkit.Dir(t, agentFiles(t, "server"))}
	stderr := p.run(2, nil, `{"modification": {"files": ["prompts/triage.md", "gone.ts"]}}`, "gen", "--request", "-")
	if _, err := os.Stat(filepath.Join(p.dir, "tests")); err == nil || !strings.Contains(stderr, "modification.files[1]") {
		t.Errorf("want the field named and no tests folder, got %q and %v", stderr, err)
	}
}
