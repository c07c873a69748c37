package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestAFirstCaseSaysWhatItsAnswerRestsOn(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "go", `
-- mail.go --
package mail

import "errors"

type Relay struct{ Host, Password string }

type Settings struct {
	Relay   *Relay
	pending []string
}

func (s *Settings) CanSend() bool { return s.Relay != nil && s.Relay.Host != "" && s.Relay.Password != "" }

type Route struct {
	Team   string
	Weight int
}

func Check(routes []Route) error {
	for _, route := range routes {
		if route.Weight == 77 {
			return errors.New("reserved weight")
		}
	}
	return nil
}
`, generator.Request{}, "mail.go")
	expectText(t, contentOf(t, result), []string{"returns true when Relay", "Weight is 77"}, []string{"has 1 item", "succeeds with"})
}

func TestATestFileIsRunForItsName(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- carriers/__init__.py --
import importlib


def quote(carrier, grams):
    return getattr(importlib.import_module("carriers." + carrier), carrier.title())()(grams)
-- carriers/pigeon.py --
class Pigeon:
    def __call__(self, grams):
        return getattr(self, "po" + "stage")(grams)

    def postage(self, grams: int) -> int:
        return 2 if grams < 20 else 9
-- tests/test_pigeon_post.py --
from carriers import quote


def test_weights():
    assert [quote("pigeon", grams) for grams in (1, 19, 20, 21)] == [2, 2, 9, 9]
-- tests/test_other.py --
def test_nothing_of_it():
    assert sum([1, 2]) == 3
`, generator.Request{}, "carriers/pigeon.py")
	wantTestedAlready(t, result, "Pigeon.postage")
}

func TestTheVersionInAManifestIsNotPinned(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- package.json --
{"name": "desk", "version": "4.17.2", "scripts": {"test": "bun test"}}
-- src/about.ts --
import pack from "../package.json";
export const about = (user: string) => ({ user, release: pack.version });
`, generator.Request{}, "src/about.ts")
	expectText(t, contentOf(t, result), []string{"user: "}, []string{"4.17.2"})
}

func TestAStoreOfFilesIsGivenARealFolder(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/shelf.ts --
import * as fs from "node:fs";
import * as path from "node:path";

export class Shelf {
  constructor(private baseDirectory: string) {}
  prepare(): void {
    fs.mkdirSync(this.baseDirectory, { recursive: true });
  }
  put(itemName: string, text: string): void {
    fs.writeFileSync(path.resolve(this.baseDirectory, itemName), text);
  }
}
`, generator.Request{}, "src/shelf.ts")
	expectText(t, contentOf(t, result), []string{"readFileSync(join(folder"}, []string{"spyOn", "vi.mock", "EISDIR"})
}

func TestAPredicateWithOneAnswerGetsNoTest(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- door.py --
import hashlib


def _digest(word: str) -> str:
    return hashlib.sha256(word.encode()).hexdigest()


def opens(word: str) -> bool:
    return _digest(word).startswith("0123456789")
`, generator.Request{}, "door.py")
	if skipped := result.Targets[0].Skipped; skipped == nil || !strings.Contains(*skipped, "only calls that give false") {
		t.Error(asJSON(result))
	}
}

func TestAnAddressKeepsItsForm(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/links.ts --
export function stripCampaign(url: string): string {
  const parsed = new URL(url);
  if (!parsed.search.startsWith("?ref_")) return url;
  return parsed.origin + parsed.pathname;
}
`, generator.Request{}, "src/links.ts")
	for line := range strings.Lines(contentOf(t, result)) {
		if strings.Contains(line, "?ref_") && !strings.Contains(line, "example.test") {
			t.Errorf("this address is made up: %s", line)
		}
	}
	expectText(t, contentOf(t, result), []string{"?ref_"}, nil)
}

func TestACaseWithFakesShowsWhatItsOwnInputChanges(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/deploy.ts --
interface Shell { run(command: string): string }
export function deploy(shell: Shell, withBackup: boolean): void {
  if (withBackup) shell.run("backup");
  shell.run("stop");
  shell.run("start");
}
`, generator.Request{}, "src/deploy.ts")
	expectText(t, contentOf(t, result), []string{`shell.run with "backup"`}, []string{"times", "twice"})
}

func TestAPredicateIsNotAskedTwiceAboutOrdinaryTexts(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/lang.js --
export const isMissing = (value) => value === undefined;
`, generator.Request{}, "src/lang.js")
	if text := contentOf(t, result); strings.Count(text, `returns false for "`) != 1 {
		t.Error(text)
	}
}

func TestANameGivesNoOwnerToTheFieldsOfAPattern(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/mean.ts --
export function mean({ scores }: { scores: number[] }): number {
  return scores.length === 0 ? 0 : scores.reduce((a, b) => a + b) / scores.length;
}
`, generator.Request{}, "src/mean.ts")
	expectText(t, contentOf(t, result), []string{"when scores is empty"}, []string{"input."})
}

func TestATextInPlaceOfAPathObjectIsNoFinding(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- drafts.py --
import json
from pathlib import Path


def save_draft(folder: Path, title: str, body: str) -> Path:
    if not title.strip():
        raise ValueError("a draft needs a title")
    path = folder / f"{title.lower().replace(' ', '-')}.json"
    path.write_text(json.dumps({"title": title, "body": body}))
    return path
`, generator.Request{}, "drafts.py")
	if len(result.Findings) > 0 || testsOf(result, "save_draft") == 0 {
		t.Error(asJSON(result))
	}
}

func TestADjangoSiteWithoutPytestIsToldOfItsPlugin(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{"polls.py": "def tally(votes: int) -> int:\n    return votes + 1\n"})
	testkit.Venv(t, dir, "pytest")
	_, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "polls.py"}}})
	if err == nil || !strings.Contains(err.Error(), "pytest pytest-django") {
		t.Errorf("got %v", err)
	}
}

func TestAModuleThatReadsAndWritesGetsAnOpenedFile(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- motd.py --
def banner() -> str:
    with open("/etc/made-up-motd") as file:
        return file.readline().strip().upper()


def reset() -> None:
    with open("/etc/made-up-motd", "w") as file:
        file.write("welcome")
`, generator.Request{}, "motd.py")
	expectText(t, contentOf(t, result), []string{"mock_open(read_data="}, nil)
}

func TestARecordKeepsOnlyTheFieldsThatItsCasesNeed(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/crate.ts --
export interface Crate {
  label?: string;
  owner?: string;
  kilos?: number;
}

export function isHeavy(crate: Crate): boolean {
  return (crate.kilos ?? 0) > 20;
}
-- src/crate.test.ts --
import { expect, test } from "vitest";
import { isHeavy } from "./crate.js";

test("a piano is heavy", () => {
  expect(isHeavy({ label: "piano", owner: "hall", kilos: 300 })).toBeDefined();
});
`, generator.Request{}, "src/crate.ts")
	_, added, _ := strings.Cut(contentOf(t, result), "toBeDefined")
	expectText(t, added, []string{"kilos: "}, []string{"owner: "})
}

func TestAReadThatIsDroppedTakesItsCallsAlong(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- meter.py --
from typing import Callable


class Meter:
    def __init__(self, send: Callable[[str], None]):
        self._send = send

    def tick(self, label: str) -> str:
        self._send("tick " + label)
        return label.upper()

    @property
    def status(self) -> str:
        self._send("status")
        return "up"
`, generator.Request{Targets: []generator.Target{{Path: "meter.py", Symbol: "Meter.tick"}}})
	expectText(t, contentOf(t, result), []string{`"tick `}, []string{"status"})
}
