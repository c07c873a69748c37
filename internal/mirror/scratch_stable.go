package mirror

import (
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"sync"
)

// StableScratch is Scratch with the same path each time for one key, unless that
// path is taken. Build caches that are keyed by path, as Go's is, then hit.
func StableScratch(prefix, key string) (dir string, remove func(), err error) {
	dir, release, err := Scratch(prefix)
	if err != nil {
		return "", nil, err
	}
	sum := fnv.New32a()
	_, _ = sum.Write([]byte(key))
	// No process has this id, so only the hold, which a rename keeps, says that it is in use.
	stable := filepath.Join(filepath.Dir(dir), fmt.Sprintf("assay-%s-pid%d-%d", prefix, math.MaxInt32, sum.Sum32()))
	if filepath.Separator != '/' || os.Rename(dir, stable) != nil {
		return dir, release, nil
	}
	return stable, sync.OnceFunc(func() {
		// Moved first, so that the path is never free while files are still being removed.
		if os.Rename(stable, dir) != nil {
			_ = removeAll(stable)
		}
		release()
	}), nil
}
