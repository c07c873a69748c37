package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

var errNoModule = errors.New("is in no Go module: run `go mod init NAME` in the project's folder")

func (p *Project) locateGo(dirs []string) error {
	at := slices.IndexFunc(dirs, func(dir string) bool { return isFile(filepath.Join(dir, "go.mod")) })
	if at < 0 {
		return fmt.Errorf("%s %w", p.origin, errNoModule)
	}
	p.setRoot(dirs[at], "it holds the nearest go.mod")
	p.choose(GoTest, "it is Go's own")
	p.Commands = folder{commands: p.configuredCommands(nil)}.commandsFor(GoTest)
	p.collection = collection{{include: []string{"**/*_test.go"}}}

	// Mistakes in these files are for the go command to report.
	if module, err := modfile.Parse("go.mod", []byte(readText(filepath.Join(p.Root, "go.mod"))), nil); err == nil {
		for _, replace := range module.Replace {
			if replace.New.Version == "" && !filepath.IsAbs(replace.New.Path) {
				p.widenWorkspace(resolve(p.Root, replace.New.Path))
			}
		}
	}
	for _, dir := range dirs[at:] {
		if !isFile(filepath.Join(dir, "go.work")) {
			continue
		}
		work, err := modfile.ParseWork("go.work", []byte(readText(filepath.Join(dir, "go.work"))), nil)
		if err == nil && !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return RealPath(resolve(dir, use.Path)) == p.Root }) {
			// The go command refuses a module that the workspace above it leaves out.
			p.env = append(p.env, "GOWORK=off")
		} else {
			p.widenWorkspace(dir)
		}
		break
	}
	return nil
}

// widenWorkspace moves Workspace up until it holds dir.
func (p *Project) widenWorkspace(dir string) {
	for _, above := range ancestors(p.Workspace) {
		if within(above, dir) {
			p.Workspace = above
			return
		}
	}
}
