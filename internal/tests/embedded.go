package tests

import (
	"bytes"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// This file reads the tests that live in source files: Python's doctests, and vitest's in-source tests.

const (
	prompt = ">>> "
	// exampleFile says which language a piece of a docstring is in.
	exampleFile = "example.py"
	// inSource is the condition of the block that holds vitest's in-source tests.
	inSource = "import.meta.vitest"
)

// MayEmbed is a quick test of whether a source file holds tests.
func MayEmbed(text []byte) bool {
	return bytes.Contains(text, []byte(prompt)) || bytes.Contains(text, []byte(inSource))
}

// IsInSource reports whether a statement is the block that holds vitest's in-source tests.
func IsInSource(statement *syntax.Node) bool {
	return statement.Is("if_statement") && strings.Contains(statement.Field("condition").Text(), inSource)
}

// Example is one prompt of a doctest, and what it is said to show.
type Example struct{ Code, Output string }

// Examples returns those in a docstring.
func Examples(doc string) []Example {
	var examples []Example
	for _, block := range strings.Split(doc, prompt)[1:] {
		lines := strings.Split(block, "\n")
		e := Example{Code: lines[0]}
		for _, line := range lines[1:] {
			line = strings.TrimSpace(line)
			if line == "" || strings.HasPrefix(line, "```") {
				break
			}
			if more, continues := strings.CutPrefix(line, "... "); continues && e.Output == "" {
				e.Code += "\n" + more
			} else {
				e.Output = strings.TrimSpace(e.Output + " " + line)
			}
		}
		examples = append(examples, e)
	}
	return examples
}

// Doctest returns the examples in the docstring of a Python module or body, and the string itself.
func Doctest(body *syntax.Node) ([]Example, *syntax.Node) {
	doc := body.First().Child("string")
	if !body.First().Is("expression_statement") || !strings.Contains(doc.Text(), prompt) {
		return nil, nil
	}
	text, _ := tree.Lower(exampleFile, doc).AsString()
	return Examples(text), doc
}

// DoctestName is the name that pytest gives the doctest of a symbol, or with "" of the module.
// The packages above the module are not known from its path.
func DoctestName(path, symbol string) string {
	stem := stemOf(path)
	if stem == "__init__" {
		stem = filepath.Base(filepath.Dir(path))
	}
	return strings.TrimSuffix(Computed+stem+"."+symbol, ".")
}

// embedded is a docstring with examples, or a block of in-source tests.
type embedded struct {
	*syntax.Node
	symbol   string
	examples []Example
}

func embeddedIn(ctx context.Context, path string, text []byte) ([]embedded, error) {
	if !MayEmbed(text) {
		return nil, nil
	}
	root, err := syntax.Parse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	if project.LanguageOf(path) == project.Python {
		return doctestsIn(root, ""), nil
	}
	var blocks []embedded
	for _, statement := range root.Children {
		if IsInSource(statement) {
			blocks = append(blocks, embedded{Node: statement})
		}
	}
	return blocks, nil
}

func doctestsIn(body *syntax.Node, symbol string) (found []embedded) {
	if examples, doc := Doctest(body); doc != nil {
		found = append(found, embedded{doc, symbol, examples})
	}
	if body.Parent.Is("function_definition") {
		return found // doctest does not look inside a function.
	}
	for _, n := range body.Children {
		if n.Is("decorated_definition") {
			n = n.Field("definition")
		}
		if n.Is("function_definition", "class_definition") && n.Field("body") != nil {
			found = append(found, doctestsIn(n.Field("body"), strings.TrimPrefix(symbol+"."+n.Field("name").Text(), "."))...)
		}
	}
	return found
}

// ParseEmbedded reads the tests in a source file, and none of its other code.
func ParseEmbedded(ctx context.Context, path string, text []byte) (*File, error) {
	parts, err := embeddedIn(ctx, path, text)
	body := tree.New(tree.Block, "")
	for _, part := range parts {
		if part.examples == nil {
			body.Kids = append(body.Kids, tree.Lower(path, part.Field("consequence")))
			continue
		}
		statements := tree.New(tree.Block, "")
		for _, example := range part.examples {
			statements.Kids = append(statements.Kids, lowerExample(ctx, example, part.Line))
		}
		test := tree.New(tree.Function, DoctestName(path, part.symbol), tree.New(tree.List, ""), statements, tree.Nothing)
		test.Line, test.Source = part.Line, part.Text()
		body.Kids = append(body.Kids, test)
	}
	return &File{path: path, body: body}, err
}

// lowerExample makes an assertion of a prompt that states its output.
func lowerExample(ctx context.Context, e Example, line int) *node {
	root, err := tree.Parse(ctx, exampleFile, []byte(e.Code))
	if err != nil || len(root.Kids) == 0 || strings.Contains(e.Code, "+SKIP") {
		return tree.Nothing
	}
	code := root.Kids[0]
	moveTo(code, line)
	_, failure, raises := strings.Cut(e.Output, "Traceback (most recent call last):")
	switch {
	case raises:
		failure = strings.TrimLeft(failure, ". ")
		return &node{Kind: tree.Within, Line: line, Kids: []*node{tree.New(tree.Call, "", tree.New(tree.Name, "raises"), tree.String(failure)), code}}
	case e.Output == "":
		return code
	}
	output := tree.String(e.Output)
	output.Source = e.Output
	claim := tree.New(tree.Operation, "==", code, output)
	if e.isElided() {
		claim = tree.New(tree.Operation, "in", output, code)
	}
	return &node{Kind: tree.Assertion, Line: line, Source: e.Code + " → " + e.Output, Kids: []*node{claim}}
}

func (e Example) isElided() bool { return strings.Contains(e.Output, "...") }

// IsLiteral reports whether the output is the result as Python writes it: no
// part is left out, and no directive says how to compare it.
func (e Example) IsLiteral() bool { return !e.isElided() && !strings.Contains(e.Code, "doctest:") }

// moveTo puts all of a tree on one line.
func moveTo(n *node, line int) {
	if n.Line > 0 {
		n.Line = line
	}
	for _, kid := range n.Kids {
		moveTo(kid, line)
	}
}

// Apart returns a source file's text with its tests blanked, so that the code keeps its offsets and lines, and the text of those.
func Apart(ctx context.Context, path string, text []byte) (code, tests []byte) {
	parts, _ := embeddedIn(ctx, path, text) // A file that cannot be parsed is all code.
	code = bytes.Clone(text)
	for _, part := range parts {
		tests = append(tests, part.Text()+"\n"...)
		for at := part.Start; at < part.End; at++ {
			if code[at] != '\n' {
				code[at] = ' '
			}
		}
		if part.examples != nil {
			copy(code[part.Start:], `""`) // The docstring may be all that a body has.
		}
	}
	return code, tests
}

// Graft returns the code of one version of a source file with the tests of another.
func Graft(ctx context.Context, path string, code, tested []byte) []byte {
	code, _ = Apart(ctx, path, code)
	if project.LanguageOf(path) != project.Python {
		_, tests := Apart(ctx, path, tested)
		return append(append(code, '\n'), tests...)
	}
	// doctest also runs what this table holds, so no function needs to exist for it.
	table := "\n__test__ = {\n"
	parts, _ := embeddedIn(ctx, path, tested)
	for _, part := range parts {
		table += "    " + strconv.Quote(part.symbol) + ": " + part.Text() + ",\n"
	}
	return append(code, table+"}\n"...)
}

// Ungrafted returns the name that a result from a Graft has in the file that its tests came from.
func Ungrafted(result string) string {
	module, symbol, grafted := strings.Cut(result, ".__test__.")
	if !grafted {
		return result
	}
	return strings.TrimSuffix(module+"."+symbol, ".")
}
