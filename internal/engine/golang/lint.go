package golang

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/lint"
	"assay/internal/workspace/manifest"
)

var (
	gofumptSigns     = manifest.Signs{Commands: []string{"gofumpt"}}
	vetSigns         = manifest.Signs{Commands: []string{"go vet", "go-vet"}}
	staticcheckSigns = manifest.Signs{Files: []string{"staticcheck.conf"}, Commands: []string{"staticcheck"}}
	golangciSigns    = manifest.Signs{Files: manifest.GolangciConfigs, Commands: []string{"golangci-lint"}}
)

// Checkers returns the formatter and the linters that the project uses. Print has done what gofmt would.
func (m *module) Checkers() []lint.Checker { return checkers(m.built.src) }

func checkers(src lang.Source) (found []lint.Checker) {
	add := func(checker lint.Checker, argv ...string) {
		checker.Dir, checker.Cache = src.Project.Root, cmp.Or(checker.Cache, lint.SharedCache)
		if slices.Contains(argv, "tool") {
			checker.Cache = lint.OwnCache
		}
		checker.Command = func(job lint.Job) (lint.Command, error) {
			return lint.Command{Argv: slices.Clone(argv), Env: checkingEnv(src, job.Cache)}, nil
		}
		found = append(found, checker)
	}
	if argv, _ := command(src, "gofumpt", gofumptSigns); argv != nil {
		add(lint.Checker{Name: "gofumpt", Mend: []string{"-w"}}, argv...)
	}
	golangci, use := command(src, "golangci-lint", golangciSigns)
	_, usesVet := src.Uses(vetSigns)
	if golangci != nil {
		format := "--output.text.path=stdout"
		if len(use.Settings) > 0 && use.Settings.Get("version") != "2" {
			format = "--out-format=line-number"
		}
		checker := lint.Checker{Name: "golangci-lint", Mend: []string{"--fix"}, TakesFolders: true, Read: readGolangci}
		// A custom linter is a plugin, which the project supplies.
		if strings.Contains(strings.ToLower(fmt.Sprint(use.Settings)), "custom") {
			checker.Cache = lint.OwnCache
		}
		add(checker, append(golangci,
			"run", format, "--color=never", "--allow-parallel-runners", "--issues-exit-code=1", "--max-same-issues=0", "--max-issues-per-linter=0")...)
	} else if usesVet { // The other has vet built in.
		read := lint.Lines(`(?:vet: )?` + lint.Place + `(?P<message>.*?)`)
		add(lint.Checker{Name: "go vet", TakesFolders: true, Read: read}, src.Project.Runtime, "vet")
	}
	if argv, _ := command(src, "staticcheck", staticcheckSigns); argv != nil {
		read := lint.Lines(lint.Place + `(?P<message>.*) \((?P<rule>[A-Z]+\d+)\)`)
		add(lint.Checker{Name: "staticcheck", TakesFolders: true, Read: read}, argv...)
	}
	return found
}

// command returns how to start a program that the project uses: as a tool of its module, or from PATH. Otherwise it is nil.
func command(src lang.Source, name string, signs manifest.Signs) ([]string, manifest.Use) {
	use, isUsed := src.Uses(signs)
	if !isUsed {
		return nil, use
	}
	module, _ := src.Overlay.Text(filepath.Join(src.Project.Root, "go.mod"))
	// Only a tool's line has a path and no version.
	if regexp.MustCompile(`(?m)^(tool)?[ \t]+\S+/` + name + `$`).MatchString(module) {
		return []string{src.Project.Runtime, "tool", name}, use
	}
	if program, err := exec.LookPath(name); err == nil {
		return []string{program}, use
	}
	return nil, use
}

// checkingEnv gives the go command a cache of assay's, as a confined program may not write to the user's.
// Without -trimpath its entries would hold for one copy of the project alone.
func checkingEnv(src lang.Source, cache string) []string {
	env := []string{
		"GOCACHE=" + filepath.Join(cache, "build"), "GOLANGCI_LINT_CACHE=" + filepath.Join(cache, "golangci-lint"),
		"STATICCHECK_CACHE=" + filepath.Join(cache, "staticcheck"), "GOPROXY=off",
		"GOFLAGS=" + src.Project.GoFlags(src.Path) + " -trimpath -buildvcs=false",
	}
	// What `go env -w` has set lies in the user's home.
	var written []byte
	if settings, err := os.UserConfigDir(); err == nil {
		path := filepath.Join(settings, "go", "env")
		env = append(env, "GOENV="+path)
		written, _ = os.ReadFile(path) // Most users have none.
	}
	// To optimize a large C library takes longer than a checker may, so it would never get into the cache.
	if os.Getenv("CGO_CFLAGS") == "" && !bytes.Contains(written, []byte("CGO_CFLAGS=")) {
		env = append(env, "CGO_CFLAGS=-O0")
	}
	return env
}

var (
	golangciLines = lint.Lines(lint.Place + `(?P<message>.*) \((?P<rule>\w+)\)`)
	// innerRule is how a linter of many rules starts a message, as in "SA1019: ".
	innerRule = regexp.MustCompile(`^([\w-]+): (.*)`)
)

func readGolangci(output string) ([]lint.Complaint, error) {
	complaints, err := golangciLines(output)
	for i, c := range complaints {
		if c.Rule == "typecheck" { // No linter has run. Whether the tests compile is for their run to say.
			return complaints, errors.New(c.Message)
		}
		if match := innerRule.FindStringSubmatch(c.Message); match != nil {
			complaints[i].Rule, complaints[i].Message = c.Rule+" "+match[1], match[2]
		}
	}
	return complaints, err
}
