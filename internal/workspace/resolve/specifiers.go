package resolve

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
)

// The patterns start at the keyword of an import.
var (
	scriptImport = regexp.MustCompile(`^\w+\s*\(?\s*["'` + "`" + `]([^"'` + "`" + `\n]+)`)
	pythonFrom   = regexp.MustCompile(`^from\s+([\pL\pN_.]+)\s+import\b\s*(\([^)]*|(?:.*\\\n)*[^;\n]*)`)
	goImport     = regexp.MustCompile(`^import\s*(\((?:[^)/]|//.*|/)*|.*)`)

	pythonComment = regexp.MustCompile(`#.*`)
	goPath        = regexp.MustCompile(`"([^"\s]+)"`)
)

// Specifiers lists what the text of a file seems to import. It is far cheaper
// than parsing, and errs towards finding an import, as in a comment. In Python
// it takes each name that comes from a module for a module too.
func Specifiers(path, text string) []string {
	var found []string
	switch filepath.Ext(path) {
	case ".go":
		for _, match := range matchesAt(text, "import", goImport) {
			for _, quoted := range goPath.FindAllStringSubmatch(match[1], -1) {
				found = append(found, quoted[1])
			}
		}
	case ".py":
		for _, match := range matchesAt(text, "from", pythonFrom) {
			found = append(found, match[1])
			for _, name := range pythonNames(match[2]) {
				found = append(found, Dotted(match[1], name))
			}
		}
		for statement := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' || r == ':' }) {
			if list, ok := strings.CutPrefix(strings.TrimLeft(statement, " \t"), "import "); ok {
				found = append(found, pythonNames(list)...)
			}
		}
	default:
		for _, keyword := range append([]string{"from"}, syntax.Loaders...) {
			for _, match := range matchesAt(text, keyword, scriptImport) {
				found = append(found, match[1])
			}
		}
	}
	return found
}

// matchesAt tries a pattern only where its keyword is, which is many times faster than a search with it.
func matchesAt(text, keyword string, pattern *regexp.Regexp) (matches [][]string) {
	for {
		at := strings.Index(text, keyword)
		if at < 0 {
			return matches
		}
		length := len(keyword)
		if match := pattern.FindStringSubmatch(text[at:]); match != nil {
			matches, length = append(matches, match), len(match[0])
		}
		text = text[at+length:]
	}
}

// pythonNames returns a and b.c for "(a as x, b.c".
func pythonNames(list string) (names []string) {
	for item := range strings.SplitSeq(pythonComment.ReplaceAllString(list, ""), ",") {
		if words := strings.Fields(strings.Trim(item, " \t\r\n(\\*")); len(words) > 0 {
			names = append(names, words[0])
		}
	}
	return names
}

// Dotted returns the name of what a Python module, which may be relative, holds under a name.
func Dotted(module, name string) string {
	if strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}

// Imports lists the project's files and folders that the Specifiers of a file
// lead to, with every Guess among the known files for those that lead nowhere.
func (r *Resolver) Imports(path, text string, known Names) []string {
	var targets []string
	for _, specifier := range Specifiers(path, text) {
		if target, ok := r.Import(path, specifier); ok {
			targets = append(targets, target)
		} else {
			targets = append(targets, r.Guess(path, specifier, known)...)
		}
	}
	return targets
}

// MayUse reports whether the file from may use the names of source: it lies
// beside it, or imports it or a module that passes it on.
func (r *Resolver) MayUse(from, source string) bool {
	if filepath.Dir(from) == filepath.Dir(source) {
		return true
	}
	known, seen := Names{}, map[string]bool{from: true}
	known.Add(source)
	var leadsThere func(path string, steps int) bool
	leadsThere = func(path string, steps int) bool {
		text, _ := r.view.Text(path)
		return slices.ContainsFunc(r.Imports(path, text, known), func(target string) bool {
			// In Go the target is a folder.
			if target == source || target == filepath.Dir(source) {
				return true
			}
			// A package's entry passes on what lies below it, through any number of files.
			isAbove := strings.HasPrefix(source, filepath.Dir(target)+string(filepath.Separator))
			if seen[target] || steps > 0 && !isAbove {
				return false
			}
			seen[target] = true
			return leadsThere(target, steps+1)
		})
	}
	return leadsThere(from, 0)
}
