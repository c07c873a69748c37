package types

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/plan"
	"assay/internal/fault"
)

// target is a plan.Target whose scope is not yet known.
type target struct {
	symbol   string
	callable *plan.Callable
	body     source.Decl
	// position orders the targets as the source does.
	position int
	// borrowed marks a function that the file only re-exports.
	borrowed bool
	// fault is a failure of assay's own in describing it.
	fault error
}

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
	b := catalog.Binding{File: m.File.Path, Export: source.Whole, CommonJS: !m.File.ESM}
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

func (m *Module) targets(exports []runtime.Exported) []target {
	var own, borrowed []target
	for _, export := range exports {
		b := m.bindingOf(export.Path)
		symbol := strings.Join(append([]string{b.Local}, b.Path...), ".")
		var found []target
		if err := fault.Try(func() { found = m.targetsOf(export, symbol, b) }); err != nil {
			callable := &plan.Callable{ID: symbol, Name: symbol, Form: plan.Function, Detail: catalog.Call{Binding: b}}
			found = []target{{symbol: symbol, callable: callable, fault: err}}
		}
		if len(found) > 0 && found[0].borrowed {
			borrowed = append(borrowed, found...)
		} else {
			own = append(own, found...)
		}
	}
	// What a file only passes on is tested there if that is all the file does.
	if len(own) == 0 {
		return borrowed
	}
	slices.SortStableFunc(own, func(a, b target) int { return a.position - b.position })
	return own
}

// targetsOf describes one export, which may be a class or a factory with several targets.
func (m *Module) targetsOf(export runtime.Exported, symbol string, b catalog.Binding) []target {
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
		return []target{{symbol: symbol, callable: m.resolver.Function(symbol, b, body), body: body, borrowed: true}}
	}
	return nil
}

// functionTargets describes a function, and the methods of the object that it builds.
func (m *Module) functionTargets(symbol string, b catalog.Binding, declaration *syntax.Node, body source.Decl) (targets []target) {
	t := target{symbol: symbol, callable: m.resolver.Function(symbol, b, body), body: body, position: declaration.Start}
	if body.Node != nil && body.Node.Start > declaration.Start && body.Node.End <= declaration.End {
		t.position = body.Node.Start
	}
	methods := m.resolver.Built(t.callable)
	if len(methods) == 0 || decides(body.Node) {
		targets = append(targets, t)
	}
	for _, method := range methods {
		built := source.Decl{File: m.File, Node: method.Body}
		targets = append(targets, target{symbol: symbol + "." + method.Callable.Name, callable: method.Callable, body: built, position: t.position})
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

func (m *Module) classTargets(export runtime.Exported, symbol string, b catalog.Binding, held *syntax.Node, first source.Decl) []target {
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
	var targets []target
	for _, member := range members {
		name := symbol + "." + member.Callable.Name
		if member.Callable.Form == plan.Constructor {
			name = symbol
		}
		if slices.ContainsFunc(targets, func(t target) bool { return t.symbol == name }) {
			name += " (" + string(member.Callable.Form) + ")"
		}
		targets = append(targets, target{
			symbol: name, callable: member.Callable, body: source.Decl{File: m.File, Node: member.Body}, position: member.Body.Start,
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
func (m *Module) obstacle(t target) string {
	if t.fault != nil {
		return t.fault.Error()
	}
	if why := libraries.Obstacle(t.body.Node.Text()); why != "" {
		return why
	}
	if c := t.callable; c.Receiver != nil && len(c.Receiver.Makers) == 0 {
		return "its class cannot be constructed from outside. Export a concrete subclass or a factory"
	}
	return ""
}
