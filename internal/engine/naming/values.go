package naming

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// maxLiteral is the longest value that a name quotes.
const maxLiteral = 32

// pointerTo matches the way in which a language may take a plain value's address or give it a type, which a name can do without.
var pointerTo = regexp.MustCompile(`^(?:new|ptr|pointerTo|\[\]byte|u?int\d*|float\d+)\((.+)\)$`)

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
	if v.Kind == plan.Time {
		text := strings.TrimSuffix(v.Text, "T00:00:00Z")
		return text, len(text) <= limit
	}
	v.OffType = false
	text := pointerTo.ReplaceAllString(pointerTo.ReplaceAllString(n.literal(v), "$1"), "$1")
	if strings.Contains(text, "]any{") && v.Kind != plan.String {
		// Each item would need its type spelled out.
		return "", false
	}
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
		start := string(chars[:min(len(chars), maxLiteral-6)])
		if cut := strings.LastIndex(start, " "); cut > 0 {
			start = start[:cut]
		}
		if text, ok := n.short(plan.Str(start+"..."), maxLiteral); ok {
			return text
		}
		return "text"
	case plan.Time:
		return strings.TrimSuffix(v.Text, "T00:00:00Z")
	case plan.Bytes:
		return english.Count(len(v.Data()), "byte")
	case plan.List, plan.Set, plan.Yields, plan.Tuple:
		if v.Kind == plan.Tuple && len(v.Items) == 2 && v.Items[0].Kind == plan.Int {
			// It is a status and its body.
			return v.Items[0].Text + " with " + kindOf(v.Items[1], n.describe(v.Items[1]))
		}
		if len(v.Items) == 0 {
			return "nothing"
		}
		return english.Count(len(v.Items), "item")
	case plan.Map:
		return english.Count(len(v.Items)/2, "key")
	case plan.Int, plan.Float:
		return v.Text[:min(len(v.Text), 12)] + "..."
	case plan.Object:
		if v.Text != "" && len(v.Text) <= maxLiteral && !strings.ContainsAny(v.Text, "\n\r\uE000") {
			if strings.Contains(v.Text, " ") && !strings.ContainsAny(v.Text, "<(") {
				return n.literal(plan.Str(v.Text))
			}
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

// resizing words what a call adds to a list or takes from it, as `adds "a" to`. It returns "" for any other change.
func (n *Namer) resizing(before, after plan.Value) string {
	lacking := func(all, others []plan.Value) []plan.Value {
		all = slices.Clone(all)
		for _, other := range others {
			if at := slices.IndexFunc(all, func(v plan.Value) bool { return inputs.Same(v, other) }); at >= 0 {
				all = slices.Delete(all, at, at+1)
			}
		}
		return all
	}
	words := func(items []plan.Value) string {
		if len(items) > 1 {
			return english.Count(len(items), "item")
		}
		if text, isShort := n.short(items[0], maxArguments); isShort {
			return text
		}
		return "an item"
	}
	added, removed := lacking(after.Items, before.Items), lacking(before.Items, after.Items)
	switch {
	case after.Kind != plan.List && after.Kind != plan.Set, len(after.Items) == 0:
		return ""
	case len(added) > 0 && len(removed) == 0:
		return "adds " + words(added) + " to"
	case len(removed) > 0 && len(added) == 0:
		return "removes " + words(removed) + " from"
	}
	return ""
}
