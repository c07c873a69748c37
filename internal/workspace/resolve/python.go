package resolve

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
)

const packageFile = "__init__.py"

// Python returns the file of the module that the file from imports as module,
// which is dotted and may start with dots. For a namespace package it returns
// the folder. A caller that sets sys.path itself passes it. Only a test's own folder is searched sooner.
func (r *Resolver) Python(from, module string, sysPath ...string) (string, bool) {
	name := strings.TrimLeft(module, ".")
	dir := filepath.Dir(from)
	if dots := len(module) - len(name); dots > 0 {
		return r.pythonModule(name, filepath.Join(dir, strings.Repeat("../", dots-1)))
	}
	if len(sysPath) > 0 && manifest.HasTestName(from) {
		sysPath = slices.Concat(r.testRoots(dir), sysPath)
	}
	roots := slices.Concat(sysPath, r.pythonRoots(dir))
	found, ok := r.pythonModule(name, roots...)
	top, rest, isDotted := strings.Cut(name, ".")
	if !ok || !isDotted {
		return found, ok
	}
	// A regular package hides the plain folders of its name, even those that come before it.
	parent, _ := r.pythonModule(top, roots...)
	if inner, ok := r.Submodule(parent, rest); ok && filepath.Base(parent) == packageFile {
		return inner, true
	}
	return found, true
}

// Submodule returns a module of the package that Python returned as parent.
func (r *Resolver) Submodule(parent, name string) (string, bool) {
	return r.pythonModule(name, strings.TrimSuffix(parent, string(filepath.Separator)+packageFile))
}

// Parent returns the file that Python loads just before the one at path, if it
// is there: that of the package around it.
func Parent(path string) string {
	return filepath.Join(filepath.Dir(strings.TrimSuffix(path, string(filepath.Separator)+packageFile)), packageFile)
}

func (r *Resolver) pythonModule(name string, roots ...string) (string, bool) {
	namespace := ""
	for _, root := range roots {
		path := filepath.Join(root, strings.ReplaceAll(name, ".", "/"))
		isDir := r.isDir(path)
		if isDir && r.IsPythonPackage(path) {
			return filepath.Join(path, packageFile), true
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

// IsPythonPackage reports whether a folder is a regular package.
func (r *Resolver) IsPythonPackage(dir string) bool { return r.isFile(filepath.Join(dir, packageFile)) }

// pythonRoots lists the folders that absolute imports in dir may start from, up
// to the repository's root. Those of projects come before those that only a
// script or a change to sys.path would search.
func (r *Resolver) pythonRoots(dir string) []string {
	return r.roots.get(dir, func() []string {
		var declared, loose []string
		if r.holdsPythonTests(dir) {
			declared = r.testRoots(dir)
		}
		for at := range disk.Upward(dir) {
			if !r.IsPythonPackage(at) {
				loose = append(loose, at, filepath.Join(at, "src"))
			}
			declared = append(declared, r.projectRoots(at)...)
			if r.isRepository(at) {
				break
			}
		}
		return slices.DeleteFunc(append(declared, loose...), func(root string) bool { return !r.isDir(root) })
	})
}

// ImportMode returns how pytest imports a test in dir: prepend, append or importlib.
func (r *Resolver) ImportMode(dir string) string {
	run := r.pytestRun(dir)
	return cmp.Or(run.settings.WithAddedOptions(dir, run.command).Value("--import-mode"), "prepend")
}

// pytestRun is the nearest settings of pytest, and its first call in the nearest assay.toml.
type pytestRun struct {
	file     string
	settings manifest.Settings
	command  manifest.Command
}

// Pytest returns the nearest file, from dir up, that configures pytest, or "", and its settings.
func (r *Resolver) Pytest(dir string) (string, manifest.Settings) {
	run := r.pytestRun(dir)
	return run.file, run.settings
}

func (r *Resolver) pytestRun(dir string) pytestRun {
	return r.runs.get(dir, func() (run pytestRun) {
		if !r.isRepository(dir) && !disk.IsOutermost(dir) {
			run = r.pytestRun(filepath.Dir(dir))
		}
		if file, settings := r.view.Pytest(dir); file != "" {
			run.file, run.settings = file, settings
		}
		if r.isFile(filepath.Join(dir, config.FileName)) {
			run.command = manifest.Command{}
		}
		for _, call := range slices.Backward(r.configuredCalls(dir, nil)) {
			if call.Framework == manifest.Pytest {
				run.command = call
			}
		}
		return run
	})
}

// testRoots returns what pytest puts first on the path for a test in dir: the folder above its packages.
func (r *Resolver) testRoots(dir string) []string {
	if r.ImportMode(dir) != "prepend" {
		return nil
	}
	return []string{r.PackageParent(dir)}
}

func (r *Resolver) holdsPythonTests(dir string) bool {
	for name := range r.list(dir) {
		if filepath.Ext(name) == ".py" && manifest.HasTestName(name) {
			return true
		}
	}
	return false
}

// projectRoots lists the source folders of the project in dir, if there is one.
func (r *Resolver) projectRoots(dir string) []string {
	return r.sources.get(dir, func() (roots []string) {
		if !slices.ContainsFunc(manifest.PythonManifests, func(name string) bool { return r.isFile(filepath.Join(dir, name)) }) {
			return nil
		}
		// An installed project, or a change to sys.path, may add the conventional folders.
		roots = r.PythonRoots(dir)
		for _, name := range pythonFolders {
			roots = append(roots, filepath.Join(dir, name))
		}
		return roots
	})
}

// PytestPath lists the folders that pytest's settings put on the path of the tests in dir.
func (r *Resolver) PytestPath(dir string) (folders []string) {
	file, settings := r.Pytest(dir)
	for _, name := range settings.Words("pythonpath") {
		folders = append(folders, manifest.Path(filepath.Dir(file), name))
	}
	return folders
}

// PythonRoots lists where a project's absolute imports start: what pytest and the build system
// are told, then the conventional src, then the root.
func (r *Resolver) PythonRoots(root string) (roots []string) {
	add := func(from string, names ...string) {
		for _, name := range names {
			dir := manifest.Path(from, name)
			if r.isDir(dir) && !slices.Contains(roots, dir) {
				roots = append(roots, dir)
			}
		}
	}
	add(root, r.PytestPath(root)...)
	add(root, r.view.PythonSources(root)...)
	// With pythonpath = ["."] and nothing to build, src is itself the package.
	isBuilt := len(r.view.Settings(filepath.Join(root, "pyproject.toml"))["build-system.requires"]) > 0
	namesOnlyRoot := slices.Equal(roots, []string{root}) && !isBuilt
	if !namesOnlyRoot && !r.srcIsPackage(root) {
		add(root, "src")
	}
	add(root, ".")
	return roots
}

// srcImport passes over an indented import, which is often the fallback for one that failed.
var srcImport = regexp.MustCompile(`(?m)^(from|import) src\b`)

// srcIsPackage reports whether src is a package, or the first few tests or sources treat it as one.
func (r *Resolver) srcIsPackage(root string) bool {
	const sampled, headSize = 10, 4096
	for _, folder := range []string{"tests", "test", "src"} {
		names := slices.Sorted(maps.Keys(r.list(filepath.Join(root, folder))))
		names = slices.DeleteFunc(names, func(name string) bool { return filepath.Ext(name) != ".py" })
		for _, name := range names[:min(len(names), sampled)] {
			head, _ := r.view.Head(filepath.Join(root, folder, name), headSize)
			if srcImport.MatchString(head) {
				return true
			}
		}
	}
	return r.IsPythonPackage(filepath.Join(root, "src"))
}
