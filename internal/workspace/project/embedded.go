package project

import (
	"path/filepath"
	"slices"
	"strings"
)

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
	const flag = "--doctest-modules"
	if p.Framework != Pytest || len(p.Settings.AddedOptions(p.Root).Values(flag)) == 0 && len(p.Commands[0].Values(flag)) == 0 {
		return false
	}
	folders := p.Commands[0].Paths
	if len(folders) == 0 {
		folders = orDefaults(p.Settings.Words("testpaths"), ".")
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		folder = filepath.ToSlash(filepath.Clean(folder))
		return folder == "." || strings.HasPrefix(rel+"/", folder+"/")
	})
}
