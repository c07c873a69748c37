package types

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/plan"
	"assay/internal/workspace/resolve"
)

func TestAFaultInDescribingCostsOneFunction(t *testing.T) {
	read := func(string) ([]byte, error) {
		return []byte("export const f = () => 1;\nexport const g = () => 2;\n"), nil
	}
	imports := resolve.New().JavaScript
	program := source.NewProgram(t.Context(), read, imports)
	file, err := program.Load(filepath.Join(t.TempDir(), "own.js"))
	if err != nil {
		t.Fatal(err)
	}
	m := Read(t.Context(), program, file, imports)
	m.Table.Own(file)
	// No worker reports a probe that lies in no function.
	m.Table.Probes = append(m.Table.Probes, plan.Probe{Scope: len(m.Table.Functions)})
	targets := m.targets([]runtime.Exported{
		{Path: []string{"f"}, Form: "function", Entry: len(m.Table.Probes) - 1},
		{Path: []string{"g"}, Form: "function", Entry: m.Table.Functions[1].Entry},
	})
	if len(targets) != 2 || !strings.Contains(m.obstacle(targets[0]), "internal error") || m.obstacle(targets[1]) != "" {
		t.Errorf("got %+v, want a fault for f alone", targets)
	}
}
