// Package changes finds the functions that a change may have altered, and
// recreates the code as it was before.
package changes

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/lang"
	"assay/internal/git"
	"assay/internal/mirror"
	"assay/internal/workspace/project"
)

// Set is what differs between a base revision and the working tree, with an
// editor's unsaved text in it.
type Set struct {
	root string
	// readOld returns what a file held at the base.
	readOld func(ctx context.Context, path string) ([]byte, error)
	changes []git.Change
	overlay lang.Overlay
}

// Between is the set of some changes beneath root, whose old texts are known by their old paths.
func Between(root string, changes []git.Change, old, overlay lang.Overlay) *Set {
	return &Set{root, func(_ context.Context, path string) ([]byte, error) { return old.Read(path) }, changes, overlay}
}

// Find compares the repository around dir with ref.
func Find(ctx context.Context, dir, ref string, overlay lang.Overlay) (*Set, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	base, err := repo.Base(ctx, ref)
	if err != nil {
		return nil, err
	}
	s := &Set{root: repo.Root, overlay: overlay, readOld: func(ctx context.Context, path string) ([]byte, error) { return repo.Read(ctx, base, path) }}
	if s.changes, err = repo.Changes(ctx, base); err != nil {
		return nil, err
	}
	for path, text := range overlay {
		if _, listed := s.change(path); listed || !project.Within(s.root, path) {
			continue
		}
		switch old, err := s.readOld(ctx, path); {
		case errors.Is(err, fs.ErrNotExist):
			s.changes = append(s.changes, git.Change{Path: path})
		case err == nil && !bytes.Equal(old, text):
			s.changes = append(s.changes, git.Change{Path: path, OldPath: path})
		}
	}
	return s, nil
}

func (s *Set) change(path string) (git.Change, bool) {
	i := slices.IndexFunc(s.changes, func(c git.Change) bool { return c.Path == path })
	if i < 0 {
		return git.Change{Path: path, OldPath: path}, false
	}
	return s.changes[i], true
}

// Root returns the top of the repository.
func (s *Set) Root() string { return s.root }

// Sources returns the changed files that are in a language which assay serves.
func (s *Set) Sources() []string {
	var paths []string
	for _, c := range s.changes {
		if project.LanguageOf(c.Path) != "" && !syntax.IsComponent(c.Path) {
			paths = append(paths, c.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

// OldPath returns where a file was at the base, or "" if it is new.
func (s *Set) OldPath(path string) string {
	c, _ := s.change(path)
	return c.OldPath
}

// Checkout copies a workspace beneath dest, as it was at the base.
func (s *Set) Checkout(ctx context.Context, workspace, dest string) (*mirror.Mirror, error) {
	copied, err := mirror.New(ctx, workspace, dest, s.overlay)
	if err != nil {
		return nil, err
	}
	for _, c := range s.changes {
		// New settings stay, since the old code must load in today's environment.
		if c.Path != c.OldPath && project.Within(workspace, c.Path) && project.LanguageOf(c.Path) != "" && !project.IsManifest(c.Path) {
			if err := copied.Remove(c.Path); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range s.changes {
		if !project.Within(workspace, c.OldPath) || project.IsManifest(c.OldPath) {
			continue
		}
		if info, err := os.Lstat(c.OldPath); err == nil && !info.Mode().IsRegular() {
			continue
		}
		text, err := s.readOld(ctx, c.OldPath)
		if err == nil {
			err = copied.Write(c.OldPath, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return copied, nil
}

// Touches reports whether a file is new or changed.
func (s *Set) Touches(path string) bool {
	_, listed := s.change(path)
	return listed
}
