package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Imitate makes dir, a copy of the working tree, a repository with the same
// history, refs, remotes and index. Whatever is done to it leaves the original alone.
func (r *Repo) Imitate(ctx context.Context, dir string) error {
	own := filepath.Join(dir, ".git")
	refs, err := r.run(ctx, nil, "show-ref", "--head")
	if err != nil && !exitedWith(err, 1) {
		return err
	}
	id, packed, _ := strings.Cut(string(refs), " HEAD\n")
	files := map[string]string{"HEAD": id + "\n", "packed-refs": packed}
	// The file HEAD does not tell where the refs are kept in tables.
	if branch, err := r.line(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
		files["HEAD"] = "ref: " + branch + "\n"
	}
	if len(id) == 64 {
		files["config"] = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	files["config"] += r.settingsForTests(ctx)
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

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// settingsForTests spells out those that a test may ask git for. The others may name the original's folders.
func (r *Repo) settingsForTests(ctx context.Context) string {
	listed, _ := r.run(ctx, nil, "config", "--local", "-z", "--get-regexp", `^(remote|branch|user)\.`) // There may be none.
	var text strings.Builder
	for _, entry := range splitNames(listed) {
		key, value, _ := strings.Cut(entry, "\n")
		last := strings.LastIndexByte(key, '.')
		section, part, hasPart := strings.Cut(key[:last], ".")
		if hasPart {
			section += ` "` + quoting.Replace(part) + `"`
		}
		fmt.Fprintf(&text, "[%s]\n%s = \"%s\"\n", section, key[last+1:], quoting.Replace(value))
	}
	return text.String()
}
