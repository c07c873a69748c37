package manifest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	scriptExt = regexp.MustCompile(`\.([cm]?js|cmd|exe)$`)
	// isProgramPath tells node_modules/.bin/jest from a folder such as coverage/jest.
	isProgramPath = regexp.MustCompile(`^/?[^/]*$|(bin|Scripts|node_modules)/|\.[cm]?js$`)
	// keywords may stand ahead of a command, and are no programs.
	keywords = strings.Fields("if then else elif do { ! exec time command")
	// setUpCommands change the shell that runs them.
	setUpCommands = strings.Fields("export unset set . source umask ulimit")
	// neverWrappers take arguments that may be named like a framework.
	neverWrappers = strings.Fields("echo rm rimraf del del-cli trash mkdir mkdirp cp cpy mv ln touch cat grep which pkill killall cd eslint pip install add")
)

// commandReader finds the calls of a framework in a shell line, following the
// package scripts that it runs.
type commandReader struct {
	dir      string
	scripts  map[string]string
	before   []string
	commands []Command
}

// route is the way from the line to the step that is being read.
type route struct {
	// outer are the shells that have started a script, and shell is the current one.
	outer    []Shell
	shell    Shell
	settings []Word
}

func (r route) shells() []Shell { return append(slices.Clip(r.outer), r.shell) }

// through returns the route past the words ahead of a program.
func (r route) through(prefix []Word) route {
	r.shell.Prefix, r.settings = prefix, slices.Concat(r.settings, Assignments(prefix))
	return r
}

// Assignments returns those of some words that read NAME=value.
func Assignments(words []Word) []Word {
	return slices.DeleteFunc(slices.Clone(words), func(w Word) bool { return !w.IsAssignment() })
}

// Program returns the name of the program that a word would start.
func (w Word) Program() string { return scriptExt.ReplaceAllString(path.Base(w.Text), "") }

// Commands returns the calls of test frameworks that a shell line makes when run in dir.
func Commands(dir, line string, scripts map[string]string) []Command {
	r := commandReader{dir: dir, scripts: scripts}
	r.line(line, route{}, nil)
	return r.commands
}

func (r *commandReader) line(line string, way route, extra []Word) {
	steps := splitShell(line)
	for i, s := range steps {
		words := s.words
		if i == len(steps)-1 {
			words = append(words, extra...)
		}
		for len(words) > 1 && slices.Contains(keywords, words[0].Source) {
			words = words[1:]
		}
		setsUp := slices.Contains(setUpCommands, words[0].Text) || len(Assignments(words)) == len(words)
		if setsUp {
			way.shell.SetUp = append(slices.Clip(way.shell.SetUp), words)
		}
		if words[0].Text == "export" {
			way.settings = slices.Concat(way.settings, Assignments(words))
		}
		if setsUp || !r.step(words, way) {
			r.before = append(r.before, s.source)
		}
	}
}

// step reports whether a simple command calls a framework or a script.
func (r *commandReader) step(words []Word, way route) bool {
	for i, w := range words {
		if w.IsAssignment() || strings.HasPrefix(w.Text, "-") {
			continue
		}
		if slices.Contains(neverWrappers, w.Program()) {
			return false
		}
		c, args := callOf(w.Program(), words[i+1:])
		if c.Framework != "" && (i == 0 || isProgramPath.MatchString(w.Text)) {
			r.add(c, words[:i], w, args, way)
			return true
		}
		if r.scriptCall(w.Program(), args, way.through(words[:i])) {
			return true
		}
	}
	return false
}

// callOf names the framework that a program starts, if any, and returns the framework's arguments.
func callOf(program string, args []Word) (Command, []Word) {
	next := ""
	if len(args) > 0 {
		next = args[0].Text
	}
	switch {
	case program == "vitest" && (next == "run" || next == "watch" || next == "dev"):
		return Command{Framework: Vitest}, args[1:]
	case program == "vitest" || program == "jest" || program == "pytest":
		return Command{Framework: program}, args
	case program == "mocha" || program == "_mocha":
		return Command{Framework: Mocha}, args
	case program == "ts-mocha":
		return Command{Framework: Mocha, Launcher: program}, args
	case (program == "bun" || program == "go") && next == "test":
		return Command{Framework: program}, args[1:]
	case (program == "react-scripts" || program == "craco") && next == "test":
		return Command{Framework: Jest, Launcher: program}, args[1:]
	case program == "node" && slices.Contains(Texts(args), "--test"):
		return Command{Framework: Node}, args
	case program == "tsx" && slices.Contains(Texts(args), "--test"):
		return Command{Framework: Node, Launcher: program}, args
	}
	return Command{}, args
}

func (r *commandReader) add(c Command, prefix []Word, program Word, args []Word, way route) {
	node := slices.IndexFunc(prefix, func(w Word) bool { return w.Program() == "node" })
	switch {
	case node >= 0 && strings.Contains(program.Text, "/"):
		prefix, c.NodeWords = prefix[:node], prefix[node+1:]
	case program.quoted && !strings.Contains(program.Text, "/"):
		// What is ahead of it takes a whole command as one word, and would pass no arguments on.
		prefix = Assignments(prefix)
	}
	way = way.through(prefix)
	c.Shells, c.settings, c.Before = way.shells(), way.settings, r.before
	c.Env, c.NodeFlags = Texts(c.settings), Texts(c.NodeWords)
	c.readArguments(r.dir, args)
	r.commands, r.before = append(r.commands, c), nil
}

// scriptCall follows "npm run x" and its kin.
func (r *commandReader) scriptCall(program string, args []Word, way route) bool {
	switch program {
	case "npm", "pnpm", "yarn", "bun", "node":
		for i, arg := range args {
			if arg.Text != "run" && arg.Text != "run-script" && !strings.HasPrefix(arg.Text, "-") {
				return (program != "node" || args[0].Text == "--run") && r.follow(arg.Text, args[i+1:], way)
			}
		}
	case "run-s", "run-p", "npm-run-all", "concurrently":
		found := false
		for _, arg := range args {
			for _, name := range slices.Sorted(maps.Keys(r.scripts)) {
				if ok, _ := path.Match(strings.TrimPrefix(arg.Text, "npm:"), name); ok {
					found = r.follow(name, nil, way) || found
				}
			}
		}
		return found
	}
	return false
}

// follow reads a package script, to whose end the package manager adds extra.
func (r *commandReader) follow(name string, extra []Word, way route) bool {
	body, ok := r.scripts[name]
	if !ok || slices.ContainsFunc(way.shells(), func(s Shell) bool { return s.Script == name }) {
		return false
	}
	inner := route{outer: way.shells(), shell: Shell{Script: name}, settings: way.settings}
	r.line(body, inner, slices.DeleteFunc(slices.Clone(extra), func(w Word) bool { return w.Text == "--" }))
	return true
}
