package printer

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

var testHead = regexp.MustCompile(`(?m)^\s*(?:async )?def ` + framework.TestPrefix + `\w*\([^)]*\)\s*(->)?`)

// needsAnnotations reports whether new functions need annotations: if most of the tests in the
// first of some texts that has any do, and else if the project's settings demand them.
func (m *Module) needsAnnotations(texts []string) bool {
	for _, text := range texts {
		heads := testHead.FindAllStringSubmatch(text, -1)
		annotated := slices.DeleteFunc(slices.Clone(heads), func(head []string) bool { return head[1] == "" })
		if len(heads) > 0 {
			return 2*len(annotated) > len(heads)
		}
	}
	return m.Style.DemandsAnnotations
}

// annotated returns a block of new text with the signatures of its functions annotated.
func (p *printer) annotated(block string) string {
	root, _ := syntax.Parse(context.Background(), "new.py", []byte(block)) // Nothing cancels it.
	for _, function := range slices.Backward(slices.Collect(root.All())) {
		if !function.Is("function_definition") || function.Field("return_type") != nil {
			continue
		}
		params := function.Field("parameters")
		signature := call(block[function.Start:params.Start])
		signature.comma = true
		for _, param := range params.Parts() {
			signature.items = append(signature.items, atom(p.annotatedParam(param, function)))
		}
		result := "None"
		if givesValue(function) {
			result = p.resultType(function)
		}
		lineStart := strings.LastIndexByte(block[:function.Start], '\n') + 1
		lines := p.form.lines(strings.Count(block[lineStart:function.Start], p.form.indent), signature, " -> "+result+":")
		block = block[:lineStart] + strings.Join(lines, "\n") + block[function.Child(":").End:]
	}
	return block
}

const anyType = "typing:Any"

// resultType returns the annotation of what a function returns or yields.
func (p *printer) resultType(function *syntax.Node) string {
	known := p.fixtureType(function.Field("name").Text())
	switch {
	case known == "":
		return p.ref(anyType)
	case slices.ContainsFunc(slices.Collect(function.All()), func(n *syntax.Node) bool { return n.Is("yield") }):
		return p.ref("collections.abc:Iterator") + "[" + p.withImports(known) + "]"
	}
	return p.withImports(known)
}

func givesValue(function *syntax.Node) (gives bool) {
	function.Field("body").Walk(func(n *syntax.Node) bool {
		gives = gives || n.Is("yield", "return_statement")
		return !n.Is("function_definition")
	})
	return gives
}

func (p *printer) annotatedParam(param, function *syntax.Node) string {
	name := param.Text()
	switch {
	case name == "self" || name == "cls" || param.Is("typed_parameter", "typed_default_parameter", "keyword_separator", "positional_separator"):
		return name
	case param.Is("default_parameter"):
		return param.Field("name").Text() + ": " + p.ref(anyType) + " = " + param.Field("value").Text()
	case p.fixtureType(name) != "":
		return name + ": " + p.withImports(p.fixtureType(name))
	}
	if column := columnType(function, name); column != "" {
		return name + ": " + column
	}
	return name + ": " + p.ref(anyType)
}

func (p *printer) fixtureType(name string) string {
	return cmp.Or(framework.FixtureTypes[name], p.annotations[name], p.m.Facts.Definitions[name].Annotation)
}

var literalTypes = map[string]string{"string": "str", "concatenated_string": "str", "integer": "int", "float": "float", "true": "bool", "false": "bool"}

// columnType returns the one plain type that a test's table has in a column, or "".
func columnType(function *syntax.Node, name string) string {
	for _, decorator := range function.Parent.Parts() {
		arguments := decorator.First().Field("arguments").Parts()
		if !decorator.Is("decorator") || !strings.HasSuffix(decorator.First().Field("function").Text(), framework.Table) || len(arguments) < 2 {
			continue
		}
		header := []*syntax.Node{arguments[0]}
		if arguments[0].Is("tuple") {
			header = arguments[0].Parts()
		}
		column := slices.IndexFunc(header, func(n *syntax.Node) bool { return strings.Trim(n.Text(), `"'`) == name })
		var found []string
		for _, row := range arguments[1].Parts() {
			cells := []*syntax.Node{row}
			if strings.HasSuffix(row.Field("function").Text(), framework.Row) {
				cells = row.Field("arguments").Parts()
			} else if len(header) > 1 {
				cells = row.Parts()
			}
			if column >= 0 && column < len(cells) {
				found = append(found, literalType(cells[column]))
			}
		}
		switch found = slices.Compact(slices.Sorted(slices.Values(found))); {
		case len(found) == 1:
			return found[0]
		case slices.Equal(found, []string{"float", "int"}):
			return "float"
		}
	}
	return ""
}

func literalType(cell *syntax.Node) string {
	if cell.Is("unary_operator") {
		cell = cell.Field("argument")
	}
	if literalTypes[cell.Type] == "str" && strings.HasPrefix(cell.Text(), "b") {
		return "bytes"
	}
	return literalTypes[cell.Type]
}
