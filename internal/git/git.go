// Package git reads a repository through the git program. It changes nothing
// there: not the working tree, the index, or the object store.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/proc"
	"assay/internal/workspace/project"
)

// ErrNoRepository is the cause when a folder is in no working tree.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is one working tree. Paths given to it and returned by it are real and
// absolute.
type Repo struct {
	// Root is the top of the working tree.
	Root string
	// Dir is this working tree's own git folder.
	Dir string

	env []string
	// staged, if set, is a tree that Changes and Diff take in place of the files on disk.
	staged Revision
}

// Revision is the id of a commit, or of the empty tree before the first commit.
type Revision string

// hookVariables describe, inside a git hook, the commit under way, and from another folder.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}

// ForgetHook keeps a test that runs git, under a pre-commit hook, away from the
// index of the commit under way. It changes the environment of this process.
func ForgetHook() {
	for _, name := range hookVariables {
		_ = os.Unsetenv(name)
	}
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not installed, or is not on PATH")
	}
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(hookVariables, name) || name == "GIT_DIFF_OPTS"
	})
	r := &Repo{Root: dir, env: append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C")}
	top, err := r.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, fmt.Errorf("%s is %w; run 'git init' there first", dir, ErrNoRepository)
	} else if err != nil {
		return nil, err
	}
	r.Root = project.RealPath(top)
	r.Dir, err = r.line(ctx, "rev-parse", "--absolute-git-dir")
	return r, err
}

// RootOf returns the top of the working tree that holds dir, or "". It does not
// ask git, which refuses another user's checkout, as in many a CI container.
func RootOf(dir string) string {
	for dir := range disk.Upward(dir) {
		if disk.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// Base returns what "changed since ref" is measured from: the commit at which
// HEAD left ref, so that what ref has gained since is no part of the change.
// An empty ref is HEAD, and before the first commit HEAD is the empty tree, so
// that every file is new.
func (r *Repo) Base(ctx context.Context, ref string) (Revision, error) {
	if ref == "" {
		ref = "HEAD"
	}
	id, err := r.line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	if exitedWith(err, 1) {
		empty, emptyErr := r.line(ctx, "hash-object", "-t", "tree", "--stdin")
		if ref == "HEAD" || ref == empty {
			return Revision(empty), emptyErr
		}
		return "", fmt.Errorf("the base %q is no commit in %s; name a branch, tag or commit, and in a shallow clone fetch it first", ref, r.Root)
	}
	if err != nil || ref == "HEAD" {
		return Revision(id), err
	}
	forkPoint, err := r.line(ctx, "merge-base", id, "HEAD")
	if err != nil {
		// They share no history that is here, as in a shallow clone.
		return Revision(id), ctx.Err()
	}
	return Revision(forkPoint), nil
}

// CheckHistory fails if a shallow clone hides where HEAD left a base, since all that the base has gained would seem undone.
func (r *Repo) CheckHistory(ctx context.Context, base Revision) error {
	if _, err := r.line(ctx, "merge-base", string(base), "HEAD"); !exitedWith(err, 1) {
		return ctx.Err()
	}
	if shallow, err := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow != "true" {
		return err
	}
	return errors.New("this clone is too shallow to show where HEAD left the base; run 'git fetch --unshallow', or check out with fetch-depth: 0")
}

// Read returns a file as checking out the revision would write it. If it is not
// there, the error Is fs.ErrNotExist.
func (r *Repo) Read(ctx context.Context, at Revision, path string) ([]byte, error) {
	name, err := filepath.Rel(r.Root, path)
	if err != nil || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%s is outside the repository %s", path, r.Root)
	}
	name = filepath.ToSlash(name)
	listed, err := r.run(ctx, nil, "ls-tree", "-z", string(at), "--", name)
	if err != nil {
		return nil, err
	}
	if entry := strings.Fields(string(listed)); len(entry) > 2 && entry[1] == "blob" {
		return r.run(ctx, nil, "cat-file", "--filters", "--path="+name, entry[2])
	}
	return nil, fmt.Errorf("%s at %.12s: %w", name, at, fs.ErrNotExist)
}

func splitNames(out []byte) []string {
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
}

type exitError struct {
	code            int
	command, stderr string
}

func (e *exitError) Error() string { return fmt.Sprintf("git %s failed: %s", e.command, e.stderr) }

func exitedWith(err error, code int) bool {
	var exit *exitError
	return errors.As(err, &exit) && exit.code == code
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func (r *Repo) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	var out bytes.Buffer
	stderr := proc.NewTail(2000)
	argv := []string{"git", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.hooksPath=" + os.DevNull}
	code, err := proc.Run(ctx, proc.Cmd{
		Argv: append(argv, args...), Dir: r.Root, Env: r.env, Stdin: bytes.NewReader(input), Stdout: &out, Stderr: stderr,
	})
	if err == nil && code != 0 {
		err = &exitError{code, args[0], strings.TrimSpace(stderr.String())}
	}
	return out.Bytes(), err
}
