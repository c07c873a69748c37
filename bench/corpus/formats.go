package main

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/cover"
)

type junitCase struct {
	Name    string    `xml:"name,attr"`
	Failure *struct{} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

func (c junitCase) failed() bool { return c.Failure != nil || c.Error != nil }

// readJUnit finds test cases at any depth, as each runner nests them differently.
func readJUnit(report []byte) ([]junitCase, error) {
	var cases []junitCase
	decoder := xml.NewDecoder(bytes.NewReader(report))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return cases, nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
			cases = append(cases, junitCase{})
			err = decoder.DecodeElement(&cases[len(cases)-1], &start)
		}
		if err != nil {
			return nil, fmt.Errorf("the runner's report: %w", err)
		}
	}
}

var errNoTests = errors.New("the runner reported no test")

// countJUnit counts passing test cases. A skip or an expected failure is no pass.
func countJUnit(report []byte) (ratio, error) {
	var passed ratio
	cases, err := readJUnit(report)
	for _, each := range cases {
		passed.add(!each.failed() && each.Skipped == nil)
	}
	if err == nil && passed.Total == 0 {
		err = errNoTests
	}
	return passed, err
}

var goResult = regexp.MustCompile(`(?m)^ *--- (PASS|FAIL|SKIP): (\S+)`)

// countGoTests counts the results in `go test -v` output that have no subtests.
func countGoTests(output []byte) (ratio, error) {
	var passed ratio
	results := goResult.FindAllStringSubmatch(string(output), -1)
	for i, result := range results {
		if i+1 == len(results) || !strings.HasPrefix(results[i+1][2], result[2]+"/") {
			passed.add(result[1] == "PASS")
		}
	}
	if passed.Total == 0 {
		return passed, errNoTests
	}
	return passed, nil
}

var tapResult = regexp.MustCompile(`(?m)^(not )?ok \d+`)

// countTAP counts passing assertions, which is what TAP numbers.
func countTAP(output []byte) (ratio, error) {
	var passed ratio
	for _, result := range tapResult.FindAllSubmatch(output, -1) {
		passed.add(len(result[1]) == 0)
	}
	if passed.Total == 0 {
		return passed, errNoTests
	}
	return passed, nil
}

func isFile(path, file string) bool { return path == file || strings.HasSuffix(path, "/"+file) }

func (c *coverage) readLCOV(report, file string) error {
	inFile := false
	for entry := range strings.Lines(report) {
		key, value, _ := strings.Cut(strings.TrimSpace(entry), ":")
		if key == "SF" {
			inFile = isFile(value, file)
		}
		fields := strings.Split(value, ",")
		line, err := strconv.Atoi(fields[0])
		if !inFile || err != nil || len(fields) < 2 {
			continue
		}
		switch key {
		case "DA":
			c.count(&c.Lines, fields[1], remark{line, "line"})
		case "BRDA":
			c.count(&c.Branches, fields[len(fields)-1], remark{line, "branch " + fields[len(fields)-2]})
		}
	}
	if c.Lines.Total == 0 {
		return fmt.Errorf("the coverage report has no lines of %s", file)
	}
	slices.SortStableFunc(c.Missed, byLine)
	return nil
}

func (c *coverage) count(in *ratio, hits string, where remark) {
	hit := hits != "0" && hits != "-"
	in.add(hit)
	if !hit {
		c.Missed = append(c.Missed, where)
	}
}

// readGoProfile takes statements, Go's only measure, for both lines and branches.
func (c *coverage) readGoProfile(report, file string) error {
	profiles, err := cover.ParseProfilesFromReader(strings.NewReader(report))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(profiles, func(p *cover.Profile) bool { return isFile(p.FileName, file) })
	if i < 0 {
		return fmt.Errorf("the coverage profile has no lines of %s", file)
	}
	for _, block := range profiles[i].Blocks {
		c.Lines.Total += block.NumStmt
		if block.Count > 0 {
			c.Lines.Hit += block.NumStmt
		} else if block.NumStmt > 0 {
			c.Missed = append(c.Missed, remark{block.StartLine, fmt.Sprintf("block to line %d", block.EndLine)})
		}
	}
	c.Branches = c.Lines
	return nil
}

func byLine(a, b remark) int { return a.Line - b.Line }
