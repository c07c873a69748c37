package tests

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/tree"
)

// node is syntax, or the value that evaluating it gives, with its variables replaced.
// An Unknown with the text "each" is an item of a table that cannot be read.
type node = tree.Node

// note is what evaluation knows of a value beyond its shape. Syntax has none.
type note struct {
	// origin is the syntax that the value was evaluated from, if their kids correspond.
	origin *node
	// module is set on a value that may be a module.
	module *module
	// scope is where a function value was made.
	scope *scope
	// bulk counts the parts of an evaluated list or operation, a shared one each time.
	bulk int
}

func noteOn(n *node) note {
	known, _ := n.Note.(note)
	return known
}

func indexNode(i int) *node { return tree.New(tree.Literal, strconv.Itoa(i)) }

// isOutside reports whether a value comes from outside the test, as its handle does.
func isOutside(n *node) bool { return n.Is(tree.Name, tree.Anything.Text) }

// keyword returns the value under a key in a record, or in a call's arguments.
func keyword(kids []*node, key string) *node {
	for _, kid := range slices.Backward(kids) {
		if kid.Is(tree.Pair, key) {
			return kid.Kids[0]
		}
	}
	return nil
}

func positional(arguments []*node) []*node {
	return slices.DeleteFunc(slices.Clone(arguments), func(n *node) bool { return n.Kind == tree.Pair })
}

// chainOf returns the names along a.b(x).c, root first, and the call that follows each.
func chainOf(n *node) (names []string, calls []*node) {
	var pending *node
	for ; n.Kind == tree.Call || n.Kind == tree.Member; n = n.Kids[0] {
		if n.Kind == tree.Call {
			pending = n
		} else {
			names, calls, pending = append(names, n.Text), append(calls, pending), nil
		}
	}
	root := ""
	if n.Kind == tree.Name {
		root = n.Text
	}
	names, calls = append(names, root), append(calls, pending)
	slices.Reverse(names)
	slices.Reverse(calls)
	return names, calls
}

// lastName returns the last of the names along a chain.
func lastName(n *node) string {
	names, _ := chainOf(n)
	return names[len(names)-1]
}

// brief is the start of the node's source, for a message.
func brief(n *node) string { return shortened(strings.Join(strings.Fields(n.Source), " ")) }

func shortened(text string) string {
	const longest = 100
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

// digestOf ignores white space.
func digestOf(text string) uint64 {
	h := fnv.New64a()
	for word := range strings.FieldsSeq(text) {
		_, _ = h.Write([]byte(word))
	}
	return h.Sum64()
}

// scope holds the variables of one function or block.
type scope struct {
	names  map[string]*node
	parent *scope
	// stars are the modules whose every name it passes on, and takes those that it can also see.
	stars, takes []module
}

func newScope(parent *scope) *scope { return &scope{names: map[string]*node{}, parent: parent} }

// binding names one variable.
type binding struct {
	scope *scope
	name  string
}

func (s *scope) find(name string) (binding, bool) {
	for ; s != nil; s = s.parent {
		if s.names[name] != nil {
			return binding{s, name}, true
		}
	}
	return binding{}, false
}
