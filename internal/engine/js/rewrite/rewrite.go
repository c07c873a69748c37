// Package rewrite puts probes, comparison traces, a step limit and switchable
// mutants into a file. It copies the original text and changes only functions.
//
// The result calls the methods of $assay, which worker/runtime/src/probes.ts defines.
// It keeps the original's meaning while no mutant is on: each operand is
// evaluated once and in order, and short circuits, receivers and optional
// chains stay as they were.
package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Function is a rewritten function, method or closure.
type Function struct {
	File *source.File
	Node *syntax.Node
	// Parent is the index of the function around it, or -1.
	Parent int
	// Entry is the probe that fires when it is called.
	Entry int
}

// Table numbers what the rewrite adds, across the files of one program. The
// Scope of a probe or a mutant is an index into Functions.
type Table struct {
	Functions []Function
	Probes    []plan.Probe
	Mutants   []plan.Mutant
	// Places holds the probe that fires as each statement or function begins.
	Places map[*syntax.Node]int
	// Callees holds the functions that a mock could replace, by the ID of that
	// dependency, and Mocks holds that ID for each call to one.
	Callees map[string]*Callee
	Mocks   map[*syntax.Node]string
	// IsReal, if set, picks the modules that no mock may replace.
	IsReal func(specifier string) bool
	// ShowsCalls has each function report its receiver and arguments. It changes no number.
	ShowsCalls bool

	sites int
	// ways holds the ID for each way of importing a function.
	ways map[string]string
	// esm is the module system of the file under test.
	esm bool
}

// Own rewrites the file under test.
func (t *Table) Own(file *source.File) string {
	t.esm = file.ESM
	return t.rewrite(file, true)
}

// Foreign rewrites a file that only guides the search: it gets no mutants.
func (t *Table) Foreign(file *source.File) string { return t.rewrite(file, false) }

func (t *Table) rewrite(file *source.File, own bool) string {
	if t.Places == nil {
		t.Places, t.Callees = map[*syntax.Node]int{}, map[string]*Callee{}
		t.Mocks, t.ways = map[*syntax.Node]string{}, map[string]string{}
	}
	r := &rewriter{Table: t, file: file, own: own, function: -1, state: moduleState(file)}
	return file.Text[:file.Root.Start] + r.children(file.Root, r.topLevel) + file.Text[file.Root.End:]
}

// Ran tells, for each rewritten function, whether its entry is among some probes.
func (t *Table) Ran(probes []int) map[*syntax.Node]bool {
	ran, sorted := map[*syntax.Node]bool{}, slices.Sorted(slices.Values(probes))
	for _, function := range t.Functions {
		_, ran[function.Node] = slices.BinarySearch(sorted, function.Entry)
	}
	return ran
}

type rewriter struct {
	*Table
	file     *source.File
	own      bool
	function int
	state    map[string]stateKind
	// inLog says that the code only words a line of a log, and so gets no mutants.
	inLog bool
}

// children returns a node's text with each child replaced by its rewrite.
func (r *rewriter) children(n *syntax.Node, each func(*syntax.Node) string) string {
	if len(n.Children) == 0 {
		return n.Text()
	}
	var out strings.Builder
	at := n.Start
	for _, child := range n.Children {
		out.WriteString(r.file.Text[at:child.Start])
		text := each(child)
		// Minified code leaves no space after a keyword, as in return!x.
		if strings.HasPrefix(text, "$assay") && child.Start == at && out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(text)
		at = child.End
	}
	out.WriteString(r.file.Text[at:n.End])
	return out.String()
}

// replacing rewrites a node whose children in some roles have their own rule.
func (r *rewriter) replacing(n *syntax.Node, rules map[string]func(*syntax.Node) string) string {
	return r.children(n, func(child *syntax.Node) string {
		if rule := rules[child.Role]; rule != nil && child.Named && !child.Is("comment") {
			return rule(child)
		}
		return r.node(child)
	})
}

func verbatim(n *syntax.Node) string { return n.Text() }

// topLevel guards against a rewritten line end running into the next statement.
func (r *rewriter) topLevel(n *syntax.Node) string {
	if n.Is("expression_statement") && strings.ContainsAny(n.Text()[:min(1, n.End-n.Start)], "([`+-/") {
		return ";" + r.node(n)
	}
	if text, ok := r.resettable(n); ok {
		return text
	}
	return r.node(n)
}

func (r *rewriter) node(n *syntax.Node) string {
	switch {
	case n.Is("comment") && r.function >= 0 && strings.HasPrefix(n.Text(), "//"):
		// Where a statement has no semicolon its comment is part of it, and would swallow a brace that follows.
		return ""
	case !n.Named || IsType(n):
		return n.Text()
	case syntax.IsFunction(n):
		return r.functionNode(n)
	case r.function < 0:
		return r.children(n, r.node)
	}
	if text, ok := r.statementNode(n); ok {
		return text
	}
	return r.expression(n)
}

// IsType reports whether a node is a type, or other syntax that holds no code to rewrite.
func IsType(n *syntax.Node) bool {
	if n.Parent.Is("as_expression", "satisfies_expression") && n != n.Parent.First() {
		// The grammar reads import("x").T there as an expression.
		return true
	}
	return strings.HasSuffix(n.Type, "_type") || strings.HasSuffix(n.Type, "_annotation") || strings.HasSuffix(n.Type, "_signature") ||
		n.Is("type_arguments", "type_parameters", "type_query", "type_alias_declaration", "interface_declaration",
			"enum_declaration", "ambient_declaration", "implements_clause", "import_statement", "decorator")
}

func (r *rewriter) functionNode(n *syntax.Node) string {
	outer, wasInLog := r.function, r.inLog
	r.function, r.inLog = len(r.Functions), false
	defer func() { r.function, r.inLog = outer, wasInLog }()
	body := n.Field("body")
	entry := r.probe(plan.Probe{Line: n.Line})
	r.Functions = append(r.Functions, Function{File: r.file, Node: n, Parent: outer, Entry: entry})
	enter := fmt.Sprintf("$assay.enter(%d)", entry) + r.stateMark(n) + alterationMark(n) + r.callMark(n, entry)
	r.Places[n] = entry

	return r.replacing(n, rules{
		"name": verbatim, "parameter": verbatim,
		"body": func(*syntax.Node) string {
			if !body.Is("statement_block") {
				r.Probes[entry].Lines = []int{body.Line}
				if !r.own {
					return "(" + enter + ", " + r.node(body) + ")"
				}
				// It is numbered ahead of those of the closures inside.
				emptied := r.emptied(n, "", "")
				return fmt.Sprintf("(%s, $assay.on(%d) ? undefined : (%s))", enter, emptied, r.node(body))
			}
			prefix := ";" + enter + ";"
			if r.own && len(body.Parts()) > 0 {
				prefix += fmt.Sprintf("if ($assay.on(%d)) return;", r.emptied(n, "{ return ", "; }"))
			}
			return r.block(body, prefix)
		},
	})
}

func (r *rewriter) probe(p plan.Probe) int {
	p.Scope = r.function
	r.Probes = append(r.Probes, p)
	return len(r.Probes) - 1
}

func (r *rewriter) site() int {
	r.sites++
	return r.sites
}

func oneLine(n *syntax.Node) string { return strings.Join(strings.Fields(n.Text()), " ") }
