package model

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// Sentinel is a package-level value that tests name: an error that they compare
// with errors.Is, or another value that the code knows by its identity.
type Sentinel struct {
	// Value is the Ref that stands for it.
	Value      plan.Value
	Expression code.Text
	Type       types.Type

	isConstant bool
	// offered says that the code looks for it, so that it is worth passing in.
	offered bool
}

func (s Sentinel) isError() bool { return s.Value.Text == "error" }

// Sentinel returns the one with a name, if there is one.
func (m *Model) Sentinel(name string) (Sentinel, bool) {
	at := slices.IndexFunc(m.sentinels, func(s Sentinel) bool { return s.Value.Name == name })
	if at < 0 {
		return Sentinel{}, false
	}
	return m.sentinels[at], true
}

func (m *Model) findSentinels() {
	for _, object := range m.facts.used {
		m.addError(object, m.facts.compared[object.Name()])
	}
	for _, object := range declared(m.own()) {
		m.addError(object, false)
		m.addMarker(object)
	}
	for _, name := range []string{"io/fs.ErrNotExist", "io.EOF", "context.Canceled", "context.DeadlineExceeded"} {
		importPath, name, _ := strings.Cut(name, ".")
		if m.Program.All[importPath] != nil && (importPath == "io/fs" || m.Program.Main.Meta.Imports[importPath] != nil) {
			m.addError(m.Program.Import(importPath).Scope().Lookup(name), false)
		}
	}
	// The errors of the user's other packages are often passed on unnamed.
	for _, pkg := range m.Program.Local[1:] {
		if !slices.ContainsFunc(pkg.Types.Scope().Names(), isErrorName) {
			continue
		}
		if seen := m.Program.Import(pkg.Meta.PkgPath); seen != nil {
			for _, object := range declared(seen) {
				m.addError(object, false)
			}
		}
	}
}

func isErrorName(name string) bool { return strings.HasPrefix(strings.ToLower(name), "err") }

func (m *Model) addSentinel(object types.Object, s Sentinel) {
	s.Value.Kind, s.Value.Name, s.Expression = plan.Ref, m.Plain(code.Name(object)), code.Name(object)
	if _, known := m.Sentinel(s.Value.Name); !known {
		m.sentinels = append(m.sentinels, s)
	}
}

func (m *Model) addError(object types.Object, offered bool) {
	if object.Pkg() == nil || object.Parent() != object.Pkg().Scope() || !m.Visible(object) {
		return
	}
	_, isVariable := object.(*types.Var)
	_, isConstant := object.(*types.Const)
	isNamedError := isErrorName(object.Name()) && types.AssignableTo(object.Type(), errorType)
	if isVariable && IsError(object.Type()) || (isVariable || isConstant) && isNamedError {
		m.addSentinel(object, Sentinel{Value: plan.Value{Text: "error"}, Type: errorType, isConstant: isConstant, offered: offered})
	}
}

// addMarker takes a variable such as Anonymous = &User{}, which never changes and is compared or returned.
func (m *Model) addMarker(object types.Object) {
	v, ok := object.(*types.Var)
	if !ok || !m.Visible(v) || m.facts.values[v] == nil || m.facts.written[v] || m.isSeam(v) {
		return
	}
	if load.IsPlain(v.Type()) || !types.Comparable(v.Type()) || holdsLock(v.Type()) || !m.Spellable(v.Type()) {
		return
	}
	// One that is made from the surroundings is a setting or a client, which no test may pass.
	isCompared := m.facts.compared[v.Name()]
	if (isCompared || m.facts.returned[v]) && m.keepsToItself(v) {
		m.addSentinel(v, Sentinel{Type: v.Type(), offered: isCompared})
	}
}

// errors returns the errors to pass in, or to reply with.
func (m *Model) errors() []*plan.Type {
	return append([]*plan.Type{{Kind: plan.Error, Name: "error"}}, m.sentinelsOf(errorType)...)
}

// sentinelsOf returns the sentinels of a type that the code looks for.
func (m *Model) sentinelsOf(t types.Type) (options []*plan.Type) {
	for _, s := range m.sentinels {
		if s.offered && types.Identical(s.Type, t) {
			options = append(options, literal(s.Value))
		}
	}
	return options
}

// NegativeConstant returns the constant, such as NotFound = -1, by which a callable's body knows a number, or nil.
// A positive one is a limit or a default, which a result may equal by chance.
func (m *Model) NegativeConstant(c *plan.Callable, v plan.Value, t types.Type) *types.Const {
	if c == nil || v.Kind != plan.Int || !strings.HasPrefix(v.Text, "-") || CallOf(c).function == nil {
		return nil
	}
	decl := m.facts.bodies[CallOf(c).function.Origin()]
	if decl == nil {
		return nil
	}
	for n := range ast.Preorder(decl.Body) {
		name, _ := n.(*ast.Ident)
		known, ok := m.Program.Main.Info.Uses[name].(*types.Const)
		if !ok || !m.Program.Owns(known) || known.Parent() != known.Pkg().Scope() || !m.Visible(known) {
			continue
		}
		if known.Val().Kind() == constant.Int && known.Val().ExactString() == v.Text && types.AssignableTo(known.Type(), t) {
			return known
		}
	}
	return nil
}
