package manifest

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay/internal/disk"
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
	// Env has the NAME=value settings.
	Env []string
	// NodeFlags go to node, ahead of the framework's program.
	NodeFlags []string
	Flags     []Flag
	// Paths are the files, folders, patterns or filters that pick the tests.
	Paths []string
}

// Flag is an option with its value, if it has one.
type Flag struct {
	Name string
	// Words is the option as it was written.
	Words []string
	Value string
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

// pathFlags take a value that could be mistaken for a test path. Any other flag
// takes the next word unless that looks like a path.
var pathFlags = map[string]string{
	Vitest: "-c --config -r --root --dir --exclude --project --reporter --outputFile -t --testNamePattern --environment --shard --coverage.include --coverage.exclude --coverage.reportsDirectory",
	Jest: "-c --config --rootDir --roots --testMatch --testRegex --testPathPattern --testPathPatterns --testPathIgnorePatterns --setupFiles --setupFilesAfterEnv --env " +
		"--testEnvironment --outputFile --reporters -t --testNamePattern --coverageDirectory --collectCoverageFrom --projects --preset --globalSetup --shard",
	Mocha: "-r --require --import --loader --experimental-loader --config --package --file --ignore --exclude --spec --extension -R --reporter -O --reporter-option " +
		"--reporter-options -g --grep -f --fgrep --watch-files -n --node-option -p --project --env-file",
	Node:   "-r --require --import --loader --experimental-loader --env-file --env-file-if-exists --test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --tsconfig --test-shard",
	Bun:    "-r --preload -c --config --env-file --reporter-outfile --coverage-dir -t --test-name-pattern --tsconfig-override --path-ignore-patterns",
	Pytest: "-c -k -m -p -o -W --rootdir --ignore --ignore-glob --deselect --cov --cov-config --cov-report --junitxml --confcutdir --ds --import-mode",
	GoTest: "-run -skip -coverprofile -coverpkg -ldflags -tags",
}

// switches never take a value, though a bare filter may follow them.
const switches = "--test --run --coverage --recursive --watch --ci --runInBand -i --verbose --silent --exit --passWithNoTests -q -v -x -s -race -short"

var (
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	scriptExt  = regexp.MustCompile(`\.([cm]?js|cmd|exe)$`)
)

// commandReader finds the calls of a framework in a shell line, following the
// package scripts that it runs.
type commandReader struct {
	dir      string
	scripts  map[string]string
	active   []string
	before   []string
	commands []Command
}

// Commands returns the calls of test frameworks that a shell line makes when run in dir.
func Commands(dir, line string, scripts map[string]string) []Command {
	r := commandReader{dir: dir, scripts: scripts}
	r.line(line, nil, nil)
	return r.commands
}

func (r *commandReader) line(line string, env []string, extra []word) {
	steps := splitShell(line)
	for i, s := range steps {
		if i == len(steps)-1 {
			s.words = append(s.words, extra...)
		}
		if s.words[0].text == "export" {
			for _, w := range s.words[1:] {
				env = append(slices.Clip(env), w.text)
			}
		} else if !r.step(s.words, slices.Clip(env)) {
			r.before = append(r.before, s.source)
		}
	}
}

// step reports whether a simple command calls a framework or a script.
func (r *commandReader) step(words []word, env []string) bool {
	var nodeFlags []string
	for i, w := range words {
		program, rest := scriptExt.ReplaceAllString(path.Base(w.text), ""), words[i+1:]
		next := ""
		if len(rest) > 0 {
			next = rest[0].text
		}
		c := Command{Env: env, Before: r.before}
		if len(nodeFlags) > 0 {
			c.NodeFlags = nodeFlags[1:]
		}
		switch {
		case assignment.MatchString(w.text):
			env = append(env, w.text)
			continue
		case slices.Contains([]string{"echo", "rm", "rimraf", "mkdir", "cd", "eslint"}, program) && i == 0:
			return false
		case strings.HasPrefix(w.text, "-"):
		case program == "vitest":
			c.Framework = Vitest
			if next == "run" || next == "watch" || next == "dev" {
				rest = rest[1:]
			}
		case program == "jest" || program == "pytest":
			c.Framework = program
		case program == "mocha" || program == "_mocha":
			c.Framework = Mocha
		case program == "ts-mocha":
			c.Framework, c.Launcher = Mocha, program
		case (program == "bun" || program == "go") && next == "test":
			c.Framework, rest = program, rest[1:]
		case (program == "react-scripts" || program == "craco") && next == "test":
			c.Framework, c.Launcher, rest = Jest, program, rest[1:]
		case (program == "node" || program == "tsx") && slices.Contains(rest, word{text: "--test"}):
			c.Framework = Node
			if program == "tsx" {
				c.Launcher = program
			}
		case r.scriptCall(program, rest, env):
			return true
		}
		if c.Framework != "" {
			c.readArguments(r.dir, rest)
			r.commands, r.before = append(r.commands, c), nil
			return true
		}
		if program == "node" || nodeFlags != nil {
			nodeFlags = append(nodeFlags, w.text)
		}
	}
	return false
}

// scriptCall follows "npm run x" and its kin.
func (r *commandReader) scriptCall(program string, args []word, env []string) bool {
	follow := func(name string, extra []word) bool {
		body, ok := r.scripts[name]
		if !ok || slices.Contains(r.active, name) {
			return false
		}
		r.active = append(r.active, name)
		r.line(body, env, slices.DeleteFunc(slices.Clone(extra), func(w word) bool { return w.text == "--" }))
		r.active = r.active[:len(r.active)-1]
		return true
	}
	switch program {
	case "npm", "pnpm", "yarn", "bun", "node":
		for i, arg := range args {
			if arg.text != "run" && arg.text != "run-script" && !strings.HasPrefix(arg.text, "-") {
				return (program != "node" || args[0].text == "--run") && follow(arg.text, args[i+1:])
			}
		}
	case "run-s", "run-p", "npm-run-all", "concurrently":
		found := false
		for _, arg := range args {
			for _, name := range slices.Sorted(maps.Keys(r.scripts)) {
				if ok, _ := path.Match(strings.TrimPrefix(arg.text, "npm:"), name); ok {
					found = follow(name, nil) || found
				}
			}
		}
		return found
	}
	return false
}

func (c *Command) readArguments(dir string, words []word) {
	for i := 0; i < len(words); i++ {
		text := words[i].text
		if text == "--" {
			continue
		}
		if !strings.HasPrefix(text, "-") {
			c.Paths = append(c.Paths, c.asShellExpands(dir, words[i]))
			continue
		}
		name, value, joined := strings.Cut(text, "=")
		flag := Flag{Name: name, Value: value, Words: []string{text}}
		if !joined && i+1 < len(words) && c.takesValue(dir, name, words[i+1].text) {
			i++
			flag.Value, flag.Words = words[i].text, []string{text, words[i].text}
		}
		c.Flags = append(c.Flags, flag)
	}
}

func (c *Command) takesValue(dir, flag, next string) bool {
	if strings.HasPrefix(next, "-") || slices.Contains(strings.Fields(switches), flag) {
		return false
	}
	looksLikePath := strings.ContainsAny(next, "/*") || slices.Contains(SourceExtensions, path.Ext(next)) || next != "" && disk.IsFolder(filepath.Join(dir, next))
	return !looksLikePath || slices.Contains(strings.Fields(pathFlags[c.Framework]), flag)
}

// asShellExpands allows for sh, where an unquoted ** is just *. A pattern that
// matches nothing goes to mocha whole, but Node 20 cannot expand it.
func (c *Command) asShellExpands(dir string, w word) string {
	if w.quoted || !strings.Contains(w.text, "**") {
		return w.text
	}
	shallow := strings.ReplaceAll(w.text, "**", "*")
	if matches, _ := doublestar.FilepathGlob(filepath.Join(dir, shallow)); len(matches) > 0 || c.Framework == Node {
		return shallow
	}
	return w.text
}
