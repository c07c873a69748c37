package pipeline

// Result is what a request found and wrote. Paths are relative to the request's
// folder, with forward slashes; lines count from 1; coverage is from 0 to 1.
type Result struct {
	Tests       []TestFile     `json:"tests"`
	Fixtures    []FixtureFile  `json:"fixtures"`
	Summary     Summary        `json:"summary"`
	Targets     []TargetResult `json:"targets"`
	Findings    []Finding      `json:"findings"`
	Differences []Difference   `json:"differences"`
	// Failing lists the new tests that are red, as they are meant to be.
	Failing []FailingTest `json:"failing,omitempty"`
	Updates []Update      `json:"updates,omitempty"`
	// Broken is filled under Request.ListsBroken.
	Broken []BrokenTest `json:"broken,omitempty"`
}

// TestFile is a test file as it stands with the new tests in it.
type TestFile struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	// Type is "unit", "integration", "regression" or "behavioral".
	Type     string  `json:"type"`
	Coverage float64 `json:"coverage"`
	// Previous is the text that Content grew from, or nil for a new file.
	Previous []byte `json:"-"`

	req   *Request
	parts []part
}

// FixtureFile is a file, other than a test, that the tests need.
type FixtureFile struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Summary totals a Result.
type Summary struct {
	TestsGenerated    int      `json:"testsGenerated"`
	EstimatedCoverage float64  `json:"estimatedCoverage"`
	Recommendations   []string `json:"recommendations"`
}

// TargetResult is the outcome for one function. Its figures count the tests
// that it already had as well as the new ones.
type TargetResult struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	// Tests is the number of new tests.
	Tests          int     `json:"tests"`
	LineCoverage   float64 `json:"lineCoverage"`
	BranchCoverage float64 `json:"branchCoverage"`
	Mutants        int     `json:"mutants"`
	MutantsKilled  int     `json:"mutantsKilled"`
	// Skipped gives the cause and the remedy when no test could be written.
	// It is nil for a function that got tests or needed none.
	Skipped *string `json:"skipped"`
	// NoDifference says that the function was run beside the base's version, and
	// that no call was found on which they differ.
	NoDifference bool `json:"noDifference,omitempty"`
	// Behavioral says that the tests are markdown for an agent or a person to
	// carry out. They have not been run, so the figures are zero.
	Behavioral bool `json:"behavioral,omitempty"`
	// Unreached lists the branches that no test takes.
	Unreached []Unreached `json:"unreached,omitempty"`
}

// Unreached is a branch that no test takes, and why.
type Unreached struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Finding is a suspected bug. It is reported, and no test pins it.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Symbol  string `json:"symbol"`
	Call    string `json:"call"`
	Message string `json:"message"`
}

// Difference is a call whose result has changed since the base revision.
type Difference struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	Call   string `json:"call"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Accepted says that the change is meant. If not, no test pins the new result.
	Accepted bool `json:"accepted"`
}

// FailingTest is a new test that fails today, and why.
type FailingTest struct {
	Path   string `json:"path"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// BrokenTest is one of the project's own that reaches a target in Source, and fails.
type BrokenTest struct {
	Source string `json:"source"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Name   string `json:"name"`
}

// Update is an expected value that was rewritten.
type Update struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Test   string `json:"test"`
	Before string `json:"before"`
	After  string `json:"after"`
}
