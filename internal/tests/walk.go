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
	if value := w.overlay[b]; value != nil {
		return value
	}
	return b.scope.names[name]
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
	case target.kind == name && declare:
		if w.language == project.JavaScript && in.parent == nil && value.isFromImport() {
			// What require gives is spelled by the name that the file has for it.
			named := *value
			named.source, value = target.text, &named
		}
		in.names[target.text] = value
		delete(w.overlay, binding{in, target.text})
	case target.kind == name && w.callbacks > 0:
		w.set(target.text, newNode(operation, "after", value, anything), in)
	case target.kind == name:
		w.set(target.text, value, in)
	case target.kind == assign:
		w.bind(target.kids[0], value, in, declare) // The pattern has a default.
	case target.kind == list:
		for i, item := range target.kids {
			w.bind(item, element(value, indexNode(i)), in, declare)
		}
	case target.kind == record:
		for _, field := range target.kids {
			if field.kind == pair {
				w.bind(field.kids[0], w.member(value, field.text), in, declare)
			}
		}
	case target.kind == member && w.isSelf(target.kids[0], in):
		if w.overlay != nil {
			w.overlay[binding{nil, target.text}] = value
		}
	case len(target.kids) > 0:
		if w.trace.isOpen() {
			w.trace.keepReceiver(w.value(target.kids[0], in))
			w.trace.assign(w.value(target, in), value)
		}
		w.touch(target.kids[0], value, in)
	}
}

// isSelf reports whether an expression is the object that a test is a method of.
func (w *walk) isSelf(n *node, in *scope) bool {
	if w.language == project.Go && n.kind == name {
		n = cmp.Or(w.get(n.text, in), n)
	}
	return n.is(name, "self", "cls", "this")
}

// touch notes that something may have changed the object in a variable.
func (w *walk) touch(variable, cause *node, in *scope) {
	if variable.is(operation, "&") {
		variable = variable.kids[0]
	} else if variable.kind == name {
		if old := w.get(variable.text, in); old == nil || !slices.Contains([]tree.Kind{call, list, record, operation}, old.kind) {
			return
		}
	}
	if variable.kind != name {
		return
	}
	if old := w.get(variable.text, in); old != nil {
		w.set(variable.text, newNode(operation, "after", old, cause), in)
	}
}

// hoist declares a block's named functions ahead of its statements.
func (w *walk) hoist(body *node, in *scope) {
	for _, statement := range body.kids {
		if statement.kind == function && statement.text != "" {
			in.names[statement.text] = w.value(statement, in)
		}
	}
}

func (w *walk) statements(body *node, in *scope) {
	for _, statement := range body.kids {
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
	if w.helpers == 0 && n.line > 0 {
		if w.site = n.line; n.kind == call || n.kind == assertion {
			w.written = n
		}
	}
	switch n.kind {
	case block:
		if n.text == "scoped" {
			in = newScope(in)
		}
		w.hoist(n, in)
		w.statements(n, in)
	case assign:
		if n.text == "type" {
			return
		}
		value := w.value(n.kids[1], in)
		if value.kind == call {
			w.trace.keep(value, false)
		}
		w.bind(n.kids[0], value, in, n.text == "declare")
		if value.kind == call {
			w.effects = append(w.effects, value)
		}
	case loop:
		w.loop(n, in)
	case branch:
		w.branch(n, in)
	case leave:
		if value := w.value(n.kids[0], in); n.text == "return" {
			w.returned = append(w.returned, value)
		}
		w.left, w.failed = n.text, w.failed || n.text == "throw"
	case attempt:
		w.attempt(n, in)
	case within:
		w.within(n, in)
	case assertion:
		condition := w.value(n.kids[0], in)
		if holds, known := truth(condition); known && !holds {
			w.failed = true
		}
		w.claim(condition, true)
	case function, class:
	default:
		w.expression(n, in)
	}
}

func (w *walk) expression(n *node, in *scope) {
	if n.kind == member && w.fluentAssertion(n, in) {
		return
	}
	w.bare = n
	facts := len(w.facts)
	value := w.value(n, in)
	if n.kind != call || value.kind != call {
		return
	}
	names, _ := n.chain()
	if slices.ContainsFunc(names, func(name string) bool { return chatter[name] }) {
		return
	}
	w.effects = append(w.effects, value)
	w.trace.keep(value, len(w.facts) == facts)
	if n.kids[0].kind == member {
		w.touch(n.kids[0].kids[0], value, in)
	}
	for _, argument := range n.kids[1:] {
		w.touch(argument, value, in)
	}
}

// chatter names calls that bear on no result.
var chatter = setOf("print console Log Logf Print Println Printf Helper Parallel Cleanup By")

func (w *walk) loop(n *node, in *scope) {
	iterable, guards := w.value(n.kids[1], in), len(w.guards)
	if w.ownTable == 0 && w.helpers == 0 && isTableOfStructs(iterable) {
		w.ownTable = len(iterable.kids)
	}
	w.tables++
	for _, item := range itemsOf(iterable, n.text == "range") {
		inner := newScope(in)
		if w.language == project.Python {
			inner = in
		}
		w.bind(n.kids[0], item, inner, true)
		w.trace.fork("", func() { w.statement(n.kids[2], inner) })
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
	if iterable.kind == call {
		switch callee := iterable.kids[0]; {
		case callee.is(member, "items") && callee.kids[0].kind == record:
			return itemsOf(callee.kids[0], true)
		case (callee.is(member, "entries") || callee.is(name, "enumerate")) && len(iterable.kids) == 2:
			return itemsOf(iterable.kids[1], true)
		}
	}
	if iterable.kind != list && iterable.kind != record {
		return []*node{newNode(unknown, "each", iterable)}
	}
	items := []*node{}
	for i, item := range iterable.kids {
		key := indexNode(i)
		switch {
		case item.is(operation, "..."):
			items = append(items, itemsOf(item.kids[0], withKeys)...)
			continue
		case item.kind == pair:
			key, item = append(item.kids[1:len(item.kids):len(item.kids)], stringNode(item.text))[0], item.kids[0]
		}
		if withKeys {
			item = newNode(list, "", key, item)
		} else if iterable.kind == record {
			item = key
		}
		items = append(items, item)
	}
	return items
}

// branch takes the one arm that a known condition picks, or else both. An arm
// that fails the test is an assertion of the opposite condition.
func (w *walk) branch(n *node, in *scope) {
	condition, site := w.value(n.kids[0], in), w.site
	if holds, known := w.decide(condition); known {
		w.statement(n.kids[map[bool]int{true: 1, false: 2}[holds]], in)
		return
	}
	failedBefore, skipBefore := w.failed, w.skip
	exits, asserted := "", false
	for i, arm := range n.kids[1:] {
		guards := len(w.guards)
		if !asserted {
			w.guards = append(w.guards, "depends on `"+n.kids[0].brief()+"`")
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
		w.guards = append(w.guards, "comes after a "+exits+" under `"+n.kids[0].brief()+"`")
	}
}

func (w *walk) attempt(n *node, in *scope) {
	first, failedBefore := len(w.facts), w.failed
	w.statement(n.kids[0], in)
	left, inBody := w.left, len(w.facts)
	w.left, w.failed = "", false
	w.statement(n.kids[1], in)
	if n.text == "swallows" && !w.failed && len(w.facts) == inBody {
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
