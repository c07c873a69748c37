//go:build unix && !linux

package confine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"assay/internal/proc"
)

const sampleEvery = 250 * time.Millisecond

func measure(group int) (used usage) {
	var out strings.Builder
	_, _ = proc.Run(context.Background(), proc.Cmd{Argv: []string{"/bin/ps", "-ax", "-o", "pgid=", "-o", "rss="}, Stdout: &out})
	for line := range strings.Lines(out.String()) {
		var pgid int
		var kib int64
		if _, err := fmt.Sscan(line, &pgid, &kib); err == nil && pgid == group {
			used.processes++
			used.bytes += kib << 10
		}
	}
	return used
}

// namelessBytes cannot see the files that another process holds open here.
func namelessBytes(int) int64 { return 0 }

func workOf(int) (ticks int64, isKnown bool) { return 0, false }
