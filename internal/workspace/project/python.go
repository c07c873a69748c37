package project

import (
	"path/filepath"
	"slices"

	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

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

	above, resolver, configDir := ancestors(p.Root), resolve.New(), p.Root
	p.FrameworkConfig, p.Settings = resolver.Pytest(p.Root)
	if p.FrameworkConfig != "" {
		configDir = filepath.Dir(p.FrameworkConfig)
	}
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
	testNames := orDefaults(p.Settings.Words("python_files"), "test_*.py", "*_test.py")
	for _, c := range p.Commands {
		p.collection = append(p.collection, p.pytestSelector(c, configDir, testNames))
	}
	if len(p.PytestOptions().Values("--doctest-modules")) > 0 {
		p.doctests = p.pytestSelector(p.Commands[0], configDir, []string{"*.py"})
	}

	p.extendsTests = saved.IsPytestPlugin(p.Root)
	p.ImportRoots = resolver.PythonRoots(p.Root)
	if LanguageOf(p.origin) == Python {
		root, _ := p.ModuleName(p.origin)
		if !slices.Contains(p.ImportRoots, root) && !p.IsTest(p.origin) {
			p.ImportRoots = slices.Insert(p.ImportRoots, 0, root)
		}
	}
	return nil
}

func isPackage(dir string) bool { return resolve.New().IsPythonPackage(dir) }

// ModuleName returns the folder that a Python file is imported from, and its
// dotted name from there.
func (p *Project) ModuleName(file string) (importRoot, name string) {
	return resolve.New().ModuleName(file, p.Root, p.ImportRoots)
}
