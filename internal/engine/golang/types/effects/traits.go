package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"strings"

	"golang.org/x/tools/go/packages"

	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/adapters/routers"
	"assay/internal/engine/golang/types/load"
)

// Traits is a set of the ways in which a library's function, variable or
// constant depends on the machine, or acts in a way that no guard stops.
type Traits uint

// The traits.
const (
	// Settings are variables and files. A worker sees each that a call reads.
	Settings Traits = 1 << iota
	Clock
	Zone
	Platform
	// Chance is what no test can fix: random numbers, the host, the collector, or
	// what a library made of its settings as it loaded.
	Chance
	// Requests go through net/http, and so through http.DefaultTransport unless a client has its own.
	Requests
	// Connections are used with no way for a test to cut them off.
	Connections
	// Goroutines run the caller's code, or the library's, beside the caller.
	Goroutines

	// Senses are the traits that make a value differ between machines.
	Senses = Settings | Clock | Zone | Platform | Chance
)

var standardTraits = index(map[Traits]map[string]string{
	Settings: {
		"os":      "Getenv LookupEnv ExpandEnv UserHomeDir UserCacheDir UserConfigDir Args",
		"syscall": "Getenv Environ",
		"flag":    "Arg Args Lookup NArg",
	},
	Clock: {
		"time":        "Since Until After Tick NewTimer NewTicker",
		"context":     "WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause",
		"crypto/x509": "Certificate.Verify",
	},
	Clock | Zone:       {"time": "Now"},
	Clock | Goroutines: {"time": "AfterFunc"},
	Zone:               {"time": "Local Unix UnixMicro UnixMilli Time.Local"},
	Platform: {
		"runtime":       "GOOS GOARCH",
		"os":            "PathSeparator PathListSeparator",
		"path/filepath": "Separator ListSeparator",
	},
	Chance: {
		"runtime":      "SetFinalizer AddCleanup NumCPU NumGoroutine ReadMemStats Caller",
		"crypto/rand":  "Int Prime Read Reader Text",
		"hash/maphash": "MakeSeed",
		"math/rand":    "ExpFloat64 Float32 Float64 Int Int31 Int31n Int63 Int63n Intn NormFloat64 Perm Read Shuffle Uint32 Uint64",
		"math/rand/v2": "ExpFloat64 Float32 Float64 Int Int32 Int32N Int64 Int64N IntN N NormFloat64 Perm Shuffle Uint Uint32 Uint32N Uint64 Uint64N UintN",
	},
	Requests:    {"net/http": "Get Head Post PostForm Client.Do Client.Get Client.Head Client.Post Client.PostForm"},
	Connections: {"net/http": "Transport"},
	Goroutines:  {"sync": "WaitGroup.Go", "context": "AfterFunc"},
}, map[Traits]map[string]string{Connections: libraries.UseConnection})

// TraitsOf returns the traits of an object of the standard library or a dependency.
func (a *Analysis) TraitsOf(object types.Object) Traits {
	if object.Pkg() == nil {
		return 0
	}
	symbol := object.Name()
	if function, ok := object.(*types.Func); ok {
		symbol = load.Symbol(function)
	} else if object.Parent() != object.Pkg().Scope() {
		return 0
	}
	return a.traitsOf(object.Pkg().Path(), symbol)
}

func (a *Analysis) traitsOf(importPath, symbol string) Traits {
	qualified := importPath + "." + symbol
	switch kind := standard[qualified].Kind; {
	case kind == "read", kind == "state" && importPath == "flag":
		return Settings
	case kind == "environment":
		return Chance
	}
	if mapper := libraries.MapperAt(importPath); mapper != nil && mapper.Sends.MatchString(symbol) {
		return Connections
	}
	meta := a.program.All[importPath]
	// What a router reads, such as its mode and the time for its log, decides nothing for a handler.
	if meta == nil || meta.Module == nil || load.Local(meta) || routers.At(importPath) != nil {
		return standardTraits[qualified]
	}
	if a.traits[importPath] == nil {
		a.traits[importPath] = a.readTraits(meta)
	}
	return a.traits[importPath][symbol]
}

// declaration is a function, variable or constant of a dependency.
type declaration struct {
	symbol  string
	isValue bool
}

// readTraits gives each declaration of a dependency the traits of all that it names.
func (a *Analysis) readTraits(meta *packages.Package) map[string]Traits {
	traits := map[string]Traits{}
	users := map[string][]declaration{} // by a name, or a dot and a method's
	var pending []string
	grant := func(d declaration, more Traits) {
		if d.isValue && more&(Settings|Clock) != 0 {
			// A variable read them as the library loaded, before any test could set them.
			more |= Chance
		}
		if traits[d.symbol]|more != traits[d.symbol] {
			traits[d.symbol], pending = traits[d.symbol]|more, append(pending, d.symbol)
		}
	}
	for _, f := range a.syntax(meta) {
		imports := maps.Collect(a.program.Imports(f))
		eachDeclaration(f, func(d declaration, body ast.Node) {
			if body == nil {
				// It is declared with no value, so init may give it one.
				users["init"] = append(users["init"], d)
				return
			}
			grant(d, a.scanTraits(body, imports, func(name string) { users[name] = append(users[name], d) }))
		})
	}
	for ; len(pending) > 0; pending = pending[1:] {
		symbol := pending[0]
		for _, user := range users[symbol[max(0, strings.Index(symbol, ".")):]] {
			grant(user, traits[symbol])
		}
	}
	return traits
}

func eachDeclaration(f *ast.File, visit func(d declaration, body ast.Node)) {
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil {
				visit(declaration{symbol: symbolOf(decl)}, decl.Body)
			}
		case *ast.GenDecl:
			for _, spec := range load.Only[*ast.ValueSpec](decl.Specs) {
				if len(spec.Values) == 0 && decl.Tok == token.CONST {
					continue
				}
				for i, name := range spec.Names {
					if len(spec.Values) == 0 {
						visit(declaration{name.Name, true}, nil)
						continue
					}
					value := spec.Values[min(i, len(spec.Values)-1)]
					visit(declaration{name.Name, !isFunctionValue(value)}, value)
				}
			}
		}
	}
}

// isFunctionValue reports whether an initialiser may only name a function, as time.Now does.
func isFunctionValue(e ast.Expr) bool {
	switch e.(type) {
	case *ast.FuncLit, *ast.SelectorExpr:
		return true
	}
	return false
}

// scanTraits returns the traits that some code has through other packages, and
// reports what it names in its own.
func (a *Analysis) scanTraits(body ast.Node, imports map[string]string, names func(string)) (traits Traits) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			traits |= Goroutines
		case *ast.Ident:
			names(n.Name)
		case *ast.SelectorExpr:
			owner, _ := n.X.(*ast.Ident)
			if owner == nil || imports[owner.Name] == "" {
				names("." + n.Sel.Name)
				ast.Inspect(n.X, visit)
				return false
			}
			traits |= a.traitsOf(imports[owner.Name], n.Sel.Name)
			// Without types, a client's methods cannot be told from others of their names.
			if imports[owner.Name] == "net/http" && strings.HasPrefix(n.Sel.Name, "NewRequest") {
				traits |= Requests
			}
			return false
		}
		return true
	}
	ast.Inspect(body, visit)
	return traits
}
