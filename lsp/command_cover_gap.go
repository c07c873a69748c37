package lsp

import (
	"context"
	"errors"
	"path/filepath"

	"assay/codeactions"
	"assay/generator"
)

var _ = declare(command{
	name:      codeactions.CoverGap,
	title:     "Covering the gap",
	arguments: "`uri`, `line`",
	doc:       "Writes one test that runs the line, and shows it. Returns what `assay gen --json` prints.",
	needsFile: true,
	edits:     true,
	run: func(ctx context.Context, c *call) (any, error) {
		if c.Line < 1 {
			return nil, errors.New("assay.coverGap needs the line to cover, counting from 1")
		}
		result, err := c.generate(ctx, c.request(generator.Target{Path: c.path, Line: c.Line}))
		if err == nil && result.Summary.TestsGenerated > 0 {
			tests := map[string][]byte{}
			for _, test := range result.Tests {
				tests[filepath.Join(c.dir, test.Path)] = []byte(test.Content)
			}
			c.workspace.CloseGap(ctx, c.path, c.Line, tests)
		}
		return result, err
	},
})
