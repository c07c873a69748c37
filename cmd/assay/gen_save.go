package main

import (
	"errors"
	"path/filepath"

	"assay/generator"
	"assay/internal/save"
)

// saveResult writes the result's files, and goes on past one that fails.
func saveResult(result *generator.Result) error {
	var failures []error
	for _, file := range result.Fixtures {
		failures = append(failures, save.File(filepath.FromSlash(file.Path), []byte(file.Content), nil))
	}
	for _, file := range result.Tests {
		failures = append(failures, save.File(filepath.FromSlash(file.Path), []byte(file.Content), file.Previous))
	}
	return errors.Join(failures...)
}
