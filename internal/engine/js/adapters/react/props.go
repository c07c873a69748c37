package react

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// propsOf returns the type of a component's props, less those that no user would see.
func propsOf(site *doors.Site, t doors.Target, entry *catalog.Entry) *plan.Type {
	props := &plan.Type{Kind: plan.Record}
	if len(t.Callable.Params) > 0 {
		options := catalog.Alternatives(t.Callable.Params[0].Type)
		if at := slices.IndexFunc(options, func(option *plan.Type) bool { return option.Kind == plan.Record || option.Kind == plan.Stub }); at >= 0 {
			props.Fields = slices.Clone(options[at].Fields)
		}
	}
	props.Fields = slices.DeleteFunc(props.Fields, func(f plan.Param) bool {
		return f.Optional && slices.Contains([]string{"className", "style", "ref", "key", "asChild"}, f.Name)
	})
	for i, field := range props.Fields {
		props.Fields[i].Type = withPlainColumns(field.Type)
		if takesElement(site, field.Name) {
			props.Fields[i].Type = elementType(site, strings.ToUpper(field.Name[:1])+strings.TrimSuffix(field.Name[1:], "Button"), "button")
		} else if field.Name == "icon" && iconNode.MatchString(site.File.Text) {
			props.Fields[i].Type = elementType(site, "Icon", "i")
		}
	}
	if entry.HasMatchers && strings.Contains(t.Body.Node.Field("parameters").Text(), "className") && catalog.FieldType(props, "className") == nil {
		props.Fields = append(props.Fields, plan.Param{Name: "className", Type: &plan.Type{Kind: plan.Literal, Value: new(plan.Str(ownClass))}, Optional: true})
	}
	rest := restProps.FindStringSubmatch(t.Body.Node.Text())
	if rest == nil {
		return props
	}
	// What it hands on to an element has children too, though its own code does not name them.
	place, children := places[rest[1]], plan.Param{Name: "children", Type: &plan.Type{Kind: plan.String}, Optional: true}
	entry.Parents, entry.Role = strings.Fields(place.parents), place.role
	if place.children != "" {
		children.Type = elementType(site, "Hello there", strings.Fields(place.children)...)
		props.Fields = slices.DeleteFunc(props.Fields, func(f plan.Param) bool { return f.Name == children.Name })
	}
	if catalog.FieldType(props, children.Name) == nil && !slices.Contains(childless, strings.ToLower(rest[1])) {
		props.Fields = append(props.Fields, children)
	}
	return props
}

// withPlainColumns returns the type of a table's columns in which the name of a field needs no cast, as a test's rows have that field.
func withPlainColumns(t *plan.Type) *plan.Type {
	if t == nil || t.Kind != plan.List || t.Elem == nil || t.Elem.Kind != plan.Record {
		return t
	}
	list, column := *t, *t.Elem
	list.Elem, column.Fields = &column, slices.Clone(column.Fields)
	for i, field := range column.Fields {
		if plan.NamesField(field.Name) && field.Type.Kind == plan.String {
			column.Fields[i].Type = &plan.Type{Kind: plan.String}
		}
	}
	return &list
}

// ownClass is the one that a test gives a component which adds to an element's classes. The worker looks for it.
// A linter of utility classes knows it too.
const ownClass = "italic"

// places says where the elements may stand that are not valid everywhere, what they must hold, and what role a test knows them by.
var places = map[string]struct{ parents, children, role string }{
	"table":   {"", "tbody tr td", "table"},
	"caption": {"table", "", "caption"},
	"thead":   {"table", "tr th", "rowgroup"},
	"tbody":   {"table", "tr td", "rowgroup"},
	"tfoot":   {"table", "tr td", "rowgroup"},
	"tr":      {"table tbody", "td", "row"},
	"th":      {"table thead tr", "", ""},
	"td":      {"table tbody tr", "", "cell"},
	"ul":      {"", "li", "list"},
	"ol":      {"", "li", "list"},
	"li":      {"ul", "", "listitem"},
	"nav":     {"", "", "navigation"},
	// It hands its props to its one child.
	"Slot": {"", "button", ""},
}

var (
	restProps = regexp.MustCompile(`(?s)<(?:\w+\.)?(\w+)\s[^<]*?\{\.\.\.(?:props|rest)\}(?:\s*ref=\{\w+\})?\s*/>`)
	iconNode  = regexp.MustCompile(`\bicon\??:\s*(React\.)?ReactNode\b`)
	childless = []string{"input", "img", "hr", "br", "textarea", "separator"}
)

func takesElement(site *doors.Site, prop string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(prop) + `\??:\s*(React\.)?(ReactElement|JSX\.Element)\b`).MatchString(site.File.Text)
}

// elementType describes a prop that must be an element: some tags, each inside the one before, around a text.
func elementType(site *doors.Site, text string, tags ...string) *plan.Type {
	only := func(v plan.Value) *plan.Type { return &plan.Type{Kind: plan.Literal, Value: &v} }
	if len(tags) == 0 {
		return only(plan.Str(text))
	}
	t := &plan.Type{Kind: plan.Instance, Name: "element " + strings.Join(tags, " ") + " " + text}
	maker := &plan.Callable{ID: t.Name, Name: "createElement", Form: plan.Function, Result: t, Params: []plan.Param{
		{Name: "tag", Type: only(plan.Str(tags[0]))},
		{Name: "attributes", Type: only(plan.Value{Kind: plan.Null})},
		{Name: "content", Type: elementType(site, text, tags[1:]...)},
	}}
	maker.Detail = catalog.Call{Binding: doors.Export("react", "createElement"), IsElement: true}
	site.Catalog.Callables[maker.ID], t.Makers = maker, []*plan.Callable{maker}
	return t
}
