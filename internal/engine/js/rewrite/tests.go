package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/tests"
)

// Tests hands the bodies of a test file's tests and hooks to $assay, so that it can
// run them again with a mutant on. lines are those on which the tests begin.
func Tests(file *source.File, lines []int) string {
	r := &rewriter{file: file}
	var visit func(n *syntax.Node) string
	visit = func(n *syntax.Node) string {
		call := n.Parent.Parent
		if !syntax.IsFunction(n) || !n.Parent.Is("arguments") {
			return r.children(n, visit)
		}
		if isBefore, isHook := tests.EachHook(call.Field("function").Text()); isHook {
			scope := call.Parent.Parent
			return fmt.Sprintf("$assay.hook(%t, %d, %d, %s)", isBefore, scope.Start, scope.End, n.Text())
		}
		if isTest(call, lines) && !holdsTest(n, lines) {
			return fmt.Sprintf("$assay.trial(%d, %s)", n.Start, n.Text())
		}
		return r.children(n, visit)
	}
	return file.Text[:file.Root.Start] + r.children(file.Root, visit) + file.Text[file.Root.End:]
}

func isTest(call *syntax.Node, lines []int) bool {
	arguments := call.Field("arguments").Parts()
	if len(arguments) < 2 || syntax.IsFunction(arguments[0]) || !slices.Contains(lines, call.Line) {
		return false
	}
	// One mutant is on for all the tests that run at once.
	return !strings.Contains(call.Field("function").Text(), ".concurrent")
}

// holdsTest tells a block from the test that starts on the same line.
func holdsTest(body *syntax.Node, lines []int) bool {
	for n := range body.All() {
		if n.Is("call_expression") && n.Field("arguments").First().Is("string", "template_string") && isTest(n, lines) {
			return slices.ContainsFunc(n.Field("arguments").Parts(), syntax.IsFunction)
		}
	}
	return false
}
