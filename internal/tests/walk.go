package tests

import (
	"cmp"
	"slices"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// These bound the work on one row of one test, whatever its code does.
const (
	maxSteps = 500_000
	maxDepth = 12
	// atomsPerStep prices the spelling out of a term, which may be far longer than its code.
	atomsPerStep = 8
	// maxNesting keeps the stack small, however deep the syntax of each helper goes.
	maxNesting = 2000
	// maxBulk stops a value that doubles, as in `x = x && x`, from being unfolded.
	maxBulk = 100_000
)

// walk is one pass over a file's top level, or over one row of a test.
type walk struct {
	suite    *suite
	file     string
	language project.Language
	// group is where a test that is declared now belongs.
	group group
	// overlay takes a test's assignments, so that no other test sees them. It
	// is nil at the top level.
	overlay map[binding]*node

	trace *trace
	facts []Fact
	// effects are the calls made by statements that assert nothing.
	effects  []*node
	mentions map[string]bool
	digest   uint64
	skip     *node
	// bare is the latest expression that is a whole statement.
	bare *node

	// guards say why the code now walked might not run.
	guards []string
	// left is how the current block was left: by "return", "continue" or not at all.
	left     string
	returned []*node
	// failed is set by a statement that fails the test outright.
	failed bool
	// site is the line of the test's own statement that is being walked.
	site int
	// written is the last call or assertion that stood as a statement of the test itself.
	written *node
	// ownTable is the size of the first table of structs that the test itself loops over.
	ownTable int

	steps, depth, nesting, helpers, callbacks, tables int
}

func (s *suite) newWalk(file string) *walk {
	return &walk{suite: s, file: file, language: project.LanguageOf(file), mentions: map[string]bool{}}
}

func (w *walk) get(name string, in *scope) *node {
	b, ok := in.find(name)
	if !ok {
		return w.taken(name, in)
	}
	return cmp.Or(w.overlay[b], b.scope.names[name])
}

func (w *walk) set(name string, value *node, in *scope) {
	switch b, ok := in.find(name); {
	case !ok:
		in.names[name] = value
	case w.overlay != nil:
		w.overlay[b] = value
	default:
		b.scope.names[name] = value
	}
}

// bind gives a value to a name, or takes it apart for a pattern.
func (w *walk) bind(target, value *node, in *scope, declare bool) {
	export, isExport := exportedAs(target)
	switch {
	case isExport && w.overlay == nil:
		in.names[export] = value
	case target.Kind == tree.Name && declare:
		if w.language == project.JavaScript && in.parent == nil && isFromImport(value) {
			// What require gives is spelled by the name that the file has for it.
			named := *value
			named.Source, value = target.Text, &named
		}
		in.names[target.Text] = value
		delete(w.overlay, binding{in, target.Text})
	case target.Kind == tree.Name && w.callbacks > 0:
		w.set(target.Text, tree.New(tree.Operation, "after", value, tree.Anything), in)
	case target.Kind == tree.Name:
		w.set(target.Text, value, in)
	case target.Kind == tree.Assign:
		w.bind(target.Kids[0], value, in, declare) // The pattern has a default.
	case target.Kind == tree.List:
		for i, item := range target.Kids {
			w.bind(item, element(value, indexNode(i)), in, declare)
		}
	case target.Kind == tree.Record:
		for _, field := range target.Kids {
			if field.Kind == tree.Pair {
				w.bind(field.Kids[0], w.member(value, field.Text), in, declare)
			}
		}
	case target.Kind == tree.Member && w.isSelf(target.Kids[0], in):
		if w.overlay != nil {
			w.overlay[binding{nil, target.Text}] = value
		}
	case len(target.Kids) > 0:
		if target.Kind == tree.Member {
			w.mentions[target.Text] = true // It may have a setter.
		}
		if w.trace.isOpen() {
			w.trace.keepReceiver(w.value(target.Kids[0], in))
			w.trace.assign(w.value(target, in), value)
		}
		w.touch(target.Kids[0], value, in)
	}
}

// isSelf reports whether an expression is the object that a test is a method of.
func (w *walk) isSelf(n *node, in *scope) bool {
	if w.language == project.Go && n.Kind == tree.Name {
		n = cmp.Or(w.get(n.Text, in), n)
	}
	return n.Is(tree.Name, "self", "cls", "this")
}

// touch notes that something may have changed the object in a variable.
func (w *walk) touch(variable, cause *node, in *scope) {
	byAddress := variable.Is(tree.Operation, "&")
	if byAddress {
		variable = variable.Kids[0]
	}
	if variable.Kind != tree.Name {
		return
	}
	old := w.get(variable.Text, in)
	if old != nil && (byAddress || slices.Contains([]tree.Kind{tree.Call, tree.List, tree.Record, tree.Operation}, old.Kind)) {
		w.set(variable.Text, tree.New(tree.Operation, "after", old, cause), in)
	}
}

// hoist declares a block's named functions ahead of its statements.
func (w *walk) hoist(body *node, in *scope) {
	for _, statement := range body.Kids {
		if statement.Kind == tree.Function && statement.Text != "" {
			in.names[statement.Text] = w.value(statement, in)
		}
	}
}

func (w *walk) statements(body *node, in *scope) {
	for _, statement := range body.Kids {
		if w.left != "" {
			return
		}
		w.statement(statement, in)
	}
}

func (w *walk) statement(n *node, in *scope) {
	if w.nesting >= maxNesting {
		return
	}
	w.nesting++
	defer func() { w.nesting-- }()
	if w.helpers == 0 && n.Line > 0 {
		if w.site = n.Line; n.Kind == tree.Call || n.Kind == tree.Assertion {
			w.written = n
		}
	}
	switch n.Kind {
	case tree.Block:
		if n.Text == "scoped" {
			in = newScope(in)
		}
		w.hoist(n, in)
		w.statements(n, in)
	case tree.Assign:
		if n.Text == "type" {
			return
		}
		if w.language == project.Go && n.IsImport() && w.suite.resolver != nil {
			local := w.suite.resolver.GoLocal(w.file, n.Kids[1].Kids[0].Text, n.Kids[0].Text)
			n = tree.New(tree.Assign, n.Text, tree.New(tree.Name, local), n.Kids[1])
		}
		value := w.value(n.Kids[1], in)
		if value.Kind == tree.Call {
			w.trace.keep(value, false)
		}
		w.bind(n.Kids[0], value, in, n.Text == "declare")
		if value.Kind == tree.Call {
			w.effects = append(w.effects, value)
		}
	case tree.Loop:
		w.loop(n, in)
	case tree.Branch:
		w.branch(n, in)
	case tree.Leave:
		if value := w.value(n.Kids[0], in); n.Text == "return" {
			w.returned = append(w.returned, value)
		}
		w.left, w.failed = n.Text, w.failed || n.Text == "throw"
	case tree.Attempt:
		w.attempt(n, in)
	case tree.Within:
		w.within(n, in)
	case tree.Assertion:
		condition := w.value(n.Kids[0], in)
		if holds, known := truth(condition); known && !holds {
			w.failed = true
		}
		w.claim(condition, true)
	case tree.Function, tree.Class:
	default:
		w.expression(n, in)
	}
}

func (w *walk) expression(n *node, in *scope) {
	if n.Kind == tree.Member && w.fluentAssertion(n, in) {
		return
	}
	w.bare = n
	facts := len(w.facts)
	value := w.value(n, in)
	if n.Kind != tree.Call || value.Kind != tree.Call {
		return
	}
	names, _ := chainOf(n)
	if slices.ContainsFunc(names, func(name string) bool { return chatter[name] }) {
		return
	}
	w.effects = append(w.effects, value)
	w.trace.keep(value, len(w.facts) == facts)
	if n.Kids[0].Kind == tree.Member {
		w.touch(n.Kids[0].Kids[0], value, in)
	}
	for _, argument := range n.Kids[1:] {
		w.touch(argument, value, in)
	}
}

// chatter names calls that bear on no result.
var chatter = setOf("print console Log Logf Print Println Printf Helper Parallel Cleanup By")

func (w *walk) loop(n *node, in *scope) {
	iterable, guards := w.value(n.Kids[1], in), len(w.guards)
	if w.ownTable == 0 && w.helpers == 0 && isTableOfStructs(iterable) {
		w.ownTable = len(iterable.Kids)
	}
	w.tables++
	for _, item := range itemsOf(iterable, n.Text == "range") {
		inner := newScope(in)
		if w.language == project.Python {
			inner = in
		}
		w.bind(n.Kids[0], item, inner, true)
		w.trace.fork(func() { w.statement(n.Kids[2], inner) })
		if w.guards = w.guards[:guards]; w.left == "continue" {
			w.left = ""
		} else if w.left != "" {
			break
		}
	}
	w.tables--
}

// itemsOf lists what a loop yields, or one stand-in for all if that cannot be read.
func itemsOf(iterable *node, withKeys bool) []*node {
	if iterable.Kind == tree.Call {
		switch callee := iterable.Kids[0]; {
		case callee.Is(tree.Member, "items") && callee.Kids[0].Kind == tree.Record:
			return itemsOf(callee.Kids[0], true)
		case (callee.Is(tree.Member, "entries") || callee.Is(tree.Name, "enumerate")) && len(iterable.Kids) == 2:
			return itemsOf(iterable.Kids[1], true)
		}
	}
	if iterable.Kind != tree.List && iterable.Kind != tree.Record {
		return []*node{tree.New(tree.Unknown, "each", iterable)}
	}
	items := []*node{}
	for i, item := range iterable.Kids {
		key := indexNode(i)
		switch {
		case item.Is(tree.Operation, "..."):
			items = append(items, itemsOf(item.Kids[0], withKeys)...)
			continue
		case item.Kind == tree.Pair && len(item.Kids) > 1:
			key, item = item.Kids[1], item.Kids[0]
		case item.Kind == tree.Pair:
			key, item = tree.String(item.Text), item.Kids[0]
		}
		if withKeys {
			item = tree.New(tree.List, "", key, item)
		} else if iterable.Kind == tree.Record {
			item = key
		}
		items = append(items, item)
	}
	return items
}

// branch takes the one arm that a known condition picks, or else both. An arm
// that fails the test is an assertion of the opposite condition.
func (w *walk) branch(n *node, in *scope) {
	condition, site := w.value(n.Kids[0], in), w.site
	switch holds, known := w.decide(condition); {
	case known && holds:
		w.statement(n.Kids[1], in)
		return
	case known:
		w.statement(n.Kids[2], in)
		return
	}
	failedBefore, skipBefore := w.failed, w.skip
	exits, asserted := "", false
	for i, arm := range n.Kids[1:] {
		guards := len(w.guards)
		if !asserted {
			w.guards = append(w.guards, "depends on `"+brief(n.Kids[0])+"`")
		}
		w.failed = false
		mark := w.trace.mark()
		w.statement(arm, in)
		w.guards = w.guards[:guards]
		if w.failed {
			w.trace.rewind(mark)
			w.site, asserted = site, true
			w.claim(condition, i == 1)
		} else if w.left != "" && w.skip == skipBefore {
			// A skip is no guard, because the runner reports it.
			exits = w.left
		}
		w.left, w.skip = "", skipBefore
	}
	if w.failed = failedBefore; exits != "" && !asserted {
		w.guards = append(w.guards, "comes after a "+exits+" under `"+brief(n.Kids[0])+"`")
	}
}

func (w *walk) attempt(n *node, in *scope) {
	first, failedBefore := len(w.facts), w.failed
	w.statement(n.Kids[0], in)
	left, inBody := w.left, len(w.facts)
	w.left, w.failed = "", false
	w.statement(n.Kids[1], in)
	if n.Text == "swallows" && !w.failed && len(w.facts) == inBody {
		w.guardFrom(first, "is in a try block that swallows its failure")
	}
	if w.left, w.failed = "", failedBefore; left == "return" {
		w.left = left
	}
}

func (w *walk) guardFrom(first int, guard string) {
	for i := first; i < len(w.facts); i++ {
		w.facts[i].Guard = guard
	}
}
