// Package worker builds the program that runs plans: the rewritten package, with
// packages probe and harness, compiled through an overlay.
package worker

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/golang/rewrite"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
)

//go:embed probe/*.go harness/*.go ids/*.go stops/*.go observer/*.go record/*.go wire/*.go database/*.go
var workerSource embed.FS

const (
	workerModule = "assayworker.test"
	// workerLanguage is the version of Go that the worker is written in.
	workerLanguage = "go1.23"
)

// Build compiles a rewritten package through an overlay.
type Build struct {
	tools   Toolchain
	program *load.Program
	options rewrite.Options
	// model is nil in a build of the package's own tests.
	model   *model.Model
	scratch string
	// files is the overlay, less what is rewritten.
	files map[string][]byte
	// prefix is the import path of the worker's packages in this build, and workerDir their folder.
	prefix, workerDir string
}

// NewBuild prepares a build in the folder scratch.
func NewBuild(tools Toolchain, program *load.Program, analysis *effects.Analysis, scratch string) (*Build, error) {
	b := &Build{tools: tools, program: program, scratch: scratch, files: maps.Clone(program.Overlay)}
	if err := b.addWorker(); err != nil {
		return nil, err
	}
	b.options = rewrite.Options{Probe: b.prefix + "/probe", Effects: analysis, Levels: map[token.Pos]rewrite.Level{}}
	return b, nil
}

// addWorker puts the worker's packages in the overlay. As a module of their own,
// at a fixed place that exists only there, they are compiled once for all
// projects. A vendored build admits no new module, so there they join the user's.
func (b *Build) addWorker() error {
	owner := b.program.Main.Meta.Module
	dir := filepath.Join(filepath.VolumeName(owner.Dir)+string(filepath.Separator), workerModule)
	b.prefix = workerModule
	if b.program.Vendor() != "" {
		dir, b.prefix = filepath.Join(owner.Dir, "assayworker"), owner.Path+"/assayworker"
	} else {
		manifest, err := os.ReadFile(owner.GoMod)
		if err != nil {
			return err
		}
		b.files[owner.GoMod] = fmt.Appendf(manifest, "\nrequire %s v0.0.0\nreplace %[1]s => %q\n", workerModule, dir)
		b.files[filepath.Join(dir, "go.mod")] = []byte("module " + workerModule + "\n\ngo 1.11\n")
	}
	b.workerDir = dir
	for path, text := range sourceFiles(b.prefix) {
		b.files[filepath.Join(dir, path)] = text
	}
	return nil
}

// sourceFiles returns the worker's packages as they stand under an import path, by relative path.
func sourceFiles(prefix string) map[string][]byte {
	moved := strings.NewReplacer("assay/internal/engine/golang/worker", prefix, "assay/internal/engine/plan", prefix+"/plan", "//go:build assayworker", "")
	files := map[string][]byte{}
	add := func(source embed.FS, pattern, dir string) {
		paths, _ := fs.Glob(source, pattern) // What is embedded can always be read.
		for _, path := range paths {
			text, _ := source.ReadFile(path)
			if load.IsSource(path) && !bytes.Contains(text, []byte("//go:embed")) {
				files[filepath.Join(dir, path)] = []byte(moved.Replace(string(text)))
			}
		}
	}
	add(workerSource, "*/*", ".")
	add(plan.Source, "*", "plan")
	return files
}

// Worker builds the worker, and returns its path.
func (b *Build) Worker(ctx context.Context, m *model.Model) (string, *rewrite.Result, error) {
	pkg, dir := b.program.Home().Types, b.packageDir()
	b.options.Fields, b.options.Variables, b.options.Main = m.TrackedFields, m.TrackedVariables, "assayMain_"
	b.options.Reads, b.options.Acts = m.Places()
	b.options.Scans, b.options.Guides, b.options.Handlers = m.Scans, m.Guides, slices.Collect(maps.Values(m.Literals))
	maps.Copy(b.files, m.WatchFiles(b.prefix))
	if m.LibraryReadsClock() {
		if err := b.hookClock(ctx); err != nil {
			return "", nil, err
		}
	}
	binary, target := filepath.Join(b.scratch, "worker.exe"), "."
	entry := "\nfunc main() { " + model.ServeFunction + "() }\n"
	if pkg.Name() != "main" {
		target, entry = "./assayworkermain", ""
		b.files[filepath.Join(dir, target, "main.go")] = fmt.Appendf(nil, "package main\n\nimport p %q\n\nfunc main() { p.%s() }\n", pkg.Path(), model.ServeFunction)
	}
	b.model = m
	rewritten, err := b.compile(ctx, func(r *rewrite.Result) {
		b.files[b.registryPath()] = append(m.Registry(b.prefix, r.Prints), entry...)
	}, "build", "-buildvcs=false", "-o", binary, "-ldflags=-s -w -checklinkname=0", target)
	return binary, rewritten, err
}

func (b *Build) packageDir() string { return filepath.Dir(b.program.File.Path) }

func (b *Build) registryPath() string {
	return filepath.Join(filepath.Dir(b.program.Home().Files[0].Path), "zz_assay_registry.go")
}

// compile runs the go command on the rewritten source. A declaration that the
// compiler refuses is rewritten more plainly, and the command is run again.
func (b *Build) compile(ctx context.Context, prepare func(*rewrite.Result), verb string, args ...string) (*rewrite.Result, error) {
	for {
		rewritten := rewrite.Program(b.program, b.options)
		prepare(rewritten)
		overlay, err := b.writeOverlay(rewritten)
		if err != nil {
			return nil, err
		}
		err = b.tools.run(ctx, b.packageDir(), slices.Concat([]string{verb, "-overlay", overlay}, b.compilerFlags(b.program.Local...), args)...)
		failed, isRefusal := errors.AsType[failedError](err)
		if !isRefusal {
			return rewritten, err
		}
		if !b.simplify(string(failed)) {
			lines := strings.Split(strings.TrimSpace(string(failed)), "\n")
			return nil, fmt.Errorf("the package did not build with assay's probes: %s; if go build works with Go 1.23 or later, please report this",
				strings.Join(lines[:min(len(lines), 5)], "; "))
		}
	}
}

// compilerFlags let old modules call the generic probes. Go 1.21 gives their
// code the meaning that it had: only 1.22 changed the scope of loop variables.
func (b *Build) compilerFlags(rewritten ...*load.Package) []string {
	flags := []string{"-gcflags=" + b.prefix + "/...=-lang=" + workerLanguage}
	for _, pkg := range rewritten {
		options := "-e"
		if load.Before(pkg.Meta, "go1.21") {
			options += " -lang=go1.21"
		}
		flags = append(flags, "-gcflags="+pkg.Meta.PkgPath+"="+options)
	}
	return flags
}

func (b *Build) writeOverlay(rewritten *rewrite.Result) (string, error) {
	files := maps.Clone(b.files)
	maps.Copy(files, rewritten.Files)
	replace := map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(files)) {
		replace[path] = filepath.Join(b.scratch, fmt.Sprintf("%d-%s", i, filepath.Base(path)))
		if err := os.WriteFile(replace[path], files[path], 0o600); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(b.scratch, "overlay.json")
	return path, os.WriteFile(path, text, 0o600)
}
