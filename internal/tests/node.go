package tests

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/internal/code/tree"
)

// The kinds of node are those of the lowered tree.
const (
	literal   = tree.Literal
	name      = tree.Name
	imported  = tree.Imported
	member    = tree.Member
	call      = tree.Call
	list      = tree.List
	record    = tree.Record
	pair      = tree.Pair
	operation = tree.Operation
	function  = tree.Function
	class     = tree.Class
	block     = tree.Block
	assign    = tree.Assign
	loop      = tree.Loop
	branch    = tree.Branch
	leave     = tree.Leave
	attempt   = tree.Attempt
	within    = tree.Within
	assertion = tree.Assertion
	unknown   = tree.Unknown
)

// node is a tree.Node, or the value that evaluating one gives, with its variables
// replaced. An unknown with the text "each" is an item of a table that cannot be read.
type node struct {
	kind tree.Kind
	text string
	kids []*node
	line int
	// source is the text that the node was lowered from, and start its offset.
	source string
	start  int
	// origin is the syntax that a value was evaluated from, if their kids correspond.
	origin *node
	// module is set on a value that may be a module.
	module *module
	// scope is where a function value was made.
	scope *scope
	// bulk counts the parts of an evaluated list or operation, a shared one each time.
	bulk int
}

func nodeOf(n *tree.Node) *node {
	switch n {
	case tree.Nothing:
		return nothing
	case tree.Anything:
		return anything
	}
	made := &node{kind: n.Kind, text: n.Text, kids: make([]*node, len(n.Kids)), line: n.Line, source: n.Source, start: n.Start}
	for i, kid := range n.Kids {
		made.kids[i] = nodeOf(kid)
	}
	return made
}

func newNode(k tree.Kind, text string, kids ...*node) *node {
	return &node{kind: k, text: text, kids: kids}
}

var (
	nothing = newNode(literal, "nil")
	// anything is a value that comes from outside the test.
	anything = newNode(name, "?")
)

func stringNode(text string) *node { return newNode(literal, strconv.Quote(text)) }

func indexNode(i int) *node { return newNode(literal, strconv.Itoa(i)) }

func (n *node) is(k tree.Kind, texts ...string) bool {
	return n.kind == k && (len(texts) == 0 || slices.Contains(texts, n.text))
}

// isOutside reports whether a value comes from outside the test, as its handle does.
func (n *node) isOutside() bool { return n.is(name, anything.text) }

func (n *node) asString() (string, bool) {
	text, err := strconv.Unquote(n.text)
	return text, n.kind == literal && err == nil
}

// keyword returns the value under a key in a record, or in a call's arguments.
func keyword(kids []*node, key string) *node {
	for _, kid := range slices.Backward(kids) {
		if kid.is(pair, key) {
			return kid.kids[0]
		}
	}
	return nil
}

func positional(arguments []*node) []*node {
	return slices.DeleteFunc(slices.Clone(arguments), func(n *node) bool { return n.kind == pair })
}

// chain returns the names along a.b(x).c, root first, and the call that follows each.
func (n *node) chain() (names []string, calls []*node) {
	var pending *node
	for ; n.kind == call || n.kind == member; n = n.kids[0] {
		if n.kind == call {
			pending = n
		} else {
			names, calls, pending = append(names, n.text), append(calls, pending), nil
		}
	}
	root := ""
	if n.kind == name {
		root = n.text
	}
	names, calls = append(names, root), append(calls, pending)
	slices.Reverse(names)
	slices.Reverse(calls)
	return names, calls
}

// lastName returns the last of the names along a chain.
func (n *node) lastName() string {
	names, _ := n.chain()
	return names[len(names)-1]
}

// brief is the start of the node's source, for a message.
func (n *node) brief() string { return shortened(strings.Join(strings.Fields(n.source), " ")) }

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
	for word := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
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
