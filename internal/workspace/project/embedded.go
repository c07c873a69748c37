package project

// CollectsEmbedded reports whether the project's test command runs the tests
// inside a source file: its doctests, or vitest's in-source tests.
func (p *Project) CollectsEmbedded(path string) bool {
	rel, ok := relative(p.Root, path)
	if !ok || len(p.Commands) == 0 {
		return false
	}
	if p.Framework == Vitest {
		s := &selector{}
		s.add(".", p.Settings["test.includeSource"]...)
		return s.matches(rel)
	}
	return p.doctests != nil && p.doctests.matches(rel)
}
