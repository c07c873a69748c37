// Package change says what differs from the base: what each changed file is,
// which projects it bears on, and which declarations came and went.
package change

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"assay/internal/fault"
	"assay/internal/git"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// File is one changed file.
type File struct {
	git.Change
	Role Role
	// Before and After are nil on the side where it does not exist.
	Before, After []byte
	// Project is set for Source and Test.
	Project *Project
	// Edited is false if only comments, layout, types or version numbers changed.
	Edited bool
	// Meaning is set for Source.
	Meaning
	// Shrunk says that the edit added nothing.
	Shrunk bool
	// EditsTests marks a source whose embedded tests changed. Edited is then about its other code.
	EditsTests bool
}

// Name is the file's newest path.
func (f *File) Name() string { return cmp.Or(f.Path, f.OldPath) }

// AddedLines lists the numbers of the new and changed lines.
func (f *File) AddedLines() []int {
	var lines []int
	for _, hunk := range f.Hunks {
		for i := range hunk.New.Count {
			lines = append(lines, hunk.New.Start+i)
		}
	}
	return lines
}

// Set is all that differs between a base and the working tree.
type Set struct {
	Repo  *git.Repo
	Base  git.Revision
	Files []*File
	// Projects are those that the change touches, and those that depend on them.
	Projects []*Project
	// Hidden are files that steer a runner and that git ignores, when the change
	// edits what git ignores.
	Hidden []string
	API    API
	// View is what is judged, where that differs from the files on disk.
	View manifest.View

	newSettings bool
	// settings are kept by folder.
	settings map[string]*settings
	all      []*Project
}

// Read compares the working tree, as a view has it, with base. With newSettings, an assay.toml may
// say how to run the tests where the base's is silent.
func Read(ctx context.Context, repo *git.Repo, base git.Revision, view manifest.View, newSettings bool) (*Set, error) {
	changes, err := repo.Changes(ctx, base)
	if err != nil {
		return nil, err
	}
	s := &Set{Repo: repo, Base: base, View: view, newSettings: newSettings, settings: map[string]*settings{}}
	reads := fault.NewGroup(4)
	for _, c := range changes {
		if f := (&File{Change: c}); !isLitter(repo.Root, f.Name()) {
			s.Files = append(s.Files, f)
			reads.Go(func() error { return s.load(ctx, f) })
		}
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	// Against a snapshot, git lists every untracked file, changed or not.
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool {
		return f.Path == f.OldPath && len(f.Hunks) == 0 && bytes.Equal(f.Before, f.After)
	})
	if err := s.findProjects(); err != nil {
		return nil, err
	}
	if err := s.classify(ctx); err != nil {
		return nil, err
	}
	ignored, err := s.findHidden(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.adoptImported(ctx, ignored); err != nil {
		return nil, err
	}
	s.chooseProjects()
	s.API = s.compareAPI(ctx)
	return s, nil
}

// load reads both sides. A link or a submodule has neither.
func (s *Set) load(ctx context.Context, f *File) (err error) {
	if f.Path != "" {
		if info, err := os.Lstat(f.Path); s.View[f.Path] == nil && (err != nil || !info.Mode().IsRegular()) {
			return nil
		}
		if f.After, err = s.View.Read(f.Path); err != nil {
			return err
		}
	}
	if f.OldPath != "" {
		if f.Before, err = s.Repo.Read(ctx, s.Base, f.OldPath); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		f.Before = append([]byte{}, f.Before...)
	}
	return err
}

func (s *Set) classify(ctx context.Context) error {
	var files []*File
	for _, f := range s.Files {
		before, was, errBefore := s.roleOf(ctx, f.OldPath, f.Before, f)
		now, is, errNow := s.roleOf(ctx, f.Path, f.After, f)
		if err := cmp.Or(errBefore, errNow); err != nil {
			return err
		}
		switch {
		case f.Path == "" || f.Path == f.OldPath:
			f.Role, f.Project = before, was
		case f.OldPath == "" || before == now && was == is:
			f.Role, f.Project = now, is
		default:
			// A test that is renamed to something else has been deleted.
			whole := []git.Hunk{{New: git.Lines{Start: 1, Count: bytes.Count(f.After, []byte("\n")) + 1}}}
			files = append(files, &File{Change: git.Change{OldPath: f.OldPath}, Role: before, Before: f.Before, Project: was})
			f = &File{Change: git.Change{Path: f.Path, Hunks: whole}, Role: now, After: f.After, Project: is}
		}
		files = append(files, f)
	}
	s.Files = files
	for _, f := range files {
		f.Edited = !bytes.Equal(f.Before, f.After)
		if project.LanguageOf(f.Name()) != "" {
			f.compareCode(ctx)
		} else if f.Role == Config {
			f.Edited = !bytes.Equal(versionNumber.ReplaceAll(f.Before, nil), versionNumber.ReplaceAll(f.After, nil))
		}
	}
	return ctx.Err()
}

func (f *File) compareCode(ctx context.Context) {
	path, was, is := f.Name(), f.Before, f.After
	if f.Role == Source && (f.Project.Embeds(path, was) || f.Project.Embeds(path, is)) {
		var oldTests, newTests []byte
		was, oldTests = tests.Apart(ctx, path, was)
		is, newTests = tests.Apart(ctx, path, is)
		f.EditsTests = !slices.Equal(spelled(marksOf(ctx, path, oldTests)), spelled(marksOf(ctx, path, newTests)))
	}
	before, after := spelled(marksOf(ctx, path, was)), spelled(marksOf(ctx, path, is))
	f.Edited, f.Shrunk = !slices.Equal(before, after), len(after) < len(before) && IsSubsequence(after, before)
	if f.Role == Source {
		f.Meaning = meaningOf(ctx, path, was, is)
		f.Edited, f.OnlyRemoves = f.Edited && f.differs(), f.OnlyRemoves || f.Path == ""
	}
}

// With lists the files that have one of the roles.
func (s *Set) With(roles ...Role) []*File {
	return slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool { return !slices.Contains(roles, f.Role) })
}

// At returns the changed file that is now at path, or nil.
func (s *Set) At(path string) *File { return s.find(func(f *File) bool { return f.Path == path }) }

// From returns the changed file that the base has at path, or nil.
func (s *Set) From(path string) *File { return s.find(func(f *File) bool { return f.OldPath == path }) }

func (s *Set) find(match func(*File) bool) *File {
	if at := slices.IndexFunc(s.Files, match); at >= 0 {
		return s.Files[at]
	}
	return nil
}

// IsSubsequence reports whether deleting items of whole can give part.
func IsSubsequence(part, whole []string) bool {
	for _, item := range whole {
		if len(part) > 0 && part[0] == item {
			part = part[1:]
		}
	}
	return len(part) == 0
}
