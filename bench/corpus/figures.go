package main

import (
	"context"
	"math"
)

// row is a file with assay's results and its peer's.
type row struct {
	subject
	own, peer record
	// peerName is empty when the file has no peer.
	peerName string
}

func (s suite) row(ctx context.Context) (r row, err error) {
	r.subject = s.subject
	if r.own, err = s.load(); err != nil {
		return r, err
	}
	if peer, ok := s.peer(ctx); ok {
		r.peerName = peer.author
		r.peer, err = peer.load()
	}
	return r, err
}

// figures are a record's numbers. One that was not measured is NaN, which meets
// no target. An author that wrote no test scores zero.
type figures struct {
	wall, cpu, testLines, sourceLines, estimate float64
	tests, passed, runTime, lines, branches     float64
	stable                                      float64
	mutants, killed, killedOfCovered            float64
}

func (r record) crowded() bool { return r.Generation != nil && r.Generation.Crowded() }

func (r record) figures() figures {
	n := math.NaN()
	f := figures{n, n, n, n, n, n, n, n, n, n, n, n, n, n}
	if g := r.Generation; g != nil {
		f.wall, f.cpu, f.estimate = g.Wall, g.CPU, g.Estimate
		f.testLines, f.sourceLines = float64(g.TestLines), float64(g.SourceLines)
	}
	if r.wroteNothing() {
		f.tests, f.passed, f.runTime, f.lines, f.branches, f.stable, f.killed = 0, 0, 0, 0, 0, 0, 0
	}
	if c := r.Coverage; c != nil {
		f.tests, f.passed, f.runTime = float64(c.Tests.Total), c.Tests.fraction(), c.Run.Wall
		f.lines, f.branches = c.Lines.fraction(), c.Branches.fraction()
	}
	if r.Stability != nil {
		f.stable = r.Stability.Runs.fraction()
	}
	if m := r.Mutation; m != nil {
		f.mutants, f.killed = float64(m.Killed.Total), m.Killed.fraction()
		f.killedOfCovered = float64(m.Killed.Hit) / float64(m.Killed.Total-m.Uncovered)
	}
	return f
}
