package pipeline

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/workspace/project"
)

// Edit takes a test file from one text to another. Each stage that writes tests
// returns edits, made with package testfile, and only this file puts them together.
type Edit struct {
	Path string
	// Before is nil for a new file.
	Before, After []byte
	// Kind and Coverage describe the tests that the file got first.
	Kind     string
	Coverage float64

	parts []part
}

// applied returns the overlay as it would be with the edits made, for the next stage to read.
func applied(overlay lang.Overlay, edits []Edit) lang.Overlay {
	next := lang.Overlay{}
	maps.Copy(next, overlay)
	for _, edit := range edits {
		next[project.RealPath(edit.Path)] = edit.After
	}
	return next
}

// merge returns one edit for each file, given that for the earlier ones. It refuses
// an edit that was made without sight of an earlier one, whose tests it would lose.
func merge(earlier, later []Edit) ([]Edit, error) {
	merged := slices.Clone(earlier)
	for _, edit := range later {
		i := slices.IndexFunc(merged, func(other Edit) bool { return other.Path == edit.Path })
		switch {
		case i < 0:
			merged = append(merged, edit)
		case bytes.Equal(merged[i].After, edit.Before):
			merged[i].After, merged[i].parts = edit.After, slices.Concat(merged[i].parts, edit.parts)
		default:
			return nil, fmt.Errorf("%s got another file's tests meanwhile; run assay on this file again", edit.Path)
		}
	}
	return merged, nil
}
