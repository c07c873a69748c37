package rewrite

import (
	"fmt"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// callMark returns the call by which a function shows what it was called with.
func (r *rewriter) callMark(function *syntax.Node, entry int) string {
	if !r.ShowsCalls {
		return ""
	}
	arguments, ok := "arguments", true
	if function.Is("arrow_function") {
		arguments, ok = rebuiltArguments(function)
	}
	if !ok {
		return ""
	}
	// A constructor may not name its object until it has called super.
	return fmt.Sprintf(", $assay.called(%d, () => this, %s)", entry, arguments)
}

// rebuiltArguments spells the list that an arrow function's parameters were bound from.
func rebuiltArguments(function *syntax.Node) (string, bool) {
	var items []string
	for _, p := range source.Parameters(function) {
		item, ok := rebuilt(p.Pattern)
		if !ok {
			return "", false
		}
		if p.Rest {
			item = "..." + item
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ", ") + "]", true
}

func rebuilt(pattern *syntax.Node) (string, bool) {
	if !pattern.Is("object_pattern") {
		return pattern.Text(), pattern.Is("identifier")
	}
	var members []string
	for _, part := range pattern.Parts() {
		if part.Is("object_assignment_pattern") {
			part = part.Field("left")
		}
		if !part.Is("shorthand_property_identifier_pattern", "rest_pattern") {
			return "", false
		}
		members = append(members, part.Text())
	}
	return "{ " + strings.Join(members, ", ") + " }", true
}
