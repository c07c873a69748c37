package search_test

import (
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"assay/internal/engine/choose"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/testkit/toy"
)

// mostExecutions is about twice what the hardest of the toys takes. Chance alone
// would meet some of their goals too, but only after many more.
const mostExecutions = 1000

func TestFindsEveryBranchAndKillsEveryMutant(t *testing.T) {
	version := regexp.MustCompile(`^r(\d+)\.(\d+)(?:-(alpha|beta))?$`)
	pattern := plan.Value{Kind: plan.Regex, Text: `(?x) ^r (?P<major>\d+) \. (\d++) (?: -(alpha|beta) )? \Z  # release`}
	toys := map[string]toy.Func{
		"a code and a threshold, with no constant known": toy.Coupon,
		"a sum that no input shows": {
			Params: []plan.Param{{Name: "a", Type: toy.Int}, {Name: "b", Type: toy.Int}}, Decisions: 1,
			Body: func(c *toy.Call, args []plan.Value) plan.Value {
				return plan.Boolean(c.Equal(0, plan.Integer(int64(7*toy.Number(args[0])+toy.Number(args[1]))), plan.Integer(918273)))
			},
		},
		"an exponent": {
			Params: []plan.Param{{Name: "x", Type: &plan.Type{Kind: plan.Float}}}, Decisions: 1,
			Body: func(c *toy.Call, args []plan.Value) plan.Value {
				x, _ := args[0].Numeric()
				digits := len(strconv.FormatFloat(math.Trunc(math.Abs(x)), 'f', 0, 64))
				return plan.Boolean(c.Equal(0, plan.Integer(int64(digits)), plan.Integer(41)))
			},
		},
		"a length": {
			Params: []plan.Param{{Name: "xs", Type: &plan.Type{Kind: plan.List, Elem: toy.Int}}}, Decisions: 1,
			Body: func(c *toy.Call, args []plan.Value) plan.Value {
				return plan.Boolean(c.Greater(0, len(args[0].Items), 17))
			},
		},
		"a word that is compared letter by letter": {
			Params: []plan.Param{{Name: "s", Type: toy.Text}}, Decisions: 5,
			Body: func(c *toy.Call, args []plan.Value) plan.Value {
				for i, want := range "%PDF-" {
					if i >= len(args[0].Text) || !c.Equal(i, plan.Integer(int64(args[0].Text[i])), plan.Integer(int64(want))) {
						return plan.Integer(int64(i))
					}
				}
				return plan.Str("pdf")
			},
		},
		"a group of a regular expression": {
			Params: []plan.Param{{Name: "s", Type: toy.Text}}, Decisions: 3,
			Body: func(c *toy.Call, args []plan.Value) plan.Value {
				m := version.FindStringSubmatch(args[0].Text)
				if !c.Decide(0, "match", args[0], pattern, m != nil, false) {
					return toy.Throw(plan.Explicit, "BadVersion")
				}
				return plan.Boolean(c.Equal(1, plan.Str(m[3]), plan.Str("beta")) && c.Greater(2, toy.Number(plan.Str(m[1])), 640))
			},
		},
		"an environment variable": {
			Decisions: 1,
			Body: func(c *toy.Call, _ []plan.Value) plan.Value {
				c.Used = []string{"env:MODE"}
				return plan.Boolean(len(c.Mocks) > 0 && c.Equal(0, c.Mocks[0].Value, plan.Str("staging")))
			},
		},
	}
	for name, y := range toys {
		t.Run(name, func(t *testing.T) {
			for seed := range int64(3) {
				f := searchToy(t, y, search.Options{Seed: seed})
				if f.figures.BranchesCovered != f.figures.Branches || f.figures.MutantsKilled != f.figures.Mutants {
					t.Errorf("seed %d: %+v from %q", seed, f.figures, f.calls())
				}
				if f.executions > mostExecutions {
					t.Errorf("seed %d: %d executions, want at most %d", seed, f.executions, mostExecutions)
				}
			}
		})
	}
}

func TestPinsTheBoundaryWithPlainValues(t *testing.T) {
	f := searchToy(t, toy.Coupon, search.Options{})
	if calls := f.calls(); !slices.Contains(calls, "SAVE20|5000") || !slices.Contains(calls, "SAVE20|4999") || len(calls) > 6 {
		t.Errorf("calls = %q, want both sides of the boundary in a few cases", calls)
	}
	if f.executions > mostExecutions/2 {
		t.Errorf("it took %d executions", f.executions)
	}
}

func TestOneSeedGivesOneResult(t *testing.T) {
	first, second := searchToy(t, toy.Coupon, search.Options{Seed: 7}), searchToy(t, toy.Coupon, search.Options{Seed: 7})
	if !slices.Equal(first.calls(), second.calls()) {
		t.Errorf("%q, then %q", first.calls(), second.calls())
	}
}

func TestALargerBudgetReachesWhatTheDefaultMisses(t *testing.T) {
	// No operand and no distance gives a hash away, so only more tries can meet it.
	lottery := toy.Func{Params: []plan.Param{{Name: "ticket", Type: toy.Text}}, Decisions: 1, Body: func(c *toy.Call, args []plan.Value) plan.Value {
		wins := crc32.ChecksumIEEE([]byte(args[0].Text))%3000 == 1234
		opaque := plan.Value{Kind: plan.Opaque}
		return plan.Boolean(c.Decide(0, "==", opaque, opaque, wins, !wins))
	}}
	usual, same := searchToy(t, lottery, search.Options{}), searchToy(t, lottery, search.Options{Budget: 10 * time.Second})
	if usual.figures.BranchesCovered != 1 || usual.executions > 2*mostExecutions {
		t.Fatalf("by default: %s in %d executions, want it to miss a branch and give up", usual.figures, usual.executions)
	}
	if same.executions != usual.executions {
		t.Errorf("%d executions at the default's own budget, want %d", same.executions, usual.executions)
	}
	deep := searchToy(t, lottery, search.Options{Budget: 200 * time.Second})
	if deep.figures.BranchesCovered != 2 || deep.executions > 20*usual.executions {
		t.Errorf("at 20 times the budget: %s in %d executions", deep.figures, deep.executions)
	}
	// A slower machine makes the same calls, so long as they fit in the time.
	slow := lottery
	clock := func() time.Duration { return time.Duration(slow.Executions) * 200 * time.Microsecond }
	again := searchToy(t, lottery, search.Options{Budget: 200 * time.Second, Worker: &slow, Clock: clock})
	if !slices.Equal(again.calls(), deep.calls()) {
		t.Errorf("%q on a slow machine, and %q on a quick one", again.calls(), deep.calls())
	}
}

func TestOnlyAResultThatDependsOnItsInputGetsThreeCases(t *testing.T) {
	number, flag := plan.Param{Name: "n", Type: toy.Int}, plan.Param{Name: "on", Type: &plan.Type{Kind: plan.Bool}}
	constant := func(*toy.Call, []plan.Value) plan.Value { return plan.Str("same") }
	handsOn := func(_ *toy.Call, args []plan.Value) plan.Value { return args[0] }
	length := func(_ *toy.Call, args []plan.Value) plan.Value { return plan.Integer(int64(10 * len(args[0].Text))) }
	for name, c := range map[string]struct {
		toy.Func
		want int
	}{
		"no input":            {toy.Func{Body: constant}, 1},
		"a constant":          {toy.Func{Params: []plan.Param{number}, Body: constant}, 1},
		"a getter":            {toy.Func{Params: []plan.Param{number}, Body: handsOn}, 1},
		"two possible inputs": {toy.Func{Params: []plan.Param{flag}, Body: length}, 2},
		"a computed result":   {toy.Func{Params: []plan.Param{number}, Body: length}, 3},
	} {
		if f := searchToy(t, c.Func, search.Options{}); len(f.Cases) != c.want {
			t.Errorf("%s: calls = %q, want %d", name, f.calls(), c.want)
		}
	}
}

func TestReportsAFaultWithItsSmallestCallAndDoesNotPinIt(t *testing.T) {
	body := func(_ *toy.Call, args []plan.Value) plan.Value {
		if strings.Contains(args[0].Text, ",") {
			return toy.Throw(plan.Fault, "IndexError")
		}
		return plan.Integer(int64(len(args[0].Text)))
	}
	f := searchToy(t, toy.Func{Params: []plan.Param{{Name: "s", Type: toy.Text}}, Body: body}, search.Options{})
	if len(f.Findings) != 1 || f.Findings[0].Message != "crashes with IndexError: no" || len(toy.Args(f.Findings[0].Plan)) > len("a,b,c") {
		t.Errorf("findings = %+v", f.Findings)
	}
	if slices.ContainsFunc(f.Cases, (*choose.Case).Fails) || len(f.Cases) < limits.LeastCases {
		t.Errorf("calls = %q", f.calls())
	}
}

func TestATypeErrorFromAGuessIsNeitherTestNorFinding(t *testing.T) {
	guess := &plan.Type{Kind: plan.Union, Guessed: true, Options: []*plan.Type{toy.Text, toy.Int}}
	f := searchToy(t, toy.Func{Params: []plan.Param{{Name: "x", Type: guess}}, Body: func(_ *toy.Call, args []plan.Value) plan.Value {
		if args[0].Kind == plan.String {
			return toy.Throw(plan.TypeFault, "TypeError")
		}
		return plan.Integer(int64(7 * toy.Number(args[0])))
	}}, search.Options{})
	if len(f.Findings) > 0 || slices.ContainsFunc(f.Cases, (*choose.Case).Fails) || len(f.Cases) < limits.LeastCases {
		t.Errorf("findings = %+v, calls = %q", f.Findings, f.calls())
	}
}

func TestAssertsOnlyWhatEveryWorldAgreesOn(t *testing.T) {
	f := searchToy(t, toy.Func{Body: func(c *toy.Call, _ []plan.Value) plan.Value {
		return plan.Value{Kind: plan.Record, Fields: []plan.Field{{Name: "kind", Value: plan.Str("order")}, {Name: "at", Value: plan.Integer(int64(c.World))}}}
	}}, search.Options{})
	if fields := f.Cases[0].Checks[0].Want.Fields; fields[0].Value.Text != "order" || fields[1].Value.Kind != plan.Opaque {
		t.Errorf("asserts %+v", fields)
	}
}

func TestNamesWhatKeepsAFunctionFromBeingTested(t *testing.T) {
	for want, body := range map[string]func(*toy.Call, []plan.Value) plan.Value{
		"different result from run to run": func(c *toy.Call, _ []plan.Value) plan.Value { return plan.Integer(int64(c.World)) },
		"opens a network connection (dial)": func(c *toy.Call, _ []plan.Value) plan.Value {
			c.Effects = []plan.Effect{{Kind: "network", Via: "dial"}}
			return plan.Str("swallowed")
		},
		"uses queue, which assay cannot replace": func(c *toy.Call, _ []plan.Value) plan.Value {
			c.Used = []string{"queue"}
			return plan.Str("sent")
		},
		"hangs": func(c *toy.Call, _ []plan.Value) plan.Value {
			c.Status = plan.Looped
			return plan.Value{}
		},
	} {
		f := searchToy(t, toy.Func{Params: []plan.Param{{Name: "n", Type: toy.Int}}, Body: body}, search.Options{})
		if len(f.Cases) > 0 || !strings.Contains(f.Obstacle, want) {
			t.Errorf("%d cases and the obstacle %q, want none and %q", len(f.Cases), f.Obstacle, want)
		}
	}
}

func TestAimsAStringThatIsUsedAsAPathAtTheTempFolder(t *testing.T) {
	f := searchToy(t, toy.Func{Params: []plan.Param{{Name: "target", Type: toy.Text}}, Body: func(c *toy.Call, args []plan.Value) plan.Value {
		if args[0].Kind == plan.String {
			c.Effects = []plan.Effect{{Kind: "write", Via: "remove", On: args[0].Text}}
		}
		return plan.Integer(int64(len(args[0].Items)))
	}}, search.Options{})
	if len(f.Cases) < 2 || slices.ContainsFunc(f.Cases, func(c *choose.Case) bool { return c.Plan.Steps[0].Args[0].Kind != plan.Path }) {
		t.Errorf("calls = %q, want only paths", f.calls())
	}
}

func TestWhatExistingTestsMeetNeedsNoNewTest(t *testing.T) {
	example := func(code string, n int64) plan.Example {
		return plan.Example{Plan: plan.Plan{Steps: []plan.Step{{Call: "f", Args: []plan.Value{plan.Str(code), plan.Integer(n)}}}}}
	}
	tested := []plan.Example{example("other", 9000), example("SAVE20", 7000), example("SAVE20", 12)}
	f := searchToy(t, toy.Coupon, search.Options{Tested: tested})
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
	f := searchToy(t, toy.Coupon, search.Options{Tested: tested})
	have := f.search.Existing(f.Report)
	got := f.search.Measure(have).Of(f.Report)
	if got.BranchesCovered != got.Branches || got.MutantsKilled != 0 {
		t.Errorf("the weak tests are credited with %s", got)
	}
	if len(f.search.Needed(f.Report, have)) < limits.LeastCases {
		t.Error("the weak tests stood in for new ones")
	}
}

func TestSaysWhyABranchIsNotReached(t *testing.T) {
	f := searchToy(t, toy.Func{Params: []plan.Param{{Name: "n", Type: toy.Int}}, Decisions: 1, Body: func(c *toy.Call, args []plan.Value) plan.Value {
		return plan.Boolean(c.Greater(0, toy.Number(args[0])%2, 5))
	}}, search.Options{})
	want := []search.Gap{{Line: 2, Reason: "no input made `decision0` true"}}
	if got := f.search.Measure(f.Cases).Gaps(f.Report); !slices.Equal(got, want) {
		t.Errorf("gaps = %v, want %v", got, want)
	}
}

func TestNoCaseIsChosenBehindAHappyPathThatIsTurnedDown(t *testing.T) {
	f := searchToy(t, toy.Func{
		Params: []plan.Param{{Name: "n", Type: toy.Int}}, Decisions: 1,
		Body: func(c *toy.Call, args []plan.Value) plan.Value {
			if c.Equal(0, args[0], plan.Integer(0)) {
				return toy.Throw(plan.Explicit, "NoTable")
			}
			table := plan.Value{Kind: plan.List}
			for i := range limits.RestatedTexts + 1 {
				table.Items = append(table.Items, plan.Str("row "+strconv.Itoa(i)))
			}
			return table
		},
	}, search.Options{})
	if len(f.Cases) > 0 || !strings.Contains(f.Obstacle, "restate a large table") {
		t.Errorf("got the cases %q and the reason %q", f.calls(), f.Obstacle)
	}
}
