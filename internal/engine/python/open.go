// Package python is the Python side of the generator. It joins the folders below it,
// whose Python files rewrite, inspect and run a module inside the project's own interpreter.
package python

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters"
	printer "assay/internal/engine/python/print"
	"assay/internal/engine/python/types"
	pyworker "assay/internal/engine/python/worker"
	"assay/internal/engine/worker"
)

//go:embed __init__.py types/*.py rewrite/*.py worker/*.py adapters/*.py adapters/*/*.py adapters/libraries/*.json
var workerFiles embed.FS

type module struct {
	*printer.Module
	spec worker.Spec
}

// Open prepares a Python file. Its syntax errors are found by the worker, as
// only the project's interpreter knows what its version accepts.
func Open(_ context.Context, src lang.Source) (lang.Module, error) {
	text, err := src.Read(src.Path)
	if err != nil {
		return nil, err
	}
	root, name := src.Project.ModuleName(src.Path)
	for part := range strings.SplitSeq(name, ".") {
		if !types.IsIdentifier(part) {
			return nil, fmt.Errorf("no test can import it, as %q is not a valid module name; rename it with letters, digits and underscores", part)
		}
	}
	for _, library := range adapters.Libraries {
		if err := library.Check(src.Project, string(text)); err != nil {
			return nil, err
		}
	}
	m := &types.Module{Src: src, Name: name, Text: string(text), Roots: append([]string{root}, src.Project.ImportRoots...)}
	spec, err := pyworker.Unpack(m, workerFiles)
	if err != nil {
		return nil, fmt.Errorf("prepare the Python worker: %w", err)
	}
	return &module{&printer.Module{Module: m, Style: src.Overlay.PythonStyle(src.Project.Root, src.Project.Workspace)}, spec}, nil
}

// Print refuses a file whose tests would exercise another module, and pass if that is much the same.
func (m *module) Print(file lang.TestFile, planned plan.Suite) (lang.Printed, error) {
	if other := m.HiddenBy(file.Path); other != "" {
		return lang.Printed{}, fmt.Errorf("%s would get %s by importing %s; rename one of the two modules", filepath.Base(file.Path), other, m.Name)
	}
	return m.Module.Print(file, planned)
}

func (m *module) Worker() worker.Spec { return m.spec }

func (m *module) Words() lang.Words { return lang.Words{Throws: "raises", InName: printer.Snake} }
