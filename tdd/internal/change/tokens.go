package change

import (
	"context"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// goDirective matches the comments that the go command acts on.
var goDirective = regexp.MustCompile(`^//(go:| \+build)`)

// tokens lists what matters in code, so that a formatter or a comment changes nothing.
func tokens(ctx context.Context, path string, text []byte) []string {
	if project.LanguageOf(path) == project.Go {
		return goTokens(text)
	}
	root, err := syntax.Parse(ctx, path, syntax.Code(path, text))
	if err != nil {
		return strings.Fields(string(text))
	}
	var list []string
	if syntax.IsComponent(path) {
		list = strings.Fields(string(syntax.Markup(text)))
	}
	root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Is("comment", ",", ";", "module", "program", "line_continuation"):
			return n == root
		case n.Is("string"):
			isDocstring := n.Parent.Is("expression_statement") && n.Child("string_start") != nil
			if !isDocstring || tests.MayEmbed([]byte(n.Text())) {
				list = append(list, strings.NewReplacer("'", `"`, "\r", "").Replace(n.Text()))
			}
			return false
		case len(n.Children) == 0 || n.Is("template_string"):
			list = append(list, strings.ReplaceAll(n.Text(), "\r", ""))
			return false
		case n.Parent.Is("block") && !n.Child("string").Is("string"):
			// In Python, what a statement is nested in is told by indentation alone.
			for above := n.Parent; above != nil; above = above.Parent {
				if above.Is("block") {
					list = append(list, "\t")
				}
			}
		}
		return true
	})
	return list
}

func goTokens(text []byte) (list []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	for {
		switch _, kind, spelled := s.Scan(); kind {
		case token.EOF:
			return append(list, exampleOutputs(text))
		case token.COMMA, token.SEMICOLON:
		case token.COMMENT:
			if goDirective.MatchString(spelled) {
				list = append(list, spelled)
			}
		default:
			list = append(list, kind.String()+spelled)
		}
	}
}

// exampleOutputs spells what a file's examples expect, which they state in comments.
func exampleOutputs(text []byte) string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	if file == nil {
		return ""
	}
	return fmt.Sprint(tree.ExampleOutputs(file))
}
