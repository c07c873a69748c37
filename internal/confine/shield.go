package confine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"assay/internal/proc"
)

// Shield keeps some files and folders as they are, while a program that is
// otherwise free runs: it has the user's network, home and environment.
//
// Where CanLayer is true, the program may change them and sees its own changes,
// which go to scratch space. Elsewhere its writes to them fail. On a system that
// offers neither, such as Windows, the program simply runs.
type Shield struct {
	// Paths that do not exist are passed over.
	Paths []string
	// Scratch is a folder for the changes. Its owner removes it.
	Scratch string
}

// CanLayer reports whether a shielded program's writes succeed. It tries once.
func CanLayer() bool { return canLayer() }

// Start is a proc.Starter.
func (s Shield) Start(ctx context.Context, c proc.Cmd) (*proc.Process, error) {
	return s.startWith(ctx, c, launchShielded)
}

// shieldLauncher starts a command that is ready to run, under a Shield whose paths are real.
type shieldLauncher func(context.Context, Shield, proc.Cmd) (*proc.Process, error)

func (s Shield) startWith(ctx context.Context, c proc.Cmd, start shieldLauncher) (*proc.Process, error) {
	s, err := s.resolved()
	if err != nil {
		return nil, fmt.Errorf("cannot protect the installed packages: %w", err)
	}
	if len(s.Paths) == 0 || len(c.Argv) == 0 {
		return proc.Start(ctx, c)
	}
	if c.Argv, err = located(c.Argv); err != nil {
		return nil, err
	}
	return start(ctx, s, c)
}

func (s Shield) resolved() (Shield, error) {
	scratch, err := filepath.EvalSymlinks(s.Scratch)
	if err != nil {
		return s, err
	}
	var paths []string
	for _, path := range s.Paths {
		path, err := filepath.EvalSymlinks(path)
		if err != nil || beneath([]string{path}, scratch) {
			continue // Scratch space must stay writable.
		}
		// A device or a socket holds nothing that could be lost.
		info, err := os.Stat(path)
		if err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			paths = append(paths, path)
		}
	}
	return Shield{Paths: outermost(paths), Scratch: scratch}, nil
}

// located gives the program's full path, since the trampoline does not search for it.
func located(argv []string) ([]string, error) {
	name := argv[0]
	if filepath.Base(name) != name {
		return argv, nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	return append([]string{path}, argv[1:]...), nil
}

// outermost drops each path that lies inside another.
func outermost(paths []string) (kept []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !beneath(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}
