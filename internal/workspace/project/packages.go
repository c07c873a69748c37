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
		return p.PackageDir(name) != ""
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

// PackageDir returns the folder of an installed npm package, or "".
func (p *Project) PackageDir(name string) string {
	if file := p.inNodeModules(name + "/package.json"); file != "" {
		return filepath.Dir(file)
	}
	return ""
}

// PackageVersion returns the version of an installed npm package, or "".
func (p *Project) PackageVersion(name string) string {
	dir := p.PackageDir(name)
	if dir == "" {
		return ""
	}
	m, _ := saved.Package(dir)
	return m.Version
}

// Script returns the JavaScript file behind the program that an npm package is
// named for, or "". Unlike the entry in .bin, it is never a shell script.
func (p *Project) Script(name string) string {
	dir := p.PackageDir(name)
	if dir == "" {
		return ""
	}
	m, _ := saved.Package(dir)
	if programs, ok := m.Bin.(map[string]any); ok {
		m.Bin = programs[filepath.Base(name)]
	}
	if file, ok := m.Bin.(string); ok {
		return manifest.Path(dir, file)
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

// CoverageTool names the tool that measures the project's coverage. Without one,
// the error is a *MissingError that says which to install.
func (p *Project) CoverageTool() (string, error) {
	var packages []string
	builtIn := ""
	switch p.Framework {
	case Vitest:
		packages = []string{"@vitest/coverage-v8", "@vitest/coverage-istanbul"}
		if p.Settings.Get("test.coverage.provider") == "istanbul" {
			slices.Reverse(packages)
		}
	case Mocha:
		packages = []string{"c8", "nyc"}
	case Node:
		packages, builtIn = []string{"c8"}, "node --experimental-test-coverage"
	case Pytest:
		packages = []string{"coverage"}
	case Jest:
		builtIn = "jest --coverage"
	case Bun:
		builtIn = "bun test --coverage"
	case GoTest:
		builtIn = "go test -cover"
	}
	if at := slices.IndexFunc(packages, p.HasPackage); at >= 0 {
		return packages[at], nil
	}
	if builtIn != "" {
		return builtIn, nil
	}
	return "", &MissingError{Cause: "no coverage tool is installed for " + string(p.Framework), Remedy: "run `" + p.InstallCommand(packages[0]) + "`"}
}
