//go:build unix && !darwin && !(linux && (amd64 || arm64))

package confine

import (
	"context"
	"runtime"

	"assay/internal/proc"
)

func probe() Support {
	return unavailable("assay cannot confine programs on "+runtime.GOOS+"/"+runtime.GOARCH, "run it on Linux (amd64 or arm64) or macOS")
}

func launch(ctx context.Context, _ Policy, c proc.Cmd) (*proc.Process, error) {
	process, _, err := bounce(ctx, orders{}, c)
	return process, err
}

func restrict(orders) error { return nil }
