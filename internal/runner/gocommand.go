package runner

import (
	_ "embed"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"assay/internal/proc"
	"assay/internal/workspace/manifest"
)

// profileName starts the name of each coverage profile of a whole suite.
const profileName = "cover.out"

// goSuiteCommand returns a command in which each `go test` has some flags.
func (r *run) goSuiteCommand(flags []string) (proc.Cmd, error) {
	var own arguments
	own.add(flags...)
	profile := ""
	if r.Coverage {
		profile = filepath.Join(r.work, profileName)
		flags = append(flags, "-coverprofile="+profile)
	}
	line := r.configuredCommand()
	if line == "" {
		return proc.Cmd{Argv: slices.Concat([]string{r.Project.Runtime, "test"}, flags, []string{"./..."})}, nil
	}
	// GOFLAGS reaches a go that is started by its path. One that is found on PATH is the stand-in.
	added := " '" + strings.Join(flags, "' '") + "'"
	c := proc.Cmd{Argv: proc.Shell(line), Env: []string{"GOFLAGS=" + os.Getenv("GOFLAGS") + added}}
	if runtime.GOOS == "windows" {
		return c, nil
	}
	quote := func(text string) string { return manifest.Quote(text).Source }
	script := strings.NewReplacer("@GO@", quote(r.Project.Runtime), "@ADDED@", quote(added), "@FLAGS@", manifest.Line(own), "@PROFILE@", quote(profile)).Replace(goStandIn)
	bin := filepath.Join(r.work, "bin")
	if err := os.Mkdir(bin, 0o700); err != nil {
		return c, err
	}
	c.Env = append(c.Env, strings.Replace(r.Project.Env()[0], "PATH=", "PATH="+bin+":", 1))
	return c, writeProgram(filepath.Join(bin, "go"), script)
}

//go:embed go.sh
var goStandIn string

// writeProgram holds off new processes meanwhile. One that inherited the open
// file would keep the program from starting.
func writeProgram(path, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte(text), 0o700)
}
