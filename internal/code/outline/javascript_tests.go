package outline

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

var (
	suiteFunctions = setOf("describe suite context fdescribe")
	testFunctions  = setOf("test it specify fit")
	skipFunctions  = setOf("xdescribe xcontext xit xtest")
	testModifiers  = setOf("only skip todo each for concurrent sequential serial if skipIf runIf todoIf failing fails")
	escapedQuote   = regexp.MustCompile("\\\\([\"'`\\\\$])")
)

// testCall reads a call of describe or test, and reports whether n is one.
func (j *javascript) testCall(n *syntax.Node) bool {
	root, modifiers := n.Field("function"), []string{}
	for root.Is("call_expression", "member_expression") {
		if root.Is("call_expression") {
			root = root.Field("function")
			continue
		}
		modifiers = append(modifiers, root.Field("property").Text())
		root = root.Field("object")
	}
	name, arguments := root.Text(), n.Field("arguments").Parts()
	if !suiteFunctions[name] && !testFunctions[name] && !skipFunctions[name] || len(arguments) < 2 ||
		slices.ContainsFunc(modifiers, func(m string) bool { return !testModifiers[m] }) {
		return false
	}
	if skipFunctions[name] || slices.Contains(modifiers, "skip") || slices.Contains(modifiers, "todo") {
		return true
	}
	title := arguments[0].Text()
	if arguments[0].Is("string", "template_string") && len(title) >= 2 {
		title = escapedQuote.ReplaceAllString(title[1:len(title)-1], "$1")
	}
	_, isLiteral := stringValue(arguments[0])
	computed := j.computed
	j.suites = append(j.suites, title)
	j.computed = computed || !isLiteral || strings.Contains(title, `\`) || slices.Contains(modifiers, "each") || slices.Contains(modifiers, "for")
	read := func() Path {
		// The table of test.each belongs to the test.
		j.visit(n.Field("function").Field("arguments"))
		for _, argument := range arguments[1:] {
			j.visit(argument)
		}
		return Unknown
	}
	if testFunctions[name] {
		symbol := strings.Join(j.suites, " > ")
		rows := len(n.Field("function").Field("arguments").Child("array").Parts())
		j.declare(Decl{Symbol: symbol, Kind: Test, Computed: j.computed, Rows: rows, Span: j.span(n), Name: j.span(arguments[0])}, read)
	} else {
		read()
	}
	j.suites, j.computed = j.suites[:len(j.suites)-1], computed
	return true
}
