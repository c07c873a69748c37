package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/load"
)

// textOperators gives the comparison that a function of strings or bytes makes.
var textOperators = map[string]string{
	"HasPrefix": "prefix", "TrimPrefix": "prefix", "CutPrefix": "prefix",
	"HasSuffix": "suffix", "TrimSuffix": "suffix", "CutSuffix": "suffix",
	"Equal": "==", "EqualFold": "==", "Compare": "==",
	"Contains": "in", "ContainsRune": "in", "ContainsAny": "in", "Count": "in", "Cut": "in", "Split": "in",
	"Index": "in", "IndexByte": "in", "IndexRune": "in", "IndexAny": "in", "LastIndex": "in", "LastIndexByte": "in",
}

// parsers gives the text that a function accepts as its first argument.
var parsers = map[string]string{
	"strconv.Atoi":        `^-?[0-9]{1,4}$`,
	"strconv.ParseInt":    `^-?[0-9]{1,4}$`,
	"strconv.ParseUint":   `^[0-9]{1,4}$`,
	"strconv.ParseFloat":  `^[0-9]{1,3}\.[0-9]{1,2}$`,
	"strconv.ParseBool":   `^(true|false)$`,
	"time.ParseDuration":  `^[1-9][0-9]?(ms|s|m|h)$`,
	"net.ParseIP":         `^192\.0\.2\.[1-9]$`,
	"net/netip.ParseAddr": `^192\.0\.2\.[1-9]$`,
}

// scan has a call that scans report which row it fills in, and reports whether the call was one.
func (r *rewriter) scan(e *ast.CallExpr) bool {
	rows := r.Scans[e]
	if rows == nil {
		return false
	}
	if destination, isList := entry.Filled(r.pkg, e); destination != nil {
		r.callee(e)
		for _, arg := range e.Args {
			if arg == destination {
				r.wrap(arg, func() { r.visit(arg) }, "Fills(%q, %t, ", rows[0].Name, isList)
			} else {
				r.visit(arg)
			}
		}
		return true
	}
	source := e.Fun.(*ast.SelectorExpr).X
	if t := r.pkg.Info.TypeOf(source); !load.IsPointer(t) && !types.IsInterface(t) {
		return false
	}
	r.wrap(source, func() { r.visit(source) }, "Scans(%q, ", rows[0].Name)
	if e.Ellipsis.IsValid() {
		byLength := map[int]string{}
		for _, row := range rows {
			byLength[len(row.Columns)] = row.Name
		}
		r.wrap(e.Args[0], func() {}, "Spreads(%s, ", fmt.Sprintf("%#v", byLength))
	}
	return true
}

func (r *rewriter) call(e *ast.CallExpr) {
	if r.scan(e) {
		return
	}
	r.callee(e)
	if r.unobservable(e) {
		r.muted++
		defer func() { r.muted-- }()
	}
	if r.level == Full && !e.Ellipsis.IsValid() && (r.allocation(e) || r.traced(e)) {
		return
	}
	_, isBuiltin := r.pkg.Object(e.Fun).(*types.Builtin)
	for _, arg := range e.Args {
		if isBuiltin || r.pkg.Info.Types[e.Fun].IsType() || r.is(arg, types.IsString) {
			r.visit(arg)
		} else {
			r.operand(arg)
		}
	}
}

// allocation limits the sizes given to make and to Repeat.
func (r *rewriter) allocation(e *ast.CallExpr) bool {
	callee := r.pkg.Object(e.Fun)
	_, isMake := callee.(*types.Builtin)
	isMake = isMake && callee.Name() == "make"
	if function, ok := callee.(*types.Func); !isMake && (!ok || function.Name() != "Repeat" || !isText(function)) {
		return false
	}
	for i, arg := range e.Args {
		isCapacity := isMake && i == 2
		if isCapacity {
			r.muted++
		}
		if i > 0 && r.anchored(arg) && r.is(arg, types.IsInteger) {
			r.wrap(arg, func() { r.visit(arg) }, "Size(")
		} else {
			r.visit(arg)
		}
		if isCapacity {
			r.muted--
		}
	}
	return true
}

func isText(function *types.Func) bool {
	name := load.Qualified(function)
	return name == "strings."+function.Name() || name == "bytes."+function.Name()
}

// traced reports the operands of a library function that compares them, and
// whether the call was one.
func (r *rewriter) traced(e *ast.CallExpr) bool {
	function := r.pkg.Callee(e.Fun)
	if function == nil || len(e.Args) == 0 || len(e.Args) != function.Signature().Params().Len() {
		return false
	}
	name, params := load.Qualified(function), function.Signature().Params()
	visit := func(args []ast.Expr) {
		for _, arg := range args {
			r.visit(arg)
		}
	}
	both := func(format string, args ...any) {
		r.wrap(span{e.Args[0].Pos(), e.Args[1].End()}, func() { visit(e.Args) }, format, args...)
	}
	first := func(pattern string) {
		r.wrap(e.Args[0], func() { r.visit(e.Args[0]) }, "Match(%d, %s, ", r.site(1), pattern)
		visit(e.Args[1:])
	}
	receiver, _ := e.Fun.(*ast.SelectorExpr)
	switch {
	case isText(function) && textOperators[function.Name()] != "":
		both("Both[%s, %s](%d, %q, ", params.At(0).Type(), params.At(1).Type(), r.site(1), textOperators[function.Name()])
	case (name == "slices.Contains" || name == "slices.Index") && r.is(e.Args[1], types.IsOrdered):
		both("Among(%d, ", r.site(1))
	case parsers[name] != "":
		first(alias + ".Pattern(`" + parsers[name] + "`)")
	case strings.HasPrefix(name, "regexp.Regexp.") && receiver != nil && isName(receiver.X) && r.is(e.Args[0], types.IsString) &&
		!r.pkg.Info.Types[receiver.X].IsType() && !strings.HasPrefix(function.Name(), "Subexp"):
		first(r.source(receiver.X))
	default:
		return false
	}
	return true
}

type span struct{ from, to token.Pos }

func (s span) Pos() token.Pos { return s.from }
func (s span) End() token.Pos { return s.to }

var (
	// replaced are the functions for which package probe has one of the same name.
	replaced      = []string{"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc", "runtime.SetFinalizer", "runtime.Caller", "runtime.NumCPU"}
	clientMethods = []string{"Do", "Get", "Head", "Post", "PostForm"}
	// testMethods gives, for a method of testing.T, the one of probe.Test that stands for it.
	testMethods = map[string]string{
		"Cleanup": "Cleanup", "TempDir": "TempDir", "Setenv": "Setenv", "Chdir": "Chdir", "Context": "Context", "Name": "Name",
		"Helper": "Helper", "Log": "Log", "Logf": "Logf", "Fatal": "Fatal", "Error": "Fatal", "Skip": "Fatal",
		"Fatalf": "Fatalf", "Errorf": "Fatalf", "Skipf": "Fatalf", "FailNow": "FailNow", "Fail": "FailNow", "SkipNow": "FailNow",
	}
)

// reference guards a name that stands for an effect, whether it is called here
// or kept for later.
func (r *rewriter) reference(e ast.Expr) {
	selector, _ := e.(*ast.SelectorExpr)
	inner := func() {
		if selector != nil {
			r.visit(selector.X)
		}
	}
	switch object := r.pkg.Object(e).(type) {
	case *types.Var:
		if object.Pkg() == nil || object.Pkg().Path() != "os" || object.IsField() {
			break
		}
		r.Prints = r.Prints || object.Name() == "Stdout"
		// Standard input is empty under go test, as it is here.
		if object.Name() == "Args" {
			r.insert(e.Pos(), "(*"+alias+`.Outside("os.`+object.Name()+`", &`)
			r.insert(e.End(), "))")
			return
		}
	case *types.Func:
		name := load.Qualified(object)
		r.Prints = r.Prints || strings.HasPrefix(name, "fmt.Print")
		effect, hasEffect := r.Effects.Of(object)
		switch {
		case r.file.IsHelper && strings.HasPrefix(name, "testing.") && testMethods[object.Name()] != "" && selector != nil && r.pkg.Info.Types[selector.X].IsValue():
			r.wrap(selector.X, inner, "StandIn(")
			r.replace(selector.Sel.Pos(), selector.Sel.End(), testMethods[object.Name()])
			return
		case slices.Contains(replaced, name):
			r.wrap(e, func() { r.insert(e.End(), ", "+alias+"."+object.Name()) }, "Instead(")
			return
		case hasEffect && object.Signature().TypeParams() == nil:
			r.wrap(e, inner, "Guard(%q, %q, %d, ", effect.Kind, object.Pkg().Name()+"."+load.Symbol(object), effect.Paths)
			return
		case name == "net/http.Client."+object.Name() && slices.Contains(clientMethods, object.Name()) &&
			selector != nil && load.IsPointer(r.pkg.Info.TypeOf(selector.X)) && r.pkg.Info.Types[selector.X].IsValue():
			r.wrap(selector.X, inner, "Client(")
			return
		}
	}
	inner()
}
