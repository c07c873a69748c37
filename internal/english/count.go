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
