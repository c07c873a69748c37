package change

import (
	"context"
	"errors"
	"io/fs"

	"assay/internal/git"
	"assay/internal/workspace/manifest"
)

// Staged returns the repository with an index in place of its working tree, and the view that shows the files so.
// Installs and caches stay in view, though git does not ignore them.
func Staged(ctx context.Context, repo *git.Repo, index, store string) (*git.Repo, manifest.View, error) {
	staged, unstaged, err := repo.Staged(ctx, index, store)
	if err != nil {
		return nil, nil, err
	}
	view := manifest.View{}
	for _, c := range unstaged {
		if c.Path != c.OldPath && c.Path != "" && !isLitter(repo.Root, c.Path) {
			view[c.Path] = nil
		}
	}
	for _, c := range unstaged {
		if c.OldPath == "" {
			continue
		}
		text, err := staged.ReadStaged(ctx, c.OldPath)
		if err == nil {
			view[c.OldPath] = append([]byte{}, text...)
		} else if !errors.Is(err, fs.ErrNotExist) { // A submodule has no text.
			return nil, nil, err
		}
	}
	return staged, view, nil
}
