package exercised

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/code/syntax"
	"assay/internal/workspace/project"
	"assay/tdd/internal/change"
)

// Marker is a statement that can be made to leave a file behind when it runs, in whatever process.
// It tells what a coverage tool does not: a child process, a file that its settings leave out, a branch within a line.
type Marker struct {
	File *change.File
	outline.Statement
	// IsInline marks a branch that shares its condition's line.
	IsInline bool
	// isAlone says that it is all of a block.
	isAlone bool
}

// Place is where a marker is.
type Place struct {
	Path  string
	Start int
}

// Place returns the marker's.
func (m Marker) Place() Place { return Place{m.File.Path, m.Start} }

// Markers lists the inline branches on a source's changed lines, and the statements on some missed lines.
func Markers(f *change.File, missed []int) (markers []Marker) {
	if f.Path == "" || !f.Edited || syntax.IsComponent(f.Path) || !f.Project.Builds(f.Path) {
		return nil
	}
	added, isMissed := setOf(f.AddedLines()), setOf(missed)
	var visit func(block outline.Block, isBranch bool)
	visit = func(block outline.Block, isBranch bool) {
		for i, s := range block.Statements {
			m := Marker{File: f, Statement: s, isAlone: len(block.Statements) == 1}
			lead := m.lead()
			isElseIf := strings.HasSuffix(lead, "else") && bytes.HasPrefix(f.After[s.Start:], []byte("if"))
			m.IsInline = isBranch && i == 0 && lead != "" && added[s.Line] && !isMissed[s.Line]
			// The statement that has such a branch has run, and so shows whether markers work here.
			if !s.IsExpression && !isElseIf && (m.IsInline || slices.ContainsFunc(missed, m.Holds) || added[s.Line] && hasInline(s)) {
				markers = append(markers, m)
			}
			for _, inner := range s.Blocks {
				visit(inner, !inner.IsFunction())
			}
		}
	}
	for _, d := range f.Outline().Decls {
		if d.IsCallable() {
			visit(outline.Block{Statements: d.Body}, false)
		}
	}
	return markers
}

func hasInline(s outline.Statement) bool {
	return slices.ContainsFunc(s.Blocks, func(b outline.Block) bool {
		return !b.IsFunction() && len(b.Statements) > 0 && b.Statements[0].Line == s.Line && !b.Statements[0].IsExpression
	})
}

func setOf(lines []int) map[int]bool {
	set := map[int]bool{}
	for _, line := range lines {
		set[line] = true
	}
	return set
}

// Holds reports whether a line has run once the marker has.
func (m Marker) Holds(line int) bool {
	return line == m.Line || len(m.Blocks) == 0 && m.Line < line && line <= m.EndLine
}

// indent is all that stands before it on its line, and lead is that without the space around it.
func (m Marker) indent() string {
	before := m.File.After[:m.Start]
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

func (m Marker) lead() string { return strings.TrimSpace(m.indent()) }

const goMarker = "assayRan_"

// Plant returns the texts of the files in which each marker makes a file in dir, named for its index.
func Plant(markers []Marker, dir string) map[string][]byte {
	type insert struct {
		at   int
		text string
	}
	inserts, texts := map[*change.File][]insert{}, map[string][]byte{}
	for i, m := range markers {
		f, name := m.File, strconv.Quote(filepath.Join(dir, strconv.Itoa(i)))
		var before, after string
		switch f.Project.Language {
		case project.Go:
			before = goMarker + "(" + name + ");"
			texts[filepath.Join(filepath.Dir(f.Path), "zz_assay_ran.go")] = fmt.Appendf(nil,
				"package %s\n\nimport assayOS_ \"os\"\n\nfunc %s(name string) { _ = assayOS_.WriteFile(name, nil, 0600) }\n", f.Outline().Package, goMarker)
		case project.Python:
			// It goes past whatever a test has patched.
			if before = `__import__("_io").FileIO(` + name + `, "w").close()`; m.lead() == "" {
				before += "\n" + m.indent()
			} else {
				before += "; "
			}
		default:
			// In a text, it needs no import and no type. Where it cannot run, as in a browser, it does nothing.
			before = "try { Function(" + strconv.Quote(`process.getBuiltinModule("fs").writeFileSync(`+name+`, "")`) + ")() } catch {};"
			if m.isAlone {
				before, after = "{"+before, "\n}"
			}
		}
		inserts[f] = append(inserts[f], insert{m.Start, before}, insert{m.End, after})
	}
	for f, list := range inserts {
		slices.SortStableFunc(list, func(a, b insert) int { return cmp.Compare(a.at, b.at) })
		var text []byte
		done := 0
		for _, in := range list {
			text, done = append(append(text, f.After[done:in.at]...), in.text...), in.at
		}
		texts[f.Path] = append(text, f.After[done:]...)
	}
	return texts
}

// Ran reports whether the marker with an index has left its file in dir.
func Ran(dir string, index int) bool {
	_, err := os.Stat(filepath.Join(dir, strconv.Itoa(index)))
	return err == nil
}

// Works reports whether any marker has run, as none can in a browser or an old Node.
func Works(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}
