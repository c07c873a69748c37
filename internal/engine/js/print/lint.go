package printer

import (
	"errors"

	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/lint"
	"assay/internal/workspace/manifest"
)

var linters = []struct {
	program     string
	signs       manifest.Signs
	flags, mend []string
	read        func(string) ([]lint.Complaint, error)
}{
	{
		"biome", biomeSigns,
		[]string{"lint", "--reporter=github", "--max-diagnostics=1000", "--no-errors-on-unmatched"},
		[]string{"--write"},
		lint.Lines(`::(?:error|warning) title=(?P<rule>[^,]+),file=(?P<file>.*?),line=(?P<line>\d+),.*?::(?P<message>.*?)`),
	},
	{
		"oxlint",
		manifest.Signs{Files: []string{".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts"}, Commands: []string{"oxlint"}},
		[]string{"--format=unix"},
		[]string{"--fix"},
		lint.Lines(lint.Place + `(?P<message>.*) \[\w+/(?P<rule>.*)\]`),
	},
	{
		"eslint",
		manifest.Signs{Files: manifest.ESLintConfigs, Tables: []string{"package.json:eslintConfig"}},
		[]string{"--format=json"},
		[]string{"--fix"},
		readESLint,
	},
}

// typeChecks are the commands that check types. A tsconfig.json alone may be there for an editor or a bundler.
var typeChecks = manifest.Signs{Commands: []string{"tsc", "tsgo", "vue-tsc", "svelte-check", "astro check", "next build", "nest build"}}

// Checkers returns the linters that the project both installs and uses, and then its compiler.
func Checkers(src lang.Source) (checkers []lint.Checker) {
	for _, linter := range linters {
		program, use, isUsed := src.Program(linter.program, linter.signs)
		if isUsed {
			command := lint.Fixed(append([]string{program}, linter.flags...)...)
			checkers = append(checkers, lint.Checker{Name: linter.program, Dir: use.Dir, Command: command, Mend: linter.mend, Read: linter.read})
		}
	}
	if _, checksTypes := src.Uses(typeChecks); !checksTypes || !source.IsTypeScript(src.TestPath) {
		return checkers
	}
	if checker, ok := compiler.Checker(src); ok {
		checkers = append(checkers, checker)
	}
	return checkers
}

func readESLint(output string) (complaints []lint.Complaint, err error) {
	var files []struct {
		FilePath string
		Messages []struct {
			RuleID, Message string
			Line            int
			Fatal           bool
		}
	}
	if err := lint.JSON(output, &files); err != nil {
		return nil, err
	}
	for _, file := range files {
		for _, m := range file.Messages {
			switch {
			case m.Fatal: // It could not parse the file, as when no tsconfig includes it, and so ran no rule.
				err = errors.New(m.Message)
			case m.RuleID != "": // Without one, it only says that the file is ignored.
				complaints = append(complaints, lint.Complaint{File: file.FilePath, Line: m.Line, Rule: m.RuleID, Message: m.Message})
			}
		}
	}
	return complaints, err
}
