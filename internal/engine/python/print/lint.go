package printer

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay/internal/engine/lint"
	"assay/internal/workspace/manifest"
)

// checkers are the linters, and then the type checkers. Format has made the fixes that any of them can.
var checkers = []struct {
	program string
	signs   manifest.Signs
	flags   []string
	// interpreter is the flag that names the project's Python, if it needs one.
	interpreter string
	// includes and excludes are the settings that say which files it checks. It ignores them for a file that it is given.
	includes, excludes []string
	read               func(string) ([]lint.Complaint, error)
}{
	{program: "ruff", signs: ruffSigns, flags: []string{"check", "--no-fix", "--no-cache", "--force-exclude", "--output-format=json"}, read: readRuff},
	{
		program: "flake8", signs: manifest.Signs{Files: []string{".flake8"}, Tables: []string{"setup.cfg:flake8", "tox.ini:flake8"}, Commands: []string{"flake8"}},
		flags: []string{"--format=default", "--jobs=1"}, excludes: []string{"exclude", "extend-exclude", "flake8.exclude", "flake8.extend-exclude"},
		read: lint.Lines(lint.Place + `(?P<rule>[A-Z]+\d+) (?P<message>.*?)`),
	},
	{
		program: "mypy", signs: manifest.Signs{Files: []string{"mypy.ini", ".mypy.ini"}, Tables: []string{"pyproject.toml:tool.mypy", "setup.cfg:mypy"}},
		flags:    []string{"--show-error-codes", "--no-pretty", "--no-color-output", "--hide-error-context"},
		includes: []string{"files", "packages", "modules", "mypy.files", "mypy.packages", "mypy.modules"}, excludes: []string{"exclude", "mypy.exclude"},
		read: lint.Lines(`(?P<file>\S.*?):(?P<line>\d+)(?::\d+)*: error: (?P<message>.*?)(?:  \[(?P<rule>[\w-]+)\])?`),
	},
	{
		program: "pyright", signs: manifest.Signs{Files: []string{"pyrightconfig.json"}, Tables: []string{"pyproject.toml:tool.pyright"}},
		flags: []string{"--outputjson"}, interpreter: "--pythonpath", includes: []string{"include"}, excludes: []string{"exclude"}, read: readPyright,
	},
	{
		program: "ty", signs: manifest.Signs{Files: []string{"ty.toml"}, Tables: []string{"pyproject.toml:tool.ty"}},
		flags: []string{"check", "--output-format=concise", "--color=never"}, interpreter: "--python", includes: []string{"src.include"}, excludes: []string{"src.exclude"},
		read: lint.Lines(lint.Place + `(?:error|warning)\[(?P<rule>[\w-]+)\] (?P<message>.*?)`),
	},
}

// Checkers returns those that the project installs, and applies to the test file.
func (m *Module) Checkers() (found []lint.Checker) {
	for _, c := range checkers {
		program, use, isUsed := m.Src.Program(c.program, c.signs)
		if !isUsed {
			continue
		}
		test, _ := filepath.Rel(use.Dir, m.Src.TestPath) // Both are absolute.
		holdsTest := func(pattern string) bool { return covers(pattern, filepath.ToSlash(test)) }
		included := listed(use.Settings, c.includes)
		if len(included) > 0 && !slices.ContainsFunc(included, holdsTest) || slices.ContainsFunc(listed(use.Settings, c.excludes), holdsTest) {
			continue
		}
		argv := append([]string{program}, c.flags...)
		if c.interpreter != "" {
			argv = append(argv, c.interpreter, m.Src.Project.Runtime)
		}
		found = append(found, lint.Checker{Name: c.program, Dir: use.Dir, Command: lint.Fixed(argv...), Read: c.read})
	}
	return found
}

// listed returns the items of some settings, each of which is a list or has commas.
func listed(settings manifest.Settings, keys []string) (items []string) {
	for _, key := range keys {
		for _, value := range settings[key] {
			items = append(items, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })...)
		}
	}
	return items
}

// covers reports whether a folder, a glob or, as mypy has them, a regular expression takes in a file.
func covers(pattern, file string) bool {
	if strings.ContainsAny(pattern, `^$\|(`) {
		matches, _ := regexp.MatchString(pattern, file) // The tool reports a bad pattern.
		return matches
	}
	glob := path.Clean(pattern)
	return glob == "." || doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}

func readRuff(output string) (complaints []lint.Complaint, _ error) {
	var report []struct {
		Filename, Code, Message string
		Location                struct{ Row int }
	}
	err := lint.JSON(output, &report)
	for _, r := range report {
		complaints = append(complaints, lint.Complaint{File: r.Filename, Line: r.Location.Row, Rule: r.Code, Message: r.Message})
	}
	return complaints, err
}

func readPyright(output string) (complaints []lint.Complaint, _ error) {
	var report struct {
		GeneralDiagnostics []struct {
			File, Severity, Rule, Message string
			Range                         struct{ Start struct{ Line int } }
		}
	}
	err := lint.JSON(output, &report)
	for _, d := range report.GeneralDiagnostics {
		if d.Severity != "information" {
			complaints = append(complaints, lint.Complaint{File: d.File, Line: d.Range.Start.Line + 1, Rule: d.Rule, Message: d.Message})
		}
	}
	return complaints, err
}
