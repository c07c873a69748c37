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

// GoFlags returns the GOFLAGS with which any go command sees the files that the first call of go test builds.
func (p *Project) GoFlags() string { return goFlags(p.Commands[0]) }

func goFlags(c manifest.Command) string {
	flags := cmp.Or(c.Getenv("GOFLAGS"), os.Getenv("GOFLAGS"))
	if tags := c.Value("-tags"); tags != "" {
		flags += " -tags=" + strings.Join(strings.Fields(tags), ",")
	}
	if mod := c.Value("-mod"); mod != "" {
		flags += " -mod=" + mod
	}
	return flags
}

// Builds is false for a Go file that is for another system, or for tags that no call in the test command sets.
func (p *Project) Builds(path string) bool {
	return LanguageOf(path) != Go || slices.ContainsFunc(p.Commands, func(c manifest.Command) bool {
		context, flags := build.Default, strings.Fields(goFlags(c))
		for _, flag := range flags {
			if tags, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
				context.BuildTags = strings.Split(tags, ",")
			}
		}
		if len(c.Values("-race")) > 0 || slices.Contains(flags, "-race") {
			context.BuildTags = append(context.BuildTags, "race")
		}
		built, err := context.MatchFile(filepath.Split(path))
		return built || err != nil
	})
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
