package verify

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/testfile"
	"assay/internal/runner"
)

// typeError matches the two ways in which TypeScript gives a place.
var typeError = regexp.MustCompile(`([^\s/\\]+)(?::(\d+):\d+ -|\((\d+),\d+\):) error (TS\d+: .*)`)

// missingTypes are the errors for a name or a module whose declarations the project lacks.
var missingTypes = []string{"TS2304", "TS2307", "TS2582", "TS2593", "TS2708", "TS7016"}

// ownTypeError returns the reason for a run that failed on a type error in a line that assay wrote, or "".
func ownTypeError(report *runner.Report, file testfile.File, content []byte) string {
	if len(report.LoadErrors) == 0 {
		return ""
	}
	match := typeError.FindStringSubmatch(report.LoadErrors[0].Message)
	if match == nil || match[1] != filepath.Base(file.Path) {
		return ""
	}
	code, _, _ := strings.Cut(match[4], ":")
	number, _ := strconv.Atoi(match[2] + match[3]) // One of them holds digits.
	lines := strings.Split(string(content), "\n")
	if slices.Contains(missingTypes, code) || number < 1 || number > len(lines) {
		return ""
	}
	if strings.Contains(file.Text, strings.TrimSpace(lines[number-1])) {
		return ""
	}
	return OwnFault + "does not pass the type check (" + Summary(match[4]) + ")"
}
