package tdd

import (
	"fmt"
	"strings"
)

const disciplineMark = "test-first discipline"

const preamble = `Work with ` + disciplineMark + `, in this order:
1. Red: write tests for the scenarios in the goal, and see them fail.
2. Green: write the least code that makes them pass.
3. Refactor: tidy up while the tests stay green.
Do not delete, skip or weaken an existing test, or change what it expects. The result is checked for that.

Goal:
`

func withPreamble(goal string) string {
	if strings.Contains(strings.ToLower(goal), disciplineMark) {
		return goal
	}
	return preamble + goal
}

// brief is what a worker is told besides the goal. Only the last iteration is in
// it, and each part is bounded, so a prompt does not grow with the loop.
type brief struct {
	hint, workerFailure string
	standing            standing
	violations          []string
}

func (b brief) prompt(goal string) string {
	const mostFiles = 30
	out := withPreamble(goal) + "\n"
	section := func(title, body string) {
		if body != "" {
			out += fmt.Sprintf("\n%s:\n%s\n", title, body)
		}
	}
	section("The last attempt was cut short", head(b.workerFailure, 300))
	section("The judge's hint", head(b.hint, 1000))
	section("The gate found these violations", head(strings.Join(b.violations, "\n"), 3000))
	section("Failing tests", tail(strings.Join(b.standing.failing, "\n"), summaryLength))
	section("Files changed so far", strings.Join(firstOf(b.standing.files, mostFiles), "\n"))
	return out
}
