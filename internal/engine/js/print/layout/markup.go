package layout

// Element returns one of JSX. Its child may be the zero Doc.
func Element(tag string, attributes []Doc, child Doc) Doc {
	var listed []Doc
	for _, attribute := range attributes {
		listed = append(listed, Doc{kind: line}, attribute)
	}
	open := Join(Text("<"+tag), wrap(indent, listed...))
	if Flat(child) == "" {
		return Doc{kind: group, parts: []Doc{open, {kind: line}, Text("/>")}, broken: open.broken, shape: elementShape}
	}
	open = wrap(group, open, Doc{kind: softLine}, Text(">"))
	gap := Doc{kind: softLine}
	if child.shape == elementShape || len(attributes) > 1 {
		gap = newLine
	}
	element := wrap(group, open, wrap(indent, gap, child), gap, Text("</"+tag+">"))
	element.shape = elementShape
	return element
}

// Braced returns an expression as it stands in an element.
func Braced(d Doc) Doc { return Join(Text("{"), d, Text("}")) }

// Returned returns an element as the body of an arrow function, in parentheses if it takes several lines.
func Returned(head string, element Doc) Doc {
	soft := Doc{kind: softLine}
	return wrap(group, Text(head+" => "), Doc{kind: ifBroken, text: "("}, wrap(indent, soft, element), soft, Doc{kind: ifBroken, text: ")"})
}
