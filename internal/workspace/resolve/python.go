package resolve

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	pythonManifests = []string{"pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini", "setup.py"}
	// pathSetting matches the settings that put folders on the import path.
	pathSetting = regexp.MustCompile(`(?m)^\s*(?:pythonpath|where|package[-_]dir)\s*=\s*(\[[^\]]*\]|.*)`)
	pathWord    = regexp.MustCompile(`[\w./-]+`)
)

// Python returns the file of the module that the file from imports as module,
// which is dotted and may start with dots. For a namespace package it returns
// the folder. The roots, if any, are searched before those that it derives.
func (r *Resolver) Python(from, module string, roots ...string) (string, bool) {
	name := strings.TrimLeft(module, ".")
	dir := filepath.Dir(from)
	if dots := len(module) - len(name); dots > 0 {
		roots = []string{filepath.Join(dir, strings.Repeat("../", dots-1))}
	} else {
		roots = slices.Concat(roots, r.pythonRoots(dir))
	}
	namespace := ""
	for _, root := range roots {
		path := filepath.Join(root, strings.ReplaceAll(name, ".", "/"))
		isDir := r.isDir(path)
		if init := filepath.Join(path, "__init__.py"); isDir && r.isFile(init) {
			return init, true
		}
		if name != "" && r.isFile(path+".py") {
			return path + ".py", true
		}
		if isDir && namespace == "" {
			namespace = path
		}
	}
	return namespace, namespace != ""
}

// pythonRoots lists the folders that absolute imports in dir may start from:
// each one above it that is not a package, up to the repository's root, and
// the source folders of the projects on the way.
func (r *Resolver) pythonRoots(dir string) []string {
	return r.roots.get(dir, func() []string {
		var roots []string
		for at := range upward(dir) {
			isProject := false
			for _, name := range pythonManifests {
				if path := filepath.Join(at, name); r.isFile(path) {
					isProject = true
					roots = append(roots, configuredRoots(path)...)
				}
			}
			if isProject || !r.isFile(filepath.Join(at, "__init__.py")) {
				roots = append(roots, at)
				for _, name := range []string{"src", "lib"} {
					if path := filepath.Join(at, name); r.isDir(path) && (isProject || name == "src") {
						roots = append(roots, path)
					}
				}
			}
			if _, isRepository := r.stat(filepath.Join(at, ".git")); isRepository {
				break
			}
		}
		return roots
	})
}

func configuredRoots(manifest string) []string {
	text, _ := os.ReadFile(manifest)
	var roots []string
	for _, setting := range pathSetting.FindAllSubmatch(text, -1) {
		for _, word := range pathWord.FindAll(setting[1], -1) {
			roots = append(roots, filepath.Join(filepath.Dir(manifest), string(word)))
		}
	}
	return roots
}
