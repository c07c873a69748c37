// Package mcp knows how the SDKs of the Model Context Protocol define tools and
// prompts. Agent libraries define their tools in the same shapes.
package mcp

import (
	"cmp"
	"strings"

	"assay/internal/engine/behavior/schema"
	"assay/internal/engine/behavior/sketch"
)

// The kinds of definition.
const (
	Tool   = "tool"
	Prompt = "prompt"
)

// Definition is a tool or a prompt, as one expression gives it.
type Definition struct {
	Kind, Name, About string
	Params            []schema.Param
	// Hints are the annotations that are true of it.
	Hints   []string
	Handler *sketch.Expr
	// FromSignature says that the handler's name and parameters are its own.
	FromSignature bool

	schemas schema.Reader
}

// Library has the options of mcp-go, and the tag that the Go SDK reads.
var Library = schema.Library{
	Rules: map[string]schema.Rule{
		"argumentdescription": schema.Describe, "requiredargument": schema.Required, "min": schema.AtLeast, "max": schema.AtMost,
		"defaultstring": schema.Default, "defaultnumber": schema.Default, "defaultbool": schema.Default,
	},
	Tag: "jsonschema",
}

// registrars are the functions and decorators of the MCP SDKs that define a capability.
var registrars = map[string]string{
	"tool": Tool, "registerTool": Tool, "addTool": Tool, "add_tool": Tool, "AddTool": Tool, "NewTool": Tool, "NewToolWithRawSchema": Tool,
	"prompt": Prompt, "registerPrompt": Prompt, "addPrompt": Prompt, "add_prompt": Prompt, "AddPrompt": Prompt, "NewPrompt": Prompt,
}

var schemaKeys = []string{"inputSchema", "input_schema", "argsSchema", "args_schema", "parameters", "arguments"}

// Read returns what an expression defines, or nil.
func Read(schemas schema.Reader, e *sketch.Expr) *Definition {
	return cmp.Or(decorated(schemas, e), registration(schemas, e), definition(schemas, e))
}

// IsErrorResult reports whether an expression is a tool's result that is marked as an error.
func IsErrorResult(e *sketch.Expr) bool {
	return e.Get("isError", "is_error").Is(sketch.Literal, "true")
}

// IsSupplied reports whether the SDK, and not the client, gives a handler its parameter of a type.
func IsSupplied(t *sketch.Expr) bool {
	return t.Is(sketch.Name, "Context") || t.Is(sketch.Call, "Context")
}

// decorated reads a Python function under @server.tool or @server.prompt.
func decorated(schemas schema.Reader, e *sketch.Expr) *Definition {
	if !e.Is(sketch.Function) || e.Of == nil {
		return nil
	}
	for _, decorator := range e.Of.Items {
		if kind := registrars[decorator.Text]; kind != "" {
			d := &Definition{Kind: kind, Name: decorator.Item(0).String(), schemas: schemas}
			d.configure(decorator)
			d.handle(e, true)
			return d
		}
	}
	return nil
}

// registration reads a call such as server.tool(name, description, schema, handler),
// whose arguments differ from one SDK and version to the next.
func registration(schemas schema.Reader, e *sketch.Expr) *Definition {
	if !e.Is(sketch.Call) || registrars[e.Text] == "" {
		return nil
	}
	d := &Definition{Kind: registrars[e.Text], schemas: schemas}
	d.configure(e)
	var handler *sketch.Expr
	for i := range e.Items {
		switch argument := e.Item(i); {
		case argument.Is(sketch.Text) && i == 0:
			d.Name = argument.Text
		case argument.Is(sketch.Text) && strings.HasPrefix(strings.TrimSpace(argument.Text), "{"):
			d.Params = d.schemas.Read(argument).Fields
		case argument.Is(sketch.Text):
			d.About = argument.Expanded().Text
		case argument.Is(sketch.Function):
			handler = argument
		case argument.Is(sketch.Call, "NewTool", "NewToolWithRawSchema", "NewPrompt"):
			d.Name = argument.Item(0).String()
		case argument.Is(sketch.Call) && strings.HasPrefix(argument.Text, "With"):
			d.option(argument)
		case isSettings(argument):
			d.configure(argument)
		case i > 0 && len(d.Params) == 0:
			d.Params = d.schemas.Read(argument).Fields
		}
	}
	// Other libraries have a prompt() and a tool() too, but give them no handler.
	if bare := e.Text == "tool" || e.Text == "prompt"; bare && (e.Of == nil && !d.isDescribed() || handler == nil && len(d.Params) == 0 && len(e.Items) < 3) {
		return nil
	}
	d.handle(handler, strings.HasPrefix(e.Text, "add_"))
	if !d.isDescribed() && len(d.Params) == 0 && handler == nil {
		return nil
	}
	return d
}

// isSettings tells {description, inputSchema} from a schema that has a field of such a name.
func isSettings(e *sketch.Expr) bool {
	return e.Is(sketch.Object) && (e.Text != "" && e.Text != "dict" || e.Get("inputSchema", "argsSchema") != nil ||
		e.Raw("description", "title", "name") != nil && !e.Get("description", "title", "name").Is(sketch.Call) ||
		e.Get("readOnlyHint", "idempotentHint", "destructiveHint") != nil)
}

// definition reads a value such as {name, description, inputSchema} or Tool(name=...).
func definition(schemas schema.Reader, e *sketch.Expr) *Definition {
	if e.Raw("name") == nil {
		return nil
	}
	d, described := &Definition{schemas: schemas}, e.Raw("description") != nil
	switch {
	case e.Raw("inputSchema", "input_schema") != nil, described && e.Get("parameters").Get("properties") != nil,
		described && e.Text == "Tool" && strings.Contains(e.Source, "mcp."):
		d.Kind = Tool
	case described && e.Get("arguments").Item(0).Raw("required") != nil && e.Raw("action", "handler", "options", "run") == nil:
		d.Kind = Prompt
	default:
		return nil
	}
	d.configure(e)
	return d
}

// configure reads the settings that an object or a call's keywords hold.
func (d *Definition) configure(settings *sketch.Expr) {
	d.Name = cmp.Or(d.Name, settings.Get("name").String())
	if about := settings.Get("description", "title"); about.Is(sketch.Text) {
		d.About = about.Expanded().Text
	}
	if given := settings.Raw(schemaKeys...); given != nil {
		d.Params = d.schemas.Read(given).Fields
	}
	for _, hint := range []string{"readOnlyHint", "idempotentHint"} {
		if cmp.Or(settings.Get("annotations"), settings).Get(hint).Is(sketch.Literal, "true") {
			d.Hints = append(d.Hints, hint)
		}
	}
	if handler := settings.Get("handler", "execute"); handler.Is(sketch.Function) {
		d.handle(handler, false)
	}
}

// option reads one of mcp-go's options, such as WithString("city", Required()).
func (d *Definition) option(e *sketch.Expr) {
	kind := strings.ToLower(strings.TrimPrefix(e.Text, "With"))
	if strings.HasSuffix(kind, "description") {
		d.About = e.Item(0).String()
		return
	}
	if schema.KindOf(kind) == "" && kind != "argument" || len(e.Items) == 0 {
		return
	}
	p := schema.Param{Name: e.Item(0).String(), Kind: cmp.Or(schema.KindOf(kind), "string"), Optional: true}
	for _, rule := range e.Items[1:] {
		if rule.Is(sketch.Call, "Enum") {
			p.Choices = schema.Constants(rule)
		} else {
			d.schemas.Constrain(&p, rule.Text, rule.Item(0))
		}
	}
	d.Params = append(d.Params, p)
}

// handle notes the function that serves it, if there is one.
func (d *Definition) handle(handler *sketch.Expr, fromSignature bool) {
	if handler == nil {
		return
	}
	d.Handler, d.FromSignature = handler, fromSignature
	// The Go SDK infers the schema from the handler's third parameter.
	if len(d.Params) == 0 && len(handler.Fields) == 3 {
		d.Params = d.schemas.Read(handler.Fields[2].Type).Fields
	}
}

// isDescribed reports whether its settings or its handler's doc comment say what it does.
func (d *Definition) isDescribed() bool {
	return d.About != "" || d.Handler != nil && d.Handler.Doc != ""
}
