package manifest

import (
	"path/filepath"
	"slices"
	"strings"
)

// The test frameworks.
const (
	Bun    = "bun"
	Vitest = "vitest"
	Jest   = "jest"
	Mocha  = "mocha"
	Node   = "node"
	Pytest = "pytest"
	GoTest = "go"
)

// Command is one call of a test framework, taken apart.
type Command struct {
	Framework string
	// Configured is set if the call comes from test.command in assay.toml.
	Configured bool
	// Launcher is a package whose program wraps the framework, such as
	// react-scripts or tsx. It is "" when the framework is called directly.
	Launcher string
	// Before has the shell commands that come first.
	Before []string
	// Env has the NAME=value settings, as far as they can be told without a shell.
	Env []string
	// NodeFlags go to node, ahead of the framework's program.
	NodeFlags []string
	Flags     []Flag
	// Paths are the files, folders, patterns or filters that pick the tests.
	Paths []string

	// Shells lead to the call: that of the line itself, then one for each script that it runs.
	Shells []Shell
	// NodeWords and PathWords are NodeFlags and Paths as they were written.
	NodeWords, PathWords []Word
	// settings is Env as it was written.
	settings []Word
}

// Shell is what one shell does on the way to a call.
type Shell struct {
	// Script is the package script that it runs, or "".
	Script string
	// SetUp has the earlier steps that change the shell's variables or limits.
	SetUp [][]Word
	// Prefix has the words ahead of the framework or of the next script: settings and wrappers.
	Prefix []Word
}

// HasWork reports whether a shell does more than set variables to literals.
func (shell Shell) HasWork() bool {
	isWork := func(w Word) bool { return w.Computed || !w.IsAssignment() }
	return slices.ContainsFunc(shell.Prefix, isWork) || slices.ContainsFunc(shell.SetUp, func(step []Word) bool {
		return step[0].Text != "export" || slices.ContainsFunc(step[1:], isWork)
	})
}

// Flag is an option with its value, if it has one. What a shell must expand to
// options, such as $FLAGS, is one with no name.
type Flag struct {
	Name string
	// Words is the option as it was written.
	Words []Word
	Value string
}

// LiteralEnv returns those of Env that take no shell to work out.
func (c Command) LiteralEnv() []string {
	var env []string
	for _, w := range c.settings {
		name, _, _ := strings.Cut(w.Text, "=")
		env = slices.DeleteFunc(env, func(earlier string) bool { return strings.HasPrefix(earlier, name+"=") })
		if !w.Computed {
			env = append(env, w.Text)
		}
	}
	return env
}

// Values returns the value of each use of the named flags.
func (c Command) Values(names ...string) []string {
	var values []string
	for _, flag := range c.Flags {
		if slices.Contains(names, flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Value returns that of the last use of a flag, which is the one that counts, or "".
func (c Command) Value(name string) string {
	values := c.Values(name)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// Getenv returns the value that the call gives a variable, or "".
func (c Command) Getenv(name string) (value string) {
	for _, setting := range c.Env {
		if own, ok := strings.CutPrefix(setting, name+"="); ok {
			value = own
		}
	}
	return value
}

// ConfigFile returns the settings file that a call made in dir names, or "".
func (c Command) ConfigFile(dir string) string {
	named := c.Values("--config", "-c")
	if len(named) == 0 {
		return ""
	}
	return Path(dir, named[0])
}

// Root returns the folder that the paths in a call's settings start from. The
// call is made in dir, and file, which may be "", holds the settings.
func (c Command) Root(dir, file string, settings Settings) string {
	var named []string
	switch c.Framework {
	case Vitest:
		named = slices.Concat(c.Values("--root", "-r"), settings["test.root"], settings["root"])
	case Jest:
		named = slices.Concat(c.Values("--rootDir"), settings["rootDir"])
		if file != "" {
			dir = filepath.Dir(file)
		}
	}
	return Path(dir, append(named, ".")[0])
}

// RootToken stands for the Root in jest's settings.
const RootToken = "<rootDir>"
