// Package python is the Python side of the generator. Its worker, in the folder
// of that name, rewrites and inspects a module inside the project's own
// interpreter. The Go code reads the worker's report, reads calls from existing
// text, and prints pytest tests.
package python

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
)

//go:embed worker/boot.py worker/assay_worker/*.py
var workerFiles embed.FS

// module is an opened Python file.
type module struct {
	src lang.Source
	// name is the dotted name under which tests import the file.
	name  string
	roots []string
	text  string
	spec  worker.Spec

	// The rest is known once Describe has run.
	unit  *plan.Unit
	facts facts
}

// workerConfig is what a worker needs to know before it loads anything.
type workerConfig struct {
	Path        string   `json:"path"`
	Module      string   `json:"module"`
	Root        string   `json:"root"`
	ImportRoots []string `json:"importRoots"`
	// Overlay maps a file to the scratch file that holds its text.
	Overlay map[string]string `json:"overlay"`
	// Ignored are the files and folders that git ignores.
	Ignored      []string `json:"ignored"`
	Withheld     []string `json:"withheld"`
	FixtureFiles []string `json:"fixtureFiles"`
	Integration  bool     `json:"integration"`
	// Django is the settings module of a Django project.
	Django string `json:"django"`
}

// Open prepares a Python file. Its syntax errors are found by the worker, as
// only the project's interpreter knows what its version accepts.
func Open(_ context.Context, src lang.Source) (lang.Module, error) {
	text, err := src.Read(src.Path)
	if err != nil {
		return nil, err
	}
	root, name := src.Project.ModuleName(src.Path)
	for part := range strings.SplitSeq(name, ".") {
		if !isIdentifier(part) {
			return nil, fmt.Errorf("no test can import it, as %q is not a valid module name; rename it with letters, digits and underscores", part)
		}
	}
	if err := checkDjango(src.Project, string(text)); err != nil {
		return nil, err
	}
	m := &module{src: src, name: name, text: string(text), roots: append([]string{root}, src.Project.ImportRoots...)}
	if err := m.unpackWorker(); err != nil {
		return nil, fmt.Errorf("prepare the Python worker: %w", err)
	}
	return m, nil
}

func (m *module) unpackWorker() error {
	sources, err := fs.Sub(workerFiles, "worker")
	if err != nil {
		return err
	}
	dir := filepath.Join(m.src.Scratch, "python")
	if err := os.CopyFS(dir, sources); err != nil {
		return err
	}
	config := workerConfig{
		Path: m.src.Path, Module: m.name, Root: m.src.Project.Workspace, ImportRoots: m.roots,
		Overlay: map[string]string{}, FixtureFiles: m.fixtureFiles(), Integration: m.src.Integration,
		Django: djangoSettings(m.src.Project), Withheld: append([]string{}, m.src.Withheld...), Ignored: m.ignored(),
	}
	for path, text := range m.src.Overlay {
		config.Overlay[path] = filepath.Join(dir, "overlay-"+strconv.Itoa(len(config.Overlay)))
		if err := os.WriteFile(config.Overlay[path], text, 0o600); err != nil {
			return err
		}
	}
	data, err := json.Marshal(config)
	if err != nil {
		return err
	}
	configPath := filepath.Join(dir, "config.json")
	m.spec = worker.Spec{
		Argv: []string{m.src.Project.Runtime, "-B", filepath.Join(dir, "boot.py"), configPath},
		Env:  []string{"PYTHONUTF8=1", "OPENBLAS_NUM_THREADS=1"},
	}
	return os.WriteFile(configPath, data, 0o600)
}

// ignored lists what git ignores, apart from the module and any folder that holds it.
func (m *module) ignored() []string {
	paths := []string{}
	for _, path := range slices.Concat(m.src.Repository.IgnoredFiles, m.src.Repository.IgnoredFolders) {
		if !strings.HasPrefix(m.src.Path+string(filepath.Separator), path+string(filepath.Separator)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// fixtureFiles returns the conftest files that the test file sees, nearest first.
func (m *module) fixtureFiles() []string {
	files := []string{}
	for dir := filepath.Dir(m.src.TestPath); strings.HasPrefix(dir, m.src.Project.Root); dir = filepath.Dir(dir) {
		files = append(files, filepath.Join(dir, "conftest.py"))
		if dir == m.src.Project.Root {
			break
		}
	}
	return files
}

func (m *module) Worker() worker.Spec { return m.spec }

func (m *module) Words() lang.Words { return lang.Words{Throws: "raises"} }

// Format applies ruff's safe fixes and then ruff's or black's format, for each
// tool that the project both configures and installs.
func (m *module) Format(ctx context.Context, file lang.TestFile) (string, error) {
	settings := m.toolSettings()
	var commands [][]string
	if ruff := m.src.Project.Bin("ruff"); ruff != "" && strings.Contains(settings, "[tool.ruff") {
		commands = [][]string{{ruff, "check", "--fix-only", "--quiet", "--no-cache"}, {ruff, "format", "--no-cache"}}
	}
	if black := m.src.Project.Bin("black"); black != "" && strings.Contains(settings, "[tool.black") {
		commands = append(commands[:min(len(commands), 1)], []string{black, "--quiet"})
	}
	text := []byte(file.Text)
	for _, argv := range commands {
		formatted, err := m.src.Tool(ctx, m.src.Project.Root, append(argv, "--stdin-filename", file.Path, "-"), text)
		if err != nil || len(bytes.TrimSpace(formatted)) == 0 {
			return file.Text, err
		}
		text = formatted
	}
	return string(text), nil
}

// toolSettings returns the text of the files that configure formatters and checkers.
func (m *module) toolSettings() string {
	var all strings.Builder
	for _, dir := range []string{m.src.Project.Root, m.src.Project.Workspace} {
		for _, name := range []string{"ruff.toml", ".ruff.toml", "pyproject.toml", "setup.cfg", ".flake8", "mypy.ini"} {
			if text, err := m.src.Read(filepath.Join(dir, name)); err == nil {
				if strings.HasSuffix(name, "ruff.toml") {
					all.WriteString("[tool.ruff]\n")
				}
				all.Write(append(text, '\n'))
			}
		}
	}
	return all.String()
}
