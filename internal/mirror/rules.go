package mirror

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"assay/internal/disk"
	"assay/internal/proc"
)

const (
	largestFile = 4 << 20
	// go:embed refuses links, so a Go module has larger files copied.
	largestGoFile = 128 << 20
	// An ignored or vendored folder past either bound is linked.
	bulkyEntries = 2000
	bulkyBytes   = 32 << 20
)

// leftOut names version control and the caches that tools rebuild unasked.
var leftOut = map[string]bool{
	".git": true, ".hg": true, ".svn": true, ".jj": true,
	"__pycache__": true, ".pytest_cache": true, ".mypy_cache": true, ".ruff_cache": true,
	".cache": true, ".vite": true, ".vite-temp": true, ".turbo": true, ".parcel-cache": true, ".nyc_output": true,
}

// holdsPackages recognises a Python or conda environment, and Go's vendor.
func holdsPackages(dir string) bool {
	if filepath.Base(dir) == "vendor" && disk.Exists(filepath.Join(dir, "modules.txt")) {
		return true
	}
	return disk.Exists(filepath.Join(dir, "pyvenv.cfg")) || disk.Exists(filepath.Join(dir, "conda-meta"))
}

// rules decide what is linked instead of copied.
type rules struct {
	ignored     map[string]bool // the outermost folders that git ignores
	largestFile int64
}

func newRules(ctx context.Context, root string) rules {
	r := rules{ignored: map[string]bool{}, largestFile: largestFile}
	if disk.Exists(filepath.Join(root, "go.mod")) || disk.Exists(filepath.Join(root, "go.work")) {
		r.largestFile = largestGoFile
	}
	// Without git or a repository nothing counts as ignored, and the copy is only slower.
	var out strings.Builder
	_, _ = proc.Run(ctx, proc.Cmd{Dir: root, Stdout: &out, Argv: []string{
		"git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory",
	}})
	for name := range strings.SplitSeq(out.String(), "\x00") {
		if strings.HasSuffix(name, "/") {
			r.ignored[filepath.Join(root, name)] = true
		}
	}
	return r
}

func (r rules) linksFolder(dir string) bool {
	isBuildCache := disk.Exists(filepath.Join(dir, "CACHEDIR.TAG"))
	if isBuildCache || holdsPackages(dir) {
		return true
	}
	return (r.ignored[dir] || filepath.Base(dir) == "vendor") && r.bulky(dir)
}

// bulky stops counting at the bound, so its cost does not grow with the folder.
func (r rules) bulky(dir string) bool {
	var entries, bytes int64
	over := func() bool { return entries > bulkyEntries || bytes > bulkyBytes }
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && entry.Name() == nodeModules {
			return fs.SkipDir
		}
		entries++
		if info, err := entry.Info(); err == nil && info.Size() <= r.largestFile {
			bytes += info.Size()
		}
		if over() {
			return fs.SkipAll
		}
		return nil
	})
	return over()
}
