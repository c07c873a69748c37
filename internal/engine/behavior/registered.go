package behavior

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/behavior/sketch"
)

// registrars are the functions and decorators of the MCP SDKs that define a capability.
var registrars = map[string]Kind{
	"tool": Tool, "registerTool": Tool, "addTool": Tool, "add_tool": Tool, "AddTool": Tool, "NewTool": Tool, "NewToolWithRawSchema": Tool,
	"prompt": Prompt, "registerPrompt": Prompt, "addPrompt": Prompt, "add_prompt": Prompt, "AddPrompt": Prompt, "NewPrompt": Prompt,
}

var (
	schemaKeys   = []string{"inputSchema", "input_schema", "argsSchema", "args_schema", "parameters", "arguments"}
	protocolName = regexp.MustCompile(`^[\pL\d_][\pL\d_./:-]*$`)
)

// registered returns the tools and prompts that a file defines for a protocol.
func registered(file *sketch.File) []*Capability {
	var found []*Capability
	file.Root.Walk(func(e *sketch.Expr) bool {
		c := cmp.Or(decorated(e), registration(e), definition(e))
		if c == nil || !protocolName.MatchString(c.Name) {
			return true
		}
		c.line, c.Symbol = e.Line, cmp.Or(c.Symbol, file.At(e.Line).Symbol(), c.Name)
		if i := slices.IndexFunc(found, func(other *Capability) bool { return other.Name == c.Name && other.Kind == c.Kind }); i >= 0 {
			found[i].merge(c)
		} else {
			found = append(found, c)
		}
		return true
	})
	return found
}

// decorated reads a Python function under @server.tool or @server.prompt.
func decorated(e *sketch.Expr) *Capability {
	if !e.Is(sketch.Function) || e.Of == nil {
		return nil
	}
	for _, decorator := range e.Of.Items {
		if kind := registrars[decorator.Text]; kind != "" {
			c := &Capability{Kind: kind, Name: decorator.Item(0).String()}
			c.configure(decorator)
			c.handle(e, true)
			return c
		}
	}
	return nil
}

// registration reads a call such as server.tool(name, description, schema, handler),
// whose arguments differ from one SDK and version to the next.
func registration(e *sketch.Expr) *Capability {
	c := &Capability{Kind: registrars[e.Text]}
	if !e.Is(sketch.Call) || c.Kind == "" {
		return nil
	}
	c.configure(e)
	var handler *sketch.Expr
	for i := range e.Items {
		switch argument := e.Item(i); {
		case argument.Is(sketch.Text) && i == 0:
			c.Name = argument.Text
		case argument.Is(sketch.Text) && strings.HasPrefix(strings.TrimSpace(argument.Text), "{"):
			c.params = schemaOf(argument, 0).fields
		case argument.Is(sketch.Text):
			c.about = argument.Expanded().Text
		case argument.Is(sketch.Function):
			handler = argument
		case argument.Is(sketch.Call, "NewTool", "NewToolWithRawSchema", "NewPrompt"):
			c.Name = argument.Item(0).String()
		case argument.Is(sketch.Call) && strings.HasPrefix(argument.Text, "With"):
			c.option(argument)
		case isSettings(argument):
			c.configure(argument)
		case i > 0 && len(c.params) == 0:
			c.params = schemaOf(argument, 0).fields
		}
	}
	// Other libraries have a prompt() and a tool() too, but give them no handler.
	if bare := e.Text == "tool" || e.Text == "prompt"; bare && (e.Of == nil && c.about == "" || handler == nil && len(c.params) == 0 && len(e.Items) < 3) {
		return nil
	}
	c.handle(handler, strings.HasPrefix(e.Text, "add_"))
	if c.about == "" && len(c.params) == 0 && handler == nil {
		return nil
	}
	return c
}

// isSettings tells {description, inputSchema} from a schema that has a field of such a name.
func isSettings(e *sketch.Expr) bool {
	return e.Is(sketch.Object) && (e.Text != "" && e.Text != "dict" || e.Get("inputSchema", "argsSchema") != nil ||
		e.Raw("description", "title", "name") != nil && !e.Get("description", "title", "name").Is(sketch.Call) ||
		e.Get("readOnlyHint", "idempotentHint", "destructiveHint") != nil)
}

// definition reads a value such as {name, description, inputSchema} or Tool(name=...).
func definition(e *sketch.Expr) *Capability {
	if e.Raw("name") == nil {
		return nil
	}
	c, described := &Capability{}, e.Raw("description") != nil
	switch {
	case e.Raw("inputSchema", "input_schema") != nil, described && e.Get("parameters").Get("properties") != nil,
		described && e.Text == "Tool" && strings.Contains(e.Source, "mcp."):
		c.Kind = Tool
	case described && e.Get("arguments").Item(0).Raw("required") != nil && e.Raw("action", "handler", "options", "run") == nil:
		c.Kind = Prompt
	default:
		return nil
	}
	c.configure(e)
	return c
}

// configure reads the settings that an object or a call's keywords hold.
func (c *Capability) configure(settings *sketch.Expr) {
	c.Name = cmp.Or(c.Name, settings.Get("name").String())
	if about := settings.Get("description", "title"); about.Is(sketch.Text) {
		c.about = about.Expanded().Text
	}
	if schema := settings.Raw(schemaKeys...); schema != nil {
		c.params = schemaOf(schema, 0).fields
	}
	for _, hint := range []string{"readOnlyHint", "idempotentHint"} {
		if cmp.Or(settings.Get("annotations"), settings).Get(hint).Is(sketch.Literal, "true") {
			c.hints = append(c.hints, hint)
		}
	}
	if handler := settings.Get("handler", "execute"); handler.Is(sketch.Function) {
		c.handle(handler, false)
	}
}

// option reads one of mcp-go's options, such as WithString("city", Required()).
func (c *Capability) option(e *sketch.Expr) {
	kind := strings.ToLower(strings.TrimPrefix(e.Text, "With"))
	if strings.HasSuffix(kind, "description") {
		c.about = e.Item(0).String()
		return
	}
	if typeNames[kind] == "" && kind != "argument" || len(e.Items) == 0 {
		return
	}
	p := param{name: e.Item(0).String(), kind: cmp.Or(typeNames[kind], "string"), optional: true}
	for _, rule := range e.Items[1:] {
		if rule.Is(sketch.Call, "Enum") {
			p.choices = constants(rule)
		} else {
			p.constrain(rule.Text, rule.Item(0))
		}
	}
	c.params = append(c.params, p)
}

// handle reads the function that serves the capability. With own set, the
// function's name and parameters are the capability's.
func (c *Capability) handle(handler *sketch.Expr, own bool) {
	if handler == nil {
		return
	}
	c.Symbol, c.about, c.refusals = handler.Text, cmp.Or(c.about, summary(handler.Doc)), refusals(handler)
	if own {
		c.Name, c.params = cmp.Or(c.Name, handler.Text), signature(handler)
	} else if last := len(handler.Fields) - 1; len(c.params) == 0 && last == 2 {
		// The Go SDK infers the schema from the handler's third parameter.
		c.params = schemaOf(handler.Fields[last].Type, 0).fields
	}
	if c.Kind == Tool {
		c.replies = replies(handler)
	} else if text := longestText(handler, 2); text != nil {
		c.fillsOwn = true
		c.setText(text)
	}
}
