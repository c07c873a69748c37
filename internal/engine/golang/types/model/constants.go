package model

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Text returns a Go string as a value. One that is not UTF-8 crosses as bytes.
func Text(s string) plan.Value {
	if utf8.ValidString(s) {
		return plan.Str(s)
	}
	return plan.Binary([]byte(s))
}

// ConstantsIn returns the inputs that a function's body suggests: its literals,
// and those of the constants and tables that it names. Messages are left out.
func (m *Model) ConstantsIn(function *types.Func) []plan.Value {
	pkg, seen := m.Program.Main, map[types.Object]bool{}
	var found []plan.Value
	add := func(v plan.Value) {
		if len(found) < limits.GoConstants && len(v.Text) < limits.ConstantBytes && !slices.ContainsFunc(found, func(old plan.Value) bool { return old.Kind == v.Kind && old.Text == v.Text }) {
			found = append(found, v)
		}
	}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		if given := pkg.Info.Types[e]; given.Value != nil {
			literal, _ := e.(*ast.BasicLit)
			if char, ok := constant.Int64Val(constant.ToInt(given.Value)); literal != nil && literal.Kind == token.CHAR && ok {
				add(plan.Str(string(rune(char))))
			} else if v, ok := ConstantValue(given.Value); ok && v.Kind != plan.Bool {
				add(v)
			}
			return false
		}
		if object := pkg.Object(e); m.facts.values[object] != nil && !seen[object] {
			seen[object] = true
			ast.Inspect(m.facts.values[object], visit)
		}
		call, ok := n.(*ast.CallExpr)
		return !ok || suggest(pkg, call, add)
	}
	if decl := m.facts.bodies[function]; decl != nil {
		ast.Inspect(decl.Body, visit)
	}
	return found
}

// suggest adds the inputs that a call implies, and reports whether its arguments hold more.
func suggest(pkg *load.Package, call *ast.CallExpr, add func(plan.Value)) bool {
	if d, ok := documentFor(pkg, call); ok {
		add(plan.Str(d.sample()))
	}
	callee, text := pkg.Callee(call.Fun), pkg.FirstText(call)
	if callee == nil {
		return types.ExprString(call.Fun) != "panic"
	}
	switch name := load.Qualified(callee); {
	case text != "" && slices.Contains([]string{"regexp.MustCompile", "regexp.Compile", "regexp.MatchString"}, name):
		add(plan.Value{Kind: plan.Regex, Text: text})
	case text != "" && strings.HasPrefix(name, "time.Parse") && name != "time.ParseDuration":
		add(plan.Str(time.Date(2024, time.March, 15, 10, 30, 0, 0, time.UTC).Format(text)))
	default:
		return name != "errors.New" && name != "fmt.Errorf" && name != "net/http.Error" && !strings.HasPrefix(name, "log")
	}
	return false
}
