// Package adapters lists the test frameworks and libraries that the Python engine
// knows. The worker's lists are in registry.py and in the folder libraries.
package adapters

import (
	"assay/internal/engine/python/adapters/adapter"
	"assay/internal/engine/python/adapters/django"
	"assay/internal/engine/python/adapters/pytest"
	"assay/internal/workspace/project"
)

// Framework is the one that tests are printed for. It also runs those written for unittest.
var Framework = &pytest.Framework

// Libraries are those that have to be set up.
var Libraries = []adapter.Library{django.Library}

// Advice returns a library's remedy for a source text that does not load, or "".
func Advice(p *project.Project, text string) string {
	for _, library := range Libraries {
		if advice := library.Advice(p, text); advice != "" {
			return advice
		}
	}
	return ""
}

// Helper returns the text of the library's helper that has a name.
func Helper(name string) string {
	for _, library := range Libraries {
		if text := library.Helpers[name]; text != "" {
			return text
		}
	}
	return ""
}
