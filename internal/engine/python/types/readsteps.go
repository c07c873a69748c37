package types

import (
	"errors"
	"fmt"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/plan"
)

func (r *reader) Step(n *syntax.Node) (int, bool) {
	if n = r.resolve(n); n == nil {
		return 0, false
	}
	if i, ok := r.Results[n.Text()]; ok {
		return i, true
	}
	parts := n.Parts()
	switch n.Type {
	case "call":
		return r.call(n.Field("function"), n.Field("arguments").Parts())
	case "attribute":
		if c := r.m.Unit.Callables[r.name(n)]; c != nil && SpellingOf(c).Constant {
			return r.add(c, nil, nil)
		}
		return r.method(n.Field("object"), nil, func(c *plan.Callable) bool {
			return c.Form == plan.Getter && c.Name == n.Field("attribute").Text()
		})
	case "subscript":
		return r.operator(parts[0], parts[1:], "{0}[{1}]")
	case "comparison_operator", "binary_operator":
		if len(parts) != 2 {
			return 0, false
		}
		if symbol := n.Children[1].Text(); symbol != "in" {
			return r.operator(parts[0], parts[1:], "{0} "+symbol+" {1}")
		}
		return r.operator(parts[1], parts[:1], "{1} in {0}")
	case "identifier":
		if c := r.fixture(n.Text(), false); c != nil {
			r.Results[n.Text()] = len(r.Steps)
			return r.add(c, nil, nil)
		}
	}
	return 0, false
}

func (r *reader) call(function *syntax.Node, args []*syntax.Node) (int, bool) {
	if c := r.function(r.name(function)); c != nil && c.Receiver == nil {
		return r.add(c, nil, args)
	}
	if function.Is("attribute") {
		return r.method(function.Field("object"), args, func(c *plan.Callable) bool {
			return c.Form == plan.Method && c.Name == function.Field("attribute").Text()
		})
	}
	if _, isVar := r.Results[function.Text()]; isVar || function.Is("call") {
		return r.method(function, args, IsInvocation)
	}
	if len(args) != 1 {
		return 0, false
	}
	undo := r.Checkpoint()
	if i, ok := r.operator(args[0], nil, strings.Replace(function.Text(), "list", "iter", 1)+"({0})"); ok || function.Text() != "list" {
		return i, ok
	}
	undo()
	return r.Step(args[0])
}

func (r *reader) operator(receiver *syntax.Node, args []*syntax.Node, template string) (int, bool) {
	return r.method(receiver, args, func(c *plan.Callable) bool { return SpellingOf(c).Operator == template })
}

func (r *reader) method(receiver *syntax.Node, args []*syntax.Node, wanted func(*plan.Callable) bool) (int, bool) {
	self, c := r.Method(receiver, wanted)
	if c == nil {
		return 0, false
	}
	return r.add(c, self, args)
}

func (r *reader) add(c *plan.Callable, receiver *plan.Value, nodes []*syntax.Node) (int, bool) {
	args, ok := r.arguments(c, nodes)
	if !ok {
		return 0, false
	}
	return r.Add(plan.Step{Call: c.ID, Receiver: receiver, Args: args}), true
}

// statement reads an assignment, or a call that is made for its effect.
func (r *reader) statement(n *syntax.Node) bool {
	if !n.Is("expression_statement") {
		return false
	}
	inner := n.Parts()[0]
	if !inner.Is("assignment") {
		_, ok := r.Step(inner)
		return ok || inner.Is("string")
	}
	left, right := inner.Field("left"), inner.Field("right")
	if left.Is("attribute") {
		_, ok := r.method(left.Field("object"), []*syntax.Node{right}, func(c *plan.Callable) bool {
			return c.Form == plan.Setter && c.Name == left.Field("attribute").Text()
		})
		return ok
	}
	_, isValue := r.value(right)
	if !r.Bind(left.Text(), right) && !isValue {
		delete(r.Names, left.Text())
		return false
	}
	return left.Is("identifier")
}

// typed parses what a user typed, with the names of the module and of the types that it makes.
func (m *Module) typed(text string) (*reader, []*syntax.Node, error) {
	root := parse(strings.TrimSpace(text))
	if root.FirstError() != nil || len(root.Parts()) == 0 {
		return nil, nil, fmt.Errorf("%q is not a Python expression", text)
	}
	return m.newReader(m.knownNames()), root.Parts(), nil
}

// knownNames binds the names that text about the module may use without importing them.
func (m *Module) knownNames() map[string]Binding {
	bindings := map[string]Binding{"math": {Module: "math"}, "timezone": {Module: "datetime", Member: "timezone"}}
	for id := range m.Unit.Callables {
		from, dotted := SplitName(id)
		root, _, _ := strings.Cut(dotted, ".")
		if known, ok := bindings[root]; from != "" && from+":" != FixtureID && m.Unit.Callables[root] == nil && (!ok || from < known.Module) {
			bindings[root] = Binding{Module: from, Member: root}
		}
	}
	return bindings
}

// ParseCall reads the statements that a user typed.
func (m *Module) ParseCall(text string) (plan.Plan, error) {
	r, statements, err := m.typed(text)
	if err != nil {
		return plan.Plan{}, err
	}
	r.takesGlobals = true
	for _, statement := range statements {
		if !r.statement(statement) {
			return plan.Plan{}, fmt.Errorf("%q is not a call to a public function of %s with arguments that fit it: literals, or its constants and constructors", statement.Text(), m.Name)
		}
	}
	if len(r.Steps) == 0 {
		return plan.Plan{}, fmt.Errorf("%q calls nothing", text)
	}
	return r.Plan(), nil
}

// ParseValue reads a literal, a constant or a constructor's call that a user typed.
func (m *Module) ParseValue(text string) (plan.Value, error) { return m.parseValue(text, true) }

func (m *Module) parseValue(text string, takesGlobals bool) (plan.Value, error) {
	r, statements, err := m.typed(text)
	if err != nil {
		return plan.Value{}, err
	}
	r.takesGlobals = takesGlobals
	if parts := statements[0].Parts(); len(statements) == 1 && len(parts) == 1 && statements[0].Is("expression_statement") {
		if v, ok := r.value(parts[0]); ok {
			return v, nil
		}
	}
	return plan.Value{}, errors.New(text + " is not a literal; write a number, a quoted string, a collection, or one of the module's constants or constructors")
}
