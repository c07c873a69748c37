// Package worker unpacks the Python files that run plans inside the project's own test runner.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"assay/internal/disk"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/python/adapters"
	"assay/internal/engine/python/types"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// workerConfig is what a worker needs to know before it loads anything.
type workerConfig struct {
	// These paths are the copy's.
	Path     string `json:"path"`
	TestPath string `json:"testPath"`
	Root     string `json:"root"`
	// Modules has the module name of each of the project's files, and Tests those that are test code.
	Modules map[string]string `json:"modules"`
	Tests   []string          `json:"tests"`
	// LoadedByTests are the files that the project's test command already loads.
	LoadedByTests []string `json:"loadedByTests"`

	// These are the project's own. Original is what Root is a copy of.
	Original string `json:"original"`
	// Overlay maps a file to the scratch file that holds its text.
	Overlay map[string]string `json:"overlay"`
	// Ignored are the files and folders that git ignores.
	Ignored  []string `json:"ignored"`
	Withheld []string `json:"withheld"`
	Caches   []string `json:"caches"`

	// Package is the folder that holds the worker's code.
	Package string `json:"package"`
	// Findings is the file that says what the first worker learned of the fixtures, once it has.
	Findings string `json:"findings"`
	Module   string `json:"module"`
	// Variables are the names of those that the test command sets.
	Variables []string `json:"variables"`
	// Advice is the likely remedy if the module does not load.
	Advice      string        `json:"advice"`
	Integration bool          `json:"integration"`
	Limits      limits.Values `json:"limits"`
}

// Unpack writes the worker's files and settings to scratch space, and returns how to start it.
func Unpack(ctx context.Context, m *types.Module, sources fs.FS) (worker.Spec, error) {
	copied, err := m.Src.Stage.Copy()
	if err != nil {
		return worker.Spec{}, err
	}
	testPath, err := placeTestFile(m.Src, copied)
	if err != nil {
		return worker.Spec{}, err
	}
	spec, err := m.Src.Stage.Runner(testPath)
	if err != nil {
		return worker.Spec{}, err
	}
	config := configure(ctx, m, copied)
	config.TestPath, config.Variables = copied.Path(testPath), variables(m.Src.Project, testPath)
	for path, text := range m.Src.Overlay {
		config.Overlay[path] = filepath.Join(m.Src.Scratch, "overlay-"+strconv.Itoa(len(config.Overlay)))
		if err := os.WriteFile(config.Overlay[path], text, 0o600); err != nil {
			return worker.Spec{}, err
		}
	}
	if config.Package, err = placePackage(copied, sources); err != nil {
		return worker.Spec{}, err
	}
	return startedFrom(filepath.Join(m.Src.Scratch, "start"), spec, config, sources)
}

// placePackage returns the folder to which it writes the worker's code.
func placePackage(copied *mirror.Mirror, sources fs.FS) (string, error) {
	// Beside the copy, the workers can keep the package's bytecode for one another.
	dir, err := os.MkdirTemp(filepath.Dir(copied.Root()), "worker")
	if err != nil {
		return "", err
	}
	return dir, os.CopyFS(filepath.Join(dir, "assay_worker"), sources)
}

// startedFrom makes the runner's command start the script that it writes to a new folder.
func startedFrom(start string, spec worker.Spec, config any, sources fs.FS) (worker.Spec, error) {
	if err := writeStart(start, config, sources); err != nil {
		return worker.Spec{}, err
	}
	spec.Prepend("PYTHONPATH", start+string(os.PathListSeparator))
	spec.Env = append(spec.Env, "PYTHONUTF8=1", "OPENBLAS_NUM_THREADS=1")
	return spec, nil
}

// writeStart writes the script that starts the worker, under the runner's name. However the project's
// command spells that, the import hook is then in place before the runner's first plugin loads.
func writeStart(dir string, config any, sources fs.FS) error {
	script, err := fs.ReadFile(sources, "worker/boot.py")
	if err != nil {
		return err
	}
	settings, err := json.Marshal(config)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, adapters.Framework.Module+".py"), script, 0o600),
		os.WriteFile(filepath.Join(dir, "config.json"), settings, 0o600),
	)
}

// placeTestFile makes sure that the copy has the file to which the tests will go, and returns its path in the project.
func placeTestFile(src lang.Source, copied *mirror.Mirror) (string, error) {
	path := src.TestPath
	if !project.Within(src.Project.Workspace, path) {
		path = src.Project.TestPath(src.Path, project.Unit)
	}
	if disk.Exists(copied.Path(path)) {
		return path, nil
	}
	return path, copied.Write(path, nil)
}

func configure(ctx context.Context, m *types.Module, copied *mirror.Mirror) workerConfig {
	src := m.Src
	config := workerConfig{
		Path: copied.Path(src.Path), Root: copied.Root(), Modules: map[string]string{}, Tests: []string{}, LoadedByTests: []string{},
		Original: src.Project.Workspace, Overlay: map[string]string{}, Ignored: ignored(m),
		Withheld: append([]string{}, src.Withheld...), Caches: append([]string{}, src.Caches...),
		Findings: m.FindingsPath(), Module: m.Name,
		Advice: adapters.Advice(src.Project, m.Text), Integration: src.Integration, Limits: limits.PythonValues,
	}
	files, _, _ := project.CodeFiles(src.Project.Root) // What cannot be listed offers no subclass.
	files = slices.DeleteFunc(files, func(path string) bool { return project.LanguageOf(path) != project.Python })
	resolver := resolve.New()
	for _, path := range loadedByTests(ctx, src, resolver, files) {
		config.LoadedByTests = append(config.LoadedByTests, copied.Path(path))
	}
	for _, path := range files {
		_, config.Modules[copied.Path(path)] = resolver.ModuleName(path, src.Project.Root, src.Project.ImportRoots)
		if src.Project.IsTest(path) {
			config.Tests = append(config.Tests, copied.Path(path))
		}
	}
	return config
}

func variables(p *project.Project, testPath string) []string {
	names := []string{}
	for _, setting := range slices.Concat(p.Commands[0].Env, p.Command(testPath).Env) {
		name, _, _ := strings.Cut(setting, "=")
		names = append(names, name)
	}
	return names
}

// ignored lists what git ignores, apart from the module and any folder that holds it.
func ignored(m *types.Module) []string {
	paths := []string{}
	for _, path := range slices.Concat(m.Src.Repository.IgnoredFiles, m.Src.Repository.IgnoredFolders) {
		if !strings.HasPrefix(m.Src.Path+string(filepath.Separator), path+string(filepath.Separator)) {
			paths = append(paths, path)
		}
	}
	return paths
}
