package codeactions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/code/index"
	"assay/internal/code/outline"
)

// declaredAt turns a place's line into the declaration there. Outside any, it leaves the whole file.
func (s Session) declaredAt(ctx context.Context, at Place) (Place, *index.Source) {
	if at.Symbol != "" || at.Line == 0 {
		return at, nil
	}
	source := s.Workspace.Source(ctx, at.Path)
	if source == nil {
		return at, nil
	}
	if d := source.At(at.Line); d != nil && (source.Role != index.TestCode || d.Kind == outline.Test) {
		at.Symbol = d.Symbol
	}
	return at, source
}

// publicAt is declaredAt for a function that a test can call.
func (s Session) publicAt(ctx context.Context, at Place) (Place, error) {
	at, source := s.declaredAt(ctx, at)
	if source != nil && source.Role != index.TestCode && at.Symbol != "" && !isOffered(source, at.Symbol) {
		return at, fmt.Errorf("%s is not a public function, so nothing was done; it is tested through the public functions that use it", at.Symbol)
	}
	return at, nil
}

// isOffered holds for a public function, and for a class or object that has one.
func isOffered(source *index.Source, symbol string) bool {
	return slices.ContainsFunc(source.API(), func(f *outline.Decl) bool { return strings.HasPrefix(f.Symbol+".", symbol+".") })
}
