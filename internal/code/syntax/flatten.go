package syntax

// #include "flatten.h"
import "C"

import (
	"fmt"
	"math/bits"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// deepest bounds a tree, since those who walk it recurse.
const deepest = 20_000

// grammar is a tree-sitter language with its names already in Go.
type grammar struct {
	language *sitter.Language
	symbols  []string
	fields   []string
}

func newGrammar(language *sitter.Language) *grammar {
	g := &grammar{language: language, fields: []string{""}}
	for i := range language.SymbolCount() {
		g.symbols = append(g.symbols, language.SymbolName(sitter.Symbol(i)))
	}
	// A Language holds nothing but the C pointer.
	pointer := *(*unsafe.Pointer)(unsafe.Pointer(language))
	for i := range int(C.assay_field_count(pointer)) {
		g.fields = append(g.fields, language.FieldName(i+1))
	}
	return g
}

// copyTree turns a C tree into Nodes. The binding needs a dozen calls into C
// for each node, which costs more than the parse; this needs two for the tree.
func (g *grammar) copyTree(root *sitter.Node, source string) (*Node, error) {
	// A sitter.Node starts with the C node.
	from := *(*C.TSNode)(unsafe.Pointer(root))
	store := storageFor(int(C.assay_count(&from)))
	flat := store.flat[:C.assay_flatten(&from, &store.flat[0], C.uint32_t(len(store.flat)))]
	nodes, links := store.nodes, store.links
	var parent *Node
	depth := 0
	for i, f := range flat {
		n := &nodes[i]
		n.Type, n.Role = "ERROR", g.fields[f.field]
		if int(f.symbol) < len(g.symbols) {
			n.Type = g.symbols[f.symbol]
		}
		n.Start, n.End, n.Line, n.EndLine = int(f.start), int(f.end), int(f.row)+1, int(f.end_row)+1
		n.Named, n.Broken = f.flags&C.FLAT_NAMED != 0, f.flags&C.FLAT_BROKEN != 0
		n.Parent, n.Children, n.source, n.faulty, n.store = parent, nil, source, false, nil
		if parent != nil {
			parent.Children = append(parent.Children, n)
		}
		if count := min(int(f.children), len(links)); count > 0 {
			n.Children, links, parent = links[:0:count], links[count:], n
			if depth++; depth > deepest {
				return nil, fmt.Errorf("line %d nests more than %d levels deep, which is the limit", n.Line, deepest)
			}
		}
		for parent != nil && len(parent.Children) == cap(parent.Children) {
			parent, depth = parent.Parent, depth-1
		}
	}
	nodes[0].store = store
	return &nodes[0], nil
}

// storage is the memory of one tree.
type storage struct {
	flat  []C.FlatNode
	nodes []Node
	links []*Node
}

// released holds storage by the bit length of its capacity.
var released [bits.UintSize + 1]sync.Pool

func storageFor(count int) *storage {
	class := bits.Len(uint(count))
	if store, ok := released[class].Get().(*storage); ok {
		return store
	}
	size := 1<<class - 1
	return &storage{make([]C.FlatNode, size), make([]Node, size), make([]*Node, size)}
}

// Release lets later trees reuse the memory of the one whose root is n. It is
// optional, and no node of the tree may be used afterwards.
func (n *Node) Release() {
	if store := n.store; store != nil {
		n.store = nil
		released[bits.Len(uint(len(store.nodes)))].Put(store)
	}
}
