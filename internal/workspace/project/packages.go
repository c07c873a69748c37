package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
)

// HasPackage reports whether the project can use a package: an npm package, a
// Python distribution or top-level module, or a Go import path that go.mod requires.
func (p *Project) HasPackage(name string) bool {
	switch p.Language {
	case JavaScript:
		return p.inNodeModules(name+"/package.json") != ""
	case Python:
		want := canonicalName(name)
		for _, site := range p.sitePackages {
			entries, _ := os.ReadDir(site)
			for _, entry := range entries {
				have, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(entry.Name(), ".py"), ".egg-link"), "-")
				if canonicalName(have) == want {
					return true
				}
			}
		}
	case Go:
		return saved.GoModule(p.Root).Requires(name)
	}
	return false
}

// inNodeModules looks for a file as Node looks for packages.
func (p *Project) inNodeModules(name string) string {
	for dir := range disk.Upward(p.home) {
		if path := filepath.Join(dir, "node_modules", filepath.FromSlash(name)); disk.IsFile(path) {
			return path
		}
	}
	return ""
}

// installed returns the manifest of an npm package. Its Dir is "" if the package is not installed.
func (p *Project) installed(name string) (m manifest.Package) {
	if file := p.inNodeModules(name + "/package.json"); file != "" {
		m, _ = saved.Package(filepath.Dir(file))
	}
	return m
}

// PackageVersion returns the version of an installed npm package, or "".
func (p *Project) PackageVersion(name string) string { return p.installed(name).Version }

// Script returns the JavaScript file behind the program that an npm package is
// named for, or "". Unlike the entry in .bin, it is never a shell script.
func (p *Project) Script(name string) string {
	m := p.installed(name)
	if programs, ok := m.Bin.(map[string]any); ok {
		m.Bin = programs[filepath.Base(name)]
	}
	if file, ok := m.Bin.(string); ok {
		return manifest.Path(m.Dir, file)
	}
	return ""
}

// Bin returns the path of one of the project's own programs, such as prettier,
// ruff or gofmt, or "".
func (p *Project) Bin(name string) string {
	if p.Language == JavaScript {
		return p.inNodeModules(".bin/" + name)
	}
	if p.Runtime == "" {
		return ""
	}
	dir := filepath.Dir(p.Runtime)
	if p.Language == Go {
		dir = filepath.Dir(RealPath(p.Runtime))
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	return path
}

// InstallCommand returns the command that adds a development dependency with the
// project's own package manager.
func (p *Project) InstallCommand(name string) string {
	managers := [][2]string{{"pnpm-lock.yaml", "pnpm add -D"}, {"yarn.lock", "yarn add -D"}, {"bun.lock", "bun add -d"}, {"bun.lockb", "bun add -d"}}
	fallback := "npm install -D"
	if p.Language == Python {
		managers = [][2]string{{"uv.lock", "uv add --dev"}, {"poetry.lock", "poetry add --group dev"}, {"pdm.lock", "pdm add -d"}, {"Pipfile", "pipenv install --dev"}}
		fallback = p.Runtime + " -m pip install"
	}
	for _, dir := range []string{p.Root, p.Workspace} {
		for _, manager := range managers {
			if firstPresent(dir, manager[0]) != "" {
				return manager[1] + " " + name
			}
		}
	}
	return fallback + " " + name
}

// A framework's coverage is measured by the first of its packages that is installed, or else by its own means.
var (
	coveragePackages = map[Framework][]string{Vitest: {"@vitest/coverage-v8", "@vitest/coverage-istanbul"}, Mocha: {"c8", "nyc"}, Node: {"c8"}, Pytest: {"coverage"}}
	builtInCoverage  = map[Framework]string{Node: "node --experimental-test-coverage", Jest: "jest --coverage", Bun: "bun test --coverage", GoTest: "go test -cover"}
)

// CoverageTool names the tool that measures the project's coverage. Without one,
// the error is a *MissingError that says which to install.
func (p *Project) CoverageTool() (string, error) {
	packages := slices.Clone(coveragePackages[p.Framework])
	if p.Framework == Vitest && p.Settings.Get("test.coverage.provider") == "istanbul" {
		slices.Reverse(packages)
	}
	if at := slices.IndexFunc(packages, p.HasPackage); at >= 0 {
		return packages[at], nil
	}
	if builtIn, ok := builtInCoverage[p.Framework]; ok {
		return builtIn, nil
	}
	return "", &MissingError{Cause: "no coverage tool is installed for " + string(p.Framework), Remedy: "run `" + p.InstallCommand(packages[0]) + "`"}
}
