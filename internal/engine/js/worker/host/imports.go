package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/disk"
	"assay/internal/engine/lang"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Graph is what a test of a source file loads from the project.
type Graph struct {
	// Files are the source, the test files and the set-up files, with all that they import.
	Files []string
	// Barrel is a module that passes the source's exports on, and that the source imports in turn, or "".
	Barrel string
}

// Imports follows the imports from a source. It fails if one leads to a file that no test may depend on,
// as a runner would load that past every guard.
func Imports(ctx context.Context, src lang.Source, testFiles ...string) (Graph, error) {
	w := &walk{ctx: ctx, src: src, resolver: resolve.WithData(src.Overlay), seen: map[string]bool{}}
	if err := w.from(src.Path); err != nil {
		return Graph{}, err
	}
	barrel := w.barrel
	for _, path := range slices.Concat(testFiles, src.Project.SetUp()) {
		if err := w.from(path); err != nil {
			return Graph{}, err
		}
	}
	return Graph{Files: w.files, Barrel: barrel}, nil
}

type walk struct {
	ctx      context.Context
	src      lang.Source
	resolver *resolve.Resolver
	seen     map[string]bool
	files    []string
	barrel   string
}

func (w *walk) from(path string) error {
	if w.seen[path] || project.LanguageOf(path) == "" {
		return nil
	}
	w.seen[path] = true
	data, err := w.src.Read(path)
	if err != nil {
		return nil //nolint:nilerr // The test file need not exist, and the runner reports any other.
	}
	w.files = append(w.files, path)
	imports := w.imported(path, resolve.Specifiers(path, string(data)))
	if w.barrel == "" && path != w.src.Path && slices.Contains(imports, w.src.Path) {
		isPassedOn := func(n *syntax.Node) bool { return n.Is("export_statement") }
		if slices.Contains(w.imported(path, w.parsedSpecifiers(path, data, isPassedOn)), w.src.Path) {
			w.barrel = path
		}
	}
	for _, imported := range imports {
		if err := CheckImportable(w.src, imported); err != nil {
			// That quick look also finds what only a comment or a string says.
			if slices.Contains(w.imported(path, w.parsedSpecifiers(path, data, func(*syntax.Node) bool { return true })), imported) {
				return err
			}
			continue
		}
		if err := w.from(imported); err != nil {
			return err
		}
	}
	return nil
}

// parsedSpecifiers lists what some of a file's nodes import, inside its functions too.
func (w *walk) parsedSpecifiers(path string, text []byte, counts func(*syntax.Node) bool) (specifiers []string) {
	root, err := syntax.Parse(w.ctx, path, text)
	if err != nil {
		return resolve.Specifiers(path, string(text))
	}
	for n := range root.All() {
		if specifier := syntax.Named(n); specifier != "" && counts(n) {
			specifiers = append(specifiers, specifier)
		}
	}
	return specifiers
}

func (w *walk) imported(from string, specifiers []string) (paths []string) {
	for _, specifier := range specifiers {
		if path, ok := w.resolver.JavaScriptFor(w.src.Path, from, specifier); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// CheckImportable refuses a file that is in neither the project nor a package. It may be the user's own.
func CheckImportable(src lang.Source, path string) error {
	if src.Withholds(path) {
		return fmt.Errorf("git ignores %s, so no test may depend on it", filepath.Base(path))
	}
	if _, isReplaced := src.Overlay[path]; isReplaced {
		return nil
	}
	real := project.RealPath(path)
	if !project.Within(cmp.Or(src.Repository.Root, src.Project.Workspace), real) && !isInPackage(real) {
		return fmt.Errorf("%s lies outside the project, so no test may depend on it", filepath.Base(path))
	}
	return nil
}

// isInPackage reports whether a file belongs to an installed or a linked package.
func isInPackage(path string) bool {
	home, _ := os.UserHomeDir() // With none, the search ends at the root.
	for dir := filepath.Dir(path); dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if disk.IsFile(filepath.Join(dir, "package.json")) {
			return true
		}
	}
	return false
}
