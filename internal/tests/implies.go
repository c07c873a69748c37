package tests

import (
	"math"
	"slices"
	"strconv"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// Implies reports whether f says at least what old does, given that both are about one
// subject. isRenamed says whether one atom of an expected value stands for another.
func (f Fact) Implies(old Fact, isRenamed func(was, is string) bool) bool {
	expected := f.Expected.Atoms
	switch {
	case old.Relation == Runs:
		return true
	case old.Relation == Truthy && f.pinsValue():
		return f.rulesOutFalse()
	case old.Relation == "!=" && old.Expected.IsNil() && f.pinsValue():
		return true
	case old.Relation == Raises:
		// To say more of the error is to be stricter.
		expected = expected[:min(len(expected), len(old.Expected.Atoms))]
	}
	return f.Relation == old.Relation && slices.EqualFunc(old.Expected.Atoms, expected, func(was, is string) bool { return was == is || isRenamed(was, is) })
}

// HasRow is Implies for a claim whose rows cannot be told apart: the old values must be among them.
func (f Fact) HasRow(old Fact) bool {
	if f.Relation != old.Relation && f.Strength != Exact && old.Relation != Runs {
		return false
	}
	offered := slices.Concat(f.Subject.Literals(), f.Expected.Literals())
	return !slices.ContainsFunc(slices.Concat(old.Subject.Literals(), old.Expected.Literals()), func(v string) bool { return !slices.Contains(offered, v) })
}

// Loosens reports whether f leaves open a value that old held in place.
func (f Fact) Loosens(old Fact) bool { return old.pinsValue() && f.Strength != Exact }

var (
	// valueMatchers are the exact ones whose first argument is the subject's value, or
	// nearly. A snapshot, by contrast, may be of anything.
	valueMatchers = setOf("== toBeCloseTo closeTo assertAlmostEqual toMatchObject")
	// emptyMakers give a value that is false in Python, if they get no argument.
	emptyMakers = setOf("set frozenset dict list tuple bytes str")
)

// pinsValue reports whether the claim holds its subject to a value that is not null.
func (f Fact) pinsValue() bool {
	return f.Strength == Exact && valueMatchers[f.Relation] && len(f.arguments) > 0 && !termOf(f.arguments[0]).IsNil()
}

// rulesOutFalse reports whether the value that a claim pins counts as true. One that other code makes is taken to.
func (f Fact) rulesOutFalse() bool {
	matcher, arguments := f.Relation, f.arguments
	if want := arguments[0]; want.Kind == tree.Call && lastName(want) == "approx" && len(want.Kids) > 1 {
		matcher, arguments = "approx", want.Kids[1:]
	}
	want := arguments[0]
	number, isNumber := numberIn(want)
	switch {
	case isNumber && matcher != Equals:
		return math.Abs(number) > tolerance(matcher, number, arguments[1:])
	case isNumber:
		return number != 0
	case want.Kind == tree.Literal:
		holds, _ := truth(want)
		return holds
	case want.Kind == tree.List || want.Kind == tree.Record:
		return f.language != project.Python || len(want.Kids) > 0
	case want.Kind == tree.Call:
		return len(want.Kids) > 1 || !emptyMakers[lastName(want)]
	}
	return want.Text != "NaN"
}

// widestDefault is the tolerance of toBeCloseTo. Other matchers allow less, unless they are told otherwise.
const widestDefault = 0.005

// tolerance returns how far from a number a matcher's options let the subject be, at most.
func tolerance(matcher string, number float64, options []*node) (widest float64) {
	if len(options) == 0 {
		return widestDefault
	}
	for _, option := range options {
		name := matcher
		if option.Kind == tree.Pair {
			name, option = option.Text, option.Kids[0]
		}
		margin, known := numberIn(option)
		switch {
		case !known:
			return math.Inf(1)
		case name == "toBeCloseTo" || name == "assertAlmostEqual" || name == "places":
			margin = math.Pow(10, -margin) / 2 // It counts decimal places.
		case name == "approx" || name == "rel":
			margin *= math.Abs(number)
		}
		widest = max(widest, margin)
	}
	return widest
}

func numberIn(n *node) (float64, bool) {
	number, err := strconv.ParseFloat(n.Text, 64)
	return number, err == nil && n.Kind == tree.Literal
}
