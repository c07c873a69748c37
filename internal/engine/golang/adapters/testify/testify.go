// Package testify is what the engine knows of testify.
package testify

import "assay/internal/engine/golang/adapters/adapter"

const (
	assertPath  = "github.com/stretchr/testify/assert"
	requirePath = "github.com/stretchr/testify/require"
)

// Framework ends a test at a failure that later assertions would trip over.
var Framework = adapter.Framework{
	Paths: []string{assertPath, requirePath}, Strict: requirePath,
	Assertions: map[adapter.Check]adapter.Assertion{
		adapter.Equal:     {Path: assertPath, Name: "Equal", WantFirst: true},
		adapter.DeepEqual: {Path: assertPath, Name: "Equal", WantFirst: true},
		adapter.True:      {Path: assertPath, Name: "True"},
		adapter.False:     {Path: assertPath, Name: "False"},
		adapter.Nil:       {Path: assertPath, Name: "Nil"},
		adapter.NotNil:    {Path: requirePath, Name: "NotNil"},
		adapter.Length:    {Path: requirePath, Name: "Len"},
		adapter.NoError:   {Path: requirePath, Name: "NoError"},
		adapter.AnyError:  {Path: requirePath, Name: "Error"},
		adapter.ErrorIs:   {Path: requirePath, Name: "ErrorIs"},
		adapter.ErrorText: {Path: requirePath, Name: "EqualError"},
	},
}
