package tests

import (
	"cmp"
	"slices"
	"strconv"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// value evaluates an expression as far as the test's own code allows.
func (w *walk) value(n *node, in *scope) *node {
	// A function stays one past the limits, since it may be a test that is still to be walked.
	if n.Kind == tree.Function {
		closure := *n
		closure.Note = note{scope: in}
		return &closure
	}
	w.steps++
	if w.steps > maxSteps || w.nesting >= maxNesting {
		return tree.Anything
	}
	w.nesting++
	defer func() { w.nesting-- }()
	switch n.Kind {
	case tree.Literal:
		return n
	case tree.Name:
		value := cmp.Or(w.get(n.Text, in), n)
		w.mentions[n.Text] = true
		if value.Kind == tree.Name {
			for _, known := range append([]*node{value}, value.Kids...) {
				w.mentions[known.Text] = true
			}
		}
		return value
	case tree.Imported:
		return w.imported(n, in)
	case tree.Member:
		if w.isSelf(n.Kids[0], in) {
			if value := w.overlay[binding{nil, n.Text}]; value != nil {
				return value
			}
			if value := w.method(n.Kids[0], n.Text, in); value != nil {
				return value
			}
		}
		return w.member(w.value(n.Kids[0], in), n.Text)
	case tree.Call:
		return w.call(n, in)
	case tree.List, tree.Record, tree.Pair, tree.Operation, tree.Unknown:
		value := &node{Kind: n.Kind, Text: n.Text, Kids: w.values(n.Kids, in), Line: n.Line, Source: n.Source}
		bulk := 0
		for _, kid := range value.Kids {
			bulk += 1 + noteOn(kid).bulk
		}
		value.Note = note{origin: n, bulk: bulk}
		if bulk > maxBulk {
			return tree.New(tree.Unknown, "", value.Kids...)
		}
		if value.Is(tree.Operation, "[]") && len(value.Kids) == 2 {
			return cmp.Or(itemAt(value.Kids[0], value.Kids[1]), value)
		}
		if value.Is(tree.Operation, "-") && len(value.Kids) == 1 && value.Kids[0].Kind == tree.Literal {
			return negative(value)
		}
		return value
	}
	// A statement inside a construct that is not modelled may or may not run.
	left, failed := w.left, w.failed
	w.statement(n, in)
	w.left, w.failed = left, failed
	return tree.Nothing
}

// negative folds the minus sign ahead of a literal into it.
func negative(n *node) *node {
	folded := &node{Kind: tree.Literal, Text: "-" + n.Kids[0].Text}
	if n.Kids[0] == noteOn(n).origin.Kids[0] {
		folded.Line, folded.Source, folded.Start = n.Line, n.Source, noteOn(n).origin.Start
	}
	return folded
}

// method returns what a test's own class or suite has under a name, or nil.
func (w *walk) method(self *node, key string, in *scope) *node {
	owner := "self"
	if receiver := w.get(self.Text, in); w.language == project.Go && receiver != nil && len(receiver.Kids) > 0 {
		owner = receiver.Kids[0].Text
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
	case owner.Kind == tree.Record:
		if value := keyword(owner.Kids, key); value != nil {
			return value
		}
		if w.language == project.JavaScript && !slices.ContainsFunc(owner.Kids, func(n *node) bool { return n.Kind != tree.Pair }) {
			return tree.Nothing
		}
	case noteOn(owner).module != nil:
		if value := w.suite.exported(*noteOn(owner).module, key); value != nil {
			return value
		}
		if w.language == project.Python {
			return &node{Kind: tree.Member, Text: key, Kids: []*node{owner}, Note: note{module: noteOn(owner).module.inner(key)}}
		}
	}
	return tree.New(tree.Member, key, owner)
}

func element(owner, index *node) *node {
	return cmp.Or(itemAt(owner, index), tree.New(tree.Operation, "[]", owner, index))
}

// itemAt returns the item of a literal at a constant index, or nil.
func itemAt(owner, index *node) *node {
	if i, err := strconv.Atoi(index.Text); err == nil && index.Kind == tree.Literal && owner.Kind == tree.List && 0 <= i && i < len(owner.Kids) {
		return owner.Kids[i]
	}
	if key, ok := index.AsString(); ok && owner.Kind == tree.Record {
		return keyword(owner.Kids, key)
	}
	return nil
}

// truth folds a condition that is made of constants.
func truth(n *node) (holds, known bool) {
	switch {
	case n.Kind == tree.Literal:
		return !slices.Contains([]string{"false", "nil", "0", `""`}, n.Text), true
	case n.Is(tree.Operation, "not"):
		holds, known = truth(n.Kids[0])
		return !holds, known
	case n.Is(tree.Operation, "and", "or"):
		decisive, all := n.Text == "or", true
		for _, kid := range n.Kids {
			if holds, known = truth(kid); known && holds == decisive {
				return decisive, true
			}
			all = all && known
		}
		return !decisive, all
	case n.Is(tree.Operation, "==", "!=") && n.Kids[0].Kind == tree.Literal && n.Kids[1].Kind == tree.Literal:
		return (n.Kids[0].Text == n.Kids[1].Text) == (n.Text == "=="), true
	}
	return false, false
}

var (
	skipCalls = setOf("Skip Skipf SkipNow skip skipTest xfail todo")
	failCalls = setOf("Error Errorf Fatal Fatalf Fail FailNow fail unreachable")
)

func (w *walk) call(n *node, in *scope) *node {
	if w.declareCall(n, in) || w.fluentAssertion(n, in) {
		return tree.Nothing
	}
	bare, callee := w.bare == n, w.value(n.Kids[0], in)
	if w.language == project.JavaScript && len(n.Kids) > 1 && syntax.IsLoader(n.Kids[0].Source) {
		if path, ok := n.Kids[1].AsString(); ok {
			return w.moduleValue(module{w.file, path}, "")
		}
	}
	if noteOn(callee).module != nil && w.language == project.JavaScript {
		callee = cmp.Or(w.suite.exported(*noteOn(callee).module, "default"), callee)
	}
	if w.language == project.Go && callee.Is(tree.Member, "T") && callee.Kids[0].Is(tree.Name, tree.Self) {
		return tree.Anything
	}
	if callee.Kind == tree.Function {
		w.helpers++
		defer func() { w.helpers-- }()
		return w.invoke(callee, w.values(n.Kids[1:], in))
	}
	// The test's own handle is a parameter or a module, and never a call's result.
	onHandle := callee.Kind == tree.Name && w.language != project.Go ||
		callee.Kind == tree.Member && callee.Kids[0].Kind == tree.Name && (w.language != project.Go || callee.Kids[0].Is(tree.Name, tree.Anything.Text, tree.Self))
	// Ginkgo's Skip and Fail need no handle.
	isGinkgo := w.language == project.Go && callee.Is(tree.Name, "Skip", "Fail") && bare
	switch {
	case w.isSkip(callee), isGinkgo && callee.Text == "Skip":
		// The runner reports a conditional skip, as it does one in a branch.
		if w.skipsAlways(n) {
			w.skip, w.left = n, "return"
		}
		return tree.Nothing
	case isGinkgo, onHandle && !w.isSuiteAssertion(callee) && failCalls[callee.Text] && (w.language == project.Go && (len(n.Kids) > 1 || callee.Text != "Error") || callee.Text[0] >= 'a'):
		w.failed = true
		return tree.Nothing
	case callee.Is(tree.Member, "forEach", "map") && len(n.Kids) == 2 && n.Kids[1].Kind == tree.Function:
		return w.each(callee, w.value(n.Kids[1], in))
	}
	if written := n.Kids[0]; callee.Kind == tree.Member && written.Kind == tree.Member && written.Kids[0].Kind != tree.Call {
		w.trace.keepReceiver(callee.Kids[0])
	}
	first, arguments := len(w.facts), w.values(n.Kids[1:], in)
	subtest := callee.Is(tree.Member, "Run", "test") && onHandle
	for i, argument := range arguments {
		switch {
		case argument.Kind != tree.Function:
		case subtest:
			w.trace.subtest(arguments[0], func() { w.callBack(argument, true) })
		default:
			arguments[i] = w.callBack(argument, false)
		}
	}
	if subtest || w.namedAssertion(callee, arguments, first, bare) {
		return tree.Nothing
	}
	value := &node{Kind: tree.Call, Kids: append([]*node{callee}, arguments...), Line: n.Line, Source: n.Source, Note: note{origin: n}}
	for _, argument := range n.Kids[1:] {
		if argument.Is(tree.Operation, "&") {
			w.touch(argument, value, in)
		}
	}
	return value
}

func (w *walk) each(callee, body *node) *node {
	results := []*node{callee}
	w.tables++
	for _, item := range itemsOf(callee.Kids[0], false) {
		w.trace.fork(func() { results = append(results, w.invoke(body, []*node{item})) })
	}
	w.tables--
	return tree.New(tree.Unknown, "", results...)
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
	if result != tree.Nothing {
		done = append(done, result)
	}
	slices.Reverse(done)
	return tree.New(tree.Unknown, "", done...)
}

// invoke walks a function that the tests themselves define, and returns its result.
func (w *walk) invoke(f *node, arguments []*node) *node {
	if w.depth >= maxDepth {
		return tree.New(tree.Unknown, "", append([]*node{tree.Anything}, arguments...)...)
	}
	in, given := newScope(noteOn(f).scope), positional(arguments)
	for i, parameter := range f.Kids[0].Kids {
		// It keeps its spelling, by which a language may know a fixture.
		value := &node{Kind: tree.Name, Text: tree.Anything.Text, Source: parameter.Text}
		if parameter.Kind == tree.Assign {
			parameter, value = parameter.Kids[0], w.value(parameter.Kids[1], in)
		}
		switch named := keyword(arguments, parameter.Text); {
		case parameter.Is(tree.Operation, "..."):
			parameter, value = parameter.Kids[0], tree.New(tree.List, "", given[min(i, len(given)):]...)
		case named != nil:
			value = named
		case i < len(given):
			value = given[i]
		}
		w.bind(parameter, value, in, true)
	}
	returned, guards, skip := w.returned, len(w.guards), w.skip
	w.returned, w.digest = nil, w.digest*31+digestOf(f.Source)
	w.depth++
	w.statement(f.Kids[1], in)
	w.depth--
	results := w.returned
	w.returned, w.guards, w.left = returned, w.guards[:guards], ""
	switch {
	case len(results) == 0 || w.skip != skip:
		return tree.Nothing
	case len(results) == 1:
		return results[0]
	}
	return tree.New(tree.Unknown, "", results...)
}

// withFixtures adds to a row the arguments that pytest would supply by name.
func (w *walk) withFixtures(f *node, row []*node) []*node {
	if w.language != project.Python || w.depth >= maxDepth {
		return row
	}
	row = slices.Clone(row)
	for _, parameter := range f.Kids[0].Kids {
		if parameter.Kind != tree.Name || keyword(row, parameter.Text) != nil {
			continue
		}
		fixture := w.get(parameter.Text, noteOn(f).scope)
		if fixture == nil || fixture.Source == f.Source {
			fixture = w.sharedFixture(parameter.Text)
		}
		if fixture != nil && fixture.Kind == tree.Function && fixture.Source != f.Source {
			w.helpers, w.depth = w.helpers+1, w.depth+1
			row = append(row, tree.New(tree.Pair, parameter.Text, w.invoke(fixture, w.withFixtures(fixture, nil))))
			w.helpers, w.depth = w.helpers-1, w.depth-1
		}
	}
	return row
}
