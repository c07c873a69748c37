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
	switch work := saved.GoWork(p.Root); {
	case work.LeavesOut:
		// The go command refuses such a module.
		p.env = append(p.env, "GOWORK=off")
	case slices.Contains(dirs, work.Dir):
		p.GoWork = filepath.Join(work.Dir, "go.work")
		p.widenWorkspace(work.Dir)
	}
	return nil
}

// GoBuildFlags returns the words of the test command that shape the build of a file.
func (p *Project) GoBuildFlags(path string) (words []string) {
	for _, flag := range p.Command(path).Flags {
		if slices.Contains([]string{"-tags", "-race", "-mod", "-ldflags", "-gcflags", "-vet", "-trimpath"}, flag.Name) {
			words = append(words, manifest.Texts(flag.Words)...)
		}
	}
	return words
}

// GoFlags returns the GOFLAGS with which any go command builds a file as the test command does.
func (p *Project) GoFlags(path string) string { return goFlags(p.Command(path)) }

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
func (p *Project) Builds(path string) bool { return LanguageOf(path) != Go || p.builder(path) >= 0 }

// goTestPath returns the first of a source's usual test files that is new, or that the test command builds.
func (p *Project) goTestPath(source string, kind TestKind) string {
	suffixes := []string{"_test.go", "_unit_test.go", "_more_test.go"}
	if kind == Integration {
		suffixes = []string{"_integration_test.go", "_local_integration_test.go"}
	}
	stem := strings.TrimSuffix(source, ".go")
	// No name helps a source that is itself left out.
	if p.Builds(source) {
		for _, suffix := range suffixes {
			if p.Builds(stem + suffix) {
				return stem + suffix
			}
		}
	}
	return stem + suffixes[0]
}

// builder returns the index of the first of the Commands that builds a Go file, or -1.
func (p *Project) builder(path string) int {
	return slices.IndexFunc(p.Commands, func(c manifest.Command) bool {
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
