package js

import (
	"context"
	"path/filepath"
	"slices"

	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/host"
	"assay/internal/engine/lang"
	"assay/internal/engine/observed"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
)

// Observe is that of a lang.Observer.
func (m *module) Observe(ctx context.Context, run lang.Observing) (*plan.Observation, error) {
	table := rewrite.Table{IsReal: m.Table.IsReal, ShowsCalls: true}
	texts := map[string]string{m.src.Path: table.Own(m.File)}
	src := m.src
	src.Stage, src.Scratch = run.Stage, run.Scratch
	graph, err := host.Imports(ctx, src, run.Files...)
	if err != nil {
		return nil, err
	}
	for _, path := range graph.Files {
		// A test file may have a helper declare its tests.
		isRun := slices.Contains(run.Files, path)
		if !isRun && (!src.Project.IsTest(path) || src.Project.IsSetUp(path)) {
			continue
		}
		text, err := m.src.Read(path)
		if err != nil {
			return nil, err
		}
		if path == m.src.Path {
			continue // The tests inside the source are run, and not repeated.
		}
		file, err := source.Parse(ctx, path, string(text))
		if err != nil {
			return nil, err
		}
		if lines := linesOfTests(ctx, file, isRun); isRun || len(lines) > 0 {
			texts[path] = rewrite.Tests(file, lines)
		}
	}
	config := m.config()
	config.Scratch, config.Probes = run.Scratch, len(table.Probes)
	config.Observing = &observed.Request{Record: filepath.Join(run.Scratch, "record"), Mutants: append([]int{}, run.Mutants...), Seconds: run.Trials.Seconds()}
	if err := config.AddFiles(src); err != nil {
		return nil, err
	}
	spec, err := host.PrepareTests(host.Request{Source: src, Hosting: m.adapter.Hosting(), Config: config, Texts: texts, Graph: graph}, run.Files)
	if err != nil {
		return nil, err
	}
	// Tests that fail have still run.
	code, _, err := run.Run(ctx, spec, 0)
	if err != nil {
		return nil, err
	}
	lines, err := observed.Read[observed.Line](config.Observing.Record)
	key := observed.Key{Probes: len(table.Probes), Callables: m.ByEntry(), IsForVerdicts: run.Trials > 0, Arguments: argumentsOf}
	return key.Sum(append(lines, observed.Line{Failed: code != 0}), run.Mutants), err
}

// linesOfTests returns those on which the tests of a file begin. A helper's lie in functions that only another file calls.
func linesOfTests(ctx context.Context, file *source.File, isRun bool) (lines []int) {
	if isRun {
		for _, test := range tested.Read(ctx, lang.TestFile{Path: file.Path, Text: file.Text}) {
			lines = append(lines, test.Line)
		}
		return lines
	}
	for n := range file.Root.All() {
		if n.Is("call_expression") && slices.Contains([]string{"test", "it"}, n.Field("function").Text()) {
			lines = append(lines, n.Line)
		}
	}
	return lines
}

// argumentsOf gives each parameter one value, as a plan does.
func argumentsOf(c *plan.Callable, given []plan.Value) (args []plan.Value) {
	if catalog.CallOf(c).TakesThis {
		// The record does not have it.
		given = append([]plan.Value{{Kind: plan.Opaque}}, given...)
	}
	for i, param := range c.Params[:min(len(c.Params), len(given))] {
		switch {
		case param.Variadic:
			args = append(args, plan.Value{Kind: plan.List, Items: given[i:]})
		case param.Optional && given[i].Kind == plan.Undefined:
			args = append(args, plan.Value{Kind: plan.Omit})
		default:
			args = append(args, given[i])
		}
	}
	return args
}
