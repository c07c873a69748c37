package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/generator"
)

// skipOf returns why a function got no tests, and fails if it got some or needed none.
func skipOf(t *testing.T, result *generator.Result, symbol string) string {
	t.Helper()
	for _, target := range result.Targets {
		if target.Symbol == symbol && target.Skipped != nil {
			return *target.Skipped
		}
	}
	t.Fatalf("%s was not skipped: %s", symbol, asJSON(result))
	return ""
}

func TestTextsKeepTheFormOfTheUsualOne(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- net.py --
def is_multicast(ip: str) -> bool:
    first = int(ip.split(".")[0])
    if first >= 224:
        return True
    return False


def is_own(user: str, path: str) -> str:
    if user and path.strip("/") == user:
        return "owner"
    return "guest"


def remaining(position: str) -> int:
    done, _, total = position.partition("/")
    return int(total) - int(done) if done.isdigit() and total.isdigit() else 0


def peer(environ: dict) -> str:
    return environ["REMOTE_ADDR"]
`, generator.Request{}, "net.py")
	expectText(t, contentOf(t, result), []string{`"224.0.2.1"`, `"3/12"`, `"REMOTE_ADDR": "192.0.2.1"`}, []string{`"224"`})
}

func TestAMapperGetsOneCaseWithAllOfItsFields(t *testing.T) {
	t.Parallel()
	var fields, changes, copies strings.Builder
	for _, name := range strings.Fields("TagAlbum TagArtist TagGenre TagMood Title Subject Composer Label Venue Curator Sleeve Pressing") {
		fmt.Fprintf(&fields, "\t%s string\n", name)
		fmt.Fprintf(&changes, "\t%s *string\n", name)
		fmt.Fprintf(&copies, "\tif c.%[1]s != nil {\n\t\tr.%[1]s = *c.%[1]s\n\t}\n", name)
	}
	_, result := generateIn(t, "go", fmt.Sprintf(`
-- record.go --
package record

type Record struct {
%s	Sealed bool
}

type Change struct {
%s	Sealed *bool
}

func Patch(r *Record, c Change) {
%s	if c.Sealed != nil {
		r.Sealed = *c.Sealed
	}
}
`, &fields, &changes, &copies), generator.Request{}, "record.go")
	expectText(t, contentOf(t, result), []string{"test-tag-album", "test-tag-artist", "test-pressing", "Weekly report", "Release notes"}, []string{`"news"`})
	if target := result.Targets[0]; target.Tests > 3 || target.BranchCoverage < 1 {
		t.Errorf("want a few tests of every branch, got %+v", target)
	}
}

func TestAMapThatIsPassedHoldsTheKeyThatIsLookedUp(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- stock.py --
def line(sku: str, counts: dict[str, int]) -> str:
    return f"{sku}: {counts.get(sku, 0)}"
`, generator.Request{}, "stock.py")
	first, _, _ := strings.Cut(contentOf(t, result), `"A-100: `)
	expectText(t, first, []string{`{"A-100": `}, nil)
}

func TestTheWordingOfALogIsNotAsserted(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/schema.js --
export async function addIndex({ store, logger }, table) {
  logger.info("looking at " + table);
  if (await store.hasIndex(table)) {
    logger.info("it has one");
    logger.debug("nothing to do");
  } else {
    await store.createIndex(table) // as the manual says
  }
  logger.info("done");
}

export function announce(logger, table) {
  logger.info("now at " + table);
}

export function logTable(logger, table) {
  logger.info("table " + table);
}

export function count(table) {
  if (table === "users") return 1 // there is always an administrator
  return 7
}
`, generator.Request{}, "src/schema.js")
	expectText(t, contentOf(t, result), []string{"expect(createIndex)", `"table `, `"users"`}, []string{"looking at", "done", "now at", "logger.info fails"})
	skipOf(t, result, "announce")
}

func TestAHappyPathThatCatchesAnErrorOrGivesBlanksIsNotOffered(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/tags.js --
import { createHash } from "node:crypto";

const digest = (text) => createHash("sha1").update(String(text)).digest("hex");

export function parseSealed(text) {
  try {
    return { name: text, body: JSON.parse(digest(text) + "}") };
  } catch (error) {
    console.error("could not parse", error);
    return { name: text, body: "unknown" };
  }
}

export function score(text) {
  return { wins: Number(digest(text).startsWith("0123456789")), rival: null };
}
`, generator.Request{}, "src/tags.js")
	expectText(t, skipOf(t, result, "parseSealed")+skipOf(t, result, "score"), []string{"catches an error", "only empty results"}, nil)
}

func TestABuildersCasesShareATableAndNeedNoDatabase(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "go", `
-- query.go --
package query

import "database/sql"

type Query struct {
	db    *sql.DB
	where []string
	args  []any
}

func New(db *sql.DB) *Query { return &Query{db: db, where: []string{"visible"}} }

func (q *Query) WithShelf(shelfID int) {
	if shelfID != 0 {
		q.where, q.args = append(q.where, "shelf = ?"), append(q.args, shelfID)
	}
}
`, generator.Request{Targets: []generator.Target{{Path: "query.go", Symbol: "Query.WithShelf"}}})
	expectText(t, contentOf(t, result), []string{`adds "shelf = ?" to where`, "leaves where as it is", "New(nil)", "tt.wantArgs"}, []string{"openFakeDB"})
	if tests := result.Targets[0].Tests; tests != 2 {
		t.Errorf("want no third case, got %d", tests)
	}
}

func TestLaterCasesHaveInputThatAPersonWouldPick(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/text.ts --
// eslint-disable-next-line @typescript-eslint/no-inferrable-types
export function price(amount: number, digits: number = 2): string {
  return amount > 1000 ? "many" : amount.toFixed(digits);
}

export function roster(teams: { name: string }[]): string {
  return teams.length > 1 ? teams.map((team) => team.name).join(" v ") : "no match";
}

export function year(since: string | number): number {
  if (typeof since === "string") since = Date.parse(since);
  return new Date(since).getUTCFullYear();
}
`, generator.Request{}, "src/text.ts")
	expectText(t, contentOf(t, result), []string{`year("2024-03-15`}, []string{"RangeError", "one item twice", "NaN", "inferrable"})
}

func TestAWellTestedFunctionGetsNoCaseForAMereBranch(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- fees.py --
def fee(member: bool, student: bool) -> int:
    return 0 if member or student else 5


def bill(member: bool) -> str:
    return f"due: {fee(member, False)}"
-- tests/test_bills.py --
import fees


def test_bills():
    assert [fees.bill(member) for member in (True, False)] == ["due: 0", "due: 5"]
`, generator.Request{Targets: []generator.Target{{Path: "fees.py", Symbol: "fee"}}})
	wantTestedAlready(t, result, "fee")
}

func TestTestsThatAHelperDeclaresAreCredited(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "vitest", `
-- src/shout.js --
export function shout(text) {
  return text.toUpperCase() + "!";
}
-- test/helpers/contract.js --
import { expect, test } from "vitest";

export function behavesLoudly(speak) {
  test("is loud", () => {
    expect(["hi", "ho", "ha"].map((word) => speak(word))).toEqual(["HI!", "HO!", "HA!"]);
  });
}
-- test/shout.test.js --
import { shout } from "../src/shout.js";
import { behavesLoudly } from "./helpers/contract.js";

behavesLoudly(shout);
`, generator.Request{}, "src/shout.js")
	wantTestedAlready(t, result, "shout")
}

func TestColourThatOnlyATerminalGetsIsNotPinnedAsAbsent(t *testing.T) {
	t.Parallel()
	const source = `
-- package.json --
{"type": "module", "scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "*", "picocolors": "*"}}
-- src/badge.js --
import colors from "picocolors";

export function badge(count) {
  return colors.red(count + " open");
}
`
	_, result := generateIn(t, "vitest", source, generator.Request{}, "src/badge.js")
	expectText(t, skipOf(t, result, "badge"), []string{"different result"}, nil)
}

func TestAChaiThatTheFileTakesFromTheModuleIsUsed(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "mocha", `
-- package.json --
{"scripts": {"test": "mocha"}, "devDependencies": {"mocha": "*", "chai": "*"}}
-- src/size.js --
exports.double = (count) => 2 * count;
-- test/size.test.js --
const chai = require("chai");
const expect = chai.expect;

it("adds", () => {
  expect(1 + 1).to.equal(2);
});
`, generator.Request{}, "src/size.js")
	expectText(t, contentOf(t, result), []string{"expect(double("}, []string{"expect2"})
}

func TestAnotherPackagesLoggerMayBeMadeOnFirstUse(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "go", `
-- journal/journal.go --
package journal

import (
	"io"
	"log/slog"
)

var current *slog.Logger

func Get() *slog.Logger {
	if current == nil {
		current = slog.New(slog.NewTextHandler(io.Discard, nil))
	}
	return current
}
-- toll/toll.go --
package toll

import "example.test/sample/journal"

func Toll(axles int) int {
	journal.Get().Debug("toll", "axles", axles)
	return 3 * axles
}
`, generator.Request{}, "toll/toll.go")
	expectText(t, contentOf(t, result), []string{"Toll("}, nil)
}

func TestARouteStartsWithItsSettingsUnsetAndTheProjectsClient(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- site_app.py --
import os

from flask import Flask, abort

app = Flask(__name__)


@app.before_request
def guard():
    if os.getenv("SITE_PASSPHRASE"):
        abort(401)


@app.get("/ping")
def ping():
    return {"pong": True}
-- tests/conftest.py --
import pytest

from site_app import app


@pytest.fixture
def browser():
    return app.test_client()
`, generator.Request{Targets: []generator.Target{{Path: "site_app.py", Symbol: "ping"}}})
	expectText(t, contentOf(t, result), []string{`delenv("SITE_PASSPHRASE"`, `browser.get("/ping")`}, []string{"def client", "def app_client"})
}

func TestAMappersLateAttributesAreNoFault(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- models.py --
from sqlalchemy import Column, ForeignKey, Integer, String
from sqlalchemy.orm import declarative_base, relationship

Base = declarative_base()


class Shelf(Base):
    __tablename__ = "shelf"
    id = Column(Integer, primary_key=True)


class Book(Base):
    __tablename__ = "book"
    id = Column(Integer, primary_key=True)
    title = Column(String)
    shelf_id = Column(ForeignKey("shelf.id"))
    shelf = relationship(Shelf, backref="books")


def spine(title: str) -> str:
    return Book(title=title).title.upper()
`, generator.Request{Targets: []generator.Target{{Path: "models.py", Symbol: "spine"}}})
	expectText(t, contentOf(t, result), []string{"spine("}, nil)
}
