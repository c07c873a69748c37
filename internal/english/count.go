// Package english inflects the words of assay's messages.
package english

import "fmt"

// Count puts a number before a noun whose plural is regular.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Percent rounds a share down, so that only everything is 100.
func Percent(share float64) int { return int(100*share + 1e-9) }
