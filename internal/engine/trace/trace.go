// Package trace writes the generator's debug log, which ASSAY_DEBUG turns on.
package trace

import (
	"fmt"
	"os"
	"time"
)

var (
	enabled = os.Getenv("ASSAY_DEBUG") != ""
	start   = time.Now()
)

// Printf writes one line to standard error, after the time since the start.
func Printf(format string, args ...any) {
	if enabled {
		fmt.Fprintf(os.Stderr, "[%6.2fs] %s\n", time.Since(start).Seconds(), fmt.Sprintf(format, args...))
	}
}
