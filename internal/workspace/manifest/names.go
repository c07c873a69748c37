package manifest

import (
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
