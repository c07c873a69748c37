package codeactions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/diagnostics"
)

// Check lists the marks of files on disk, and answers yes if there are none.
// The request's Dir and Note are the session's. If every file was refused, the
// result that says why comes with the error.
func (s Session) Check(ctx context.Context, request diagnostics.CheckRequest) (*diagnostics.CheckResult, Outcome, error) {
	request.Dir, request.Note = s.Dir, s.note
	result, err := diagnostics.Check(ctx, request)
	if errors.Is(err, diagnostics.ErrAllRefused) {
		return result, Outcome{}, err
	}
	if err != nil {
		return nil, Outcome{}, err
	}
	clean := len(result.Diagnostics) == 0
	return result, Outcome{Answer: answer(clean), Message: found(result), Warning: !clean}, nil
}

func found(result *diagnostics.CheckResult) string {
	summary := result.Summary
	var counts []string
	for _, code := range slices.Sorted(maps.Keys(summary.Counts)) {
		counts = append(counts, fmt.Sprintf("%d %s", summary.Counts[code], code))
	}
	if len(counts) == 0 {
		counts = []string{"nothing"}
	}
	message := fmt.Sprintf("Found %s. Public functions: %d. Files: %d, of which %d with coverage.",
		strings.Join(counts, ", "), summary.PublicFunctions, summary.Files, summary.FilesWithCoverage)
	if len(result.Refused) > 0 {
		message += fmt.Sprintf(" Files refused: %d.", len(result.Refused))
	}
	return message
}
