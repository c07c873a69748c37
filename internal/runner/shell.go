package runner

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"assay/internal/proc"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// arguments is a runner's command line: assay's own words, and the project's as it wrote them.
type arguments []manifest.Word

func (a *arguments) add(texts ...string) {
	for _, text := range texts {
		*a = append(*a, manifest.Quote(text))
	}
}

func (a *arguments) keep(words []manifest.Word) { *a = append(*a, words...) }

// asScripted returns the command that starts argv in dir as the project's test command
// starts its framework: a shell expands the words, and the wrappers run. The
// command ends in the last of argv, and a variable that the script sets to a
// literal, or that is in env, has the value that the command is started with.
func (r *run) asScripted(c manifest.Command, dir string, argv arguments, env []string) proc.Cmd {
	fixed := slices.Concat(c.LiteralEnv(), env)
	command := proc.Cmd{Argv: manifest.Texts(argv), Dir: dir, Env: slices.Concat(r.packageVariables(c), fixed)}
	shells := r.shellsOf(c)
	if runtime.GOOS == "windows" {
		// There is no sh, so what could be read of the script must do.
		command.Argv = slices.DeleteFunc(command.Argv, func(arg string) bool { return arg == "" })
		return command
	}
	if !slices.ContainsFunc(argv, manifest.Word.NeedsShell) && !slices.ContainsFunc(shells, manifest.Shell.HasWork) {
		return command
	}
	plainFrom := len(argv)
	for plainFrom > 0 && !argv[plainFrom-1].NeedsShell() {
		plainFrom--
	}
	start := manifest.Line(argv[:plainFrom]) + ` "$@"`
	line := wrappersVariables(shells, fixed) + "cd " + manifest.Quote(dir).Source + " && exec " + start
	if r.Start == nil && r.Project.Language == project.JavaScript {
		line = r.insideWrappers(shells, start, env)
	}
	command.Dir = r.root
	command.Argv = slices.Concat(proc.Shell(line), []string{"sh"}, manifest.Texts(argv[plainFrom:]))
	return command
}

// insideWrappers returns a line in which the wrappers start the runner, as the
// script has it. One may keep a display or a database up meanwhile.
func (r *run) insideWrappers(shells []manifest.Shell, start string, env []string) string {
	var settings arguments
	settings.add(env...)
	start = "env " + manifest.Line(settings) + " " + start
	if len(shells) == 0 {
		return start
	}
	last := shells[len(shells)-1]
	line := setUpOf(last) + fmt.Sprintf(handOver, start) + manifest.Line(last.Prefix) + " " + manifest.Quote(r.starter()).Source
	for _, shell := range slices.Backward(shells[:len(shells)-1]) {
		line = setUpOf(shell) + manifest.Line(shell.Prefix) + " sh -c " + manifest.Quote(line).Source + ` sh "$@"`
	}
	return line
}

// handOver expands the runner's command line into variables, from which starterScript runs it.
// So a wrapper gets one word in scratch space. What was only taken for a wrapper, such as a
// program that removes a folder named jest, is never handed the paths of the runtime or the tests.
const handOver = `set -- %s
export ASSAY_WORDS=0
for assay_word; do export "ASSAY_WORD_$((ASSAY_WORDS += 1))=$assay_word"; done
`

const starterScript = `#!/bin/sh
set --
while [ "$ASSAY_WORDS" -gt 0 ]; do
  eval "set -- \"\$ASSAY_WORD_$ASSAY_WORDS\" \"\$@\"; unset ASSAY_WORD_$ASSAY_WORDS"
  ASSAY_WORDS=$((ASSAY_WORDS - 1))
done
unset ASSAY_WORDS
exec "$@"
`

func (r *run) starter() string { return filepath.Join(r.work, "start") }

// takeVariables has a prefix start a shell that writes its variables down, and reads
// them. A wrapper that fails, as one that needs the network does when it is
// confined, has said why, and the tests that need nothing of it can still run.
const takeVariables = `assay_file=$(mktemp "${TMPDIR:-/tmp}/assay.XXXXXX")
%s sh -c 'export -p >"$0"' "$assay_file" </dev/null >&2
command . "$assay_file"
rm -f "$assay_file"
`

// wrappersVariables returns the steps with which a shell takes the variables that the wrappers
// give. It then becomes the runner, which so keeps its descriptors, which many wrappers close.
func wrappersVariables(shells []manifest.Shell, fixed []string) string {
	var save, steps, restore strings.Builder
	for i, setting := range fixed {
		name, _, _ := strings.Cut(setting, "=")
		fmt.Fprintf(&save, "assay_%d=$%s\n", i, name)
		if name == "PYTHONPATH" {
			// Both the script's folders and assay's are needed.
			fmt.Fprintf(&restore, "[ \"$PYTHONPATH\" = \"$assay_%d\" ] || export PYTHONPATH=\"$PYTHONPATH:$assay_%[1]d\"\n", i)
		} else {
			fmt.Fprintf(&restore, "export %s=\"$assay_%d\"\n", name, i)
		}
	}
	if !slices.ContainsFunc(fixed, func(setting string) bool { return strings.HasPrefix(setting, "NODE_OPTIONS=") }) {
		// Whoever starts the command may have Node load a script first.
		save.WriteString("assay_node=$NODE_OPTIONS\n")
		restore.WriteString("[ \"$NODE_OPTIONS\" = \"$assay_node\" ] || export NODE_OPTIONS=\"$assay_node $NODE_OPTIONS\"\n")
	}
	for _, shell := range shells {
		steps.WriteString(setUpOf(shell))
		if len(shell.Prefix) > 0 {
			fmt.Fprintf(&steps, takeVariables, manifest.Line(shell.Prefix))
		}
	}
	return save.String() + steps.String() + restore.String()
}

// lenient undoes the options that end a shell at a failed step or an unset variable.
// A script may set them, and so may a file that it reads.
const lenient = "set +eu\n"

// setUpOf spells a shell's first steps. The script may have put one under a
// condition, so `command` and lenient keep its failure from ending the shell.
func setUpOf(shell manifest.Shell) string {
	var steps strings.Builder
	for _, step := range shell.SetUp {
		switch step[0].Text {
		case "source", ".":
			// Unlike bash, sh looks for a bare name on PATH alone.
			if len(step) > 1 && !step[1].Computed && !strings.Contains(step[1].Text, "/") {
				step = []manifest.Word{step[0], manifest.Quote("./" + step[1].Text)}
			}
			steps.WriteString("command . " + manifest.Line(step[1:]) + "\n" + lenient)
		case "set":
			steps.WriteString("command " + manifest.Line(step) + "\n" + lenient)
		default:
			steps.WriteString(manifest.Line(step) + "\n")
		}
	}
	return steps.String()
}

// packageVariables are those that a package manager gives the script which makes a call.
func (r *run) packageVariables(c manifest.Command) []string {
	if r.Project.Language != project.JavaScript {
		return nil
	}
	pkg, _ := manifest.View(nil).Package(r.root) // The runner reports a broken one.
	if pkg.Dir == "" {
		return nil
	}
	env := append(pkg.Variables(), "npm_package_json="+filepath.Join(r.root, "package.json"), "INIT_CWD="+r.root)
	if len(c.Shells) == 0 {
		return env
	}
	if script := c.Shells[len(c.Shells)-1].Script; script != "" {
		env = append(env, "npm_lifecycle_event="+script, "npm_lifecycle_script="+pkg.Scripts[script])
	}
	return env
}
