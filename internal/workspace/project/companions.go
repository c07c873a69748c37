package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Companions lists the other test files that the runner may run in one process
// with the one at path, where they see what its tests leave behind.
func (p *Project) Companions(path string) []string {
	if p.IsolatesFiles() {
		return nil
	}
	return slices.DeleteFunc(p.TestFiles(), func(file string) bool {
		if p.Language == Go {
			return file == path || filepath.Dir(file) != filepath.Dir(path)
		}
		return file == path || !p.Collects(file) || p.CommandFor(file) != p.CommandFor(path)
	})
}

// IsolatesFiles reports whether each test file gets modules and globals of its own.
func (p *Project) IsolatesFiles() bool {
	if p.Framework != Vitest && p.Framework != Node {
		return p.Framework == Jest
	}
	// Both do unless told otherwise. Any word of it counts, as a needless run does no harm.
	return !strings.Contains(readText(p.FrameworkConfig)+fmt.Sprint(p.Settings, p.Commands), "isolat")
}
