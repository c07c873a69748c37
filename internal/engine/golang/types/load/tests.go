package load

import (
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// Tests is what the package's test files already hold.
type Tests struct {
	// Files are those that could be parsed, at least in part.
	Files []*File
	// External says that new tests belong in the package's _test package.
	External bool
	// Imports holds the import paths that the tests use, or else those that
	// the tests of nearby packages use.
	Imports map[string]bool
	// Parallel says that most of those tests call t.Parallel.
	Parallel bool
}

// Tests reads the test files beside the main package. A broken one counts for
// as much of it as can be parsed. New tests will go to the file at testPath.
func (p *Program) Tests(testPath string) Tests {
	tests := Tests{Imports: map[string]bool{}}
	dir := filepath.Dir(p.File.Path)
	tests.Files = p.parseTests(dir)
	models := tests.Files
	if len(models) == 0 {
		models = p.nearbyTests(dir)
	}
	tests.Parallel = areMostlyParallel(models)
	votes, decided := 0, false
	for _, f := range models {
		for _, path := range p.Imports(f.Syntax) {
			tests.Imports[path] = true
		}
		external := strings.HasSuffix(f.Syntax.Name.Name, "_test")
		switch {
		case f.Path == testPath:
			tests.External, decided = external, true
		case strings.HasPrefix(filepath.Base(f.Path), "example"):
		case external:
			votes++
		default:
			votes--
		}
	}
	if !decided {
		exports := slices.ContainsFunc(Only[*ast.FuncDecl](p.File.Syntax.Decls), func(decl *ast.FuncDecl) bool { return decl.Name.IsExported() })
		tests.External = votes > 0 && p.Main.Types.Name() != "main" && exports
	}
	return tests
}

func areMostlyParallel(files []*File) bool {
	votes := 0
	for _, f := range files {
		for _, decl := range Only[*ast.FuncDecl](f.Syntax.Decls) {
			if decl.Body == nil || !strings.HasPrefix(decl.Name.Name, "Test") {
				continue
			}
			votes--
			if slices.ContainsFunc(Only[*ast.ExprStmt](decl.Body.List), func(s *ast.ExprStmt) bool { return strings.HasSuffix(types.ExprString(s.X), ".Parallel()") }) {
				votes += 2
			}
		}
	}
	return votes > 0
}

// CanImport reports whether the module can build a dependency's package without a download.
func (p *Program) CanImport(path string) bool {
	// A vendor folder holds only those of a module's packages that are imported already.
	if vendor := p.Vendor(); vendor != "" {
		return disk.IsFolder(filepath.Join(vendor, path))
	}
	return p.Overlay.GoModule(filepath.Dir(p.Main.Meta.Module.GoMod)).Requires(path)
}

func (p *Program) parseTests(dir string) []*File {
	entries, _ := os.ReadDir(dir)
	paths := slices.Collect(maps.Keys(p.Overlay))
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	slices.Sort(paths)
	var files []*File
	for _, path := range slices.Compact(paths) {
		if filepath.Dir(path) != dir || !manifest.IsGoTest(path) {
			continue
		}
		if f, _ := p.Parse(path); f != nil && f.Syntax != nil && f.Syntax.Name.Name != "" {
			files = append(files, f)
		}
	}
	return files
}

// nearbyTests returns the test files of the closest folders that have some.
func (p *Program) nearbyTests(dir string) []*File {
	const enough = 8
	var files []*File
	for root := p.Main.Meta.Module.Dir; len(files) == 0 && strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		files = p.parseTests(dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if folder := filepath.Join(dir, entry.Name()); entry.IsDir() && len(files) < enough && project.IsListed(root, folder, true) {
				files = append(files, p.parseTests(folder)...)
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return files
}
