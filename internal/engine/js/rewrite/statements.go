package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

type rules = map[string]func(*syntax.Node) string

// statementNode rewrites the statements that hold others.
func (r *rewriter) statementNode(n *syntax.Node) (string, bool) {
	switch n.Type {
	case "statement_block":
		return r.block(n, ""), true
	case "if_statement":
		return r.replacing(n, rules{"condition": r.header(ifDecision), "consequence": r.body}), true
	case "else_clause":
		return r.inner(n, r.body), true
	case "for_statement", "for_in_statement", "while_statement", "do_statement":
		return r.replacing(n, rules{"condition": r.header(loopDecision), "body": r.loopBody, "left": r.target}), true
	case "switch_statement":
		return r.replacing(n, rules{"value": r.switchSubject}), true
	case "switch_case", "switch_default":
		return r.switchCase(n), true
	case "catch_clause":
		caught := r.probe(plan.Probe{Line: n.Line, Branch: true})
		return r.replacing(n, rules{"body": func(block *syntax.Node) string {
			return fmt.Sprintf("{$assay.hit(%d);$assay.tick(%d);%s}", caught, catchSteps, r.body(block))
		}}), true
	}
	return "", false
}

// block rewrites a block, and puts prefix after its directives.
func (r *rewriter) block(n *syntax.Node, prefix string) string {
	opened := false
	return r.children(n, func(child *syntax.Node) string {
		isDirective := !opened && child.Is("expression_statement") && child.First().Is("string")
		if child.Is("{", "comment") || isDirective {
			return child.Text()
		}
		text := child.Text()
		if child.Named {
			text = r.statement(child)
		}
		if !opened {
			opened, text = true, prefix+text
		}
		return text
	})
}

// statement adds a line probe. As in istanbul, which most runners use, a
// statement counts for the line on which it starts.
func (r *rewriter) statement(n *syntax.Node) string {
	if IsType(n) || syntax.IsFunction(n) || n.Is("empty_statement", "statement_block", "class_declaration") {
		return r.node(n)
	}
	lines := []int{n.Line}
	if n.Is("lexical_declaration", "variable_declaration") {
		lines = nil
		for _, declarator := range n.Parts() {
			if value := declarator.Field("value"); value != nil {
				lines = append(lines, value.Line)
			}
		}
	}
	probe := r.probe(plan.Probe{Line: n.Line, Lines: lines})
	r.Places[n] = probe
	return fmt.Sprintf(";$assay.hit(%d);", probe) + r.node(n)
}

// body rewrites the body of an if, else, loop or catch. It always yields a block.
func (r *rewriter) body(n *syntax.Node) string {
	doesMore := func(statement *syntax.Node) bool {
		return !statement.Is("expression_statement") || !isChatter(statement.First())
	}
	if r.own && n.Is("statement_block") && slices.ContainsFunc(n.Parts(), doesMore) {
		return fmt.Sprintf("{if (!$assay.on(%d)) %s}", r.mutant(n, "the block is emptied", "{}"), r.node(n))
	}
	return "{" + r.statement(n) + "}"
}

// catchSteps is what a caught error counts for against the limit on loop turns, as throwing one is slow.
const catchSteps = 100

func (r *rewriter) loopBody(n *syntax.Node) string { return "{$assay.tick();" + r.body(n) + "}" }

// header rewrites the condition of an if or a loop, and keeps its punctuation.
func (r *rewriter) header(kind decisionKind) func(*syntax.Node) string {
	return func(n *syntax.Node) string {
		if !n.Is("parenthesized_expression", "expression_statement", "empty_statement") {
			return r.decision(n, kind)
		}
		return r.inner(n, func(condition *syntax.Node) string { return r.decision(condition, kind) })
	}
}

// inner rewrites the one part of a node, and keeps the keywords and punctuation around it.
func (r *rewriter) inner(n *syntax.Node, rule func(*syntax.Node) string) string {
	return r.children(n, func(child *syntax.Node) string {
		if child == n.First() {
			return rule(child)
		}
		return child.Text()
	})
}

func (r *rewriter) switchSubject(n *syntax.Node) string {
	var labels []string
	for _, clause := range n.Parent.Field("body").Parts() {
		if label := clause.Field("value"); label.Is("string", "number") {
			labels = append(labels, label.Text())
		}
	}
	if len(labels) == 0 || isTypeof(n) {
		return r.node(n)
	}
	first := r.sites + 1
	r.sites += len(labels)
	return fmt.Sprintf("($assay.among(%d, %s, [%s]))", first, r.node(n), strings.Join(labels, ", "))
}

func (r *rewriter) switchCase(n *syntax.Node) string {
	probe := plan.Probe{Line: n.Line, Branch: true, Holds: true}
	if label := n.Field("value"); label != nil {
		probe.Condition = oneLine(source.Bare(n.Parent.Parent.Field("value"))) + " == " + oneLine(label)
	}
	hit := r.probe(probe)
	return r.children(n, func(child *syntax.Node) string {
		switch {
		case child.Is(":"):
			return fmt.Sprintf(":$assay.hit(%d);", hit)
		case child.Role == "body" && !child.Is("comment"):
			return r.statement(child)
		}
		return r.node(child)
	})
}

// isChatter reports whether an expression only logs how the work goes.
func isChatter(n *syntax.Node) bool {
	return n.Is("call_expression") && oracle.IsChatter(n.Field("function").Text())
}
