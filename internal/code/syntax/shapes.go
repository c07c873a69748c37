package syntax

import (
	"strconv"
	"strings"
)

// IsFunction reports whether a node is a JavaScript function or method with a body.
func IsFunction(n *Node) bool {
	return n.Is("function_declaration", "generator_function_declaration", "function_expression", "function",
		"generator_function", "arrow_function", "method_definition") && n.Named
}

// IsClass reports whether a node is a JavaScript class.
func IsClass(n *Node) bool {
	return n.Is("class_declaration", "abstract_class_declaration", "class") && n.Named
}

// Quoted returns what stands between the quotes of a JavaScript string that interpolates nothing.
func (n *Node) Quoted() (string, bool) {
	text := n.Text()
	if !n.Is("string", "template_string") || len(text) < 2 || n.Child("template_substitution") != nil {
		return "", false
	}
	return text[1 : len(text)-1], true
}

// Unescaped reads the inside of a quoted string. An escape that Go lacks stays as written.
func Unescaped(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		if rest, continues := strings.CutPrefix(text, "\\\n"); continues {
			text = rest
		} else if len(text) > 1 && text[0] == '\\' && strings.ContainsRune("'\"`$", rune(text[1])) {
			out.WriteByte(text[1])
			text = text[2:]
		} else if c, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
			out.WriteRune(c)
			text = rest
		} else {
			out.WriteByte(text[0])
			text = text[1:]
		}
	}
	return out.String()
}
