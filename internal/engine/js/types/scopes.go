package types

import (
	"cmp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// addScopes fills in a unit's scopes, probes, mutants and targets. A closure
// joins the scope of the function around it, unless it is a target's body, or
// that function is a private factory which ran as the file loaded.
func (m *Module) addScopes(unit *plan.Unit, targets []doors.Target, loaded []int) {
	bodies, isTarget := map[*syntax.Node]int{}, map[*syntax.Node]bool{}
	for _, t := range targets {
		bodies[t.Body.Node], isTarget[t.Body.Node] = -1, true
	}
	ran := m.Table.Ran(loaded)
	isFactory := func(f rewrite.Function) bool { return ran[f.Node] && !isTarget[f.Node] }
	scopeOf := make([]int, len(m.Table.Functions))
	for i, function := range m.Table.Functions {
		if function.Parent >= 0 && !isTarget[function.Node] && !isFactory(m.Table.Functions[function.Parent]) {
			scopeOf[i] = scopeOf[function.Parent]
			continue
		}
		n := function.Node
		doc, _ := source.Doc(n)
		scopeOf[i], bodies[n] = len(unit.Scopes), len(unit.Scopes)
		unit.Scopes = append(unit.Scopes, plan.Scope{
			Name: cmp.Or(source.MemberName(n), source.MemberName(n.Parent), source.Key(n.Parent.Field("key")), "an anonymous function"),
			Line: n.Line, EndLine: n.EndLine, Foreign: function.File != m.File, Doc: doc, Constants: m.constants(function.File, n),
		})
	}
	for _, probe := range m.Table.Probes {
		probe.Scope = scopeOf[probe.Scope]
		unit.Probes = append(unit.Probes, probe)
	}
	for _, mutant := range m.Table.Mutants {
		mutant.Scope = scopeOf[mutant.Scope]
		unit.Mutants = append(unit.Mutants, mutant)
	}
	for _, t := range targets {
		entry := &plan.Target{Symbol: t.Symbol, Callable: t.Callable, Doors: t.Doors, Scope: bodies[t.Body.Node], Skip: m.obstacle(t)}
		if t.IsBorrowed {
			entry.Home = t.Body.File.Path
			unit.Scopes[entry.Scope].Foreign = false
		}
		unit.Targets = append(unit.Targets, entry)
	}
}

// constants returns the literals under a node, with those of the top-level
// constants that it names. For a whole file it leaves out the functions.
func (m *Module) constants(file *source.File, root *syntax.Node) []plan.Value {
	var values []plan.Value
	seen := map[*syntax.Node]bool{}
	var collect func(file *source.File, root *syntax.Node)
	collect = func(file *source.File, root *syntax.Node) {
		root.Walk(func(n *syntax.Node) bool {
			switch {
			case len(values) >= limits.ScriptConstants || !n.Named || isBoilerplate(n) || syntax.IsFunction(n) && !syntax.IsFunction(root):
				return false
			case n.Is("identifier"):
				if decl := m.Program.Lookup(file, n.Text(), source.Values); decl.Node.Is("variable_declarator") && !seen[decl.Node] {
					if seen[decl.Node] = true; !syntax.IsFunction(source.Held(decl.Node)) {
						collect(decl.File, decl.Node.Field("value"))
					}
				}
			case n.Is("string_fragment") || n.Role == "key" && n.Is("property_identifier") && source.Enclosing(n, syntax.IsFunction) == nil:
				values = append(values, plan.Str(n.Text()))
			case n.Is("string", "number", "regex", "unary_expression", "binary_expression", "new_expression"):
				if v, ok := m.Program.Constants(file).Read(n); ok && len(v.Items) == 0 {
					values = append(values, v)
					return false
				}
			}
			return true
		})
	}
	collect(file, root)
	return values
}

// isBoilerplate reports whether the literals under a node say nothing about inputs.
func isBoilerplate(n *syntax.Node) bool {
	isTypeTest := n.Is("binary_expression") && n.Field("left").Field("operator").Text() == "typeof"
	isDirective := n.Is("expression_statement") && n.First().Is("string")
	return isTypeTest || isDirective || n.Role == "source" || source.Required(n) != "" ||
		n.Is("throw_statement", "type_annotation", "type_alias_declaration", "interface_declaration")
}

// loadedLines returns the lines that count as run once the file has loaded.
func (m *Module) loadedLines(probes []int) []int {
	var lines []int
	for _, statement := range m.File.Root.Parts() {
		statement = cmp.Or(statement.Field("declaration"), statement)
		if statement.Is("lexical_declaration", "variable_declaration", "expression_statement") && !isBoilerplate(statement) {
			lines = append(lines, statement.Line)
		}
	}
	for _, id := range probes {
		if probe := m.Table.Probes[id]; m.Table.Functions[probe.Scope].File == m.File {
			lines = append(lines, probe.Lines...)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
