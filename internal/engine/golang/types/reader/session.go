package reader

import (
	"go/ast"
	"go/token"
	"go/types"

	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
)

const (
	// deepest is far beyond the nesting of any expression that a test would repeat.
	deepest = 24
	// mostEffort bounds one session. Names that each lead to several others would
	// otherwise take exponential time.
	mostEffort = 200_000
)

// session is the tested.Language of Go. In its Results, -1 stands for a value that is not known.
type session struct {
	*Reader
	*tested.Script[ast.Expr]
	imports map[string]string
	// depth counts the expressions being read, since a name may lead back to itself, and effort all so far.
	depth, effort int
}

// descend reports whether one more expression may be read, and returns the way back.
func (s *session) descend() (ok bool, ascend func()) {
	s.depth++
	s.effort++
	return s.depth < deepest && s.effort <= mostEffort, func() { s.depth-- }
}

// statement reads an assignment, a declaration or a call, and reports whether it could.
func (s *session) statement(n ast.Stmt) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return s.assign(n)
	case *ast.ExprStmt:
		return s.evaluate(n.X, nil) >= 0
	case *ast.DeclStmt:
		return s.declare(n.Decl)
	}
	return false
}

func (s *session) declare(decl ast.Decl) bool {
	read := true
	for n := range ast.Preorder(decl) {
		spec, ok := n.(*ast.ValueSpec)
		if !ok || len(spec.Names) != 1 {
			continue
		}
		values := spec.Values
		if len(values) != 1 {
			values = []ast.Expr{&ast.CompositeLit{Type: spec.Type}}
		}
		read = s.assign(&ast.AssignStmt{Lhs: []ast.Expr{spec.Names[0]}, Rhs: values, Tok: token.DEFINE}) && read
	}
	return read
}

func (s *session) assign(statement *ast.AssignStmt) bool {
	first, isName := statement.Lhs[0].(*ast.Ident)
	if !isName || len(statement.Rhs) > 1 {
		return s.evaluate(&ast.BinaryExpr{X: statement.Lhs[0], Op: token.EQL, Y: statement.Rhs[0]}, nil) >= 0
	}
	right := statement.Rhs[0]
	if statement.Tok != token.DEFINE && statement.Tok != token.ASSIGN || mentions(right, first.Name) && s.Names[first.Name] != nil {
		s.Hold(first.Name, -1)
		return false
	}
	step := -1
	callable, args, isCall := s.match(s.resolve(right))
	if isCall {
		step = s.add(callable, args)
	}
	for _, left := range statement.Lhs {
		if name, ok := left.(*ast.Ident); ok && name.Name != "_" {
			s.Hold(name.Name, step)
		}
	}
	if isCall || len(statement.Lhs) > 1 {
		return isCall
	}
	_, isValue := s.value(right, nil)
	if _, calls := right.(*ast.CallExpr); calls && !isValue {
		return false
	}
	s.Define(first.Name, s.resolve(right))
	return true
}

func mentions(e ast.Expr, name string) bool {
	for n := range ast.Preorder(e) {
		if identifier, ok := n.(*ast.Ident); ok && identifier.Name == name {
			return true
		}
	}
	return false
}

// evaluate returns the step that gives an expression's value, adding it if need be, or -1.
func (s *session) evaluate(e ast.Expr, t types.Type) int {
	name, _ := e.(*ast.Ident)
	if name != nil {
		if step, known := s.Results[name.Name]; known {
			return step
		}
	}
	step, resolved := -1, s.resolve(e)
	if callable, args, ok := s.match(resolved); ok {
		step = s.add(callable, args)
	} else if v, ok := s.value(resolved, t); ok && t != nil {
		if v.Kind == plan.Var {
			return v.Index()
		}
		if held := s.model.Named(v.Name); v.Name == "" || held != nil && v.Kind == plan.Record && types.Identical(held, types.NewPointer(t)) {
			v.Name = s.model.Name(t)
		}
		step = s.Add(plan.Step{Args: []plan.Value{v}})
	}
	if name != nil && step >= 0 && s.Names[name.Name] != nil {
		s.Hold(name.Name, step)
	}
	return step
}

func (s *session) add(callable *plan.Callable, args []plan.Value) int {
	step := plan.Step{Call: callable.ID, Args: args}
	if callable.Receiver != nil {
		step.Receiver, step.Args = &args[0], args[1:]
	}
	return s.Add(step)
}
