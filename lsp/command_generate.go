package lsp

import (
	"context"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/generator"
	"assay/internal/diagnostics"
)

var _ = declare(command{
	name:      codeactions.GenerateTests,
	title:     "Generating tests",
	arguments: "`uri`, optional `symbol`",
	doc:       "Writes tests for one declaration or the whole file, and shows them. Returns what `assay gen --json` prints.",
	needsFile: true,
	edits:     true,
	run: func(ctx context.Context, c *call) (any, error) {
		return c.generate(ctx, c.request(generator.Target{Path: c.path, Symbol: c.Symbol}))
	},
})

// request fills in a generator request from the editor's state.
func (c *call) request(target generator.Target) generator.Request {
	return generator.Request{
		Dir:        c.dir,
		Targets:    []generator.Target{target},
		Accept:     true, // Whoever asks from the editor is looking at the change.
		Overlay:    c.at.unsaved(),
		Framework:  c.at.settings.framework,
		Budget:     c.at.settings.budget,
		Unconfined: c.at.settings.unconfined,
		Progress:   func(p generator.Progress) { c.report(p.Message, p.Fraction) },
	}
}

// generate runs a request, applies and shows the tests, and says how it went.
func (c *call) generate(ctx context.Context, request generator.Request) (*generator.Result, error) {
	outcome, err := codeactions.Generate(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := c.apply(ctx, "Generate tests", outcome.Edits); err != nil {
		return nil, err
	}
	c.markFindings(ctx, request, outcome)
	if len(outcome.Edits) > 0 {
		c.show(ctx, outcome.Edits[0])
	}
	kind := protocol.MessageTypeInfo
	if outcome.Incomplete {
		kind = protocol.MessageTypeWarning
	}
	c.say(kind, outcome.Message)
	for _, advice := range outcome.Result.Summary.Recommendations {
		c.log("%s", advice)
	}
	return outcome.Result, nil
}

// markFindings replaces the suspected-bug marks of the functions that were searched.
func (c *call) markFindings(ctx context.Context, request generator.Request, outcome *codeactions.Outcome) {
	var marks []diagnostics.Mark
	for _, f := range outcome.Result.Findings {
		marks = append(marks, diagnostics.Mark{Path: filepath.Join(request.Dir, f.File), Line: f.Line, Symbol: f.Symbol, Message: f.Call + ": " + f.Message})
	}
	c.workspace.SetMarks(ctx, diagnostics.SuspectedBug, marks, func(old diagnostics.Mark) bool {
		return slices.ContainsFunc(outcome.Result.Targets, func(t generator.TargetResult) bool {
			return t.Symbol == old.Symbol && filepath.Join(request.Dir, t.File) == old.Path
		})
	})
}
