package manifest

import (
	"cmp"
	"go/build"
	"go/build/constraint"
	"io"
	"path/filepath"
	"strings"
)

// IsBuiltEverywhere reports whether neither the name nor the text of a Go file ties it to a system or a tag.
func IsBuiltEverywhere(path string, text []byte) bool {
	return namedSystem(path) == nil && statedConstraint(string(text)) == nil
}

// TestConstraint returns the line that keeps a new test file to the builds of its source, or "".
func TestConstraint(source string, text []byte, test string) string {
	needed := statedConstraint(string(text))
	if namedSystem(test) == nil {
		needed = both(namedSystem(source), needed)
	}
	if needed == nil {
		return ""
	}
	return "//go:build " + needed.String()
}

func both(a, b constraint.Expr) constraint.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &constraint.AndExpr{X: a, Y: b}
}

// statedConstraint reads the comments above the package clause.
func statedConstraint(text string) (stated constraint.Expr) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		expr, err := constraint.Parse(line)
		switch {
		case strings.HasPrefix(line, "package "):
			return stated
		case err != nil:
		case constraint.IsGoBuild(line):
			return expr // It outranks lines of the older form.
		default:
			stated = both(stated, expr)
		}
	}
	return stated
}

// namedSystem returns what the end of a file's name demands, as poll_linux_arm64.go does.
func namedSystem(path string) constraint.Expr {
	name := filepath.Base(path)
	isBuiltFor := func(system string) bool {
		open := func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }
		context := build.Context{GOOS: system, GOARCH: system, OpenFile: open}
		matches, _ := context.MatchFile("", "x"+name) // The prefix keeps it from passing for a hidden file.
		return matches
	}
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	last := &constraint.TagExpr{Tag: words[len(words)-1]}
	switch {
	case len(words) < 2 || isBuiltFor(""):
		return nil
	case isBuiltFor(last.Tag):
		return last
	}
	return both(&constraint.TagExpr{Tag: words[len(words)-2]}, last)
}
