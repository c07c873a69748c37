// Package tree lowers TypeScript, JavaScript, Python and Go to one small tree,
// so that an idiom is recognised once for every language. It reads syntax alone.
package tree

import (
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/project"
)

// Kind is the sort of a node.
type Kind uint8

// The kinds. The comments give a node's Text, then its Kids.
const (
	Literal   Kind = iota // a canonical spelling, which for a string is Go's
	Name                  // the name; for Self in Go, the receiver's type
	Imported              // the name, as in a syntax.Binding; the specifier
	Member                // the member's name; the owner
	Call                  // ; the callee, then the arguments
	List                  // ; the items
	Record                // ; pairs
	Pair                  // a key or keyword; the value, and the key if it is an expression
	Operation             // the operator, "[]" for an index or type arguments, "list" or "dict" for a type; the operands
	Function              // its name, in Go after its receiver's type and a dot; parameters, body, decorators
	Class                 // its name; body, decorators. It is also a struct, an interface or an enum
	Block                 // "scoped" or ""; statements
	Assign                // "declare", "type" or ""; target, value
	Loop                  // "range" if it yields keys too; target, iterable, body
	Branch                // ; condition, then, else
	Leave                 // "return", "continue" or "throw"; the value
	Attempt               // "swallows" or ""; body, handlers
	Within                // ; Python's context manager, body
	Assertion             // ; the condition
	Unknown               // ; what it is made from
)

// Names with a meaning of their own.
const (
	// StatesOutput stands in the place of the decorators of a Go example that states its output.
	StatesOutput = "output"
	// Self is the value of a Go method's receiver.
	Self = "self"
)

// Node is an expression, a type or a statement. No kid is nil.
type Node struct {
	Kind Kind
	Text string
	Kids []*Node
	// Source is the text that it was lowered from, and Start its offset. Lines count
	// from 1. All four are empty in a node that only the lowering has.
	Source        string
	Start         int
	Line, EndLine int

	// Type is a parameter's, a member's or a Go literal's, and for a class the list of its bases. It may be nil.
	Type *Node
	// Doc is the comment above a declaration, and Tag a Go field's tag.
	Doc, Tag string
	Optional bool

	// Note belongs to a reader that makes nodes of its own. Lowering never sets it.
	Note any
}

// Parse lowers a file, in the language that path's extension names. Bad syntax is no error.
func Parse(ctx context.Context, path string, text []byte) (*Node, error) {
	if project.LanguageOf(path) == project.Go {
		return ParseGo(text), nil
	}
	root, err := syntax.Parse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	return Lower(path, root), nil
}

// Lower lowers a part of a TypeScript, JavaScript or Python file.
func Lower(path string, n *syntax.Node) *Node {
	if project.LanguageOf(path) == project.Python {
		return script{own: pythonStatement}.lower(n)
	}
	return script{own: javascriptStatement}.lower(n)
}

// New returns a node that has no place in a file.
func New(k Kind, text string, kids ...*Node) *Node { return &Node{Kind: k, Text: text, Kids: kids} }

var (
	// Nothing stands for a part that is left out, and Anything for a value that is not known.
	Nothing  = New(Literal, "nil")
	Anything = New(Name, "?")

	yes = New(Literal, "true")
	no  = New(Literal, "false")
)

// Is reports whether the node is of a kind and, if any are given, has one of the texts.
func (n *Node) Is(k Kind, texts ...string) bool {
	return n.Kind == k && (len(texts) == 0 || slices.Contains(texts, n.Text))
}

// IsImport reports whether the node does nothing but bind names to what other modules have.
func (n *Node) IsImport() bool {
	if n.Kind == Block {
		return len(n.Kids) > 0 && !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.IsImport() })
	}
	return n.Kind == Assign && n.Kids[1].Kind == Imported
}

// AsString returns the value of a string literal.
func (n *Node) AsString() (string, bool) {
	text, err := strconv.Unquote(n.Text)
	return text, n.Kind == Literal && err == nil
}

// String returns the literal of a text.
func String(text string) *Node { return New(Literal, strconv.Quote(text)) }

// numberNode gives 0xff, 255, 255.0 and 255n one spelling.
func numberNode(text string) *Node {
	text = strings.TrimSuffix(strings.ReplaceAll(text, "_", ""), "n")
	if whole, ok := new(big.Int).SetString(text, 0); ok {
		text = whole.String()
	} else if f, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	return New(Literal, text)
}

// entry is a pair whose key is written as an expression.
func entry(key, value *Node) *Node {
	if text, ok := key.AsString(); ok {
		return New(Pair, text, value)
	}
	return New(Pair, key.Text, value, key)
}

func imported(b syntax.Binding) *Node { return New(Imported, b.Name, New(Literal, b.Specifier)) }

// importAs declares a local name for what a module has under another, or for all of it.
func importAs(b syntax.Binding) *Node {
	value := imported(b)
	value.Source = b.As
	return New(Assign, "declare", New(Name, b.As), value)
}

func lowerEach[T any](nodes []T, lower func(T) *Node) []*Node {
	lowered := make([]*Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = lower(n)
	}
	return lowered
}
