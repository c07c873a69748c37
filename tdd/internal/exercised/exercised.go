// Package exercised says which of a change's lines the tests ran, and which
// lines they have stopped running.
package exercised

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/workspace/project"
	"assay/tdd/internal/change"
)

// Lines holds, by file, whether each line that counts has run.
type Lines map[string]map[int]bool

// Add takes in another run of the same text.
func (l Lines) Add(other Lines) {
	for file, lines := range other {
		if l[file] == nil {
			l[file] = map[int]bool{}
		}
		for line, ran := range lines {
			l[file][line] = l[file][line] || ran
		}
	}
}

var (
	exclusion = regexp.MustCompile(`(?i)pragma:? *no ?cover|\b(istanbul|c8|v8|node:coverage) +(ignore|disable)`)
	remark    = regexp.MustCompile(`^\s*($|#|//|/?\*)`)
)

// Changed counts the changed lines of a source file that hold code, and lists
// those that did not run. A file that no test loads has run none, and nor have
// the lines that the change itself hides from the coverage tool.
func Changed(set *change.Set, f *change.File, now Lines) (total int, missed []int) {
	if f.Path == "" || !f.Edited || !f.Project.Builds(f.Path) {
		return 0, nil
	}
	measured, added, text := now[f.Path], f.AddedLines(), strings.Split(string(f.After), "\n")
	hides := slices.ContainsFunc(added, func(line int) bool { return line <= len(text) && exclusion.MatchString(text[line-1]) }) ||
		f.Project.Language == project.Python && len(set.Near(f.Project, change.Config)) > 0
	starts, seen := statementStarts(f), map[int]bool{}
	for _, line := range added {
		// Most tools count only the first line of a statement, which then answers for the rest.
		stands := line
		if _, counted := measured[line]; !counted && starts[line] > 0 && !remark.MatchString(text[line-1]) {
			stands = starts[line]
		}
		ran, counted := measured[stands]
		isUnmeasuredCode := (measured == nil || hides) && starts[stands] == stands
		if seen[stands] || !counted && !isUnmeasuredCode {
			continue
		}
		seen[stands] = true
		total++
		if !ran {
			missed = append(missed, line)
		}
	}
	return total, missed
}

// statementStarts gives the first line of the statement that each line belongs
// to. Of a statement with blocks, only that line does.
func statementStarts(f *change.File) map[int]int {
	lines := map[int]int{}
	var add func([]outline.Statement)
	add = func(statements []outline.Statement) {
		for _, statement := range statements {
			if string(f.After[statement.Start:statement.End]) != "..." {
				lines[statement.Line] = statement.Line
			}
			for line := statement.Line + 1; line <= statement.EndLine && len(statement.Blocks) == 0; line++ {
				lines[line] = statement.Line
			}
			for _, block := range statement.Blocks {
				add(block.Statements)
			}
		}
	}
	for _, decl := range f.Outline().Decls {
		if !decl.Abstract {
			add(decl.Body)
		}
	}
	return lines
}

// Lost lists the unchanged lines of a file that ran at the base and do not now.
func Lost(set *change.Set, path string, before, now Lines) (lost []int) {
	oldPath, oldLine := path, func(line int) (int, bool) { return line, true }
	if f := set.At(path); f != nil {
		oldPath, oldLine = f.OldPath, f.OldLine
	}
	measured := now[path]
	if measured == nil && set.At(path) == nil {
		// No test loads it any more, or it has been hidden from the tool.
		measured = map[int]bool{}
		for line := range before[path] {
			measured[line] = false
		}
	}
	for _, line := range slices.Sorted(maps.Keys(measured)) {
		if old, unchanged := oldLine(line); !measured[line] && unchanged && oldPath != "" && before[oldPath][old] {
			lost = append(lost, line)
		}
	}
	return lost
}

// Ranges spells sorted line numbers as "line 3" or "lines 3-5, 9".
func Ranges(lines []int) string {
	const most = 12
	var parts []string
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		for i+1 < len(lines) && lines[i+1] == lines[i]+1 {
			i++
		}
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%d-%d", first, lines[i]), fmt.Sprintf("-%d", first)))
	}
	if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("and %d more places", len(parts)-most))
	}
	if len(lines) == 1 {
		return "line " + parts[0]
	}
	return "lines " + strings.Join(parts, ", ")
}
