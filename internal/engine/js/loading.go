package js

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/js/worker/bundle"
	"assay/internal/engine/js/worker/host"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/lang"
	"assay/internal/engine/limits"
	"assay/internal/engine/trace"
	"assay/internal/engine/worker"
)

// A lang.Source's Way is made of these. With none, a bundle stands in for the runner if it can.
const (
	hosted lang.Way = 1 << iota
	// writable lets the runner change its copy of the project.
	writable
	// throughBarrel loads a cycle of imports from its other end.
	throughBarrel
)

func (m *module) goes(way lang.Way) bool { return m.src.Way&way != 0 }

var deniedWrite = regexp.MustCompile(`EACCES|EROFS|EPERM|SQLITE_(CANTOPEN|READONLY)|(?i:permission denied|read-?only)`)

// NextWay is that of a lang.Retrier.
func (m *module) NextWay(failure error) lang.Way {
	hostEnded := errors.Is(failure, worker.ErrHostEnded)
	switch {
	case !m.spec.Hosted:
		return hosted
	case hostEnded && !m.goes(writable) && deniedWrite.MatchString(failure.Error()):
		return m.src.Way | hosted | writable
	case !hostEnded && !m.goes(throughBarrel) && m.barrel != "":
		return m.src.Way | hosted | throughBarrel
	}
	return 0
}

// Worker returns the command that starts a worker.
func (m *module) Worker() worker.Spec { return m.spec }

// prepareWorker rewrites the files, and puts all that a worker needs in scratch space.
func (m *module) prepareWorker() error {
	graph, err := host.Imports(m.ctx, m.src, m.src.TestPath)
	if err != nil {
		return err
	}
	m.barrel = graph.Barrel
	texts := map[string]string{m.src.Path: m.Table.Own(m.File) + rewrite.Watch(m.File, m.NameOf(m.File))}
	if m.isSpoiled(m.File, texts[m.src.Path]) {
		return unreadable(m.File)
	}
	config := m.config()
	for _, file := range m.Rewritten()[1:] {
		text := m.Table.Foreign(file) + rewrite.Watch(file, m.NameOf(file))
		// Rewriting other files only helps, and must not keep this one from loading.
		if !m.isSpoiled(file, text) {
			texts[file.Path] = text
		}
	}
	config.Probes, config.Irreplaceable = len(m.Table.Probes), m.Irreplaceable()
	if err := config.AddFiles(m.src); err != nil {
		return err
	}
	hosting := m.adapter.Hosting()
	// A bundle would hide a cycle's faults, as it has no uninitialised variables.
	if hosting.IsPlain && !m.needs.Runner && !m.goes(hosted) && m.barrel == "" && !host.SetsUp(m.src) {
		err = m.prepareBundle(config, texts)
		if err == nil || m.ctx.Err() != nil {
			return err
		}
		trace.Printf("%s is no plain code: %v", m.src.Path, err)
	}
	request := host.Request{Source: m.src, Hosting: hosting, Config: config, Texts: texts, Graph: graph, Writable: m.goes(writable), Needs: m.needs}
	if m.goes(throughBarrel) {
		request.First, m.printer.First = m.barrel, m.barrel
	}
	m.spec, err = host.Prepare(m.ctx, request)
	return err
}

func (m *module) isSpoiled(file *source.File, rewritten string) bool {
	return bundle.CheckSyntax(file.Path, rewritten) != nil && bundle.CheckSyntax(file.Path, file.Text) == nil
}

// config lists the lines of the probes so far. Before any foreign file is rewritten, those are the file's own.
func (m *module) config() runtime.Config {
	config := runtime.Config{
		File: m.File.Path, Root: m.src.Project.Root, Workspace: m.src.Project.Workspace,
		Origin: runtime.Origin{File: m.File.Path, CommonJS: m.File.IsCommonJS()}, OwnName: m.NameOf(m.File), ReloadsAll: m.ReloadsAll,
		Scratch: m.src.Scratch, Catalog: m.CatalogFile,
		Lines: []int{}, Mutants: len(m.Table.Mutants), Strict: m.adapter.Traits().Strict,
		Hidden: typing.Hidden(append([]*source.File{m.File}, m.Foreign...)...),
		Limits: limits.JavaScriptValues, Views: libraries.Views, Sentinels: m.Sentinels(), AnswersRequests: m.AnswersRequests(),
	}
	config.Classes = m.classFiles()
	for _, probe := range m.Table.Probes {
		config.Lines = append(config.Lines, probe.Line)
	}
	return config
}

// classFiles lists the files from which the source takes a class. If it takes only the type, nothing has loaded them.
func (m *module) classFiles() []runtime.Origin {
	files := []runtime.Origin{}
	for _, name := range slices.Sorted(maps.Keys(m.File.Imports)) {
		decl := m.Program.Lookup(m.File, name, source.Values)
		if !syntax.IsClass(decl.Node) || !slices.Contains(m.Foreign, decl.File) {
			continue
		}
		files = append(files, runtime.Origin{File: decl.File.Path, CommonJS: decl.File.IsCommonJS()})
	}
	return files
}

func (m *module) prepareBundle(config runtime.Config, texts map[string]string) error {
	traits, p := m.adapter.Traits(), m.src.Project
	isBun := strings.HasPrefix(cmp.Or(traits.Runtime, filepath.Base(p.Runtime)), "bun")
	options := bundle.Options{
		Modules: []*source.File{m.File}, Root: p.Root, Resolve: m.Calls.Resolve, Bun: isBun,
		Read: func(path string) ([]byte, error) {
			if text, ok := texts[path]; ok {
				return []byte(text), nil
			}
			if err := host.CheckImportable(m.src, path); err != nil {
				return nil, err
			}
			return m.src.Read(path)
		},
	}
	// A plan may build a class, or name an enum member, from a file that is imported only for its types.
	options.Modules = append(options.Modules, m.Foreign...)
	script, err := bundle.Build(m.ctx, options)
	if err != nil {
		return err
	}
	m.bundled = options.Modules
	config.Bundle = filepath.Join(config.Scratch, "bundle.cjs")
	config.NodeEnv = cmp.Or(p.Command(m.src.TestPath).Getenv("NODE_ENV"), traits.NodeEnv)
	flags := []string{"--max-old-space-size=512", "--no-warnings"}
	if isBun {
		flags = []string{"--no-install"}
	}
	arguments := []string{filepath.Join(config.Scratch, "worker.cjs"), filepath.Join(config.Scratch, runtime.ConfigName)}
	m.spec = worker.Spec{Argv: slices.Concat([]string{p.Runtime}, flags, arguments)}
	return config.Write(map[string]func() (string, error){"worker.cjs": runtime.Worker, "bundle.cjs": func() (string, error) { return script, nil }})
}

// checkBundled fails if plans may name a file that the bundle lacks, such as a test helper. Those are the runner's to load.
func (m *module) checkBundled() error {
	var bindings []catalog.Binding
	for _, callable := range m.Catalog.Callables {
		bindings = append(bindings, catalog.CallOf(callable).Binding)
		if entry := catalog.CallOf(callable).Entry; entry != nil {
			bindings = slices.AppendSeq(bindings, maps.Values(entry.Uses))
		}
	}
	for _, ref := range m.Catalog.Refs {
		bindings = append(bindings, ref.Binding)
	}
	for _, b := range bindings {
		isBundled := slices.ContainsFunc(m.bundled, func(file *source.File) bool { return file.Path == b.File })
		if m.bundled != nil && b.File != "" && !isBundled {
			return fmt.Errorf("the bundle lacks %s", b.File)
		}
	}
	return nil
}
