package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var environmentNames = []string{".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default"}

func pythonIn(prefix string) string {
	return firstPresent(prefix, "bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
}

// SelectedPythons is the variable in which an editor gives the interpreter of each of its folders, as a JSON object.
const SelectedPythons = "ASSAY_EDITOR_PYTHONS"

// findSelected takes the interpreter that an editor has for the project's folder, unless a nearer folder has an environment of its own.
func (p *Project) findSelected() bool {
	var selected map[string]string
	_ = json.Unmarshal([]byte(os.Getenv(SelectedPythons)), &selected) // It is usually unset.
	for _, dir := range ancestors(p.Root) {
		for folder, python := range selected {
			if _, err := os.Stat(python); err == nil && RealPath(folder) == dir {
				p.useRuntime(python, "it is selected in the editor")
				return true
			}
		}
		if slices.ContainsFunc(environmentNames, func(name string) bool { return pythonIn(filepath.Join(dir, name)) != "" }) {
			break
		}
	}
	return false
}

// findEnvironment looks for the project's Python. One that belongs to the
// project outranks one that is merely active.
func (p *Project) findEnvironment() bool {
	try := func(why string, prefixes ...string) bool {
		for _, prefix := range prefixes {
			if name := pythonIn(prefix); prefix != "" && name != "" {
				p.useRuntime(filepath.Join(prefix, name), why)
				return true
			}
		}
		return false
	}
	for _, dir := range ancestors(p.Root) {
		for _, name := range environmentNames {
			if try("it is the project's "+name, filepath.Join(dir, name)) {
				return true
			}
		}
	}
	return try("it is Poetry's environment for the project", p.poetryEnvironments()...) ||
		try("it is Pipenv's environment for the project", p.pipenvEnvironments()...) ||
		try("environment.yml names this conda environment", p.condaEnvironments()...) ||
		try("it is the active virtual environment", os.Getenv("VIRTUAL_ENV")) ||
		try("it is the active conda environment", os.Getenv("CONDA_PREFIX"))
}

var nameSeparators = regexp.MustCompile(`[-_.]+`)

func canonicalName(name string) string {
	return strings.ToLower(nameSeparators.ReplaceAllString(name, "-"))
}

func (p *Project) distributionName() string {
	build := saved.Settings(filepath.Join(p.Root, "pyproject.toml"))
	names := slices.Concat(build["project.name"], build["tool.poetry.name"], saved.Settings(filepath.Join(p.Root, "setup.cfg"))["metadata.name"])
	return canonicalName(append(names, filepath.Base(p.Root))[0])
}

// poetryEnvironments are named for a hash of the project's path, then the Python version.
func (p *Project) poetryEnvironments() []string {
	sum := sha256.Sum256([]byte(p.Root))
	pattern := "*-" + base64.URLEncoding.EncodeToString(sum[:])[:8] + "-py*"
	cache, _ := os.UserCacheDir()
	config, _ := os.UserConfigDir()
	stores := slices.Concat(
		[]string{os.Getenv("POETRY_VIRTUALENVS_PATH")},
		saved.Settings(filepath.Join(p.Root, "poetry.toml"))["virtualenvs.path"],
		saved.Settings(filepath.Join(config, "pypoetry", "config.toml"))["virtualenvs.path"],
	)
	for _, dir := range []string{os.Getenv("POETRY_CACHE_DIR"), filepath.Join(cache, "pypoetry"), filepath.Join(cache, "pypoetry", "Cache")} {
		if dir != "" {
			stores = append(stores, filepath.Join(dir, "virtualenvs"))
		}
	}
	var found []string
	for _, store := range stores {
		versions := entriesLike(store, pattern)
		// Newest first, so that 3.12 comes before 3.9.
		slices.SortFunc(versions, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(b, a)) })
		found = append(found, versions...)
	}
	return found
}

// pipenvEnvironments record their project in a .project file.
func (p *Project) pipenvEnvironments() []string {
	if firstPresent(p.Root, "Pipfile") == "" {
		return nil
	}
	home, _ := os.UserHomeDir()
	found := slices.Concat(entriesLike(os.Getenv("WORKON_HOME"), "*"), entriesLike(filepath.Join(home, ".local", "share", "virtualenvs"), "*"))
	return slices.DeleteFunc(found, func(dir string) bool { return strings.TrimSpace(readText(filepath.Join(dir, ".project"))) != p.Root })
}

func (p *Project) condaEnvironments() []string {
	file := firstPresent(p.Root, "environment.yml", "environment.yaml")
	name := saved.Settings(filepath.Join(p.Root, file)).Get("name")
	if file == "" || name == "" {
		return nil
	}
	home, _ := os.UserHomeDir()
	known := append(strings.Split(readText(filepath.Join(home, ".conda", "environments.txt")), "\n"), os.Getenv("CONDA_PREFIX"))
	for _, base := range []string{".conda", "miniforge3", "miniconda3", "anaconda3", "micromamba"} {
		known = append(known, filepath.Join(home, base, "envs", name))
	}
	return slices.DeleteFunc(known, func(dir string) bool { return filepath.Base(dir) != name })
}

// prefix returns the folder that the project's Python is installed in.
func (p *Project) prefix() string {
	dir := filepath.Dir(p.Runtime)
	if name := filepath.Base(dir); name == "bin" || name == "Scripts" {
		return filepath.Dir(dir)
	}
	return dir
}

func (p *Project) isIsolated() bool {
	return firstPresent(p.prefix(), "pyvenv.cfg", "conda-meta") != ""
}

func sitePackagesOf(prefix string) []string {
	var dirs []string
	for _, lib := range append(entriesLike(filepath.Join(prefix, "lib"), "p*y*"), filepath.Join(prefix, "Lib")) {
		dirs = append(dirs, entriesLike(lib, "*-packages")...)
	}
	return dirs
}

func (p *Project) checkPytest() error {
	p.sitePackages = sitePackagesOf(p.prefix())
	venv := saved.Settings(filepath.Join(p.prefix(), "pyvenv.cfg"))
	if venv.Get("include-system-site-packages") == "true" {
		p.sitePackages = append(p.sitePackages, sitePackagesOf(filepath.Dir(venv.Get("home")))...)
	}
	if !p.isIsolated() && !Within(p.Workspace, p.Runtime) {
		// -I keeps the project's folder off the import path.
		answer := p.ask(p.Runtime, "-I", "-c", "import site; print(site.getuserbase(), site.getusersitepackages(), *site.getsitepackages(), sep='\\n')")
		if lines := strings.Split(strings.ReplaceAll(answer, "\r", ""), "\n"); len(lines) > 2 {
			p.sitePackages = lines[1:]
			// The user's own packages must be found under another HOME too.
			p.env = append(p.env, "PYTHONUSERBASE="+lines[0])
		}
	}
	// Where the packages cannot be listed, the run itself will tell.
	if len(p.sitePackages) == 0 || p.HasPackage("pytest") {
		return nil
	}
	remedy := "run `" + p.InstallCommand("pytest") + "`"
	if p.HasPackage("django") {
		remedy = "run `" + p.InstallCommand("pytest pytest-django") + "` and set DJANGO_SETTINGS_MODULE in pytest's settings"
	}
	return &MissingError{
		TopicFramework, fmt.Sprintf("pytest is not installed for %s, which was chosen because %s", p.Runtime, p.Reasons[TopicRuntime]),
		remedy + ", or name another Python as runtime in assay.toml",
	}
}

// Environment returns the virtual or conda environment that a resolved Python
// project runs in, or "".
func (p *Project) Environment() string {
	if p.Language != Python || !p.isIsolated() {
		return ""
	}
	return p.prefix()
}

// SitePackages lists the folders that a resolved Python project imports packages from.
func (p *Project) SitePackages() []string { return p.sitePackages }
