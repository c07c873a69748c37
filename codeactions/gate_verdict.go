package codeactions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/git"
	"assay/tdd"
)

// Verdict is the gate's last word on a folder.
type Verdict struct {
	Dir  string
	Done bool
	// Words are a few, such as "passed" or "no test changed".
	Words string
	// IsStale says that a source or a test has changed since.
	IsStale bool
}

// verdict is a Verdict with what it was made from, and what can be done about it.
type verdict struct {
	Verdict
	at     time.Time
	files  int
	base   string
	page   *Page
	offers []Offer
}

func (s Session) standing(ctx context.Context, v verdict) Verdict {
	files, edited := s.Workspace.EditedSince(ctx, v.Dir, v.at)
	v.IsStale = edited || files != v.files
	return v.Verdict
}

var reasonWords = map[tdd.Reason]string{
	tdd.GoalMet:             "passed",
	tdd.TestsNotGreen:       "tests fail",
	tdd.NoTestFilesModified: "no test changed",
	tdd.TestsWeakened:       "a test was weakened",
	tdd.TestsNeverRed:       "no test failed first",
	tdd.CoverageTooLow:      "changed code never runs",
	tdd.BehaviourUntested:   "a changed result has no test",
	tdd.TestsTooWeak:        "tests are too weak",
	tdd.MaxIters:            "the loop ran out of turns",
	tdd.MaxCost:             "the loop ran out of money",
	tdd.HardStop:            "the loop was stopped",
}

func wordsFor(reason tdd.Reason) string {
	return cmp.Or(reasonWords[reason], strings.ToLower(strings.ReplaceAll(string(reason), "_", " ")))
}

// The actions that stand for the gate's flags.
const (
	asRefactor   = "Judge as a refactor"
	asMeant      = "Accept the change"
	asKnown      = "Allow known failures"
	earlierWords = "compare with an earlier commit"
)

// inWords has a violation name those actions.
var inWords = strings.NewReplacer(
	"the gate needs --refactor", `choose "`+asRefactor+`"`,
	"the gate needs --accept", `choose "`+asMeant+`"`,
	"let it be with --known-failures", `choose "`+asKnown+`"`,
	"name an earlier commit with --base", earlierWords,
	"--refactor does not apply", "It cannot count as a refactor",
)

// remember keeps a verdict, and puts its outcome in plain words.
func (s Session) remember(ctx context.Context, o Outcome, result *tdd.GateResult, given Options, at time.Time) Outcome {
	v := verdict{Verdict: Verdict{Dir: s.Dir, Done: result.Done, Words: wordsFor(result.Reason)}, at: at, base: given.Base}
	_ = s.Workspace.Wait(ctx, "") // It fails only as the server ends.
	v.files, _ = s.Workspace.EditedSince(ctx, s.Dir, at)
	v.offers, v.page = s.waysOn(ctx, result, given), s.verdictPage(ctx, result)
	v.page.Offers = []Offer{{Title: "Run the gate again", Command: RunGate, Path: s.Dir, Options: given}}
	o.Message, o.Page, o.Offers = v.page.Title+inWords.Replace(result.Advice()), v.page, v.offers
	o = s.reported(o)
	s.Memory.with(func() { s.Memory.verdicts[s.Dir] = v })
	return o
}

// waysOn has an offer for each flag that a violation names.
func (s Session) waysOn(ctx context.Context, result *tdd.GateResult, given Options) (offers []Offer) {
	add := func(words, title string, set func(*Options)) {
		if slices.ContainsFunc(result.Violations, func(v tdd.Violation) bool { return strings.Contains(inWords.Replace(v.Message), words) }) {
			offers = append(offers, Offer{Title: title, Command: RunGate, Path: s.Dir, Options: given})
			set(&offers[len(offers)-1].Options)
		}
	}
	add(asRefactor, asRefactor, func(o *Options) { o.Refactor = true })
	add(asMeant, asMeant, func(o *Options) { o.Accept = true })
	add(asKnown, asKnown, func(o *Options) { o.KnownFailures = true })
	if len(result.FilesChanged) > 0 {
		return offers
	}
	repo, err := git.Open(ctx, s.Dir)
	if err != nil {
		return offers
	}
	var seen []git.Revision
	for _, ref := range []string{"HEAD", "main", "master", "origin/HEAD", "HEAD~1"} {
		if base, err := repo.Base(ctx, ref); err == nil && !slices.Contains(seen, base) {
			if seen = append(seen, base); ref != "HEAD" {
				add(earlierWords, "Compare with "+strings.Replace(ref, "HEAD~1", "the commit before", 1), func(o *Options) { o.Base = ref })
			}
		}
	}
	return offers
}

func (s Session) verdictPage(ctx context.Context, result *tdd.GateResult) *Page {
	page := &Page{Title: "The gate passed."}
	if !result.Done {
		page.Title = fmt.Sprintf("The gate failed: %s.", wordsFor(result.Reason))
	}
	placed := func(file string) string {
		if file == "" {
			return ""
		}
		return s.path(file)
	}
	for _, v := range result.Violations {
		page.add("To mend", Entry{Path: placed(v.File), Line: v.Line, Text: inWords.Replace(v.Message)})
	}
	for _, e := range result.ExpectationsChanged {
		page.add("Changed expectations", Entry{placed(e.File), e.Line, e.Test, beforeAndNow(e.Before, cmp.Or(e.After, "nothing"))})
	}
	s.listDifferences(ctx, page, result.Differences)
	s.listMutants(page, result.Mutants)
	for _, special := range result.SpecialCases {
		page.add("Source that answers only its tests' own inputs", Entry{Path: placed(special.File), Line: special.Line, Label: special.Symbol})
	}
	for _, test := range result.Flaky {
		page.add("Flaky tests, which failed once and then passed", Entry{Path: placed(test.File), Label: test.Test})
	}
	for _, check := range result.Checks {
		page.add("Checks", Entry{Label: check.Name, Text: strings.TrimSuffix(check.Status+": "+check.Detail, ": ")})
	}
	return page
}
