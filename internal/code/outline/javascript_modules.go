package outline

import (
	"cmp"
	"strings"

	"assay/internal/code/syntax"
)

func isRequire(n *syntax.Node) bool {
	for n.Is("member_expression") {
		n = unwrap(n.Field("object"))
	}
	return syntax.Loaded(n) != ""
}

// source returns the module that a statement names. One that takes only types does not load it.
func (j *javascript) source(n *syntax.Node) Path {
	specifier := syntax.Specifier(n)
	if n.Child("type") != nil {
		return imported(specifier)
	}
	return j.load(specifier)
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
	case n.Child("=") != nil && n.First() != nil:
		j.exportValue(WholeExport, n.Children[0], n, n.First())
	case n.Child("type") == nil:
		module := j.source(n)
		for _, b := range syntax.Bindings(n) {
			switch {
			case b.Name == syntax.Everything:
				j.star(module)
			case b.Specifier != "":
				j.export(b.As, module.Join(Path(b.Name)))
			default:
				j.export(b.As, Path(b.Name))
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
	arguments := value.Field("arguments").Parts()
	if value.Is("call_expression") && len(arguments) == 1 && arguments[0].Is("identifier") {
		j.export("", Path(arguments[0].Text()))
	}
	j.define(symbol, at, whole, value)
	j.export(as, Path(symbol))
}

// exportedName returns the export that assigning to target sets.
func exportedName(target string) (string, bool) {
	name, ok := syntax.ExportedBy(target)
	return cmp.Or(name, WholeExport), ok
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
	target, name := dotted(left), cmp.Or(left.Field("property"), left)
	var others []string
	for value.Is("assignment_expression") && dotted(value.Field("left")) != "" {
		others = append(others, dotted(value.Field("left")))
		value = unwrap(value.Field("right"))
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
			j.declare(Decl{Symbol: other, Span: j.span(whole), Name: j.span(name), Kind: Field}, func() Path { return j.use(p) })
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
		case m.Is("spread_element") && isRequire(m.First()):
			j.star(j.expression(m.First()))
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
