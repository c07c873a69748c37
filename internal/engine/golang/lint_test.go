package golang_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/cachedir"
	"assay/internal/testkit"
)

func TestNewTestsPassTheProjectsGolangciLint(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir())
	t.Setenv("PATH", filepath.Dir(testkit.Tool(t, "golangci-lint"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	const header = "// SPDX-License-Identifier: MIT\n\n"
	// Its declaration fits in a line, and no test of it does.
	long := "Next" + strings.Repeat("x", 165)
	dir := module(t, "1.24", map[string]string{
		// These linters read no types, so nothing is compiled for them.
		".golangci.yml": `version: "2"
linters:
  default: none
  enable: [goheader, lll]
  settings:
    goheader:
      template: "SPDX-License-Identifier: MIT"
    lll:
      line-length: 200
formatters:
  enable: [gofmt]
  settings:
    gofmt:
      rewrite-rules:
        - {pattern: "t.Errorf", replacement: "t.Fatalf"}
`,
		"a.go": header + "package sample\n\nfunc Double(n int) int { return 2 * n }\n\nfunc " + long + "(n int) int { return n + 1 }\n",
		"b.go": header + "package sample\n",
	})
	result := generate(t, dir, "a.go")
	text := result.Tests[0].Content
	mustContain(t, text, header+"package sample", "Double(", "t.Fatalf(")
	mustLack(t, text, long, "t.Errorf(")
	if skipped := result.Targets[1].Skipped; skipped == nil || !strings.Contains(*skipped, "golangci-lint objects to (lll: ") {
		t.Errorf("the reason is %v, and the notes are %q", skipped, result.Summary.Recommendations)
	}
	mustPass(t, dir, ".")
}

func TestALinterCompilesCWithoutOptimizing(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir())
	t.Setenv("CGO_CFLAGS", "")
	dir := module(t, "1.24", map[string]string{
		"staticcheck.conf": "",
		"a.go":             "package sample\n\nfunc Double(n int) int { return 2 * n }\n",
		"bin/staticcheck":  "#!/bin/sh\necho \"flags: $CGO_CFLAGS\"\nexit 2\n",
	})
	if err := os.Chmod(filepath.Join(dir, "bin", "staticcheck"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(dir, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	mustContain(t, fmt.Sprint(generate(t, dir, "a.go").Summary.Recommendations), "flags: -O0")
}
