package tests

import (
	"hash/fnv"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// kind is the sort of a node. The comments give its text, then its kids.
type kind uint8

const (
	literal   kind = iota // a canonical spelling
	name                  // the name; for a default import, the module's stem
	imported              // the original name, "" for the whole module, or everything; the specifier
	member                // the member's name; the owner
	call                  // ; the callee, then the arguments
	list                  // ; the items
	record                // ; pairs
	pair                  // a key or keyword; the value, and the key if it is an expression
	operation             // the operator; the operands
	function              // its name; parameters, body, decorators
	class                 // its name; body, decorators
	block                 // ; statements
	assign                // "declare" or ""; target, value
	loop                  // "range" if it yields keys too; target, iterable, body
	branch                // ; condition, then, else
	leave                 // "return", "continue" or "throw"; the value
	attempt               // "swallows" or ""; body, handlers
	within                // ; Python's context manager, body
	assertion             // ; the condition
	unknown               // "each" for an item of a table that cannot be read; what it is made from
)

// node is both syntax and value: evaluating one gives another with its
// variables replaced. No kid is nil.
type node struct {
	kind kind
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

const (
	// everything is the name that `import *` and `export *` take from a module.
	everything = "*"
	// statesOutput stands in the place of a Go example's decorators.
	statesOutput = "output"
	// suiteHandle is the name of the receiver in a Go method.
	suiteHandle = "self"
)

func newNode(k kind, text string, kids ...*node) *node { return &node{kind: k, text: text, kids: kids} }

var (
	nothing = newNode(literal, "nil")
	yes     = newNode(literal, "true")
	no      = newNode(literal, "false")
	// anything is a value that comes from outside the test.
	anything = newNode(name, "?")
)

func stringNode(text string) *node { return newNode(literal, strconv.Quote(text)) }

// numberNode gives 0xff, 255, 255.0 and 255n one spelling.
func numberNode(text string) *node {
	text = strings.TrimSuffix(strings.ReplaceAll(text, "_", ""), "n")
	if whole, ok := new(big.Int).SetString(text, 0); ok {
		text = whole.String()
	} else if f, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	return newNode(literal, text)
}

// unescaped reads the inside of a quoted string. An escape that Go lacks stays as written.
func unescaped(text string) string {
	var out strings.Builder
	for text != "" {
		if len(text) > 1 && text[0] == '\\' && strings.ContainsRune("'\"`$", rune(text[1])) {
			out.WriteByte(text[1])
			text = text[2:]
		} else if c, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
			out.WriteRune(c)
			text = rest
		} else {
			out.WriteByte(text[0])
			text = text[1:]
		}
	}
	return out.String()
}

func (n *node) is(k kind, texts ...string) bool {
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
