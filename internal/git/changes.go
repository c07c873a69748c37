package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/disk"
)

// Change is one file that differs between a revision and the working tree.
type Change struct {
	// Path is "" for a deleted file, and OldPath is "" for a new one. For a
	// renamed file they differ.
	Path, OldPath string
	// Hunks are in order. A binary file has none.
	Hunks []Hunk
}

// Hunk says that the Old lines became the New ones.
type Hunk struct{ Old, New Lines }

// Lines are Count lines from Start, counting from 1. When Count is 0, Start is
// the line before the place.
type Lines struct{ Start, Count int }

// Touches reports whether a line from first to last is new or changed, or lines
// between them were removed.
func (c Change) Touches(first, last int) bool {
	return slices.ContainsFunc(c.Hunks, func(h Hunk) bool {
		if h.New.Count == 0 {
			return first <= h.New.Start && h.New.Start < last
		}
		return h.New.Start <= last && first < h.New.Start+h.New.Count
	})
}

// OldLine returns the base's number for a line, or false if the line changed.
func (c Change) OldLine(line int) (int, bool) {
	old := line
	for _, h := range c.Hunks {
		if h.New.Start <= line && line < h.New.Start+h.New.Count {
			return 0, false
		}
		if h.New.Start < line {
			old += h.Old.Count - h.New.Count
		}
	}
	return old, true
}

// Changes lists what differs between base and the files on disk, whether it is
// committed, staged, unstaged or untracked. Ignored files are left out.
func (r *Repo) Changes(ctx context.Context, base Revision) ([]Change, error) {
	private, done, err := r.forComparing(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	diff := func(format ...string) ([]byte, error) {
		return private.run(ctx, nil, append(r.comparison(base, append(format, "--ignore-submodules=dirty")...), "--")...)
	}
	names, err := diff("--name-status", "-z")
	if err != nil {
		return nil, err
	}
	patch, err := diff("-p", "-U0", "--src-prefix=a/", "--dst-prefix=b/")
	if err != nil {
		return nil, err
	}
	hunks := parseHunks(patch)
	var changes []Change
	for fields := splitNames(names); len(fields) >= 2; fields = fields[2:] {
		status, name := fields[0][0], fields[1]
		c := Change{Path: filepath.Join(r.Root, name), OldPath: filepath.Join(r.Root, name)}
		switch status {
		case 'A':
			c.OldPath = ""
		case 'D':
			c.Path = ""
		case 'R':
			fields = fields[1:]
			name = fields[1]
			c.Path = filepath.Join(r.Root, name)
		}
		c.Hunks = hunks[name]
		changes = append(changes, c)
	}
	return changes, nil
}

// forComparing returns the Repo that runs a comparison, and what ends its use.
func (r *Repo) forComparing(ctx context.Context) (*Repo, func(), error) {
	if r.staged != "" {
		return r, func() {}, nil
	}
	scratch, err := os.MkdirTemp("", "assay-git-")
	if err != nil {
		return nil, nil, err
	}
	done := func() { _ = os.RemoveAll(scratch) }
	private, err := r.withPrivateIndex(ctx, scratch)
	if err != nil {
		done()
	}
	return private, done, err
}

// comparison returns the arguments that set a base against what is judged.
func (r *Repo) comparison(base Revision, format ...string) []string {
	options := slices.Concat([]string{"-M", "--no-ext-diff", "--no-textconv", "--no-color"}, format, []string{string(base)})
	if r.staged != "" {
		return slices.Concat([]string{"diff-tree", "-r"}, options, []string{string(r.staged)})
	}
	return append([]string{"diff-index"}, options...)
}

// withPrivateIndex returns a Repo that works on a copy of the index, in which
// untracked files count and no file is assumed to be unchanged.
func (r *Repo) withPrivateIndex(ctx context.Context, scratch string) (*Repo, error) {
	objects, err := r.path(ctx, "objects")
	if err != nil {
		return nil, err
	}
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(r.Dir, "index"), index); err != nil {
		return nil, err
	}
	private := *r
	private.env = append(slices.Clone(r.env), "GIT_INDEX_FILE="+index, "GIT_OBJECT_DIRECTORY="+scratch,
		`GIT_ALTERNATE_OBJECT_DIRECTORIES="`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(objects)+`"`)

	listed, err := private.run(ctx, nil, "ls-files", "-v", "-z")
	if err != nil {
		return nil, err
	}
	var hidden []byte
	for _, entry := range splitNames(listed) {
		// A file that a sparse checkout leaves out is not a deleted one.
		if tag := entry[0]; tag == 'h' || (tag == 'S' || tag == 's') && disk.Exists(filepath.Join(r.Root, entry[2:])) {
			hidden = append(append(hidden, entry[2:]...), 0)
		}
	}
	steps := [][]string{{"add", "--intent-to-add", "--ignore-errors", "."}, {"update-index", "-q", "--unmerged", "--refresh"}}
	if len(hidden) > 0 {
		for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
			steps = slices.Insert(steps, 0, []string{"update-index", flag, "-z", "--stdin"})
		}
	}
	for _, step := range steps {
		// Exit 1 only says that some file was passed over, such as a nested repository.
		if _, err := private.run(ctx, hidden, step...); err != nil && !exitedWith(err, 1) {
			return nil, err
		}
	}
	return &private, nil
}

// copyIndex keeps the time, by which git notices an edit made in the same instant.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil || info == nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// parseHunks returns a patch's hunks by each file's newest name.
func parseHunks(patch []byte) map[string][]Hunk {
	hunks := map[string][]Hunk{}
	name, inHeader := "", false
	for line := range bytes.Lines(patch) {
		switch {
		case bytes.HasPrefix(line, []byte("diff --git ")):
			inHeader = true
		case inHeader && (bytes.HasPrefix(line, []byte("--- ")) || bytes.HasPrefix(line, []byte("+++ "))):
			text := strings.TrimRight(string(line[4:]), "\t\n")
			if unquoted, err := strconv.Unquote(text); err == nil {
				text = unquoted
			}
			if text != "/dev/null" {
				name = text[len("a/"):]
			}
		case line[0] == '@':
			if m := hunkHeader.FindSubmatch(line); m != nil {
				hunks[name], inHeader = append(hunks[name], Hunk{linesOf(m[1], m[2]), linesOf(m[3], m[4])}), false
			}
		}
	}
	return hunks
}

func linesOf(start, count []byte) Lines {
	lines := Lines{Count: 1}
	lines.Start, _ = strconv.Atoi(string(start))
	if count != nil {
		lines.Count, _ = strconv.Atoi(string(count))
	}
	return lines
}
