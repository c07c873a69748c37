package worker

import (
	"os"
	"path/filepath"
	"strings"
)

// A package may read files as it loads, by itself or through a library that no
// rewrite reaches. So that it finds the overlay's files, and no secret, it loads
// in a shadow of the project: a tree of links with those files in place.

// MakeShadow lays out the shadow of a workspace under root, and returns the
// package's folder in it. If no file needs replacing, that is the real folder.
func MakeShadow(root, workspace, packageDir string, overlay map[string][]byte) (string, error) {
	inShadow := func(path string) (string, bool) {
		rest, err := filepath.Rel(workspace, path)
		return filepath.Join(root, rest), err == nil && filepath.IsLocal(rest)
	}
	replaces := false
	for path, text := range overlay {
		copied, isInside := inShadow(path)
		if !isInside || strings.HasSuffix(path, ".go") {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
			return "", err
		}
		if err := os.WriteFile(copied, text, 0o600); err != nil {
			return "", err
		}
		replaces = true
	}
	dir, isInside := inShadow(packageDir)
	if !replaces || !isInside {
		return packageDir, nil
	}
	// The folders above the package's are real ones, so that ".." stays in the shadow.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, linkRest(root, workspace)
}

// linkRest gives a folder of the shadow, and each in it, a link to every entry that it lacks.
func linkRest(shadow, original string) error {
	entries, _ := os.ReadDir(original) // A folder that only the overlay has needs no links.
	for _, entry := range entries {
		from, to := filepath.Join(shadow, entry.Name()), filepath.Join(original, entry.Name())
		present, err := os.Lstat(from)
		switch {
		case err != nil:
			err = os.Symlink(to, from)
		case present.IsDir():
			err = linkRest(from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
