package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assay/internal/engine/choose"
	"assay/internal/engine/naming"
	"assay/internal/engine/plan"
	"assay/internal/engine/search"
	"assay/internal/engine/trace"
	"assay/internal/engine/verify"
)

// proposal is the new tests for one target, beside those that it has.
type proposal struct {
	report *search.Report
	// existing are the cases that the project's tests amount to.
	cases, existing []*choose.Case
	// obstacle gives the cause and the remedy, in case it gets no test.
	obstacle string
	isTested bool
}

// write names the cases, prints and verifies those that are new, and sums up.
func (l loaded) write(ctx context.Context, found candidates, kind string) (Outcome, error) {
	namer := naming.New(l.file.Unit, l.file.Module.Literal, l.file.Module.Words().Throws)
	var all []plan.Group
	for _, report := range found.Reports {
		report.Protect(func() { namer.Name(report.Target, report.Cases) })
		all = append(all, group(report.Target, report.Cases))
	}
	var proposals []proposal
	if found.only == nil {
		proposals = propose(found.Found, l.verifying(found.expect).Present(all), l.wanted.lines())
	} else {
		for _, report := range found.Reports {
			cases := report.Only(func(c *choose.Case) bool { return found.only[c] }).Cases
			proposals = append(proposals, proposal{report: report, cases: cases, isTested: true})
		}
	}
	var groups []plan.Group
	for _, p := range proposals {
		g := group(p.report.Target, p.cases)
		if len(p.cases) > 0 && p.cases[0] == p.report.Cases[0] && !p.isTested && !slices.ContainsFunc(p.cases, isPin) {
			g.Lead = g.Cases[0]
		}
		groups = append(groups, g)
	}
	verified, err := l.verified(ctx, groups, found.expect)
	if err != nil {
		return Outcome{}, err
	}
	trace.Printf("verified %d tests, rejected %d", len(verified.Kept), len(verified.Rejected))
	outcome := l.summarize(found, proposals, verified, kind)
	if l.req.ForReview && len(outcome.edits) > 0 {
		outcome.edits[0].parts = []part{{l.job, l.kind, groups, found.expect, verified.Names}}
	}
	return outcome, found.Search.Err()
}

func (l loaded) verifying(expect map[*plan.Case]verify.Expectation) verify.Request {
	return verify.Request{Session: l.file.Session, File: l.testFile, NoFixtures: l.req.NoFixtures, Expect: expect}
}

func (l loaded) verified(ctx context.Context, groups []plan.Group, expect map[*plan.Case]verify.Expectation) (_ verify.Verified, err error) {
	request := l.verifying(expect)
	if request.Neighbours, err = l.links.neighbours(ctx, l.file.Source); err != nil {
		return verify.Verified{}, err
	}
	l.options.report("running the tests with "+string(l.project.Framework), verifyingAt)
	return verify.Run(ctx, request, groups)
}

func group(target *plan.Target, cases []*choose.Case) plan.Group {
	g := plan.Group{Target: target}
	for _, c := range cases {
		g.Cases = append(g.Cases, &c.Case)
	}
	return g
}

// propose returns the cases that add something to the project's tests, or else those
// that run the given lines. present are the cases that the test file has by name.
func propose(found Found, present []*plan.Case, lines []int) []proposal {
	proposals := make([]proposal, len(found.Reports))
	for i, report := range found.Reports {
		var cases, existing []*choose.Case
		flaw := ""
		report.Protect(func() {
			existing = found.Search.Existing(report)
			for _, c := range report.Cases {
				if slices.Contains(present, &c.Case) {
					existing = append(existing, c)
				}
			}
			if lines == nil {
				cases = found.Search.Needed(report, existing)
				flaw = found.Search.Flaw(report, cases, existing)
			}
		})
		if flaw != "" {
			cases = nil
		}
		proposals[i] = proposal{report, cases, existing, cmp.Or(report.Obstacle, flaw), len(existing) > 0 || found.Search.IsTested(report)}
	}
	if lines == nil {
		return proposals
	}
	return forLines(found.Search, proposals, lines)
}

// forLines proposes just one case for each line, and leaves out the targets that no line concerns.
func forLines(s *search.Search, all []proposal, lines []int) (proposals []proposal) {
	covering, obstacles := map[*choose.Case]bool{}, map[int]string{}
	var concerned []int
	for _, line := range lines {
		i := slices.IndexFunc(all, func(p proposal) bool { return s.Covering(p.report, line) != nil })
		if i >= 0 {
			covering[s.Covering(all[i].report, line)] = true
		} else {
			i = max(slices.IndexFunc(all, func(p proposal) bool { return s.AnswersFor(p.report, line) }), 0)
			if all[i].obstacle == "" && obstacles[i] == "" {
				obstacles[i] = fmt.Sprintf("line %d was not reached: %s; add a doc example that reaches it", line, s.WhyNot(all[i].report, line))
			}
		}
		if !slices.Contains(concerned, i) {
			concerned = append(concerned, i)
		}
	}
	for _, i := range concerned {
		p := all[i]
		p.obstacle += obstacles[i]
		p.cases = slices.DeleteFunc(slices.Clone(p.report.Cases), func(c *choose.Case) bool { return !covering[c] || slices.Contains(p.existing, c) })
		proposals = append(proposals, p)
	}
	return proposals
}
