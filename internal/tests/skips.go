package tests

import (
	"strings"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// MaySkip is a quick test of whether some code names a call that skips its test.
func MaySkip(text string) bool {
	for name := range skipCalls {
		if strings.Contains(text, name+"(") {
			return true
		}
	}
	return false
}

// SkipsItself reports whether the function of a test in a file skips it before any decision is made.
func SkipsItself(path string, function *tree.Node) bool {
	if function.Kind == tree.Call {
		function = wrappedBody([]*node{function})
	}
	if function.Kind != tree.Function {
		return false
	}
	body, _ := opening(function.Kids[1])
	s := &suite{}
	s.declare(&File{path: path, body: tree.New(tree.Block, "")})
	w := s.newWalk(path)
	w.overlay = map[binding]*node{}
	w.invoke(w.value(tree.New(tree.Function, "", function.Kids[0], body, tree.Nothing), newScope(nil)), nil)
	return w.skip != nil
}

// opening returns the part of a statement that runs whatever happens, and whether that is all of it.
func opening(n *node) (part *node, isWhole bool) {
	bindsReceiver := n.Kind == tree.Assign && n.Kids[1].Is(tree.Name, tree.Self)
	if n.Kind == tree.Call || n.Kind == tree.Literal || bindsReceiver {
		return n, true
	}
	block := tree.New(tree.Block, "")
	if n.Kind != tree.Block {
		return block, false
	}
	for _, statement := range n.Kids {
		part, isWhole = opening(statement)
		block.Kids = append(block.Kids, part)
		if !isWhole {
			return block, false
		}
	}
	return block, true
}

// isSkip reports whether a callee is a way to skip that the test's handle, or pytest, offers.
func (w *walk) isSkip(callee *node) bool {
	if callee.Kind != tree.Member || !skipCalls[callee.Text] {
		return false
	}
	owner := callee.Kids[0]
	if w.language == project.Python && owner.Is(tree.Name, tree.Anything.Text) {
		return callee.Text == "skipTest" // Any other parameter is a fixture, with methods of its own.
	}
	return owner.Is(tree.Name, tree.Anything.Text, "self", "this", "pytest")
}

// skipsAlways reports whether a call that skips has no condition, such as vitest's can take.
func (w *walk) skipsAlways(call *node) bool {
	if w.language != project.JavaScript || len(call.Kids) == 1 {
		return true
	}
	_, isReason := call.Kids[1].AsString()
	return isReason
}
