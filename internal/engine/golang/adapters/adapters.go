// Package adapters lists the test frameworks that printed Go tests can use.
package adapters

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/adapters/gocmp"
	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/adapters/sqlmock"
	"assay/internal/engine/golang/adapters/testify"
)

// frameworks are in order of preference.
var frameworks = []adapter.Framework{testify.Framework, gocmp.Framework}

// Scripters are the libraries with which a test can script a database.
var Scripters = []*adapter.Scripter{sqlmock.Scripter}

// Used joins what is offered by the frameworks that a project's tests import.
func Used(imports map[string]bool, canImport func(path string) bool) adapter.Framework {
	var used adapter.Framework
	for _, f := range frameworks {
		if !slices.ContainsFunc(f.Paths, func(path string) bool { return imports[path] && canImport(path) }) {
			continue
		}
		if used.Assertions == nil {
			used.Assertions = maps.Clone(f.Assertions)
			if f.Strict != "" && imports[f.Strict] && !slices.ContainsFunc(f.Paths, func(path string) bool { return path != f.Strict && imports[path] }) {
				for check, a := range used.Assertions {
					a.Path = f.Strict
					used.Assertions[check] = a
				}
			}
		}
		used.Paths = append(used.Paths, f.Paths...)
		used.Comparer = cmp.Or(used.Comparer, f.Comparer)
	}
	// A vendor folder may hold only some of a framework's packages.
	maps.DeleteFunc(used.Assertions, func(_ adapter.Check, a adapter.Assertion) bool { return !canImport(a.Path) })
	return used
}

// ScriptNames returns a name for each way to script a database, which a test file that takes that way has.
func ScriptNames() []string {
	names := []string{libraries.OpenFake}
	for _, scripter := range Scripters {
		names = append(names, scripter.Open, scripter.Path)
	}
	return names
}
