package codeactions

import (
	"context"
	"errors"

	"assay/internal/save"
)

// Edit is the new text of one file.
type Edit struct {
	// Path is absolute if the session's Dir is.
	Path string
	// Before is the text that After was made from, or nil for a new file.
	Before []byte
	After  []byte
}

// Save writes edits to disk, and goes on past one that fails. It leaves alone a
// file that no longer holds the edit's Before.
func Save(_ context.Context, edits []Edit) error {
	var failures []error
	for _, edit := range edits {
		failures = append(failures, save.File(edit.Path, edit.After, edit.Before))
	}
	return errors.Join(failures...)
}
