package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/code/outline"
	"assay/internal/workspace/project"
)

// sample draws public functions as FILE:SYMBOL. It ranks them by a hash, so that
// one function more or less in the list leaves the rest of the sample alone.
func sample(ctx context.Context, root string, folders []string, count int, seed uint64) ([]string, error) {
	rank := map[string]string{}
	var functions []string
	for _, folder := range folders {
		paths, err := project.SourceFiles(filepath.Join(root, folder))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if *language != "" && project.LanguageOf(path) != project.Language(*language) {
				continue
			}
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			file, err := outline.Parse(ctx, path, text, outline.Options{})
			if err != nil {
				return nil, err
			}
			name, _ := filepath.Rel(root, path)
			for _, d := range file.API() {
				function := filepath.ToSlash(name) + ":" + d.Symbol
				hash := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, function))
				functions, rank[function] = append(functions, function), string(hash[:])
			}
		}
	}
	slices.SortFunc(functions, func(a, b string) int { return cmp.Compare(rank[a], rank[b]) })
	return slices.Sorted(slices.Values(functions[:min(count, len(functions))])), nil
}
