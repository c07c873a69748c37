package git

import (
	"context"
	"strings"
)

// Untracked lists the files that git neither tracks nor ignores, relative to the root.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	return splitNames(out), err
}

// Mentioned returns those of some one-line texts that a tracked file holds as whole words.
func (r *Repo) Mentioned(ctx context.Context, texts []string) (map[string]bool, error) {
	found := map[string]bool{}
	if len(texts) == 0 {
		return found, nil
	}
	// The texts go by standard input, where no other user's process list shows them.
	out, err := r.run(ctx, []byte(strings.Join(texts, "\n")+"\n"),
		"grep", "--no-color", "--no-line-number", "--no-column", "-I", "-h", "--only-matching", "--word-regexp", "--fixed-strings", "-f", "-")
	if exitedWith(err, 1) {
		return found, nil
	}
	for line := range strings.Lines(string(out)) {
		found[strings.TrimSuffix(line, "\n")] = true
	}
	return found, err
}
