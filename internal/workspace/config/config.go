// Package config reads assay.toml, the optional file that overrides detection
// and sets the gate.
package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// FileName is the name of the settings file.
const FileName = "assay.toml"

// Beside is the test location that puts each test next to its source.
const Beside = "beside"

const maxSize = 1 << 20

// Frameworks are the values that framework takes.
var Frameworks = []string{"bun", "vitest", "jest", "mocha", "node", "pytest", "go"}

// Config holds the settings, with defaults filled in. Patterns use slashes and
// start from Dir.
type Config struct {
	// Path is the file that was read, or "" if there is none.
	Path string
	Dir  string
	// Runtime is a program's name or absolute path.
	Runtime   string
	Framework string
	Ignore    []string
	Test      Test
	Gate      Gate
}

// Test is the [test] table.
type Test struct {
	// Command is a shell command that runs the whole suite.
	Command string
	// Patterns replace the conventions that say which files are tests.
	Patterns []string
	// Location is Beside, or the folder for new tests, from the project's root.
	Location string
}

// Gate is the [gate] table.
type Gate struct {
	// Coverage is the share of changed lines that tests must run.
	Coverage float64
	// Mutation is the share of the mutants on changed lines that tests must kill.
	Mutation float64
	// Critical matches the files that need full coverage.
	Critical []string
	// Timeout bounds one run of a suite.
	Timeout time.Duration
}

// Error is a mistake in a settings file.
type Error struct {
	Path string
	// Line counts from 1. It is 0 when the whole file is at fault.
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause)
}

// Default returns the settings of a folder that has no file.
func Default(dir string) *Config {
	return &Config{Dir: dir, Gate: Gate{Coverage: 0.8, Timeout: 10 * time.Minute}}
}

// Load reads the file in dir. Without one it returns the defaults.
func Load(dir string) (*Config, error) {
	path := filepath.Join(dir, FileName)
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return Default(dir), nil
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxSize+1))
	}
	if err != nil {
		return nil, &Error{Path: path, Cause: "cannot be read: " + errors.Unwrap(err).Error()}
	}
	return Parse(path, data)
}

// IsIgnored reports whether the ignore setting covers an absolute path.
func (c *Config) IsIgnored(path string) bool { return c.Matches(c.Ignore, path) }

// IsCritical reports whether gate.critical covers an absolute path.
func (c *Config) IsCritical(path string) bool { return c.Matches(c.Gate.Critical, path) }

// Matches reports whether a pattern matches an absolute path or a folder above
// it. As in .gitignore, a pattern with no slash matches at any depth.
func (c *Config) Matches(patterns []string, path string) bool {
	if len(patterns) == 0 {
		return false
	}
	rel, err := filepath.Rel(c.Dir, path)
	if err != nil || !filepath.IsLocal(rel) {
		return false
	}
	rel = filepath.ToSlash(rel)
	for _, pattern := range patterns {
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		if doublestar.MatchUnvalidated(pattern, rel) || doublestar.MatchUnvalidated(pattern+"/**", rel) {
			return true
		}
	}
	return false
}
