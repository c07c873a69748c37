package confine

import (
	"fmt"
	"time"

	"assay/internal/proc"
)

const (
	defaultMemory = 4 << 30
	maxProcesses  = 256
)

// usage is what a process group holds at one moment.
type usage struct {
	processes int
	bytes     int64
}

// enforceLimits ends the group when it outgrows its limits. It samples memory
// in use, because V8, Bun and Go reserve far more address space than they
// touch, and so cannot start under a useful RLIMIT_AS.
func enforceLimits(process *proc.Process, memory int64) {
	if memory <= 0 {
		memory = defaultMemory
	}
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	for {
		select {
		case <-process.Done():
			return
		case <-ticker.C:
		}
		switch used := measure(process.Group()); {
		case used.processes > maxProcesses:
			process.Stop(fmt.Errorf("%w: it ran more than %d at once", ErrProcesses, maxProcesses))
		case used.bytes > memory:
			process.Stop(fmt.Errorf("%w: it used more than %d MiB", ErrMemory, memory>>20))
		}
	}
}
