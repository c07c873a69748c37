// Package python is the Python side of the generator. It joins the folders below it,
// whose Python files rewrite, inspect and run a module inside the project's own test runner.
package python

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"assay/internal/engine/lang"
	printer "assay/internal/engine/python/print"
	"assay/internal/engine/python/types"
	pyworker "assay/internal/engine/python/worker"
	"assay/internal/engine/worker"
)

//go:embed __init__.py types/*.py rewrite/*.py doors/*.py worker/*.py worker/observe/*.py adapters/*.py adapters/*/*.py adapters/libraries/*.json
var workerFiles embed.FS

type module struct {
	*printer.Module
	spec worker.Spec
}

// Open prepares a Python file. Its syntax errors are found by the worker, as
// only the project's interpreter knows what its version accepts.
func Open(ctx context.Context, src lang.Source) (lang.Module, error) {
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
	m := &types.Module{Src: src, Name: name, Text: string(text), Roots: append([]string{root}, src.Project.ImportRoots...)}
	spec, err := pyworker.Unpack(ctx, m, workerFiles)
	if err != nil {
		return nil, fmt.Errorf("prepare the Python worker: %w", err)
	}
	return &module{&printer.Module{Module: m, Style: src.Overlay.PythonStyle(src.Project.Root, src.Project.Workspace)}, spec}, nil
}

func (m *module) Worker() worker.Spec { return m.spec }

func (m *module) Words() lang.Words { return lang.Words{Throws: "raises", InName: printer.Snake} }
