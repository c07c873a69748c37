package codeactions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"assay/editors/skills"
)

// InstallSkills writes the agent skills into a folder. Unless forced, it writes
// nothing if that would replace a file that someone may have edited.
func (s Session) InstallSkills(ctx context.Context, dir string, force bool) (Outcome, error) {
	if dir == "" {
		return Outcome{}, errors.New("--dir needs a folder")
	}
	outcome := Outcome{Answer: Yes}
	for _, skill := range skills.All() {
		name := filepath.ToSlash(filepath.Join(dir, skill.Name, "SKILL.md"))
		previous, err := os.ReadFile(s.path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Outcome{}, fmt.Errorf("cannot install into %s: %w", dir, err)
		}
		if err == nil && string(previous) != skill.Text && !force {
			return Outcome{}, fmt.Errorf("%s differs from this version's, so nothing was written; pass --force to replace it", name)
		}
		outcome.Edits = append(outcome.Edits, Edit{Path: s.path(name), Before: previous, After: []byte(skill.Text)})
		outcome.Report += "Installed " + name + "\n"
	}
	if s.Apply == nil {
		return outcome, nil
	}
	return outcome, s.Apply(ctx, outcome.Edits)
}
