package rewrite

import (
	"fmt"
	"regexp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

func (r *rewriter) expression(n *syntax.Node) string {
	switch n.Type {
	case "binary_expression":
		return r.binaryExpression(n)
	case "ternary_expression":
		return r.replacing(n, rules{"condition": func(c *syntax.Node) string { return r.decision(c, ifDecision) }})
	case "call_expression":
		defer func(was bool) { r.inLog = was }(r.inLog)
		r.inLog = r.inLog || isChatter(n)
		return r.call(n)
	case "new_expression":
		return r.markError(n, n.Field("constructor"), r.replacing(n, rules{"constructor": r.constructor}))
	case "subscript_expression", "member_expression":
		return r.access(n)
	case "assignment_expression":
		return r.replacing(n, rules{"left": r.target})
	case "assignment_pattern", "object_assignment_pattern":
		return r.replacing(n, rules{"left": r.target, "right": r.defaultValue(n.Field("left"))})
	case "required_parameter", "optional_parameter":
		return r.replacing(n, rules{"value": r.defaultValue(n.Field("pattern"))})
	case "pair", "pair_pattern", "public_field_definition", "field_definition":
		return r.replacing(n, rules{"key": r.key, "name": r.key, "property": r.key})
	case "jsx_attribute":
		return r.children(n, r.key)
	case "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element":
		return r.replacing(n, rules{"name": verbatim})
	case "augmented_assignment_expression", "update_expression":
		return r.update(n)
	case "unary_expression":
		return r.unary(n)
	}
	return r.literal(n)
}

// key leaves a string that is not an expression as it is.
func (r *rewriter) key(n *syntax.Node) string {
	if n.Is("string") {
		return n.Text()
	}
	return r.node(n)
}

// target rewrites what is assigned to or deleted, which must stay a reference.
func (r *rewriter) target(n *syntax.Node) string {
	if n.Is("parenthesized_expression", "non_null_expression", "as_expression", "array", "object") {
		return n.Text()
	}
	return r.children(n, r.node)
}

// constructor keeps a call in the rewritten text from becoming new's arguments.
func (r *rewriter) constructor(n *syntax.Node) string {
	if n.Is("identifier") {
		return n.Text()
	}
	return "(" + r.node(n) + ")"
}

// either returns an expression that is mutated while its mutant is on.
func (r *rewriter) either(n *syntax.Node, change, mutated, original string) string {
	if !r.mutates() {
		return original
	}
	return fmt.Sprintf("($assay.on(%d) ? %s : %s)", r.mutant(n, change, mutated), mutated, original)
}

func (r *rewriter) literal(n *syntax.Node) string {
	text := r.children(n, r.node)
	empty := len(n.Parts()) == 0
	switch n.Type {
	case "true":
		return r.either(n, "true becomes false", "false", text)
	case "false":
		return r.either(n, "false becomes true", "true", text)
	case "string", "template_string":
		if empty {
			return r.either(n, "the empty string is filled", `"mutated"`, text)
		}
		return r.either(n, "the string is emptied", `""`, text)
	case "array":
		if empty {
			return r.either(n, "the empty array is filled", `["mutated"]`, text)
		}
		return r.either(n, "the array is emptied", "[]", text)
	case "object":
		if !empty {
			return r.either(n, "the object is emptied", "{}", text)
		}
	case "regex":
		return r.regex(n, n)
	case "identifier":
		// A top-level pattern is mutated where it is used, unless it keeps a position.
		held := source.Held(r.file.Values[text])
		if held.Is("regex") && !strings.ContainsAny(held.Field("flags").Text(), "gy") && source.Binder(n, text) == nil {
			return r.regex(n, held)
		}
	}
	return text
}

func (r *rewriter) regex(use, literal *syntax.Node) string {
	text, pattern := use.Text(), literal.Field("pattern").Text()
	for _, mutated := range regexMutants(pattern) {
		made := fmt.Sprintf("new RegExp(%s, %q)", source.Quote(mutated), literal.Field("flags").Text())
		text = r.either(use, "/"+pattern+"/ becomes /"+mutated+"/", made, text)
	}
	return text
}

var regexToken = regexp.MustCompile(`\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[:=!]?|[*+?]\??|\{\d+(?:,\d*)?\}\??|.`)

// regexMutants drops one anchor or one quantifier at a time.
func regexMutants(pattern string) []string {
	const most = 12
	var mutants []string
	for _, at := range regexToken.FindAllStringIndex(pattern, -1) {
		token := pattern[at[0]:at[1]]
		if len(mutants) < most && (strings.ContainsAny(token[:1], "^$*+?") || token[0] == '{' && len(token) > 1) {
			mutants = append(mutants, pattern[:at[0]]+pattern[at[1]:])
		}
	}
	return mutants
}

func (r *rewriter) unary(n *syntax.Node) string {
	op, argument := operator(n), n.Field("argument")
	switch {
	case op == "delete":
		return n.Text()
	case op == "!":
		inner := unparenthesized(argument)
		if isLogical(inner) {
			return fmt.Sprintf("$assay.not(%d, %s)", r.mutantOfPart(n, n.Field("operator"), "the ! is dropped", " "), r.logical(inner, true))
		}
		return fmt.Sprintf("$assay.not(%d, %s)", r.mutantOfPart(n, n.Field("operator"), "the ! is dropped", " "), r.node(argument))
	case r.mutates() && (op == "-" || op == "+"):
		other := map[string]string{"-": "+", "+": "-"}[op]
		return fmt.Sprintf("$assay.sign(%q, %d, %s)", op, r.swapped(n, other), r.node(argument))
	}
	return r.children(n, r.node)
}

var updates = map[string]string{"++": "--", "--": "++", "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "%=": "*="}

func (r *rewriter) update(n *syntax.Node) string {
	op := operator(n)
	parts := map[*syntax.Node]string{}
	functions := len(r.Functions)
	text := r.children(n, func(child *syntax.Node) string {
		if child.Role == "left" || child.Role == "argument" {
			parts[child] = r.target(child)
		} else {
			parts[child] = r.node(child)
		}
		return parts[child]
	})
	// The mutant repeats the text, which would double each closure in it.
	if !r.mutates() || updates[op] == "" || len(r.Functions) > functions || n.Field("right").Is("string", "template_string") {
		return text
	}
	parts[n.Field("operator")] = updates[op]
	mutated := r.children(n, func(child *syntax.Node) string { return parts[child] })
	return fmt.Sprintf("($assay.on(%d) ? %s : %s)", r.swapped(n, updates[op]), mutated, text)
}

// access traces look-ups in a table, and mutates ?. into a plain access.
func (r *rewriter) access(n *syntax.Node) string {
	object := n.Field("object")
	return r.replacing(n, rules{
		"object": func(*syntax.Node) string {
			if !r.mutates() || n.Field("optional_chain") == nil {
				return r.node(object)
			}
			plain := map[string]string{"member_expression": "."}[n.Type]
			return fmt.Sprintf("$assay.optional(%d, %s)", r.mutantOfPart(n, n.Field("optional_chain"), "?. becomes .", plain), r.node(object))
		},
		"index": func(index *syntax.Node) string {
			// Only a plain name can be read a second time with no effect.
			if !object.Is("identifier") || index.Is("number", "sequence_expression") {
				return r.node(index)
			}
			return fmt.Sprintf("$assay.key(%d, %s, %s)", r.site(), object.Text(), r.node(index))
		},
	})
}

// markError records that the project made an error on purpose. The mark is set
// where the error is made, so that rethrowing a fault does not make it explicit.
func (r *rewriter) markError(n, class *syntax.Node, text string) string {
	if name := class.Text(); !strings.HasSuffix(name, "Error") && !strings.HasSuffix(name, "Exception") {
		return text
	}
	line := 0
	if r.mutates() {
		line = n.Line
	}
	return fmt.Sprintf("$assay.error(%s, %d, %s)", source.Quote(fmt.Sprintf("%s:%d", r.file.Path, n.Line)), line, text)
}

// inOptionalChain reports whether a ?. further left could skip n.
func inOptionalChain(n *syntax.Node) bool {
	for n.Is("member_expression", "subscript_expression", "call_expression", "non_null_expression") {
		if n.Child("optional_chain", "?.") != nil {
			return true
		}
		n = n.First()
	}
	return false
}
