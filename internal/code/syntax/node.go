package syntax

import (
	"iter"
	"slices"
)

// Node is a syntax node that owns no C memory, so it is safe to keep and share.
// Its methods accept a nil receiver, so that look-ups can be chained.
type Node struct {
	// Type is the grammar's name for the node, or the token's text.
	Type string
	// Role is the name of the field that the node fills in its parent.
	Role string
	// Start and End are byte offsets; Line and EndLine count from 1.
	Start, End    int
	Line, EndLine int
	// Named is false for punctuation and keywords.
	Named bool
	// Broken marks an error node, or a token that the parser had to invent.
	Broken bool
	// faulty is set on a root that has a broken node under it.
	faulty   bool
	Parent   *Node
	Children []*Node

	source string
	// store is set on a root.
	store *storage
}

// Is reports whether the node has one of the given types.
func (n *Node) Is(types ...string) bool { return n != nil && slices.Contains(types, n.Type) }

// Text returns the node's source text.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.source[n.Start:n.End]
}

// Field returns the first child with the given role, or nil.
func (n *Node) Field(role string) *Node {
	return n.find(func(c *Node) bool { return c.Role == role })
}

// Child returns the first child of one of the given types, or nil.
func (n *Node) Child(types ...string) *Node {
	return n.find(func(c *Node) bool { return c.Is(types...) })
}

// First returns the first of the node's Parts, or nil.
func (n *Node) First() *Node { return n.find((*Node).isPart) }

func (n *Node) isPart() bool { return n.Named && n.Type != "comment" }

func (n *Node) find(match func(*Node) bool) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		if match(c) {
			return c
		}
	}
	return nil
}

// Parts returns the named children, without comments.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	var parts []*Node
	for _, c := range n.Children {
		if c.isPart() {
			parts = append(parts, c)
		}
	}
	return parts
}

// Walk visits the node and its descendants in source order. It skips the
// children of a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, c := range n.Children {
		c.Walk(visit)
	}
}

// All yields the node and its descendants in source order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		n.Walk(func(c *Node) bool {
			more = more && yield(c)
			return more
		})
	}
}

// FirstError returns the first broken node, or nil.
func (n *Node) FirstError() *Node {
	for c := range n.All() {
		if c.Broken {
			return c
		}
	}
	return nil
}

// HasError reports, without a walk, whether the root of a tree has bad syntax.
func (n *Node) HasError() bool { return n.faulty }
