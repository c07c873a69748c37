package load

import (
	"context"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// outsideFolder is where the helpers of an external test package are built, below the main package.
const outsideFolder = "assaytests"

// Support says where to look for code that tests could use, and that the main package does not import.
type Support struct {
	Tests    Tests
	TestPath string
	// Files lists the module's files. It is called only if there is something to look for.
	Files func() []string
	// HelpsTests reports whether a file that is no test exists to serve tests.
	HelpsTests func(path string, text []byte) bool
	// IsPrinted reports whether a doc comment is that of a declaration which assay
	// wrote. To use one would let one run's tests change the next run's.
	IsPrinted func(doc string) bool
	// Without holds the import paths of packages that must stay out of the build.
	Without map[string]bool
}

// WithSupport returns the program with the test helpers that make what its file takes,
// and the packages that implement its interfaces. It returns nil if there are none.
func (p *Program) WithSupport(ctx context.Context, config Config, support Support) (*Program, error) {
	needs := p.needs()
	if len(needs.names)+len(needs.contracts) == 0 {
		return nil, nil
	}
	helpers := p.helpersInTests(needs, support)
	neighbours, err := p.neighbours(ctx, config, needs, support)
	if err != nil || len(helpers)+len(neighbours) == 0 {
		return nil, err
	}
	wider := newProgram(p.Fset, p.Overlay, p.goWork)
	maps.Copy(wider.All, p.All)
	wider.Given = p.givenTexts(support)
	missing := neighbours
	for _, excerpt := range helpers {
		missing = append(missing, excerpt.imports...)
	}
	missing = slices.DeleteFunc(missing, func(path string) bool { return p.All[path] != nil })
	var roots []*packages.Package
	if len(missing) > 0 {
		if roots, err = list(ctx, filepath.Dir(p.File.Path), config, packages.NeedExportFile|packages.NeedEmbedFiles, missing...); err != nil {
			return nil, err
		}
	}
	if err := wider.add(roots, config); err != nil {
		return nil, err
	}
	if wider.Main, err = wider.checkWithHelpers(p.Main.Meta, helpers, false); err != nil {
		return nil, err
	}
	wider.File = wider.Main.Files[slices.Index(p.Main.Files, p.File)]
	if err := wider.checkAdded(p, roots, support); err != nil {
		return nil, err
	}
	if support.Tests.External {
		if err := wider.checkOutside(helpers); err != nil {
			return nil, err
		}
	}
	wider.Local = slices.Concat([]*Package{wider.Main}, p.Local[1:], wider.Added)
	return wider, nil
}

// checkWithHelpers type-checks a package with its share of the helpers, as files that are no tests.
func (p *Program) checkWithHelpers(meta *packages.Package, helpers []excerpt, external bool) (*Package, error) {
	whole := *meta
	whole.GoFiles = slices.Clone(meta.GoFiles)
	for _, excerpt := range helpers {
		if excerpt.external == external {
			path := filepath.Join(filepath.Dir(meta.GoFiles[0]), excerpt.name)
			p.Overlay[path], whole.GoFiles = excerpt.text, append(whole.GoFiles, path)
		}
	}
	pkg, err := p.Check(&whole)
	if err != nil {
		return nil, err
	}
	for _, f := range pkg.Files[len(meta.GoFiles):] {
		f.IsHelper = true
	}
	pkg.Meta, p.fromSource[meta.PkgPath] = meta, pkg.Types
	return pkg, nil
}

// checkAdded type-checks the user's packages that base lacks, each after those that it imports.
func (p *Program) checkAdded(base *Program, roots []*packages.Package, support Support) error {
	for meta := range packages.Postorder(roots) {
		if !Local(meta) || base.All[meta.PkgPath] != nil {
			continue
		}
		pkg, err := p.Check(meta)
		if err != nil {
			return err
		}
		helps := slices.ContainsFunc(pkg.Files, func(f *File) bool { return support.HelpsTests(f.Path, f.Text) })
		for _, f := range pkg.Files {
			f.IsHelper = helps
		}
		// Export data would have another copy of the main package's types.
		if slices.ContainsFunc(pkg.Types.Imports(), func(imported *types.Package) bool { return p.fromSource[imported.Path()] != nil }) {
			p.fromSource[meta.PkgPath] = pkg.Types
		}
		p.Added = append(p.Added, pkg)
	}
	return nil
}

func (p *Program) checkOutside(helpers []excerpt) (err error) {
	main := p.Main.Meta
	clause := filepath.Join(filepath.Dir(p.File.Path), outsideFolder, "package.go")
	meta := &packages.Package{PkgPath: main.PkgPath + "/" + outsideFolder, Name: main.Name + "_test", Module: main.Module, GoFiles: []string{clause}}
	p.Overlay[clause], p.All[meta.PkgPath] = []byte("package "+meta.Name+"\n"), meta
	p.Outside, err = p.checkWithHelpers(meta, helpers, true)
	p.Added = append(p.Added, p.Outside)
	return err
}

// Home returns the package in which the tests' own code can be built.
func (p *Program) Home() *Package {
	if p.Outside != nil {
		return p.Outside
	}
	return p.Main
}

// needs is what the functions of a file take, directly or inside their arguments.
type needs struct {
	// names are those of the types, and contracts has the methods of each of the user's interfaces.
	names     map[string]bool
	contracts [][]string
}

// needsDepth is how far needs looks through fields and constructors: a service, its store, and that one's settings.
const needsDepth = 3

func (p *Program) needs() needs {
	found := needs{names: map[string]bool{}}
	var level []types.Type
	p.Main.Functions(func(f *File, _ *ast.FuncDecl, function *types.Func) {
		if f != p.File {
			return
		}
		level = append(level, parameters(function)...)
		if owner := Receiver(function); owner != nil {
			level = append(level, owner)
		}
	})
	seen := map[types.Type]bool{}
	for range needsDepth {
		var next []types.Type
		for _, t := range level {
			if t = element(t); !seen[t] {
				seen[t], next = true, append(next, p.need(t, &found)...)
			}
		}
		level = next
	}
	return found
}

// need notes a type, and returns those that it takes to make one.
func (p *Program) need(t types.Type, found *needs) (parts []types.Type) {
	named, isNamed := t.(*types.Named)
	if isNamed && named.Obj().Pkg() != nil && !IsPlain(t) {
		found.names[named.Obj().Name()] = true
	}
	if isNamed && !p.Owns(named.Obj()) {
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		var names []string
		for method := range u.Methods() {
			names = append(names, method.Name())
		}
		if len(names) > 0 {
			found.contracts = append(found.contracts, names)
			p.needImplementations(u, found)
		}
	case *types.Struct:
		for field := range u.Fields() {
			parts = append(parts, field.Type())
		}
		p.Main.Functions(func(_ *File, _ *ast.FuncDecl, function *types.Func) {
			if results := function.Signature().Results(); results.Len() > 0 && Deref(results.At(0).Type()) == t {
				parts = append(parts, parameters(function)...)
			}
		})
	}
	return parts
}

// needImplementations notes the package's types that implement an interface, as a helper may return one by its own name.
func (p *Program) needImplementations(contract *types.Interface, found *needs) {
	scope := p.Main.Types.Scope()
	for _, name := range scope.Names() {
		object, isType := scope.Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		if named, ok := object.Type().(*types.Named); ok && named.TypeParams() == nil && types.Implements(types.NewPointer(named), contract) {
			found.names[name] = true
		}
	}
}

// Owns reports whether an object is declared in one of the user's packages.
func (p *Program) Owns(object types.Object) bool {
	return object.Pkg() != nil && Local(p.All[object.Pkg().Path()])
}

func parameters(function *types.Func) (list []types.Type) {
	for param := range function.Signature().Params().Variables() {
		list = append(list, param.Type())
	}
	return list
}

// element returns what a pointer or a collection leads to, or else the type itself.
func element(t types.Type) types.Type {
	for {
		holder, ok := types.Unalias(t).(interface{ Elem() types.Type })
		if !ok {
			return types.Unalias(t)
		}
		t = holder.Elem()
	}
}

// isMetBy reports whether a type with some methods may implement one of the interfaces.
func (n needs) isMetBy(methods []string) bool {
	return slices.ContainsFunc(n.contracts, func(contract []string) bool {
		return !slices.ContainsFunc(contract, func(name string) bool { return !slices.Contains(methods, name) })
	})
}
