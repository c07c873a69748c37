package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

type decisionKind int

const (
	ifDecision   decisionKind = iota // both outcomes are branches
	loopDecision                     // never forced true, which would only hang
	operand                          // of && or ||, or a comparison that is used as a value
)

func operator(n *syntax.Node) string {
	if !n.Is("binary_expression", "unary_expression", "update_expression", "augmented_assignment_expression") {
		return ""
	}
	return n.Field("operator").Text()
}

func isLogical(n *syntax.Node) bool { return operator(n) == "&&" || operator(n) == "||" }

func isTypeof(n *syntax.Node) bool { return operator(source.Bare(n)) == "typeof" }

func unparenthesized(n *syntax.Node) *syntax.Node {
	for n.Is("parenthesized_expression") && len(n.Parts()) == 1 {
		n = n.First()
	}
	return n
}

// decision rewrites an expression whose truth decides something. The result
// has the expression's own value.
func (r *rewriter) decision(n *syntax.Node, kind decisionKind) string {
	n = unparenthesized(n)
	if n.Is("true", "false") {
		return n.Text()
	}
	text := oneLine(n)
	holds := r.probe(plan.Probe{Line: n.Line, Condition: text, Holds: true, Branch: kind == ifDecision})
	r.probe(plan.Probe{Line: n.Line, Condition: text, Branch: kind == ifDecision})
	var forcedTrue, forcedFalse int
	if kind != operand || isLogical(n) || comparisons[operator(n)] != nil {
		forcedFalse = r.mutant(n, "the condition becomes false", "false")
		if kind != loopDecision {
			forcedTrue = r.mutant(n, "the condition becomes true", "true")
		}
	}
	var inner string
	switch {
	case isLogical(n):
		inner = r.logical(n, true)
	case comparisons[operator(n)] != nil:
		inner = r.binary(n, comparisons[operator(n)])
	default:
		inner = r.node(n)
	}
	return fmt.Sprintf("$assay.test(%d, %d, %d, (%s))", holds, forcedTrue, forcedFalse, inner)
}

// logical rewrites &&, || or ??. The runtime says whether to go on to the right
// operand, and holds the left one for the instant until it is read back.
func (r *rewriter) logical(n *syntax.Node, asTest bool) string {
	op, left, right := operator(n), n.Field("left"), n.Field("right")
	other := map[string]string{"&&": "||", "||": "&&", "??": "&&"}[op]
	mutant := r.mutant(n, op+" becomes "+other, keptTogether(n, asOperand(left)+" "+other+" "+asOperand(right)))
	var first, second string
	reached := plan.Probe{Line: right.Line, Branch: true}
	if op == "??" {
		first = r.node(left)
		reached.Condition, reached.Holds = oneLine(left)+" == null", true
	} else {
		first = r.decision(left, operand)
	}
	probe := r.probe(reached)
	if asTest {
		second = r.decision(right, operand)
	} else {
		second = r.node(right)
	}
	return fmt.Sprintf("($assay.goesOn(%q, %d, %d, %s) ? %s : $assay.held)", op, probe, mutant, first, second)
}

// The operators that the runtime evaluates, with what their mutants become.
var (
	comparisons = map[string][]string{
		"<": {"<=", ">="}, "<=": {"<", ">"}, ">": {">=", "<="}, ">=": {">", "<"},
		"==": {"!="}, "!=": {"=="}, "===": {"!=="}, "!==": {"==="},
	}
	arithmetic = map[string][]string{"+": {"-"}, "-": {"+"}, "*": {"/"}, "/": {"*"}, "%": {"*"}}
)

func (r *rewriter) binaryExpression(n *syntax.Node) string {
	op, left, right := operator(n), n.Field("left"), n.Field("right")
	isText := func(side *syntax.Node) bool { return side.Is("string", "template_string") }
	switch {
	case isLogical(n) || op == "??":
		return r.logical(n, false)
	case comparisons[op] != nil:
		return r.decision(n, operand)
	case op == "in" && !left.Is("private_property_identifier"):
		return fmt.Sprintf("$assay.within(%d, %s, %s)", r.site(), r.node(left), r.node(right))
	case arithmetic[op] != nil && r.mutates() && !isText(left) && !isText(right) && !isText(left.Field("right")):
		return r.binary(n, arithmetic[op])
	}
	return r.children(n, r.node)
}

func (r *rewriter) binary(n *syntax.Node, others []string) string {
	op, left, right := operator(n), n.Field("left"), n.Field("right")
	var quoted []string
	mutant := 0 // The runtime counts on from the first.
	for _, other := range others {
		mutant, quoted = cmp.Or(mutant, r.swapped(n, other)), append(quoted, strconv.Quote(other))
	}
	if comparisons[op] == nil {
		return fmt.Sprintf("$assay.compute(%q, %d, %s, %s, %s)", op, mutant, r.node(left), r.node(right), quoted[0])
	}
	site := 0
	// The name of a type is no value to steer an input by.
	if !slices.ContainsFunc(n.Parts(), isTypeof) {
		site = r.site()
	}
	return fmt.Sprintf("$assay.compare(%q, %d, %d, %s, %s, %s)", op, site, mutant, r.node(left), r.node(right), strings.Join(quoted, ", "))
}

// defaultValue marks the use of a default. A function keeps its place, from
// which it takes its name.
func (r *rewriter) defaultValue(pattern *syntax.Node) func(*syntax.Node) string {
	return func(n *syntax.Node) string {
		if bare := source.Bare(n); syntax.IsFunction(bare) || syntax.IsClass(bare) {
			return r.node(n)
		}
		probe := plan.Probe{Line: n.Line, Branch: true, Holds: true}
		if pattern.Is("identifier", "shorthand_property_identifier_pattern") {
			probe.Condition = pattern.Text() + " === undefined"
		}
		return fmt.Sprintf("($assay.hit(%d), %s)", r.probe(probe), r.node(n))
	}
}
