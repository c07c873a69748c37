package main

import (
	"fmt"
	"math"

	"assay/bench/internal/measure"
)

func number(format string, value float64) string {
	if math.IsNaN(value) {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

// percent rounds down, so that a figure just short of a target never reads as the target.
func percent(fraction float64) string { return number("%.0f%%", math.Floor(fraction*100+1e-9)) }

func seconds(value float64) string { return number("%.1f", value) }

func whole(value float64) string { return number("%.0f", value) }

// wallTime is starred if the tests were written on a crowded machine.
func wallTime(r record) string {
	if r.crowded() {
		return seconds(r.figures().wall) + "*"
	}
	return seconds(r.figures().wall)
}

// report returns assay's table, one for each peer, and the verdicts.
func report(rows []row, rewrites map[string]comparison) []measure.Table {
	own := measure.Table{{
		"file", "wall s", "CPU s", "tests", "test lines", "source lines", "run s", "stable",
		"lines", "assay says", "branches", "mutants", "killed",
	}}
	python := measure.Table{{
		"against Pynguin", "wall s", "its wall s", "its CPU s", "branches", "its branches", "killed", "it killed", "test lines", "its test lines",
	}}
	golang := measure.Table{{
		"against the Go authors", "statements", "theirs", "killed", "they killed", "of covered", "they, of covered",
	}}
	for _, r := range rows {
		f, p := r.own.figures(), r.peer.figures()
		own = append(own, []string{
			r.id(), wallTime(r.own), seconds(f.cpu), whole(f.tests), whole(f.testLines), whole(f.sourceLines), seconds(f.runTime),
			number("%.0f/10", f.stable*stabilityRuns), percent(f.lines), percent(f.estimate), percent(f.branches), whole(f.mutants), percent(f.killed),
		})
		switch r.peerName {
		case pynguin:
			python = append(python, []string{
				r.id(), wallTime(r.own), wallTime(r.peer), seconds(p.cpu), percent(f.branches), percent(p.branches),
				percent(f.killed), percent(p.killed), whole(f.testLines), whole(p.testLines),
			})
		case goAuthors:
			golang = append(golang, []string{
				r.id(), percent(f.lines), percent(p.lines), percent(f.killed), percent(p.killed),
				percent(f.killedOfCovered), percent(p.killedOfCovered),
			})
		}
	}
	return []measure.Table{own, python, golang, verdicts(rows), rewriteTable(rewrites)}
}

func rewriteTable(rewrites map[string]comparison) measure.Table {
	table := measure.Table{{"own suite", "pass on the original", "pass when rewritten", "probes", "verdict"}}
	for _, language := range languages {
		if c, ok := rewrites[language]; ok {
			table = append(table, []string{language + "/" + c.Name, c.Original.String(), c.Rewritten.String(), fmt.Sprint(c.Probes), measure.Verdict(c.holds())})
		}
	}
	return table
}
