// Package pipeline takes source files to verified tests, in stages that take values
// and return values:
//
//	select   targets → files, what changed in them, and batches (jobs.go, changed.go)
//	open     a file → its running workers (file.go)
//	search   targets → cases (file.go)
//	compare  cases → where they differ from the base's (compare.go)
//	write    cases → those that are new and pass, as an edit (write.go)
//	merge    edits → one for each test file (edits.go)
//
// Run does them all. Open, File.Search and File.Compare also serve alone, and print nothing.
// Paths are absolute throughout.
package pipeline

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/lang"
	"assay/internal/workspace/project"
)

// The kinds of test.
const (
	unit        = "unit"
	integration = "integration"
	regression  = "regression"
	behavioral  = "behavioral"
)

// Request is a generator.Request that has been checked and given its defaults,
// divided by the stages that read it. That type says what each field means.
type Request struct {
	Scope   Scope
	Goal    Goal
	Options Options
	Jobs    int
	// Progress, if set, is given the share of the whole request that is done. Calls never overlap.
	Progress func(path, message string, fraction float64)
}

// Scope says which files and functions a request is about.
type Scope struct {
	Dir           Dir
	Targets       []Target
	Overlay       lang.Overlay
	Changed       bool
	Base          string
	Framework     project.Framework
	Shard, Shards int
	// FromInput says that the targets are an agent's list of what it changed, which
	// may hold files and declarations that cannot have tests.
	FromInput bool
}

// Target is a file or folder, or one declaration or line in a file.
type Target struct {
	Path   string
	Symbol string
	Line   int
}

// Goal says what to write.
type Goal struct {
	Kinds          []string
	Description    string
	Accept, Update bool
	Given          Given
	Coverage       float64
	NoFixtures     bool
}

// Given is a test that the user has spelled out, if Call is set.
type Given struct{ Call, Expect, Raises string }

// names reports whether a kind of test is asked for by name.
func (g Goal) names(kind string) bool { return slices.Contains(g.Kinds, kind) }

// allows reports whether a kind is named, or the choice is left open.
func (g Goal) allows(kind string) bool { return len(g.Kinds) == 0 || g.names(kind) }

// allowsUnitFile reports whether tests may go to the file of unit tests, as regression tests do too.
func (g Goal) allowsUnitFile() bool { return g.allows(unit) || g.allows(regression) }

func (g Goal) allowsBehavioral() bool { return g.allows(behavioral) && g.Given.Call == "" && !g.Update }

// Options say how one file is run and searched.
type Options struct {
	Seed       int64
	Budget     time.Duration
	Unconfined bool
	// Progress, if set, is given the share of the work on the file that is done.
	Progress func(message string, fraction float64)

	// spareCore lets a long search take a second worker.
	spareCore bool
	// oneTarget says that the user asked for the targets as one, such as a class.
	oneTarget bool
}

// The share of the work on a file that is done as each stage begins.
const (
	loadingAt   = 0.02
	searchingAt = 0.1
	comparingAt = 0.7
	verifyingAt = 0.8
)

func (o Options) report(message string, fraction float64) {
	if o.Progress != nil {
		o.Progress(message, fraction)
	}
}

// Dir is the working folder, from which the user's paths start.
type Dir string

func (d Dir) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(d), filepath.FromSlash(path))
	}
	return project.RealPath(path)
}

// Relative returns a path as the user would write it, with forward slashes.
func (d Dir) Relative(path string) string {
	if rel, err := filepath.Rel(string(d), path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Shorten makes the paths in a message relative.
func (d Dir) Shorten(message string) string {
	if d == "/" {
		return message
	}
	return strings.ReplaceAll(message, string(d)+"/", "")
}
