package behavior

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"assay/internal/engine/behavior/sketch"
)

// param is a parameter, or a part of one. Values are spelled as in JSON.
type param struct {
	name, about string
	// kind is a JSON Schema type, or "" if unknown.
	kind     string
	optional bool
	fallback string
	choices  []string
	// low and high bound a number, or the length of a string or an array.
	low, high *bound
	format    string
	pattern   string
	fields    []param
	element   *param
	// marker is how a prompt's text writes it, such as {{name}}.
	marker string
}

type bound struct {
	value     float64
	exclusive bool
}

var typeNames = map[string]string{
	"string": "string", "str": "string", "number": "number", "float": "number", "float64": "number", "float32": "number",
	"integer": "integer", "int": "integer", "int32": "integer", "int64": "integer", "uint": "integer", "boolean": "boolean", "bool": "boolean",
	"array": "array", "list": "array", "sequence": "array", "set": "array", "tuple": "array",
	"object": "object", "dict": "object", "record": "object", "mapping": "object", "strictobject": "object", "looseobject": "object",
}

// maxNesting ends a schema that refers to itself.
const maxNesting = 4

// schemaOf reads a zod schema, a JSON Schema, a list of MCP prompt arguments or a type.
func schemaOf(e *sketch.Expr, depth int) (p param) {
	if e = e.Resolve(); e == nil || depth > maxNesting {
		return p
	}
	switch e.Kind {
	case sketch.Text:
		var decoded map[string]any
		if json.Unmarshal([]byte(e.Text), &decoded) == nil {
			return schemaOf(fromJSON(decoded), depth)
		}
		p.kind, p.choices = "string", []string{constant(e)}
	case sketch.Literal:
		if p.optional = e.Text == "null"; !p.optional {
			p.choices = []string{e.Text}
		}
	case sketch.Name:
		if p.kind = typeNames[strings.ToLower(e.Text)]; e.Text == "shape" {
			return schemaOf(e.Of, depth+1)
		}
	case sketch.Call:
		return built(e, depth, 0)
	case sketch.Record:
		return recordSchema(e, depth)
	case sketch.List:
		for i := range e.Items {
			if argument := e.Item(i); argument.Get("name").String() != "" {
				p.fields = append(p.fields, param{
					name: argument.Get("name").String(), about: argument.Get("description").String(), kind: "string",
					optional: !argument.Get("required").Is(sketch.Literal, "true"),
				})
			}
		}
	case sketch.Object:
		if e.Get("type").Is(sketch.Text) || e.Get("properties").Is(sketch.Object) || e.Get("enum").Is(sketch.List) || e.Get("description").Is(sketch.Text) {
			return jsonSchema(e, depth)
		}
		p.kind, p.fields = "object", properties(e, depth)
	}
	return p
}

func properties(object *sketch.Expr, depth int) (fields []param) {
	if !object.Is(sketch.Object) {
		return nil
	}
	for _, field := range object.Fields {
		p := schemaOf(field.Value, depth+1)
		if p.name, p.about = field.Key, cmp.Or(p.about, field.Doc); field.Key == "..." {
			fields = append(fields, p.fields...)
		} else {
			fields = append(fields, p)
		}
	}
	return fields
}

func jsonSchema(e *sketch.Expr, depth int) param {
	p := param{kind: typeNames[e.Get("type").String()], choices: constants(e.Get("enum")), fields: properties(e.Get("properties"), depth)}
	for _, field := range e.Fields {
		if field.Key != "required" && field.Key != "Required" {
			p.constrain(field.Key, field.Value.Resolve())
		}
	}
	required := constants(e.Get("required"))
	for i := range p.fields {
		p.fields[i].optional = !slices.Contains(required, quoteJSON(p.fields[i].name))
	}
	if items := e.Get("items"); items != nil {
		p.element = new(schemaOf(items, depth+1))
	}
	return p
}

// built reads a chain such as z.string().min(1), or a type such as Optional[int].
func built(e *sketch.Expr, depth, links int) (p param) {
	if of := e.Of.Resolve(); of.Is(sketch.Call) && links < 20 && (of.Text != "require" || len(of.Items) != 1) {
		p = built(of, depth, links+1)
		switch e.Text {
		case "extend", "merge":
			p.fields = append(p.fields, schemaOf(e.Item(0), depth+1).fields...)
		case "array":
			return param{kind: "array", element: &p}
		case "partial":
			for i := range p.fields {
				p.fields[i].optional = true
			}
		case "pick", "omit":
			p.fields = slices.DeleteFunc(p.fields, func(f param) bool { return (e.Item(0).Raw(f.name) == nil) == (e.Text == "pick") })
		}
		p.constrain(e.Text, e.Item(0))
		return p
	}
	switch name := strings.ToLower(e.Text); name {
	case "zodtojsonschema", "tojsonschema", "optional", "annotated":
		p = schemaOf(e.Item(0), depth+1)
		for i := 1; i < len(e.Items) && name == "annotated"; i++ {
			p.about = cmp.Or(e.Item(i).String(), p.about)
			p.keywords(e.Item(i))
		}
		p.optional = p.optional || name == "optional"
	case "model_json_schema", "schema":
		return schemaOf(e.Of, depth+1)
	case "enum", "literal", "nativeenum":
		if p.choices = constants(e); e.Item(0).Is(sketch.List) || e.Item(0).Is(sketch.Record) {
			p.choices = constants(e.Item(0))
		}
	case "union":
		return union(e, depth)
	case "email", "url", "uuid":
		p.kind, p.format = "string", name
	default:
		if p.kind = typeNames[name]; p.kind == "array" {
			p.element = new(schemaOf(e.Item(0), depth+1))
		} else if p.kind == "object" {
			p.fields = properties(e.Item(0), depth)
		}
	}
	return p
}

// union keeps the choices of a union of literals, and otherwise its first member.
func union(e *sketch.Expr, depth int) (p param) {
	if e.Item(0).Is(sketch.List) {
		e = e.Item(0)
	}
	optional, first := false, true
	for i, item := range e.Items {
		nested := depth + 1
		if item.Is(sketch.Call, "Union") {
			nested = depth // a | b | c is a tree, which cannot loop.
		}
		member := schemaOf(e.Item(i), nested)
		switch optional = optional || member.optional; {
		case e.Item(i).Is(sketch.Literal, "null"):
		case first:
			p, first = member, false
		case len(p.choices) > 0 && len(member.choices) > 0:
			p.choices = append(p.choices, member.choices...)
		default:
			p = param{}
		}
	}
	p.optional = optional
	return p
}

func recordSchema(e *sketch.Expr, depth int) param {
	p := param{kind: "object"}
	for i := 0; e.Of != nil && i < len(e.Of.Items); i++ {
		if strings.HasSuffix(e.Of.Items[i].Text, "Enum") {
			return param{choices: constants(e)}
		}
		p.fields = append(p.fields, schemaOf(e.Of.Item(i), depth+1).fields...)
	}
	for _, field := range e.Fields {
		if member := declared(field, depth+1); field.Key == "..." {
			p.fields = append(p.fields, member.fields...)
		} else if field.Type != nil && member.name != "-" {
			p.fields = append(p.fields, member)
		}
	}
	return p
}

// declared reads a parameter or a member: its type, its default and its Go tags.
func declared(field sketch.Field, depth int) param {
	p := schemaOf(field.Type, depth)
	name, options, _ := strings.Cut(reflect.StructTag(field.Tag).Get("json"), ",")
	p.name, p.about = cmp.Or(name, field.Key), cmp.Or(p.about, reflect.StructTag(field.Tag).Get("jsonschema"), field.Doc)
	// A type that admits null does not make a parameter optional; a default does.
	p.optional = field.Optional || strings.Contains(options, "omit") || p.fallback != ""
	switch value := field.Value.Resolve(); {
	case value.Is(sketch.Call, "Field"):
		if constant(value.Item(0)) != "" {
			p.constrain("default", value.Item(0))
		}
		p.keywords(value)
	case value != nil:
		p.constrain("default", value)
	}
	return p
}
