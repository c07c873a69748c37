// Package generator writes tests by running the code under test.
package generator

import "time"

// Request says what to write tests for. Only Targets is required.
type Request struct {
	// Dir is the working folder: relative paths in the request and in the
	// result start from it. The default is the process's own.
	Dir     string
	Targets []Target
	// Overlay holds text that replaces files on disk, by absolute path, such
	// as an editor's unsaved buffers.
	Overlay map[string][]byte

	// Framework overrides detection: bun, vitest, jest, mocha, node, pytest or go.
	Framework string
	// Seed varies the search. One seed and one source give one result.
	Seed int64
	// Budget bounds the search for one file. Zero scales it to the file.
	Budget time.Duration
	// CoverageTarget is the share of lines below which a function gets a
	// recommendation. Zero means 0.8. Critical paths always have 1.
	CoverageTarget float64
	// NoFixtures keeps every value inline.
	NoFixtures bool
	// Unconfined runs the code without the operating system's confinement.
	Unconfined bool
	// Jobs is the number of files to work on at once. Zero means one a core.
	Jobs int
	// Shard and Shards pick the Shard-th of Shards parts of the files,
	// counting from 1. Zero Shards means all of them.
	Shard, Shards int

	// Progress, if set, is told of each stage. Calls never overlap.
	Progress func(Progress)
}

// Target is a file or folder, or one declaration in a file.
type Target struct {
	Path string
	// Symbol is "name", "Class", "Class.method" or "object.method". Empty
	// means every public function.
	Symbol string
	// Line, if set, asks only for a test that runs this line of the file.
	Line int
}

// Progress describes the work under way.
type Progress struct {
	File string
	// Message is a short phrase such as "searching parseHex".
	Message string
	// Fraction is the share of the whole request that is done, from 0 to 1.
	Fraction float64
}
