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
		rule.pattern = literalBraces.Replace(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

// git gives braces no meaning.
var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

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

// rulesAbove returns the rules that reach dir from the folders above it. If they
// hide dir itself there are none, since it was asked for by name.
func rulesAbove(dir string) ignoreRules {
	dirs := ancestors(dir)
	rules := ignoreRules{}.with(dirs[len(dirs)-1], filepath.Join(".git", "info", "exclude"))
	for i := len(dirs) - 1; i > 0; i-- {
		if rules = rules.with(dirs[i], ".gitignore"); rules.ignore(dirs[i-1], true) {
			return nil
		}
	}
	return rules
}

// IsVendored reports whether a folder's name says that it holds committed copies of other people's code.
func IsVendored(name string) bool {
	return slices.Contains([]string{"vendor", "_vendor", "third_party", "bower_components"}, name)
}

// isForeignFolder reports whether a folder holds other people's code, build
// output or test data.
func isForeignFolder(dir string) bool {
	switch name := filepath.Base(dir); name {
	case "node_modules", "testdata", "__pycache__", "site-packages", "__generated__":
		return true
	case "dist", "build", "out", "coverage", "htmlcov":
		// Deeper down, or in Go, these are ordinary names.
		parent := filepath.Dir(dir)
		return firstPresent(parent, "package.json", "pyproject.toml", "setup.py") != "" && !isPackage(dir) && len(entriesLike(dir, "*.go")) == 0
	default:
		return IsVendored(name) || strings.HasPrefix(name, ".") || firstPresent(dir, "pyvenv.cfg", "conda-meta") != ""
	}
}

// CodeFiles lists the files of the three languages under dir, and every folder
// that it looked in. It leaves out foreign folders, links, and what git ignores.
func CodeFiles(dir string) (files, folders []string, err error) {
	var walk func(dir string, rules ignoreRules) error
	walk = func(dir string, rules ignoreRules) error {
		entries, err := os.ReadDir(dir)
		folders, rules = append(folders, dir), rules.with(dir, ".gitignore")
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
	if err := walk(dir, rulesAbove(dir)); err != nil {
		return nil, nil, fmt.Errorf("cannot list the files: %w", err)
	}
	return files, folders, nil
}

// IsListed reports whether CodeFiles, called on root, would reach a path. The
// path need not exist.
func IsListed(root, path string, isFolder bool) bool {
	rel, ok := relative(root, path)
	if !ok || !isFolder && LanguageOf(path) == "" {
		return false
	}
	rules, dir, names := rulesAbove(root), root, segments(rel)
	for i, name := range names {
		rules, dir = rules.with(dir, ".gitignore"), filepath.Join(dir, name)
		folder := isFolder || i < len(names)-1
		if rules.ignore(dir, folder) || folder && isForeignFolder(dir) {
			return false
		}
	}
	info, err := os.Lstat(path)
	return err != nil || info.IsDir() || info.Mode().IsRegular()
}
