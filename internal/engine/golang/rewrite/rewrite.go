// Package rewrite adds probes, mutants and guards to Go source, by byte range.
// Every line keeps its number, so stack traces and compiler errors still point
// at the user's text.
package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// alias is the name under which rewritten files import package probe.
const alias = "assayProbe_"

// Level says how much of a function is rewritten.
type Level int

// The levels, from most to least. Guards are there at every level.
const (
	Full Level = iota
	// Blocks has line probes and loop limits, and leaves expressions alone.
	Blocks
	// Guards only stops effects.
	Guards
)

// Options configure a rewrite.
type Options struct {
	// Probe is the import path of package probe.
	Probe   string
	Effects *effects.Analysis
	// Fields gives the ID under which the use of a field is reported, and Variables
	// the IDs for a package-level variable, by its reach.Key.
	Fields    map[types.Object]string
	Variables map[string][]string
	// Reads are places, in ascending order, that need a probe in whichever package they lie.
	Reads []token.Pos
	// Acts are the calls that need a probe of their own.
	Acts map[*ast.CallExpr]bool
	// Scans are the calls that report which row they fill in.
	Scans map[*ast.CallExpr][]*entry.Row
	// Handlers are the function literals that are scopes of their own.
	Handlers []*ast.FuncLit
	// Guides, if set, accepts the functions of other packages that get probes too.
	Guides func(*types.Func) bool
	// Levels lowers the level of the declarations that begin at these positions.
	Levels map[token.Pos]Level
	// Main, if set, is the new name of func main.
	Main string
	// ShowsCalls has the file's functions report their arguments to probe.Called.
	ShowsCalls bool
}

// Result is the rewritten source and what its numbers stand for.
type Result struct {
	// Files holds the text of each file that changed, by path.
	Files   map[string][]byte
	Scopes  []plan.Scope
	Probes  []plan.Probe
	Mutants []plan.Mutant
	// ScopeOf gives a function's index in Scopes.
	ScopeOf map[*types.Func]int
	// HandlerScopes does so for each of Options.Handlers.
	HandlerScopes map[*ast.FuncLit]int
	// Prints says that the code may write to standard output.
	Prints bool

	// Tried gives the probe of each of Options.Acts that has one.
	Tried map[*ast.CallExpr]int

	sites int
	fset  *token.FileSet
	// stretches are in the order of their starts.
	stretches []stretch
	// aside is the index of the scope for probes that belong to no function of the main package.
	aside int
}

// Program rewrites the main package, and adds guards to the user's others,
// with loop limits if they could have an effect.
func Program(program *load.Program, options Options) *Result {
	result := &Result{Files: map[string][]byte{}, ScopeOf: map[*types.Func]int{}, Tried: map[*ast.CallExpr]int{}, fset: program.Fset, aside: -1}
	result.HandlerScopes = map[*ast.FuncLit]int{}
	for _, pkg := range program.Local {
		for _, f := range pkg.Files {
			r := &rewriter{Result: result, Options: options, program: program, pkg: pkg, file: f}
			r.declarations()
			if len(r.edits) > 0 {
				result.Files[f.Path] = r.apply()
			}
		}
	}
	slices.SortStableFunc(result.stretches, func(a, b stretch) int { return int(a.from - b.from) })
	return result
}

type rewriter struct {
	*Result
	Options
	program *load.Program
	pkg     *load.Package
	file    *load.File
	edits   []edit

	// scope is the index of the function being rewritten, or -1 if it gets no probes.
	scope int
	level Level
	// muted counts the enclosing expressions in which no test could see a mutant.
	muted int
}

type edit struct {
	from, to int
	text     string
}

func (r *rewriter) declarations() {
	most := Blocks
	if r.pkg != r.program.Main && !r.file.IsHelper && !r.Effects.Risky(r.pkg.Meta) {
		most = Guards
	}
	for _, decl := range r.file.Syntax.Decls {
		r.scope, r.level = -1, max(r.Levels[decl.Pos()], most)
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.function(decl)
		case *ast.GenDecl:
			if decl.Tok == token.VAR {
				if holdsFunction(decl) && r.isMeasured() {
					r.openScope(decl, "var", nil)
				}
				r.children(decl)
			}
		}
	}
}

func holdsFunction(n ast.Node) bool { return firstFunction(n).IsValid() }

func (r *rewriter) function(decl *ast.FuncDecl) {
	function, _ := r.pkg.Info.Defs[decl.Name].(*types.Func)
	if decl.Body == nil || function == nil {
		return
	}
	if r.Main != "" && r.pkg.Types.Name() == "main" && decl.Recv == nil && decl.Name.Name == "main" {
		r.replace(decl.Name.Pos(), decl.Name.End(), r.Main)
	}
	if r.isMeasured() {
		r.openScope(decl, load.Symbol(function), decl.Doc)
		r.ScopeOf[function] = r.scope
		r.showCall(decl)
		r.emptiable(decl)
	} else if r.Guides != nil && r.Guides(function) && !r.file.IsHelper {
		r.openScope(decl, load.Symbol(function), nil)
	}
	r.block(decl.Body, true)
}

// literal rewrites a function literal, which belongs to the scope around it unless it is a handler.
func (r *rewriter) literal(e *ast.FuncLit) {
	if outer, level := r.scope, r.level; slices.Contains(r.Handlers, e) {
		r.openScope(e, "handler", nil)
		r.HandlerScopes[e], r.level = r.scope, level
		defer func() { r.scope = outer }()
	}
	r.block(e.Body, true)
}

func (r *rewriter) isMeasured() bool { return r.pkg == r.program.Main && !r.file.IsHelper }

func (r *rewriter) openScope(decl ast.Node, name string, doc *ast.CommentGroup) {
	r.scope, r.level = len(r.Scopes), r.Levels[decl.Pos()]
	r.Scopes = append(r.Scopes, plan.Scope{
		Name:    name,
		Line:    r.program.Line(decl.Pos()),
		EndLine: r.program.Line(decl.End()),
		Foreign: r.file != r.program.File,
		Doc:     doc.Text(),
	})
}

func (r *rewriter) offset(pos token.Pos) int { return r.program.Fset.File(pos).Offset(pos) }

// insert adds text at a position. Inserts at one position keep their order, so
// a wrapper is opened before its operands are visited and closed after.
func (r *rewriter) insert(pos token.Pos, text string) { r.replace(pos, pos, text) }

func (r *rewriter) replace(from, to token.Pos, text string) {
	r.edits = append(r.edits, edit{r.offset(from), r.offset(to), text})
}

// wrap makes a node the last argument of a function of package probe. The
// format has the function's name and its other arguments.
func (r *rewriter) wrap(n ast.Node, visit func(), format string, args ...any) {
	r.insert(n.Pos(), " "+alias+"."+fmt.Sprintf(format, args...))
	visit()
	r.insert(n.End(), ")")
}

func (r *rewriter) apply() []byte {
	r.insert(r.file.Syntax.Name.End(), "; import "+alias+" "+strconv.Quote(r.Probe))
	slices.SortStableFunc(r.edits, func(a, b edit) int { return a.from - b.from })
	var out []byte
	done := 0
	for _, e := range r.edits {
		out = append(append(out, r.file.Text[done:max(done, e.from)]...), e.text...)
		done = max(done, e.to)
	}
	return append(append(out, r.file.Text[done:]...), "\nvar _ = "+alias+".Hit\n"...)
}

// source returns a node's text on one line.
func (r *rewriter) source(n ast.Node) string {
	text := string(r.file.Text[r.offset(n.Pos()):r.offset(n.End())])
	if e, ok := n.(ast.Expr); ok && strings.Contains(text, "\n") {
		return strings.ReplaceAll(types.ExprString(e), "\n", `\n`)
	}
	return text
}

func (r *rewriter) probe(pos token.Pos, p plan.Probe) int {
	p.Scope, p.Line = r.scope, r.program.Line(pos)
	r.Probes = append(r.Probes, p)
	return len(r.Probes) - 1
}

func (r *rewriter) site(count int) int {
	r.sites += count
	return r.sites - count + 1
}
