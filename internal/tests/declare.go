package tests

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// Computed stands in a name for a part that is only known at run time.
const Computed = "…"

// group is what a test takes from the describe blocks or classes around it.
type group struct {
	// prefix starts the test's name as it is written, and evaluated starts it with
	// the values of variables and rows put in.
	prefix, evaluated string
	marker            *node
	// dormant says that the marker has no condition.
	off, dormant bool
	rows         []row
	setup        []*node
	// patches are the decorators that replace something while the test runs.
	patches []*node
	blocks  []Block
	// described says that it is a block of pytest-describe.
	described bool
	// idle says that only another file could have a runner collect the class.
	idle bool
	// titles are the places where the test's own name is written.
	titles [][2]int
	// declarer is the function that was called to declare the test, such as it.
	declarer string
}

func (g group) under(written, evaluated string) group {
	g.prefix, g.evaluated = g.prefix+written, g.evaluated+evaluated
	return g
}

// declaration is a test that has been found and not yet walked.
type declaration struct {
	Test
	group
	function *node
	// start is the offset where it is written.
	start int
	// inTable says that the test is itself one row of a table.
	inTable bool
}

// declare adds the test whose whole name is the group's prefix.
func (w *walk) declare(g group, f, written *node) {
	test := Test{File: w.file, Name: g.prefix, Line: written.Line, Off: g.off, Blocks: g.blocks, pattern: patternOf(g.prefix, w.language)}
	d := declaration{Test: test, group: g, function: f, start: written.Start, inTable: w.tables > 0}
	if g.marker != nil {
		d.Marker, d.MarkerLine = brief(g.marker), g.marker.Line
	}
	w.suite.declared = append(w.suite.declared, d)
	if g.dormant {
		w.suite.inert.Off[d.Name] = true
	}
}

// declareFunctions finds the tests of Python and Go, which are known by their names.
func (w *walk) declareFunctions(body *node, in *scope, g group) {
	if mark := in.names["pytestmark"]; mark != nil && w.language == project.Python {
		g = w.decorated(g, append([]*node{mark}, mark.Kids...), in)
	}
	if g.dormant {
		w.suite.inert.Off[strings.TrimSuffix(g.prefix, InClass)] = true
	}
	found := definitions(body)
	last := map[string]*node{}
	for _, n := range found {
		// Of two with one name Python keeps only the last, unless a condition chooses between them.
		if earlier := last[n.Text]; earlier != nil && slices.Contains(body.Kids, n) {
			w.suite.inert.Replaced = append(w.suite.inert.Replaced, earlier.EndLine)
		}
		last[n.Text] = n
	}
	for _, n := range found {
		switch {
		case last[n.Text] != n || w.language == project.JavaScript:
		case n.Kind == tree.Class:
			inner := g
			inner.idle = w.language == project.Python && !w.suite.files[w.file].AnyClass && !mayBeRun(n, found)
			w.suite.inert.Idle[g.prefix+n.Text] = inner.idle
			w.declareClass(n, in, inner)
		default:
			w.declareFunction(n, in, g)
		}
	}
}

// definitions returns the functions and classes of a body, those under a condition included.
func definitions(body *node) (found []*node) {
	for _, n := range body.Kids {
		switch n.Kind {
		case tree.Function, tree.Class:
			found = append(found, n)
		case tree.Block, tree.Branch, tree.Attempt, tree.Within:
			if n.Kind != tree.Branch || !IsMainGuard(n.Kids[0].Source) {
				found = append(found, definitions(n)...)
			}
		}
	}
	return found
}

func (w *walk) roleOf(f *node, g group) Role {
	owner, own := cutOwner(f.Text)
	function := Function{
		Language: w.language, Name: own, Method: owner != "", Nested: g.described,
		Fixture: IsFixture(f), Output: f.Kids[2].Is(tree.Name, tree.StatesOutput),
	}
	if parameters := f.Kids[0].Kids; len(parameters) > 0 && parameters[0].Type != nil {
		function.Handle = parameters[0].Type.Source
	}
	return function.Role()
}

// FixtureDecorator is the last name of the decorator that makes a fixture of pytest.
const FixtureDecorator = "fixture"

// IsFixture reports whether a definition is decorated as a fixture of pytest.
func IsFixture(f *tree.Node) bool {
	return f.Kind == tree.Function && slices.ContainsFunc(f.Kids[2].Kids, func(decorator *node) bool { return lastName(decorator) == FixtureDecorator })
}

// cutOwner splits the name of a Go method.
func cutOwner(symbol string) (owner, name string) {
	owner, name, isMethod := strings.Cut(symbol, ".")
	if !isMethod {
		return "", symbol
	}
	return owner, name
}

func (w *walk) declareFunction(n *node, in *scope, g group) {
	if strings.HasPrefix(n.Text, Computed) {
		w.declare(g.under(n.Text, n.Text), w.value(n, in), n) // It is a doctest.
		return
	}
	role := w.roleOf(n, g)
	if role != Single && role != Group {
		return
	}
	g = w.decorated(g, n.Kids[2].Kids, in)
	owner, name := cutOwner(n.Text)
	switch {
	case role == Group:
		inner := newScope(in)
		w.statement(n.Kids[1], inner)
		w.left, g.described = "", true
		w.declareFunctions(n.Kids[1], inner, g.under(name+InClass, name+InClass))
		return
	case owner != "":
		name = w.runnerOf(in, owner, "Run(") + "/" + name
		g.setup = suiteHooks(in, owner)
	}
	head, _, _ := strings.Cut(n.Source, "(")
	g.titles = [][2]int{{n.Start, n.Start + len(head)}}
	w.declare(g.under(name, name), w.value(n, in), n)
}

// runnerOf returns the name of the Go test that has each of some words in it.
func (w *walk) runnerOf(in *scope, words ...string) string {
	for in.parent != nil {
		in = in.parent
	}
	var patterns []*regexp.Regexp
	for _, word := range words {
		patterns = append(patterns, regexp.MustCompile(`[^\w]`+regexp.QuoteMeta(word)+`(\W|\b)`))
	}
	found := Computed
	for name, f := range in.names {
		if f.Kind != tree.Function || !goTest.MatchString(name) || strings.Contains(name, ".") {
			continue
		}
		lacks := func(word *regexp.Regexp) bool { return !word.MatchString(f.Kids[1].Source) }
		if !slices.ContainsFunc(patterns, lacks) && (found == Computed || name < found) {
			found = name
		}
	}
	return found
}

func suiteHooks(in *scope, owner string) (hooks []*node) {
	for _, name := range []string{"SetupSuite", "SetupTest"} {
		if hook := in.names[owner+"."+name]; hook != nil {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

func (w *walk) declareClass(n *node, outer *scope, g group) {
	in, members := newScope(outer), newScope(outer)
	w.hoist(n.Kids[0], members)
	w.statements(n.Kids[0], members)
	g = w.decorated(g, n.Kids[1].Kids, outer)
	g.setup, g.described = nil, false
	for _, statement := range n.Kids[0].Kids {
		if statement.Kind == tree.Function && w.roleOf(statement, g) == Hook {
			g.setup = append(g.setup, w.value(statement, in))
		}
	}
	for name, value := range members.names {
		if value.Kind == tree.Function {
			value = w.value(value, in)
		}
		// Decorators and fixtures see a member by its bare name, and methods through self.
		in.names["self."+name] = value
		if value.Kind != tree.Function || len(value.Kids[2].Kids) > 0 {
			in.names[name] = value
		}
	}
	w.declareFunctions(n.Kids[0], in, g.under(n.Text+InClass, n.Text+InClass))
}

func (w *walk) decorated(g group, decorators []*node, in *scope) group {
	for _, decorator := range decorators {
		value := w.value(decorator, in)
		names, _ := chainOf(value)
		switch last := lastName(value); {
		case offMarks[last] || conditionalMarks[last]:
			g.marker, g.dormant = decorator, g.dormant || offMarks[last]
		case slices.Contains(names, "patch"):
			g.patches = append(slices.Clip(g.patches), value)
		case last == "parametrize" && len(positional(value.Kids)) >= 3:
			g.rows = product(g.rows, parameterRows(value.Kids[1], value.Kids[2]))
		}
	}
	return g
}

// declareCall reads a call of describe, test or a hook, and reports whether n is one.
func (w *walk) declareCall(n *node, in *scope) bool {
	if w.overlay != nil || w.language == project.Python || len(n.Kids) < 2 {
		return false
	}
	names, calls := chainOf(n)
	form := Call{Language: w.language, Names: names, Body: w.bodyOfUnknownCall(n, names[0], in), Arguments: w.decoratorsAmong(n.Kids[1:])}.Form()
	if form.Role == NoRole {
		return false
	}
	arguments := w.values(n.Kids[1:], in)
	at := slices.IndexFunc(arguments, func(a *node) bool { return a.Kind == tree.Function })
	if at < 0 && form.Role == Single && w.language == project.JavaScript && len(arguments) > 1 {
		at, arguments[1] = 1, w.value(wrappedBody(n.Kids[2:]), in)
	}
	if at < 0 || arguments[at].Kind != tree.Function {
		return false
	}
	g, body := w.group, arguments[at]
	if form.Role == Hook {
		w.group.setup = append(slices.Clip(g.setup), body)
		return true
	}
	if form.Marker != "" {
		g.marker, g.off = &node{Line: n.Line, Source: form.Marker}, g.off || form.Off
	}
	written, evaluated := titleOf(n.Kids[1]), titleOf(arguments[0])
	var rows []row
	switch table := slices.Index(names, form.Table); {
	case form.Table == "":
	case w.language == project.Go:
		rows = entryRows(evaluated, arguments[at+1:])
	case calls[table] != nil && calls[table] != n && len(calls[table].Kids) > 1:
		written = placeholder.ReplaceAllString(written, Computed)
		rows = eachRows(evaluated, w.value(calls[table].Kids[1], in), body, form.Table == "each")
	}
	if form.Role == Group {
		w.declareGroup(g, written, evaluated, body, rows)
		return true
	}
	if rows != nil {
		evaluated = ""
	}
	g.rows, g.titles, g.declarer = rows, placesOf(arguments[0]), names[0]
	w.declare(g.under(written, evaluated), body, n)
	if w.language == project.Go {
		w.suite.declared[len(w.suite.declared)-1].reportedAs = w.runnerOf(in, "RunSpecs")
	}
	return true
}

// wrappedBody returns the function that a test runs, given what follows its title: the one that a
// wrapper is handed, as in withDatabase(() => {}), or else one that calls what cannot be seen into.
func wrappedBody(arguments []*node) *node {
	for _, argument := range arguments {
		if argument.Kind == tree.Literal || argument.Kind == tree.Record {
			continue // It is a time limit, or options.
		}
		inner := argument
		for inner.Kind == tree.Call && len(inner.Kids) > 1 {
			given := inner.Kids[1:]
			if at := slices.IndexFunc(given, func(n *node) bool { return n.Kind == tree.Function }); at >= 0 {
				return given[at]
			}
			inner = given[len(given)-1]
		}
		call := &node{Kind: tree.Call, Kids: []*node{argument}, Line: argument.Line, Source: argument.Source}
		function := tree.New(tree.Function, "", tree.New(tree.List, ""), tree.New(tree.Block, "", call), tree.Nothing)
		function.Source = argument.Source
		return function
	}
	return tree.Nothing
}

// decoratorsAmong returns what Call.Arguments asks for.
func (w *walk) decoratorsAmong(arguments []*node) (names []string) {
	for _, argument := range arguments {
		if w.language == project.Go && (argument.Kind == tree.Name || argument.Kind == tree.Member) {
			names = append(names, argument.Text)
		}
		if w.language == project.JavaScript {
			names = append(names, Options(argument)...)
		}
	}
	return names
}

// MayBeOptions is a quick test of whether some JavaScript has an option that matters.
func MayBeOptions(text string) bool {
	for name := range offArguments[project.JavaScript] {
		if strings.Contains(text, name) {
			return true
		}
	}
	return false
}

// Options returns what Call.Arguments asks for of one JavaScript argument.
func Options(argument *tree.Node) (names []string) {
	for _, option := range argument.Kids {
		if argument.Kind != tree.Record || option.Kind != tree.Pair {
			continue
		}
		if _, isText := option.Kids[0].AsString(); isText || option.Kids[0].Is(tree.Literal, "true") {
			names = append(names, option.Text)
		}
	}
	return names
}

// bodyOfUnknownCall returns what Call.Body asks for.
func (w *walk) bodyOfUnknownCall(n *node, root string, in *scope) string {
	_, titled := n.Kids[1].AsString()
	last := n.Kids[len(n.Kids)-1]
	if w.language != project.JavaScript || !titled || last.Kind != tree.Function || w.helpers+w.callbacks > 0 {
		return ""
	}
	if callee := w.get(root, in); callee != nil && callee.Kind == tree.Function {
		return "" // The tests' own function is walked instead.
	}
	return last.Source
}

func (w *walk) declareGroup(g group, written, evaluated string, body *node, rows []row) {
	outer, tables := w.group, w.tables
	if rows != nil {
		w.tables++
	} else {
		rows = []row{{title: evaluated}}
	}
	if inside := body.Kids[1]; w.tables+w.helpers == 0 && inside.Kind == tree.Block {
		g.blocks = append(slices.Clip(g.blocks), Block{Title: evaluated, Name: g.evaluated + evaluated, Start: inside.Start})
	}
	for _, row := range rows {
		w.group = g.under(written+InBlock, row.title+InBlock)
		w.invoke(body, row.arguments)
	}
	w.group, w.tables = outer, tables
}

func titleOf(n *node) string {
	if text, ok := n.AsString(); ok {
		return text
	}
	if n.Kind == tree.Literal && n != tree.Nothing {
		return n.Text
	}
	if !n.Is(tree.Operation, "+", "template") {
		return Computed
	}
	title := ""
	for _, part := range n.Kids {
		title += titleOf(part)
	}
	return title
}
