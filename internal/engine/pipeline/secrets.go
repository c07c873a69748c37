package pipeline

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/lang"
	"assay/internal/git"
	"assay/internal/secrets"
	"assay/internal/workspace/project"
)

// Private is what belongs to this machine and not to a project, so that no test may depend on it.
type Private struct {
	secrets    *secrets.Set
	repository lang.Repository
}

// privateFinder asks once for each folder. It is for planning, which is not concurrent.
type privateFinder struct {
	overlay lang.Overlay
	secrets map[string]*secrets.Set
	byRoot  map[string]Private
}

func newPrivateFinder(overlay lang.Overlay) *privateFinder {
	return &privateFinder{overlay, map[string]*secrets.Set{}, map[string]Private{}}
}

func (f *privateFinder) around(ctx context.Context, p *project.Project) (private Private, err error) {
	if private, known := f.byRoot[p.Root]; known {
		return private, nil
	}
	if private.secrets, err = f.secretsAround(ctx, p.Workspace); err != nil {
		return Private{}, err
	}
	if private.repository, err = repositoryAround(ctx, p.Root); err != nil {
		return Private{}, fmt.Errorf("cannot tell which files git ignores, which no test may read: %w", err)
	}
	f.byRoot[p.Root] = private
	return private, nil
}

func (f *privateFinder) secretsAround(ctx context.Context, dir string) (*secrets.Set, error) {
	if found, known := f.secrets[dir]; known {
		return found, nil
	}
	found, err := secrets.Find(ctx, dir, f.overlay)
	if err == nil {
		f.secrets[dir] = found
	}
	return found, err
}

func repositoryAround(ctx context.Context, dir string) (lang.Repository, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return lang.Repository{}, ctx.Err() // A project needs no repository.
	}
	entries, err := repo.IgnoredEntries(ctx)
	found := lang.Repository{Root: repo.Root}
	for _, entry := range entries {
		if strings.HasSuffix(entry, "/") {
			found.IgnoredFolders = append(found.IgnoredFolders, filepath.Join(repo.Root, entry))
		} else {
			found.IgnoredFiles = append(found.IgnoredFiles, filepath.Join(repo.Root, entry))
		}
	}
	return found, err
}

// readerOfPublicFiles returns a reader to which private files are missing, apart
// from the selected ones. A prompt then keeps a placeholder for what it takes from one.
func (f *privateFinder) readerOfPublicFiles(ctx context.Context, dir string, selections []selection) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		text, err := f.overlay.Read(path)
		if err != nil || slices.ContainsFunc(selections, func(s selection) bool { return s.path == path }) {
			return text, err
		}
		private, err := f.secretsAround(ctx, rootOf(dir, path))
		if err != nil {
			return nil, err
		}
		if _, hidden := private.Decoys()[path]; hidden {
			return nil, fs.ErrNotExist
		}
		return text, nil
	}
}

// mask blots the decoys out of an outcome's messages, where they would pass for the real values.
func (p Private) mask(outcome Outcome) Outcome {
	if p.secrets == nil {
		return outcome
	}
	mask := func(text *string) { *text = p.secrets.Mask(*text) }
	for i, target := range outcome.Targets {
		mask(&outcome.Targets[i].Obstacle)
		for n := range target.Unreached {
			mask(&target.Unreached[n].Reason)
		}
		for n := range target.Findings {
			mask(&target.Findings[n].Message)
		}
	}
	for i := range outcome.Differences {
		mask(&outcome.Differences[i].Before)
		mask(&outcome.Differences[i].After)
	}
	for i := range outcome.Mutants {
		mask(&outcome.Mutants[i].Original)
		mask(&outcome.Mutants[i].Mutated)
	}
	for i := range outcome.skipped {
		mask(&outcome.skipped[i])
	}
	for i := range outcome.notes {
		mask(&outcome.notes[i].Text)
	}
	if outcome.Err != nil {
		outcome.Err = Reword(outcome.Err, p.secrets.Mask(outcome.Err.Error()))
	}
	return outcome
}
