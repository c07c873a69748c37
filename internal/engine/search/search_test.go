package search_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/internal/engine/plan"
	"assay/internal/engine/search"
)

var coupon = toy{
	params: []plan.Param{{Name: "coupon", Type: textType}, {Name: "n", Type: intType}}, decisions: 2,
	body: func(c *call, args []plan.Value) plan.Value {
		if c.equal(0, args[0], plan.Str("SAVE20")) && c.greater(1, number(args[1]), 4999) {
			return plan.Integer(20)
		}
		return plan.Integer(0)
	},
}

func TestFindsEveryBranchAndKillsEveryMutant(t *testing.T) {
	version := regexp.MustCompile(`^r(\d+)\.(\d+)(?:-(alpha|beta))?$`)
	pattern := plan.Value{Kind: plan.Regex, Text: `(?x) ^r (?P<major>\d+) \. (\d++) (?: -(alpha|beta) )? \Z  # release`}
	toys := map[string]toy{
		"a code and a threshold, with no constant known": coupon,
		"a sum that no input shows": {
			params: []plan.Param{{Name: "a", Type: intType}, {Name: "b", Type: intType}}, decisions: 1,
			body: func(c *call, args []plan.Value) plan.Value {
				return plan.Boolean(c.equal(0, plan.Integer(int64(7*number(args[0])+number(args[1]))), plan.Integer(918273)))
			},
		},
		"an exponent": {
			params: []plan.Param{{Name: "x", Type: &plan.Type{Kind: plan.Float}}}, decisions: 1,
			body: func(c *call, args []plan.Value) plan.Value {
				x, _ := args[0].Numeric()
				digits := len(strconv.FormatFloat(math.Trunc(math.Abs(x)), 'f', 0, 64))
				return plan.Boolean(c.equal(0, plan.Integer(int64(digits)), plan.Integer(41)))
			},
		},
		"a length": {
			params: []plan.Param{{Name: "xs", Type: &plan.Type{Kind: plan.List, Elem: intType}}}, decisions: 1,
			body: func(c *call, args []plan.Value) plan.Value { return plan.Boolean(c.greater(0, len(args[0].Items), 17)) },
		},
		"a word that is compared letter by letter": {
			params: []plan.Param{{Name: "s", Type: textType}}, decisions: 5,
			body: func(c *call, args []plan.Value) plan.Value {
				for i, want := range "%PDF-" {
					if i >= len(args[0].Text) || !c.equal(i, plan.Integer(int64(args[0].Text[i])), plan.Integer(int64(want))) {
						return plan.Integer(int64(i))
					}
				}
				return plan.Str("pdf")
			},
		},
		"a group of a regular expression": {
			params: []plan.Param{{Name: "s", Type: textType}}, decisions: 3,
			body: func(c *call, args []plan.Value) plan.Value {
				m := version.FindStringSubmatch(args[0].Text)
				if !c.decide(0, "match", args[0], pattern, m != nil, false) {
					return throw(plan.Explicit, "BadVersion")
				}
				return plan.Boolean(c.equal(1, plan.Str(m[3]), plan.Str("beta")) && c.greater(2, number(plan.Str(m[1])), 640))
			},
		},
		"an environment variable": {
			decisions: 1,
			body: func(c *call, _ []plan.Value) plan.Value {
				c.Used = []string{"env:MODE"}
				return plan.Boolean(len(c.Mocks) > 0 && c.equal(0, c.Mocks[0].Value, plan.Str("staging")))
			},
		},
	}
	for name, y := range toys {
		t.Run(name, func(t *testing.T) {
			for seed := range int64(3) {
				f := y.search(t, search.Options{Seed: seed})
				if f.figures.BranchesCovered != f.figures.Branches || f.figures.MutantsKilled != f.figures.Mutants {
					t.Errorf("seed %d: %+v from %q", seed, f.figures, f.calls())
				}
			}
		})
	}
}

func TestPinsTheBoundaryWithPlainValues(t *testing.T) {
	f := coupon.search(t, search.Options{})
	if calls := f.calls(); !slices.Contains(calls, "SAVE20|5000") || !slices.Contains(calls, "SAVE20|4999") || len(calls) > 6 {
		t.Errorf("calls = %q, want both sides of the boundary in a few cases", calls)
	}
}

func TestOneSeedGivesOneResult(t *testing.T) {
	first, second := coupon.search(t, search.Options{Seed: 7}), coupon.search(t, search.Options{Seed: 7})
	if !slices.Equal(first.calls(), second.calls()) {
		t.Errorf("%q, then %q", first.calls(), second.calls())
	}
}

func TestCountsCasesByDistinctInputs(t *testing.T) {
	for want, params := range map[int][]plan.Param{
		1: nil,
		2: {{Name: "on", Type: &plan.Type{Kind: plan.Bool}}},
		3: {{Name: "colour", Type: &plan.Type{Kind: plan.Int, Range: &plan.Range{Min: 1, Max: 200}}}},
	} {
		f := toy{params: params, body: func(*call, []plan.Value) plan.Value { return plan.Str("same") }}.search(t, search.Options{})
		if len(f.Cases) != want {
			t.Errorf("calls = %q, want %d", f.calls(), want)
		}
	}
}

func TestReportsAFaultWithItsSmallestCallAndDoesNotPinIt(t *testing.T) {
	body := func(_ *call, args []plan.Value) plan.Value {
		if strings.Contains(args[0].Text, ",") {
			return throw(plan.Fault, "IndexError")
		}
		return plan.Integer(int64(len(args[0].Text)))
	}
	f := toy{params: []plan.Param{{Name: "s", Type: textType}}, body: body}.search(t, search.Options{})
	if len(f.Findings) != 1 || f.Findings[0].Message != "crashes with IndexError: no" || len(argsText(f.Findings[0].Plan)) > len("a,b,c") {
		t.Errorf("findings = %+v", f.Findings)
	}
	if slices.ContainsFunc(f.Cases, (*search.Case).Fails) || len(f.Cases) < search.MinCases {
		t.Errorf("calls = %q", f.calls())
	}
}

func TestATypeErrorFromAGuessIsNeitherTestNorFinding(t *testing.T) {
	guess := &plan.Type{Kind: plan.Union, Guessed: true, Options: []*plan.Type{textType, intType}}
	f := toy{params: []plan.Param{{Name: "x", Type: guess}}, body: func(_ *call, args []plan.Value) plan.Value {
		if args[0].Kind == plan.String {
			return throw(plan.TypeFault, "TypeError")
		}
		return args[0]
	}}.search(t, search.Options{})
	if len(f.Findings) > 0 || slices.ContainsFunc(f.Cases, (*search.Case).Fails) || len(f.Cases) < search.MinCases {
		t.Errorf("findings = %+v, calls = %q", f.Findings, f.calls())
	}
}

func TestAssertsOnlyWhatEveryWorldAgreesOn(t *testing.T) {
	f := toy{body: func(c *call, _ []plan.Value) plan.Value {
		return plan.Value{Kind: plan.Record, Fields: []plan.Field{{Name: "kind", Value: plan.Str("order")}, {Name: "at", Value: plan.Integer(int64(c.world))}}}
	}}.search(t, search.Options{})
	if fields := f.Cases[0].Checks[0].Want.Fields; fields[0].Value.Text != "order" || fields[1].Value.Kind != plan.Opaque {
		t.Errorf("asserts %+v", fields)
	}
}

func TestNamesWhatKeepsAFunctionFromBeingTested(t *testing.T) {
	for want, body := range map[string]func(*call, []plan.Value) plan.Value{
		"different result from run to run": func(c *call, _ []plan.Value) plan.Value { return plan.Integer(int64(c.world)) },
		"opens a network connection (dial)": func(c *call, _ []plan.Value) plan.Value {
			c.Effects = []plan.Effect{{Kind: "network", Via: "dial"}}
			return plan.Str("swallowed")
		},
		"uses queue, which assay cannot replace": func(c *call, _ []plan.Value) plan.Value {
			c.Used = []string{"queue"}
			return plan.Str("sent")
		},
		"hangs": func(c *call, _ []plan.Value) plan.Value {
			c.Status = plan.Looped
			return plan.Value{}
		},
	} {
		f := toy{params: []plan.Param{{Name: "n", Type: intType}}, body: body}.search(t, search.Options{})
		if len(f.Cases) > 0 || !strings.Contains(f.Obstacle, want) {
			t.Errorf("%d cases and the obstacle %q, want none and %q", len(f.Cases), f.Obstacle, want)
		}
	}
}

func TestAimsAStringThatIsUsedAsAPathAtTheTempFolder(t *testing.T) {
	f := toy{params: []plan.Param{{Name: "target", Type: textType}}, body: func(c *call, args []plan.Value) plan.Value {
		if args[0].Kind == plan.String {
			c.Effects = []plan.Effect{{Kind: "write", Via: "remove", On: args[0].Text}}
		}
		return plan.Integer(int64(len(args[0].Items)))
	}}.search(t, search.Options{})
	if len(f.Cases) < search.MinCases || slices.ContainsFunc(f.Cases, func(c *search.Case) bool { return c.Plan.Steps[0].Args[0].Kind != plan.Path }) {
		t.Errorf("calls = %q, want only paths", f.calls())
	}
}

func TestWhatExistingTestsMeetNeedsNoNewTest(t *testing.T) {
	example := func(code string, n int64) plan.Example {
		return plan.Example{Plan: plan.Plan{Steps: []plan.Step{{Call: "f", Args: []plan.Value{plan.Str(code), plan.Integer(n)}}}}}
	}
	tested := []plan.Example{example("other", 9000), example("SAVE20", 7000), example("SAVE20", 12)}
	f := coupon.search(t, search.Options{Tested: tested})
	f.Cases = f.search.Needed(f.Report, f.search.Existing(f.Report))
	if want := []string{"SAVE20|4999"}; !slices.Equal(f.calls(), want) {
		t.Errorf("calls = %q, want only the missing boundary, %q", f.calls(), want)
	}
}

func TestAWeakTestGivesCoverageAndKillsNoMutant(t *testing.T) {
	var tested []plan.Example
	for _, code := range []string{"other", "SAVE20"} {
		for _, n := range []int64{12, 4999, 5000, 9000} {
			call := plan.Step{Call: "f", Args: []plan.Value{plan.Str(code), plan.Integer(n)}}
			tested = append(tested, plan.Example{Plan: plan.Plan{Steps: []plan.Step{call}}, Pins: plan.PinsLittle})
		}
	}
	f := coupon.search(t, search.Options{Tested: tested})
	have := f.search.Existing(f.Report)
	got := f.search.Measure(have).Of(f.Report)
	if got.BranchesCovered != got.Branches || got.MutantsKilled != 0 {
		t.Errorf("the weak tests are credited with %s", got)
	}
	if len(f.search.Needed(f.Report, have)) < search.MinCases {
		t.Error("the weak tests stood in for new ones")
	}
}

func TestSaysWhyABranchIsNotReached(t *testing.T) {
	f := toy{params: []plan.Param{{Name: "n", Type: intType}}, decisions: 1, body: func(c *call, args []plan.Value) plan.Value {
		return plan.Boolean(c.greater(0, number(args[0])%2, 5))
	}}.search(t, search.Options{})
	want := []search.Gap{{Line: 2, Reason: "no input made `decision0` true"}}
	if got := f.search.Measure(f.Cases).Gaps(f.Report); !slices.Equal(got, want) {
		t.Errorf("gaps = %v, want %v", got, want)
	}
}
