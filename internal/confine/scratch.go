package confine

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"assay/internal/proc"
)

// What one program may add to scratch space. A test runner's caches and a Go
// test binary take a small part of either.
const (
	maxScratchBytes   = 512 << 20
	maxScratchEntries = 20_000
)

// A walk of a large project's copy is slow, so the pause after it is this many times as long.
const pausePerWalk = 40

// footprint is the space that some files take.
type footprint struct{ entries, bytes int64 }

func footprintOf(paths []string) (total footprint) {
	for _, path := range paths {
		// The program removes files meanwhile, so errors are expected.
		_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, _ error) error {
			if entry == nil {
				return nil
			}
			total.entries++
			if info, err := entry.Info(); err == nil {
				total.bytes += allocated(info)
			}
			return nil
		})
	}
	return total
}

// boundScratch ends the group when the paths have grown too far beyond before.
func boundScratch(process *proc.Process, paths []string, before footprint) {
	const longestPause = time.Second
	// Most workers wait most of the time. One call can still reserve much space in no measurable time.
	const longestIdlePause = 5 * time.Second
	walked, worked := time.Now(), int64(0)
	for pause := sampleEvery; ; {
		select {
		case <-process.Done():
			return
		case <-time.After(pause):
		}
		work, isKnown := workOf(process.Group())
		if isKnown && work == worked && time.Since(walked) < longestIdlePause {
			continue
		}
		walked, worked = time.Now(), work
		now := footprintOf(paths)
		pause = max(sampleEvery, min(longestPause, pausePerWalk*time.Since(walked)))
		switch {
		case now.bytes+namelessBytes(process.Group())-before.bytes > maxScratchBytes:
			process.Stop(fmt.Errorf("%w: it wrote more than %d MiB", ErrScratch, maxScratchBytes>>20))
		case now.entries-before.entries > maxScratchEntries:
			process.Stop(fmt.Errorf("%w: it made more than %d files", ErrScratch, maxScratchEntries))
		}
	}
}
