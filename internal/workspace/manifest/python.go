package manifest

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// PythonManifests are the files that mark the root of a Python project.
var PythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini"}

// pytestConfigs are in pytest's own order. A file that is named for pytest
// counts even without its table.
var pytestConfigs = []struct{ name, table string }{
	{"pytest.toml", "pytest"}, {".pytest.toml", "pytest"}, {"pytest.ini", "pytest"}, {".pytest.ini", "pytest"},
	{"pyproject.toml", "tool.pytest.ini_options"}, {"pyproject.toml", "tool.pytest"}, {"tox.ini", "pytest"}, {"setup.cfg", "tool:pytest"},
}

// Pytest returns the file in dir that configures pytest, or "", and its settings.
func (v View) Pytest(dir string) (string, Settings) {
	for _, candidate := range pytestConfigs {
		file := filepath.Join(dir, candidate.name)
		if _, exists := v.Head(file, 0); !exists {
			continue
		}
		settings, ok := v.Settings(file).Under(candidate.table)
		if ok || strings.Contains(candidate.name, "pytest") {
			return file, settings
		}
	}
	return "", Settings{}
}

// WithAddedOptions returns a call of pytest that is made in dir, with the flags that the settings add to it.
func (s Settings) WithAddedOptions(dir string, c Command) Command {
	// To pytest a line break is a space, where a shell would start another command.
	line := strings.ReplaceAll(strings.Join(s["addopts"], " "), "\n", " ")
	c.Flags = slices.Concat(Commands(dir, Pytest+" "+line, nil)[0].Flags, c.Flags)
	return c
}

// sourceKeys are where the build systems keep the folder of a project's packages.
var sourceKeys = []string{
	"tool.setuptools.package-dir.", "tool.setuptools.packages.find.where", "tool.poetry.packages.from",
	"tool.pdm.build.package-dir", "tool.maturin.python-source", "tool.uv.build-backend.module-root",
}

var setupPackageDir = regexp.MustCompile(`package_dir\s*=\s*\{\s*(?:""|'')\s*:\s*["']([^"']+)`)

// PythonSources lists the folders, from dir, that the build system of the project
// there takes its packages from.
func (v View) PythonSources(dir string) []string {
	var folders []string
	build := v.Settings(filepath.Join(dir, "pyproject.toml"))
	for _, key := range sourceKeys {
		folders = append(folders, build[key]...)
	}
	for _, pkg := range build["tool.hatch.build.targets.wheel.packages"] {
		folders = append(folders, path.Dir(pkg))
	}
	setup := v.Settings(filepath.Join(dir, "setup.cfg"))
	for _, folder := range slices.Concat(setup["options.package_dir"], setup["options.packages.find.where"]) {
		folders = append(folders, strings.TrimSpace(strings.TrimPrefix(folder, "=")))
	}
	script, _ := v.Text(filepath.Join(dir, "setup.py"))
	if match := setupPackageDir.FindStringSubmatch(script); match != nil {
		folders = append(folders, match[1])
	}
	return folders
}

// IsPytestPlugin reports whether the project in dir has an entry point for pytest.
func (v View) IsPytestPlugin(dir string) bool {
	return slices.ContainsFunc(PythonManifests, func(name string) bool {
		text, _ := v.Text(filepath.Join(dir, name))
		return strings.Contains(text, "pytest11")
	})
}
