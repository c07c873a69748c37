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
	"assay/internal/engine/js/adapters/libraries"
	printer "assay/internal/engine/js/print"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/js/worker/bundle"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/engine/worker"
	"assay/internal/workspace/resolve"
)

type module struct {
	*types.Module
	ctx context.Context
	src lang.Source
	// unit is set by Describe.
	unit    *plan.Unit
	printer *printer.Printer
	traits  framework.Traits
}

// Open prepares a TypeScript or JavaScript file. It is a lang.Open.
func Open(ctx context.Context, src lang.Source) (lang.Module, error) {
	m, err := read(ctx, src)
	if err != nil {
		return nil, err
	}
	if err := m.prepareWorker(); err != nil {
		return nil, err
	}
	m.Consult(ctx, src, m.traits.Module, framework.GlobalNames)
	return m, nil
}

// read parses a file, and those that it imports.
func read(ctx context.Context, src lang.Source) (*module, error) {
	imports := resolve.Over(src.Overlay)
	resolver := func(from, specifier string) (string, bool) {
		// A component gets a stand-in, as a style sheet does, so it is no code to read.
		path, ok := imports.JavaScriptFor(src.Path, from, specifier)
		return path, ok && !syntax.IsComponent(path)
	}
	program := source.NewProgram(ctx, src.Read, resolver)
	file, err := program.Load(src.Path)
	if err != nil {
		return nil, err
	}
	if err := bundle.CheckSyntax(src.Path, file.Text); err != nil {
		return nil, err
	}
	adapter := adapters.For(src.Project, file, src.TestPath)
	m := &module{Module: types.Read(ctx, program, file, resolver), ctx: ctx, src: src, traits: adapter.Traits()}
	m.printer = &printer.Printer{Project: src.Project, Framework: adapter, Catalog: m.Catalog, Source: file, Resolver: imports}
	m.Options = types.Options{
		Root: src.Project.Root, CatalogFile: filepath.Join(src.Shared, "catalog.json"),
		CanReplace: m.printer.CanReplace, ReloadsAll: m.traits.ReloadsAll(),
	}
	if src.Integration {
		m.Table.IsReal = func(specifier string) bool { return m.Program.Imported(m.File, specifier) != nil }
	}
	return m, nil
}

// Describe joins what the worker saw exported to what the source declares.
func (m *module) Describe(report json.RawMessage) (_ *plan.Unit, err error) {
	m.unit, err = m.Module.Describe(m.ctx, report)
	return m.unit, err
}

// prepareWorker rewrites and bundles the files, and puts all that a worker needs in scratch space.
func (m *module) prepareWorker() error {
	texts := map[string]string{m.src.Path: m.Table.Own(m.File) + rewrite.Watch(m.File, m.NameOf(m.File))}
	if err := bundle.CheckSyntax(m.src.Path, texts[m.src.Path]); err != nil {
		return unreadable(m.File)
	}
	config := m.config()
	for _, file := range m.Rewritten()[1:] {
		texts[file.Path] = m.Table.Foreign(file) + rewrite.Watch(file, m.NameOf(file))
	}
	config.Probes, config.Irreplaceable = len(m.Table.Probes), m.Irreplaceable()
	if err := config.AddFiles(m.src); err != nil {
		return err
	}
	script, err := m.bundle(texts)
	if err != nil {
		return err
	}
	return m.writeScratch(config, script)
}

func (m *module) bundle(texts map[string]string) (string, error) {
	options := bundle.Options{
		Modules: []*source.File{m.File}, Root: m.src.Project.Root, Resolve: m.Calls.Resolve, Bun: m.isBun(),
		Read: func(path string) ([]byte, error) {
			if text, ok := texts[path]; ok {
				return []byte(text), nil
			}
			return bundle.ReadImported(m.src, path)
		},
	}
	// A plan may build a class, or name an enum member, from a file that is imported only for its types.
	for _, file := range m.Foreign {
		for _, declaration := range file.Values {
			if syntax.IsClass(declaration) || declaration.Is("enum_declaration") || declaration.Field("value").Field("function").Text() == "Symbol" {
				options.Modules = append(options.Modules, file)
				break
			}
		}
	}
	if script, err := bundle.Build(m.ctx, options); err == nil || len(m.Foreign) == 0 {
		return script, err
	}
	// Those files, and the rewriting of others, only help: neither may keep this one from loading.
	maps.DeleteFunc(texts, func(path, _ string) bool { return path != m.File.Path })
	options.Modules = options.Modules[:1]
	return bundle.Build(m.ctx, options)
}

func (m *module) scratch(name string) string { return filepath.Join(m.src.Scratch, name) }

// config must be called before any foreign file is rewritten.
func (m *module) config() runtime.Config {
	config := runtime.Config{
		File: m.File.Path, Root: m.src.Project.Root, Workspace: m.src.Project.Workspace,
		OwnName: m.NameOf(m.File), ReloadsAll: m.ReloadsAll,
		Bundle: m.scratch("bundle.cjs"), Catalog: m.CatalogFile,
		Lines: []int{}, Mutants: len(m.Table.Mutants), Strict: m.traits.Strict,
		Hidden:  typing.Hidden(append([]*source.File{m.File}, m.Foreign...)...),
		NodeEnv: m.nodeEnv(),
		Limits:  limits.JavaScriptValues, Views: libraries.Views,
		Sentinels: m.Sentinels(),
	}
	for _, probe := range m.Table.Probes {
		config.Lines = append(config.Lines, probe.Line)
	}
	return config
}

// nodeEnv returns what NODE_ENV will be in the printed tests.
func (m *module) nodeEnv() string {
	value := cmp.Or(m.src.Project.Command(m.src.TestPath).Getenv("NODE_ENV"), m.traits.NodeEnv)
	if value == "" && m.src.Project.HasSetUp() {
		return "test" // The worker runs no set-up file, and this is what those set.
	}
	return value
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
