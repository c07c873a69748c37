package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
)

func wantTestedAlready(t *testing.T, result *generator.Result, symbols ...string) {
	t.Helper()
	for _, symbol := range symbols {
		isLeft := false
		for _, target := range result.Targets {
			isLeft = isLeft || target.Symbol == symbol && target.Tests == 0 && target.Skipped == nil
		}
		if !isLeft {
			t.Errorf("%s has tests enough: %s", symbol, asJSON(result))
		}
	}
}

func TestTestsThatSyntaxDoesNotLeadToAreStillRun(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/fees.js --
function lateFee(days) {
  return days > 3 ? days * 2 : 0;
}
export { lateFee as late };
-- src/shout.js --
export function shout(word) {
  return word.toUpperCase() + this.mark;
}
-- src/steps/double.js --
export class Double {
  apply(n) {
    return n * 2;
  }
}
-- src/steps/run.js --
import { Double } from "./double.js";
const steps = { double: () => new Double() };
export const run = (name, n) => steps[name]().apply(n);
-- test/desk.test.js --
import { describe, expect, it } from "vitest";
import { late } from "../src/fees.js";
import { shout } from "../src/shout.js";
import { run } from "../src/steps/run.js";

describe("desk", () => {
  const loudly = shout.bind({ mark: "!" });
  it("charges", () => expect([0, 3, 4, 10].map((days) => late(days))).toEqual([0, 0, 8, 20]));
  it("shouts", () => expect(["hey", "Ho", ""].map((word) => loudly(word))).toEqual(["HEY!", "HO!", "!"]));
  it("doubles", () => expect([1, 3, 5].map((n) => run("double", n))).toEqual([2, 6, 10]));
});
`, generator.Request{}, "src/fees.js", "src/shout.js", "src/steps/double.js")
	wantTestedAlready(t, result, "late", "shout", "Double.apply")
}

func TestAWellTestedFunctionGetsOnlyModestCases(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- post.py --
from typing import Protocol


class Scale(Protocol):
    def grams(self, parcel: str) -> int: ...


def postage(scale: Scale, parcel: str) -> int:
    grams = scale.grams(parcel)
    price = 300
    price += grams // 100
    if grams > 20000:
        price *= 2
    return price


def initial(name: str) -> str:
    name = name.strip()
    name = name.upper()
    if not name:
        return "?"
    return name[0]
-- tests/test_post.py --
from post import initial, postage


class Kitchen:
    def grams(self, parcel):
        return len(parcel) * 100


def test_postage():
    assert [postage(Kitchen(), parcel) for parcel in ("book", "hat", "")] == [304, 303, 300]


def test_initial():
    assert [initial(name) for name in (" ada", "Bo", "cy ")] == ["A", "B", "C"]
`, generator.Request{}, "post.py")
	wantTestedAlready(t, result, "postage")
	expectText(t, contentOf(t, result), []string{`== "?"`}, []string{"Mock"})
}

func TestASetStandsAloneWhereTheProjectsTestsOnlyPassThrough(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- gate.py --
import contextlib
import hashlib

SEEN: set[str] = set()


def unlock(key: str) -> str:
    if hashlib.md5(key.encode()).hexdigest() != "c8dae1c50e092f3d877192fc555b1dcf":
        raise PermissionError("wrong key")
    return "open"


@contextlib.contextmanager
def guarded(name: str):
    yield
-- boot.py --
import gate


def start():
    gate.unlock("".join(reversed("emases")))
-- tests/test_boot.py --
import boot


def test_start():
    assert boot.start() is None
`, generator.Request{}, "gate.py")
	if len(result.Tests) > 0 || !strings.Contains(asJSON(result), "show only empty results") {
		t.Error(asJSON(result))
	}
}

func TestAFunctionWhoseTestsRunLittleOfItIsCalledSkipped(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- vault.py --
import hashlib


def reveal(key: str) -> str:
    if hashlib.md5(key.encode()).hexdigest() != "c8dae1c50e092f3d877192fc555b1dcf":
        return "locked"
    words = ["open"]
    words.append(key)
    words.reverse()
    words.append("now")
    return " ".join(words)
-- tests/test_vault.py --
from vault import reveal


def test_locked():
    assert {reveal(key * 2) for key in "abc"} == {"locked"}
`, generator.Request{}, "vault.py")
	if len(result.Tests) > 0 || result.Targets[0].Skipped == nil {
		t.Error(asJSON(result))
	}
}

func TestASessionFixtureThatNeedsAServiceDoesNotHideTheTests(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- fees.py --
def late_fee(days: int) -> int:
    return days * 2 if days > 3 else 0
-- tests/conftest.py --
import pytest


@pytest.fixture(scope="session", autouse=True)
def mail_server():
    raise RuntimeError("no server is running")
-- tests/test_fees.py --
from fees import late_fee


def test_fees():
    assert list(map(late_fee, (0, 1, 3, 4, 10))) == [0, 0, 0, 8, 20]
`, generator.Request{}, "fees.py")
	wantTestedAlready(t, result, "late_fee")
}

func TestSlowTestsGiveWayToThoseThatNameTheFunction(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- fees.py --
def late_fee(days: int) -> int:
    return days * 2 if days > 3 else 0
-- tests/test_fees.py --
import os
import time

import pytest

import fees


@pytest.mark.parametrize("turn", range(50))
def test_whole_application(turn):
    if turn == 1:
        # It is as if this test had run a costly program. The first is forgiven that, as it pays for what all share.
        os.times = lambda: os.times_result((0, 0, 1000, 0, 0))
    if turn > 2:
        time.sleep(1)


def test_fees():
    assert list(map(fees.late_fee, (0, 1, 3, 4, 10))) == [0, 0, 0, 8, 20]
`, generator.Request{}, "fees.py")
	wantTestedAlready(t, result, "late_fee")
}
