package tests

import (
	"cmp"
	"slices"
	"strconv"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// value evaluates an expression as far as the test's own code allows.
func (w *walk) value(n *node, in *scope) *node {
	// A function stays one past the limits, since it may be a test that is still to be walked.
	if n.kind == function {
		closure := *n
		closure.scope = in
		return &closure
	}
	w.steps++
	if w.steps > maxSteps || w.nesting >= maxNesting {
		return anything
	}
	w.nesting++
	defer func() { w.nesting-- }()
	switch n.kind {
	case literal:
		return n
	case name:
		value := w.get(n.text, in)
		if value == nil {
			value = n
		}
		w.mentions[n.text] = true
		if value.kind == name {
			for _, known := range append([]*node{value}, value.kids...) {
				w.mentions[known.text] = true
			}
		}
		return value
	case imported:
		return w.imported(n, in)
	case member:
		if w.isSelf(n.kids[0], in) {
			if value := w.overlay[binding{nil, n.text}]; value != nil {
				return value
			}
			if value := w.method(n.kids[0], n.text, in); value != nil {
				return value
			}
		}
		return w.member(w.value(n.kids[0], in), n.text)
	case call:
		return w.call(n, in)
	case list, record, pair, operation, unknown:
		value := &node{kind: n.kind, text: n.text, kids: w.values(n.kids, in), line: n.line, source: n.source, origin: n}
		for _, kid := range value.kids {
			value.bulk += 1 + kid.bulk
		}
		if value.bulk > maxBulk {
			return newNode(unknown, "", value.kids...)
		}
		if value.is(operation, "[]") && len(value.kids) == 2 {
			return cmp.Or(itemAt(value.kids[0], value.kids[1]), value)
		}
		if value.is(operation, "-") && len(value.kids) == 1 && value.kids[0].kind == literal {
			return negative(value)
		}
		return value
	}
	// A statement inside a construct that is not modelled may or may not run.
	left, failed := w.left, w.failed
	w.statement(n, in)
	w.left, w.failed = left, failed
	return nothing
}

// negative folds the minus sign ahead of a literal into it.
func negative(n *node) *node {
	folded := &node{kind: literal, text: "-" + n.kids[0].text}
	if n.kids[0] == n.origin.kids[0] {
		folded.line, folded.source, folded.start = n.line, n.source, n.origin.start
	}
	return folded
}

// method returns what a test's own class or suite has under a name, or nil.
func (w *walk) method(self *node, key string, in *scope) *node {
	owner := "self"
	if receiver := w.get(self.text, in); w.language == project.Go && receiver != nil && len(receiver.kids) > 0 {
		owner = receiver.kids[0].text
	}
	return w.get(owner+"."+key, in)
}

func (w *walk) values(nodes []*node, in *scope) []*node {
	values := make([]*node, len(nodes))
	for i, n := range nodes {
		values[i] = w.value(n, in)
	}
	return values
}

func (w *walk) member(owner *node, key string) *node {
	w.mentions[key] = true
	switch {
	case owner.kind == record:
		if value := keyword(owner.kids, key); value != nil {
			return value
		}
		if w.language == project.JavaScript && !slices.ContainsFunc(owner.kids, func(n *node) bool { return n.kind != pair }) {
			return nothing
		}
	case owner.module != nil:
		if value := w.suite.exported(*owner.module, key); value != nil {
			return value
		}
		if w.language == project.Python {
			return &node{kind: member, text: key, kids: []*node{owner}, module: owner.module.inner(key)}
		}
	}
	return newNode(member, key, owner)
}

func element(owner, index *node) *node {
	return cmp.Or(itemAt(owner, index), newNode(operation, "[]", owner, index))
}

// itemAt returns the item of a literal at a constant index, or nil.
func itemAt(owner, index *node) *node {
	if i, err := strconv.Atoi(index.text); err == nil && index.kind == literal && owner.kind == list && 0 <= i && i < len(owner.kids) {
		return owner.kids[i]
	}
	if key, ok := index.asString(); ok && owner.kind == record && keyword(owner.kids, key) != nil {
		return keyword(owner.kids, key)
	}
	return nil
}

// truth folds a condition that is made of constants.
func truth(n *node) (holds, known bool) {
	switch {
	case n.kind == literal:
		return !slices.Contains([]string{"false", "nil", "0", `""`}, n.text), true
	case n.is(operation, "not"):
		holds, known = truth(n.kids[0])
		return !holds, known
	case n.is(operation, "and", "or"):
		decisive, all := n.text == "or", true
		for _, kid := range n.kids {
			if holds, known = truth(kid); known && holds == decisive {
				return decisive, true
			}
			all = all && known
		}
		return !decisive, all
	case n.is(operation, "==", "!=") && n.kids[0].kind == literal && n.kids[1].kind == literal:
		return (n.kids[0].text == n.kids[1].text) == (n.text == "=="), true
	}
	return false, false
}

var (
	skipCalls = setOf("Skip Skipf SkipNow skip skipTest xfail todo")
	failCalls = setOf("Error Errorf Fatal Fatalf Fail FailNow fail unreachable")
)

func (w *walk) call(n *node, in *scope) *node {
	if w.declareCall(n, in) || w.fluentAssertion(n, in) {
		return nothing
	}
	bare, callee := w.bare == n, w.value(n.kids[0], in)
	if path, ok := n.kids[len(n.kids)-1].asString(); ok && callee.is(name, "require") {
		return w.moduleValue(module{w.file, path}, "")
	}
	if callee.module != nil && w.language == project.JavaScript {
		callee = cmp.Or(w.suite.exported(*callee.module, "default"), callee)
	}
	if w.language == project.Go && callee.is(member, "T") && callee.kids[0].is(name, tree.Self) {
		return anything
	}
	if callee.kind == function {
		w.helpers++
		defer func() { w.helpers-- }()
		return w.invoke(callee, w.values(n.kids[1:], in))
	}
	// The test's own handle is a parameter or a module, and never a call's result.
	onHandle := callee.kind == name && w.language != project.Go ||
		callee.kind == member && callee.kids[0].kind == name && (w.language != project.Go || callee.kids[0].is(name, anything.text, tree.Self))
	// Ginkgo's Skip and Fail need no handle.
	isGinkgo := w.language == project.Go && callee.is(name, "Skip", "Fail") && bare
	switch {
	case callee.kind == member && skipCalls[callee.text] && callee.kids[0].is(name, anything.text, "self", "this", "pytest"), isGinkgo && callee.text == "Skip":
		w.skip, w.left = n, "return"
		return nothing
	case isGinkgo, onHandle && !w.isSuiteAssertion(callee) && failCalls[callee.text] && (w.language == project.Go && (len(n.kids) > 1 || callee.text != "Error") || callee.text[0] >= 'a'):
		w.failed = true
		return nothing
	case callee.is(member, "forEach", "map") && len(n.kids) == 2 && n.kids[1].kind == function:
		return w.each(callee, w.value(n.kids[1], in))
	}
	if written := n.kids[0]; callee.kind == member && written.kind == member && written.kids[0].kind != call {
		w.trace.keepReceiver(callee.kids[0])
	}
	first, arguments := len(w.facts), w.values(n.kids[1:], in)
	subtest := callee.is(member, "Run", "test") && onHandle
	for i, argument := range arguments {
		switch {
		case argument.kind != function:
		case subtest:
			w.trace.fork(separators[w.language]+titleOf(arguments[0]), func() { w.callBack(argument, true) })
		default:
			arguments[i] = w.callBack(argument, false)
		}
	}
	if subtest || w.namedAssertion(callee, arguments, first, bare) {
		return nothing
	}
	value := &node{kind: call, kids: append([]*node{callee}, arguments...), line: n.line, source: n.source, origin: n}
	for _, argument := range n.kids[1:] {
		if argument.is(operation, "&") {
			w.touch(argument, value, in)
		}
	}
	return value
}

func (w *walk) each(callee, body *node) *node {
	results := []*node{callee}
	w.tables++
	for _, item := range itemsOf(callee.kids[0], false) {
		w.trace.fork("", func() { results = append(results, w.invoke(body, []*node{item})) })
	}
	w.tables--
	return newNode(unknown, "", results...)
}

// callBack walks a function that is handed to other code, and returns what it does.
func (w *walk) callBack(f *node, subtest bool) *node {
	first, failed, skip := len(w.effects), w.failed, w.skip
	if !subtest {
		w.callbacks++
		defer func() { w.callbacks-- }()
	}
	result := w.invoke(f, nil)
	w.failed, w.skip = failed, skip
	return w.doneSince(first, result)
}

// doneSince makes one value of a result and the calls before it, newest first.
func (w *walk) doneSince(first int, result *node) *node {
	done := slices.Clone(w.effects[first:])
	if result != nothing {
		done = append(done, result)
	}
	slices.Reverse(done)
	return newNode(unknown, "", done...)
}

// invoke walks a function that the tests themselves define, and returns its result.
func (w *walk) invoke(f *node, arguments []*node) *node {
	if w.depth >= maxDepth {
		return newNode(unknown, "", append([]*node{anything}, arguments...)...)
	}
	in, given := newScope(f.scope), positional(arguments)
	for i, parameter := range f.kids[0].kids {
		// It keeps its spelling, by which a language may know a fixture.
		value := &node{kind: name, text: anything.text, source: parameter.text}
		if parameter.kind == assign {
			parameter, value = parameter.kids[0], w.value(parameter.kids[1], in)
		}
		switch named := keyword(arguments, parameter.text); {
		case parameter.is(operation, "..."):
			parameter, value = parameter.kids[0], newNode(list, "", given[min(i, len(given)):]...)
		case named != nil:
			value = named
		case i < len(given):
			value = given[i]
		}
		w.bind(parameter, value, in, true)
	}
	returned, guards, skip := w.returned, len(w.guards), w.skip
	w.returned, w.digest = nil, w.digest*31+digestOf(f.source)
	w.depth++
	w.statement(f.kids[1], in)
	w.depth--
	results := w.returned
	w.returned, w.guards, w.left = returned, w.guards[:guards], ""
	switch {
	case len(results) == 0 || w.skip != skip:
		return nothing
	case len(results) == 1:
		return results[0]
	}
	return newNode(unknown, "", results...)
}

// withFixtures adds to a row the arguments that pytest would supply by name.
func (w *walk) withFixtures(f *node, row []*node) []*node {
	if w.language != project.Python || w.depth >= maxDepth {
		return row
	}
	row = slices.Clone(row)
	for _, parameter := range f.kids[0].kids {
		if parameter.kind != name || keyword(row, parameter.text) != nil {
			continue
		}
		fixture := w.get(parameter.text, f.scope)
		if fixture == nil || fixture.source == f.source {
			fixture = w.sharedFixture(parameter.text)
		}
		if fixture != nil && fixture.kind == function && fixture.source != f.source {
			w.helpers, w.depth = w.helpers+1, w.depth+1
			row = append(row, newNode(pair, parameter.text, w.invoke(fixture, w.withFixtures(fixture, nil))))
			w.helpers, w.depth = w.helpers-1, w.depth-1
		}
	}
	return row
}
