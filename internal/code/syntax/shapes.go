package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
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

// StringValue is Quoted with its escapes read.
func (n *Node) StringValue() (string, bool) {
	text, ok := n.Quoted()
	return Unescaped(text), ok
}

var escape = regexp.MustCompile(`(?s)(?:\\u[0-9a-fA-F]{4})+|\\u\{[0-9a-fA-F]+\}|\\x[0-9a-fA-F]{2}|\\\r\n|\\.`)

// Unescaped reads the inside of a JavaScript string.
func Unescaped(text string) string { return escape.ReplaceAllStringFunc(text, unescape) }

func unescape(sequence string) string {
	code := func(hex string) uint64 {
		n, _ := strconv.ParseUint(hex, 16, 31)
		return n
	}
	switch {
	case strings.HasPrefix(sequence, `\u{`), strings.HasPrefix(sequence, `\x`):
		return string(rune(code(strings.Trim(sequence[2:], "{}"))))
	case strings.HasPrefix(sequence, `\u`):
		var units []uint16
		for _, hex := range strings.Split(sequence, `\u`)[1:] {
			units = append(units, uint16(code(hex)))
		}
		return string(utf16.Decode(units))
	}
	if i := strings.IndexByte("nrtbfv0", sequence[1]); i >= 0 {
		return "\n\r\t\b\f\v\x00"[i : i+1]
	}
	return strings.Trim(sequence[1:], "\r\n")
}
