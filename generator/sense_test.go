package generator_test

import (
	"strings"
	"testing"

	"assay/generator"
)

// expectText fails a test whose text lacks any of has, or holds any of lacks.
func expectText(t *testing.T, text string, has, lacks []string) {
	t.Helper()
	for _, part := range has {
		if !strings.Contains(text, part) {
			t.Errorf("want %s", part)
		}
	}
	for _, part := range lacks {
		if strings.Contains(text, part) {
			t.Errorf("want no %s", part)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

func TestPythonTestsReadAsAPersonsWould(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- notes.py --
import subprocess

__version__ = "3.8.1"


class Book:
    def __init__(self):
        self.settings = {"width": 20}

    def sync(self):
        subprocess.run(["git", "pull"], check=True)


def ruler(book: Book) -> str:
    return "-" * book.settings["width"]


def without_marker(sql: str) -> str:
    if sql.endswith("\\"):
        return sql[:-1]
    return sql


def defaults(dark: bool = False) -> dict:
    theme = "light"
    if dark:
        theme = "dark"
    return {"theme": theme, "font": "mono", "size": 12, "wrap": True, "tabs": 4, "ruler": 80, "spell": False, "made_by": __version__}


def colours() -> list:
    return list({"navy", "teal"})


def sorted_colours() -> list:
    return sorted({"navy", "teal"})
`, generator.Request{}, "notes.py")
	expectText(t, contentOf(t, result),
		[]string{"ruler(Book())", `"SELECT * FROM users\\"`, `["theme"] == "dark"`, `sorted_colours() == ["navy", "teal"]`},
		[]string{"Mock(spec=Book", "<backslash>", "3.8.1"})
	// The order of these two depends on the hash seed, though the four seeds that assay tries agree on it.
	if testsOf(result, "colours") > 0 {
		t.Error(contentOf(t, result))
	}
}

func TestGoTestsAssertWhatACallerSees(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "go", `
-- shop.go --
package shop

type Scanner struct {
	text  string
	calls int
}

func NewScanner(text string) *Scanner { return &Scanner{text: text} }

func (s *Scanner) Take(count uint8) string {
	s.calls++
	return s.text[:min(int(count), len(s.text))]
}

type FormError struct{ reason string }

func (e *FormError) String() string { return e.reason }

type Form struct{ Title, Email *string }

func Validate(form Form) *FormError {
	if form.Title != nil && *form.Title == "" {
		return &FormError{"no title"}
	}
	if form.Email != nil && *form.Email == "" {
		return &FormError{"no email"}
	}
	return nil
}

type Server struct{ Port int }

type ServerOption interface{ Apply(*Server) }

type portOption int

func (o portOption) Apply(s *Server) { s.Port = int(o) }

func WithPort(port int) ServerOption { return portOption(port) }

func NewServer(options ...ServerOption) *Server {
	s := &Server{}
	for _, option := range options {
		option.Apply(s)
	}
	return s
}
-- other_test.go --
package shop

import "testing"

func TestOther(t *testing.T) { t.Parallel() }
`, generator.Request{}, "shop.go")
	text := contentOf(t, result)
	expectText(t, text, []string{"NewServer(WithPort(8080))", "func TestValidate(t *testing.T) {\n\tt.Parallel()"}, []string{"scanner.calls"})
	_, validate, _ := strings.Cut(text, "func TestValidate")
	if success, refusal := strings.Index(validate, "returns nil"), strings.Index(validate, "no title"); success < 0 || refusal < success {
		t.Errorf("want the valid form first:\n%s", validate)
	}
}

func TestScriptTestsShowTheJobAndWriteAValueOnce(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/desk.ts --
interface Order { sku: string; quantity: number; note: string }
export function place(order: Order, send: (order: Order) => void) {
  if (order.quantity < 7) return { status: 400, body: { error: "too few" } };
  send(order);
  return { status: 201, body: {} };
}
export const isLocal = (remote: string) => !remote.includes("@");
`, generator.Request{}, "src/desk.ts")
	text := contentOf(t, result)
	expectText(t, text, []string{"const order = ", "toHaveBeenCalledWith(order)", "returns true", "returns false"}, nil)
	if strings.Index(text, "status: 400") < strings.Index(text, "status: 201") {
		t.Errorf("want the order that is placed first:\n%s", text)
	}
}

func TestASetThatMissesItsJobIsNotOffered(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "pytest", `
-- help.py --
import subprocess

TOPICS = [f"topic {n}" for n in range(40)]


def topics() -> list:
    return sorted(TOPICS)


def forget(names: list[str]) -> None:
    known: list[str] = []
    for name in names:
        known.remove(name)


def revision(ref: str) -> str:
    return subprocess.check_output(["git", "rev-parse", ref], text=True).strip()


def head() -> str:
    return revision("HEAD")
-- tests/test_help.py --
import help


def test_revision(monkeypatch):
    monkeypatch.setattr("subprocess.check_output", lambda argv, text: argv[-1] + "\n")
    assert help.revision("main") == "main"
`, generator.Request{}, "help.py")
	for _, symbol := range []string{"topics", "forget", "head"} {
		if testsOf(result, symbol) > 0 {
			t.Errorf("%s has tests", symbol)
		}
	}
	expectText(t, asJSON(result), []string{"restate a large table", "pass with its body emptied", "only hands on to revision"}, nil)
}

func TestTheSizeOfTheMachineIsNotPinned(t *testing.T) {
	t.Parallel()
	for framework, files := range map[string]string{
		"pytest": `
-- pool.py --
import os

CORES = os.cpu_count()


def workers() -> int:
    return min(4, CORES)
`,
		"node": `
-- src/pool.js --
import os from "node:os";

const cores = os.availableParallelism();
export const workers = () => Math.min(4, cores);
export const threads = () => 1000 + os.availableParallelism();
`,
		"go": `
-- pool.go --
package pool

import "runtime"

var cores = runtime.NumCPU()

func Workers() int { return min(4, cores) }
`,
	} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			_, result := generateIn(t, framework, files, generator.Request{}, strings.Fields(files)[1])
			text := ""
			for _, test := range result.Tests {
				text += test.Content
			}
			for call, fixed := range map[string]string{"workers()": "cores", "threads()": "availableparallelism"} {
				if lower := strings.ToLower(text); strings.Contains(lower, call) && !strings.Contains(lower, fixed) {
					t.Errorf("%s is asserted, and the number of cores is not fixed:\n%s", call, text)
				}
			}
		})
	}
}

func TestACaseGivesOnlyItsOwnFieldsOfALargeRecord(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "go", `
-- site.go --
package site

type Site struct {
	Title, Author, Email, City, Country string
	Public, Archived, Pinned, Locked    bool
}

type Change struct {
	Title, Author, Email, City, Country *string
	Public, Archived, Pinned, Locked    *bool
}

func Apply(site *Site, change Change) {
	if change.Title != nil {
		site.Title = *change.Title
	}
	if change.Author != nil {
		site.Author = *change.Author
	}
	if change.Pinned != nil {
		site.Pinned = *change.Pinned
	}
	if change.Locked != nil {
		site.Locked = *change.Locked
	}
}
`, generator.Request{}, "site.go")
	expectText(t, contentOf(t, result), []string{"Change{Title: "}, []string{"(2)", "set to new(", "is new("})
}

func TestASetThatShowsNoneOfTheWorkIsNotOffered(t *testing.T) {
	t.Parallel()
	_, result := generateIn(t, "bun", `
-- src/text.ts --
import { createHash } from "node:crypto";

const digest = (text: string) => createHash("sha1").update(text).digest("hex");
export const redact = (text: string) => (digest(text).startsWith("00000000") ? "***" : text);

export class Plugin {
  settings = { quiet: true };
  onStart() {}
  getSettings() { return this.settings; }
}

export function openLog(name: string | undefined) {
  if (!name) return undefined;
  return { line: (text: string) => name + ": " + text };
}
`, generator.Request{}, "src/text.ts")
	expectText(t, asJSON(result), []string{"only give their input back"}, nil)
	if testsOf(result, "Plugin.onStart") > 0 {
		t.Errorf("an empty method has tests:\n%s", contentOf(t, result))
	}
	if len(result.Findings) > 0 {
		t.Errorf("a call on undefined is no fault of the code: %+v", result.Findings)
	}
}
