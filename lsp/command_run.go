package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/internal/diagnostics"
)

var _ = declare(command{
	name:      codeactions.RunTests,
	title:     "Running tests",
	arguments: "`uri`, optional `symbol`",
	doc: "Runs the tests that reach a declaration or a file. In a test file, `symbol` is a test's name. " +
		"Returns `passed`, `failed`, `skipped`, `failures` and `notes`.",
	needsFile: true,
	run: func(ctx context.Context, c *call) (any, error) {
		return c.tell(c.workspace.RunTests(ctx, c.path, c.Symbol, c.runOptions()))
	},
})

var _ = declare(command{
	name:      "assay.refreshCoverage",
	title:     "Measuring coverage",
	arguments: "optional `uri`",
	doc:       "Runs the whole suite of one file's project, or of every project, with coverage. Returns the same as `assay.runTests`.",
	run: func(ctx context.Context, c *call) (any, error) {
		paths := []string{c.path}
		if c.path == "" {
			paths = []string{c.dir}
			for _, f := range c.at.folders {
				paths = append(paths, f.path)
			}
		}
		return c.tell(c.workspace.RunCoverage(ctx, paths, c.runOptions()))
	},
})

func (c *call) runOptions() diagnostics.RunOptions {
	return diagnostics.RunOptions{
		Framework: c.at.settings.framework,
		Overlay:   c.at.unsaved(),
		Progress:  func(root string) { c.report(filepath.Base(root), 0) },
	}
}

// tell says how a run went.
func (c *call) tell(result *diagnostics.RunResult, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	kind := protocol.MessageTypeInfo
	if result.Failed > 0 || result.Passed == 0 || len(result.Notes) > 0 {
		kind = protocol.MessageTypeWarning
	}
	sentences := []string{fmt.Sprintf("Tests: %d passed, %d failed, %d skipped.", result.Passed, result.Failed, result.Skipped)}
	sentences = append(sentences, result.Failures[:min(len(result.Failures), 1)]...)
	c.say(kind, strings.Join(append(sentences, result.Notes...), " "))
	return result, nil
}
