package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// WithStore returns a Repo that also sees the objects in the folder store, and
// keeps its snapshots there. The folder is made if need be.
func (r *Repo) WithStore(ctx context.Context, store string) (*Repo, error) {
	if err := r.lendObjects(ctx, store); err != nil {
		return nil, err
	}
	return r.with("GIT_OBJECT_DIRECTORY=" + store), nil
}

// with returns a Repo that runs git with one more variable.
func (r *Repo) with(setting string) *Repo {
	other := *r
	other.env = append(slices.Clone(r.env), setting)
	return &other
}

func (r *Repo) path(ctx context.Context, name string) (string, error) {
	path, err := r.line(ctx, "rev-parse", "--git-path", name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Root, path)
	}
	return path, err
}

func (r *Repo) lendObjects(ctx context.Context, to string) error {
	objects, err := r.path(ctx, "objects")
	if err == nil {
		err = os.MkdirAll(filepath.Join(to, "info"), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, "info", "alternates"), []byte(objects+"\n"), 0o600)
}

// Snapshot records the files on disk, untracked ones included, as a tree in the
// folder store. A Repo from WithStore can use it as a base.
func (r *Repo) Snapshot(ctx context.Context, store string) (Revision, error) {
	stored, err := r.WithStore(ctx, store)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "assay-git-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	private, err := r.withPrivateIndex(ctx, scratch)
	if err != nil {
		return "", err
	}
	private.env = append(stored.env, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	if _, err := private.run(ctx, nil, "add", "--all", "--ignore-errors", "."); err != nil && !exitedWith(err, 1) {
		return "", err
	}
	tree, err := private.line(ctx, "write-tree")
	return Revision(tree), err
}

// Diff returns a patch from base to the files on disk, untracked ones included.
func (r *Repo) Diff(ctx context.Context, base Revision) (string, error) {
	private, done, err := r.forComparing(ctx)
	if err != nil {
		return "", err
	}
	defer done()
	globbing := private.with("GIT_LITERAL_PATHSPECS=0")
	patch, err := globbing.run(ctx, nil, append(r.comparison(base, "-p"), "--", ".", ":(glob,exclude)**/node_modules/**", ":(glob,exclude)**/__pycache__/**")...)
	return string(patch), err
}

// IgnoredEntries lists the outermost ignored files and folders, relative to the
// root. A folder's name ends in a slash.
func (r *Repo) IgnoredEntries(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitNames(out), err
}
