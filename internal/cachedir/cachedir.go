// Package cachedir says where assay keeps what it remembers between runs.
package cachedir

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Variable names the environment variable that moves the cache.
const Variable = "ASSAY_CACHE"

const keptFor = 30 * 24 * time.Hour

// Folder returns one folder of the cache, after removing its entries that have
// not changed for a month.
func Folder(name string) (string, error) {
	top, err := filepath.Abs(os.Getenv(Variable))
	if os.Getenv(Variable) == "" {
		top, err = os.UserCacheDir()
	}
	dir := filepath.Join(top, "assay", name)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make a cache folder: %w; set %s to a writable folder", err, Variable)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return dir, nil
}
