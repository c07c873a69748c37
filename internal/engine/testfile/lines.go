package testfile

import (
	"slices"
	"strings"
)

// mostPairs bounds the table of a comparison to some 50 MB.
const mostPairs = 12 << 20

// linesOf returns the lines of a plain text, without their ends.
func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Added lists the lines of after, from 1, that before lacks.
func Added(before, after []byte) (added []int) {
	lines, isOld := linesOf(string(after)), map[int]bool{}
	for _, match := range align(linesOf(string(before)), lines) {
		isOld[match] = true
	}
	for i := range lines {
		if !isOld[i] {
			added = append(added, i+1)
		}
	}
	return added
}

// align returns, for each line of a, the index of its partner in a longest common subsequence with b, or -1.
// Of texts that are too long for that, it returns a common subsequence that may be shorter.
func align(a, b []string) []int {
	matches, isWhole := inOrder(a, b)
	if isWhole || len(a)*len(b) > mostPairs {
		return matches
	}
	// longest[i][j] is the length of that subsequence for a[i:] and b[j:].
	longest := make([][]int32, len(a)+1)
	longest[len(a)] = make([]int32, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		longest[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0; j-- {
			longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			if a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	j := 0
	for i := range a {
		for j < len(b) && a[i] != b[j] && longest[i][j+1] >= longest[i+1][j] {
			j++
		}
		matches[i] = -1
		if j < len(b) && a[i] == b[j] {
			matches[i] = j
			j++
		}
	}
	return matches
}

// inOrder matches each line of a with the first in b that follows the last match, and reports whether all found one.
func inOrder(a, b []string) (matches []int, isWhole bool) {
	next := 0
	for _, line := range a {
		match := slices.Index(b[next:], line)
		if match >= 0 {
			match += next
			next = match + 1
		}
		matches = append(matches, match)
	}
	return matches, !slices.Contains(matches, -1)
}
