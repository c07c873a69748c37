package js_test

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestAnAliasOfTheNearestViteConfigLoadsWithTSXAndAssets(t *testing.T) {
	s := newSample(t, "vitest", archive(t, "vite"))
	req := s.request(filepath.Join(filepath.Base(s.dir), "src/badge.tsx"))
	req.Dir = filepath.Dir(s.dir)
	result, err := generator.Generate(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	got := outcome{s, result, result.Tests[0].Content}
	got.wantCovered("badgeText")
	got.wantText(`from "@/badge"`, `"99+"`)
	got.wantSkipped("Badge", "@testing-library/react")
}

func TestMochaLoadsTsconfigPathsAndTopLevelAwaitInAModulePackage(t *testing.T) {
	s := newSample(t, "mocha", archive(t, "paths"))
	got := s.generate("src/tax.ts", "src/index.ts")
	got.wantCovered("withTax ownName")
	got.wantText(`"tax.ts"`, `describe("round"`)
	s.wantSuite(true)
}

func TestAnUnsavedBufferOutranksItsFile(t *testing.T) {
	s := newSample(t, "node", map[string]string{"answer.js": "export const answer = () => 1;\n"})
	req := s.request("answer.js")
	req.Overlay = map[string][]byte{filepath.Join(s.dir, "answer.js"): []byte("export const answer = () => 42;\n")}
	s.run(req).wantText("assert.equal(answer(), 42)")
}

func TestAnExistingFileOnlyGainsText(t *testing.T) {
	files := archive(t, "existing")
	s := newSample(t, "bun", files)
	got := s.generate("src/text.ts")
	rest := got.text
	for _, char := range files["src/text.test.ts"] {
		at := strings.IndexRune(rest, char)
		if at < 0 {
			t.Fatalf("text was lost:\n%s", got.text)
		}
		rest = rest[at+len(string(char)):]
	}
	if !strings.HasPrefix(got.text, "// Licensed") || strings.Count(got.text, "describe('slug'") != 1 {
		t.Errorf("the header moved, or a describe block was repeated:\n%s", got.text)
	}
	// The source exports a name that the test needs for the framework's.
	got.wantText("import { expect as expect2, slug } from './text'", "\n\tit(")
	s.wantSuite(true)
}

func TestAFileThatCannotLoadIsExplained(t *testing.T) {
	causes := map[string]string{
		"export function f( {\n  return 1;\n}\n":                                                               "syntax error on line 2",
		"throw new Error('Bad settings.\\nno licence key');\n":                                                 "Bad settings.\nno licence key",
		"import fs from 'node:fs';\nimport os from 'node:os';\nfs.writeFileSync(os.homedir() + '/.rc', '');\n": "fs.writeFileSync(",
		"process.exit(3);\n":        "process.exit(3)",
		"import 'not-installed';\n": "not-installed",
		"import './missing.js';\n":  "missing.js",
		"import fs from 'node:fs';\ntry { fs.writeFileSync('package.json', ''); } catch {}\n": "fs.writeFileSync(package.json)",
		"await fetch('https://example.test/').catch(() => {});\nexport const a = 1":           "fetch(https://example.test/)",
	}
	s := newSample(t, "node", nil)
	for text, cause := range causes {
		testkit.Write(t, s.dir, map[string]string{"bad.js": text + "\nexport const one = () => 1;\n"})
		result, err := generator.Generate(t.Context(), s.request("bad.js"))
		var said string
		if err != nil {
			said = err.Error()
		} else {
			said = strings.Join(result.Summary.Recommendations, "\n")
		}
		if !strings.Contains(said, cause) || !strings.Contains(said, "bad.js") {
			t.Errorf("for %q the message is %q, which lacks the file or %q", text, said, cause)
		}
	}
}
