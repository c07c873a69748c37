// Package skills holds the instructions that teach a coding agent to use assay,
// in the Agent Skills format.
package skills

import _ "embed"

// Skill is a folder's name and the text of its SKILL.md.
type Skill struct{ Name, Text string }

var (
	//go:embed test-generator/SKILL.md
	testGenerator string
	//go:embed tdd/SKILL.md
	tdd string
)

// All returns the skills that `assay skill install` writes.
func All() []Skill { return []Skill{{"test-generator", testGenerator}, {"tdd", tdd}} }
