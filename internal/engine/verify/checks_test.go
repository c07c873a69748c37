package verify_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/verify"
	"assay/internal/testkit"
)

// careless is a printer with some of its text replaced.
type careless struct {
	lang.Module
	replacer *strings.Replacer
}

func (p careless) Print(file lang.TestFile, suite plan.Suite) (lang.Printed, error) {
	printed, err := p.Module.Print(file, suite)
	for i, insert := range printed.Inserts {
		printed.Inserts[i].Text = p.replacer.Replace(insert.Text)
	}
	return printed, err
}

func TestWhatALinterObjectsToIsMendedOrLeftOut(t *testing.T) {
	s := open(t, map[string]string{
		"biome.json": `{"formatter": {"indentStyle": "space", "lineWidth": 40}, "linter": {"rules": {"recommended": false,
			"style": {"useConst": "error", "noRestrictedImports": {"level": "error", "options": {"paths": {"./sums": {"importNames": ["negate"], "message": "negate is obsolete"}}}}},
			"suspicious": {"noConsole": "warn", "noDebugger": "error"}}}}`,
		"sums.test.ts": "import { expect, test } from \"bun:test\";\nimport { add } from \"./sums\";\n\ntest(\"logs\", () => {\n  console.log(add(0));\n});\n",
	})
	testkit.AddPackages(t, s.dir, "@biomejs/biome")
	s.Session.Module = careless{s.Session.Module, strings.NewReplacer(
		"expect(double(2))", "let two = 2;\nconsole.log(two);\nexpect(double(two))", "expect(add(0))", "debugger;\nexpect(add(0))",
	)}
	mended, stopping, obsolete := s.claim("double(2)", 4), s.claim("add(0)", 0), s.claim("negate(1)", -1)
	verified := s.run(mended, stopping, obsolete)
	s.wantRejected(verified, stopping, verify.OwnFault+"biome objects to (lint/suspicious/noDebugger: ")
	s.wantRejected(verified, obsolete, "negate is obsolete")
	s.wantGreen(verified, mended)
	// The file's own test logs too, so that rule does not hold here. The extended import is too long for one line.
	for _, want := range []string{"const two = 2;", "console.log(two);", "import {\n  describe,\n  expect,\n  test,\n} from \"bun:test\";"} {
		if !strings.Contains(string(verified.Content), want) {
			t.Errorf("%q is missing from:\n%s", want, verified.Content)
		}
	}
	if len(verified.Notes) != 2 || !strings.HasPrefix(verified.Notes[0], "left out 1 test that biome objects to") {
		t.Errorf("the notes are %q", verified.Notes)
	}
}

func TestATypeErrorCostsItsTestAndAFailingToolOnlyANote(t *testing.T) {
	s := open(t, map[string]string{
		"Makefile":         "check:\n\tnpx tsc --noEmit\n",
		"tsconfig.json":    `{"compilerOptions": {"strict": true, "module": "ESNext", "moduleResolution": "Bundler", "lib": ["es5"], "types": []}}`,
		"globals.ts":       "declare module 'bun:test';\n",
		"eslint.config.js": "export default [];\n",
	})
	// This stand-in also tries to leave a file in the project.
	trace := filepath.Join(s.dir, "trace")
	if err := os.WriteFile(filepath.Join(s.dir, "node_modules", ".bin", "eslint"), []byte("#!/bin/sh\ntouch '"+trace+"' 2>/dev/null\necho no plugin >&2\nexit 2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.Session.Module = careless{s.Session.Module, strings.NewReplacer("expect(negate(1))", `expect(negate("1"))`, "expect(add(0))", `expect(add(0, 0))`)}
	sound, illTyped, given := s.claim("double(2)", 4), s.claim("negate(1)", -1), s.claim("add(0)", 0)
	s.Expect = map[*plan.Case]verify.Expectation{given: verify.Either}
	verified := s.run(sound, illTyped, given)
	s.wantRejected(verified, illTyped, "TypeScript objects to (TS2345: Argument of type 'string'")
	s.wantGreen(verified, sound, given)
	for _, want := range []string{"run eslint on the new tests yourself, as here it failed: it exited with 2: no plugin", "TS2554"} {
		if !slices.ContainsFunc(verified.Notes, func(note string) bool { return strings.Contains(note, want) }) {
			t.Errorf("no note says %q: %q", want, verified.Notes)
		}
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("a checker wrote to the project")
	}
}

func TestTitlesStartWithShouldWhereTheProjectsDo(t *testing.T) {
	s := open(t, map[string]string{"total.test.ts": imports + `test("should start at zero", () => { expect(add(0)).toBe(0); });`})
	c := s.claim("double(2)", 4)
	verified := s.run(c)
	if !verified.Kept[c] || !strings.Contains(string(verified.Content), `test("should return 4 for double(2)"`) {
		t.Errorf("got %q in:\n%s", verified.Rejected[c], verified.Content)
	}
}
