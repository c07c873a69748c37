package rewrite

import (
	"cmp"
	"regexp"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

type stateKind int

const (
	// A cache must be emptied between plans, or it would hide probes and keep a
	// mutant's results. Tests with no mock can share it. For a plain one, it is enough to run
	// its initialiser again.
	plainCache stateKind = iota + 1
	cacheState
	// Other state shows in results, so each test needs a fresh module.
	visibleState
)

var (
	cacheName       = regexp.MustCompile(`(?i)cache|memo|interned`)
	changingMethods = []string{"push", "pop", "shift", "unshift", "splice", "set", "add", "delete", "clear"}
)

// Changed returns the reference that a node assigns to or changes in place, or nil.
func Changed(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("assignment_expression", "augmented_assignment_expression"):
		return source.Bare(n.Field("left"))
	case n.Is("update_expression") || operator(n) == "delete":
		return source.Bare(n.Field("argument"))
	}
	if receiver, name, _ := source.MethodCall(n); slices.Contains(changingMethods, name) {
		return source.Bare(receiver)
	}
	return nil
}

// Root returns the name, or the `this`, from which a path of properties starts.
func Root(n *syntax.Node) *syntax.Node {
	for n.Is("member_expression", "subscript_expression") {
		n = source.Bare(n.Field("object"))
	}
	return n
}

// moduleState finds the top-level variables that a file's functions change.
func moduleState(file *source.File) map[string]stateKind {
	state := map[string]stateKind{}
	for n := range file.Root.All() {
		changed := Changed(n)
		root := Root(changed)
		name := root.Text()
		declaration := file.Values[name]
		if !root.Is("identifier") || declaration == nil || source.Binder(root, name) != nil {
			continue
		}
		function := source.Enclosing(n, syntax.IsFunction)
		// A client's delete or set changes the outside world, not the module.
		isClient := n.Is("call_expression") && source.Held(declaration).Is("call_expression") && !cacheName.MatchString(name)
		switch {
		case function == nil || isClient || syntax.IsFunction(declaration) && changed == root:
		case cacheName.MatchString(changed.Text()) || isLazy(n, name):
			state[name] = max(state[name], cacheState)
		default:
			state[name] = visibleState
		}
	}
	for name, kind := range state {
		if kind == cacheState && isSelfContained(file, name) {
			state[name] = plainCache
		}
	}
	return state
}

// isSelfContained reports whether only its own declaration, which has no function
// in it, sets a variable up.
func isSelfContained(file *source.File, name string) bool {
	declarator := file.Values[name]
	contained := declarator.Is("variable_declarator") && len(declarator.Parent.Parts()) == 1 && declarator.Parent.Parent == file.Root
	file.Root.Walk(func(n *syntax.Node) bool {
		isInside := source.Contains(declarator, n)
		if syntax.IsFunction(n) {
			contained = contained && !isInside
			return false
		}
		contained = contained && (isInside || !n.Is("identifier", "shorthand_property_identifier") || n.Text() != name)
		return contained
	})
	return contained
}

// resettable rewrites the declaration of a plain cache, so that the worker can empty it.
func (r *rewriter) resettable(n *syntax.Node) (string, bool) {
	declarator := n.First()
	name := declarator.Field("name").Text()
	if r.state[name] != plainCache || r.file.Values[name] != declarator {
		return "", false
	}
	keyword, initial := "let ", cmp.Or(declarator.Field("value").Text(), "undefined")
	if n.Is("variable_declaration") {
		keyword = "var "
	}
	return keyword + declarator.Text() + ";$assay.resets.push(() => { " + name + " = " + initial + "; });", true
}

// isLazy reports whether an assignment only fills a variable that is still empty,
// with a value that does not stem from an argument.
func isLazy(n *syntax.Node, name string) bool {
	lazy := operator(n) == "??=" || operator(n) == "||="
	if guard := source.Enclosing(n, func(a *syntax.Node) bool { return a.Is("if_statement") }); guard != nil {
		test := source.Bare(guard.Field("condition")).Text()
		lazy = lazy || n.Is("assignment_expression") && (test == "!"+name || test == name+" === undefined" || test == name+" === null")
	}
	for part := range n.Field("right").All() {
		lazy = lazy && (!part.Is("identifier") || source.Binder(part, part.Text()) == nil)
	}
	return lazy && !n.Field("right").Is("true")
}

// stateMark returns the call by which a function reports that it uses state.
func (r *rewriter) stateMark(function *syntax.Node) string {
	if len(r.state) == 0 {
		return ""
	}
	var kind stateKind
	function.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier", "shorthand_property_identifier") && r.state[n.Text()] > kind && source.Binder(n, n.Text()) == nil {
			kind = r.state[n.Text()]
		}
		return n == function || !syntax.IsFunction(n)
	})
	switch {
	case kind == plainCache && r.own:
		return ", $assay.cached()"
	case kind <= plainCache:
		return ""
	case kind == cacheState && r.own:
		return ", $assay.state(false), $assay.cached()"
	case kind == visibleState && r.own:
		return ", $assay.state(true)"
	case kind == visibleState:
		return ", $assay.state(false, true)"
	}
	return ", $assay.state(false)"
}
