package mirror

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Stamp sums up the names, sizes and times of the files that New would copy
// from root, apart from one. Of a folder that New would link, only its own time counts.
func Stamp(ctx context.Context, root, except string) (string, error) {
	sum := sha256.New()
	err := eachEntry(ctx, root, func(path string, info fs.FileInfo) {
		if path != except {
			stamp(sum, path, info)
		}
	})
	return string(sum.Sum(nil)), err
}

// Digest sums up a question and the contents of the files that New would copy from
// root, with an overlay. What New would link counts as in Stamp. It suits a file's name.
func Digest(ctx context.Context, root string, overlay map[string][]byte, question string) (string, error) {
	sum := sha256.New()
	_, _ = io.WriteString(sum, question)
	err := eachEntry(ctx, root, func(path string, info fs.FileInfo) {
		if !info.Mode().IsRegular() || info.Size() > largestFile {
			stamp(sum, path, info)
			return
		}
		text, _ := os.ReadFile(path) // The copy lacks one that cannot be read.
		_, _ = fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(text))
	})
	for _, path := range slices.Sorted(maps.Keys(overlay)) {
		_, _ = fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(overlay[path]))
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

func stamp(sum io.Writer, path string, info fs.FileInfo) {
	_, _ = fmt.Fprintf(sum, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
}

// eachEntry visits the files that New would copy, and the folders that it would link.
func eachEntry(ctx context.Context, root string, visit func(path string, info fs.FileInfo)) error {
	rules := newRules(ctx, root)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return context.Cause(ctx)
		}
		isLeftOut := leftOut[entry.Name()]
		if entry.IsDir() && !isLeftOut && entry.Name() != nodeModules && !rules.linksFolder(path) {
			return nil
		}
		if info, err := entry.Info(); err == nil && !isLeftOut {
			visit(path, info)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}
