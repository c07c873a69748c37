package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
)

// hasMarkup reports whether the test file may hold JSX. Nothing may compile that in a plain file whose source has none.
func (t *test) hasMarkup() bool {
	entry := catalog.CallOf(t.Catalog.Callables[t.Plan.Steps[t.Plan.Focus].Call]).Entry
	isPlain := !strings.HasSuffix(t.existing.Path, "x") && entry != nil && !entry.HasMarkup
	return t.outline || !strings.HasSuffix(t.existing.Path, "ts") && !isPlain
}

// element writes an element with some props. It has inner for its child, unless that is empty.
func (t *test) element(entry *catalog.Entry, tag string, props []layout.Doc, inner layout.Doc) layout.Doc {
	if runtime, isNeeded := entry.Uses["runtime"]; isNeeded {
		t.Reach(runtime)
	}
	return layout.Element(tag, props, inner)
}

// component writes the element for a view's props.
func (t *test) component(c *plan.Callable, props plan.Value) layout.Doc {
	if made := catalog.CallOf(c); !t.hasMarkup() {
		return call(t.Reach(made.Entry.Uses["element"]), layout.Text(t.Reach(made.Binding)), t.Input(props, props.Type))
	}
	var attributes []layout.Doc
	var child layout.Doc
	for i, prop := range props.Fields {
		var declared *plan.Type
		if props.Type != nil {
			declared = props.Type.Fields[i].Type
		}
		switch v := prop.Value; {
		case v.Kind == plan.Omit, v.Kind == plan.Func && props.Type != nil && props.Type.Fields[i].Optional && t.CallsTo(v) == nil && !t.outline && v.Idle:
		case prop.Name == "children" && isPlainText(v):
			child = layout.Text(v.Text)
		case prop.Name == "children":
			if child = t.Input(v, declared); v.Kind != plan.Make {
				child = layout.Braced(child)
			}
		default:
			attributes = append(attributes, t.attribute(prop.Name, v, declared))
		}
	}
	made := catalog.CallOf(c)
	return t.element(made.Entry, t.Reach(made.Binding), attributes, child)
}

func isPlainText(v plan.Value) bool {
	return v.Kind == plan.String && v.Text != "" && v.Text == strings.TrimSpace(v.Text) && !strings.ContainsAny(v.Text, "<>{}&\"'\\\n\t")
}

func (t *test) attribute(name string, v plan.Value, declared *plan.Type) layout.Doc {
	switch {
	case v.Kind == plan.Bool && v.Text == "true":
		return layout.Text(name)
	case isPlainText(v) && !t.needsCast(v, declared):
		return layout.Text(name + `="` + v.Text + `"`)
	}
	return layout.Join(layout.Text(name+"="), layout.Braced(t.Input(v, declared)))
}

// placed puts an element inside the tags that it must stand in.
func (t *test) placed(entry *catalog.Entry, inner layout.Doc) layout.Doc {
	for _, tag := range slices.Backward(entry.Parents) {
		if t.hasMarkup() {
			inner = t.element(entry, tag, nil, inner)
		} else {
			inner = call(t.Reach(entry.Uses["element"]), t.Text(tag), layout.Text("null"), inner)
		}
	}
	return inner
}

// provider returns the name of a wrapper's component. One whose props a hook makes is declared in the test file.
func (t *test) provider(entry *catalog.Entry, w catalog.Wrapper) string {
	tag := t.Reach(entry.Uses[w.Use])
	if w.Spread == "" || t.outline {
		return tag
	}
	name := "Test" + tag
	if t.helpers[name] == "" && !t.isTaken(name) {
		head := "({ children })"
		if t.typed {
			head = "({ children }: " + t.Imported(w.PropsType.Package, w.PropsType.Export, w.PropsType.Local, true) + ")"
		}
		props := []layout.Doc{layout.Text("{..." + t.Reach(entry.Uses[w.Spread]) + "()}")}
		t.helpers[name] = t.declare(name)
		t.preamble = append(t.preamble, t.Statement(layout.Text("const "+name+" = "), layout.Returned(head, t.element(entry, tag, props, layout.Text("{children}")))))
	}
	return name
}

// wrapped puts the case's providers around an element.
func (t *test) wrapped(entry *catalog.Entry, providers []catalog.Wrapper, inner layout.Doc) layout.Doc {
	for i := len(providers) - 1; i >= 0; i-- {
		var attributes, members []layout.Doc
		for _, prop := range providers[i].Props {
			if prop.New == "" {
				attributes, members = append(attributes, t.attribute(prop.Name, prop.Value, nil)), append(members, t.Property(prop.Name, t.Input(prop.Value, nil)))
				continue
			}
			made := layout.New(t.Reach(entry.Uses[prop.New]))
			if entry.Kind == plan.Hook && !t.outline {
				// A hook's wrapper is called on each render.
				name := t.Variable(prop.Name)
				t.constant(name, made)
				made = layout.Name(name)
			}
			attributes, members = append(attributes, layout.Join(layout.Text(prop.Name+"="), layout.Braced(made))), append(members, t.Property(prop.Name, made))
		}
		if tag := t.provider(entry, providers[i]); t.hasMarkup() {
			inner = t.element(entry, tag, attributes, inner)
		} else {
			inner = call(t.Reach(entry.Uses["element"]), layout.Text(tag), layout.Object(members...), inner)
		}
	}
	return inner
}
