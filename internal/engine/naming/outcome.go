package naming

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// maxLiteral is the longest value that a name quotes.
const maxLiteral = 32

// outcome describes the check that says most about a case.
func (n *Namer) outcome(c *plan.Case) string {
	i := max(slices.IndexFunc(c.Checks, oracle.Telling), 0)
	// What went to a writer says more than the count that the call returned.
	if last := c.Checks[len(c.Checks)-1]; last.Step > c.Plan.Focus && last.Want.Kind == plan.String && last.Want.Text != "" &&
		n.unit.Callables[c.Plan.Steps[last.Step].Call].Receiver.Sink {
		if _, failed := plan.ReturnedError(c.Checks[i].Want); !failed {
			i = len(c.Checks) - 1
		}
	}
	check := c.Checks[i]
	switch check.Kind {
	case plan.Throws:
		if check.Want.Kind == plan.Error {
			return n.throws + " " + errorName(check.Want)
		}
		return n.throws + " " + n.describe(check.Want)
	case plan.Changes:
		return "changes " + check.Name
	case plan.Called:
		names := strings.Split(check.Name, ".")
		fake := strings.Join(names[max(len(names)-2, 0):], ".")
		if len(check.Calls) == 0 {
			return "does not call " + fake
		}
		return "calls " + fake + []string{"", "", " twice", " repeatedly"}[min(len(check.Calls), 3)]
	case plan.Leaves:
		if check.Want.Kind == plan.Null {
			return "removes " + check.Name
		}
		return "writes " + check.Name
	case plan.Prints:
		return "prints " + n.describe(plan.Str(strings.TrimSpace(check.Want.Text)))
	}
	if check.Step != c.Plan.Focus {
		return n.aftermath(c.Plan, check)
	}
	if err, ok := plan.ReturnedError(check.Want); ok {
		return "returns " + errorName(err)
	}
	want := check.Want
	callable := n.unit.Callables[c.Plan.Steps[check.Step].Call]
	if want.Kind == plan.Tuple && callable.Fallible == 2 && len(want.Items) == 2 {
		want = want.Items[0]
	}
	if n.unit.Named != nil {
		want = n.unit.Named(want, callable.Result)
	}
	switch {
	case want.Kind == plan.Ref && n.unit.Named != nil:
		return returns + " " + n.literal(want)
	case want.Kind == plan.Yields:
		return "yields " + english.Count(len(want.Items), "item")
	case oracle.Nothing(want) && (callable.Void || callable.Fallible == 1):
		return "succeeds"
	}
	return returns + " " + n.describe(want)
}

// aftermath describes a check on a step that reads the state after the focus.
func (n *Namer) aftermath(p plan.Plan, check plan.Check) string {
	step, want := p.Steps[check.Step], n.describe(check.Want)
	reader := n.unit.Callables[step.Call]
	switch {
	case reader.Name == plan.Invoke:
		return "returns a function that gives " + want
	case reader.Receiver != nil && reader.Receiver.Sink && check.Want.Kind != plan.Int:
		return "writes " + want
	case step.Receiver != nil && step.Receiver.Index() == p.Focus:
		return fmt.Sprintf("gives %s %s", strings.Trim(reader.Name, "_"), want)
	}
	return fmt.Sprintf("leaves %s at %s", strings.Trim(reader.Name, "_"), want)
}

func errorName(err plan.Value) string {
	code, _ := plan.Lookup(err.Fields, "code")
	if code.Kind == plan.String && len(code.Text) <= maxLiteral && !strings.ContainsAny(code.Text, " \n\r") {
		return code.Text
	}
	name := typeName(err.Name)
	if name == "" || name[0] >= 'a' && name[0] <= 'z' {
		return "an error"
	}
	return name
}

// typeName returns a type's own name, without module or type arguments.
func typeName(name string) string {
	name, _, _ = strings.Cut(name, "[")
	name = plan.ShortName(name)
	return name[strings.LastIndexAny(name, "./*")+1:]
}

// short returns a value's literal, if that is fit for a name.
func (n *Namer) short(v plan.Value, limit int) (string, bool) {
	if v.Has(plan.Opaque, plan.Object, plan.Yields, plan.Func, plan.Stub, plan.Path, plan.Var, plan.Throw, plan.Echo) || v.Any(func(part plan.Value) bool { return part.Counts }) {
		return "", false
	}
	v.OffType = false
	text := n.literal(v)
	return text, text != "" && len([]rune(text)) <= limit && !strings.ContainsAny(text, "\n\r") && !strings.Contains(v.Text, plan.TempFolder)
}

// describe returns a value's literal, or failing that a few words about it.
func (n *Namer) describe(v plan.Value) string {
	if text, ok := n.short(v, maxLiteral); ok {
		return text
	}
	switch v.Kind {
	case plan.String:
		if strings.Contains(v.Text, plan.TempFolder) {
			return "a path"
		}
		if lines := strings.Count(strings.TrimRight(v.Text, "\n"), "\n") + 1; lines > 1 {
			return english.Count(lines, "line")
		}
		chars := []rune(v.Text)
		if text, ok := n.short(plan.Str(string(chars[:min(len(chars), maxLiteral-10)])+"..."), maxLiteral); ok {
			return text
		}
		return "text"
	case plan.Time:
		return strings.TrimSuffix(v.Text, "T00:00:00Z")
	case plan.Bytes:
		return english.Count(len(v.Data()), "byte")
	case plan.List, plan.Set, plan.Yields, plan.Tuple:
		return english.Count(len(v.Items), "item")
	case plan.Map:
		return english.Count(len(v.Items)/2, "key")
	case plan.Int, plan.Float:
		return v.Text[:min(len(v.Text), 12)] + "..."
	case plan.Object:
		if v.Text != "" && len(v.Text) <= maxLiteral && !strings.ContainsAny(v.Text, "\n\r\uE000") {
			return v.Text
		}
	}
	if name := typeName(v.Name); name != "" && name[0] >= 'A' && name[0] <= 'Z' {
		if strings.ContainsAny(name[:1], "AEIO") {
			return "an " + name
		}
		return "a " + name
	}
	for _, f := range v.Fields {
		if text, ok := n.short(f.Value, maxLiteral/2); ok {
			return f.Name + " " + text
		}
	}
	return "an object"
}
