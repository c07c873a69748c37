package diagnostics

import (
	"bytes"
	"sort"

	"assay/internal/ruler"
)

// columnsOf returns a function that gives the column of a byte offset, as Located has it.
func columnsOf(text []byte) func(offset int) int {
	starts := []int{len(text) - len(bytes.TrimPrefix(text, []byte("\ufeff")))}
	for i, c := range text {
		if c == '\n' {
			starts = append(starts, i+1)
		}
	}
	measure := ruler.New(text, ruler.UTF16)
	return func(offset int) int {
		line := max(0, sort.SearchInts(starts, offset+1)-1)
		return measure.Width(starts[line], offset) + 1
	}
}
