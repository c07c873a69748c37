package runner

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// needless matches the wrappers that are left out of a call.
var needless = regexp.MustCompile(`^(?:` + strings.Join([]string{
	// These find or interpret the framework's program, which assay has found.
	`npx|pnpx|bunx|npm|pnpm|yarn|corepack|bun|tsx|ts-node|babel-node|poetry|uvx?|pipenv|pdm|hatch|rye|pixi|conda|(?:python|pypy)[\d.]*`,
	// Coverage is measured when it is asked for, and into scratch space.
	`c8|nyc|istanbul|coverage`,
	// These take the name of a task, or start it where assay's files are not.
	`make|just|task|gulp|grunt|nx|turbo|lerna|nodemon|tox|nox|docker|docker-compose|podman`,
}, "|") + `)$`)

// shellsOf returns the shells that lead to a call, with only what is to run in them.
func (r *run) shellsOf(c manifest.Command) []manifest.Shell {
	var shells []manifest.Shell
	for _, shell := range c.Shells {
		kept := manifest.Shell{SetUp: slices.DeleteFunc(slices.Clone(shell.SetUp), r.isWithheld)}
		for _, part := range r.wrappersIn(shell.Prefix) {
			kept.Prefix = append(kept.Prefix, r.toRun(part, len(kept.Prefix) > 0)...)
		}
		shells = append(shells, kept)
	}
	return shells
}

// wrappersIn splits a prefix where a needless wrapper starts or ends, and after its leading settings.
func (r *run) wrappersIn(prefix []manifest.Word) [][]manifest.Word {
	var parts [][]manifest.Word
	for i, w := range prefix {
		if i == 0 || r.startsWrapper(w, parts[len(parts)-1]) {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], w)
	}
	return parts
}

func (r *run) startsWrapper(w manifest.Word, current []manifest.Word) bool {
	previous := current[len(current)-1].Text
	mayBeValue := strings.HasPrefix(previous, "-") && previous != "--"
	switch {
	case w.IsAssignment() || strings.HasPrefix(w.Text, "-"):
		return false
	case current[0].IsAssignment() || needless.MatchString(w.Program()):
		return true
	}
	return !mayBeValue && (w.Text == "env" || w.Text != "" && r.Project.Bin(w.Text) != "")
}

// toRun returns a wrapper as it is, or else only the variables that it sets.
func (r *run) toRun(wrapper []manifest.Word, afterOthers bool) []manifest.Word {
	isWanted := !wrapper[0].IsAssignment() && !needless.MatchString(wrapper[0].Program())
	if isWanted && !r.isWithheld(wrapper) {
		return wrapper
	}
	settings := slices.DeleteFunc(manifest.Assignments(wrapper), func(w manifest.Word) bool {
		return w.Computed && r.isWithheld([]manifest.Word{w})
	})
	if len(settings) > 0 && afterOthers {
		return append([]manifest.Word{manifest.Quote("env")}, settings...)
	}
	return settings
}

// isWithheld reports whether a confined run must do without a step, because it names
// a file outside the copy. No decoy stands for such a file, and it may hold a secret.
func (r *run) isWithheld(step []manifest.Word) bool {
	if r.Start == nil {
		return false
	}
	// A literal setting reads nothing.
	step = slices.DeleteFunc(slices.Clone(step), func(w manifest.Word) bool { return w.IsAssignment() && !w.Computed })
	if r.namesOutsideFolder(manifest.Line(step)) {
		return true
	}
	for _, name := range pathsIn(manifest.Line(step)) {
		if r.leadsOut(name, r.Project.Root) || r.scriptLeadsOut(manifest.Path(r.Project.Root, name)) {
			return true
		}
	}
	return false
}

// scriptLeadsOut reports whether a file is a script of the project's that names a file outside the copy.
func (r *run) scriptLeadsOut(file string) bool {
	text, _ := manifest.View(nil).Text(file)
	isScript := strings.HasPrefix(text, "#!") || filepath.Ext(file) == ".sh" || project.LanguageOf(file) != ""
	if !isScript || !project.Within(r.Project.Workspace, file) {
		return false
	}
	return r.namesOutsideFolder(text) || slices.ContainsFunc(pathsIn(text), func(name string) bool {
		return r.leadsOut(name, r.Project.Root) || r.leadsOut(name, filepath.Dir(file))
	})
}

var (
	pathLike     = regexp.MustCompile(`[\pL\pN_.@+/-]*[./][\pL\pN_.@+/-]*`)
	variableName = regexp.MustCompile(`\$\w+`)
	// rooted matches a whole path from the root or from some user's home, and not the end of $PWD/lib.
	rooted = regexp.MustCompile(`(?:^|[\s=:(,])["']?(/[\pL\pN_.@+/-]+|~\w+/)`)
	// systemFolder matches those that hold programs, devices or temporary files.
	systemFolder = regexp.MustCompile(`^/+((usr|s?bin|lib\w*|dev|proc|sys)\b|(var/)?tmp/?$|$)`)
)

// namesOutsideFolder reports whether a script names a folder outside the copy, from which it could build a file's path.
func (r *run) namesOutsideFolder(script string) bool {
	return slices.ContainsFunc(rooted.FindAllStringSubmatch(script, -1), func(match []string) bool {
		return match[1][0] == '~' || !systemFolder.MatchString(match[1]) && disk.IsFolder(match[1])
	})
}

// pathsIn returns the parts of a script that could be paths, or the ends of paths.
func pathsIn(script string) []string {
	return pathLike.FindAllString(variableName.ReplaceAllString(script, " "), -1)
}

// leadsOut reports whether a name, read in a folder, could mean a file of data outside the copy.
func (r *run) leadsOut(name, folder string) bool {
	if filepath.IsAbs(name) && isData(name) {
		return true
	}
	// A name with a leading slash may be the end of $PWD/name.
	file := filepath.Join(folder, name)
	return !project.Within(r.Project.Workspace, file) && isData(file)
}

// isData is false for a program, such as /usr/bin/env. Some file systems mark every file as one.
func isData(file string) bool {
	head, isFile := manifest.View(nil).Head(file, 64)
	return isFile && !strings.HasPrefix(head, "#!") && !strings.Contains(head, "\x00")
}
