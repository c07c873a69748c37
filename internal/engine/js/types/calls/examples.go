package calls

import (
	"context"
	"regexp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

var (
	margin      = regexp.MustCompile("(?m)^[ \t]*(/\\*\\*|\\*/|\\*) ?|```\\w*|<caption>.*</caption>|\\*/$")
	exampleTag  = regexp.MustCompile(`(?s)@example\b(.*?)(?:\n\s*@\w|$)`)
	claimPrefix = regexp.MustCompile(`^//\s*(=>|->|→|returns?\b:?|=)?\s*`)
)

// Examples returns the calls that the source makes with literals, in its doc
// comments and in its code.
func (r *Reader) Examples(ctx context.Context) []plan.Example {
	var examples []plan.Example
	r.Source.Root.Walk(func(n *syntax.Node) bool {
		if n.Is("comment") {
			examples = append(examples, r.documented(ctx, n)...)
		} else if n.Is("call_expression", "new_expression") && len(n.Field("arguments").Parts()) > 0 {
			s := r.newScript(ctx, r.Source)
			if _, ok := s.Step(n); ok {
				examples = append(examples, plan.Example{Plan: s.Plan(), Line: n.Line})
			}
		}
		return true
	})
	return examples
}

func (r *Reader) documented(ctx context.Context, comment *syntax.Node) []plan.Example {
	var examples []plan.Example
	doc := margin.ReplaceAllString(comment.Text(), "")
	for at := 0; ; {
		match := exampleTag.FindStringSubmatchIndex(doc[at:])
		if match == nil {
			return examples
		}
		line := comment.Line + strings.Count(doc[:at+match[2]], "\n")
		file, err := source.Parse(ctx, r.Source.Path, doc[at+match[2]:at+match[3]])
		if at += match[3]; err != nil {
			return examples
		}
		s := r.newScript(ctx, file)
		for i, statement := range file.Root.Children {
			if statement.Is("lexical_declaration", "variable_declaration") {
				for _, declarator := range statement.Parts() {
					s.Bind(declarator.Field("name").Text(), declarator.Field("value"))
				}
			}
			expression := statement.First()
			if expression.Field("function").Text() == "console.log" {
				expression = expression.Field("arguments").First()
			}
			if expression.Is("variable_declarator") {
				expression = expression.Field("name")
			}
			if len(s.Results) == 0 {
				s.Steps = nil
			}
			if index, ok := s.Step(expression); ok && index == len(s.Steps)-1 {
				example := plan.Example{Plan: s.Plan(), Doc: true, Line: line + statement.Line - 1}
				example.Want = s.claimed(statement, file.Root.Children[i+1:])
				examples = append(examples, example)
			}
		}
	}
}

// claimed reads the result that a comment gives for a statement, as in f(1) // => 2.
func (s *script) claimed(statement *syntax.Node, following []*syntax.Node) *plan.Value {
	comment := statement.Child("comment")
	if comment == nil && len(following) > 0 && following[0].Is("comment") {
		comment = following[0]
	}
	prefix := claimPrefix.FindStringSubmatch(comment.Text())
	if prefix == nil || comment.Line > statement.EndLine+1 || comment.Line > statement.EndLine && prefix[1] == "" {
		return nil
	}
	stated := s.Expression(strings.TrimRight(comment.Text()[len(prefix[0]):], " ;"))
	if v, ok := source.Literal(stated); ok {
		return &v
	}
	return nil
}
