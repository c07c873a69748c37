package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strings"

	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// Each reader adds to the report, and says whether the runner's file was complete.

// readReport returns nothing for a file that the runner did not write.
func readReport(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := os.ReadFile(path)
	return text
}

func (r *run) addTest(test Test, trace string) {
	test.File = r.absolute(test.File)
	if test.Status == Failed {
		test.Line = cmp.Or(lineIn(trace, test.File), test.Line)
	}
	r.report.Tests = append(r.report.Tests, test)
}

func (r *run) addLoadError(file, message, trace string) {
	file = r.absolute(file)
	r.report.LoadErrors = append(r.report.LoadErrors, LoadError{File: file, Line: lineIn(trace, file), Message: message})
}

// readRecords reads the JSON lines that the embedded reporters write.
func (r *run) readRecords(path string) (complete bool) {
	decoder := json.NewDecoder(bytes.NewReader(readReport(path)))
	for {
		var record struct {
			Test
			Kind, Trace string
		}
		if decoder.Decode(&record) != nil {
			return complete
		}
		complete = record.Kind == "end"
		switch record.Kind {
		case "test":
			r.addTest(record.Test, record.Trace)
		case "error":
			r.addLoadError(record.File, record.Message, record.Trace)
		case "bypassed":
			r.report.Bypassed = append(r.report.Bypassed, record.Name)
		case "no-coverage":
			r.report.NoCoverage = record.Message
		}
	}
}

// readJestJSON reads the format that jest and vitest share.
func (r *run) readJestJSON(path string) (complete bool) {
	var document struct {
		TestResults []struct {
			Name, Status, Message string
			AssertionResults      []struct {
				AncestorTitles, FailureMessages []string
				Title, Status                   string
				Location                        struct{ Line int }
			}
		}
	}
	if json.Unmarshal(readReport(path), &document) != nil {
		return false
	}
	for _, file := range document.TestResults {
		explained := false
		for _, result := range file.AssertionResults {
			// Older versions of vitest list the file as a group with no title.
			groups := slices.DeleteFunc(result.AncestorTitles, func(title string) bool { return title == "" })
			test := Test{File: file.Name, Name: strings.Join(append(groups, result.Title), tests.InBlock), Status: Skipped, Line: result.Location.Line}
			if status := Status(result.Status); status == Passed || status == Failed {
				test.Status = status
			}
			if test.Status == Failed {
				test.Message, explained = strings.Join(result.FailureMessages, "\n"), true
			}
			r.addTest(test, colour.ReplaceAllString(test.Message, ""))
		}
		if file.Status == "failed" && !explained {
			message := colour.ReplaceAllString(cmp.Or(file.Message, r.output.String()), "")
			r.addLoadError(file.Name, strings.TrimPrefix(strings.TrimSpace(message), "● Test suite failed to run"), message+"\n"+r.output.String())
		}
	}
	return true
}

var reportWritten = regexp.MustCompile(`JSON report written to ([^\r\n\x1b]+)`)

// readVitestJSON allows for a config that gives the JSON reporter a file of its own, which no flag outranks.
func (r *run) readVitestJSON(path string) (complete bool) {
	written := reportWritten.FindAllStringSubmatch(r.output.String(), -1)
	if len(written) > 0 && len(readReport(path)) == 0 && project.Within(r.root, written[len(written)-1][1]) {
		path = written[len(written)-1][1]
	}
	return r.readJestJSON(path)
}

// controlCharacter matches what XML forbids and a test may print all the same.
var controlCharacter = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f]|&#([0-8]|1[124-9]|2[0-9]|3[01]);`)

type junitSuite struct {
	Name   string       `xml:"name,attr"`
	Suites []junitSuite `xml:"testsuite"`
	Cases  []struct {
		Name    string    `xml:"name,attr"`
		Line    int       `xml:"line,attr"`
		Skipped *struct{} `xml:"skipped"`
		Failure *struct {
			Type  string `xml:"type,attr"`
			Trace string `xml:",chardata"`
		} `xml:"failure"`
	} `xml:"testcase"`
}

// readBunJUnit reads Bun's JUnit, where suites nest: a file, then its groups.
func (r *run) readBunJUnit(path string) (complete bool) {
	var document junitSuite
	if xml.Unmarshal(controlCharacter.ReplaceAll(readReport(path), nil), &document) != nil {
		return false
	}
	var walk func(suite junitSuite, file, prefix string)
	walk = func(suite junitSuite, file, prefix string) {
		for _, inner := range suite.Suites {
			walk(inner, file, prefix+inner.Name+tests.InBlock)
		}
		for _, c := range suite.Cases {
			test := Test{File: file, Name: prefix + c.Name, Status: Passed, Line: c.Line}
			if c.Failure != nil {
				test.Status, test.Message = Failed, cmp.Or(c.Failure.Trace, c.Failure.Type)
			} else if c.Skipped != nil {
				test.Status = Skipped
			}
			// Bun reports a failure outside any test as a test with one of these names.
			if test.Status == Failed && (c.Name == "(unhandled error)" || c.Name == "(unnamed)") {
				r.addLoadError(file, test.Message, test.Message)
			} else {
				r.addTest(test, test.Message)
			}
		}
	}
	for _, file := range document.Suites {
		walk(file, file.Name, "")
	}
	return true
}
