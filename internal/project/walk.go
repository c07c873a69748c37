package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore file in dir.
type ignoreRule struct {
	dir, pattern         string
	negated, foldersOnly bool
	// anchored patterns match the path from dir; others match the name alone.
	anchored bool
}

type ignoreRules []ignoreRule

// with adds the rules of a file whose patterns start from dir.
func (rules ignoreRules) with(dir, file string) ignoreRules {
	rules = slices.Clip(rules)
	for line := range strings.Lines(readText(filepath.Join(dir, file))) {
		line = strings.TrimRight(line, " \n")
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: dir}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // git matches what is inside, not the folder
		}
		rule.pattern = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) ignore(path string, isFolder bool) bool {
	name := filepath.Base(path)
	for _, rule := range slices.Backward(rules) {
		subject := name
		if rule.anchored {
			subject = strings.TrimPrefix(filepath.ToSlash(path[len(rule.dir):]), "/")
		}
		if (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.pattern, subject) {
			return !rule.negated
		}
	}
	return false
}

// rulesAbove returns the rules that reach dir from the folders above it, and
// whether one of those folders, or dir, is itself ignored.
func rulesAbove(dir string) (rules ignoreRules, ignored bool) {
	dirs := ancestors(dir)
	top := dirs[len(dirs)-1]
	rules = rules.with(top, filepath.Join(".git", "info", "exclude"))
	for i := len(dirs) - 1; i > 0; i-- {
		rules = rules.with(dirs[i], ".gitignore")
		ignored = ignored || rules.ignore(dirs[i-1], true)
	}
	return rules, ignored
}

// isForeignFolder reports whether a folder holds other people's code, build
// output or test data.
func isForeignFolder(dir string) bool {
	switch name := filepath.Base(dir); name {
	case "node_modules", "vendor", "_vendor", "third_party", "bower_components", "testdata", "__pycache__", "site-packages", "__generated__":
		return true
	case "dist", "build", "out", "coverage", "htmlcov":
		// Deeper down, or in Go, these are ordinary names.
		parent := filepath.Dir(dir)
		return firstPresent(parent, "package.json", "pyproject.toml", "setup.py") != "" && !isPackage(dir) && len(entriesLike(dir, "*.go")) == 0
	default:
		return strings.HasPrefix(name, ".") || firstPresent(dir, "pyvenv.cfg", "conda-meta") != ""
	}
}

// codeFiles lists the files of the three languages under dir, leaving out
// foreign folders, links, and what git ignores.
func codeFiles(dir string) ([]string, error) {
	var files []string
	var walk func(dir string, rules ignoreRules) error
	walk = func(dir string, rules ignoreRules) error {
		entries, err := os.ReadDir(dir)
		rules = rules.with(dir, ".gitignore")
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if entry.IsDir() && !rules.ignore(path, true) && !isForeignFolder(path) {
				// A folder that cannot be read does not hide the rest.
				_ = walk(path, rules)
			} else if entry.Type().IsRegular() && LanguageOf(path) != "" && !rules.ignore(path, false) {
				files = append(files, path)
			}
		}
		return err
	}
	rules, ignored := rulesAbove(dir)
	if ignored {
		// The folder was asked for by name, so the rules that hide it do not apply.
		rules = nil
	}
	if err := walk(dir, rules); err != nil {
		return nil, fmt.Errorf("cannot list the files: %w", err)
	}
	return files, nil
}
