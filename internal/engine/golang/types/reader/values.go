package reader

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
	"assay/internal/tests"
)

// resolve follows names to the expressions that they stand for.
func (s *session) resolve(e ast.Expr) ast.Expr {
	for range deepest {
		e = ast.Unparen(e)
		name, ok := e.(*ast.Ident)
		if !ok || s.Names[name.Name] == nil {
			break
		}
		e = s.Names[name.Name]
	}
	return e
}

// object returns the package-level object that an expression names, or nil.
func (s *session) object(e ast.Expr) types.Object {
	own := s.model.Program.Main.Types
	switch e := e.(type) {
	case *ast.Ident:
		if object := own.Scope().Lookup(e.Name); object != nil {
			return object
		}
		return types.Universe.Lookup(e.Name)
	case *ast.SelectorExpr:
		name, _ := e.X.(*ast.Ident)
		if name != nil && name.Name == own.Name() {
			return own.Scope().Lookup(e.Sel.Name)
		}
		if path := s.imports[types.ExprString(e.X)]; path != "" {
			if pkg := s.model.Program.Import(path); pkg != nil {
				return pkg.Scope().Lookup(e.Sel.Name)
			}
		}
	}
	return nil
}

// typeOf returns the type that an expression writes, or nil.
func (s *session) typeOf(e ast.Expr) types.Type {
	if name, ok := s.object(ast.Unparen(e)).(*types.TypeName); ok {
		return name.Type()
	}
	return s.model.Named(s.text(e))
}

// text writes an expression as it would stand inside the package.
func (s *session) text(e ast.Expr) string {
	return strings.ReplaceAll(" "+types.ExprString(ast.Unparen(e)), s.model.Program.Main.Types.Name()+".", "")[1:]
}

func (s *session) constant(e ast.Expr) (value constant.Value) {
	ok, ascend := s.descend()
	defer ascend()
	if !ok {
		return nil
	}
	defer func() {
		if recover() != nil { // package constant panics on operands that do not match
			value = nil
		}
	}()
	switch e := s.resolve(e).(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.UnaryExpr:
		return constant.UnaryOp(e.Op, s.constant(e.X), 0)
	case *ast.BinaryExpr:
		x, y := s.constant(e.X), s.constant(e.Y)
		if n, ok := constant.Uint64Val(constant.ToInt(y)); e.Op == token.SHL && ok && n < 64 {
			return constant.Shift(x, e.Op, uint(n))
		}
		if e.Op == token.QUO && x.Kind() == constant.Int && y.Kind() == constant.Int {
			return constant.BinaryOp(x, token.QUO_ASSIGN, y)
		}
		return constant.BinaryOp(x, e.Op, y)
	default:
		if c, ok := s.object(e).(*types.Const); ok {
			return c.Val()
		}
	}
	return nil
}

var specialFloats = map[string]string{"math.NaN()": "NaN", "math.Inf(1)": "Infinity", "math.Inf(-1)": "-Infinity", "math.Copysign(0, -1)": "-0"}

// value reads an expression of type t, which is nil if it is not known.
func (s *session) value(e ast.Expr, t types.Type) (plan.Value, bool) {
	ok, ascend := s.descend()
	defer ascend()
	if !ok || e == nil {
		return plan.Value{}, false
	}
	e = s.resolve(e)
	if name, ok := e.(*ast.Ident); ok {
		if step, known := s.Results[name.Name]; known {
			return plan.ResultOf(step), step >= 0
		}
	}
	if c := s.constant(e); c != nil {
		v, ok := model.ConstantValue(c)
		if t != nil && v.Kind == plan.Int && isFloat(t) {
			v.Kind = plan.Float
		}
		return v, ok
	}
	switch text := s.text(e); {
	case text == "nil" && t != nil:
		return zero(t), true // It also stands for a field that a table's row leaves out.
	case text == "nil":
		return plan.Value{Kind: plan.Null}, true
	case specialFloats[text] != "":
		return plan.Value{Kind: plan.Float, Text: specialFloats[text]}, true
	}
	if sentinel, ok := s.model.Sentinel(s.text(e)); ok {
		return sentinel.Value, true
	}
	if callable, args, ok := s.match(e); ok && callable.Receiver == nil {
		return plan.Value{Kind: plan.Make, Name: callable.ID, Items: args}, true
	}
	switch e := e.(type) {
	case *ast.StarExpr:
		return s.value(e.X, t)
	case *ast.UnaryExpr:
		v, ok := s.value(e.X, t)
		if t := s.model.Named(v.Name); t != nil && v.Kind == plan.Record {
			v.Name = s.model.Name(types.NewPointer(load.Deref(t)))
		}
		return v, ok && e.Op == token.AND
	case *ast.CompositeLit:
		return s.composite(e, t)
	case *ast.CallExpr:
		return s.conversion(e, t)
	}
	return plan.Value{}, false
}

func isFloat(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}

func zero(t types.Type) plan.Value {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Info()&types.IsBoolean != 0 {
			return plan.Boolean(false)
		} else if u.Info()&types.IsString != 0 {
			return plan.Str("")
		}
		return plan.Integer(0)
	case *types.Struct:
		return plan.Value{Kind: plan.Record}
	}
	return plan.Value{Kind: plan.Null}
}

// conversion reads T(x), and the calls that stand for literals.
func (s *session) conversion(e *ast.CallExpr, t types.Type) (plan.Value, bool) {
	function := s.text(e.Fun)
	if function == "time.Date" && len(e.Args) == 8 && s.text(e.Args[7]) == "time.UTC" {
		var n [7]int
		for i := range n {
			v, ok := s.value(e.Args[i], nil)
			if n[i] = v.Index(); !ok {
				return v, false
			}
		}
		when := time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], n[6], time.UTC)
		return plan.Value{Kind: plan.Time, Text: when.Format(time.RFC3339Nano)}, true
	}
	if len(e.Args) != 1 {
		return plan.Value{}, false
	}
	if function == "new" || function == "pointerTo" {
		return s.value(e.Args[0], t)
	}
	to := s.typeOf(e.Fun)
	v, ok := s.value(e.Args[0], to)
	switch {
	case function == "errors.New":
		return plan.Value{Kind: plan.Error, Name: "error", Text: v.Text}, ok && v.Kind == plan.String
	case to == nil:
		return v, false
	case v.Kind == plan.String && !types.Identical(to.Underlying(), types.Typ[types.String]):
		v = plan.Binary([]byte(v.Text))
	}
	if v.Kind != plan.Null && v.Kind != plan.Make {
		v.Name = s.model.Name(to)
	}
	return v, ok
}

func (s *session) composite(e *ast.CompositeLit, t types.Type) (plan.Value, bool) {
	if e.Type != nil && s.text(e.Type) != tests.ElidedType {
		t = s.typeOf(e.Type)
	}
	if t == nil {
		return plan.Value{}, false
	}
	v, all := plan.Value{Kind: plan.List, Name: s.model.Name(t)}, true
	read := func(e ast.Expr, t types.Type) plan.Value {
		part, ok := s.value(e, t)
		all = all && ok
		return part
	}
	for i, element := range e.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		switch u := load.Deref(t).Underlying().(type) {
		case *types.Struct:
			for j := range u.NumFields() {
				if f := u.Field(j); keyed && s.text(pair.Key) == f.Name() {
					v.Fields = append(v.Fields, plan.Field{Name: f.Name(), Value: read(pair.Value, f.Type())})
				} else if !keyed && i == j {
					v.Fields = append(v.Fields, plan.Field{Name: f.Name(), Value: read(element, f.Type())})
				}
			}
		case *types.Map:
			if all = all && keyed; keyed {
				v.Items = append(v.Items, read(pair.Key, u.Key()), read(pair.Value, u.Elem()))
			}
		case interface{ Elem() types.Type }:
			v.Items = append(v.Items, read(element, u.Elem()))
		}
	}
	switch u := load.Deref(t).Underlying().(type) {
	case *types.Struct:
		if v.Kind = plan.Record; model.Is(t, "time.Time") {
			return plan.Value{Kind: plan.Time, Text: time.Time{}.Format(time.RFC3339)}, true
		}
		for f := range u.Fields() {
			_, isBasic := f.Type().Underlying().(*types.Basic)
			if isBasic && s.model.Visible(f) && !slices.ContainsFunc(v.Fields, func(given plan.Field) bool { return given.Name == f.Name() }) {
				v.Fields = append(v.Fields, plan.Field{Name: f.Name(), Value: zero(f.Type())})
			}
		}
	case *types.Map:
		v.Kind = plan.Map
	case *types.Slice:
		if code.Type(u).Is("[]byte") {
			data := make([]byte, len(v.Items))
			for i, item := range v.Items {
				data[i] = byte(item.Index())
			}
			return plan.Binary(data), all
		}
	}
	return v, all
}
