package lsp

import (
	"context"

	"assay/codeactions"
	"assay/generator"
)

var _ = declare(command{
	name:      codeactions.AddRegressionTest,
	title:     "Adding a regression test",
	arguments: "`uri`, optional `symbol` and `base`, optional `call` with `expect` or `raises`",
	doc: "Pins a result that differs from the base's, or the contract of an unchanged function. " +
		"With `call`, writes that one test, though it may fail today.",
	needsFile: true,
	edits:     true,
	run: func(ctx context.Context, c *call) (any, error) {
		var given struct{ Base, Call, Expect, Raises string }
		if err := c.decode(&given); err != nil {
			return nil, err
		}
		request := c.request(generator.Target{Path: c.path, Symbol: c.Symbol})
		request.Kinds = []string{generator.Regression}
		request.Base, request.Call, request.Expect, request.Raises = given.Base, given.Call, given.Expect, given.Raises
		return c.generate(ctx, request)
	},
})
