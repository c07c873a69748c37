package types

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/plan"
	"assay/internal/fault"
)

// body returns the function whose entry probe a worker found, or the zero Decl.
func (m *Module) body(entry int) source.Decl {
	if entry < 0 || entry >= len(m.Table.Probes) {
		return source.Decl{}
	}
	function := m.Table.Functions[m.Table.Probes[entry].Scope]
	return source.Decl{File: function.File, Node: function.Node}
}

// bindingOf names an export by its path from the module.
func (m *Module) bindingOf(path []string) catalog.Binding {
	b := catalog.Binding{File: m.File.Path, Export: source.Whole, CommonJS: m.File.IsCommonJS()}
	whole, replaced := m.File.Exports[source.Whole]
	// After module.exports = thing, the thing's members are not exports of their own.
	if len(path) > 0 && (!replaced || whole.Node.Is("object")) {
		b.Export, path = path[0], path[1:]
	}
	b.Local, b.Path = b.Export, path
	if b.Export == source.Whole || b.Export == source.Default || !source.IsIdentifier(b.Export) {
		export := m.File.Exports[b.Export]
		if b.Local = export.Local + export.Node.Field("name").Text(); !source.IsIdentifier(b.Local) || b.Local == source.Default {
			b.Local = source.NameFor(m.File.Path)
		}
	}
	return b
}

func (m *Module) targets(exports []runtime.Exported) []doors.Target {
	var own, borrowed []doors.Target
	for _, export := range exports {
		b := m.bindingOf(export.Path)
		symbol := strings.Join(append([]string{b.Local}, b.Path...), ".")
		var found []doors.Target
		if err := fault.Try(func() { found = m.targetsOf(export, symbol, b) }); err != nil {
			callable := &plan.Callable{ID: symbol, Name: symbol, Form: plan.Function, Detail: catalog.Call{Binding: b}}
			found = []doors.Target{{Symbol: symbol, Callable: callable, Skip: err.Error()}}
		}
		if len(found) > 0 && found[0].IsBorrowed {
			borrowed = append(borrowed, found...)
		} else {
			own = append(own, found...)
		}
	}
	// What a file only passes on is tested there if that is all the file does.
	if len(own) == 0 {
		return borrowed
	}
	slices.SortStableFunc(own, func(a, b doors.Target) int { return a.Position - b.Position })
	return own
}

// targetsOf describes one export, which may be a class or a factory with several targets.
func (m *Module) targetsOf(export runtime.Exported, symbol string, b catalog.Binding) []doors.Target {
	declared := m.Program.Export(m.File, b.Export, source.Values)
	body, held := m.body(export.Entry), source.Held(declared.Node)
	isOwn := declared.File == m.File || declared.File == nil && body.File == m.File
	switch {
	case syntax.IsClass(held) && (len(b.Path) > 0 || !isOwn):
	case export.Form == "class":
		if isOwn {
			return m.classTargets(export, symbol, b, held, body)
		}
	case isOwn && (body.Node != nil || len(b.Path) == 0 && wrapsFunction(held)):
		return m.functionTargets(symbol, b, cmp.Or(declared.Node, body.Node), body)
	case body.Node != nil && len(b.Path) == 0:
		return []doors.Target{{Symbol: symbol, Callable: m.resolver.Function(symbol, b, body), Body: body, IsBorrowed: true}}
	}
	return nil
}

// functionTargets describes a function, and the methods of the object that it builds.
func (m *Module) functionTargets(symbol string, b catalog.Binding, declaration *syntax.Node, body source.Decl) (targets []doors.Target) {
	t := doors.Target{Symbol: symbol, Callable: m.resolver.Function(symbol, b, body), Body: body, Position: declaration.Start}
	if body.Node != nil && body.Node.Start > declaration.Start && body.Node.End <= declaration.End {
		t.Position = body.Node.Start
	}
	methods := m.resolver.Built(t.Callable)
	if len(methods) == 0 || decides(body.Node) {
		targets = append(targets, t)
	}
	for _, method := range methods {
		built := source.Decl{File: m.File, Node: method.Body}
		targets = append(targets, doors.Target{Symbol: symbol + "." + method.Callable.Name, Callable: method.Callable, Body: built, Position: t.Position})
	}
	return targets
}

// decides reports whether a factory has logic of its own, outside what it builds.
func decides(factory *syntax.Node) bool {
	found := false
	factory.Field("body").Walk(func(n *syntax.Node) bool {
		found = found || n.Is("if_statement", "throw_statement", "switch_statement", "ternary_expression")
		return !found && !syntax.IsFunction(n)
	})
	return found
}

// wrapsFunction reports whether a value is like memoize(function), from a package.
func wrapsFunction(value *syntax.Node) bool {
	return value.Is("call_expression") && slices.ContainsFunc(value.Field("arguments").Parts(), syntax.IsFunction)
}

func (m *Module) classTargets(export runtime.Exported, symbol string, b catalog.Binding, held *syntax.Node, first source.Decl) []doors.Target {
	var members []typing.Member
	if !syntax.IsClass(held) && first.Node.Is("method_definition") {
		held = source.Enclosing(first.Node, syntax.IsClass)
	}
	if syntax.IsClass(held) {
		members = m.resolver.Class(held, symbol, b)
	} else if first.File == m.File {
		var methods []typing.PrototypeMethod
		for _, member := range export.Members {
			if body := m.body(member.Entry); body.File == m.File {
				methods = append(methods, typing.PrototypeMethod{Name: member.Name, Getter: member.Form == "getter", Body: body})
			}
		}
		members = m.resolver.Prototype(symbol, b, first, methods)
	}
	var targets []doors.Target
	for _, member := range members {
		name := symbol + "." + member.Callable.Name
		if member.Callable.Form == plan.Constructor {
			name = symbol
		}
		if slices.ContainsFunc(targets, func(t doors.Target) bool { return t.Symbol == name }) {
			name += " (" + string(member.Callable.Form) + ")"
		}
		targets = append(targets, doors.Target{
			Symbol: name, Callable: member.Callable, Body: source.Decl{File: m.File, Node: member.Body}, Position: member.Body.Start,
		})
	}
	return targets
}

// addErrorClasses lets tests name the classes that the file may throw or return.
func (m *Module) addErrorClasses() {
	for _, file := range append([]*source.File{m.File}, m.Foreign...) {
		for _, name := range slices.Sorted(maps.Keys(file.Values)) {
			if _, known := m.Catalog.Refs[name]; known || !syntax.IsClass(file.Values[name]) {
				continue
			}
			if b := catalog.Exported(file, name); b != nil {
				m.Catalog.Refs[name] = catalog.Ref{Binding: *b}
			}
		}
	}
}

// obstacle says why a target cannot be tested, or returns "".
func (m *Module) obstacle(t doors.Target) string {
	if t.Skip != "" {
		return t.Skip
	}
	if c := t.Callable; c.Receiver != nil && len(c.Receiver.Makers) == 0 {
		return "its class cannot be constructed from outside. Export a concrete subclass or a factory"
	}
	return ""
}
