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
	repo    *git.Repo
	base    git.Revision
	changes []git.Change
	overlay lang.Overlay
}

// Find compares the repository around dir with ref.
func Find(ctx context.Context, dir, ref string, overlay lang.Overlay) (*Set, error) {
	s := &Set{overlay: overlay}
	var err error
	if s.repo, err = git.Open(ctx, dir); err != nil {
		return nil, err
	}
	if s.base, err = s.repo.Base(ctx, ref); err != nil {
		return nil, err
	}
	if s.changes, err = s.repo.Changes(ctx, s.base); err != nil {
		return nil, err
	}
	for path, text := range overlay {
		if _, listed := s.change(path); listed || !project.Within(s.repo.Root, path) {
			continue
		}
		switch old, err := s.repo.Read(ctx, s.base, path); {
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
func (s *Set) Root() string { return s.repo.Root }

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
	copied, err := mirror.New(ctx, workspace, dest, nil)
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
		text, err := s.repo.Read(ctx, s.base, c.OldPath)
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
