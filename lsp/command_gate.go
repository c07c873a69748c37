package lsp

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"

	"assay/internal/diagnostics"
	"assay/tdd"
)

var _ = declare(command{
	name:      "assay.runGate",
	title:     "Running the gate",
	arguments: "none needed; optional `uri`, `base`, `refactor`, `accept`, `strict`",
	doc:       "Judges the saved files, shows the verdict and marks each violation. Returns what `assay gate --json` prints.",
	run: func(ctx context.Context, c *call) (any, error) {
		var options struct {
			Base                     string
			Refactor, Accept, Strict bool
		}
		if err := c.decode(&options); err != nil {
			return nil, err
		}
		result, err := tdd.Gate(ctx, tdd.GateRequest{
			Workspace: c.dir, Base: options.Base, Refactor: options.Refactor, Accept: options.Accept, Strict: options.Strict,
			Progress: func(step string) { c.report(step, 0) },
		})
		if err != nil {
			return nil, err
		}
		c.showVerdict(result)
		return result, nil
	},
})

func (c *call) showVerdict(result *tdd.GateResult) {
	var marks []diagnostics.Mark
	for _, v := range result.Violations {
		if v.File != "" {
			marks = append(marks, diagnostics.Mark{Path: filepath.Join(c.dir, v.File), Line: max(1, v.Line), Message: string(v.Reason) + ": " + v.Message})
		}
	}
	c.mark(diagnostics.GateViolation, marks)
	c.log("%s", result)
	kind, message := protocol.MessageTypeWarning, result.Headline()
	if result.Done {
		kind = protocol.MessageTypeInfo
	}
	if len(c.at.unsaved()) > 0 {
		message += " Unsaved edits were not judged."
	}
	c.say(kind, message)
}
