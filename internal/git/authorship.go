package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Tips lists the commits that HEAD and the refs name. All that exists now lies behind them.
func (r *Repo) Tips(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "rev-list", "--no-walk", "--all")
	return strings.Fields(string(out)), err
}

// making matches what the reflog says of a step that makes a commit, and does not just go to one.
var making = regexp.MustCompile(`^(commit|cherry-pick|revert|am)\b|\((pick|reword|edit|squash|fixup|continue)\): |: Merge made by`)

// Ground returns the latest commit under HEAD that was not made in this working tree since some tips were listed.
func (r *Repo) Ground(ctx context.Context, tips []string) (Revision, error) {
	head, err := r.Base(ctx, "")
	if _, unborn := r.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD"); err != nil || unborn != nil {
		return head, err
	}
	known := ""
	for _, tip := range tips {
		known += "^" + tip + "\n"
	}
	fresh, err := r.run(ctx, []byte(known), "rev-list", "--parents", "--ignore-missing", "HEAD", "--stdin")
	if err != nil {
		return "", err
	}
	log, _ := r.run(ctx, nil, "reflog", "--format=%H %gs", "HEAD", "--") // Without one, all that is fresh counts as made here.
	made := map[string]bool{}
	for line := range strings.Lines(string(log)) {
		id, step, _ := strings.Cut(line, " ")
		made[id] = made[id] || making.MatchString(step)
	}
	parents := map[string][]string{}
	for line := range strings.Lines(string(fresh)) {
		if ids := strings.Fields(line); made[ids[0]] || len(made) == 0 {
			parents[ids[0]] = ids[1:]
		}
	}
	var others []string
	for seen := []string{string(head)}; len(seen) > 0; seen = seen[1:] {
		if above, isOwn := parents[seen[0]]; isOwn {
			seen, parents[seen[0]] = append(seen, above...), nil
		} else {
			others = append(others, seen[0])
		}
	}
	if len(others) == 0 {
		empty, err := r.line(ctx, "hash-object", "-t", "tree", "--stdin")
		return Revision(empty), err
	}
	latest, err := r.line(ctx, slices.Concat([]string{"rev-list", "--date-order", "--max-count=1"}, others)...)
	return Revision(latest), err
}

// Carry returns a snapshot with each file that differs between two commits as the second has it. The Repo must be from WithStore.
func (r *Repo) Carry(ctx context.Context, snapshot, from, to Revision) (Revision, error) {
	raw, err := r.run(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", string(from), string(to))
	if err != nil {
		return "", err
	}
	var entries []byte
	for fields := splitNames(raw); len(fields) >= 2; fields = fields[2:] {
		sides := strings.Fields(fields[0])
		entries = append(entries, sides[1]+" "+sides[3]+"\t"+fields[1]+"\x00"...)
	}
	scratch, err := os.MkdirTemp("", "assay-git-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	private := r.with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	for _, step := range [][]string{{"read-tree", string(snapshot)}, {"update-index", "-z", "--index-info"}} {
		if _, err := private.run(ctx, entries, step...); err != nil {
			return "", err
		}
	}
	tree, err := private.line(ctx, "write-tree")
	return Revision(tree), err
}

// IsKin reports whether two working trees belong to one repository.
func (r *Repo) IsKin(ctx context.Context, other *Repo) bool {
	objects := func(r *Repo) os.FileInfo {
		path, _ := r.path(ctx, "objects") // Then there is no such folder either.
		info, _ := os.Stat(path)
		return info
	}
	return os.SameFile(objects(r), objects(other))
}
