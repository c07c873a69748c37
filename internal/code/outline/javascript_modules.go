package outline

import (
	"strings"

	"assay/internal/code/syntax"
)

// loaders take a specifier and give the module.
var loaders = setOf("require import jest.requireActual vi.importActual proxyquire rewire esmock")

// required returns the specifier of a call such as require("./a").
func required(n *syntax.Node) (string, bool) {
	if !n.Is("call_expression") || !loaders[n.Field("function").Text()] {
		return "", false
	}
	return stringValue(n.Field("arguments").Child("string", "template_string"))
}

func isRequire(n *syntax.Node) bool {
	for n.Is("member_expression") {
		n = unwrap(n.Field("object"))
	}
	_, ok := required(n)
	return ok
}

func (j *javascript) source(n *syntax.Node) Path {
	specifier, _ := stringValue(n.Field("source"))
	if n.Child("type") != nil {
		return imported(specifier)
	}
	return j.load(specifier)
}

func (j *javascript) importStatement(n *syntax.Node) {
	if clause := n.Child("import_require_clause"); clause != nil {
		j.alias(clause.Child("identifier").Text(), j.source(clause))
		return
	}
	module := j.source(n)
	for _, c := range n.Child("import_clause").Parts() {
		switch c.Type {
		case "identifier":
			j.alias(c.Text(), module.then("default"))
		case "namespace_import":
			j.alias(c.Child("identifier").Text(), module)
		case "named_imports":
			for _, s := range c.Parts() {
				name, alias := specifierNames(s)
				j.alias(alias, module.then(name))
			}
		}
	}
}

func specifierNames(s *syntax.Node) (name, alias string) {
	name = strings.Trim(s.Field("name").Text(), `"'`)
	if s.Field("alias") == nil {
		return name, name
	}
	return name, strings.Trim(s.Field("alias").Text(), `"'`)
}

func (j *javascript) export(name string, p Path) {
	j.file.Exports = append(j.file.Exports, Alias{name, p})
}

func (j *javascript) exportStatement(n *syntax.Node) {
	keyword := n.Child("default")
	switch {
	case n.Field("declaration") != nil:
		for _, name := range j.declaration(n.Field("declaration"), n) {
			if keyword != nil {
				j.export("default", Path(name))
			} else {
				j.export(name, Path(name))
			}
		}
	case keyword != nil:
		j.exportValue("default", keyword, n, n.Field("value"))
	case n.Child("=") != nil && len(n.Parts()) > 0:
		j.exportValue(WholeExport, n.Children[0], n, n.Parts()[0])
	case n.Child("type") != nil:
	case n.Child("namespace_export") != nil:
		j.export(n.Child("namespace_export").Child("identifier", "default").Text(), j.source(n))
	case n.Child("*") != nil:
		j.star(j.source(n))
	default:
		for _, s := range n.Child("export_clause").Parts() {
			if name, alias := specifierNames(s); n.Field("source") != nil {
				j.export(alias, j.source(n).then(name))
			} else {
				j.export(alias, Path(name))
			}
		}
	}
}

func (j *javascript) star(module Path) {
	if specifier, ok := strings.CutPrefix(string(module), ImportMark); ok {
		j.file.Stars = append(j.file.Stars, specifier)
	}
}

// exportValue exports an expression. at is the place to mark if it has no name.
func (j *javascript) exportValue(as string, at, whole, value *syntax.Node) {
	value = unwrap(value)
	if dotted(value) != "" || isRequire(value) || value.Is("shorthand_property_identifier") {
		j.export(as, j.expression(value))
		return
	}
	symbol := as
	if as == WholeExport || as == "default" {
		symbol = "default"
		if name := value.Field("name"); name != nil {
			symbol, at = name.Text(), name
		}
	}
	// As in: export default memo(Button)
	if value.Is("call_expression") {
		for _, argument := range value.Field("arguments").Parts() {
			if argument.Is("identifier") && len(value.Field("arguments").Parts()) == 1 {
				j.export("", Path(argument.Text()))
			}
		}
	}
	j.define(symbol, at, whole, value)
	j.export(as, Path(symbol))
}

// exportedName returns the export that assigning to target sets.
func exportedName(target string) (string, bool) {
	if target == "module.exports" || target == "exports" {
		return WholeExport, true
	}
	name, ok := strings.CutPrefix(strings.TrimPrefix(target, "module."), "exports.")
	return name, ok && !strings.Contains(name, ".")
}

func (j *javascript) exportAs(target string, p Path) bool {
	name, ok := exportedName(target)
	if ok {
		j.export(name, p)
	}
	return ok
}

// topAssignment reads the assignments that declare something: CommonJS exports,
// and functions put on a prototype or an object.
func (j *javascript) topAssignment(n, whole *syntax.Node) bool {
	if !n.Is("assignment_expression") {
		return false
	}
	left, value := n.Field("left"), unwrap(n.Field("right"))
	target, name := dotted(left), left.Field("property")
	var others []string
	for value.Is("assignment_expression") && dotted(value.Field("left")) != "" {
		others = append(others, dotted(value.Field("left")))
		value = unwrap(value.Field("right"))
	}
	if name == nil {
		name = left
	}
	as, isExport := exportedName(target)
	symbol := strings.Replace(target, ".prototype", "", 1)
	root, _, _ := strings.Cut(symbol, ".")
	var p Path
	switch {
	case value == nil || value.Text() == "void 0":
		return false
	case as == WholeExport && value.Is("object"):
		j.exportObject(value)
		return true
	case isExport:
		j.exportValue(as, name, whole, value)
		p = j.file.Exports[len(j.file.Exports)-1].Path
	case j.Tests || j.file.Find(root) == nil || strings.Count(symbol, ".") > 1:
		return false
	case strings.HasSuffix(target, ".prototype") && value.Is("object"):
		j.within(symbol, func() { j.members(value) })
	case symbol != root:
		j.define(symbol, name, whole, value)
		p = symbolPath(symbol)
	default:
		return false
	}
	for _, other := range others {
		if other = strings.Replace(other, ".prototype", "", 1); !j.exportAs(other, p) {
			j.declare(Decl{Symbol: other, Span: j.span(whole), Name: j.span(name), Kind: Field}, func() Path { j.use(p); return p })
		}
	}
	return true
}

func (j *javascript) exportObject(object *syntax.Node) {
	for _, m := range object.Parts() {
		name, value := memberParts(m)
		switch key := propertyName(name); {
		case key != "":
			j.exportValue(key, name, m, value)
		case m.Is("spread_element") && len(m.Parts()) == 1 && isRequire(m.Parts()[0]):
			j.star(j.expression(m.Parts()[0]))
		default:
			j.visit(m)
		}
	}
}

// markPublic marks what the exports lead to.
func (j *javascript) markPublic() {
	named := map[string][]*Decl{}
	members := map[string][]*Decl{}
	for i := range j.file.Decls {
		d := &j.file.Decls[i]
		named[d.Symbol] = append(named[d.Symbol], d)
		if owner, name := d.Owner(); owner != "" && !j.hidden[d.Symbol] && !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "#") {
			members[owner] = append(members[owner], d)
		}
	}
	aliases := map[string]Path{}
	for _, a := range j.file.Aliases {
		aliases[a.Name] = a.Path
	}
	seen := map[Path]bool{}
	var publish func(Path)
	mark := func(d *Decl) {
		d.Public = true
		publish(symbolPath(d.Symbol))
	}
	publish = func(p Path) {
		if seen[p] {
			return
		}
		seen[p] = true
		symbol := strings.ReplaceAll(string(p), stepSeparator, ".")
		publish(aliases[symbol])
		for _, d := range named[symbol] {
			d.Public = true
			// An exported instance offers its class's methods.
			if class, ok := strings.CutSuffix(string(d.Type), stepSeparator+Call); ok && d.Kind == Variable {
				for _, m := range members[class] {
					mark(m)
				}
			} else if d.Kind == Field && !ok {
				publish(d.Type)
			}
		}
		for _, m := range members[symbol] {
			mark(m)
		}
	}
	for _, e := range j.file.Exports {
		publish(e.Path)
	}
}
