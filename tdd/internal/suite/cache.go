package suite

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"assay/internal/cachedir"
	"assay/tdd/internal/change"
)

// The cache only saves time, so every failure to use it is passed over.

func (r *Runner) cacheEntry(p *change.Project, withCoverage bool) string {
	dir, err := cachedir.Folder("suites")
	if err != nil {
		return ""
	}
	const format = 1
	key := fmt.Appendln(nil, format, r.set.Base, p.Root, p.Framework, p.Runtime, withCoverage, r.set.Hidden)
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256(key)))
}

func recall(entry string) *Run {
	run := &Run{Cached: true}
	if text, err := os.ReadFile(entry); err != nil || json.Unmarshal(text, run) != nil {
		return nil
	}
	return run
}

func remember(entry string, run *Run) {
	kept := *run
	kept.Output, kept.CoverageFiles = "", nil
	if text, err := json.Marshal(kept); err == nil {
		_ = os.WriteFile(entry, text, 0o600) // A torn file is not JSON, and so is a miss.
	}
}
