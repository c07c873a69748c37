package confine

import (
	"context"
	"io/fs"
	"time"

	"assay/internal/proc"
)

const sampleEvery = time.Hour

func probe() Support {
	return unavailable("assay can neither confine programs nor limit their memory on Windows", "run it under WSL 2")
}

func launch(ctx context.Context, _ Policy, c proc.Cmd) (*proc.Process, error) {
	return proc.Start(ctx, c)
}

// measure sees nothing on Windows, as probe says.
func measure(int) usage { return usage{} }

func namelessBytes(int) int64 { return 0 }

func allocated(info fs.FileInfo) int64 { return info.Size() }

func workOf(int) (ticks int64, isKnown bool) { return 0, false }
