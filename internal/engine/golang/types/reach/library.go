package reach

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"assay/internal/engine/golang/adapters/libraries"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
)

// calendar holds the methods of time.Time whose answers depend on its zone.
var calendar = []string{
	"AddDate", "AppendFormat", "Clock", "Date", "Day", "Format", "Hour", "ISOWeek", "IsDST", "Location", "Minute", "Month", "String",
	"Weekday", "Year", "YearDay", "Zone",
}

// library notes what a library's object reads and does. It stands in e, which may be part of a call.
func (w *walker) library(object types.Object, e ast.Expr, around *ast.CallExpr) {
	call := around
	if call != nil && call.Fun != e {
		call = nil
	}
	name, traits := object.Pkg().Name()+"."+object.Name(), w.analysis.TraitsOf(object)
	var effect effects.Effect
	if function, ok := object.(*types.Func); ok {
		name = object.Pkg().Name() + "." + load.Symbol(function)
		effect, _ = w.analysis.Of(function)
		w.UsesCalendar = w.UsesCalendar || load.Qualified(function) == "time.Time."+object.Name() && slices.Contains(calendar, object.Name())
	}
	w.UsesProcessor = w.UsesProcessor || name == "runtime.GOARCH"
	meta := w.program.All[object.Pkg().Path()]
	read := Read{Pos: e.Pos(), Name: name, Senses: traits & effects.Senses, Library: meta != nil && meta.Module != nil}
	if w.stampsLines(name, call) {
		read.Senses, read.Library = effects.Clock|effects.Zone, true
	}
	operand := w.pkg.FirstText(call)
	switch name {
	case "os.Getenv", "os.LookupEnv":
		read.Env = operand
	case "os.UserHomeDir":
		read.Env = "HOME"
	}
	if effect.Kind == "read" {
		w.node.readsFiles = true
		w.addPath(operand)
	}
	// A test can set a library's plain variable, whatever that was made from.
	_, isVariable := object.(*types.Var)
	isSettable := isVariable && load.IsPlain(object.Type()) && !w.node.Loads
	isIdle := isSettable || read.Library && w.isDropped(call)
	if read.Senses != 0 && !isIdle {
		w.node.Reads = append(w.node.Reads, read)
	}
	isFunction := func(arg ast.Expr) bool { return load.IsFunction(w.pkg.Info.TypeOf(arg)) }
	if traits&effects.Goroutines != 0 && call != nil && slices.ContainsFunc(call.Args, isFunction) {
		w.node.Concurrent = true
	}
	switch {
	case effect.Lasting() && effect.Paths > 0:
		w.node.Acts = append(w.node.Acts, Act{Kind: effect.Kind, Via: name, Call: call})
	case effect.Lasting():
		w.node.Acts = append(w.node.Acts, Act{Kind: effect.Kind, Via: name})
	case traits&effects.Connections != 0:
		w.node.Acts = append(w.node.Acts, Act{Kind: "network", Via: name, Statement: libraries.HasHandles(object.Pkg().Path())})
	case traits&effects.Requests != 0:
		w.node.Acts = append(w.node.Acts, Act{Kind: "network", Via: name, Call: call, Request: true})
	}
}

// stampsLines reports whether a call makes a logger that may put the date in a result.
func (w *walker) stampsLines(name string, call *ast.CallExpr) bool {
	if call == nil || len(call.Args) == 0 || !slices.Contains([]string{"log.New", "slog.NewTextHandler", "slog.NewJSONHandler"}, name) {
		return false
	}
	return !slices.Contains([]string{"os.Stderr", "io.Discard"}, Key(w.pkg.Object(call.Args[0])))
}

// isDropped reports whether nothing comes of a call's answer, as with a chain of a logger's methods.
func (w *walker) isDropped(call *ast.CallExpr) bool {
	if call == nil || slices.ContainsFunc(call.Args, isAddress) {
		return false
	}
	var inner ast.Node = call
	for _, outer := range slices.Backward(w.stack[:slices.Index(w.stack, inner)]) {
		switch outer := outer.(type) {
		case *ast.ExprStmt, *ast.DeferStmt:
			return true
		case *ast.SelectorExpr:
		case *ast.CallExpr:
			if outer.Fun != inner {
				return false
			}
		default:
			return false
		}
		inner = outer
	}
	return false
}

// toldTo returns the call of a method on e whose answer is dropped, or nil.
func (w *walker) toldTo(e ast.Expr, up int) *ast.CallExpr {
	selector, _ := w.parent(up).(*ast.SelectorExpr)
	call, _ := w.parent(up + 1).(*ast.CallExpr)
	if selector == nil || selector.X != e || call == nil || call.Fun != selector || !w.isDropped(call) {
		return nil
	}
	return call
}

func isAddress(e ast.Expr) bool {
	unary, ok := e.(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}
