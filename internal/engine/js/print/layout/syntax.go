package layout

import "slices"

// shape is what prettier's rules need to know about an expression.
type shape int

const (
	other shape = iota
	nameShape
	elementShape
	numberShape
	stringShape
	arrayShape
	objectShape
	functionShape
	callShape
	emptyArray
	emptyObject
	emptyBlock
)

// opening is a kind of first token. Zero is any other, such as a word.
type opening int

const (
	// brace would be taken for the start of a block.
	brace opening = iota + 1
	// continuing would carry on the line before it: a parenthesis, a bracket or a backtick.
	continuing
)

func opener(token string, opens opening) Doc { return Doc{kind: text, text: token, opens: opens} }

func openingOf(d Doc) opening {
	for _, part := range d.parts {
		if part.text != "" || len(part.parts) > 0 {
			return openingOf(part)
		}
	}
	return d.opens
}

// Continues reports whether a statement would be read as part of the one before it, if no semicolon parts them.
func Continues(statement Doc) bool { return openingOf(statement) == continuing }

// Parenthesized returns an expression in parentheses.
func Parenthesized(d Doc) Doc { return Join(opener("(", continuing), d, Text(")")) }

// Template returns a template literal, given what stands between its backticks.
func Template(content string) Doc { return opener("`"+content+"`", continuing) }

// Name returns a variable.
func Name(s string) Doc { return Doc{kind: text, text: s, shape: nameShape} }

// IsName reports whether a doc is what Name returns.
func IsName(d Doc) bool { return d.shape == nameShape }

// Number returns a numeric literal. An array of them fills its lines.
func Number(s string) Doc { return Doc{kind: text, text: s, shape: numberShape} }

// String returns a string literal, already quoted.
func String(s string) Doc { return Doc{kind: text, text: s, shape: stringShape} }

func bracketed(open Doc, closing string, padding kind, content Doc) Doc {
	return wrap(group, open, wrap(indent, Doc{kind: padding}, content, Doc{kind: ifBroken, text: ","}), Doc{kind: padding}, Text(closing))
}

func commas(items []Doc) Doc { return separated(items, Text(","), Doc{kind: line}) }

// collection finishes an array or an object.
func collection(d Doc, s shape, items int) Doc {
	d.shape, d.items = s, items
	hugged := d
	hugged.broken = true
	d.hugged = &hugged
	return d
}

// Array returns an array literal.
func Array(items ...Doc) Doc {
	if len(items) == 0 {
		return Doc{kind: text, text: "[]", shape: emptyArray, opens: continuing}
	}
	all := func(accepts func(Doc) bool) bool {
		return len(items) > 1 && !slices.ContainsFunc(items, func(d Doc) bool { return !accepts(d) })
	}
	content := commas(items)
	if all(func(d Doc) bool { return d.shape == numberShape }) {
		content = Doc{kind: fill, parts: slices.Clone(items)}
		for i := range len(items) - 1 {
			content.parts[i] = Join(items[i], Text(","))
		}
	}
	array := bracketed(opener("[", continuing), "]", softLine, content)
	isRow := func(d Doc) bool {
		return (d.shape == arrayShape || d.shape == objectShape) && d.shape == items[0].shape && d.items > 1
	}
	array.broken = array.broken || all(isRow)
	return collection(array, arrayShape, len(items))
}

// Object returns an object literal, or anything else that is laid out like one.
func Object(members ...Doc) Doc {
	if len(members) == 0 {
		return Doc{parts: []Doc{opener("{}", brace)}, shape: emptyObject}
	}
	return collection(bracketed(opener("{", brace), "}", line, commas(members)), objectShape, len(members))
}

// Property returns a member of an object literal.
func Property(key string, value Doc) Doc {
	const shortKey = 4
	if value.shape == stringShape && len(key) > shortKey {
		return wrap(group, Text(key+":"), wrap(indent, Doc{kind: line}, value))
	}
	return Join(Text(key+": "), value)
}

// Block returns statements in braces.
func Block(statements ...Doc) Doc {
	if len(statements) == 0 {
		return Doc{kind: text, text: "{}", shape: emptyBlock}
	}
	block := Join(Text("{"), wrap(indent, newLine, Lines(statements...)), newLine, Text("}"))
	block.shape = functionShape
	return block
}

// Arrow returns an arrow function. Its head is like "async (a, b)", and its body
// is a Block or an expression.
func Arrow(head string, body Doc) Doc {
	opened := func(body Doc, before, after string) Doc { return Join(Text(head+" => "+before), body, Text(after)) }
	var arrow, hugged Doc
	switch {
	case body.shape == objectShape:
		arrow, hugged = opened(body, "(", ")"), opened(*body.hugged, "(", ")")
	case body.shape == arrayShape:
		arrow, hugged = opened(body, "", ""), opened(*body.hugged, "", "")
	case body.shape == functionShape && body.hugged == nil || body.shape == emptyBlock:
		arrow = opened(body, "", "")
		hugged = arrow
	default:
		if openingOf(body) == brace {
			body = openingInParentheses(body)
		}
		arrow = wrap(group, Text(head+" =>"), wrap(indent, Doc{kind: line}, body))
		hugged = wrap(group, Text(head+" =>"), wrap(indent, Doc{kind: line}, body), Doc{kind: ifBroken, text: ","}, Doc{kind: softLine})
		hugged.broken = true
		if body.shape != callShape {
			hugged = arrow
		}
	}
	arrow.shape, arrow.hugged = functionShape, &hugged
	return arrow
}

// openingInParentheses encloses the object literal that an expression starts with.
func openingInParentheses(d Doc) Doc {
	if d.kind == concat && len(d.parts) > 1 && openingOf(d.parts[0]) == brace {
		return Join(openingInParentheses(d.parts[0]), Join(d.parts[1:]...))
	}
	return Parenthesized(d)
}

// IsEmptyObject reports whether a doc is an Object with no members.
func IsEmptyObject(d Doc) bool { return d.shape == emptyObject }

// IsArrow reports whether a doc is what Arrow returns.
func IsArrow(d Doc) bool { return d.shape == functionShape && d.hugged != nil }

// Call returns a call. The last argument keeps its place on the line if it can.
func Call(callee Doc, args ...Doc) Doc {
	call := Join(callee, arguments(args))
	call.shape = callShape
	return call
}

// New returns a call of a constructor, which prettier does not count among the calls.
func New(class string, args ...Doc) Doc { return Join(Text("new "+class), arguments(args)) }

// Invoke is a call to a function that is given by its name.
func Invoke(callee string, args ...Doc) Doc { return Call(Text(callee), args...) }

func arguments(args []Doc) Doc {
	if len(args) == 0 {
		return Text("()")
	}
	spread := bracketed(Text("("), ")", softLine, commas(args))
	if first := args[0]; len(args) == 2 && first.shape == functionShape && first.broken && args[1].kind == text {
		return Join(Text("("), first, Text(", "), args[1], Text(")"))
	}
	last, before := args[len(args)-1], args[:len(args)-1]
	if last.hugged == nil || anyBroken(before) || len(before) > 0 && shapeOf(before[len(before)-1]) == last.shape {
		return spread
	}
	inline := func(last Doc) Doc {
		return Join(Text("("), separated(append(slices.Clone(before), last), Text(", ")), Text(")"))
	}
	spread.broken = true
	return Doc{kind: choice, parts: []Doc{inline(last), inline(*last.hugged), spread}, broken: last.broken}
}

// shapeOf counts the empty collections with the others.
func shapeOf(d Doc) shape {
	switch d.shape {
	case emptyObject:
		return objectShape
	case emptyArray:
		return arrayShape
	}
	return d.shape
}

// Link is a call in a Chain.
type Link struct {
	Method string
	Args   []Doc
}

// Chain returns a call with more calls made on its result.
func Chain(head Doc, links ...Link) Doc {
	flat, stacked := []Doc{head}, []Doc{}
	for _, link := range links {
		call := Call(Text("."+link.Method), link.Args...)
		flat, stacked = append(flat, call), append(stacked, Doc{kind: line}, call)
	}
	if len(links) < 2 {
		return Join(flat...)
	}
	return Doc{kind: choice, parts: []Doc{Join(flat...), Join(head, wrap(indent, stacked...))}, broken: anyBroken(flat)}
}

// Suffixed returns an expression with text after it, such as a cast.
func Suffixed(d Doc, suffix string) Doc {
	suffixed := Join(d, Text(suffix))
	if d.hugged != nil {
		hugged := Join(*d.hugged, Text(suffix))
		suffixed.hugged = &hugged
	}
	return suffixed
}
