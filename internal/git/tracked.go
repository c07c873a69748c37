package git

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Files lists what git does not ignore, relative to the root.
type Files struct {
	Tracked, Untracked []string
	// Repositories are the submodules and other repositories inside, whose files are not listed.
	Repositories []string
}

// Files lists the working tree.
func (r *Repo) Files(ctx context.Context) (files Files, err error) {
	out, err := r.run(ctx, nil, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	for _, entry := range splitNames(out) {
		name, isUntracked := strings.CutPrefix(entry, "? ")
		if !isUntracked {
			_, name, _ = strings.Cut(entry, "\t")
		}
		const submoduleMode = "160000"
		switch {
		case strings.HasSuffix(name, "/"), !isUntracked && strings.HasPrefix(entry[len("H "):], submoduleMode):
			files.Repositories = append(files.Repositories, name)
		case isUntracked:
			files.Untracked = append(files.Untracked, name)
		default:
			files.Tracked = append(files.Tracked, name)
		}
	}
	return files, err
}

// longestMentioned keeps a pattern quick to compile. A longer text is never found.
const longestMentioned = 500

// Mentioned returns those of some one-line texts that a tracked file holds as whole words.
func (r *Repo) Mentioned(ctx context.Context, texts []string) (map[string]bool, error) {
	found := map[string]bool{}
	var choices []string
	for _, text := range texts {
		if len(text) <= longestMentioned && utf8.ValidString(text) && !strings.Contains(text, "\x00") {
			choices = append(choices, regexp.QuoteMeta(text))
		}
	}
	if len(choices) == 0 {
		return found, nil
	}
	// The texts go by standard input, where no other user's process list shows them. They are one
	// pattern, since git looks ahead for each of many, which takes seconds in a lock file.
	out, err := r.run(ctx, []byte(strings.Join(choices, "|")+"\n"),
		"grep", "--no-color", "--no-line-number", "--no-column", "-I", "-h", "--only-matching", "--word-regexp", "--extended-regexp", "-f", "-")
	if exitedWith(err, 1) {
		return found, nil
	}
	for line := range strings.Lines(string(out)) {
		found[strings.TrimSuffix(line, "\n")] = true
	}
	return found, err
}
