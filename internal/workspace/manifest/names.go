package manifest

import (
	"bytes"
	"go/build"
	"io"
	"path/filepath"
	"regexp"
)

// SourceExtensions are those of the files that assay serves.
var SourceExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".py", ".go"}

var testName = regexp.MustCompile(`_test\.go$|^(test_.*|.*_test|tests|conftest)\.py$|(^|[._-])test\.[cm]?[jt]sx?$|[._](spec|e2e-spec|test-d|cy)\.[cm]?[jt]sx?$`)

// HasTestName reports whether a file has a name that runners take for test code without being told.
func HasTestName(path string) bool { return testName.MatchString(filepath.Base(path)) }

// IsGoTest reports whether the go tool builds a file only for tests.
func IsGoTest(path string) bool { return filepath.Ext(path) == ".go" && HasTestName(path) }

// IsBuiltEverywhere reports whether neither the name nor the text of a Go file ties it to a system or a tag.
func IsBuiltEverywhere(path string, text []byte) bool {
	// A system with no name and no tags matches only such a file, or one that has a negation.
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }}
	matches, _ := nowhere.MatchFile(filepath.Split(path))
	return matches && !bytes.Contains(text, []byte("//go:build"))
}
