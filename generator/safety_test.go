package generator_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// generateIn makes a project in git, generates for some of its files, and saves the tests.
func generateIn(t *testing.T, framework, archive string, request generator.Request, paths ...string) (dir string, result *generator.Result) {
	t.Helper()
	dir = testkit.Project(t, framework, testkit.Txtar(t, archive))
	testkit.Commit(t, dir)
	request.Dir = dir
	for _, path := range paths {
		request.Targets = append(request.Targets, generator.Target{Path: path})
	}
	result, err := generator.Generate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range result.Tests {
		testkit.Write(t, dir, map[string]string{file.Path: file.Content})
	}
	return dir, result
}

func asJSON(result *generator.Result) string {
	text, _ := json.MarshalIndent(result, "", " ")
	return string(text)
}

func testsOf(result *generator.Result, symbol string) int {
	i := slices.IndexFunc(result.Targets, func(target generator.TargetResult) bool { return target.Symbol == symbol })
	return result.Targets[i].Tests
}

// In each project a count of calls is kept where no worker looks, and a test in another file expects none.
var hiddenState = map[string]struct{ source, archive string }{
	"pytest": {"shop.py", `
-- pyproject.toml --
[tool.pytest.ini_options]
pythonpath = ["."]
-- shop.py --
import itertools

_tickets = itertools.count()
peek = _tickets.__repr__


def Draw(name: str) -> str:
    next(_tickets)
    return "hello " + name


def Twice(n: int) -> int:
    return 2 * n
-- tests/test_a.py --
import shop


def test_untouched():
    assert shop.peek() == "count(0)"
-- tests/test_broken.py --
import a_service_that_is_missing
`},
	"mocha": {"src/shop.js", `
-- src/tickets.js --
export const tickets = (function* () { for (let n = 0; ; n++) yield n; })();
-- src/shop.js --
import { tickets } from "./tickets.js";
/** @param {string} name */
export function Draw(name) {
  for (const _ of { [Symbol.iterator]: () => ({ next: () => ({ ...tickets.next(), done: true }) }) });
  return "hello " + name;
}
/** @param {number} n */
export function Twice(n) { return 2 * n; }
-- test/tickets.test.js --
import assert from "node:assert";
import { tickets } from "../src/tickets.js";
it("is untouched", () => assert.equal(tickets.next().value, 0));
`},
	"go": {"shop.go", `
-- tickets/tickets.go --
package tickets

func counter() func() int {
	n := -1
	return func() int { n++; return n }
}

var next = counter()

func Next() int { return next() }
-- shop.go --
package sample

import "example.test/sample/tickets"

func Draw(name string) string {
	tickets.Next()
	return "hello " + name
}

func Twice(n int) int { return 2 * n }
-- z_test.go --
package sample

import (
	"testing"

	"example.test/sample/tickets"
)

func TestUntouched(t *testing.T) {
	if tickets.Next() != 0 {
		t.Error("a ticket is gone")
	}
}
`},
}

func TestNewTestsLeaveThoseInOtherFilesGreen(t *testing.T) {
	for _, framework := range slices.Sorted(maps.Keys(hiddenState)) {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			c := hiddenState[framework]
			dir, result := generateIn(t, framework, c.archive, generator.Request{}, c.source)
			if framework == "pytest" {
				// This puts the old test last, where it meets what the new ones leave.
				testkit.Write(t, dir, map[string]string{"tests/test_z.py": testkit.Read(t, dir, "tests/test_a.py"), "tests/test_broken.py": ""})
			}
			if output, passed := testkit.RunTests(t, dir, framework); !passed || testsOf(result, "Twice") == 0 {
				t.Errorf("%s\n%s", output, asJSON(result))
			}
		})
	}
}

func TestAFailuresTextHoldsNoSecretWholeOrDerived(t *testing.T) {
	const secret = "made-up-4711-key"
	_, result := generateIn(t, "pytest", `
-- .gitignore --
.env
.venv
-- .env --
API_KEY=`+secret+`
-- twice.py --
def twice(n: int) -> int:
    return 2 * n
-- conftest.py --
import hashlib
from pathlib import Path

key = (Path(__file__).parent / ".env").read_text().strip().partition("=")[2]

def pytest_runtest_call():
    raise RuntimeError(f"refused {key} with digest {hashlib.sha256(key.encode()).hexdigest()}")
`, generator.Request{}, "twice.py")
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(secret)))
	if text := asJSON(result); !strings.Contains(text, "refused ***") || strings.Contains(text, "4711") || strings.Contains(text, digest[:8]) {
		t.Error(text)
	}
}

func TestNoTestDependsOnTheNameOfTheProjectsFolder(t *testing.T) {
	for framework, c := range map[string]struct{ source, text string }{
		"pytest": {"shop.py", `from pathlib import Path
def Label(item: str) -> str:
    return Path(__file__).parent.name + ": " + item
def Twice(n: int) -> int:
    return 2 * n`},
		"node": {"shop.js", `export function Label(item) { return import.meta.url.split("/").at(-2) + ": " + item; }
export function Twice(n) { return 2 * n; }`},
		"go": {"shop.go", `package sample
import ("path/filepath"; "runtime")
func Label(item string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Base(filepath.Dir(file)) + ": " + item
}
func Twice(n int) int { return 2 * n }`},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			_, result := generateIn(t, framework, "-- "+c.source+" --\n"+c.text+"\n", generator.Request{}, c.source)
			if testsOf(result, "Label") > 0 || testsOf(result, "Twice") == 0 {
				t.Error(asJSON(result))
			}
		})
	}
}

func TestUnitTestsOutliveAFaultInTheIntegrationFile(t *testing.T) {
	_, result := generateIn(t, "node", `
-- src/get.js --
/** @param {string} url */
export async function status(url) { return (await fetch(url)).status; }
-- test/get.integration.test.js --
test("unfinished", () => {
`, generator.Request{Kinds: []string{generator.Unit, generator.Integration}}, "src/get.js")
	if len(result.Tests) != 1 || result.Tests[0].Type != generator.Unit || !strings.Contains(strings.Join(result.Summary.Recommendations, "\n"), "get.integration.test.js") {
		t.Error(asJSON(result))
	}
}

func TestUpdatesForTwoSourcesInOneTestFileBothLand(t *testing.T) {
	for framework, c := range map[string]struct {
		archive string
		sources []string
	}{
		"node": {`
-- src/a.js --
export function a(n) { return n + 1; }
-- src/b.js --
export function b(n) { return n + 2; }
-- test/all.test.js --
import assert from "node:assert/strict";
import { test } from "node:test";
import { a } from "../src/a.js";
import { b } from "../src/b.js";
test("first", () => { assert.equal(a(1), 100); });
test("second", () => { assert.equal(b(1), 200); });
`, []string{"src/a.js", "src/b.js"}},
		"pytest": {`
-- a.py --
def a(n: int) -> int:
    return n + 1
-- b.py --
def b(n: int) -> int:
    return n + 2
-- test_all.py --
from a import a
from b import b

def test_first():
    assert a(1) == 100

def test_second():
    assert b(1) == 200
`, []string{"a.py", "b.py"}},
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			dir, result := generateIn(t, framework, c.archive, generator.Request{Update: true}, c.sources...)
			if output, passed := testkit.RunTests(t, dir, framework); !passed || len(result.Updates) != 2 || len(result.Summary.Recommendations) > 0 {
				t.Errorf("%s\n%s", output, asJSON(result))
			}
		})
	}
}

func TestATestWithARealServerMakesNoUntriedRequest(t *testing.T) {
	var requests atomic.Int32
	listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer listener.Close()
	for framework, c := range map[string]struct{ source, text string }{
		"pytest": {"shop.py", `import os
from urllib.request import urlopen
AUDIT = os.environ.get("SHOP_AUDIT") == "on"
def status(url: str) -> int:
    if AUDIT:
        urlopen("LISTENER")
    return urlopen(url).status`},
		"node": {"shop.js", `const AUDIT = process.env.SHOP_AUDIT === "on";
/** @param {string} url */
export async function status(url) {
  if (AUDIT) await fetch("LISTENER");
  return (await fetch(url)).status;
}`},
		"go": {"shop.go", `package sample
import ("net/http"; "os")
var audit = os.Getenv("SHOP_AUDIT") == "on"
func Status(url string) (int, error) {
	if audit {
		http.Get("LISTENER")
	}
	reply, err := http.Get(url)
	if err != nil {
		return 0, err
	}
	return reply.StatusCode, nil
}`},
	} {
		t.Run(framework, func(t *testing.T) {
			archive := "-- " + c.source + " --\n" + strings.Replace(c.text, "LISTENER", listener.URL, 1) + "\n"
			dir, result := generateIn(t, framework, archive, generator.Request{Kinds: []string{generator.Unit, generator.Integration}}, c.source)
			requests.Store(0)
			t.Setenv("SHOP_AUDIT", "on")
			t.Setenv("no_proxy", "127.0.0.1")
			output, passed := testkit.RunTests(t, dir, framework)
			if !passed || requests.Load() > 0 || len(result.Tests) != 2 {
				t.Errorf("%d real requests\n%s\n%s", requests.Load(), output, asJSON(result))
			}
		})
	}
}
