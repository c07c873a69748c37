package routines

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
)

// maxOrigins bounds the values of one variable or field that are followed. A
// minified file gives thousands to one name.
const maxOrigins = 16

// origin says which API outside the project an expression stands for.
type origin struct {
	effects.API
	// made marks an object that a client's package made, or a part of one.
	made bool
	// kept marks a value that was put in a variable or a field before the call, so
	// that replacing the API itself would not replace it.
	kept bool
}

func (o *origin) member(name string) *origin {
	if o == nil {
		return nil
	}
	return &origin{o.Member(name), o.made, o.kept}
}

func (o *origin) keep() *origin {
	if o == nil {
		return nil
	}
	return &origin{o.API, o.made, true}
}

// originOf follows an expression through variables, fields and functions. It returns nil for a value of the project's own.
func (a *analysis) originOf(file *source.File, n *syntax.Node) *origin {
	n = source.Bare(n)
	found, known := a.origins[n]
	if n == nil || known {
		return found
	}
	a.origins[n] = nil // A value that is made from itself has no origin.
	found = a.follow(file, n)
	a.origins[n] = found
	return found
}

func (a *analysis) follow(file *source.File, n *syntax.Node) *origin {
	switch n.Type {
	case "identifier", "shorthand_property_identifier":
		return a.originOfName(a.meaningOf(file, n))
	case "member_expression", "subscript_expression":
		return a.originOfMember(file, n)
	case "call_expression", "new_expression":
		return a.originOfResult(file, n)
	case "await_expression":
		return a.originOf(file, n.First())
	case "assignment_expression", "augmented_assignment_expression":
		return a.originOf(file, n.Field("right"))
	case "ternary_expression":
		return a.originOfAny(file, n.Field("consequence"), n.Field("alternative"))
	case "binary_expression":
		if slices.Contains([]string{"??", "||", "&&"}, n.Field("operator").Text()) {
			return a.originOfAny(file, n.Field("right"), n.Field("left"))
		}
	}
	return nil
}

// originOfAny returns the first origin that can act, among those of some values.
func (a *analysis) originOfAny(file *source.File, values ...*syntax.Node) *origin {
	for _, value := range values[:min(len(values), maxOrigins)] {
		if o := a.originOf(file, value); o != nil && (o.TouchesWorld() || o.IsModule()) {
			return o
		}
	}
	return nil
}

func (a *analysis) originOfName(m meaning) *origin {
	if m.api != nil {
		return &origin{API: *m.api}
	}
	declaration := m.decl.Node
	if declaration == nil || syntax.IsFunction(declaration) {
		return nil
	}
	var o *origin
	switch {
	case declaration.Is("variable_declarator"):
		o = a.originOfVariable(m)
	case declaration.Is("assignment_pattern", "required_parameter", "optional_parameter"):
		// A parameter's default, as in (send = fetch).
		o = a.originOfAny(m.decl.File, declaration.Field("right"), declaration.Field("value"))
	case declaration.Is("call_expression", "new_expression", "member_expression"):
		o = a.originOf(m.decl.File, declaration)
	}
	if owner := functionAround(declaration); owner == nil || a.ran[owner] {
		return o.keep()
	}
	return o
}

func (a *analysis) originOfVariable(m meaning) *origin {
	o := a.originOf(m.decl.File, m.decl.Node.Field("value"))
	if pattern := m.decl.Node.Field("name"); !pattern.Is("identifier") {
		return o.member(keyOf(pattern, m.name))
	}
	if o != nil {
		return o
	}
	var values []*syntax.Node
	for _, change := range a.changesTo(m) {
		if change.Field("left").Is("identifier") {
			values = append(values, change.Field("right"))
		}
	}
	return a.originOfAny(m.decl.File, values...)
}

// keyOf returns the property that a pattern binds to a name.
func keyOf(pattern *syntax.Node, name string) string {
	for _, part := range pattern.Parts() {
		if source.Binds(part.Field("value"), name) {
			return source.Key(part.Field("key"))
		}
	}
	return name
}

// propertyOf returns the name in a.name or a["name"], or "" for one that is computed.
func propertyOf(access *syntax.Node) string {
	if index := access.Field("index"); index.Is("string") {
		return source.Key(index)
	}
	return access.Field("property").Text()
}

func (a *analysis) originOfMember(file *source.File, n *syntax.Node) *origin {
	object, name := source.Bare(n.Field("object")), propertyOf(n)
	switch {
	case object.Text() == "import.meta" && name == "env":
		return &origin{API: effects.In("process", "env")}
	case object.Is("this"):
		return a.originOfAny(file, a.factsOf(file).fields[name]...).keep()
	case object.Is("identifier"):
		holder := a.meaningOf(file, object)
		if holder.decl.Node.Is("program") {
			return a.originOfName(a.meaningOfExport(holder.decl.File, name))
		}
		if value := memberOf(source.Held(holder.decl.Node), name); value != nil {
			return a.originOfAny(holder.decl.File, value).keep()
		}
	}
	return a.originOf(file, object).member(name)
}

// memberOf returns the value that an object literal gives a property, or nil.
func memberOf(object *syntax.Node, name string) (value *syntax.Node) {
	if !object.Is("object") {
		return nil
	}
	for _, member := range object.Parts() {
		if key, held := source.ObjectMember(member); key == name && name != "" {
			value = source.Bare(held)
		} else if key == "" {
			value = nil // A spread may replace it.
		}
	}
	return value
}

func (a *analysis) originOfResult(file *source.File, n *syntax.Node) *origin {
	if specifier := loadedBy(n); specifier != "" {
		return a.originOfName(meaning{api: a.meaningOfImport(file, specifier, source.Whole).api})
	}
	callee := source.Bare(cmp.Or(n.Field("function"), n.Field("constructor")))
	switch {
	case strings.HasSuffix(callee.Text(), "promisify"):
		return a.originOf(file, n.Field("arguments").First())
	case propertyOf(callee) == "bind":
		return a.originOf(file, callee.Field("object"))
	}
	if maker := a.originOf(file, callee); maker != nil && maker.IsClient() {
		// The call is an act in itself, so only what `new` makes can act unseen in the same function.
		return &origin{API: effects.API{Module: maker.Module}, made: true, kept: n.Is("new_expression") && !maker.made}
	}
	if callee.Is("identifier") {
		// A function of the project may hand out a client that it keeps.
		getter := a.meaningOf(file, callee).decl
		if function := source.Held(getter.Node); syntax.IsFunction(function) {
			return a.originOfAny(getter.File, source.Returned(function)...)
		}
	}
	return nil
}
