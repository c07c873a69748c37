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
	// After is nil to delete the file.
	After []byte
	// Line, if set, is where the news starts in After.
	Line int
}

// Save writes edits to disk, and goes on past one that fails. It leaves alone a
// file that no longer holds the edit's Before.
func Save(_ context.Context, edits []Edit) error {
	var failures []error
	for _, edit := range edits {
		if edit.After == nil {
			failures = append(failures, save.Remove(edit.Path, edit.Before))
		} else {
			failures = append(failures, save.File(edit.Path, edit.After, edit.Before))
		}
	}
	return errors.Join(failures...)
}
