package project

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"assay/internal/disk"
	"assay/internal/proc"
)

// MissingError says that something the project needs is not installed.
type MissingError struct {
	Topic         Topic
	Cause, Remedy string
}

func (e *MissingError) Error() string { return e.Cause + ": " + e.Remedy }

// Resolve finds the runtime of a located project and checks that its framework
// is installed. It may ask a runtime on PATH where it lives, but runs nothing
// from the project. Its error is a *MissingError.
func (p *Project) Resolve() error {
	program := map[Language]string{JavaScript: "node", Python: "python", Go: "go"}[p.Language]
	if p.Framework == Bun {
		program = "bun"
	}
	if err := p.findRuntime(program); err != nil {
		return err
	}
	switch {
	case p.Language == Python:
		return p.checkPytest()
	case p.Framework == Node:
		return p.checkNodeLoads()
	case p.Language == JavaScript && p.Framework != Bun && p.Commands[0].Launcher == "" && !p.HasPackage(string(p.Framework)):
		return &MissingError{
			TopicFramework, fmt.Sprintf("%s is not installed in %s, but %s", p.Framework, p.Root, p.Reasons[TopicFramework]),
			"run `" + p.InstallCommand(string(p.Framework)) + "`",
		}
	case p.Framework == Mocha:
		return p.checkNodeLoads()
	}
	return nil
}

func (p *Project) useRuntime(path, why string) {
	p.Runtime, p.Reasons[TopicRuntime] = path, why
}

func (p *Project) findRuntime(program string) error {
	variable := "ASSAY_" + strings.ToUpper(program)
	set, origin := os.Getenv(variable), variable
	if set == "" && p.runtimeSettingFits(program) {
		set, origin = p.Config.Runtime, "runtime in "+p.Config.Path
	}
	if set != "" {
		path, err := exec.LookPath(set)
		if err != nil {
			return &MissingError{TopicRuntime, fmt.Sprintf("%s names %s, which is not a program that can be run", origin, set), "correct it or remove it"}
		}
		path, _ = filepath.Abs(path)
		p.useRuntime(path, origin+" names it")
		return nil
	}

	names := []string{program}
	switch program {
	case "python":
		if p.findSelected() || p.findEnvironment() {
			return nil
		}
		names = []string{"python3", "python"}
	case "bun":
		if own := p.Bin("bun"); own != "" {
			p.useRuntime(RealPath(own), "it is in node_modules")
			return nil
		}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			p.useRuntime(p.behindShim(program, path), "it is on PATH")
			return nil
		}
	}
	remedy := fmt.Sprintf("install it, or give its path as runtime in assay.toml or in %s", variable)
	if found := managedRuntime(program); found != "" {
		remedy = fmt.Sprintf("to use the one that is installed, put runtime = %q in assay.toml, or set %s to that path", filepath.ToSlash(found), variable)
	}
	return &MissingError{TopicRuntime, fmt.Sprintf("%s is not on PATH, and %s needs it", program, p.Root), remedy}
}

// runtimeSettingFits lets one assay.toml serve several languages: a runtime that
// is plainly another language's is passed over.
func (p *Project) runtimeSettingFits(program string) bool {
	name := strings.Replace(filepath.Base(p.Config.Runtime), "pypy", "python", 1)
	for _, known := range []string{"node", "bun", "python", "go"} {
		if strings.HasPrefix(name, known) {
			return known == program
		}
	}
	return p.Config.Runtime != ""
}

// behindShim returns the program that a version manager's shim would start. A
// shim is slow, and fails without the user's own HOME.
func (p *Project) behindShim(program, path string) string {
	if slashed := filepath.ToSlash(path); !strings.Contains(slashed, "/shims/") && !strings.Contains(slashed, "volta/") {
		return path
	}
	target := ""
	switch program {
	case "python":
		target = p.ask(path, "-I", "-S", "-c", "import sys; print(sys.executable)")
	case "node", "bun":
		target = p.ask(path, "-p", "process.execPath")
	case "go":
		target = filepath.Join(p.ask(path, "env", "GOROOT"), "bin", "go")
	}
	if filepath.IsAbs(target) && disk.IsFile(target) {
		return target
	}
	return path
}

var answers sync.Map

// ask runs a runtime for a fact about itself, once for each project.
func (p *Project) ask(argv ...string) string {
	key := p.Root + "\x00" + strings.Join(argv, "\x00")
	if answer, ok := answers.Load(key); ok {
		return answer.(string)
	}
	const limit = 20 * time.Second
	var out strings.Builder
	code, _ := proc.Starter(proc.Start).Within(limit).Run(context.Background(), proc.Cmd{Argv: argv, Dir: p.Root, Stdout: &out})
	if code != 0 {
		return ""
	}
	answer := strings.TrimSpace(out.String())
	answers.Store(key, answer)
	return answer
}

// managedRuntime looks where installers and version managers put a program.
func managedRuntime(program string) string {
	home, _ := os.UserHomeDir()
	for _, dir := range []string{
		".nvm/versions/node/*", ".local/share/fnm/node-versions/*/installation", ".fnm/node-versions/*/installation", ".volta/tools/image/node/*",
		".asdf/installs/*/*", ".local/share/mise/installs/*/*", ".nodenv/versions/*", ".pyenv/versions/*", ".bun", "sdk/go*",
	} {
		if found, _ := filepath.Glob(filepath.Join(home, dir, "bin", program)); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	return ""
}

// Env returns the NAME=value settings that the project's code needs, on top of
// an inherited or scrubbed environment: first PATH, with its tools, and then
// what its test command sets without the help of a shell.
func (p *Project) Env() []string {
	var path []string
	if p.Language == JavaScript {
		for _, dir := range ancestors(p.Root) {
			if bin := filepath.Join(dir, "node_modules", ".bin"); disk.IsFolder(bin) {
				path = append(path, bin)
			}
		}
	}
	if p.Runtime != "" {
		path = append(path, filepath.Dir(p.Runtime))
	}
	path = append(path, filepath.SplitList(os.Getenv("PATH"))...)
	return slices.Concat([]string{"PATH=" + strings.Join(path, string(os.PathListSeparator))}, p.env, p.Commands[0].LiteralEnv())
}
