package calls

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

var equalityMatchers = []string{"toBe", "toEqual", "toStrictEqual", "equal", "equals", "eql", "strictEqual", "deepEqual", "deepStrictEqual"}

// Tested returns the calls that a test file makes and asserts.
func (r *Reader) Tested(file *source.File) []lang.TestedCall {
	var tested []lang.TestedCall
	for _, test := range Tests(file) {
		s := r.newScript(file, test.Row)
		statements := test.Body.Parts()
		if !test.Body.Is("statement_block") {
			statements = []*syntax.Node{test.Body}
		}
		for _, statement := range statements {
			if statement.Is("lexical_declaration", "variable_declaration") {
				s.declare(statement)
				continue
			}
			if statement.Is("expression_statement", "return_statement") {
				statement = source.First(statement)
			}
			actual, want := assertion(statement)
			if actual == nil {
				// After a statement that cannot be read, such as a mock, nothing is known.
				if _, ok := s.call(statement); !ok {
					break
				}
				continue
			}
			before := len(s.steps)
			index, ok := s.call(actual)
			if !ok {
				s.steps = s.steps[:before]
				continue
			}
			found := lang.TestedCall{Test: test.Name(), Example: plan.Example{Plan: s.plan(), Line: statement.Line}}
			found.Plan.Focus = index
			if cell := test.Row[want.Text()]; cell != nil {
				want = cell
			}
			if v, ok := s.reader().Read(want); ok && !v.Has(plan.Ref, plan.Make, plan.Var) && !isConverted(statement) {
				found.Want, found.WantStart, found.WantEnd = &v, want.Start, want.End
			}
			tested = append(tested, found)
			// Calls that stand alone do not set up those that follow.
			if len(s.results) == 0 {
				s.steps = nil
			}
		}
	}
	return tested
}

// isConverted reports whether an assertion is about a result's string form or its items.
func isConverted(statement *syntax.Node) bool {
	return strings.Contains(statement.Text(), "(String(") || strings.Contains(statement.Text(), "([...")
}

// assertion returns the expression that a statement asserts something of, and the
// value that it must equal, if the assertion is one of equality.
func assertion(n *syntax.Node) (actual, want *syntax.Node) {
	if n.Is("await_expression") {
		n = source.First(n)
	}
	subject, matcher, args := source.MethodCall(n)
	negated := false
	for ; subject.Is("member_expression"); subject = subject.Field("object") {
		negated = negated || slices.Contains([]string{"not", "rejects"}, subject.Field("property").Text())
	}
	switch {
	case subject.Field("function").Text() == "expect":
		actual = source.First(subject.Field("arguments"))
	case subject.Text() == "assert" && len(args) > 0:
		actual, args = args[0], args[1:]
	case n.Field("function").Text() == "assertMatches":
		actual = source.First(n.Field("arguments"))
	}
	if len(args) > 0 && !negated && slices.Contains(equalityMatchers, matcher) {
		want = args[0]
	}
	switch {
	case source.IsFunction(actual) && len(source.Returned(actual)) == 1:
		actual = source.Returned(actual)[0]
	case actual.Field("function").Text() == "String":
		actual = source.First(actual.Field("arguments"))
	}
	if source.First(actual).Is("spread_element") {
		actual = source.First(source.First(actual))
	}
	return actual, want
}
