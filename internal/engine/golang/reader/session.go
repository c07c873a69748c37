package reader

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/golang/code"
	"assay/internal/engine/plan"
)

const (
	// deepest is far beyond the nesting of any expression that a test would repeat.
	deepest = 24
	// mostEffort is enough for a table of thousands of rows. Names that each lead
	// to several others would otherwise take exponential time.
	mostEffort = 200_000
)

// session follows one path through a function: one row of a table, or one subtest.
type session struct {
	*Reader
	imports map[string]string
	// names holds the expression that each variable was given, and fixtures
	// that which each one-line function returns.
	names, fixtures map[string]ast.Expr
	// rows holds the fields of each loop variable that ranges over a table.
	rows map[string]map[string]ast.Expr
	// steps holds the step whose result each variable has, or -1 if it is unknown.
	steps map[string]int

	plan  plan.Plan
	calls []call
	// checked holds the steps whose results an assertion looks at.
	checked map[int]bool
	test    string
	// asserts says that the path can fail a test, and lost that it has a
	// statement whose effect on later calls is unknown.
	asserts, lost bool
	report        func(*session)
	// depth counts the expressions being read, since a name may lead back to itself.
	depth int
	// effort counts the expressions read on all paths through the function.
	effort *int
}

// call is a step that calls a target.
type call struct {
	step    int
	pos     token.Pos
	checked bool
	want    ast.Expr
}

func (s *session) fork() *session {
	f := *s
	f.names, f.rows, f.steps = maps.Clone(s.names), maps.Clone(s.rows), maps.Clone(s.steps)
	f.plan.Steps, f.calls, f.checked, f.asserts = slices.Clone(s.plan.Steps), nil, nil, false
	return &f
}

// descend reports whether one more expression may be read, and returns the way back.
func (s *session) descend() (ok bool, ascend func()) {
	s.depth++
	*s.effort++
	return s.depth < deepest && !s.isSpent(), func() { s.depth-- }
}

func (s *session) isSpent() bool { return *s.effort > mostEffort }

func (s *session) finish() {
	for i, c := range s.calls {
		s.calls[i].checked = s.checked[c.step]
	}
	if s.report != nil && len(s.calls) > 0 {
		s.report(s)
	}
}

func (s *session) isFollowedByCheck(step int) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.checked)), func(other int) bool { return other > step })
}

// planFor returns the plan with a step as its focus. After a function, whose
// result says it all, the rest is left out.
func (s *session) planFor(step int) plan.Plan {
	if only := s.plan.Steps[step]; only.Receiver == nil && !(plan.Value{Items: only.Args}).Has(plan.Var) && !s.isUsed(step) {
		return plan.Plan{Steps: []plan.Step{only}}
	}
	return plan.Plan{Steps: slices.Clone(s.plan.Steps), Focus: step}
}

func (s *session) isUsed(step int) bool {
	used := false
	s.plan.Walk(func(v plan.Value) { used = used || v.Kind == plan.Var && v.Index() == step })
	return used
}

func (s *session) run(list []ast.Stmt) {
	for _, statement := range list {
		if s.isSpent() {
			s.lost = true
			return
		}
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			s.assign(statement)
		case *ast.ExprStmt:
			s.expression(statement.X)
		case *ast.ReturnStmt:
			for _, e := range statement.Results {
				s.observe(e)
			}
		case *ast.DeclStmt:
			s.declare(statement.Decl)
		case *ast.IfStmt:
			s.run([]ast.Stmt{statement.Init})
			s.observe(statement.Cond)
			s.asserts = s.asserts || fails(statement.Body)
		case *ast.RangeStmt:
			s.table(statement)
		}
	}
}

func fails(n ast.Node) bool {
	for inner := range ast.Preorder(n) {
		if selector, ok := inner.(*ast.SelectorExpr); ok &&
			slices.Contains([]string{"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow"}, selector.Sel.Name) {
			return true
		}
	}
	return false
}

func (s *session) declare(decl ast.Decl) {
	for n := range ast.Preorder(decl) {
		spec, ok := n.(*ast.ValueSpec)
		switch {
		case !ok || len(spec.Names) != 1:
		case len(spec.Values) == 1:
			s.assign(&ast.AssignStmt{Lhs: []ast.Expr{spec.Names[0]}, Rhs: spec.Values, Tok: token.DEFINE})
		default:
			s.assign(&ast.AssignStmt{Lhs: []ast.Expr{spec.Names[0]}, Rhs: []ast.Expr{&ast.CompositeLit{Type: spec.Type}}, Tok: token.DEFINE})
		}
	}
}

func (s *session) assign(statement *ast.AssignStmt) {
	first, isName := statement.Lhs[0].(*ast.Ident)
	if !isName || len(statement.Rhs) > 1 {
		s.lost = s.evaluate(&ast.BinaryExpr{X: statement.Lhs[0], Op: token.EQL, Y: statement.Rhs[0]}, nil) < 0 || s.lost
		return
	}
	right := statement.Rhs[0]
	if s.text(right) == first.Name {
		return
	}
	if statement.Tok != token.DEFINE && statement.Tok != token.ASSIGN || mentions(right, first.Name) && s.names[first.Name] != nil {
		s.steps[first.Name] = -1
		delete(s.names, first.Name)
		return
	}
	step := -1
	callable, args, isCall := s.match(s.resolve(right))
	if isCall {
		step = s.add(callable, args, right.Pos())
	}
	for _, left := range statement.Lhs {
		if name, ok := left.(*ast.Ident); ok && name.Name != "_" {
			s.steps[name.Name] = step
			delete(s.names, name.Name)
		}
	}
	if _, calls := right.(*ast.CallExpr); isCall || len(statement.Lhs) > 1 {
		return
	} else if _, ok := s.value(right, nil); ok || !calls {
		s.names[first.Name] = s.resolve(right)
		delete(s.steps, first.Name)
	}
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
		if step, known := s.steps[name.Name]; known {
			return step
		}
	}
	step, resolved := -1, s.resolve(e)
	if callable, args, ok := s.match(resolved); resolved != nil && ok {
		step = s.add(callable, args, e.Pos())
	} else if v, ok := s.value(resolved, t); ok && t != nil {
		if v.Kind == plan.Var {
			return v.Index()
		}
		if held := s.model.Named(v.Name); v.Name == "" || held != nil && v.Kind == plan.Record && types.Identical(held, types.NewPointer(t)) {
			v.Name = s.model.Name(t)
		}
		s.plan.Steps = append(s.plan.Steps, plan.Step{Args: []plan.Value{v}})
		step = len(s.plan.Steps) - 1
	}
	if name != nil && step >= 0 && s.names[name.Name] != nil {
		s.steps[name.Name] = step
		delete(s.names, name.Name)
	}
	return step
}

func (s *session) add(callable *plan.Callable, args []plan.Value, pos token.Pos) int {
	step := plan.Step{Call: callable.ID, Args: args}
	if callable.Receiver != nil {
		step.Receiver, step.Args = &args[0], args[1:]
	}
	s.plan.Steps = append(s.plan.Steps, step)
	if s.isTarget(callable.ID) && !s.lost {
		s.calls = append(s.calls, call{step: len(s.plan.Steps) - 1, pos: pos})
	}
	return len(s.plan.Steps) - 1
}

func (s *session) expression(e ast.Expr) {
	invoked, ok := e.(*ast.CallExpr)
	if !ok {
		return
	}
	function := s.text(invoked.Fun)
	if len(invoked.Args) == 2 && strings.HasSuffix(function, ".Run") {
		if body, ok := invoked.Args[1].(*ast.FuncLit); ok {
			s.subtest(invoked.Args[0], body)
			return
		}
	}
	if step := s.evaluate(e, nil); step >= 0 {
		// All that a function without results shows is what it did to its arguments.
		if c := s.model.Callables[s.plan.Steps[step].Call]; c != nil && c.Void && c.Receiver == nil {
			s.check(step, nil)
		}
		return
	}
	switch isAssertion := len(invoked.Args) > 1 && s.steps[s.text(invoked.Args[0])] == -1; {
	case strings.HasSuffix(function, ".Parallel"), strings.HasSuffix(function, ".Helper"):
	case strings.HasPrefix(function, "want"), strings.HasPrefix(function, "assert"), strings.HasPrefix(function, "require"):
		s.asserts = s.asserts || isAssertion
		s.observe(e)
	case strings.HasPrefix(function, "fmt."):
		s.observe(e)
	default:
		s.lost = true
	}
}

func (s *session) subtest(title ast.Expr, body *ast.FuncLit) {
	sub := s.fork()
	if name, ok := s.value(title, nil); ok {
		sub.test += "/" + code.RunName(name.Text)
	}
	sub.run(body.Body.List)
	sub.finish()
}

// observe notes the calls and results that a condition or an assertion looks
// at, and what it compares them with.
func (s *session) observe(e ast.Expr) {
	var operands []ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		s.observe(e.X)
		return
	case *ast.BinaryExpr:
		operands = []ast.Expr{e.X, e.Y}
	case *ast.FuncLit:
		s.run(e.Body.List)
		s.check(len(s.plan.Steps)-1, nil)
		return
	default:
		if step := s.evaluate(e, nil); step >= 0 {
			s.check(step, nil)
			return
		}
		if invoked, ok := e.(*ast.CallExpr); ok {
			operands = invoked.Args
		} else if selector, ok := e.(*ast.SelectorExpr); ok {
			s.observe(selector.X)
		}
	}
	for i, operand := range operands {
		step := s.evaluate(operand, nil)
		if other := 2*len(operands) - 3 - i; step >= 0 && other >= 0 && other < len(operands) && other != i {
			s.check(step, s.resolve(operands[other]))
		} else if step >= 0 {
			s.check(step, nil)
		} else {
			s.observe(operand)
		}
	}
}

func (s *session) check(step int, want ast.Expr) {
	if s.checked == nil {
		s.checked = map[int]bool{}
	}
	s.checked[step] = true
	for i, c := range s.calls {
		if c.step == step && c.want == nil {
			s.calls[i].want = want
		}
	}
}
