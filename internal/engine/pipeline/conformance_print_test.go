package pipeline

import (
	"fmt"
	"slices"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/naming"
	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
	"assay/internal/engine/verify"
)

// Each file has a function of plain values, one of an object, a method whose result
// depends on an earlier call, a function of a callback, and one that reads the environment.
const printedSources = `
-- shop.py --
import os
from collections.abc import Callable
from dataclasses import dataclass

def Sign(n: int) -> str:
    return "big" if n > 17 else "small"

@dataclass
class Box:
    width: int
    height: int

def Turn(box: Box) -> Box:
    return Box(box.height, box.width)

class Till:
    def __init__(self) -> None:
        self._count = 0

    def Add(self) -> None:
        self._count += 1

    def State(self) -> str:
        return "used" if self._count > 0 else "new"

def Price(rate: Callable[[str], int]) -> int:
    return 2 * rate("eur")

def Region() -> str:
    return "near" if os.environ.get("SHOP_REGION") == "eu" else "far"
-- shop.ts --
export function Sign(n: number): string {
  return n > 17 ? "big" : "small";
}
export interface Box {
  width: number;
  height: number;
}
export function Turn(box: Box): Box {
  return { width: box.height, height: box.width };
}
export class Till {
  #count = 0;
  Add(): void {
    this.#count += 1;
  }
  State(): string {
    return this.#count > 0 ? "used" : "new";
  }
}
export function Price(rate: (currency: string) => number): number {
  return 2 * rate("eur");
}
export function Region(): string {
  return process.env.SHOP_REGION === "eu" ? "near" : "far";
}
-- shop.go --
package shop

import "os"

func Sign(n int) string {
	if n > 17 {
		return "big"
	}
	return "small"
}

type Box struct{ Width, Height int }

func Turn(box Box) Box { return Box{box.Height, box.Width} }

type Till struct{ count int }

func NewTill() *Till { return &Till{} }

func (t *Till) Add() { t.count++ }

func (t *Till) State() string {
	if t.count > 0 {
		return "used"
	}
	return "new"
}

func Price(rate func(currency string) int) int { return 2 * rate("eur") }

func Region() string {
	if os.Getenv("SHOP_REGION") == "eu" {
		return "near"
	}
	return "far"
}
`

// features tells, for each target, whether a plan has what the target is there to show.
var features = map[string]func(plan.Plan) bool{
	"Sign":       func(p plan.Plan) bool { return len(p.Steps) == 1 },
	"Turn":       func(p plan.Plan) bool { return len(p.Steps[p.Focus].Args[0].Fields) == 2 },
	"Till.State": func(p plan.Plan) bool { return p.Focus >= 2 },
	"Price":      func(p plan.Plan) bool { return p.Steps[p.Focus].Args[0].Kind == plan.Func },
	"Region":     func(p plan.Plan) bool { return len(p.Mocks) > 0 },
}

func TestPrintedTestsPassAndAreReadBack(t *testing.T) {
	for framework, extension := range conformers {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			file := openSample(t, framework, printedSources, "shop"+extension)
			groups := namedGroups(t, file)
			printed := printAndRun(t, file, groups)
			checkReadBack(t, file, printed, groups)
			present := verify.Request{Session: file.Session, File: printed}.Present(groups)
			for _, g := range groups {
				if !slices.ContainsFunc(g.Cases, func(c *plan.Case) bool { return features[g.Target.Symbol](c.Plan) }) {
					t.Errorf("no test of %s shows what it is there for", g.Target.Symbol)
				}
				for _, c := range g.Cases {
					if !slices.Contains(present, c) {
						t.Errorf("%s %s would be printed again", g.Target.Symbol, c.Title())
					}
				}
			}
			if t.Failed() {
				t.Log(printed.Text)
			}
		})
	}
}

// checkReadBack compares what is read from a file with what was printed. A test with
// a mock or a fake need not be read, but it must never be taken for one without.
func checkReadBack(t *testing.T, file *File, printed testfile.File, groups []plan.Group) {
	t.Helper()
	module := file.Module
	claim := func(p plan.Plan, want plan.Value) (text string) {
		for i, step := range p.Steps[:p.Focus+1] {
			// An earlier call that changes nothing has no bearing on the result.
			if i < p.Focus && step.Receiver != nil && file.Unit.Callables[step.Call].Reads {
				continue
			}
			text += step.Call + " "
			for _, arg := range step.Args {
				text += module.Literal(arg) + " "
			}
		}
		return fmt.Sprintf("%s= %s, with %d mocks", text, module.Literal(want), len(p.Mocks))
	}
	var read, all []string
	for _, call := range module.Tested(printed.TestFile) {
		if call.Want == nil {
			continue
		}
		read = append(read, claim(call.Plan, *call.Want))
		// An update puts its new value in this range.
		if text := printed.Text[call.WantStart:call.WantEnd]; text != module.Literal(*call.Want) {
			t.Errorf("%s: the range of %s holds %q", call.Test, module.Literal(*call.Want), text)
		}
	}
	for _, g := range groups {
		for _, c := range g.Cases {
			text, mocked := claim(c.Plan, c.Checks[0].Want), g.Target.Symbol == "Price" || g.Target.Symbol == "Region"
			all = append(all, text)
			if !mocked && !slices.Contains(read, text) {
				t.Errorf("%s was printed, and is not among %q", text, read)
			}
		}
	}
	for _, text := range read {
		if !slices.Contains(all, text) {
			t.Errorf("%s was read, and never printed", text)
		}
	}
}

// namedGroups searches the targets that show a feature, and names their distinct cases.
func namedGroups(t *testing.T, file *File) (groups []plan.Group) {
	t.Helper()
	targets := slices.DeleteFunc(slices.Clone(file.Unit.Targets), func(target *plan.Target) bool { return features[target.Symbol] == nil })
	found, err := file.Search(t.Context(), targets, nil, nil)
	if err != nil || len(found.Reports) != len(features) {
		t.Fatalf("searched %d targets: %v", len(found.Reports), err)
	}
	namer := naming.New(file.Unit, file.Module.Literal, file.Module.Words().Throws)
	for _, report := range found.Reports {
		namer.Name(report.Target, report.Cases)
		groups = append(groups, group(report.Target, report.Cases))
	}
	// Plans may differ only in what a language does not print, such as an unused result.
	printed, err := file.Module.Print(lang.TestFile{Path: file.Source.TestPath}, plan.Suite{Groups: groups})
	if err != nil {
		t.Fatal(err)
	}
	for i, g := range groups {
		groups[i].Cases = slices.DeleteFunc(g.Cases, func(c *plan.Case) bool { return slices.Contains(printed.Present, c) })
	}
	return groups
}

// printAndRun returns a new test file, all of whose tests have passed under the project's runner.
func printAndRun(t *testing.T, file *File, groups []plan.Group) testfile.File {
	t.Helper()
	empty, err := testfile.Load(file.Source.TestPath, file.Source.Read)
	if err != nil {
		t.Fatal(err)
	}
	verified, err := verify.Run(t.Context(), verify.Request{Session: file.Session, File: empty}, groups)
	if err != nil {
		t.Fatal(err)
	}
	for c, reason := range verified.Rejected {
		t.Errorf("%s (%s) was rejected: %s", file.Module.CallText(c.Plan), c.Title(), reason)
	}
	printed, err := testfile.Load(empty.Path, func(string) ([]byte, error) { return verified.Content, nil })
	if err != nil {
		t.Fatal(err)
	}
	return printed
}
