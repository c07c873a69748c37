package effects

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"assay/internal/engine/golang/adapters/routers"
	"assay/internal/engine/golang/types/load"
)

// Analysis finds the effects of the functions that a program calls.
//
// The go command lets no overlay replace a dependency's files, so their calls
// cannot be guarded one by one. Their source is read instead, by names alone:
// a function that may write, dial or start a process is stopped as a whole.
// What a dependency reads shows while it runs, and so does an exit.
type Analysis struct {
	program *load.Program
	// kinds holds, by import path and then by load.Symbol, the kind of effect.
	kinds map[string]map[string]string
	risky map[string]bool
	// traits holds those of a dependency's functions and variables, keyed as kinds is.
	traits map[string]map[string]Traits
	parsed map[string][]*ast.File
}

// New returns an analysis, which reads a dependency when first asked about it.
func New(program *load.Program) *Analysis {
	return &Analysis{
		program: program, kinds: map[string]map[string]string{}, risky: map[string]bool{},
		traits: map[string]map[string]Traits{}, parsed: map[string][]*ast.File{},
	}
}

// Of returns the effect of a function of the standard library or a dependency.
func (a *Analysis) Of(function *types.Func) (Effect, bool) {
	if function.Pkg() == nil {
		return Effect{}, false
	}
	if effect, known := standard[load.Qualified(function)]; known {
		return effect, true
	}
	kind := a.kindOf(function.Pkg().Path(), load.Symbol(function))
	return Effect{Kind: kind}, kind != ""
}

func (a *Analysis) kindOf(importPath, symbol string) string {
	if isSystemCall(importPath) && !strings.Contains(symbol, ".") {
		return "process"
	}
	if router := routers.At(importPath); router != nil && router.Acts != nil {
		if slices.Contains(router.Acts, symbol) {
			return "network"
		}
		return ""
	}
	meta := a.program.All[importPath]
	if meta == nil || meta.Module == nil || load.Local(meta) || !a.Risky(meta) {
		return ""
	}
	if a.kinds[importPath] == nil {
		a.kinds[importPath] = a.read(meta)
	}
	return a.kinds[importPath][symbol]
}

// Risky reports whether a package imports anything through which it could have
// an effect or read the clock.
func (a *Analysis) Risky(meta *packages.Package) bool {
	risky, known := a.risky[meta.PkgPath]
	if known {
		return risky
	}
	for _, imported := range meta.Imports {
		if imported.Module != nil {
			risky = risky || !load.Local(imported) && a.Risky(imported)
		}
		risky = risky || riskyImports[imported.PkgPath] || isSystemCall(imported.PkgPath)
	}
	a.risky[meta.PkgPath] = risky
	return risky
}

var riskyImports = func() map[string]bool {
	paths := map[string]bool{"time": true}
	for name := range standard {
		dir, base := path.Split(name)
		pkg, _, _ := strings.Cut(base, ".")
		paths[dir+pkg] = true
	}
	return paths
}()

// syntax returns those of a dependency's files that can be parsed.
func (a *Analysis) syntax(meta *packages.Package) []*ast.File {
	if files, known := a.parsed[meta.PkgPath]; known {
		return files
	}
	var files []*ast.File
	for _, name := range meta.GoFiles {
		if f, err := a.program.Parse(name); err == nil {
			files = append(files, f.Syntax)
		}
	}
	a.parsed[meta.PkgPath] = files
	return files
}

// Elsewhere reads the files of a package that this platform's build leaves out.
// It returns the names that they declare, as load.Symbol gives them, each with
// the kind of lasting effect that its file has, if any.
func (a *Analysis) Elsewhere(meta *packages.Package) map[string]string {
	kinds := map[string]string{}
	for _, name := range meta.IgnoredFiles {
		if !load.IsSource(name) {
			continue
		}
		f, err := a.program.Parse(name)
		if err != nil || f.Syntax.Name.Name != meta.Name {
			continue
		}
		kind := a.scan(f.Syntax, maps.Collect(a.program.Imports(f.Syntax)), func(string) {})
		symbols := load.Declared(f.Syntax)
		for _, decl := range load.Only[*ast.FuncDecl](f.Syntax.Decls) {
			symbols = append(symbols, symbolOf(decl))
		}
		for _, symbol := range symbols {
			kinds[symbol] = cmp.Or(kinds[symbol], kind)
		}
	}
	return kinds
}

// read works out which of a dependency's functions have a lasting effect.
func (a *Analysis) read(meta *packages.Package) map[string]string {
	kinds := map[string]string{}
	callers := map[string][]string{} // by a function's name, or a dot and a method's
	var found []string
	for _, f := range a.syntax(meta) {
		imports := maps.Collect(a.program.Imports(f))
		for _, decl := range load.Only[*ast.FuncDecl](f.Decls) {
			if decl.Body == nil {
				continue
			}
			symbol := symbolOf(decl)
			kind := a.scan(decl.Body, imports, func(callee string) { callers[callee] = append(callers[callee], symbol) })
			if kind != "" {
				kinds[symbol], found = kind, append(found, symbol)
			}
		}
	}
	for i := 0; i < len(found); i++ {
		callee := found[i][max(0, strings.Index(found[i], ".")):]
		for _, caller := range callers[callee] {
			if kinds[caller] == "" {
				kinds[caller], found = kinds[found[i]], append(found, caller)
			}
		}
	}
	return kinds
}

// scan returns the kind of effect that a body has through other packages, and
// reports what it calls in its own.
func (a *Analysis) scan(body ast.Node, imports map[string]string, calls func(string)) (kind string) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if name, ok := n.Fun.(*ast.Ident); ok {
				calls(name.Name)
			}
		case *ast.SelectorExpr:
			owner, _ := n.X.(*ast.Ident)
			switch {
			case owner == nil || imports[owner.Name] == "":
				calls("." + n.Sel.Name)
			case kind == "":
				kind = a.lasting(imports[owner.Name], n.Sel.Name)
			}
		}
		return true
	})
	return kind
}

// lastingCalls are the system calls that change something. Libraries make many
// others harmlessly, such as to ask whether a file is a terminal.
const lastingCalls = " Unlink Unlinkat Rmdir Mkdir Mkdirat Rename Renameat Chmod Chown Truncate Creat Link Symlink Mount " +
	"Kill Exec ForkExec StartProcess Socket Connect Bind "

func (a *Analysis) lasting(importPath, name string) string {
	switch qualified := importPath + "." + name; {
	case isSystemCall(importPath):
		if strings.Contains(lastingCalls, " "+name+" ") {
			return "process"
		}
		return ""
	case qualified == "net.Dialer", qualified == "net.ListenConfig", qualified == "crypto/tls.Dialer":
		return "network"
	case qualified == "os/exec.Cmd":
		return "process"
	case standard[qualified].Lasting():
		return standard[qualified].Kind
	}
	return a.kindOf(importPath, name)
}

func symbolOf(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	owner, _, _ := strings.Cut(strings.Trim(types.ExprString(decl.Recv.List[0].Type), "*()"), "[")
	return owner + "." + decl.Name.Name
}
