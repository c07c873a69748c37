package model

import (
	"go/ast"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// presets holds, for a field or a parameter, the constants that it gets where the project builds one of the file's
// receivers. Types that share a part, as stores share a base with a dialect, each give it a constant of their own.
type presets map[*types.Var]preset

type preset struct {
	constants []*types.Const
	// isOpen says that it may get other values too.
	isOpen bool
}

// findPresets reads the literals of the file's receivers in the package, or else in its tests.
func (m *Model) findPresets() {
	pkg := m.Program.Main
	receivers := map[string]*types.Named{}
	pkg.Functions(func(f *load.File, _ *ast.FuncDecl, function *types.Func) {
		if owner := load.Receiver(function); owner != nil && f == m.Program.File {
			receivers[owner.Obj().Name()] = owner
		}
	})
	own, tested := presets{}, presets{}
	for _, f := range pkg.Files {
		if !f.IsHelper {
			m.readPresets(f, receivers, own)
		}
	}
	for _, f := range m.Tests {
		m.readPresets(f, receivers, tested)
	}
	for slot, given := range tested {
		if len(own[slot].constants) == 0 {
			// A test shows a value that makes sense, and rules out no other.
			own[slot] = given.with(nil)
		}
	}
	m.presets = own
	pkg.Functions(func(f *load.File, decl *ast.FuncDecl, _ *types.Func) {
		if f != m.Program.File && decl.Recv == nil {
			m.presetParameters(decl.Body)
		}
	})
}

// presetParameters gives a constructor's parameters the constants of the fields that it copies them to,
// as a test may call it where the project writes a literal.
func (m *Model) presetParameters(body ast.Node) {
	for n := range ast.Preorder(body) {
		for field, value := range m.slotsOf(n) {
			given := m.presets[field]
			if value == nil || !field.IsField() || len(given.constants) == 0 {
				continue
			}
			param, _ := m.Program.Main.Object(value).(*types.Var)
			if param != nil && param.Kind() == types.ParamVar && len(m.presets[param].constants) == 0 {
				m.presets[param] = preset{given.constants, !m.isPreset(field)}
			}
		}
	}
}

// readPresets goes by names, as the test files are not type-checked.
func (m *Model) readPresets(f *load.File, receivers map[string]*types.Named, into presets) {
	for n := range ast.Preorder(f.Syntax) {
		literal, _ := n.(*ast.CompositeLit)
		if literal == nil || literal.Type == nil || receivers[load.LastName(literal.Type)] == nil {
			continue
		}
		for part := range ast.Preorder(literal) {
			for slot, value := range m.slotsOf(part) {
				into[slot] = into[slot].with(m.constantNamed(value, slot.Type()))
			}
		}
	}
}

// constantNamed returns the constant of a type that an expression names, or nil.
func (m *Model) constantNamed(e ast.Expr, t types.Type) *types.Const {
	if e == nil {
		return nil
	}
	for _, c := range m.Constants(t) {
		if c.Name() == load.LastName(e) {
			return c
		}
	}
	return nil
}

// with adds a constant. Nil stands for any other value.
func (p preset) with(c *types.Const) preset {
	if c == nil {
		p.isOpen = true
	} else if !slices.Contains(p.constants, c) {
		p.constants = append(p.constants, c)
	}
	return p
}

// slotsOf returns what a literal gives to each field of one of the package's structs, or a call to each parameter of one of its constructors.
func (m *Model) slotsOf(n ast.Node) map[*types.Var]ast.Expr {
	slots := map[*types.Var]ast.Expr{}
	switch n := n.(type) {
	case *ast.CallExpr:
		function, _ := m.own().Scope().Lookup(load.LastName(n.Fun)).(*types.Func)
		// A function of the file is a target too, whose tests should try every constant alike.
		if function == nil || m.Program.Fset.File(function.Pos()) == m.Program.Fset.File(m.Program.File.Syntax.Pos()) {
			break
		}
		params := function.Signature().Params()
		for i := range min(params.Len(), len(n.Args)) {
			slots[params.At(i)] = n.Args[i]
		}
	case *ast.CompositeLit:
		if n.Type == nil {
			break
		}
		named, _ := m.own().Scope().Lookup(load.LastName(n.Type)).(*types.TypeName)
		if named == nil {
			break
		}
		fields, isStruct := named.Type().Underlying().(*types.Struct)
		for i := 0; isStruct && i < fields.NumFields(); i++ {
			slots[fields.Field(i)] = valueOf(n, fields.Field(i).Name(), i)
		}
	}
	return slots
}

// valueOf returns what a struct's literal gives to a field, by its name or its place, or nil.
func valueOf(literal *ast.CompositeLit, name string, place int) ast.Expr {
	for i, e := range literal.Elts {
		entry, isKeyed := e.(*ast.KeyValueExpr)
		if isKeyed && types.ExprString(entry.Key) == name {
			return entry.Value
		}
		if !isKeyed && i == place {
			return e
		}
	}
	return nil
}

// withPreset puts the constants that the project gives to a field or a parameter before its other values, or in their place.
func (m *Model) withPreset(slot *types.Var, t *plan.Type) *plan.Type {
	given := m.presets[slot.Origin()].constants
	if len(given) == 0 || t == nil || t.Kind != plan.Union {
		return t
	}
	var first, rest []*plan.Type
	for _, option := range t.Options {
		isGiven := option.Kind == plan.Literal && slices.ContainsFunc(given, func(c *types.Const) bool {
			value, _ := ConstantValue(c.Val())
			return value.Text == option.Value.Text
		})
		if isGiven {
			first = append(first, option)
		} else {
			rest = append(rest, option)
		}
	}
	if len(first) > 0 && m.isPreset(slot) {
		return union(first...)
	}
	return union(append(first, rest...)...)
}

// isPreset reports whether a receiver can have no other value there than the constants that its literals show.
func (m *Model) isPreset(slot *types.Var) bool {
	given := m.presets[slot.Origin()]
	isChangeable := slot.IsField() && (slot.Exported() || m.facts.written[slot.Origin()])
	return len(given.constants) > 0 && !given.isOpen && !isChangeable
}
