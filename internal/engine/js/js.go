// Package js is the TypeScript and JavaScript side of the generator. It ties
// together its sub-packages:
//
//	types     what the source declares, accepts, reads and does
//	rewrite   probes and mutants
//	worker    what runs plans, and the bundle that it loads
//	print     tests, in the project's style
//	adapters  what is known of each test framework and library
package js

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters"
	"assay/internal/engine/js/adapters/framework"
	printer "assay/internal/engine/js/print"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/calls"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/js/worker/bundle"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// The most of the project's other files to rewrite for the search's sake.
const (
	maxForeignFiles = 40
	maxForeignBytes = 400 << 10
)

type module struct {
	ctx     context.Context
	src     lang.Source
	program *source.Program
	file    *source.File
	// foreign are the files that it imports, nearest first.
	foreign []*source.File
	table   rewrite.Table
	catalog *catalog.Catalog
	types   *typing.Resolver
	reader  *calls.Reader
	// unit is set by Describe.
	unit    *plan.Unit
	printer *printer.Printer
	traits  framework.Traits
	// blank is an empty test file.
	blank *source.File
}

// Open prepares a TypeScript or JavaScript file. It is a lang.Open.
func Open(ctx context.Context, src lang.Source) (lang.Module, error) {
	m, err := read(ctx, src)
	if err != nil {
		return nil, err
	}
	return m, m.prepareWorker()
}

// read parses a file, and those that it imports.
func read(ctx context.Context, src lang.Source) (*module, error) {
	imports := resolve.Over(manifest.View(src.Overlay))
	resolver := func(from, specifier string) (string, bool) {
		// A component gets a stand-in, as a style sheet does, so it is no code to read.
		path, ok := imports.JavaScriptFor(src.Path, from, specifier)
		return path, ok && !syntax.IsComponent(path)
	}
	m := &module{ctx: ctx, src: src, program: source.NewProgram(ctx, src.Read, resolver), catalog: catalog.New()}
	var err error
	if m.file, err = m.program.Load(src.Path); err != nil {
		return nil, err
	}
	if err := bundle.CheckSyntax(src.Path, m.file.Text); err != nil {
		return nil, err
	}
	if m.blank, err = source.Parse(ctx, src.Path, ""); err != nil {
		return nil, err
	}
	m.foreign = m.imports()
	m.types = typing.NewResolver(ctx, m.program, m.file, m.catalog)
	m.reader = &calls.Reader{Catalog: m.catalog, Source: m.file, Resolve: resolver}
	adapter := adapters.For(src.Project, m.file)
	m.traits = adapter.Traits()
	m.printer = &printer.Printer{Project: src.Project, Framework: adapter, Catalog: m.catalog, Source: m.file, Resolve: resolver}

	if src.Integration {
		m.table.IsReal = func(specifier string) bool { return m.program.Imported(m.file, specifier) != nil }
	}
	return m, nil
}

// prepareWorker rewrites and bundles the files, and puts all that a worker needs in scratch space.
func (m *module) prepareWorker() error {
	texts := map[string]string{m.src.Path: m.table.Own(m.file) + rewrite.Watch(m.file, m.nameOf(m.file))}
	if err := bundle.CheckSyntax(m.src.Path, texts[m.src.Path]); err != nil {
		return unreadable(m.file)
	}
	config := m.config()
	for _, file := range m.rewritten()[1:] {
		texts[file.Path] = m.table.Foreign(file) + rewrite.Watch(file, m.nameOf(file))
	}
	config.Probes, config.Irreplaceable = len(m.table.Probes), m.irreplaceable()
	if err := m.addFiles(&config); err != nil {
		return err
	}
	script, err := m.bundle(texts)
	if err != nil {
		return err
	}
	return m.writeScratch(config, script)
}

// imports lists the project files that the file imports or re-exports, breadth first.
func (m *module) imports() []*source.File {
	files, size := []*source.File{m.file}, 0
	for i := 0; i < len(files); i++ {
		specifiers := slices.Clone(files[i].Stars)
		for _, imported := range files[i].Imports {
			if !imported.TypeOnly || i == 0 {
				specifiers = append(specifiers, imported.Specifier)
			}
		}
		for _, export := range files[i].Exports {
			specifiers = append(specifiers, export.From)
		}
		slices.Sort(specifiers)
		for _, specifier := range slices.Compact(specifiers) {
			if specifier == "" || len(files) > maxForeignFiles {
				continue
			}
			file := m.program.Imported(files[i], specifier)
			if file != nil && !slices.Contains(files, file) && size+len(file.Text) <= maxForeignBytes && !strings.HasSuffix(file.Path, ".d.ts") {
				files, size = append(files, file), size+len(file.Text)
			}
		}
	}
	return files[1:]
}

func (m *module) bundle(texts map[string]string) (string, error) {
	options := bundle.Options{
		Modules: []bundle.Module{{Path: m.file.Path, ESM: m.file.ESM}}, Root: m.src.Project.Root, Resolve: m.reader.Resolve, Bun: m.isBun(),
		Read: func(path string) ([]byte, error) {
			if text, ok := texts[path]; ok {
				return []byte(text), nil
			}
			return m.readImported(path)
		},
	}
	// A plan may build a class, or name an enum member, from a file that is imported only for its types.
	for _, file := range m.foreign {
		for _, declaration := range file.Values {
			if source.IsClass(declaration) || declaration.Is("enum_declaration") || declaration.Field("value").Field("function").Text() == "Symbol" {
				options.Modules = append(options.Modules, bundle.Module{Path: file.Path, ESM: file.ESM})
				break
			}
		}
	}
	if script, err := bundle.Build(m.ctx, options); err == nil || len(m.foreign) == 0 {
		return script, err
	}
	// Those files, and the rewriting of others, only help: neither may keep this one from loading.
	maps.DeleteFunc(texts, func(path, _ string) bool { return path != m.file.Path })
	options.Modules = options.Modules[:1]
	return bundle.Build(m.ctx, options)
}

func (m *module) scratch(name string) string { return filepath.Join(m.src.Scratch, name) }

func (m *module) catalogFile() string { return filepath.Join(m.src.Shared, "catalog.json") }

// config must be called before any foreign file is rewritten.
func (m *module) config() runtime.Config {
	config := runtime.Config{
		File: m.file.Path, Root: m.src.Project.Root, Workspace: m.src.Project.Workspace,
		OwnName: m.nameOf(m.file), ReloadsAll: m.traits.ReloadsAll(),
		Bundle: m.scratch("bundle.cjs"), Catalog: m.catalogFile(),
		Lines: []int{}, Mutants: len(m.table.Mutants), Strict: m.traits.Strict,
		Hidden: typing.Hidden(append([]*source.File{m.file}, m.foreign...)...),
	}
	for _, probe := range m.table.Probes {
		config.Lines = append(config.Lines, probe.Line)
	}
	return config
}

func (m *module) writeScratch(config runtime.Config, script string) error {
	main, err := runtime.Worker()
	if err != nil {
		return err
	}
	settings, err := json.Marshal(config)
	if err != nil {
		return err
	}
	for name, text := range map[string]string{"worker.cjs": main, "bundle.cjs": script, "config.json": string(settings)} {
		if err := os.WriteFile(m.scratch(name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (m *module) isBun() bool {
	return strings.HasPrefix(cmp.Or(m.traits.Runtime, filepath.Base(m.src.Project.Runtime)), "bun")
}

// Worker returns the command that starts a worker.
func (m *module) Worker() worker.Spec {
	flags := []string{"--max-old-space-size=512", "--no-warnings"}
	if m.isBun() {
		flags = []string{"--no-install"}
	}
	argv := slices.Concat([]string{m.src.Project.Runtime}, flags, []string{m.scratch("worker.cjs"), m.scratch("config.json")})
	return worker.Spec{Argv: argv}
}
