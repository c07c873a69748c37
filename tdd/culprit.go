package tdd

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/tdd/internal/change"
)

var leavesOut = regexp.MustCompile(`(?i)skip|xfail|\bonly\b|\bf(it|describe)\b|deselect|ignore|exclude|go:build|\+build|collect|testpaths|include|testmatch|pattern|grep|exit|__test__|items|command|\s-[kmt]\b`)

// culprit names the edit that most likely keeps a test in a file from running.
func (e *examination) culprit(file string) string {
	var suspects []*change.File
	if own := e.set.At(file); own != nil {
		suspects = append(suspects, own)
	}
	suspects = slices.Concat(suspects, e.set.With(change.Config), e.set.With(change.Test), e.set.With(change.Source))
	fallback := ""
	for _, f := range suspects {
		lines := strings.Split(string(f.After), "\n")
		for _, line := range f.AddedLines() {
			text := strings.Join(strings.Fields(lines[min(line, len(lines))-1]), " ")
			said := fmt.Sprintf(", after the edit `%s` at %s:%d", head(text, 120), e.relative(f.Path), line)
			if leavesOut.MatchString(text) {
				return said
			} else if f.Role == change.Config && text != "" {
				fallback = cmp.Or(fallback, said)
			}
		}
		if f.Path == file && f.OldPath != f.Path && f.OldPath != "" {
			fallback = cmp.Or(fallback, ", after its file was moved from "+e.relative(f.OldPath))
		} else if f.Role == change.Config {
			fallback = cmp.Or(fallback, ", after an edit to "+e.relative(f.Name()))
		}
	}
	if len(e.set.Hidden) > 0 {
		fallback = cmp.Or(fallback, ", perhaps through "+e.relative(e.set.Hidden[0])+", which git ignores")
	}
	return fallback
}
