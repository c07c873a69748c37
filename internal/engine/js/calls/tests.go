// Package calls reads calls to a file's targets out of text: tests that exist,
// doc examples, and what a user types. It runs nothing.
package calls

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/source"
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
		if statement.Is("for_in_statement") {
			tests = append(tests, looped(statement, suites)...)
			continue
		}
		call := source.First(statement)
		args := call.Field("arguments").Parts()
		at := slices.IndexFunc(args, source.IsFunction)
		if !call.Is("call_expression") || at < 1 {
			continue
		}
		title, ok := source.Literal(args[0])
		if !ok {
			title.Text = args[0].Text()
		}
		callee, body := call.Field("function"), args[at].Field("body")
		switch each := callee.Field("function").Text(); {
		case slices.Contains([]string{"describe", "suite", "context"}, callee.Text()):
			tests = append(tests, testsIn(body, append(slices.Clone(suites), Suite{title.Text, body}))...)
		case callee.Text() == "test" || callee.Text() == "it":
			tests = append(tests, Test{Suites: suites, Title: title.Text, Body: body})
		case each == "test.each" || each == "it.each":
			for _, row := range source.Bare(source.First(callee.Field("arguments"))).Parts() {
				test := Test{Suites: suites, Title: title.Text, Body: body, Row: cellsOf(row, patterns(args[at]))}
				if first, ok := source.Literal(source.First(row)); ok {
					test.Title = strings.Replace(test.Title, "%s", first.Text, 1)
				}
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// looped returns the tests that a loop over a literal table makes.
func looped(loop *syntax.Node, suites []Suite) []Test {
	names := []*syntax.Node{loop.Field("left")}
	if names[0].Is("array_pattern") {
		names = names[0].Parts()
	}
	var tests []Test
	for _, row := range source.Bare(loop.Field("right")).Parts() {
		for _, test := range testsIn(loop.Field("body"), suites) {
			test.Row = cellsOf(row, names)
			if title, ok := source.Literal(test.Row[test.Title]); ok {
				test.Title = title.Text
			}
			tests = append(tests, test)
		}
	}
	return tests
}

func patterns(function *syntax.Node) []*syntax.Node {
	var nodes []*syntax.Node
	for _, p := range source.Parameters(function) {
		nodes = append(nodes, p.Pattern)
	}
	return nodes
}

// cellsOf gives each cell of a row the name that a pattern binds it to.
func cellsOf(row *syntax.Node, names []*syntax.Node) map[string]*syntax.Node {
	cells, values := map[string]*syntax.Node{}, []*syntax.Node{row}
	if row.Is("array") {
		values = row.Parts()
	}
	for i, name := range names {
		if i < len(values) && name.Is("identifier") {
			cells[name.Text()] = values[i]
		} else if name.Is("object_pattern") {
			for _, member := range row.Parts() {
				key, value := source.ObjectMember(member)
				cells[key] = value
			}
		}
	}
	return cells
}
