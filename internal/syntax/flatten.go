package syntax

// #include "flatten.h"
import "C"

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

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
func (g *grammar) copyTree(root *sitter.Node, source string) *Node {
	// A sitter.Node starts with the C node.
	from := *(*C.TSNode)(unsafe.Pointer(root))
	flat := make([]C.FlatNode, C.assay_count(&from))
	flat = flat[:C.assay_flatten(&from, &flat[0], C.uint32_t(len(flat)))]

	nodes := make([]Node, len(flat))
	links := make([]*Node, len(flat))
	var parent *Node
	for i, f := range flat {
		n := &nodes[i]
		n.Type, n.Role = "ERROR", g.fields[f.field]
		if int(f.symbol) < len(g.symbols) {
			n.Type = g.symbols[f.symbol]
		}
		n.Start, n.End, n.Line, n.EndLine = int(f.start), int(f.end), int(f.row)+1, int(f.end_row)+1
		n.Named, n.Broken = f.flags&C.FLAT_NAMED != 0, f.flags&C.FLAT_BROKEN != 0
		n.Parent, n.source = parent, source
		if parent != nil {
			parent.Children = append(parent.Children, n)
		}
		if count := min(int(f.children), len(links)); count > 0 {
			n.Children, links, parent = links[:0:count], links[count:], n
		}
		for parent != nil && len(parent.Children) == cap(parent.Children) {
			parent = parent.Parent
		}
	}
	return &nodes[0]
}
