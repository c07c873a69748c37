package routines

import (
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// isDropped reports whether nothing can depend on a value, as with a call to a logger, or the target of an assignment.
func isDropped(n *syntax.Node) bool {
	if chain := chainAround(n); chain.Role == "left" && chain.Parent.Is("assignment_expression") {
		return true
	}
	call := callOf(n)
	if call == nil {
		return false
	}
	user := call.Parent
	if user.Is("await_expression") {
		user = user.Parent
	}
	// A function that is passed may get an answer, and an await may throw into a catch.
	hasCallback := slices.ContainsFunc(call.Field("arguments").Parts(), syntax.IsFunction)
	isTried := source.Enclosing(call, func(a *syntax.Node) bool { return a.Is("try_statement") }) != nil
	return user.Is("expression_statement") && !hasCallback && !isTried
}

// guardsOnlyLogging reports whether a value decides no more than a call to the console, as in if (debug) console.log(x).
func guardsOnlyLogging(n *syntax.Node) bool {
	condition := chainAround(n)
	guarded := condition.Parent.Field("consequence")
	if condition.Role != "condition" || condition.Parent.Field("alternative") != nil || guarded == nil {
		return false
	}
	statements := []*syntax.Node{guarded}
	if guarded.Is("statement_block") {
		statements = guarded.Parts()
	}
	return !slices.ContainsFunc(statements, func(statement *syntax.Node) bool {
		receiver, _, arguments := source.MethodCall(statement.First())
		return !statement.Is("expression_statement") || receiver.Text() != "console" || slices.ContainsFunc(arguments, callsOwnCode)
	})
}

// callsOwnCode reports whether an expression calls anything but a method of Date, JSON or Math.
func callsOwnCode(expression *syntax.Node) (found bool) {
	expression.Walk(func(n *syntax.Node) bool {
		receiver, _, _ := source.MethodCall(n)
		found = found || n.Is("call_expression", "new_expression") && !slices.Contains([]string{"Date", "JSON", "Math"}, receiver.Text())
		return !found
	})
	return found
}
