package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// pythonMarkers mark a project's root as its manifests do, but also turn up in other folders.
var pythonMarkers = []string{"requirements.txt", "Pipfile", "environment.yml", "environment.yaml", "manage.py", ".venv"}

func (p *Project) locatePython(dirs []string) error {
	for _, dir := range dirs {
		name := firstPresent(dir, manifest.PythonManifests...)
		inner := isPackage(dir) || isTestFolder(filepath.Base(dir))
		if name == "setup.py" && inner {
			name = ""
		}
		if name == "" && !inner {
			name = firstPresent(dir, pythonMarkers...)
		}
		if name != "" {
			p.setRoot(dir, "it holds the nearest "+name)
			break
		}
	}
	if p.Root == "" {
		p.setLooseRoot(dirs)
	}

	above := ancestors(p.Root)
	configDir := p.readPytestConfig(above)
	p.widenWorkspace(configDir)
	for _, dir := range above[1:] {
		if _, ok := saved.Settings(filepath.Join(dir, "pyproject.toml")).Under("tool.uv.workspace"); ok {
			p.widenWorkspace(dir)
		}
	}
	if p.FrameworkConfig != "" {
		p.choose(Pytest, filepath.Base(p.FrameworkConfig)+" configures it")
	}
	p.choose(Pytest, "it is the framework that assay writes for in Python")

	p.setCommands(p.configuredCommands(nil))
	for _, c := range p.Commands {
		p.collection = append(p.collection, p.pytestSelector(c, configDir))
	}

	p.extendsTests = saved.IsPytestPlugin(p.Root)
	p.ImportRoots = resolve.New().PythonRoots(p.Root, configDir)
	if LanguageOf(p.origin) == Python {
		if root := p.importRootOf(p.origin); !slices.Contains(p.ImportRoots, root) && !p.IsTest(p.origin) {
			p.ImportRoots = slices.Insert(p.ImportRoots, 0, root)
		}
	}
	return nil
}

func (p *Project) readPytestConfig(dirs []string) (dir string) {
	for _, dir := range dirs {
		p.FrameworkConfig, p.Settings = saved.Pytest(dir)
		if p.FrameworkConfig != "" {
			return dir
		}
	}
	return p.Root
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

func isPackage(dir string) bool { return disk.IsFile(filepath.Join(dir, "__init__.py")) }

// packageParent returns the first folder, from dir up, that is not a regular package.
func packageParent(dir string) string {
	for isPackage(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// importRootOf picks the deepest import root that holds a file. Folders without
// __init__.py below it are namespace packages, unless they cannot be, or the
// file's own imports show that it is imported from further down.
func (p *Project) importRootOf(file string) string {
	root := ""
	for _, candidate := range p.ImportRoots {
		if Within(candidate, file) && len(candidate) > len(root) {
			root = candidate
		}
	}
	inner := packageParent(filepath.Dir(file))
	rel, ok := relative(root, inner)
	if root == "" {
		return inner
	}
	if !ok || rel == "." {
		return root
	}
	parts := segments(rel)
	if slices.ContainsFunc(parts, func(part string) bool { return !identifier.MatchString(part) }) {
		return inner
	}
	fromInner := inner != filepath.Dir(file) && root == p.Root && slices.Contains([]string{"src", "lib", "python"}, filepath.Base(inner))
	for _, name := range resolve.TopLevelImports(readHead(file, 16<<10)) {
		if name == parts[0] {
			return root
		}
		if own := filepath.Join(inner, name+".py"); own != file && (disk.IsFile(own) || isPackage(filepath.Join(inner, name))) {
			fromInner = fromInner || firstPresent(root, name, name+".py") == ""
		}
	}
	if fromInner {
		return inner
	}
	return root
}

// ModuleName returns the folder that a Python file is imported from, and its
// dotted name from there.
func (p *Project) ModuleName(file string) (importRoot, name string) {
	importRoot = p.importRootOf(file)
	rel, _ := relative(importRoot, strings.TrimSuffix(file, filepath.Ext(file)))
	return importRoot, strings.ReplaceAll(strings.TrimSuffix(rel, "/__init__"), "/", ".")
}
