package mirror

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"assay/internal/disk"
)

// GoWork copies the go.work at path, which may be "", and returns the environment
// that makes the go command use the copy. A build in the folder would otherwise
// add whatever checksums it misses to the user's go.work.sum.
func GoWork(path, scratch string) (env []string, err error) {
	dir := filepath.Dir(path)
	text, missing := os.ReadFile(path)
	work, malformed := modfile.ParseWork(path, text, nil)
	if missing != nil || malformed != nil || os.Getenv("GOWORK") != "" || disk.IsFolder(filepath.Join(dir, "vendor")) {
		return nil, nil //nolint:nilerr // The go command reports a bad file, and a vendored workspace needs no checksums.
	}
	absolute := func(local string) string {
		if filepath.IsAbs(local) {
			return local
		}
		return filepath.Join(dir, local)
	}
	uses := make([]*modfile.Use, len(work.Use))
	for i, use := range work.Use {
		uses[i] = &modfile.Use{Path: absolute(use.Path)}
	}
	work.SetUse(uses)
	for _, replace := range work.Replace {
		if replace.New.Version == "" {
			if err := work.AddReplace(replace.Old.Path, replace.Old.Version, absolute(replace.New.Path), ""); err != nil {
				return nil, err
			}
		}
	}
	work.Cleanup()
	copied := filepath.Join(scratch, "go.work")
	sums, _ := os.ReadFile(path + ".sum") // A missing file is an empty one.
	return []string{"GOWORK=" + copied}, errors.Join(os.WriteFile(copied, modfile.Format(work.Syntax), 0o600), os.WriteFile(copied+".sum", sums, 0o600))
}
