// Package runtime holds the worker, which is written in TypeScript, and the Go
// side of the files that it reads and the report that it sends.
package runtime

import (
	"embed"
	"encoding/json"
	"os"

	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/script"
	"assay/internal/engine/limits"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
)

//go:embed src/*.ts
var sources embed.FS

// The worker as CommonJS scripts: one with a process to itself, and the two parts of one that a runner hosts.
var (
	Worker  = script.Of(sources, "main.ts")
	Hosted  = script.Of(sources, "hosted.ts")
	Preload = script.Of(sources, "preload.ts")
)

// Observer stands in place of Hosted in a run of the project's own tests.
var Observer = script.Of(sources, "observer.ts")

// Standalone returns a script that defines the class $probes.Probes, of which an
// instance is the $assay of a rewritten file that runs outside a worker.
var Standalone = script.Global(sources, "probes.ts", "$probes")

// Config is the worker's one argument, as a file. See src/wire.ts.
type Config struct {
	File      string            `json:"file"`
	Root      string            `json:"root"`
	Workspace string            `json:"workspace"`
	Origin    Origin            `json:"origin"`
	Classes   []Origin          `json:"classes"`
	Scratch   string            `json:"scratch"`
	Host      *Hosting          `json:"host"`
	Observing *observed.Request `json:"observing"`
	Bundle    string            `json:"bundle"`
	Catalog   string            `json:"catalog"`
	Lines     []int             `json:"lines"`
	Probes    int               `json:"probes"`
	Mutants   int               `json:"mutants"`
	Strict    bool              `json:"strict"`
	Hidden    []string          `json:"hidden"`

	Limits        limits.Values     `json:"limits"`
	NodeEnv       string            `json:"nodeEnv"`
	OwnName       string            `json:"ownName"`
	Overlay       map[string]string `json:"overlay"`
	Replaced      []string          `json:"replaced"`
	Ignored       []string          `json:"ignored"`
	Withheld      []string          `json:"withheld"`
	Caches        []string          `json:"caches"`
	Irreplaceable []string          `json:"irreplaceable"`
	ReloadsAll    bool              `json:"reloadsAll"`

	Views map[string][]string `json:"views"`
	// Sentinels are the refs that a result is encoded as, if it is one of them.
	Sentinels []string `json:"sentinels"`
	// AnswersRequests says that the project's set-up stands in for the network.
	AnswersRequests bool `json:"answersRequests"`
}

// Hosting is the part of a Config that only a hosted worker has.
type Hosting struct {
	Stage           string   `json:"stage"`
	Original        string   `json:"original"`
	Repository      string   `json:"repository"`
	UserHome        string   `json:"userHome"`
	IsWritable      bool     `json:"isWritable"`
	First           string   `json:"first"`
	Example         string   `json:"example"`
	MaySetVariables bool     `json:"maySetVariables"`
	Database        string   `json:"database"`
	Loaders         []string `json:"loaders"`
	Foreign         []string `json:"foreign"`
}

// Origin is a module.
type Origin struct {
	File     string `json:"file"`
	Package  string `json:"package"`
	CommonJS bool   `json:"commonJS"`
}

// Report is what a worker says of the module that it loaded.
type Report struct {
	// Loaded are the probes that fired meanwhile.
	Loaded  []int
	Exports []Exported
	// Unloadable are those of Config.Classes that throw or have an effect as they load.
	Unloadable []string
}

// Exported is a function or class that the module exports. See src/exports.ts.
type Exported struct {
	Path       []string
	Form, Name string
	Entry      int
	Members    []Exported
}

type place struct {
	Origin
	Path []string `json:"path"`
}

type callable struct {
	place
	Form      plan.Form `json:"form"`
	Name      string    `json:"name"`
	Params    []string  `json:"params"`
	Variadic  bool      `json:"variadic"`
	Generator bool      `json:"generator"`
	Fixtures  []string  `json:"fixtures"`
	Entry     *entry    `json:"entry"`
}

type entry struct {
	Kind     plan.DoorKind     `json:"kind"`
	Uses     map[string]place  `json:"uses"`
	Wrappers []catalog.Wrapper `json:"wrappers"`
	Requests []catalog.Request `json:"requests"`
	Parents  []string          `json:"parents"`
	Role     string            `json:"role"`
	Script   *catalog.Script   `json:"script"`
}

func entryOf(from *catalog.Entry) *entry {
	if from == nil {
		return nil
	}
	e := &entry{Kind: from.Kind, Uses: map[string]place{}, Wrappers: from.Wrappers, Requests: from.Requests, Parents: from.Parents, Role: from.Role, Script: from.Script}
	for name, b := range from.Uses {
		e.Uses[name] = placeOf(b)
	}
	return e
}

func placeOf(b catalog.Binding) place {
	p := place{Origin: Origin{b.File, b.Package, b.CommonJS}, Path: []string{}}
	switch {
	case b.IsGlobal():
		p.Path = append(p.Path, b.Local)
	case b.Export != source.Whole:
		p.Path = append(p.Path, b.Export)
	}
	p.Path = append(p.Path, b.Path...)
	return p
}

// WriteCatalog replaces the file from which running workers learn what plans name.
func WriteCatalog(file string, c *catalog.Catalog) error {
	callables, refs := map[string]callable{}, map[string]place{}
	for id, from := range c.Callables {
		call := catalog.CallOf(from)
		entry := callable{place: placeOf(call.Binding), Form: from.Form, Name: from.Name, Generator: call.Generator, Entry: entryOf(call.Entry)}
		if call.Property {
			entry.Form = "property"
		}
		if call.Fixtures != nil {
			// The test file may have loaded the module before its definitions could be kept.
			entry.Fixtures, entry.File = call.Fixtures, entry.File+"?fixtures"
		}
		for _, param := range from.Params {
			entry.Params, entry.Variadic = append(entry.Params, param.Name), param.Variadic
		}
		callables[id] = entry
	}
	for name, ref := range c.Refs {
		if ref.Value != nil {
			refs[name] = placeOf(ref.Binding)
		}
	}
	data, err := json.Marshal(map[string]any{"callables": callables, "refs": refs, "variables": c.Variables})
	if err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}
