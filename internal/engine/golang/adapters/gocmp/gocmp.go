// Package gocmp is what the engine knows of go-cmp.
package gocmp

import (
	"go/types"
	"slices"

	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/types/model"
)

const path = "github.com/google/go-cmp/cmp"

// Framework has no assertions of its own.
var Framework = adapter.Framework{
	Paths: []string{path},
	Comparer: &adapter.Comparer{
		Path: path, Equal: "Equal", Diff: "Diff",
		Message: " mismatch (-want +got):\n%s",
		Accepts: func(t types.Type) bool { return isExported(t, 0) },
	},
}

// deepest ends the walk through a type that holds itself.
const deepest = 6

// isExported reports whether go-cmp can compare values of a type without options.
func isExported(t types.Type, depth int) bool {
	if depth > deepest || model.Is(t, "time.Time") {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !f.Exported() || !isExported(f.Type(), depth+1) })
	case interface{ Elem() types.Type }:
		return isExported(u.Elem(), depth+1)
	}
	return !types.IsInterface(t)
}
