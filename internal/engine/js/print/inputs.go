package printer

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/print/layout"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Input writes a value that a test passes where a type is declared.
func (t *test) Input(v plan.Value, declared *plan.Type) layout.Doc {
	if name, ok := t.nameEcho(v, declared); ok {
		return name
	}
	if !t.needsCast(v, declared) {
		return t.uncast(v, declared)
	}
	t.casting++
	value := t.uncast(v, declared)
	t.casting--
	if v.OffType {
		return t.Cast(value, "never")
	}
	return t.castToDeclared(value, v, declared)
}

func (f *file) Cast(value layout.Doc, to string) layout.Doc {
	if layout.IsArrow(value) {
		value = layout.Parenthesized(value)
	}
	return layout.Suffixed(value, " as "+to)
}

// needsCast reports whether the compiler could refuse a value, as its type is
// only an approximation of the declared one.
func (t *test) needsCast(v plan.Value, declared *plan.Type) bool {
	if !t.typed || t.casting > 0 || v.Kind == plan.Omit || v.Kind == plan.Var {
		return false
	}
	isLoose := func(candidate *plan.Type) bool { return catalog.DetailOf(candidate).Loose }
	if !v.OffType && fitsTemplate(v, declared) {
		return false
	}
	if v.Kind == plan.Func && t.traits().ChainedSpies && !t.hasTypedMocks() {
		return false // One that could need a cast is made by the framework, and fits anywhere.
	}
	if v.OffType || isLoose(declared) || isLoose(v.Type) || v.Kind == plan.Func && t.fakeNeedsCast(v) {
		return true
	}
	return !slices.Contains(catalog.Alternatives(declared), v.Type) && slices.ContainsFunc(catalog.Alternatives(declared), isLoose)
}

func fitsTemplate(v plan.Value, declared *plan.Type) bool {
	return v.Kind == plan.String && slices.ContainsFunc(append([]*plan.Type{v.Type}, catalog.Alternatives(declared)...), func(option *plan.Type) bool {
		pattern := catalog.DetailOf(option).Pattern
		return pattern != nil && pattern.MatchString(v.Text)
	})
}

// overlaps reports whether a value only lacks parts of its declared type, so that the compiler accepts a plain cast.
func overlaps(v plan.Value) bool {
	return catalog.DetailOf(v.Type).Partial && !v.Any(func(part plan.Value) bool {
		detail := catalog.DetailOf(part.Type)
		isPlain := framework.IsPrimitive(part) || slices.Contains([]plan.Kind{plan.Record, plan.Stub, plan.Omit, plan.Time}, part.Kind)
		isGuess := part.Type != nil && part.Type.Guessed || detail.Loose
		return !isPlain || part.OffType || isGuess && !detail.Partial
	})
}

func (t *test) castToDeclared(value layout.Doc, v plan.Value, declared *plan.Type) layout.Doc {
	if v.Kind == plan.Func || declared != nil && declared.Kind == plan.Func {
		return t.Cast(value, "never")
	}
	name := t.typeName(v.Type, declared)
	switch {
	case name == "":
		return t.Cast(value, "never")
	case layout.IsEmptyObject(value), overlaps(v):
		return t.Cast(value, name)
	}
	return t.Cast(value, "unknown as "+name)
}

// typeName imports the first of some types that has a name, and returns it or "".
func (t *test) typeName(types ...*plan.Type) string {
	for _, candidate := range types {
		b := catalog.DetailOf(candidate).Name
		if !t.isImportable(b) {
			continue
		}
		name := b.Local
		if !b.IsGlobal() {
			name = t.Imported(t.Specifier(*b), b.Export, b.Local, true)
		}
		return strings.Join(append([]string{name}, b.Path...), ".")
	}
	return ""
}

// isImportable reports whether a test can name a type. The binding may be nil.
func (p *Printer) isImportable(b *catalog.Binding) bool {
	return b != nil && !b.CommonJS && (b.File == "" || !strings.HasSuffix(b.File, ".d.ts") && p.Project.IsSource(b.File))
}

func (t *test) uncast(v plan.Value, declared *plan.Type) layout.Doc {
	if v.Counts {
		return t.counted(v)
	}
	switch v.Kind {
	case plan.Var:
		return t.results[v.Index()]
	case plan.Make:
		// A cast around the call does not spare its arguments the compiler's check.
		defer func(casting int) { t.casting = casting }(t.casting)
		t.casting = 0
		maker := t.Catalog.Callables[v.Name]
		if catalog.CallOf(maker).IsElement && t.hasMarkup() {
			content := layout.Text(v.Items[2].Text)
			if v.Items[2].Kind == plan.Make {
				content = t.uncast(v.Items[2], nil)
			}
			return layout.Element(v.Items[0].Text, nil, content)
		}
		return t.invocation(maker, layout.Doc{}, t.arguments(maker, v.Items, nil))
	case plan.Func:
		return t.fake(v)
	case plan.Path:
		return t.inFolder(v.Text)
	case plan.Fixture:
		return t.fixture(t.fixtures[v.Name], declared)
	case plan.Stub:
		// Where no compiler asks for them, methods that play no part are left out.
		if !t.typed || t.casting > 0 {
			v.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(f plan.Field) bool {
				return suite.PlaysNoPart(t.Case, f.Value)
			})
		}
	}
	return t.data(v, declared, t.Input)
}

// arguments writes a call's arguments, of which those in named have variables.
func (t *test) arguments(c *plan.Callable, values []plan.Value, named map[string]layout.Doc) []layout.Doc {
	var args []layout.Doc
	given := 0
	for i, v := range values[:min(len(values), len(c.Params))] {
		param := c.Params[i]
		if variable, ok := named[param.Name]; ok {
			args = append(args, variable)
		} else if catalog.CallOf(c).Fills && i > 0 {
			// No type is demanded of the fields that are assigned.
			t.casting++
			args = append(args, t.Input(v, param.Type))
			t.casting--
		} else if overrides, ok := t.bundles[param.Type].Overrides(t.Case, v); ok {
			args = append(args, t.overriding(overrides, c, i))
		} else if param.Variadic {
			if v.Kind == plan.Fixture {
				v = t.fixtures[v.Name].Value
			}
			for j, item := range v.Items {
				args = append(args, t.Input(item, catalog.ItemType(param.Type, j)))
			}
		} else {
			args = append(args, t.Input(v, param.Type))
		}
		if v.Kind != plan.Omit && (!param.Variadic || len(v.Items) > 0) {
			given = len(args)
		}
	}
	return args[:given]
}

func (t *test) invocation(c *plan.Callable, receiver layout.Doc, args []layout.Doc) layout.Doc {
	property := layout.Join(receiver, layout.Text(t.member("", c.Name)+t.assurance(catalog.CallOf(c).Binding, c.Name)))
	switch {
	case catalog.CallOf(c).Fills && len(args) == 2 && layout.IsEmptyObject(args[1]):
		return args[0]
	case catalog.CallOf(c).Fixtures != nil:
		return t.borrow(c)
	case catalog.CallOf(c).Property:
		return layout.Text(t.Reach(catalog.CallOf(c).Binding))
	case c.Form == plan.Function:
		return call(t.Reach(catalog.CallOf(c).Binding), args...)
	case c.Form == plan.Constructor:
		return layout.New(t.Reach(catalog.CallOf(c).Binding), args...)
	case c.Form == plan.Getter:
		return property
	case c.Form == plan.Setter:
		return layout.Join(property, layout.Text(" = "), append(args, layout.Text("undefined"))[0])
	case c.Name == plan.Invoke:
		return layout.Call(receiver, args...)
	}
	return layout.Call(property, args...)
}

// widens reports whether a value loses its type in a variable with no annotation.
func (t *test) widens(v plan.Value) bool {
	return v.Any(func(part plan.Value) bool {
		exact := part.Type != nil && (part.Type.Kind == plan.Literal || part.Type.Closed) && part.Kind != plan.Ref
		exact = exact || catalog.DetailOf(part.Type).Pattern != nil || part.Kind == plan.List && part.Type != nil && part.Type.Range != nil
		empty := (part.Kind == plan.List || part.Kind == plan.Set || part.Kind == plan.Map) && len(part.Items) == 0
		mixed := slices.ContainsFunc(part.Items, func(item plan.Value) bool { return item.Kind != part.Items[0].Kind })
		return exact || empty || mixed && part.Kind != plan.Make || part.Kind == plan.Tuple || part.Kind == plan.Echo ||
			part.Kind == plan.Fixture && t.widens(t.fixtures[part.Name].Value)
	})
}

// annotation returns the type to give a variable for the argument at an index, or "".
func (t *test) annotation(c *plan.Callable, index int, v plan.Value, receiver string) string {
	declared := c.Params[index].Type
	if !t.typed || !t.widens(v) || t.needsCast(v, declared) {
		return ""
	}
	return ": " + t.parameterType(c, index, v, receiver)
}

// parameterType spells the type of a parameter that takes a value.
func (t *test) parameterType(c *plan.Callable, index int, v plan.Value, receiver string) string {
	if name := t.typeName(v.Type, c.Params[index].Type); name != "" {
		return name
	}
	b := catalog.CallOf(c).Binding
	mayLack := len(b.MayLack) > 0
	b.MayLack = nil
	function, utility := receiver, "Parameters"
	switch {
	case c.Form == plan.Function:
		function = t.Reach(b)
	case c.Form == plan.Constructor:
		function, utility = t.Reach(b), "ConstructorParameters"
	case c.Name != plan.Invoke:
		function = t.member(receiver, c.Name)
	}
	function = "typeof " + function
	if mayLack {
		function = "NonNullable<" + function + ">"
	}
	return utility + "<" + function + ">[" + strconv.Itoa(index) + "]"
}

func (t *test) inFolder(name string) layout.Doc {
	return call(t.Builtin("path", "join"), layout.Text(t.folder), t.Text(name))
}

// makeFolder sets up the temporary folder, if the plan has a Path.
func (t *test) makeFolder() {
	var entries []layout.Doc
	var seen []string
	var add func(name string, content plan.Value)
	add = func(name string, content plan.Value) {
		if content.Kind == plan.Record && len(content.Fields) == 0 {
			name += "/"
		}
		for _, entry := range content.Fields {
			add(name+"/"+entry.Name, entry.Value)
		}
		if len(content.Fields) == 0 {
			if i := slices.Index(seen, name); i >= 0 {
				entries, seen = slices.Delete(entries, i, i+1), slices.Delete(seen, i, i+1)
			}
			entries, seen = append(entries, t.Property(name, t.Text(content.Text))), append(seen, name)
		}
	}
	t.Plan.Walk(func(v plan.Value) {
		if v.Kind == plan.Path && t.folder == "" {
			t.folder = t.Variable("folder")
		}
		if v.Kind == plan.Path && len(v.Items) > 0 {
			add(v.Text, v.Items[0])
		}
	})
	if t.folder != "" {
		t.constant(t.folder, call(t.Helper("temporaryFolder"), layout.Object(entries...)))
	}
}
