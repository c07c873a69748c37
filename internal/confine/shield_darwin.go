package confine

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/proc"
)

func canLayer() bool { return false }

func launchShielded(ctx context.Context, s Shield, c proc.Cmd) (*proc.Process, error) {
	if !probe().Available {
		return proc.Start(ctx, c)
	}
	args, rules := []string{sandboxExec}, "(version 1)\n(allow default)\n"
	for i, path := range s.Paths {
		args = append(args, "-D", fmt.Sprintf("S%d=%s", i, path))
		rules += fmt.Sprintf("(deny file-write* (subpath (param \"S%d\")))\n", i)
	}
	c.Argv = slices.Concat(args, []string{"-p", rules, "--"}, c.Argv)
	return proc.Start(ctx, c)
}
