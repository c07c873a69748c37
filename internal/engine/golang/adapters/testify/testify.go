// Package testify is what the engine knows of testify.
package testify

import "assay/internal/engine/golang/adapters/adapter"

const (
	assertPath  = "github.com/stretchr/testify/assert"
	requirePath = "github.com/stretchr/testify/require"
)

// Framework ends a test at a failure that later assertions would trip over.
var Framework = adapter.Framework{
	Paths: []string{assertPath, requirePath},
	Assertions: map[adapter.Check]adapter.Assertion{
		adapter.Equal:     {Path: assertPath, Name: "Equal", WantFirst: true},
		adapter.Nil:       {Path: assertPath, Name: "Nil"},
		adapter.NotNil:    require("NotNil"),
		adapter.Length:    require("Len"),
		adapter.NoError:   require("NoError"),
		adapter.AnyError:  require("Error"),
		adapter.ErrorIs:   require("ErrorIs"),
		adapter.ErrorText: require("EqualError"),
	},
}

// require returns a function of that package, which a vendor folder may lack.
func require(name string) adapter.Assertion {
	return adapter.Assertion{Path: requirePath, Name: name, MayLack: true}
}
