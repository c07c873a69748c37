package main

import (
	_ "embed"
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"assay/codeactions"
	"assay/internal/diagnostics"
	"assay/internal/workspace/project"
)

// locate returns a mutant's place, with columns in UTF-16 units from 1.
func (r mutationReport) locate(m codeactions.Mutant) diagnostics.Located {
	text := r.Sources[m.File]
	start, end, ok := m.Span.In(text)
	if !ok {
		return diagnostics.Located{Line: m.Line, EndLine: m.Line, Column: 1, EndColumn: 1}
	}
	column := func(offset, bytes int) int { return 1 + len(utf16.Encode([]rune(text[offset-bytes:offset]))) }
	return diagnostics.Located{Line: m.Span.Line, EndLine: m.Span.EndLine, Column: column(start, m.Span.Column), EndColumn: column(end, m.Span.EndColumn)}
}

func (r mutationReport) marks() (marks []diagnostics.Located) {
	for _, m := range r.shown {
		mark := r.locate(m)
		mark.File, mark.Code, mark.Symbol, mark.Message = inRepository(".", m.File), diagnostics.WeakTest, m.Symbol, m.Sentence()
		marks = append(marks, mark)
	}
	return marks
}

var strykerStatuses = map[string]string{
	codeactions.Killed: "Killed", codeactions.Alive: "Survived", codeactions.Unproved: "Survived", codeactions.Uncovered: "NoCoverage",
}

// printStryker writes version 2 of the mutation-testing-report-schema.
func printStryker(w io.Writer, r mutationReport) error {
	type object = map[string]any
	mutants, files := map[string][]object{}, object{}
	for i, m := range r.Mutants {
		at := r.locate(m)
		mutant := object{
			"id": strconv.Itoa(i + 1), "mutatorName": m.Change, "replacement": m.Becomes, "status": strykerStatuses[m.Status],
			"location": object{"start": object{"line": at.Line, "column": at.Column}, "end": object{"line": at.EndLine, "column": at.EndColumn}},
		}
		if m.Status != codeactions.Killed {
			mutant["description"] = m.Sentence()
		}
		mutants[m.File] = append(mutants[m.File], mutant)
	}
	for file, list := range mutants {
		language := map[project.Language]string{project.Python: "python", project.Go: "go", project.JavaScript: "typescript"}[project.LanguageOf(file)]
		files[file] = object{"language": language, "source": strings.TrimPrefix(r.Sources[file], "\uFEFF"), "mutants": list}
	}
	return printJSON(w, object{
		"schemaVersion": "2", "thresholds": object{"high": 80, "low": 60}, "framework": object{"name": "assay", "version": version}, "files": files,
	})
}

//go:embed mutate.html
var mutantsPage string

type pageFile struct {
	Path   string
	Counts map[string]int
	Lines  []pageLine
}

type pageLine struct {
	Number int
	Text   string
	// Worst is the gravest status on the line, and Missed are its mutants that are not killed.
	Worst  string
	Missed []codeactions.Mutant
}

func printMutantsPage(w io.Writer, r mutationReport) error {
	gravity := []string{"", codeactions.Killed, codeactions.Unproved, codeactions.Uncovered, codeactions.Alive}
	var files []pageFile
	for _, path := range slices.Sorted(maps.Keys(r.Sources)) {
		file := pageFile{Path: path, Counts: map[string]int{}}
		for line := range strings.Lines(strings.ToValidUTF8(r.Sources[path], "\uFFFD")) {
			file.Lines = append(file.Lines, pageLine{Number: len(file.Lines) + 1, Text: strings.TrimRight(line, "\r\n")})
		}
		for _, m := range r.Mutants {
			if m.File != path {
				continue
			}
			line := &file.Lines[min(m.Line, len(file.Lines))-1]
			file.Counts[m.Status]++
			line.Worst = gravity[max(slices.Index(gravity, line.Worst), slices.Index(gravity, m.Status))]
			if m.Status != codeactions.Killed {
				line.Missed = append(line.Missed, m)
			}
		}
		files = append(files, file)
	}
	return template.Must(template.New("").Parse(mutantsPage)).Execute(w, map[string]any{"Message": r.message, "Skipped": r.Skipped, "Files": files})
}
