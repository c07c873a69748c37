package secrets

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/project"
)

// span is the place of one value in a file's text.
type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

// literals is what a source file spells out.
type literals struct {
	// values are its strings and numbers that are data, and not what the code needs.
	values []span
	// names are its identifiers.
	names []string
}

// In each of these the first group that matches is a value. The rest is the file's structure.
var (
	jsonValue = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"\s*:|"((?:[^"\\\n]|\\.)*)"|(\d+)`)
	xmlValue  = regexp.MustCompile(`<\?.*?\?>|xmlns\S*|="([^"\n]*)"|>([^<>]+)`)
	// A line of settings is a section's head, or a value with or without a key.
	settingValue = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*(?:\[[\w .:"\[\]-]+\][ \t\r]*$|` +
		`(?:export +|- +)?(?:["']?[\w.-]{1,40}["']?[ \t]*(?:=|:(?:[ \t]|\r?$)))?[ \t]*(.*))`)
	// In a file of no known form, only a name in capitals is taken for a key.
	plainValue = regexp.MustCompile(`(?m)^-----.*|^(?:export +)?[A-Z]+(?:_[A-Z\d]+)*=([^=\n].*)|([^,\n]+)`)

	settingsFile = regexp.MustCompile(`^\.env|^\.\w*(?:env|rc)$|\.(?:env|vars|ini|cfg|conf|toml|ya?ml|properties|tfvars)(?:\.\w+)?$`)
	wholeNumber  = regexp.MustCompile(`^\d+$`)
	// symbolic matches a literal that names a variable, an encoding or a mode of opening.
	symbolic = regexp.MustCompile(`^(?:[A-Z]+(?:_[A-Z]+)+|(?i:utf-?8)|[rwa]b?)$`)
)

// valuesIn finds the values in a file, in order, and leaves out its keys and syntax.
func valuesIn(ctx context.Context, path, text string) ([]span, error) {
	switch name := filepath.Base(path); {
	case project.LanguageOf(path) != "" && !syntax.IsComponent(path):
		found, err := literalsIn(ctx, path, text)
		return found.values, err
	case strings.HasPrefix(strings.TrimLeft(text, "\uFEFF \t\r\n"), "{"), strings.Contains(name, ".json"):
		return matches(jsonValue, text), nil
	case strings.HasSuffix(name, ".xml"):
		return matches(xmlValue, text), nil
	case settingsFile.MatchString(name):
		return matches(settingValue, text), nil
	}
	return matches(plainValue, text), nil
}

func matches(pattern *regexp.Regexp, text string) (spans []span) {
	for _, groups := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(groups); i += 2 {
			if groups[i] >= 0 {
				spans = append(spans, trimmed(text, span{groups[i], groups[i+1]}))
			}
		}
	}
	return spans
}

// trimmed leaves out the quotes and the space around a value.
func trimmed(text string, s span) span {
	const wrapping = " \t\r\n\"'`"
	s.start = s.end - len(strings.TrimLeft(s.in(text), wrapping))
	s.end = s.start + len(strings.TrimRight(s.in(text), wrapping))
	return s
}

func literalsIn(ctx context.Context, path, text string) (found literals, err error) {
	if project.LanguageOf(path) == project.Go {
		return goLiterals(text), nil
	}
	root, err := syntax.Parse(ctx, path, []byte(text))
	if err != nil {
		return found, err
	}
	root.Walk(func(n *syntax.Node) bool {
		if n.Is("string_content", "string_fragment") && !symbolic.MatchString(n.Text()) {
			found.values = append(found.values, trimmed(text, span{n.Start, n.End}))
		}
		if n.Is("identifier") {
			found.names = append(found.names, n.Text())
		}
		if n.Is("integer", "number") && isDataNumber(n.Text(), n.Parent.Is("assignment", "assignment_expression", "variable_declarator", "pair") && n.Role != "key") {
			found.values = append(found.values, span{n.Start, n.End})
		}
		return !n.Is("string_content") && !isName(n)
	})
	return found, nil
}

// isDataNumber reports whether a number is a setting or an id, and not an index, a base or the like.
func isDataNumber(text string, isNamed bool) bool {
	const shortestID = 5
	return wholeNumber.MatchString(text) && text[0] != '0' && (isNamed || len(text) >= shortestID)
}

// isName reports whether a node is a string that names a module, a key or a type.
func isName(n *syntax.Node) bool {
	if !n.Is("string") {
		return false
	}
	switch n.Role {
	case "source", "key", "index", "subscript":
		return true
	}
	return n.Parent.Is("expression_statement", "literal_type") || syntax.IsLoad(n.Parent.Parent)
}
