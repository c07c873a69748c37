package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"assay/internal/disk"
)

// HookIndex returns the index of the commit under way, if git has started this process as its hook, and otherwise "".
// It must be called before ForgetHook.
func HookIndex() string { return os.Getenv("GIT_INDEX_FILE") }

// Staged returns a Repo whose Changes and Diff are those of an index, which by default is the usual one. It keeps its objects
// in the folder store. The changes that it returns too lead from that index to the files on disk.
func (r *Repo) Staged(ctx context.Context, index, store string) (*Repo, []Change, error) {
	stored, err := r.WithStore(ctx, store)
	if err != nil {
		return nil, nil, err
	}
	index = cmp.Or(index, filepath.Join(r.Dir, "index"))
	if !filepath.IsAbs(index) {
		index = filepath.Join(r.Root, index)
	}
	// Writing a tree also writes the index.
	copied := filepath.Join(store, "index")
	if err := copyIndex(index, copied); err != nil {
		return nil, nil, err
	}
	tree, err := stored.with("GIT_INDEX_FILE="+copied).line(ctx, "write-tree")
	if err != nil {
		return nil, nil, fmt.Errorf("the index cannot be judged, as with a conflict in it: %w", err)
	}
	unstaged, err := stored.Changes(ctx, Revision(tree))
	stored.staged = Revision(tree)
	return stored, unstaged, err
}

// ReadStaged is Read for the index of a Repo from Staged.
func (r *Repo) ReadStaged(ctx context.Context, path string) ([]byte, error) {
	return r.Read(ctx, r.staged, path)
}

// IsMerging reports whether the next commit concludes a merge.
func (r *Repo) IsMerging() bool { return disk.Exists(filepath.Join(r.Dir, "MERGE_HEAD")) }
