// Package reach reads what the project's own packages could do on any machine:
// what each function reads from its surroundings, which effects it has, and
// which other functions and variables it leads to.
package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
)

// Graph holds a node for each function, variable, constant and type of the
// project's packages in the build.
type Graph struct {
	// Paths are the constant paths that the code asks about or reads.
	Paths []string
	// UsesCalendar says that some code asks a time for what depends on its zone.
	UsesCalendar bool
	// UsesProcessor says that some code, or the choice of a file, may depend on runtime.GOARCH.
	UsesProcessor bool

	program  *load.Program
	analysis *effects.Analysis
	nodes    map[string]*Node
	// loaders are the nodes that run as the packages load.
	loaders []*Node
	// startUp holds those of each package that run as it is imported.
	startUp map[*load.Package][]*Node
	// contracts are the interfaces through which methods may be called, as lists of names.
	contracts map[string][]string
	// stored holds the functions that loading uses as values, by signature.
	stored map[string][]*Node
	// passed holds the constant strings that the project's functions are called with.
	passed []passedText
}

// Node is a function, or what gives a variable, a constant or a type's values their meaning.
type Node struct {
	Reads []Read
	Acts  []Act
	Links []Link
	// Variable is set for a variable's node. Its links are to what loading made it from.
	Variable *Variable
	// Loads says that it runs only as the package loads, so its own reads are the variables' affair.
	Loads bool
	// Concurrent says that it starts goroutines or timers' callbacks.
	Concurrent bool

	writes     []*Variable
	readsFiles bool
	// indirect are its calls of function values.
	indirect []indirectCall
}

// WritesShared reports whether it changes a variable of some package, once that has loaded.
func (n *Node) WritesShared() bool { return len(n.writes) > 0 && !n.Loads }

// Read is a use of the surroundings.
type Read struct {
	Pos  token.Pos
	Name string
	// Senses says of what.
	Senses effects.Traits
	// Env is the name of the variable, if the read is of one that a constant names.
	Env string
	// Library says that a library does the reading, where no rewrite reaches.
	Library bool
}

// Act is an effect that would outlive a test.
type Act struct {
	Kind, Via string
	// Call is set if a run can make the call, and so show that it is harmless.
	Call *ast.CallExpr
	// Request says that it goes through http.DefaultTransport, if not through a fake.
	Request bool
	// Statement says that it goes to the database of a handle, which is harmless if the test made that.
	Statement bool
}

// Link is a call or a mention.
type Link struct {
	Pos token.Pos
	To  *Node
	// From is set if the link leads from a variable to what loading made it from.
	From *Variable
	// Runs says that the target may run, or be read, there and then.
	Runs bool
	// Told says that the target is a variable which is only told something, as a
	// logger is. Method is then what is called on it, if that is the project's.
	Told   bool
	Method *Node
}

type passedText struct {
	text string
	to   *Node
}

type indirectCall struct {
	pos       token.Pos
	signature string
}

// New reads the project's packages in a build.
func New(program *load.Program, analysis *effects.Analysis) *Graph {
	g := &Graph{
		program: program, analysis: analysis, nodes: map[string]*Node{},
		contracts: map[string][]string{}, stored: map[string][]*Node{}, startUp: map[*load.Package][]*Node{},
	}
	for _, pkg := range program.Local {
		g.declare(pkg)
	}
	for _, pkg := range program.Local {
		g.walk(pkg)
	}
	for _, pkg := range program.Local {
		g.linkTypes(pkg)
		g.addOtherPlatforms(pkg)
	}
	g.linkIndirectCalls()
	g.traceVariables()
	g.forgetMemos()
	g.findPassedPaths()
	return g
}

func (g *Graph) addPath(path string) {
	if path != "" && !slices.Contains(g.Paths, path) {
		g.Paths = append(g.Paths, path)
	}
}

// findPassedPaths takes a constant for a path if the function that gets it may read files.
func (g *Graph) findPassedPaths() {
	reads := map[*Node]bool{}
	for _, passed := range g.passed {
		if _, known := reads[passed.to]; !known {
			reads[passed.to] = slices.ContainsFunc(Reached([]*Node{passed.to}, runs), func(node *Node) bool { return node.readsFiles })
		}
		if reads[passed.to] {
			g.addPath(passed.text)
		}
	}
}

// Key names a package-level object or a method. It is the same whether the
// object comes from source or from export data.
func Key(object types.Object) string {
	if function, ok := object.(*types.Func); ok {
		return load.Qualified(function.Origin())
	}
	if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
		return ""
	}
	return object.Pkg().Path() + "." + object.Name()
}

// Node returns the node of an object of the project, or nil.
func (g *Graph) Node(object types.Object) *Node { return g.nodes[Key(object)] }

// declare makes a node for each thing that a package declares.
func (g *Graph) declare(pkg *load.Package) {
	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		g.nodes[Key(object)] = &Node{}
		g.noteContract(object.Type())
		if v, ok := object.(*types.Var); ok {
			g.variable(v).Package = pkg
		}
	}
	pkg.Functions(func(_ *load.File, _ *ast.FuncDecl, function *types.Func) {
		if function.Signature().Recv() != nil {
			g.nodes[Key(function)] = &Node{}
		}
		// A test may call the methods of an interface that it is given.
		for result := range function.Signature().Results().Variables() {
			g.noteContract(result.Type())
		}
	})
}

// addOtherPlatforms notes the declarations that another platform's build has in another form.
func (g *Graph) addOtherPlatforms(pkg *load.Package) {
	for symbol, kind := range g.analysis.Elsewhere(pkg.Meta) {
		node := g.nodes[pkg.Meta.PkgPath+"."+symbol]
		if node == nil {
			continue
		}
		node.Reads = append(node.Reads, Read{Name: "the platform", Senses: effects.Platform})
		if kind != "" {
			g.UsesProcessor = true
			node.Acts = append(node.Acts, Act{Kind: kind, Via: "another platform's " + symbol})
		}
	}
}

// IntrudesAsItLoads reports whether to import a package may have an effect, depend on
// its surroundings, start a goroutine, or change a variable of another package.
func (g *Graph) IntrudesAsItLoads(pkg *load.Package) bool {
	isOthers := func(v *Variable) bool { return v.Package != pkg }
	readsSettings := func(read Read) bool { return read.Senses&effects.Settings != 0 }
	// A statement needs a database, and to open one is an act of its own. So a table of migrations only holds its statements.
	standsAlone := func(act Act) bool { return !act.Statement }
	// What another package's variable was made from is that package's affair.
	isRunNow := func(link Link) bool { return link.Runs && (link.From == nil || link.From.Package == pkg) }
	return slices.ContainsFunc(Reached(g.startUp[pkg], isRunNow), func(node *Node) bool {
		if node.Variable != nil && isOthers(node.Variable) {
			return false
		}
		return slices.ContainsFunc(node.Acts, standsAlone) || node.Concurrent || slices.ContainsFunc(node.Reads, readsSettings) || slices.ContainsFunc(node.writes, isOthers)
	})
}

// Reached returns the roots, and the nodes that the links which follow accepts lead to.
func Reached(roots []*Node, follow func(Link) bool) []*Node {
	var found []*Node
	seen := map[*Node]bool{nil: true}
	add := func(node *Node) {
		if !seen[node] {
			seen[node], found = true, append(found, node)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(found); i++ {
		for _, link := range found[i].Links {
			if follow(link) {
				add(link.To)
			}
		}
	}
	return found
}

func runs(link Link) bool { return link.Runs }
