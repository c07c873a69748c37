// Package worker unpacks the Python files that run plans in the project's own interpreter.
package worker

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/python/adapters"
	"assay/internal/engine/python/types"
	"assay/internal/engine/worker"
	"assay/internal/tests"
)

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
	Caches       []string `json:"caches"`
	FixtureFiles []string `json:"fixtureFiles"`
	Integration  bool     `json:"integration"`
	// Libraries holds the settings of each library that must be set up, by its name.
	Libraries map[string]string `json:"libraries"`
	Limits    limits.Values     `json:"limits"`
}

// Unpack writes the worker's files and settings to scratch space, and returns how to start it.
func Unpack(m *types.Module, sources fs.FS) (worker.Spec, error) {
	dir := filepath.Join(m.Src.Scratch, "python")
	if err := os.CopyFS(filepath.Join(dir, "assay_worker"), sources); err != nil {
		return worker.Spec{}, err
	}
	// A script's folder comes first on the path, so this one must stand beside the package.
	if err := os.Rename(filepath.Join(dir, "assay_worker", "worker", "boot.py"), filepath.Join(dir, "boot.py")); err != nil {
		return worker.Spec{}, err
	}
	config := workerConfig{
		Path: m.Src.Path, Module: m.Name, Root: m.Src.Project.Workspace, ImportRoots: m.Roots,
		Overlay: map[string]string{}, FixtureFiles: tests.Conftests(m.Src.TestPath, m.Src.Project.Root), Integration: m.Src.Integration,
		Libraries: map[string]string{}, Withheld: append([]string{}, m.Src.Withheld...), Ignored: ignored(m),
		Caches: append([]string{}, m.Src.Caches...), Limits: limits.PythonValues,
	}
	for _, library := range adapters.Libraries {
		config.Libraries[library.Name] = library.Settings(m.Src.Project)
	}
	for path, text := range m.Src.Overlay {
		config.Overlay[path] = filepath.Join(dir, "overlay-"+strconv.Itoa(len(config.Overlay)))
		if err := os.WriteFile(config.Overlay[path], text, 0o600); err != nil {
			return worker.Spec{}, err
		}
	}
	data, err := json.Marshal(config)
	if err != nil {
		return worker.Spec{}, err
	}
	configPath := filepath.Join(dir, "config.json")
	spec := worker.Spec{
		Argv: []string{m.Src.Project.Runtime, "-B", filepath.Join(dir, "boot.py"), configPath},
		Env:  []string{"PYTHONUTF8=1", "OPENBLAS_NUM_THREADS=1"},
	}
	return spec, os.WriteFile(configPath, data, 0o600)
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
