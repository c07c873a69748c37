package verify

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// Each line that ends in a mark, such as "@ab", must fall on just the cases with those letters.
var marked = map[string]struct {
	names [3]string
	text  string
}{
	"sums.test.ts": {[3]string{"double > doubles 1", "double > doubles 2", "negate > negates"}, `import { describe, expect, test } from "bun:test";
import { double } from "./double"; @ab
import { negate } from "./negate"; @c

function one() {
  return 1; @c
}

describe("double", () => {
  test.each([
    ["doubles 1", 1, 2], @a
    [
      "doubles 2",
      2, @b
      4,
    ],
  ])("%s", (_name, n, expected) => {
    expect(double(n)).toBe(expected); @ab
  });
});

describe("negate", () => { @c
  test("negates", () => {
    expect(negate(one())).toBe(-1); @c
  });
});
`},
	"test_sums.py": {[3]string{"test_double[one]", "test_double[2-4]", "test_negate"}, `# A header. @abc
import pytest

from double import double @ab
from negate import negate @c


@pytest.fixture
def one():
    return 1 @c


@pytest.mark.parametrize(
    ("n", "expected"), @ab
    [
        pytest.param(1, 2, id="one"), @a
        (2, 4), @b
    ],
)
def test_double(n, expected):
    assert double(n) == expected @ab


def test_negate(one):
    assert negate(one) == -1 @c
`},
	"sums_test.go": {[3]string{"TestDouble/doubles_1", "TestDouble/doubles_2", "TestNegate"}, `package sums

import (
	"math" @c
	"testing"
)

func TestDouble(t *testing.T) {
	tests := []struct {
		name    string
		n, want int
	}{
		{name: "doubles 1", n: 1, want: 2}, @a
		{name: "doubles 2", n: 2, want: 4}, @b
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := Double(tt.n); got != tt.want { @ab
				t.Errorf("got %d", got)
			}
		})
	}
}

func TestNegate(t *testing.T) {
	if got := Negate(math.Pi); got != -math.Pi { @c
		t.Errorf("got %v", got)
	}
}
`},
}

func TestAComplaintFallsOnTheCasesThatNeedItsLine(t *testing.T) {
	for path, sample := range marked {
		names := map[*plan.Case]string{}
		for i, name := range sample.names {
			names[&plan.Case{Outcome: "abc"[i : i+1]}] = name
		}
		lines, wanted := strings.Split(sample.text, "\n"), map[int]string{}
		for i, line := range lines {
			if code, letters, isMarked := strings.Cut(line, " @"); isMarked {
				lines[i], wanted[i+1] = code, letters
			}
		}
		places := placesIn(t.Context(), lang.TestFile{Path: path, Text: strings.Join(lines, "\n")}, names)
		for line, want := range wanted {
			var letters []string
			for _, c := range places.blame(line, "") {
				letters = append(letters, c.Outcome)
			}
			slices.Sort(letters)
			if got := strings.Join(letters, ""); got != want {
				t.Errorf("%s: %q falls on %q, want %q", path, lines[line-1], got, want)
			}
		}
	}
}
