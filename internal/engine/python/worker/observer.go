package worker

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/worker"
)

// observerConfig is what observe/observer.py needs to know. Its paths are the copy's, apart from Original.
type observerConfig struct {
	observed.Request
	Package  string `json:"package"`
	Path     string `json:"path"`
	Root     string `json:"root"`
	Original string `json:"original"`
	// Files and Numbered give the probes and the mutants the numbers that the worker gave them.
	Files     []types.File       `json:"files"`
	Numbered  []plan.Mutant      `json:"numbered"`
	Callables []observedCallable `json:"callables"`
	Limits    limits.Values      `json:"limits"`
}

type observedCallable struct {
	ID string `json:"id"`
	// Entry is the number by which the record names it.
	Entry       int             `json:"entry"`
	Params      []observedParam `json:"params"`
	HasReceiver bool            `json:"hasReceiver"`
	OnlyReads   bool            `json:"onlyReads"`
	MakesRecord bool            `json:"makesRecord"`
}

type observedParam struct {
	Name     string `json:"name"`
	Optional bool   `json:"optional"`
	Variadic bool   `json:"variadic"`
}

// UnpackObserver returns how to run some of the project's tests, and the key to the record that they will leave.
func UnpackObserver(m *types.Module, sources fs.FS, run lang.Observing, request observed.Request) (worker.Spec, observed.Key, error) {
	key := observed.Key{Probes: len(m.Unit.Probes), Callables: map[int]*plan.Callable{}, IsForVerdicts: run.Trials > 0}
	copied, err := run.Stage.Copy()
	if err != nil {
		return worker.Spec{}, key, err
	}
	spec, err := run.Stage.Runner(run.Files...)
	if err != nil {
		return spec, key, err
	}
	config := observerConfig{
		Request: request, Path: copied.Path(m.Src.Path), Root: copied.Root(), Original: m.Src.Project.Workspace,
		Files: []types.File{}, Numbered: append([]plan.Mutant{}, m.Unit.Mutants...), Limits: limits.PythonValues,
	}
	for _, file := range m.Facts.Rewritten {
		file.Path = copied.Path(file.Path)
		config.Files = append(config.Files, file)
	}
	for entry, id := range slices.Sorted(maps.Keys(m.Unit.Callables)) {
		c := m.Unit.Callables[id]
		// The function that such a fixture gives is not rewritten, so its arguments are not seen.
		if !types.SpellingOf(c).Factory {
			key.Callables[entry] = c
			config.Callables = append(config.Callables, describe(c, entry))
		}
	}
	if config.Package, err = placePackage(copied, sources); err != nil {
		return spec, key, err
	}
	spec, err = startedFrom(filepath.Join(run.Scratch, "start"), spec, config, sources)
	return spec, key, err
}

func describe(c *plan.Callable, entry int) observedCallable {
	described := observedCallable{
		ID: c.ID, Entry: entry, Params: []observedParam{}, HasReceiver: c.Receiver != nil, OnlyReads: c.OnlyReads(),
		MakesRecord: c.Form == plan.Constructor && c.Result.Kind == plan.Record,
	}
	for _, param := range c.Params {
		described.Params = append(described.Params, observedParam{param.Name, param.Optional, param.Variadic})
	}
	return described
}
