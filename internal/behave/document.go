// Package behave reads behavioural tests from markdown, and has an agent carry
// them out, one call for each test.
package behave

import (
	"regexp"
	"strings"
)

// Document is a file of behavioural tests.
type Document struct {
	// Context is all the text that belongs to no one test.
	Context string
	Tests   []Test
}

// Test is a numbered section, headed "Test 3: title" or "HB-003: title".
type Test struct {
	ID, Title string
	// Level is the depth of its heading, and Line where that stands.
	Level, Line int
	Body        string
}

var (
	heading   = regexp.MustCompile(`^ {0,3}(#{1,6})[ \t]+(.*?)\s*$`)
	testTitle = regexp.MustCompile(`^((?i:test|scenario|case) ?#?\d+(?:\.\d+)*[a-z]?|[A-Z][A-Z\d]*(?:-[A-Z]+)*-\d+[a-z]?)(?:\s*[:.–—-]\s*(.*))?$`)
	fenceLine = regexp.MustCompile("^\\s*(```+|~~~+)([^`]*)$")
)

// Parse splits a document into its tests. A heading in a block of code is text.
func Parse(text string) Document {
	var doc Document
	var context, body strings.Builder
	fence, number, open := "", 0, false
	finish := func() {
		if open {
			doc.Tests[len(doc.Tests)-1].Body = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(body.String()), "\n---"))
		}
		body.Reset()
		open = false
	}
	for line := range strings.Lines(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")) {
		number++
		if mark := fenceLine.FindStringSubmatch(line); mark != nil && fence == "" {
			fence = mark[1]
		} else if mark != nil && strings.HasPrefix(mark[1], fence) && strings.TrimSpace(mark[2]) == "" {
			fence = ""
		}
		if head := heading.FindStringSubmatch(line); head != nil && fence == "" {
			title := testTitle.FindStringSubmatch(head[2])
			if title != nil || open && len(head[1]) <= doc.Tests[len(doc.Tests)-1].Level {
				finish()
			}
			if title != nil {
				doc.Tests, open = append(doc.Tests, Test{ID: title[1], Title: title[2], Level: len(head[1]), Line: number}), true
				continue
			}
		}
		if open {
			body.WriteString(line)
		} else {
			context.WriteString(line)
		}
	}
	finish()
	doc.Context = strings.TrimSpace(context.String())
	return doc
}
