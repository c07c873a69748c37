package doors

import (
	"regexp"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Schema libraries, and JSON Schema, spell an object's fields alike enough to be read by their words.

// schemaParts are the keys under which a route's schema has those of the parts of a request.
var schemaParts = map[string]string{
	"body": plan.InJSON, "json": plan.InJSON, "query": plan.InQuery, "querystring": plan.InQuery, "params": plan.InPath, "param": plan.InPath,
}

// ReadSchema notes the fields of the schema that an expression is, names, or hands to a function. They go to a
// part, unless the schema has keys for the parts or the call names one. With "" for the part, they go to the body.
func (s *Site) ReadSchema(d source.Decl, part string, into Request) { s.readSchema(d, part, into, 0) }

func (s *Site) readSchema(d source.Decl, part string, into Request, depth int) {
	const deepest = 6
	if d.Node == nil || depth > deepest {
		return
	}
	d = s.Program.Follow(d)
	inner := func(n *syntax.Node, part string) {
		s.readSchema(source.Decl{File: d.File, Node: n}, part, into, depth+1)
	}
	receiver, method, arguments := source.MethodCall(d.Node)
	switch members := membersOf(d.Node); {
	case members["properties"] != nil:
		for _, property := range members["properties"].Parts() {
			name, rule := source.ObjectMember(property)
			into.Add(orBody(part), plan.Param{Name: name, Type: ruleType(rule.Text()), Optional: !strings.Contains(members["required"].Text(), name)})
		}
	case members != nil:
		for _, key := range []string{"schema", "params", "query", "querystring", "body"} {
			inner(members[key], schemaParts[key])
		}
	case (method == "object" || method == "keys") && len(arguments) == 1 && arguments[0].Is("object"):
		for _, property := range arguments[0].Parts() {
			name, rule := source.ObjectMember(property)
			if schemaParts[name] != "" && part == "" && strings.Contains(rule.Text(), "object(") {
				inner(rule, schemaParts[name])
			} else if name != "" {
				into.Add(orBody(part), plan.Param{Name: name, Type: ruleType(rule.Text()), Optional: isOptional(rule.Text(), method)})
			}
		}
	case d.Node.Is("call_expression"):
		if receiver.Is("call_expression") {
			inner(receiver, part)
		}
		for _, argument := range d.Node.Field("arguments").Parts() {
			if argument.Is("string") {
				part = schemaParts[source.Key(argument)]
			} else if !syntax.IsFunction(argument) {
				inner(argument, part)
			}
		}
	}
}

func orBody(part string) string {
	if part == "" {
		return plan.InJSON
	}
	return part
}

func membersOf(n *syntax.Node) map[string]*syntax.Node {
	if !n.Is("object") {
		return nil
	}
	members := map[string]*syntax.Node{}
	for _, part := range n.Parts() {
		name, value := source.ObjectMember(part)
		members[name] = value
	}
	return members
}

// isOptional reads a field's rule. Where the fields are given as keys, each is optional unless it says otherwise.
func isOptional(rule, method string) bool {
	if method == "keys" {
		return !strings.Contains(rule, ".required(")
	}
	return strings.Contains(rule, ".optional(") || strings.Contains(rule, ".default(")
}

var (
	ruleKind    = regexp.MustCompile(`\b(string|number|integer|int|boolean|array)\b`)
	ruleChoices = regexp.MustCompile(`(?:valid|enum|oneOf)\W*((?:['"][^'"]*['"][\s,]*)+)`)
	ruleLeast   = regexp.MustCompile(`(?:\.min\(|minimum:\s*|minLength:\s*)(\d+)`)
	quoted      = regexp.MustCompile(`['"]([^'"]*)['"]`)
)

func ruleType(rule string) *plan.Type {
	kinds := map[string]plan.Kind{"number": plan.Int, "integer": plan.Int, "int": plan.Int, "boolean": plan.Bool, "array": plan.List}
	t := &plan.Type{Kind: plan.String}
	if kind := kinds[ruleKind.FindString(rule)]; kind != "" {
		t.Kind, t.Elem = kind, &plan.Type{Kind: plan.String}
	}
	if choices := ruleChoices.FindStringSubmatch(rule); choices != nil && t.Kind == plan.String {
		for _, choice := range quoted.FindAllStringSubmatch(choices[1], -1) {
			t.Samples, t.Closed = append(t.Samples, plan.Str(choice[1])), true
		}
	}
	if least := ruleLeast.FindStringSubmatch(rule); least != nil {
		bound, _ := strconv.ParseFloat(least[1], 64)
		t.Range = &plan.Range{Min: bound, Max: 1 << 31}
	}
	return t
}
