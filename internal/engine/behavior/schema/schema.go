// Package schema reads what parameters accept from JSON Schemas and declared
// types, and gives samples of it. Adapters teach it the ways of libraries.
package schema

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/behavior/sketch"
)

// Param is a parameter, or a part of one. Values are spelled as in JSON.
type Param struct {
	Name, About string
	// Kind is a JSON Schema type, or "" if unknown.
	Kind     string
	Optional bool
	Fallback string
	Choices  []string
	// Low and High bound a number, or the length of a string or an array.
	Low, High *Bound
	Format    string
	Pattern   string
	Fields    []Param
	Element   *Param
	// Marker is how a prompt's text writes it, such as {{name}}.
	Marker string
}

type Bound struct {
	Value     float64
	Exclusive bool
}

// Library is how one library spells schemas.
type Library struct {
	// Rules are keyed in lower case without underscores, and Builders in lower case.
	Rules    map[string]Rule
	Builders map[string]func(r Reader, call *sketch.Expr) Param
	// Members have the schema of what they belong to.
	Members []string
	// Chain applies a method, other than a rule, to the schema that it is called on.
	Chain func(r Reader, p Param, call *sketch.Expr) Param
	// Declarer stands in place of a default. It takes the real one first, and rules as keywords.
	Declarer string
	// Tag is the key of a Go field's tag that describes the field.
	Tag string
}

// Reader reads schemas. A name is not traced to its import, so every library is asked about it.
type Reader struct {
	Libraries []Library
	depth     int
}

// Inner returns the reader for the parts of a schema.
func (r Reader) Inner() Reader { return Reader{r.Libraries, r.depth + 1} }

// KindOf returns the JSON Schema type for a type's name, or "".
func KindOf(name string) string { return typeNames[strings.ToLower(name)] }

var typeNames = map[string]string{
	"string": "string", "str": "string", "number": "number", "float": "number", "float64": "number", "float32": "number",
	"integer": "integer", "int": "integer", "int32": "integer", "int64": "integer", "uint": "integer", "boolean": "boolean", "bool": "boolean",
	"array": "array", "list": "array", "sequence": "array", "set": "array", "tuple": "array",
	"object": "object", "dict": "object", "record": "object", "mapping": "object",
}

const (
	// maxNesting ends a schema that refers to itself, and maxLinks a chain of methods that does.
	maxNesting = 4
	maxLinks   = 20
)

// Read reads a JSON Schema, a type, a list of named arguments or a library's schema.
func (r Reader) Read(e *sketch.Expr) (p Param) {
	if e = e.Resolve(); e == nil || r.depth > maxNesting {
		return p
	}
	switch e.Kind {
	case sketch.Text:
		var decoded map[string]any
		if json.Unmarshal([]byte(e.Text), &decoded) == nil {
			return r.Read(fromJSON(decoded))
		}
		p.Kind, p.Choices = "string", []string{constant(e)}
	case sketch.Literal:
		if p.Optional = e.Text == "null"; !p.Optional {
			p.Choices = []string{e.Text}
		}
	case sketch.Name:
		if slices.ContainsFunc(r.Libraries, func(l Library) bool { return slices.Contains(l.Members, e.Text) }) {
			return r.Inner().Read(e.Of)
		}
		p.Kind = KindOf(e.Text)
	case sketch.Call:
		return r.built(e, 0)
	case sketch.Record:
		return r.recordSchema(e)
	case sketch.List:
		for i := range e.Items {
			if argument := e.Item(i); argument.Get("name").String() != "" {
				p.Fields = append(p.Fields, Param{
					Name: argument.Get("name").String(), About: argument.Get("description").String(), Kind: "string",
					Optional: !argument.Get("required").Is(sketch.Literal, "true"),
				})
			}
		}
	case sketch.Object:
		if e.Get("type").Is(sketch.Text) || e.Get("properties").Is(sketch.Object) || e.Get("enum").Is(sketch.List) || e.Get("description").Is(sketch.Text) {
			return r.jsonSchema(e)
		}
		return r.Object(e)
	}
	return p
}

// Object reads an object whose values are the schemas of its fields.
func (r Reader) Object(e *sketch.Expr) Param { return Param{Kind: "object", Fields: r.properties(e)} }

func (r Reader) properties(object *sketch.Expr) (fields []Param) {
	if !object.Is(sketch.Object) {
		return nil
	}
	for _, field := range object.Fields {
		p := r.Inner().Read(field.Value)
		if p.Name, p.About = field.Key, cmp.Or(p.About, field.Doc); field.Key == "..." {
			fields = append(fields, p.Fields...)
		} else {
			fields = append(fields, p)
		}
	}
	return fields
}

func (r Reader) jsonSchema(e *sketch.Expr) Param {
	p := Param{Kind: typeNames[e.Get("type").String()], Choices: Constants(e.Get("enum")), Fields: r.properties(e.Get("properties"))}
	for _, field := range e.Fields {
		if field.Key != "required" && field.Key != "Required" {
			r.Constrain(&p, field.Key, field.Value.Resolve())
		}
	}
	required := Constants(e.Get("required"))
	for i := range p.Fields {
		p.Fields[i].Optional = !slices.Contains(required, JSON(p.Fields[i].Name))
	}
	if items := e.Get("items"); items != nil {
		p.Element = new(r.Inner().Read(items))
	}
	return p
}

// built reads a chain such as string().min(1), or a type such as Optional[int].
func (r Reader) built(e *sketch.Expr, links int) (p Param) {
	of := e.Of.Resolve()
	isImport := of.Is(sketch.Call) && syntax.IsLoader(of.Text) && len(of.Items) == 1
	if of.Is(sketch.Call) && !isImport && links < maxLinks {
		p = r.built(of, links+1)
		for _, library := range r.Libraries {
			if library.Chain != nil {
				p = library.Chain(r, p, e)
			}
		}
		r.Constrain(&p, e.Text, e.Item(0))
		return p
	}
	name := strings.ToLower(e.Text)
	for _, library := range r.Libraries {
		if build := library.Builders[name]; build != nil {
			return build(r, e)
		}
	}
	switch name {
	case "optional":
		p = r.Inner().Read(e.Item(0))
		p.Optional = true
	case "annotated":
		p = r.Inner().Read(e.Item(0))
		for i := 1; i < len(e.Items); i++ {
			p.About = cmp.Or(e.Item(i).String(), p.About)
			r.keywords(&p, e.Item(i))
		}
	case "enum", "literal":
		return Enum(e)
	case "union":
		return r.union(e)
	default:
		if p.Kind = typeNames[name]; p.Kind == "array" {
			p.Element = new(r.Inner().Read(e.Item(0)))
		} else if p.Kind == "object" {
			return r.Object(e.Item(0))
		}
	}
	return p
}

// Enum reads a call that is given its choices, or a list or an enum of them.
func Enum(call *sketch.Expr) Param {
	if first := call.Item(0); first.Is(sketch.List) || first.Is(sketch.Record) {
		return Param{Choices: Constants(first)}
	}
	return Param{Choices: Constants(call)}
}

// union keeps the choices of a union of literals, and otherwise its first member.
func (r Reader) union(e *sketch.Expr) (p Param) {
	if e.Item(0).Is(sketch.List) {
		e = e.Item(0)
	}
	optional, first := false, true
	for i, item := range e.Items {
		nested := r.Inner()
		if item.Is(sketch.Call, "Union") {
			nested = r // a | b | c is a tree, which cannot loop.
		}
		member := nested.Read(e.Item(i))
		switch optional = optional || member.Optional; {
		case e.Item(i).Is(sketch.Literal, "null"):
		case first:
			p, first = member, false
		case len(p.Choices) > 0 && len(member.Choices) > 0:
			p.Choices = append(p.Choices, member.Choices...)
		default:
			p = Param{}
		}
	}
	p.Optional = optional
	return p
}

func (r Reader) recordSchema(e *sketch.Expr) Param {
	p := Param{Kind: "object"}
	for i := 0; e.Of != nil && i < len(e.Of.Items); i++ {
		if strings.HasSuffix(e.Of.Items[i].Text, "Enum") {
			return Param{Choices: Constants(e)}
		}
		p.Fields = append(p.Fields, r.Inner().Read(e.Of.Item(i)).Fields...)
	}
	for _, field := range e.Fields {
		if member := r.Inner().Declared(field); field.Key == "..." {
			p.Fields = append(p.Fields, member.Fields...)
		} else if field.Type != nil && member.Name != "-" {
			p.Fields = append(p.Fields, member)
		}
	}
	return p
}

// Declared reads a parameter or a member: its type, its default and its Go tags.
func (r Reader) Declared(field sketch.Field) Param {
	p, tags := r.Read(field.Type), reflect.StructTag(field.Tag)
	for _, library := range r.Libraries {
		p.About = cmp.Or(p.About, tags.Get(library.Tag))
	}
	name, options, _ := strings.Cut(tags.Get("json"), ",")
	p.Name, p.About = cmp.Or(name, field.Key), cmp.Or(p.About, field.Doc)
	// A type that admits null does not make a parameter optional; a default does.
	p.Optional = field.Optional || strings.Contains(options, "omit") || p.Fallback != ""
	value := field.Value.Resolve()
	declares := func(l Library) bool { return l.Declarer != "" && value.Is(sketch.Call, l.Declarer) }
	switch {
	case slices.ContainsFunc(r.Libraries, declares):
		if constant(value.Item(0)) != "" {
			Default(&p, value.Item(0))
		}
		r.keywords(&p, value)
	case value != nil:
		Default(&p, value)
	}
	return p
}
