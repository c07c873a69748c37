package project

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
)

var errNoModule = errors.New("is in no Go module: run `go mod init NAME` in the project's folder")

func (p *Project) locateGo(dirs []string) error {
	at := slices.IndexFunc(dirs, func(dir string) bool { return disk.IsFile(filepath.Join(dir, "go.mod")) })
	if at < 0 {
		return fmt.Errorf("%s %w", p.origin, errNoModule)
	}
	p.setRoot(dirs[at], "it holds the nearest go.mod")
	p.choose(GoTest, "it is Go's own")
	p.setCommands(p.configuredCommands(nil))
	p.collection = collection{{include: []string{"**/*_test.go"}}}

	for _, folder := range saved.GoModule(p.Root).Replaced {
		if !filepath.IsAbs(folder) {
			p.widenWorkspace(manifest.Path(p.Root, folder))
		}
	}
	for _, dir := range dirs[at:] {
		if !disk.IsFile(filepath.Join(dir, "go.work")) {
			continue
		}
		work, ok := saved.GoWork(dir)
		if ok && !slices.ContainsFunc(work.Uses, func(used string) bool { return RealPath(used) == p.Root }) {
			// The go command refuses a module that the workspace above it leaves out.
			p.env = append(p.env, "GOWORK=off")
		} else {
			p.GoWork = filepath.Join(dir, "go.work")
			p.widenWorkspace(dir)
		}
		break
	}
	return nil
}

// GoBuildFlags returns the words of the test command that shape its build.
func (p *Project) GoBuildFlags() (words []string) {
	for _, flag := range p.Commands[0].Flags {
		if slices.Contains([]string{"-tags", "-race", "-mod", "-ldflags", "-gcflags", "-vet", "-trimpath"}, flag.Name) {
			words = append(words, flag.Words...)
		}
	}
	return words
}

// GoFlags returns the GOFLAGS with which any go command sees the files that the test command builds.
func (p *Project) GoFlags() string {
	flags := cmp.Or(p.Commands[0].Getenv("GOFLAGS"), os.Getenv("GOFLAGS"))
	if tags := p.Commands[0].Value("-tags"); tags != "" {
		flags += " -tags=" + strings.Join(strings.Fields(tags), ",")
	}
	if mod := p.Commands[0].Value("-mod"); mod != "" {
		flags += " -mod=" + mod
	}
	return flags
}

// Builds is false for a Go file that is for another system, or for tags that the test command does not set.
func (p *Project) Builds(path string) bool {
	if LanguageOf(path) != Go {
		return true
	}
	context := build.Default
	for flag := range strings.FieldsSeq(p.GoFlags()) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			context.BuildTags = strings.Split(tags, ",")
		}
	}
	if slices.Contains(append(p.GoBuildFlags(), strings.Fields(p.GoFlags())...), "-race") {
		context.BuildTags = append(context.BuildTags, "race")
	}
	built, err := context.MatchFile(filepath.Split(path))
	return built || err != nil
}

// widenWorkspace moves Workspace up until it holds dir.
func (p *Project) widenWorkspace(dir string) {
	for _, above := range ancestors(p.Workspace) {
		if Within(above, dir) {
			p.Workspace = above
			return
		}
	}
}
