package host

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/tested"
	"assay/internal/tests"
)

// setsVariables matches a statement that sets the environment for a whole file.
var setsVariables = regexp.MustCompile(`(?m)^(Object\.assign\()?process\.env\b`)

// SetsUp reports whether the test file may have its runner change what the source finds.
func SetsUp(src lang.Source) bool {
	data, _ := src.Read(src.TestPath) // A missing file is an empty one.
	return setsVariables.Match(data) || framework.ChangesLoading(string(data))
}

// testFile returns the file that the tests go to, with the worker's test in place of its own.
// What it mocks and directs for all of its tests applies to the worker too.
func (r Request) testFile(ctx context.Context) (string, error) {
	data, _ := r.Source.Read(r.Source.TestPath) // A missing file is an empty one.
	file, err := source.Parse(ctx, r.Source.TestPath, string(data))
	if err != nil {
		return "", err
	}
	written := tested.Read(ctx, lang.TestFile{Path: file.Path, Text: file.Text})
	// It is on one line, so that the file's own keep their numbers.
	test := ";" + strings.ReplaceAll(r.Hosting.Test, "\n", " ")
	for _, statement := range r.Needs.Imports {
		test = ";" + statement + test
	}
	var out strings.Builder
	if r.Needs.Directive != "" {
		out.WriteString(r.Needs.Directive + "\n")
	}
	at := 0
	for _, statement := range file.Root.Parts() {
		if isDirective(statement) {
			continue
		}
		out.WriteString(file.Text[at:statement.Start] + test)
		at, test = statement.Start, ""
		if isPassing(statement, written) {
			out.WriteString(";" + strings.Repeat("\n", statement.EndLine-statement.Line))
			at = statement.End
		}
	}
	return out.String() + file.Text[at:] + "\n" + test, nil
}

func isDirective(statement *syntax.Node) bool {
	return statement.Is("hash_bang_line") || statement.Is("expression_statement") && statement.First().Is("string")
}

// isPassing reports whether what a statement does may be over by the time that new tests
// run. A spy that hid an effect from the search would then let a printed test have it.
func isPassing(statement *syntax.Node, written []*tests.Test) bool {
	isBefore, _ := tests.EachHook(statement.First().Field("function").Text())
	if isBefore || statement.Is("function_declaration", "class_declaration", "import_statement") {
		return false
	}
	holds := func(test *tests.Test) bool { return statement.Line <= test.Line && test.Line <= statement.EndLine }
	isCall := !statement.Is("lexical_declaration", "variable_declaration", "export_statement")
	if isCall && slices.ContainsFunc(written, holds) {
		return true
	}
	isHelper := syntax.IsFunction(source.Held(statement.First()))
	return !isHelper && !framework.ChangesLoading(statement.Text()) && framework.Spies(statement.Text())
}
