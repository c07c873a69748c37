package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/bench/internal/measure"
)

// target is a bound on one figure of a language's rows.
type target struct {
	name string
	// applies selects the rows that the figure is taken from.
	applies func(row) bool
	figure  func([]row) float64
	format  func(float64) string
	met     func(float64) bool
}

func everyFile(row) bool      { return true }
func realCode(r row) bool     { return !r.isService() }
func serviceCode(r row) bool  { return r.isService() }
func hasPynguin(r row) bool   { return r.peerName == pynguin }
func plainCode(r row) bool    { return slices.Contains(r.Plain, r.File) }
func times(x float64) string  { return number("%.2f", x) }
func points(x float64) string { return number("%+.1f points", 100*x) }

func atLeast(bound float64) func(float64) bool { return func(x float64) bool { return x >= bound } }
func atMost(bound float64) func(float64) bool  { return func(x float64) bool { return x <= bound } }

var targets = []target{
	{"stable runs of the worst file: 100%", everyFile, over(slices.Min, func(f, _ figures) float64 { return min(f.stable, f.passed) }), percent, atLeast(1)},
	{"median branches: 90%", realCode, over(measure.Median, func(f, _ figures) float64 { return f.branches }), percent, atLeast(0.9)},
	{"lines of the worst file: 80%", realCode, over(slices.Min, func(f, _ figures) float64 { return f.lines }), percent, atLeast(0.8)},
	{"lines of the worst service file: 90%", serviceCode, over(slices.Min, func(f, _ figures) float64 { return f.lines }), percent, atLeast(0.9)},
	{"median mutants killed: 80%", realCode, over(measure.Median, func(f, _ figures) float64 { return f.killed }), percent, atLeast(0.8)},
	{"least lead over Pynguin in branches: 0", hasPynguin, over(slices.Min, func(f, p figures) float64 { return f.branches - p.branches }), points, atLeast(0)},
	{"wall time over Pynguin's, summed: 0.10", hasPynguin, timeAgainstPeer, times, atMost(0.1)},
	{"median test lines per source line: 1.5", realCode, over(measure.Median, func(f, _ figures) float64 { return f.testLines / f.sourceLines }), times, atMost(1.5)},
	{"seconds to run the slowest file's tests: under 5", everyFile, over(slices.Max, func(f, _ figures) float64 { return f.runTime }), seconds, func(x float64) bool { return x < 5 }},
	{"lines of the worst file of plain functions: 80%", plainCode, over(slices.Min, func(f, _ figures) float64 { return f.lines }), percent, atLeast(0.8)},
	{"fewest tests for a plain function: 3", plainCode, fewestTests, whole, atLeast(3)},
}

// over reduces one figure of each row. It is NaN if any row lacks the figure.
func over(reduce func([]float64) float64, pick func(own, peer figures) float64) func([]row) float64 {
	return func(rows []row) float64 {
		var values []float64
		for _, r := range rows {
			values = append(values, pick(r.own.figures(), r.peer.figures()))
		}
		if slices.ContainsFunc(values, math.IsNaN) {
			return math.NaN()
		}
		return reduce(values)
	}
}

func timeAgainstPeer(rows []row) float64 {
	var own, peer float64
	for _, r := range rows {
		own += r.own.figures().wall
		peer += min(r.peer.figures().wall, pynguinLimit.Seconds())
	}
	return own / peer
}

func fewestTests(rows []row) float64 {
	fewest := math.Inf(1)
	for _, r := range rows {
		if r.own.Generation == nil {
			return math.NaN()
		}
		fewest = min(fewest, float64(r.own.Generation.FewestTests))
	}
	return fewest
}

// verdicts judges each language on the rows given, and says how many they are.
func verdicts(rows []row) measure.Table {
	table := measure.Table{{"language", "target", "files", "measured", "verdict"}}
	for _, language := range languages {
		for _, t := range targets {
			chosen := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Language != language || !t.applies(r) })
			if len(chosen) == 0 {
				continue
			}
			figure := t.figure(chosen)
			verdict := measure.Verdict(t.met(figure))
			againstPeer := strings.Contains(t.name, "Pynguin")
			if slices.ContainsFunc(chosen, func(r row) bool { return r.own.crowded() || againstPeer && r.peer.crowded() }) {
				verdict += ", on a crowded machine"
			}
			if math.IsNaN(figure) {
				verdict = "not measured"
			}
			table = append(table, []string{language, t.name, fmt.Sprint(len(chosen)), t.format(figure), verdict})
		}
	}
	return table
}
