//go:build !darwin && !(linux && (amd64 || arm64))

package confine

import (
	"context"

	"assay/internal/proc"
)

func canLayer() bool { return false }

func launchShielded(ctx context.Context, _ Shield, c proc.Cmd) (*proc.Process, error) {
	return proc.Start(ctx, c)
}
