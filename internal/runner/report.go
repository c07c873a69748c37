package runner

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// Status is how a test ended.
type Status string

// The statuses. A to-do and an expected failure count as skipped.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Test is the result of one test.
type Test struct {
	// File is an absolute path in the project, never in its mirror.
	File string
	// Name is "describe > title" in JavaScript, "test_fn[id]" or
	// "Class::test_fn" in pytest, and "TestX/sub_name" in Go. A test that has
	// subtests is listed as well as them.
	Name   string
	Status Status
	// Message says why the test failed.
	Message string
	// Line is where in File it failed, or else where it is declared. It is 0
	// if the runner gives neither.
	Line int
}

// LoadError is a failure outside any test: a file that does not import or
// compile, a hook that throws, or a runner that ends before it has reported.
type LoadError struct {
	// File is "" and Line is 0 when they are not known.
	File    string
	Line    int
	Message string
}

// Report is what a run showed.
type Report struct {
	Tests      []Test
	LoadErrors []LoadError
	// Bypassed names the fixtures that the tests ran without, under Request.BypassSetUp.
	Bypassed []string
	// Output is the end of what the runner printed.
	Output string
	// CoverageFiles lie in the request's Scratch. They are lcov with absolute
	// paths in the project, or Go profiles.
	CoverageFiles []string
	// NoCoverage says why coverage was asked for and not measured, with the remedy.
	NoCoverage string
}

// Count returns the number of tests with a status.
func (r *Report) Count(status Status) int {
	n := 0
	for _, test := range r.Tests {
		if test.Status == status {
			n++
		}
	}
	return n
}

// Green reports whether everything loaded, nothing failed and something passed.
func (r *Report) Green() bool {
	return len(r.LoadErrors) == 0 && r.Count(Failed) == 0 && r.Count(Passed) > 0
}

// Failures lists the tests that failed on their own account. One that fails only
// through a subtest has no message, or in Go repeats the subtest's panic.
func (r *Report) Failures() []Test {
	failed := slices.DeleteFunc(slices.Clone(r.Tests), func(test Test) bool { return test.Status != Failed })
	return slices.DeleteFunc(slices.Clone(failed), func(test Test) bool {
		return slices.ContainsFunc(failed, func(part Test) bool {
			language := project.LanguageOf(cmp.Or(test.File, part.File))
			isPart := part.Name != test.Name && tests.IsUnder(language, test.Name, part.Name)
			return isPart && (test.Message == "" || language == project.Go && test.Message == part.Message)
		})
	})
}

// lineIn returns the first line of file that a stack trace or message names, or 0.
func lineIn(trace, file string) int {
	if file == "" {
		return 0
	}
	// In a file URL, spaces and accents are escaped.
	name := notPlain.ReplaceAllLiteralString(filepath.Base(file), `\W`)
	name = strings.ReplaceAll(name, `\W`, `(?:[^\w\n]|(?:%[0-9A-F]{2})+)`)
	match := regexp.MustCompile(`(?:^|[\s(/\\"])` + name + `(?:\?[^:\s]*)?(?::|", line )(\d+)`).FindStringSubmatch(trace)
	if match == nil {
		return 0
	}
	line, _ := strconv.Atoi(match[1])
	return line
}

var (
	notPlain   = regexp.MustCompile(`\W`)
	colour     = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
	stackFrame = regexp.MustCompile(`(?m)\n\s+at .*(:\d+\)?|\(<anonymous>\)|\(index \d+\))( \{)?$`)
)

const maxMessage = 4000

// tidy strips colours and JavaScript stack frames from a message, and bounds it.
func tidy(message string) string {
	message = strings.TrimSpace(stackFrame.ReplaceAllString(colour.ReplaceAllString(message, ""), ""))
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage/2]+"\n...\n"+message[len(message)-maxMessage/2:], "")
	}
	return message
}
