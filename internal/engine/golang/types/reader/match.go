package reader

import (
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
)

// Placeholders stand for a callable's arguments in its pattern.
const (
	placeholder = "assayArg"
	rest        = placeholder + "s"
)

// pattern is a callable's template, parsed.
type pattern struct {
	callable *plan.Callable
	syntax   ast.Expr
}

func patternsOf(m *model.Model) []pattern {
	var patterns []pattern
	for _, id := range slices.Sorted(maps.Keys(m.Callables)) {
		c := m.Callables[id]
		call := model.CallOf(c)
		var args []code.Text
		for i := range call.Params {
			args = append(args, code.Raw(placeholder+strconv.Itoa(i)))
		}
		// An assignment is read as a comparison, which is an expression.
		text := strings.Replace(m.Plain(code.Fill(call.Template, args, code.Raw(rest))), " = ", " == ", 1)
		if syntax, err := parser.ParseExpr(text); err == nil && text != placeholder+"0" && !call.Sleeps {
			patterns = append(patterns, pattern{c, syntax})
		}
	}
	return patterns
}

// binding is what an expression has in the places of a pattern's placeholders.
type binding struct {
	args   map[int]ast.Expr
	listed []ast.Expr
	spread bool
}

// match finds the callable that an expression calls, and reads its arguments.
// A method's receiver comes first among them.
func (s *session) match(e ast.Expr) (*plan.Callable, []plan.Value, bool) {
	ok, ascend := s.descend()
	defer ascend()
	if !ok || e == nil {
		return nil, nil, false
	}
	for _, p := range s.patterns {
		b := &binding{args: map[int]ast.Expr{}}
		if !s.unify(p.syntax, e, b) {
			continue
		}
		undo := s.Checkpoint()
		if args, ok := s.arguments(p.callable, b); ok {
			return p.callable, args, true
		}
		undo()
	}
	return nil, nil, false
}

func (s *session) unify(want, got ast.Expr, b *binding) bool {
	got = ast.Unparen(got)
	switch want := want.(type) {
	case *ast.Ident:
		if index, found := strings.CutPrefix(want.Name, placeholder); found {
			i, _ := strconv.Atoi(index)
			b.args[i] = got
			return true
		}
		return s.ownName(got) == want.Name
	case *ast.SelectorExpr:
		got, ok := got.(*ast.SelectorExpr)
		return ok && want.Sel.Name == got.Sel.Name && s.unify(want.X, got.X, b)
	case *ast.UnaryExpr:
		if got, ok := got.(*ast.UnaryExpr); ok {
			return s.unify(want.X, got.X, b)
		}
		return s.unify(want.X, got, b)
	case *ast.BinaryExpr:
		got, ok := got.(*ast.BinaryExpr)
		return ok && want.Op == got.Op && s.unify(want.X, got.X, b) && s.unify(want.Y, got.Y, b)
	case *ast.CompositeLit:
		got, ok := got.(*ast.CompositeLit)
		return ok && got.Type != nil && s.unify(want.Type, got.Type, b) && s.unifyAll(want.Elts, got.Elts, b)
	case *ast.CallExpr:
		got, ok := got.(*ast.CallExpr)
		if !ok {
			return false
		}
		b.spread = b.spread || got.Ellipsis.IsValid()
		return (s.unify(want.Fun, got.Fun, b) || s.isInferred(want.Fun, got.Fun, b)) && s.unifyAll(want.Args, got.Args, b)
	}
	return reflect.TypeOf(want) == reflect.TypeOf(got) && types.ExprString(want) == s.text(got)
}

// isInferred reports whether a call names a generic function, and leaves its type arguments to be inferred.
func (s *session) isInferred(want, got ast.Expr, b *binding) bool {
	switch want := want.(type) {
	case *ast.IndexExpr:
		return s.unify(want.X, got, b)
	case *ast.IndexListExpr:
		return s.unify(want.X, got, b)
	}
	return false
}

// ownName returns the name that an expression is, inside the package, or "".
func (s *session) ownName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		if owner, ok := e.X.(*ast.Ident); ok && owner.Name == s.model.Program.Main.Types.Name() {
			return e.Sel.Name
		}
	}
	return ""
}

func (s *session) unifyAll(want, got []ast.Expr, b *binding) bool {
	if len(want) == 1 && types.ExprString(want[0]) == rest {
		b.listed = got
		return true
	}
	return slices.EqualFunc(want, got, func(w, g ast.Expr) bool { return s.unify(w, g, b) })
}

func (s *session) arguments(c *plan.Callable, b *binding) ([]plan.Value, bool) {
	call := model.CallOf(c)
	first := len(call.Params) - len(c.Params)
	var args []plan.Value
	if first == 1 {
		receiver, ok := s.receiver(b.args[0], call.Params[0])
		if args = append(args, receiver); !ok {
			return nil, false
		}
	}
	if call.TakesT && len(b.listed) > call.TAt {
		b.listed = slices.Concat(b.listed[:call.TAt], b.listed[call.TAt+1:])
	}
	used := 0
	for j, param := range c.Params {
		t := call.Params[first+j]
		v, ok := plan.Value{Kind: plan.Omit}, param.Optional
		switch {
		case b.args[first+j] != nil:
			v, ok = s.value(b.args[first+j], t)
		case call.Keyed:
			for _, element := range b.listed {
				if pair, keyed := element.(*ast.KeyValueExpr); keyed && s.text(pair.Key) == param.Name {
					v, ok = s.value(pair.Value, t)
					used++
				}
			}
		case param.Variadic && !b.spread && j <= len(b.listed):
			v, ok = s.composite(&ast.CompositeLit{Elts: b.listed[j:]}, t)
			used = len(b.listed)
		case j < len(b.listed):
			v, ok = s.value(b.listed[j], t)
			used++
		}
		if param.Variadic && v.Kind == plan.Null {
			v.Kind = plan.List
		}
		// The search gives nil only to code that checks for it. What a person wrote may have it anywhere.
		v.OffType = v.Kind == plan.Null && !takesNull(param.Type)
		if args = append(args, v); !ok {
			return nil, false
		}
	}
	return args, used == len(b.listed)
}

func takesNull(t *plan.Type) bool {
	return t != nil && (t.Kind == plan.Null || t.Kind == plan.Any || t.Kind == plan.Union && slices.ContainsFunc(t.Options, takesNull))
}

// receiver reads an expression that methods are called on, as a Var.
func (s *session) receiver(e ast.Expr, want types.Type) (plan.Value, bool) {
	step := s.evaluate(e, load.Deref(want))
	if step < 0 {
		return plan.Value{}, false
	}
	var has types.Type
	if c := s.Callable(step); c == nil {
		has = s.model.Named(s.Steps[step].Args[0].Name)
	} else if results := model.CallOf(c).Results; len(results) > 0 {
		has = results[0]
	}
	return plan.ResultOf(step), has != nil && code.Type(load.Deref(has)).Is(code.Type(load.Deref(want)).Full())
}
