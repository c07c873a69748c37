// Package calls reads calls to a file's targets out of text: tests that exist,
// doc examples, and what a user types. It runs nothing.
package calls

import (
	"slices"
	"strings"

	"assay/generator/internal/js/source"
	"assay/internal/syntax"
)

// Suite is a describe block.
type Suite struct {
	Title string
	Body  *syntax.Node
}

// Test is a test in a file, or one row of a table.
type Test struct {
	Suites []Suite
	Title  string
	Body   *syntax.Node
	// Row holds a table's cells, by the names of the body's parameters.
	Row map[string]*syntax.Node
}

// Name returns the test's full name, as the runners report it.
func (t Test) Name() string {
	var parts []string
	for _, suite := range t.Suites {
		parts = append(parts, suite.Title)
	}
	return strings.Join(append(parts, t.Title), " > ")
}

// Tests lists the tests of a file that are not skipped.
func Tests(file *source.File) []Test { return testsIn(file.Root, nil) }

func testsIn(block *syntax.Node, suites []Suite) []Test {
	var tests []Test
	for _, statement := range block.Parts() {
		call := source.First(statement)
		args := call.Field("arguments").Parts()
		at := slices.IndexFunc(args, source.IsFunction)
		if !call.Is("call_expression") || at < 1 {
			continue
		}
		title, _ := source.Literal(args[0])
		callee, body := call.Field("function"), args[at].Field("body")
		switch each := callee.Field("function").Text(); {
		case slices.Contains([]string{"describe", "suite", "context"}, callee.Text()):
			tests = append(tests, testsIn(body, append(slices.Clone(suites), Suite{title.Text, body}))...)
		case callee.Text() == "test" || callee.Text() == "it":
			tests = append(tests, Test{Suites: suites, Title: title.Text, Body: body})
		case each == "test.each" || each == "it.each":
			for _, row := range source.Bare(source.First(callee.Field("arguments"))).Parts() {
				test := Test{Suites: suites, Title: title.Text, Body: body, Row: cellsOf(row, args[at])}
				if first, ok := source.Literal(source.First(row)); ok {
					test.Title = strings.Replace(test.Title, "%s", first.Text, 1)
				}
				tests = append(tests, test)
			}
		}
	}
	return tests
}

func cellsOf(row, function *syntax.Node) map[string]*syntax.Node {
	cells, values := map[string]*syntax.Node{}, []*syntax.Node{row}
	if row.Is("array") {
		values = row.Parts()
	}
	for i, p := range source.Parameters(function) {
		if i < len(values) && p.Pattern.Is("identifier") {
			cells[p.Pattern.Text()] = values[i]
		} else if p.Pattern.Is("object_pattern") {
			for _, member := range row.Parts() {
				name, value := source.ObjectMember(member)
				cells[name] = value
			}
		}
	}
	return cells
}
