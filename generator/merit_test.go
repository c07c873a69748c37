package generator_test

import (
	"regexp"
	"strings"
	"testing"

	"assay/generator"
)

func contentOf(t *testing.T, result *generator.Result) string {
	t.Helper()
	if len(result.Tests) != 1 {
		t.Fatal(asJSON(result))
	}
	return result.Tests[0].Content
}

func TestANameBlamesOnlyWhatDecidesTheOutcome(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- a.py --
import os


def audit(event: str) -> str:
    if os.environ.get("AUDIT_LOG"):
        with open(os.environ["AUDIT_LOG"], "a") as f:
            f.write(event)
    return event.upper()


def fee(weight: int, express: bool = False, note: str = "") -> int:
    if weight > 30:
        raise ValueError(f"too heavy: {note}")
    return weight * (2 if express else 1)
`, generator.Request{}, "a.py")
	text := contentOf(t, result)
	if !strings.Contains(text, `delenv("AUDIT_LOG"`) || !strings.Contains(text, "raises_value_error_when_weight_is_over_30") {
		t.Errorf("want a call with no log, and the weight as the cause:\n%s", text)
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "def test_audit_raises") && !strings.Contains(line, "audit_log") {
			t.Errorf("only the log can make audit fail: %s", line)
		}
	}
}

func TestAConstantGetsOneTestAndAFaultInAFakeIsNoFinding(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/member.ts --
if (!process.env.CLUB) throw new Error('CLUB is missing');
export class Member { id = 0; }
-- src/desk.ts --
import { Member } from './member';
export abstract class Roll { abstract find(id: number): Promise<Member>; }
export class Desk {
  constructor(private readonly roll: Roll) {}
  find(id: number): Promise<Member> { return this.roll.find(id); }
}
export class Meter { unit(): string { return 'kWh'; } }
const KEY = 'sid';
export function who(cookies: Record<string, string>) {
  try {
    const token = cookies[KEY];
    if (!token) return { error: 'denied' };
    return { id: JSON.parse(atob(token)).id };
  } catch { return { error: 'denied' }; }
}
`, generator.Request{}, "src/desk.ts")
	if testsOf(result, "Meter.unit") != 1 || testsOf(result, "Desk.find") > 1 || len(result.Findings) > 0 {
		t.Error(asJSON(result))
	}
	// No search finds a token, and tests of who that all end in the same refusal would miss its job.
	if testsOf(result, "who") > 0 || !strings.Contains(asJSON(result), "only calls that fail were found") {
		t.Error(asJSON(result))
	}
}

func TestWhatAFunctionGetsDependsOnTheTestsThatItHas(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- shop.py --
import subprocess


def is_free(total: int, member: bool) -> bool:
    if not member:
        return False
    return total >= 50


def shipping(total: int) -> int:
    return 0 if is_free(total, True) else 5


def unquote(text: str) -> str:
    if text.startswith('"') and text.endswith('"'):
        return text[1:-1]
    return text


def output_of(word: str) -> str:
    done = subprocess.run(["echo", word], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError("echo failed")
    return done.stdout.strip()
-- tests/test_checkout.py --
import shop


def test_shipping():
    assert [shop.shipping(total) for total in (10, 49, 50)] == [5, 5, 0]


def test_quotes():
    assert [shop.unquote(text) for text in ('"red"', "red", '"red', 'red"', '""')] == ["red", "red", '"red', 'red"', ""]


def test_echo():
    assert [shop.output_of(word) for word in ("red", "green", "blue")] == ["red", "green", "blue"]
`, generator.Request{}, "shop.py")
	text := contentOf(t, result)
	for symbol, why := range map[string]string{
		"shipping": "it is well tested", "unquote": "it is well tested", "output_of": "its tests run the real program",
	} {
		if testsOf(result, symbol) != 0 {
			t.Errorf("%s needs no test, as %s:\n%s", symbol, why, text)
		}
	}
	// Only one case is new, but alone it would not show what the function is for.
	if testsOf(result, "is_free") < 2 {
		t.Errorf("want the happy path of is_free too:\n%s", text)
	}
}

func TestANameClaimsNoFieldThatTheResultLacks(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/release.ts --
export function publish(release: { name: string; version: string; kind: "publish" }) {
  return { name: release.name, version: release.version, result: "published", registry: "the usual one" };
}
`, generator.Request{}, "src/release.ts")
	if text := contentOf(t, result); !strings.Contains(text, `"returns an object with the name and version"`) {
		t.Error(text)
	}
}

func TestALookUpOfAMadeUpKeyIsNoFinding(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- stats.py --
UNITS = {"kb": 1024, "mb": 1024 * 1024}


def in_bytes(size: int, unit: str) -> int:
    return size * UNITS[unit]


def mean(values: list[int]) -> float:
    return sum(values) / len(values)
`, generator.Request{}, "stats.py")
	if len(result.Findings) != 1 || result.Findings[0].Call != "mean([])" {
		t.Errorf("want only the division by zero, got %+v", result.Findings)
	}
}

func TestAValidatorIsSeenToSucceedAndItsNamesGiveEveryCause(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/rules.ts --
export class Rules {
  private seen = 0;
  count(): number { return this.seen; }
  check(parcel: { shippingMethod: string; weightInGrams: number }): void {
    if (parcel.shippingMethod === "registered-letter" && parcel.weightInGrams > 2000) throw new Error("too heavy");
  }
}
export function vet(n: { a: number; b: number; c: number }): void {
  if (n.a < 1 || n.a > 10) throw new RangeError("a");
  if (n.b < 1 || n.b > 20) throw new RangeError("b");
  if (n.c < 1 || n.c > 30) throw new RangeError("c");
}
`, generator.Request{}, "src/rules.ts")
	text := contentOf(t, result)
	expectText(t, text, []string{"and weightInGrams is over 2000"}, []string{"leaves count"})
	if _, vet, _ := strings.Cut(text, `describe("vet"`); strings.Count(vet, "succeeds") > 4 {
		t.Errorf("want few cases that only succeed:\n%s", vet)
	}
}

func TestTheHappyPathSetsNoVariableThatItCanDoWithout(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/proxy.ts --
export function options() {
  return (process.env.via || process.env.VIA) ? { direct: false } : { direct: true };
}
-- src/send.ts --
import { options } from "./proxy";
export function envelope(to: string) {
  return { to, ...options() };
}
`, generator.Request{}, "src/send.ts")
	expectText(t, contentOf(t, result), []string{"direct: true"}, nil)
}

func TestNoFileIsMadeAtAPathThatOnlyGoesToAMock(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- build.py --
import subprocess
from pathlib import Path


def compile_with(compiler: Path, flags: Path) -> None:
    subprocess.run([str(compiler), *flags.read_text().split()], check=True)
`, generator.Request{}, "build.py")
	expectText(t, contentOf(t, result), []string{`[str(tmp_path / "compiler")`, "flags.write_text("}, []string{"compiler.write_text("})
}

func TestAFieldGetsNoLoneLetterForAMutantsSake(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "go", `
-- hook.go --
package hook

type Hook struct{ URL, Title string }

func (h *Hook) Merge(other *Hook) {
	if len(other.URL) > 0 {
		h.URL = other.URL
	}
	if len(other.Title) > 0 {
		h.Title = other.Title
	}
}
`, generator.Request{}, "hook.go")
	text := contentOf(t, result)
	if regexp.MustCompile(`: "\w"`).MatchString(text) || strings.Contains(text, "sets value") || !strings.Contains(text, "leaves") {
		t.Error(text)
	}
}

func TestANameSaysThatAnItemIsRepeated(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/seats.ts --
export function seat(guests: { fullName: string; table: string }[]): number {
  const taken: string[] = [];
  for (const guest of guests) {
    if (taken.includes(guest.fullName)) throw new Error("seated twice");
    taken.push(guest.fullName);
  }
  return taken.length;
}
`, generator.Request{}, "src/seats.ts")
	expectText(t, contentOf(t, result), []string{"seated twice"}, []string{"throws Error when guests has 2 items"})
}
