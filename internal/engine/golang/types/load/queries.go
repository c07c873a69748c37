package load

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// Only returns the items of a list that have the type T, such as a file's functions.
func Only[T, Item any](list []Item) []T {
	var found []T
	for _, item := range list {
		if wanted, ok := any(item).(T); ok {
			found = append(found, wanted)
		}
	}
	return found
}

// Declared returns the names that a file declares at package level.
func Declared(f *ast.File) []string {
	var names []string
	for _, decl := range Only[*ast.FuncDecl](f.Decls) {
		if decl.Recv == nil {
			names = append(names, decl.Name.Name)
		}
	}
	for _, decl := range Only[*ast.GenDecl](f.Decls) {
		for _, spec := range Only[*ast.TypeSpec](decl.Specs) {
			names = append(names, spec.Name.Name)
		}
		for _, spec := range Only[*ast.ValueSpec](decl.Specs) {
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// Functions calls visit for each function of the package that has a body.
func (p *Package) Functions(visit func(*File, *ast.FuncDecl, *types.Func)) {
	for _, f := range p.Files {
		for _, decl := range Only[*ast.FuncDecl](f.Syntax.Decls) {
			if function, ok := p.Info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
				visit(f, decl, function)
			}
		}
	}
}

// Receiver returns the named type that a method belongs to, or nil.
func Receiver(function *types.Func) *types.Named {
	receiver := function.Signature().Recv()
	if receiver == nil {
		return nil
	}
	named, _ := Deref(receiver.Type()).(*types.Named)
	return named
}

// HasPointerReceiver reports whether a method is declared on a pointer.
func HasPointerReceiver(method *types.Func) bool { return IsPointer(method.Signature().Recv().Type()) }

// Deref returns the type that a pointer type points to, or else the type itself.
func Deref(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// Symbol returns "Name" for a function and "Type.Name" for a method.
func Symbol(function *types.Func) string {
	if named := Receiver(function); named != nil {
		return named.Obj().Name() + "." + function.Name()
	}
	return function.Name()
}

// Qualified returns a function's Symbol after its import path and a dot.
func Qualified(function *types.Func) string {
	if function.Pkg() == nil {
		return function.Name()
	}
	return function.Pkg().Path() + "." + Symbol(function)
}

// Callee returns the function or method that an expression names, or nil.
func (p *Package) Callee(e ast.Expr) *types.Func {
	function, _ := p.Object(e).(*types.Func)
	return function
}

// Object returns what a name or a selector refers to, or nil.
func (p *Package) Object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return p.Info.Uses[e]
	case *ast.SelectorExpr:
		return p.Info.Uses[e.Sel]
	}
	return nil
}

// Text returns the value of a constant string, or "".
func (p *Package) Text(e ast.Expr) string {
	if v := p.Info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v)
	}
	return ""
}

// FirstText returns the Text of a call's first argument. The call may be nil.
func (p *Package) FirstText(call *ast.CallExpr) string {
	if call == nil || len(call.Args) == 0 {
		return ""
	}
	return p.Text(call.Args[0])
}

// IsPlain reports whether a type is a bool, a number or a string.
func IsPlain(t types.Type) bool { return underlies[*types.Basic](t) }

// IsPointer reports whether a type is a pointer, under any name.
func IsPointer(t types.Type) bool { return underlies[*types.Pointer](t) }

// IsFunction reports whether a type is a function, under any name.
func IsFunction(t types.Type) bool { return underlies[*types.Signature](t) }

// underlies takes nil too, which is the type of an expression that uses cgo.
func underlies[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}
