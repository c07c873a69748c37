package resolve

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// By convention these folders hold a project's code, and are no part of the names that it is imported by.
var (
	sourceFolders = []string{"src", "lib"}
	pythonFolders = append(slices.Clip(sourceFolders), "python")
)

// IsSourceFolder reports whether a folder's name is the conventional one for code in any language.
func IsSourceFolder(name string) bool { return slices.Contains(sourceFolders, name) }

// PackageParent returns the first folder, from dir up, that is not a regular Python package.
func (r *Resolver) PackageParent(dir string) string {
	for r.IsPythonPackage(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// ModuleName returns the folder that a Python file is imported from, and its dotted
// name from there. The file is in the project at home, whose PythonRoots are roots.
func (r *Resolver) ModuleName(file, home string, roots []string) (root, name string) {
	root = r.importRoot(file, home, roots)
	rel, _ := filepath.Rel(root, strings.TrimSuffix(file, filepath.Ext(file))) // Both are absolute.
	return root, strings.ReplaceAll(strings.TrimSuffix(filepath.ToSlash(rel), "/__init__"), "/", ".")
}

var (
	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	// topLevelImport, unlike Specifiers, passes over comments, as it decides an import root.
	topLevelImport = regexp.MustCompile(`(?m)^\s*(?:from|import)\s+(\w+)`)
)

// importsSize leaves room for a long docstring above a file's imports.
const importsSize = 16 << 10

// importRoot picks the deepest root that holds a file. Folders without
// __init__.py below it are namespace packages, unless they cannot be, or the
// file's own imports show that it is imported from further down.
func (r *Resolver) importRoot(file, home string, roots []string) string {
	const separator = string(filepath.Separator)
	root := ""
	for _, candidate := range roots {
		if strings.HasPrefix(file, strings.TrimSuffix(candidate, separator)+separator) && len(candidate) > len(root) {
			root = candidate
		}
	}
	inner := r.PackageParent(filepath.Dir(file))
	if root == "" {
		return inner
	}
	if len(inner) <= len(root) {
		return root
	}
	parts := strings.Split(strings.TrimPrefix(inner[len(root):], separator), separator)
	if slices.ContainsFunc(parts, func(part string) bool { return !identifier.MatchString(part) }) {
		return inner
	}
	fromInner := inner != filepath.Dir(file) && root == home && slices.Contains(pythonFolders, filepath.Base(inner))
	head, _ := r.view.Head(file, importsSize)
	for _, match := range topLevelImport.FindAllStringSubmatch(head, -1) {
		if match[1] == parts[0] {
			return root
		}
		beside, _ := r.pythonModule(match[1], inner)
		_, isAtRoot := r.pythonModule(match[1], root)
		fromInner = fromInner || beside != file && r.isFile(beside) && !isAtRoot
	}
	if fromInner {
		return inner
	}
	return root
}

// PythonName returns the absolute name of the module that the file from imports as
// module. nameOf gives the import root and the dotted name of a file of the project.
func PythonName(from, module string, nameOf func(path string) (root, name string)) string {
	name := strings.TrimLeft(module, ".")
	dots := len(module) - len(name)
	if dots == 0 {
		return module
	}
	// A package's own file has the package's name, so the dots are counted from a module beside it.
	_, beside := nameOf(filepath.Join(filepath.Dir(from), "any.py"))
	parts := strings.Split(beside, ".")
	parents := parts[:max(len(parts)-dots, 0)]
	return strings.Trim(strings.Join(parents, ".")+"."+name, ".")
}
