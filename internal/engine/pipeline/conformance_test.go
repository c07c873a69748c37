package pipeline

import (
	"path/filepath"
	"slices"
	"testing"

	"assay/internal/engine/inputs"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

// Each file has the same functions, and every worker must report the same of them.
const conformanceSources = `
-- sample.py --
import os
import sys

def Sign(n: int) -> str:
    if n > 17:
        return "big"
    return "small"

def Echo(text: str) -> str:
    print("noise on standard output")
    return text

def Refuse(n: int) -> int:
    raise ValueError("refused")

def At(xs: list[int], i: int) -> int:
    return xs[i]

def Spin(n: int) -> int:
    while n != 0:
        n -= 1
    return n

def Quit(n: int) -> int:
    sys.exit(n)

def Swallow(name: str) -> bool:
    try:
        os.mkdir(name)
    except Exception:
        pass
    return True
-- sample.ts --
import { mkdirSync } from "node:fs";

export function Sign(n: number): string {
  if (n > 17) {
    return "big";
  }
  return "small";
}
export function Echo(text: string): string {
  console.log("noise on standard output");
  return text;
}
export function Refuse(n: number): number {
  throw new Error("refused");
}
export function At(xs: number[], i: number): number {
  return xs[i].valueOf();
}
export function Spin(n: number): number {
  while (n !== 0) n -= 1;
  return n;
}
export function Quit(n: number): number {
  process.exit(n);
}
export function Swallow(name: string): boolean {
  try {
    mkdirSync(name);
  } catch {}
  return true;
}
-- sample.go --
package sample

import (
	"fmt"
	"os"
)

func Sign(n int) string {
	if n > 17 {
		return "big"
	}
	return "small"
}

func Echo(text string) string {
	fmt.Println("noise on standard output")
	return text
}

func Refuse(n int) int { panic("refused") }

func At(xs []int, i int) int { return xs[i] }

func Spin(n int) int {
	for n != 0 {
		n--
	}
	return n
}

func Quit(n int) int {
	os.Exit(n)
	return n
}

func Swallow(name string) bool {
	_ = os.Mkdir(name, 0o700)
	return true
}
`

// conformers gives the extension of the sample that each framework runs.
var conformers = map[string]string{"pytest": ".py", "vitest": ".ts", "bun": ".ts", "go": ".go"}

type probed struct {
	*File
	t *testing.T
}

// openSample opens one file of an archive, in a project that has no other.
func openSample(t *testing.T, framework, archive, name string) *File {
	t.Helper()
	return openFile(t, testkit.Project(t, framework, map[string]string{name: testkit.Txtar(t, archive)[name]}), name)
}

func openFile(t *testing.T, dir, name string) *File {
	t.Helper()
	path := filepath.Join(dir, name)
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	private, err := newPrivateFinder(nil).around(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	file, err := Open(t.Context(), lang.Source{Path: path, Project: p, TestPath: p.TestPath(path, project.Unit)}, private, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(file.Close)
	return file
}

func (s probed) run(mutant int, symbol string, args ...plan.Value) plan.Outcome {
	s.t.Helper()
	i := slices.IndexFunc(s.Unit.Targets, func(target *plan.Target) bool { return target.Symbol == symbol })
	if i < 0 {
		s.t.Fatalf("%s is not a target", symbol)
	}
	p, ok := inputs.NewLibrary(s.Unit).Source(0, "").Adopt(plan.Plan{Steps: []plan.Step{{Call: s.Unit.Targets[i].Callable.ID, Args: args}}})
	if !ok {
		s.t.Fatalf("%s does not take %+v", symbol, args)
	}
	outcomes, err := s.Worker.Run(s.t.Context(), []plan.Run{{Plan: p, Mutant: mutant, Trace: true}})
	if err != nil {
		s.t.Fatal(err)
	}
	return outcomes[0]
}

func returned(o plan.Outcome) string {
	if len(o.Steps) == 0 || o.Steps[0].Value == nil {
		return "nothing"
	}
	return o.Steps[0].Value.Text
}

func thrownCause(o plan.Outcome) plan.Cause {
	if len(o.Steps) == 0 || o.Steps[0].Thrown == nil {
		return ""
	}
	return o.Steps[0].Thrown.Cause
}

func TestWorkersConform(t *testing.T) {
	for framework, extension := range conformers {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			s := probed{openSample(t, framework, conformanceSources, "sample"+extension), t}
			s.checkFeedback()
			s.checkEndings()
			for _, text := range []string{"", "a\x00\"\\\n\u2028é😀"} {
				if got := returned(s.run(0, "Echo", plan.Str(text))); got != text {
					t.Errorf("%q came back as %q", text, got)
				}
			}
			o := s.run(0, "Swallow", plan.Str("made-by-test"))
			if len(o.Effects) == 0 || o.Effects[0].Kind != "write" || filepath.Base(o.Effects[0].On) != "made-by-test" {
				t.Errorf("a swallowed write was reported as %+v", o.Effects)
			}
		})
	}
}

func (s probed) checkFeedback() {
	o := s.run(0, "Sign", plan.Integer(17))
	took := func(holds bool) bool {
		return slices.ContainsFunc(o.Hits, func(i int) bool {
			probe := s.Unit.Probes[i]
			return probe.Branch && probe.Condition == "n > 17" && probe.Holds == holds
		})
	}
	if returned(o) != "small" || !took(false) || took(true) {
		s.t.Errorf("Sign(17) = %s, by the probes %v", returned(o), o.Hits)
	}
	if !slices.ContainsFunc(o.Compares, func(c plan.Compare) bool { return c.Op == ">" && c.Left.Text == "17" && c.Right.Text == "17" }) {
		s.t.Errorf("Sign(17) compared %+v", o.Compares)
	}
	changed := 0
	for id := 1; id <= len(s.Unit.Mutants); id++ {
		if returned(s.run(id, "Sign", plan.Integer(17))) == "small" {
			continue
		}
		if changed++; !slices.Contains(o.Infected, id) {
			s.t.Errorf("the mutant %q changes the result, but is not listed as infected", s.Unit.Mutants[id-1].Change)
		}
	}
	if changed == 0 || returned(s.run(0, "Sign", plan.Integer(17))) != "small" {
		s.t.Errorf("%d mutants changed the result, or one stayed on", changed)
	}
}

func (s probed) checkEndings() {
	if cause := thrownCause(s.run(0, "Refuse", plan.Integer(1))); cause != plan.Explicit {
		s.t.Errorf("an explicit throw has the cause %q", cause)
	}
	if cause := thrownCause(s.run(0, "At", plan.Value{Kind: plan.List}, plan.Integer(3))); cause != plan.Fault && cause != plan.TypeFault {
		s.t.Errorf("a bad index has the cause %q", cause)
	}
	if o := s.run(0, "Spin", plan.Integer(-1)); o.Status != plan.Looped || o.Restarted {
		s.t.Errorf("an endless loop gave %+v", o)
	}
	if o := s.run(0, "Quit", plan.Integer(3)); o.Status != plan.Exited {
		s.t.Errorf("an exit gave %+v", o)
	}
	if got := returned(s.run(0, "Spin", plan.Integer(5))); got != "0" {
		s.t.Errorf("after those, Spin(5) = %s", got)
	}
}
