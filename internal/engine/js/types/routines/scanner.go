package routines

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// maxName bounds the source text by which a message names a read.
const maxName = 60

// scanner finds the facts of one routine.
type scanner struct {
	*analysis
	key   key
	index int
}

func (s *scanner) file() *source.File { return s.key.File }

func (s *scanner) here(n *syntax.Node) source.Decl { return source.Decl{File: s.file(), Node: n} }

func (s *scanner) scan() {
	root := s.key.Node
	root.Walk(func(n *syntax.Node) bool {
		switch {
		case rewrite.IsType(n) || n.Is("export_clause") || n.Role == "name" && !n.Is("object_pattern", "array_pattern"):
			return false
		case n != root && syntax.IsFunction(n):
			s.function(n)
			return false
		case n != root && syntax.IsClass(n):
			s.use(s.here(n), n)
			return false
		case n.Is("identifier", "shorthand_property_identifier", "member_expression", "subscript_expression") || loadedBy(n) != "":
			s.reference(n)
		}
		return true
	})
}

// function handles a function that is defined inside the routine.
func (s *scanner) function(n *syntax.Node) {
	// A class's methods are linked where they are named, and its constructor wherever the class is.
	isMethod := n.Parent.Is("class_body") || n.Parent.Parent.Is("class_body")
	if isMethod && source.MemberName(n) != "constructor" {
		return
	}
	s.use(s.here(n), n)
}

// at returns the probe that fires before a node of the routine runs, if there is one.
func (s *scanner) at(n *syntax.Node) []int {
	if s.key.phase != called {
		return nil
	}
	for n != nil && n != s.key.Node {
		n = n.Parent
		if probe, ok := s.Table.Places[n]; ok {
			return []int{probe}
		}
	}
	return nil
}

// chainAround returns the whole of a.b.c for any part of it that starts at a.
func chainAround(n *syntax.Node) *syntax.Node {
	for outermost(n).Role == "object" {
		n = outermost(n).Parent
	}
	return outermost(n)
}

// callOf returns the call or the `new` whose callee a node is, or starts.
func callOf(n *syntax.Node) *syntax.Node {
	if chain := chainAround(n); chain.Role == "function" || chain.Role == "constructor" {
		return chain.Parent
	}
	return nil
}

// link notes that a node of the routine may lead to some code.
func (s *scanner) link(code source.Decl, p phase, n *syntax.Node) {
	link := plan.Link{To: s.routine(code, p), At: s.at(n)}
	if s.key.phase == called {
		link.Through = s.Table.Mocks[callOf(n)]
	}
	s.routines[s.index].Links = append(s.routines[s.index].Links, link)
}

// use links a function or a class that a node names or defines.
func (s *scanner) use(code source.Decl, n *syntax.Node) {
	isCall := callOf(n) != nil
	switch p := s.key.phase; {
	case p.isLoad() && (syntax.IsClass(code.Node) || s.ranAtLoad(code.Node)):
		s.link(code, p, n)
	case p == held && isCall:
		s.link(code, held, n)
	case !p.isLoad():
		s.link(code, called, n)
	}
}

// read notes that a node's value is not the same everywhere.
func (s *scanner) read(n *syntax.Node, pins ...string) {
	if s.key.phase == held || isDropped(n) {
		return
	}
	name := n.Text()
	if len(name) > maxName || strings.Contains(name, "\n") {
		name = cmp.Or(propertyOf(n), "a value")
	}
	s.routines[s.index].Reads = append(s.routines[s.index].Reads, plan.Read{Name: name, At: s.at(n), Pins: pins})
}

func (s *scanner) reference(n *syntax.Node) {
	o := s.originOf(s.file(), n)
	if o != nil && chainAround(n) == outermost(n) {
		s.outside(n, o)
	}
	switch {
	case n.Is("identifier", "shorthand_property_identifier"):
		s.name(s.meaningOf(s.file(), n), n)
	case n.Is("call_expression"):
		s.name(s.meaningOfImport(s.file(), loadedBy(n), source.Whole), n)
	case o == nil:
		s.member(n)
	}
}

// outermost returns a node with the parentheses and assertions around it.
func outermost(n *syntax.Node) *syntax.Node {
	for n.Parent.Is("parenthesized_expression", "non_null_expression", "as_expression") {
		n = n.Parent
	}
	return n
}

// member links the methods that a property may be, since syntax does not tell the class of its object.
func (s *scanner) member(n *syntax.Node) {
	name, object := propertyOf(n), source.Bare(n.Field("object"))
	if effects.IsLocalized(name) {
		s.read(n)
	}
	if object.Is("identifier") {
		value := source.Held(s.meaningOf(s.file(), object).decl.Node)
		if value.Is("program") || memberOf(value, name) != nil || isStandard(value) {
			return
		}
	}
	if isStandard(object) {
		return
	}
	if object.Field("object").Is("this") && slices.ContainsFunc(s.factsOf(s.file()).fields[propertyOf(object)], isStandard) {
		return
	}
	for _, method := range s.methodsNamed(name) {
		if callOf(n) != nil || method.Node.Child("get", "set") != nil || outermost(n).Parent.Is("arguments") {
			s.use(method, n)
		}
	}
}

// isStandard reports whether an expression makes a value that has only the language's own methods.
func isStandard(value *syntax.Node) bool {
	class := value.Field("constructor").Text()
	return value.Is("array", "string", "template_string", "regex") || slices.Contains([]string{"Map", "Set", "WeakMap", "WeakSet"}, class)
}
