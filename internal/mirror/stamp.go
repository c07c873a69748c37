package mirror

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
)

// Stamp sums up the names, sizes and times of the files that New would copy
// from root, apart from one. Of a folder that New would link, only its own time counts.
func Stamp(ctx context.Context, root, except string) (string, error) {
	sum, rules := sha256.New(), newRules(ctx, root)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var next error
		if entry.IsDir() {
			if next = fs.SkipDir; !leftOut[entry.Name()] && entry.Name() != nodeModules && !rules.linksFolder(path) {
				return nil
			}
		}
		if info, err := entry.Info(); err == nil && path != except && !leftOut[entry.Name()] {
			_, _ = fmt.Fprintf(sum, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
		}
		return next
	})
	return string(sum.Sum(nil)), err
}
