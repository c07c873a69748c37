package tests

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/workspace/project"
)

// maxRows bounds the product of a test's tables.
const maxRows = 2000

// computed stands in a name for a part that is only known at run time.
const computed = "…"

// group is what a test takes from the describe blocks or classes around it.
type group struct {
	prefix string
	marker *node
	off    bool
	rows   [][]*node
	setup  []*node
}

func (w *walk) declare(g group, title string, f *node, line int) {
	d := declaration{Test: Test{File: w.file, Name: g.prefix + title, Line: line, Off: g.off}, function: f, setup: g.setup, rows: g.rows, inTable: w.tables > 0}
	if g.marker != nil {
		d.Marker, d.MarkerLine = g.marker.brief(), g.marker.line
	}
	if w.language == project.JavaScript && strings.Contains(d.Name, computed) {
		d.pattern = regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(d.Name, computed)), computed, ".*") + "(?: > |$)")
	}
	w.suite.declared = append(w.suite.declared, d)
}

var (
	goTest     = regexp.MustCompile(`^(Test|Example|Fuzz)($|\P{Ll})`)
	setupNames = setOf("setUp setUpClass asyncSetUp setup_method setup_class")
	markNames  = setOf("skip skipif xfail skipIf skipUnless expectedFailure")
)

// declareFunctions finds the tests of Python and Go, which are known by their names.
func (w *walk) declareFunctions(body *node, in *scope, g group) {
	if mark := in.names["pytestmark"]; mark != nil && w.language == project.Python {
		g = w.decorated(g, append([]*node{mark}, mark.kids...), in)
	}
	for i, n := range body.kids {
		// Of two with one name, Python keeps only the last.
		replaced := func(later *node) bool { return later.kind == n.kind && later.text == n.text }
		switch {
		case n.kind != function && n.kind != class || w.language == project.JavaScript:
		case w.language == project.Go:
			if goTest.MatchString(n.text) && n.text != "TestMain" {
				w.declare(g, n.text, w.value(n, in), n.line)
			}
		case slices.ContainsFunc(body.kids[i+1:], replaced):
		case n.kind == class:
			w.declareClass(n, in, g)
		case strings.HasPrefix(n.text, "test"):
			w.declare(w.decorated(g, n.kids[2].kids, in), n.text, w.value(n, in), n.line)
		}
	}
}

func (w *walk) declareClass(n *node, outer *scope, g group) {
	in, members := newScope(outer), newScope(outer)
	w.hoist(n.kids[0], members)
	w.statements(n.kids[0], members)
	g, setup := w.decorated(g, n.kids[1].kids, outer), []*node{}
	for _, statement := range n.kids[0].kids {
		if statement.kind == function && setupNames[statement.text] {
			setup = append(setup, w.value(statement, in))
		}
	}
	for name, value := range members.names {
		if value.kind == function {
			value = w.value(value, in)
		}
		// Decorators and fixtures see a member by its bare name, and methods through self.
		if in.names["self."+name] = value; value.kind != function || len(value.kids[2].kids) > 0 {
			in.names[name] = value
		}
	}
	g.prefix, g.setup = g.prefix+n.text+"::", setup
	w.declareFunctions(n.kids[0], in, g)
}

func isMark(n *node) bool {
	names, _ := n.chain()
	return markNames[names[len(names)-1]]
}

func (w *walk) decorated(g group, decorators []*node, in *scope) group {
	for _, decorator := range decorators {
		value := w.value(decorator, in)
		if isMark(value) {
			g.marker = decorator
		}
		if value.kind != call || !value.kids[0].is(member, "parametrize") || len(positional(value.kids)) < 3 {
			continue
		}
		earlier := g.rows
		if earlier == nil {
			earlier = [][]*node{nil}
		}
		g.rows = [][]*node{}
		for _, row := range parameterRows(value.kids[1], value.kids[2]) {
			for _, before := range earlier {
				if len(g.rows) < maxRows {
					g.rows = append(g.rows, slices.Concat(before, row))
				}
			}
		}
	}
	return g
}

// parameterRows returns the keyword arguments of each case that is not marked to be skipped.
func parameterRows(names, table *node) (rows [][]*node) {
	var keys []string
	for _, n := range append([]*node{names}, names.kids...) {
		text, _ := n.asString()
		keys = append(keys, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
	}
	for _, item := range itemsOf(table, false) {
		if item.kind == call && item.kids[0].text == "param" {
			if marks := keyword(item.kids, "marks"); marks != nil && slices.ContainsFunc(append([]*node{marks}, marks.kids...), neverRuns) {
				continue
			}
			item = newNode(list, "", positional(item.kids[1:])...)
		} else if len(keys) == 1 && names.kind == literal {
			item = newNode(list, "", item)
		}
		var row []*node
		for i, key := range keys {
			row = append(row, newNode(pair, key, element(item, numberNode(strconv.Itoa(i)))))
		}
		rows = append(rows, row)
	}
	return rows
}

func neverRuns(mark *node) bool {
	names, _ := mark.chain()
	return slices.Contains([]string{"skip", "xfail"}, names[len(names)-1])
}

var (
	groupFunctions = setOf("describe suite context fdescribe xdescribe xcontext")
	testFunctions  = setOf("test it specify fit xit xtest")
	hookFunctions  = setOf("beforeEach beforeAll before")
	modifiers      = setOf("only skip todo each for concurrent sequential serial if skipIf runIf todoIf failing failingIf fails")
	offModifiers   = setOf("skip todo if skipIf runIf todoIf failing failingIf fails xit xtest xdescribe xcontext")
	placeholder    = regexp.MustCompile(`%[a-zA-Z#$%]|\$[\w.#]+`)
)

// declareCall reads a JavaScript call of describe, test or a hook, and reports whether n is one.
func (w *walk) declareCall(n *node, in *scope) bool {
	names, calls := n.chain()
	if len(names) > 1 && names[0] == "test" && groupFunctions[names[1]] {
		names, calls = names[1:], calls[1:]
	}
	root := names[0]
	if w.overlay != nil || !groupFunctions[root] && !testFunctions[root] && !hookFunctions[root] ||
		slices.ContainsFunc(names[1:], func(m string) bool { return !modifiers[m] }) {
		return false
	}
	arguments := w.values(n.kids[1:], in)
	at := slices.IndexFunc(arguments, func(a *node) bool { return a.kind == function })
	switch {
	case at < 0:
		return false
	case hookFunctions[root]:
		w.group.setup = append(slices.Clip(w.group.setup), arguments[at])
		return true
	}
	g, title, body := w.group, titleOf(n.kids[1]), arguments[at]
	var rows [][]*node
	for i, modifier := range names {
		if offModifiers[modifier] {
			g.marker = &node{line: n.line, source: strings.Join(names[:i+1], ".")}
			g.off = g.off || !strings.HasSuffix(strings.ToLower(modifier), "if")
		}
		if (modifier == "each" || modifier == "for") && calls[i] != n && len(calls[i].kids) > 1 {
			title, rows = placeholder.ReplaceAllString(title, computed), [][]*node{}
			for _, item := range itemsOf(w.value(calls[i].kids[1], in), false) {
				rows = append(rows, argumentsOf(item, body, modifier == "each"))
			}
		}
	}
	if testFunctions[root] {
		g.rows = rows
		w.declare(g, title, body, n.line)
		return true
	}
	outer, tables := w.group, w.tables
	if g.prefix += title + " > "; rows == nil {
		rows = [][]*node{nil}
	} else {
		w.tables++
	}
	for _, row := range rows {
		w.group = g
		w.invoke(body, row)
	}
	w.group, w.tables = outer, tables
	return true
}

func argumentsOf(row, body *node, spread bool) []*node {
	switch {
	case spread && row.kind == list:
		return row.kids
	case spread && row.kind == unknown:
		return slices.Repeat([]*node{row}, len(body.kids[0].kids))
	}
	return []*node{row}
}

func titleOf(n *node) string {
	if text, ok := n.asString(); ok {
		return text
	}
	if !n.is(operation, "+", "template") {
		return computed
	}
	title := ""
	for _, part := range n.kids {
		title += titleOf(part)
	}
	return title
}
