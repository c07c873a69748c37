package manifest

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Signs are the ways in which a project shows that it uses a formatter or a checker. Any one suffices.
type Signs struct {
	// Files are its own settings files, and Tables its places in shared ones, as "pyproject.toml:tool.ruff".
	Files, Tables []string
	// Commands are how the project's scripts, hooks or CI may call it, as "go vet".
	Commands []string
}

// The settings files of tools that take many formats.
var (
	ESLintConfigs = slices.Concat(
		withExtensions("eslint.config", "js mjs cjs ts mts cts"), withExtensions(".eslintrc", "js cjs json yml yaml"), []string{".eslintrc"},
	)
	PrettierConfigs = slices.Concat(
		withExtensions("prettier.config", "js cjs mjs ts"), withExtensions(".prettierrc", "json json5 yml yaml toml js cjs mjs ts"), []string{".prettierrc"},
	)
	GolangciConfigs = withExtensions(".golangci", "yml yaml toml json")
)

// Use is where a project configures a tool.
type Use struct {
	Dir string
	// Settings are those of the file or the table. A script's are not read.
	Settings Settings
}

// Uses looks for a tool's signs in some folders. The first with its settings decides, and else the first that calls it.
func (v View) Uses(signs Signs, dirs ...string) (Use, bool) {
	for _, dir := range dirs {
		if settings, found := v.toolSettings(signs, dir); found {
			return Use{dir, settings}, true
		}
	}
	if len(signs.Commands) == 0 {
		return Use{}, false
	}
	call := callPattern(signs.Commands)
	for _, dir := range dirs {
		if call.MatchString(v.tasks(dir)) {
			return Use{Dir: dir}, true
		}
	}
	return Use{}, false
}

func (v View) toolSettings(signs Signs, dir string) (Settings, bool) {
	for _, name := range signs.Files {
		path := filepath.Join(dir, name)
		if _, exists := v.Head(path, 0); !exists {
			continue
		}
		if slices.Contains(SourceExtensions, filepath.Ext(name)) {
			return nil, true
		}
		return v.Settings(path), true
	}
	for _, place := range signs.Tables {
		name, table, _ := strings.Cut(place, ":")
		if settings, found := v.Settings(filepath.Join(dir, name)).Under(table); found {
			return settings, true
		}
	}
	return nil, false
}

// callPattern matches a program that is called, and not one that is a key or a requirement, as in `black = "^25"`.
func callPattern(commands []string) *regexp.Regexp {
	var choices []string
	for _, command := range commands {
		choices = append(choices, regexp.QuoteMeta(command))
	}
	return regexp.MustCompile(`(?m)(^|[\s"'/@(;&])(` + strings.Join(choices, "|") + `)([ \t]*$|[ \t]+[-.\w$&{]|-action\b|@)`)
}

var (
	taskFiles = strings.Fields(`Makefile justfile Justfile Taskfile.yml pyproject.toml tox.ini .pre-commit-config.yaml lefthook.yml .gitlab-ci.yml`)
	comment   = regexp.MustCompile(`(?m)(^|\s)#.*$`)
)

// tasks returns the commands of a folder's scripts, hooks and CI, amid the other text of their files.
func (v View) tasks(dir string) string {
	scripts, _ := v.Settings(filepath.Join(dir, "package.json")).Under("scripts")
	texts := slices.Concat(slices.Collect(maps.Values(scripts))...)
	names := slices.Clone(taskFiles)
	const workflows = ".github/workflows"
	entries, _ := os.ReadDir(filepath.Join(dir, workflows)) // Many folders have none.
	for _, entry := range entries {
		names = append(names, filepath.Join(workflows, entry.Name()))
	}
	for _, name := range names {
		text, _ := v.Text(filepath.Join(dir, name))
		texts = append(texts, comment.ReplaceAllString(text, ""))
	}
	return strings.Join(texts, "\n")
}
