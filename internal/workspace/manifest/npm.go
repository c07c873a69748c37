package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Package is a package.json. Values of an unexpected type are left out.
type Package struct {
	// Dir is "" if there is no such file.
	Dir string `json:"-"`

	Name, Version, Type         string
	Source, Module, Main, Types string
	Exports, Workspaces, Bin    any
	Config, Engines             any
	Imports                     map[string]any
	Scripts                     map[string]string
	Jest, Mocha                 json.RawMessage

	Dependencies, DevDependencies, PeerDependencies map[string]string
}

// TestCalls returns the calls of frameworks in the first of the usual test scripts that makes any.
func (p Package) TestCalls() []Command {
	for _, name := range []string{"test", "test:unit", "unit", "tests"} {
		r := commandReader{dir: p.Dir, scripts: p.Scripts}
		r.line(p.Scripts[name], route{shell: Shell{Script: name}}, nil)
		if len(r.commands) > 0 {
			return r.commands
		}
	}
	return nil
}

// Variables returns the NAME=value settings in which npm tells a script about the package.
func (p Package) Variables() []string {
	var env []string
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				add(name+"_"+key, inner)
			}
		case []any:
			for i, inner := range value {
				add(name+"_"+strconv.Itoa(i), inner)
			}
		case float64:
			add(name, strconv.FormatFloat(value, 'f', -1, 64))
		case nil:
		default:
			if value != "" {
				env = append(env, fmt.Sprint(name, "=", value))
			}
		}
	}
	add("npm_package", map[string]any{"name": p.Name, "version": p.Version, "config": p.Config, "engines": p.Engines})
	slices.Sort(env)
	return env
}

// Package reads the package.json in dir. Only bad syntax is an error.
func (v View) Package(dir string) (Package, error) {
	path := filepath.Join(dir, "package.json")
	text, ok := v.Text(path)
	if !ok {
		return Package{}, nil
	}
	p := Package{Dir: dir}
	err := json.Unmarshal([]byte(text), &p)
	if mistake, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:mistake.Offset], "\n")
		return p, fmt.Errorf("%s:%d: is not valid JSON: %w", path, line, err)
	}
	return p, nil
}

// Declares reports whether the package depends on another, if only for development.
func (p Package) Declares(name string) bool {
	_, plain := p.Dependencies[name]
	_, dev := p.DevDependencies[name]
	return plain || dev
}

// Members returns the patterns for the packages of a workspace whose root is p's folder.
func (p Package) Members() []string {
	if nested, ok := p.Workspaces.(map[string]any); ok {
		return Strings(nested["packages"])
	}
	return Strings(p.Workspaces)
}

// Strings reads a JSON value that is a string or a list of them.
func Strings(value any) []string {
	var all []string
	switch v := value.(type) {
	case string:
		all = append(all, v)
	case []any:
		for _, item := range v {
			all = append(all, Strings(item)...)
		}
	}
	return all
}

// The names of the runners' configs, each in the order that its runner tries them.
var (
	ViteConfigs   = withExtensions("vite.config", "ts mts cts js mjs cjs")
	VitestConfigs = slices.Concat(withExtensions("vitest.config", "ts mts cts js mjs cjs"), ViteConfigs)
	JestConfigs   = withExtensions("jest.config", "js ts mjs mts cjs cts json")
	MochaConfigs  = withExtensions(".mocharc", "cjs js mjs yaml yml jsonc json")
)

func withExtensions(stem, extensions string) []string {
	var names []string
	for extension := range strings.FieldsSeq(extensions) {
		names = append(names, stem+"."+extension)
	}
	return names
}
