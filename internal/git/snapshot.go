package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WithStore returns a Repo that also sees the objects in the folder store, and
// keeps its snapshots there. The folder is made if need be.
func (r *Repo) WithStore(ctx context.Context, store string) (*Repo, error) {
	if err := r.lendObjects(ctx, store); err != nil {
		return nil, err
	}
	stored := *r
	stored.env = append(slices.Clone(r.env), "GIT_OBJECT_DIRECTORY="+store)
	return &stored, nil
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
	scratch, err := os.MkdirTemp("", "assay-git-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	private, err := r.withPrivateIndex(ctx, scratch)
	if err != nil {
		return "", err
	}
	private.env = append(private.env, "GIT_LITERAL_PATHSPECS=0")
	patch, err := private.run(ctx, nil, "diff-index", "-p", "-M", "--no-ext-diff", "--no-textconv", "--no-color", string(base), "--",
		".", ":(glob,exclude)**/node_modules/**", ":(glob,exclude)**/__pycache__/**")
	return string(patch), err
}

// IgnoredEntries lists the outermost ignored files and folders, relative to the
// root. A folder's name ends in a slash.
func (r *Repo) IgnoredEntries(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitNames(out), err
}

// Imitate makes dir, a copy of the working tree, a repository with the same
// history, refs and index. Whatever is done to it leaves the original alone.
func (r *Repo) Imitate(ctx context.Context, dir string) error {
	own := filepath.Join(dir, ".git")
	refs, err := r.run(ctx, nil, "show-ref", "--head")
	if err != nil && !exitedWith(err, 1) {
		return err
	}
	head, err := os.ReadFile(filepath.Join(r.Dir, "HEAD"))
	if err != nil {
		return err
	}
	id, packed, _ := strings.Cut(string(refs), " HEAD\n")
	files := map[string]string{"HEAD": string(head), "packed-refs": packed}
	if len(id) == 64 {
		files["config"] = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	if path, err := r.path(ctx, "shallow"); err == nil {
		if boundary, err := os.ReadFile(path); err == nil {
			files["shallow"] = string(boundary)
		}
	}
	steps := []error{r.lendObjects(ctx, filepath.Join(own, "objects")), os.Mkdir(filepath.Join(own, "refs"), 0o700), copyIndex(filepath.Join(r.Dir, "index"), filepath.Join(own, "index"))}
	for name, text := range files {
		steps = append(steps, os.WriteFile(filepath.Join(own, name), []byte(text), 0o600))
	}
	if err := cmp.Or(steps...); err != nil {
		return fmt.Errorf("cannot make %s a repository: %w", dir, err)
	}
	return nil
}
