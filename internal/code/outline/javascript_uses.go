package outline

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

var plainInJavaScript = strings.Fields("Array ReadonlyArray Map ReadonlyMap Set ReadonlySet WeakMap WeakSet Date RegExp Error String Uint8Array URL Buffer")

// visit records everything that some nodes use.
func (j *javascript) visit(nodes ...*syntax.Node) {
	for _, n := range nodes {
		j.used(n)
	}
}

// used is expression for a value that counts as used.
func (j *javascript) used(n *syntax.Node) Path { return j.use(j.expression(n)) }

// expression returns the Path of n's value, which the caller must use or bind,
// and records whatever else n uses.
func (j *javascript) expression(n *syntax.Node) Path {
	if n == nil || !n.Named {
		return Unknown
	}
	if j.Tests && n != j.requested && addressIn(n) != "" {
		j.request(anyMethod, addressIn(n))
	}
	switch n.Type {
	case "identifier", "shorthand_property_identifier":
		if name := n.Text(); name != "exports" {
			return j.lookup(name)
		}
		return ImportMark
	case "this":
		return instance(symbolPath(j.owner))
	case "string", "number", "regex", "true", "false":
		return Plain
	case "comment", "type_annotation", "type_arguments", "type_parameters", "interface_declaration",
		"type_alias_declaration", "function_signature", "ambient_declaration", "property_identifier", "jsx_closing_element":
		return Unknown
	case "member_expression":
		if n.Text() == "module.exports" {
			return ImportMark
		}
		return j.member(j.expression(n.Field("object")), n.Field("property").Text())
	case "subscript_expression":
		return j.subscript(n)
	case "call_expression", "new_expression":
		return j.callValue(n)
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression":
		if inner := unwrap(n); inner != n {
			return j.expression(inner)
		}
	case "variable_declarator":
		j.bindPattern(n.Field("name"), j.annotated(n.Field("type"), j.initial(n.Field("value"))))
		return Unknown
	case "assignment_expression":
		return j.assignment(n)
	case "return_statement":
		for _, value := range n.Parts() {
			j.results = append(j.results, j.used(value))
		}
		return Unknown
	case "pair":
		// A matcher reads the getters that an expected object names.
		if j.readsGetters && n.Field("value").Is("string", "number", "true", "false", "null", "array", "object") {
			j.member(Unknown, propertyName(n.Field("key")))
		}
	case "binary_expression":
		// Testing for a class makes no instance of it.
		if n.Children[1].Type == "instanceof" {
			j.visit(n.Children[0])
			return Plain
		}
	case "statement_block", "for_statement", "for_in_statement", "catch_clause":
		j.scope(n)
		return Unknown
	case "class_declaration", "class", "object":
		// Their methods have another this.
		j.within("", func() { j.visit(n.Children...) })
		return Unknown
	case "arrow_function":
		j.functionValue(n)
		return Unknown
	case "function_declaration", "generator_function_declaration", "function_expression", "function", "generator_function", "method_definition":
		if strings.HasSuffix(n.Type, "_declaration") {
			j.bind(n.Field("name").Text(), Unknown)
		}
		j.within("", func() { j.functionValue(n) })
		return Unknown
	}
	j.visit(n.Children...)
	if n.Is("array", "template_string") {
		return Plain
	}
	return Unknown
}

func (j *javascript) scope(n *syntax.Node) {
	scope := len(j.locals)
	if n.Field("kind") != nil {
		j.bindPattern(n.Field("left"), Unknown)
	}
	j.bindPattern(n.Field("parameter"), Unknown)
	j.visit(n.Children...)
	j.locals = j.locals[:scope]
}

func (j *javascript) subscript(n *syntax.Node) Path {
	object := j.expression(n.Field("object"))
	if name := propertyName(n.Field("index")); name != "" {
		return j.member(object, name)
	}
	j.visit(n.Field("index"))
	return j.member(object, Any)
}

func (j *javascript) callValue(n *syntax.Node) Path {
	if specifier := syntax.Loaded(n); specifier != "" {
		return j.load(specifier)
	}
	if j.testCall(n) || j.readsRoute(n) {
		return Unknown
	}
	j.noteRequest(n)
	callee := cmp.Or(n.Field("function"), n.Field("constructor"))
	// A function that is called at once runs when the code around it does.
	if j.atLoad && syntax.IsFunction(unwrap(callee)) {
		from := len(j.uses)
		j.visit(n.Children...)
		j.top = append(j.top, j.uses[from:]...)
		return Unknown
	}
	p, arguments := j.expression(callee), n.Field("arguments")
	switch name := callee.Text(); {
	case j.Tests && slices.Contains(patchers, callee.Field("property").Text()) && dotted(arguments.First()) != "":
		j.visit(arguments.Parts()[1:]...)
	case name == "Object.keys":
		// Listing a module's names runs nothing in it.
		for _, argument := range arguments.Parts() {
			j.initial(argument)
		}
	case j.Tests && (name == "Object.values" || name == "Object.entries"):
		for _, argument := range arguments.Parts() {
			j.use(j.member(j.initial(argument), Any))
		}
	default:
		j.visit(arguments)
	}
	if slices.Contains(plainInJavaScript, string(p)) {
		j.use(p)
		return Plain
	}
	return j.call(p)
}

// initial reads a variable's first value. An import alone is no use of it.
func (j *javascript) initial(value *syntax.Node) Path {
	p := j.expression(value)
	if !p.isImport() {
		j.use(p)
	}
	return p
}

func (j *javascript) assignment(n *syntax.Node) Path {
	left, right := n.Field("left"), n.Field("right")
	p := j.expression(right)
	switch {
	case left.Is("identifier"):
		j.reassign(j.local(left.Text(), 0), p)
	case j.owner != "" && left.Field("object").Is("this") && left.Is("member_expression") && !right.Is("null", "undefined"):
		j.assignField(left.Field("property").Text(), p, j.span(left))
		fallthrough
	default:
		j.visit(left)
	}
	return p
}

// functionValue reads a function and returns the Path of its result.
func (j *javascript) functionValue(n *syntax.Node) Path {
	result := j.function(func() {
		j.bindPattern(n.Field("parameter"), Unknown)
		for _, parameter := range n.Field("parameters").Parts() {
			j.bindPattern(parameter, Unknown)
		}
		p := j.used(n.Field("body"))
		if !n.Field("body").Is("statement_block") {
			j.results = append(j.results, p)
		}
	})
	return j.annotated(n.Field("return_type"), result)
}

// bindPattern declares the variables of a pattern that is given the value p.
func (j *javascript) bindPattern(n *syntax.Node, p Path) {
	if n == nil {
		return
	}
	switch n.Type {
	case "identifier":
		j.bind(n.Text(), p)
	case "shorthand_property_identifier_pattern":
		j.bind(n.Text(), j.member(p, n.Text()))
	case "pair_pattern":
		key := cmp.Or(propertyName(n.Field("key")), Any)
		j.bindPattern(n.Field("value"), j.member(p, key))
	case "required_parameter", "optional_parameter":
		j.visit(n.Field("value"))
		j.bindPattern(n.Field("pattern"), j.annotated(n.Field("type"), Unknown))
	case "assignment_pattern", "object_assignment_pattern":
		j.visit(n.Field("right"))
		j.bindPattern(n.Field("left"), p)
	case "array_pattern", "rest_pattern":
		j.use(p)
		p = Unknown
		fallthrough
	case "object_pattern":
		for _, part := range n.Parts() {
			j.bindPattern(part, p)
		}
	}
}

// annotated returns value if it is known, or else an instance of the type.
func (j *javascript) annotated(annotation *syntax.Node, value Path) Path {
	if value != Unknown || annotation == nil {
		return value
	}
	parts := annotation.Parts()
	switch annotation.Type {
	case "type_annotation", "type_arguments", "readonly_type":
		if len(parts) == 1 {
			return j.annotated(parts[0], Unknown)
		}
	case "array_type", "tuple_type":
		return Plain
	case "predefined_type":
		if text := annotation.Text(); text == "string" || text == "number" || text == "boolean" {
			return Plain
		}
	case "generic_type":
		if annotation.Field("name").Text() == "Promise" {
			return j.annotated(annotation.Field("type_arguments"), Unknown)
		}
		return j.annotated(annotation.Field("name"), Unknown)
	case "type_identifier":
		if slices.Contains(plainInJavaScript, annotation.Text()) {
			return Plain
		}
		return instance(Path(annotation.Text()))
	}
	return Unknown
}
