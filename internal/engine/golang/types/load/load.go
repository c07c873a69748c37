// Package load finds and type-checks a Go package and the packages of its
// module that it imports. Everything else comes from export data. It runs none
// of the user's code.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"assay/internal/disk"
	"assay/internal/engine/lang"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// Program is a package with its dependencies.
type Program struct {
	Fset *token.FileSet
	// Main is the package that was asked for, and File the file in it.
	Main *Package
	File *File
	// Local holds Main, and then the user's other packages in the build.
	Local []*Package
	// All holds the metadata of every package in the build, by import path.
	All map[string]*packages.Package
	// Overlay holds the files to build with in place of the disk's.
	Overlay lang.Overlay

	// Added are those of Local that only the tests would import. See WithSupport.
	Added []*Package
	// Outside is the one of those that stands for an external test package, or nil.
	Outside *Package
	// Given holds the texts that the tests pass to their helpers.
	Given map[Argument][]string

	// fromSource has the packages that are not imported from export data.
	fromSource map[string]*types.Package
	exported   types.Importer
	goWork     string
	// deprecated holds, by path, the lines of a file that declare what is deprecated.
	deprecated map[string]map[int]bool
}

// Package is a type-checked package.
type Package struct {
	Meta  *packages.Package
	Types *types.Package
	Info  *types.Info
	Files []*File
}

// File is a parsed file.
type File struct {
	Path   string
	Text   []byte
	Syntax *ast.File
	// IsHelper says that its code is from a test file, or from a package that serves tests.
	IsHelper bool
}

// Config says where to find the code.
type Config struct {
	// Env is the go command's environment.
	Env     []string
	Overlay map[string][]byte
	// GoWork is the go.work that is in force, or "".
	GoWork string
	// Withholds says which files no test may depend on. One that a package embeds is to be empty.
	Withholds func(path string) bool
}

// Load loads the package that holds a file.
func Load(ctx context.Context, path string, config Config) (*Program, error) {
	p := newProgram(token.NewFileSet(), config.Overlay, config.GoWork)
	// The parser words a syntax error better, and sooner, than the go command.
	if _, err := p.Parse(path); err != nil {
		return nil, fmt.Errorf("%w; mend the syntax error and try again", err)
	}
	roots, err := list(ctx, filepath.Dir(path), config, packages.NeedExportFile|packages.NeedEmbedFiles, ".")
	if err != nil || len(roots) != 1 {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("go list failed in %s: %w; check that go build works there", filepath.Dir(path), cmp.Or(err, errors.New("no package"))))
	}
	root := roots[0]
	if slices.Contains(root.IgnoredFiles, path) {
		return nil, fmt.Errorf("build constraints exclude %s here; add -tags to test.command in assay.toml, or to GOFLAGS, to include it", filepath.Base(path))
	}
	if err := p.add(roots, config); err != nil {
		return nil, err
	}
	if root.Module == nil {
		return nil, fmt.Errorf("%s is in no module; run go mod init in the project's root", filepath.Base(path))
	}
	if p.Main, err = p.Check(root); err != nil {
		return nil, err
	}
	for _, f := range p.Main.Files {
		if f.Path == path {
			p.File = f
			return p, p.checkLocal()
		}
	}
	return nil, fmt.Errorf("%s is not part of package %s; name a source file that go build compiles", filepath.Base(path), root.PkgPath)
}

func newProgram(fset *token.FileSet, overlay map[string][]byte, goWork string) *Program {
	p := &Program{Fset: fset, All: map[string]*packages.Package{}, Overlay: lang.Overlay{}, fromSource: map[string]*types.Package{}, goWork: goWork}
	p.deprecated = map[string]map[int]bool{}
	maps.Copy(p.Overlay, overlay)
	p.exported = importer.ForCompiler(fset, "gc", p.exportData)
	return p
}

// list asks the go command about some packages and all that they import.
func list(ctx context.Context, dir string, config Config, more packages.LoadMode, patterns ...string) ([]*packages.Package, error) {
	sources := maps.Clone(config.Overlay)
	maps.DeleteFunc(sources, func(path string, _ []byte) bool { return !IsSource(path) })
	return packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Env: config.Env, Overlay: sources,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule | more,
	}, patterns...)
}

// add puts listed packages in the build, and says why a test cannot depend on them, if so.
func (p *Program) add(roots []*packages.Package, config Config) (problem error) {
	for meta := range packages.Postorder(roots) {
		if p.All[meta.PkgPath] != nil {
			continue
		}
		p.All[meta.PkgPath] = meta
		for _, file := range meta.EmbedFiles {
			if config.Withholds != nil && config.Withholds(file) {
				p.Overlay[file] = []byte{}
			}
		}
		if config.Withholds != nil && Local(meta) && slices.ContainsFunc(meta.GoFiles, config.Withholds) {
			problem = fmt.Errorf("git ignores package %s, which lies in a cache, so no test may depend on it", meta.PkgPath)
		}
		if problem == nil && len(meta.Errors) > 0 {
			problem = fmt.Errorf("package %s does not build: %s; mend that and try again", meta.PkgPath, firstLines(meta.Errors[0].Msg))
		}
	}
	return problem
}

// IsSource reports whether a path is that of a Go file which is no test.
func IsSource(path string) bool {
	return strings.HasSuffix(path, ".go") && !manifest.IsGoTest(path)
}

func firstLines(message string) string {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(message), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ")
	})
	return strings.Join(lines[:min(len(lines), 3)], "; ")
}

func (p *Program) exportData(path string) (io.ReadCloser, error) {
	if meta := p.All[path]; meta != nil && meta.ExportFile != "" {
		return os.Open(meta.ExportFile)
	}
	return nil, fmt.Errorf("no export data for %s", path)
}

// Import returns a package of the build, or nil if the build lacks it.
func (p *Program) Import(path string) *types.Package {
	pkg, _ := programImporter{p}.Import(path)
	return pkg
}

type programImporter struct{ program *Program }

func (i programImporter) Import(path string) (*types.Package, error) {
	if pkg := i.program.fromSource[path]; pkg != nil {
		return pkg, nil
	}
	return i.program.exported.Import(path)
}

// PackageName returns the name that the package at an import path declares.
func (p *Program) PackageName(importPath string) string {
	if p.Outside != nil && importPath == p.Outside.Meta.PkgPath {
		return "" // Only the tests can name what is in it, and they are in it too.
	}
	if meta := p.All[importPath]; meta != nil {
		return meta.Name
	}
	return resolve.Over(p.Overlay).GoName(p.File.Path, importPath)
}

// IsStandard reports whether an import path is of the standard library.
func (p *Program) IsStandard(path string) bool {
	if meta := p.All[path]; meta != nil {
		return meta.Module == nil
	}
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

// Imports yields the local name and the path of each of a file's imports.
func (p *Program) Imports(f *ast.File) iter.Seq2[string, string] {
	return func(yield func(name, path string) bool) {
		for _, spec := range f.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			name := p.PackageName(path)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if !yield(name, path) {
				return
			}
		}
	}
}

// Overlays reports whether the overlay has a file that a glob matches, or that lies in a folder which it matches.
func (p *Program) Overlays(pattern string) bool {
	for path := range p.Overlay {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if matches, _ := filepath.Match(pattern, path); matches {
				return true
			}
		}
	}
	return false
}

// Parse parses a file, from the overlay or else from disk.
func (p *Program) Parse(path string) (*File, error) {
	text, err := p.Overlay.Read(path)
	if err != nil {
		return nil, err
	}
	syntax, err := parser.ParseFile(p.Fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	return &File{Path: path, Text: text, Syntax: syntax}, err
}

// Check type-checks a package of the build from its source.
func (p *Program) Check(meta *packages.Package) (*Package, error) {
	pkg := &Package{Meta: meta, Info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	var syntax []*ast.File
	cgo := false
	for _, path := range meta.GoFiles {
		f, err := p.Parse(path)
		if err != nil {
			return nil, err
		}
		cgo = cgo || slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
		pkg.Files, syntax = append(pkg.Files, f), append(syntax, f.Syntax)
	}
	config := types.Config{Importer: programImporter{p}, FakeImportC: true, Error: func(error) {}}
	var err error
	if pkg.Types, err = config.Check(meta.PkgPath, p.Fset, syntax, pkg.Info); err != nil && !cgo {
		return nil, fmt.Errorf("%w; if go build accepts it, build assay with the project's version of Go", err)
	}
	return pkg, nil
}

// checkLocal type-checks the user's packages that the main one imports.
func (p *Program) checkLocal() error {
	p.Local = []*Package{p.Main}
	for _, path := range slices.Sorted(maps.Keys(p.All)) {
		meta := p.All[path]
		if meta == p.Main.Meta || !Local(meta) {
			continue
		}
		pkg, err := p.Check(meta)
		if err != nil {
			return err
		}
		p.Local = append(p.Local, pkg)
	}
	return nil
}

// Local reports whether a package belongs to the user: to a module of the
// workspace, and not to the standard library or a dependency.
func Local(meta *packages.Package) bool { return meta != nil && meta.Module != nil && meta.Module.Main }

// Before reports whether a package is written in a version of Go older than one such as "go1.18".
func Before(meta *packages.Package, release string) bool {
	return version.Compare(version.Lang("go"+cmp.Or(meta.Module.GoVersion, "1.16")), release) < 0
}

// Allows reports whether the main package may use what a version of Go introduced.
func (p *Program) Allows(release string) bool { return !Before(p.Main.Meta, release) }

// Vendor returns the vendor folder of the workspace, or else of the main package's module, or "".
func (p *Program) Vendor() string {
	dir := p.Main.Meta.Module.Dir
	if p.goWork != "" {
		dir = filepath.Dir(p.goWork)
	}
	if vendor := filepath.Join(dir, "vendor"); disk.IsFolder(vendor) {
		return vendor
	}
	return ""
}

// Line returns the line of a position, ignoring //line directives.
func (p *Program) Line(pos token.Pos) int { return p.Fset.PositionFor(pos, false).Line }
