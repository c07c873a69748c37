package source

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// Bare strips parentheses and TypeScript's assertions from an expression.
func Bare(n *syntax.Node) *syntax.Node {
	for n.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression") {
		n = n.First()
	}
	return n
}

// Enclosing returns the nearest ancestor that match accepts, or nil.
func Enclosing(n *syntax.Node, match func(*syntax.Node) bool) *syntax.Node {
	for n != nil {
		if n = n.Parent; match(n) {
			return n
		}
	}
	return nil
}

// Contains reports whether inner is outer, or lies within it.
func Contains(outer, inner *syntax.Node) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// Held returns the initialiser of a variable or field, and any other node as it is.
func Held(n *syntax.Node) *syntax.Node {
	if n.Is("variable_declarator", "public_field_definition", "field_definition") {
		n = n.Field("value")
	}
	for n.Is("assignment_expression") {
		n = n.Field("right")
	}
	return Bare(n)
}

// Key returns the name that an identifier, a string or a number spells.
func Key(n *syntax.Node) string {
	if n.Is("string") {
		text, _ := n.StringValue()
		return text
	}
	return n.Text()
}

// MemberName returns the name of a member of a class or an interface.
func MemberName(n *syntax.Node) string {
	if n.Is("field_definition") {
		return Key(n.Field("property"))
	}
	return Key(n.Field("name"))
}

// ObjectMember returns the name and value of a member of an object literal.
// The name is empty for a spread or a computed key.
func ObjectMember(n *syntax.Node) (string, *syntax.Node) {
	switch {
	case n.Is("shorthand_property_identifier"):
		return n.Text(), n
	case n.Is("pair") && !n.Field("key").Is("computed_property_name"):
		return Key(n.Field("key")), n.Field("value")
	case n.Is("method_definition") && !n.Field("name").Is("computed_property_name"):
		return MemberName(n), n
	}
	return "", nil
}

// IsPublic reports whether a member of a class is part of its API.
func IsPublic(member *syntax.Node) bool {
	access, name := member.Child("accessibility_modifier").Text(), MemberName(member)
	return access != "private" && access != "protected" && !strings.ContainsAny(name[:min(1, len(name))], "#_[")
}

// Parameter is a formal parameter, in either grammar.
type Parameter struct {
	Node, Pattern, Type, Default *syntax.Node
	Optional, Rest               bool
}

// Parameters returns those of a function or a signature, less TypeScript's `this`.
func Parameters(function *syntax.Node) []Parameter {
	if lone := function.Field("parameter"); lone != nil {
		return []Parameter{{Node: lone, Pattern: lone}}
	}
	var list []Parameter
	for _, n := range function.Field("parameters").Parts() {
		p := Parameter{Node: n, Pattern: n}
		switch n.Type {
		case "required_parameter", "optional_parameter":
			p.Pattern, p.Type, p.Default = n.Field("pattern"), n.Field("type").First(), n.Field("value")
		case "assignment_pattern":
			p.Pattern, p.Default = n.Field("left"), n.Field("right")
		}
		if p.Pattern.Is("rest_pattern") {
			p.Pattern, p.Rest = p.Pattern.First(), true
		}
		p.Optional = p.Default != nil || n.Is("optional_parameter")
		if !p.Pattern.Is("this") {
			list = append(list, p)
		}
	}
	return list
}

// Returned lists the expressions that a function returns.
func Returned(function *syntax.Node) []*syntax.Node {
	body := function.Field("body")
	if body != nil && !body.Is("statement_block") {
		return []*syntax.Node{body}
	}
	var values []*syntax.Node
	body.Walk(func(n *syntax.Node) bool {
		if n.Is("return_statement") && n.First() != nil {
			values = append(values, n.First())
		}
		return !syntax.IsFunction(n)
	})
	return values
}

// MethodCall takes apart a call of the form receiver.name(arguments).
func MethodCall(n *syntax.Node) (receiver *syntax.Node, name string, arguments []*syntax.Node) {
	callee := n.Field("function")
	if !n.Is("call_expression") || !callee.Is("member_expression") {
		return nil, "", nil
	}
	return callee.Field("object"), callee.Field("property").Text(), n.Field("arguments").Parts()
}

// Binder returns the parameter, declarator or other node that binds a name at
// the place of n, inside a function. It returns nil for a top-level name.
func Binder(n *syntax.Node, name string) *syntax.Node {
	for scope := n.Parent; scope != nil && scope.Parent != nil; scope = scope.Parent {
		switch {
		case syntax.IsFunction(scope):
			for _, p := range Parameters(scope) {
				if Binds(p.Pattern, name) {
					return p.Node
				}
			}
		case scope.Is("catch_clause") && Binds(scope.Field("parameter"), name),
			scope.Is("for_in_statement") && scope.Field("kind") != nil && Binds(scope.Field("left"), name):
			return scope
		case scope.Is("statement_block", "for_statement", "switch_case", "switch_default"):
			if found := declaredIn(scope, name); found != nil {
				return found
			}
		}
	}
	return nil
}

func declaredIn(block *syntax.Node, name string) *syntax.Node {
	for _, statement := range block.Children {
		if statement.Is("function_declaration", "class_declaration") && statement.Field("name").Text() == name {
			return statement
		}
		if statement.Is("lexical_declaration", "variable_declaration") {
			for _, declarator := range statement.Children {
				if Binds(declarator.Field("name"), name) {
					return declarator
				}
			}
		}
	}
	return nil
}

// Binds reports whether a pattern binds a name.
func Binds(pattern *syntax.Node, name string) bool {
	found := false
	pattern.Walk(func(n *syntax.Node) bool {
		if n.Role == "right" && n != pattern {
			return false
		}
		found = found || n.Is("identifier", "shorthand_property_identifier_pattern") && n.Text() == name
		return !found
	})
	return found
}

var commentMargin = regexp.MustCompile(`(?m)^[ \t]*(/\*\*+|\*+/|\*|//+) ?|\s*\*+/$`)

// Doc returns the comment above a declaration, without its margins, and the
// line on which it starts.
func Doc(n *syntax.Node) (string, int) {
	for n != nil && n.Parent.Is("export_statement", "variable_declarator", "lexical_declaration", "variable_declaration",
		"assignment_expression", "expression_statement", "pair", "public_field_definition", "field_definition") {
		n = n.Parent
	}
	if n == nil || n.Parent == nil {
		return "", 0
	}
	var comment *syntax.Node
	for _, sibling := range Preamble(n) {
		if sibling.Is("comment") && (strings.HasPrefix(sibling.Text(), "/**") || !strings.HasPrefix(comment.Text(), "/**")) {
			comment = sibling
		}
	}
	if comment == nil {
		return "", 0
	}
	return commentMargin.ReplaceAllString(comment.Text(), ""), comment.Line
}

// Preamble returns the comments, decorators and overload signatures that stand just before a declaration.
func Preamble(n *syntax.Node) []*syntax.Node {
	siblings := n.Parent.Children
	end, _ := slices.BinarySearchFunc(siblings, n.Start, func(sibling *syntax.Node, start int) int { return sibling.Start - start })
	start := end
	for start > 0 && isPreamble(siblings[start-1]) {
		start--
	}
	return siblings[start:end]
}

func isPreamble(n *syntax.Node) bool {
	// A method's signature is followed by its semicolon.
	return n.Is("comment", "decorator", "function_signature", "method_signature", ";") || n.Field("declaration").Is("function_signature")
}
