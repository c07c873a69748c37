// Package golang is the Go side of the generator. Open type-checks a file's
// package, rewrites it, and builds it into a worker through an overlay, so that
// nothing in the user's tree changes.
package golang

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/golang/adapters"
	printer "assay/internal/engine/golang/print"
	"assay/internal/engine/golang/rewrite"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/types/reader"
	goworker "assay/internal/engine/golang/worker"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/engine/worker"
	"assay/internal/fault"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

type module struct {
	*printer.Printer
	*reader.Reader
	unit *plan.Unit
	spec worker.Spec

	built built
}

// Open is a lang.Open for Go.
func Open(ctx context.Context, src lang.Source) (lang.Module, error) {
	tools, err := goworker.FindToolchain(src.Project.Runtime)
	if err != nil {
		return nil, err
	}
	workspace, err := mirror.GoWork(src.Project.GoWork, src.Scratch)
	if err != nil {
		return nil, err
	}
	tools.Env = slices.Concat(tools.Env, workspace, src.Project.Env(), []string{"GOFLAGS=" + src.Project.GoFlags(src.Path)})
	config := load.Config{Env: tools.Env, Overlay: src.Overlay, GoWork: src.Project.GoWork, Withholds: src.Withholds}
	program, err := load.Load(ctx, src.Path, config)
	if err != nil {
		return nil, err
	}
	tests := program.Tests(src.TestPath)
	var supported lang.Module
	panicked := fault.Try(func() {
		var wider *load.Program
		wider, err = withSupport(ctx, src, program, config, tests)
		if wider != nil {
			supported, err = build(ctx, src, tools, wider, tests)
		}
	})
	if supported != nil {
		return supported, nil
	}
	// A test file that does not compile must not cost the source its tests.
	if err := errors.Join(panicked, err); err != nil {
		trace.Printf("%s: going on without the project's test helpers: %v", src.Path, err)
	}
	return build(ctx, src, tools, program, tests)
}

func build(ctx context.Context, src lang.Source, tools goworker.Toolchain, program *load.Program, tests load.Tests) (lang.Module, error) {
	analysis := effects.New(program)
	others := slices.DeleteFunc(slices.Clone(tests.Files), func(f *load.File) bool { return f.Path == src.TestPath })
	described := model.New(program, analysis, model.Options{External: tests.External, Integration: src.Integration, Tests: others})
	if described.Faults != nil {
		trace.Printf("%s: %v", src.Path, described.Faults)
	}
	refuseUncheckedRaces(ctx, tools, described)
	b, err := goworker.NewBuild(tools, program, analysis, src.Scratch)
	if err != nil {
		return nil, err
	}
	binary, rewritten, err := b.Worker(ctx, described)
	if err != nil {
		return nil, err
	}
	m := &module{Printer: printer.New(described, tests), Reader: reader.New(described), unit: unitOf(described, rewritten)}
	m.built = built{src, tools, b, tests.Files}
	// Examples only give the search a start, so it can do without them.
	if err := fault.Try(func() { m.unit.Examples = m.Examples(tests.Files, src.TestPath) }); err != nil {
		trace.Printf("%s: %v", src.Path, err)
	}
	shadow := filepath.Join(src.Scratch, "shadow")
	dir, err := goworker.MakeShadow(shadow, src.Project.Workspace, filepath.Dir(src.Path), src.Overlay)
	if err != nil {
		return nil, err
	}
	// The list may be longer than a variable can hold.
	withheld := filepath.Join(src.Scratch, "withheld")
	if err := os.WriteFile(withheld, []byte(strings.Join(src.Withheld, "\n")), 0o600); err != nil {
		return nil, err
	}
	m.spec = worker.Spec{Argv: []string{binary}, Env: []string{
		"ASSAY_PACKAGE_DIR=" + dir, "ASSAY_PROJECT_DIR=" + src.Project.Workspace, "ASSAY_SHADOW_DIR=" + project.RealPath(shadow),
		"ASSAY_UNSET=" + strings.Join(described.Unset, " "), "GOMAXPROCS=1",
		"ASSAY_WITHHELD=" + withheld,
		// A library may load before the worker has cleared its environment.
		"PATH=",
	}}
	return m, nil
}

// refuseUncheckedRaces withdraws what starts goroutines, if its tests could not be run under the race detector.
func refuseUncheckedRaces(ctx context.Context, tools goworker.Toolchain, m *model.Model) {
	concurrent := slices.DeleteFunc(slices.Collect(maps.Keys(m.Callables)), func(id string) bool { return !m.IsConcurrent(id) })
	if len(concurrent) == 0 || tools.HasRaceDetector(ctx, filepath.Dir(m.Program.File.Path)) {
		return
	}
	for _, id := range concurrent {
		m.Refuse(id, "it may start goroutines, and assay cannot check its tests for races without a C compiler; install gcc or clang")
	}
}

func unitOf(m *model.Model, rewritten *rewrite.Result) *plan.Unit {
	unit := &plan.Unit{
		Targets: m.Targets, Callables: m.Callables, Dependency: m.Dependencies(), AnyTypes: m.AnyTypes(),
		Scopes: slices.Clone(rewritten.Scopes), Probes: rewritten.Probes, Mutants: rewritten.Mutants,
		PathType: &plan.Type{Kind: plan.Path, Name: "string"}, Routines: m.Routines(rewritten.At, rewritten.Tried),
		ScriptNames: adapters.ScriptNames(),
	}
	for function, scope := range rewritten.ScopeOf {
		unit.Scopes[scope].Constants = m.ConstantsIn(function)
	}
	for _, target := range unit.Targets {
		target.Scope = rewritten.ScopeOf[m.Functions[target]]
		if literal := m.Literals[target]; literal != nil {
			target.Scope = rewritten.HandlerScopes[literal]
		}
	}
	return unit
}

func (m *module) Worker() worker.Spec { return m.spec }

// Describe needs no report: the type checker has said all that there is.
func (m *module) Describe(json.RawMessage) (*plan.Unit, error) { return m.unit, nil }

func (m *module) Words() lang.Words { return lang.Words{Throws: "panics with"} }

// Format has nothing to do, as Print formats what it adds.
func (m *module) Format(_ context.Context, file lang.TestFile) (string, error) { return file.Text, nil }
