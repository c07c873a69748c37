package model

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// Fake is a struct that implements an interface with a function field for each
// method in use.
type Fake struct {
	// Support is the name of its declaration.
	Support   string
	Interface types.Type
	Methods   []*types.Func
	// Fields holds the field for each method, by the method's name.
	Fields map[string]string
}

// Fake returns the fake for the interface with the given name, or nil.
func (m *Model) Fake(name string) *Fake { return m.fakes[name] }

// fewMethods are all written out if half of them are called, so that the fake serves the package's later tests too.
const fewMethods = 4

// narrowed returns a fake with only those methods that some tests call, and its interface embedded for the rest.
func (f *Fake) narrowed(isCalled func(fake, method string) bool) *Fake {
	named, isNamed := f.Interface.(*types.Named)
	if !isNamed {
		return f
	}
	// The embedded field and the method would have one name.
	if slices.ContainsFunc(f.Methods, func(method *types.Func) bool { return method.Name() == named.Obj().Name() }) {
		return f
	}
	narrow := *f
	narrow.Methods = slices.DeleteFunc(slices.Clone(f.Methods), func(method *types.Func) bool { return !isCalled(f.Support, method.Name()) })
	if all := named.Underlying().(*types.Interface).NumMethods(); all <= fewMethods && len(f.Methods) == all && 2*len(narrow.Methods) >= all {
		return f
	}
	return &narrow
}

// IsHandle reports whether a type points to a library's object that has no number or text to show, such as a router or a transaction.
// A fake does not record one.
func (m *Model) IsHandle(t types.Type) bool {
	named, isNamed := load.Deref(t).(*types.Named)
	if !isNamed || !load.IsPointer(t) || m.Program.Owns(named.Obj()) {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "String")
	u, isStruct := named.Underlying().(*types.Struct)
	if !isStruct || method != nil {
		return false
	}
	fields := slices.Collect(u.Fields())
	return slices.ContainsFunc(fields, func(f *types.Var) bool { return !f.Exported() }) &&
		!slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Exported() && load.IsPlain(load.Deref(f.Type())) })
}

func failable(signature *types.Signature) bool {
	results := signature.Results()
	return results.Len() > 0 && IsError(results.At(results.Len()-1).Type())
}

func (m *Model) stub(t types.Type, u *types.Interface) *plan.Type {
	methods := slices.Collect(u.Methods())
	if slices.ContainsFunc(methods, func(f *types.Func) bool { return !m.Visible(f) || f.Pkg() == m.own() && isMarker(f) }) {
		return nil
	}
	_, isNamed := t.(*types.Named)
	if used := slices.DeleteFunc(slices.Clone(methods), func(f *types.Func) bool { return !m.facts.isUsed[f.Origin()] }); isNamed && len(used) > 0 {
		methods = used
	}
	stub := &plan.Type{Kind: plan.Stub, Name: m.Name(t)}
	fake := &Fake{Interface: t, Fields: map[string]string{}}
	taken := map[string]bool{}
	for method := range u.Methods() {
		taken[method.Name()] = true
	}
	for _, method := range methods {
		function := m.fakeFunction(method.Signature(), &plan.Type{})
		if function == nil || !m.Spellable(method.Signature()) {
			// The embedded interface stands for it, and a plan that calls it is dropped.
			continue
		}
		fake.Methods = append(fake.Methods, method)
		stub.Fields = append(stub.Fields, plan.Param{Name: method.Name(), Type: function})
		field := suite.Lower(method.Name())
		if code.Fresh(field, taken) != field {
			field = code.Fresh(field+"Func", taken)
		}
		fake.Fields[method.Name()] = field
	}
	if len(fake.Methods) == 0 || !isNamed && len(fake.Methods) < len(methods) {
		return nil
	}
	supports := map[string]bool{"fakeTransport": true}
	for _, other := range m.fakes {
		supports[other.Support] = true
	}
	fake.Support = "fake" + suite.Upper(methods[0].Name()) + "er"
	if named, ok := t.(*types.Named); ok {
		fake.Support = "fake" + suite.Upper(named.Obj().Name())
	}
	fake.Support = code.Fresh(fake.Support, supports)
	m.fakes[stub.Name] = fake
	return stub
}

// isMarker reports whether a method only seals its interface, as isExpr() does.
func isMarker(method *types.Func) bool {
	return !method.Exported() && method.Signature().Params().Len()+method.Signature().Results().Len() == 0
}

// function offers the package's own functions of a named type, as for options,
// or else a fake and any real function that is customary for the signature.
func (m *Model) function(t types.Type, u *types.Signature, into *plan.Type) *plan.Type {
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() == m.own() && len(m.returning(named)) > 0 {
		if made := m.returned(t); m.buildable(made) {
			return made
		}
	}
	genuine := &plan.Type{Kind: plan.Instance, Name: "real " + into.Name}
	if yields := Yields(t); len(yields) == 1 && m.Program.Allows("go1.23") {
		list := types.NewSlice(yields[0])
		if items := m.input(list, false); items != nil {
			m.recipe(genuine, t, "Values", code.Template("@(slices).Values($0)"), part{"items", list, items}).Detail.(*Call).Infers = true
			return genuine
		}
	}
	var shape []string
	for _, t := range typesOf(u.Params(), u.Results()) {
		shape = append(shape, strings.Replace(t.String(), "interface{}", "any", 1))
	}
	if text := customaryFunctions[fmt.Sprint(u.Params().Len(), shape)]; text != "" && !u.Variadic() {
		m.recipe(genuine, t, "func", code.Expression(text))
		return union(genuine, m.fakeFunction(u, into))
	}
	return m.withMethods(t, m.fakeFunction(u, into))
}

// customaryFunctions is keyed by the number of parameters, and all the types.
var customaryFunctions = map[string]string{
	"1 [int bool]":           "func(n int) bool { return n%2 == 0 }",
	"1 [int int]":            "func(n int) int { return n * 2 }",
	"1 [int string]":         "@(strconv).Itoa",
	"1 [string string]":      "@(strings).ToUpper",
	"1 [string bool]":        "func(s string) bool { return len(s) > 3 }",
	"1 [string int]":         "func(s string) int { return len(s) }",
	"1 [rune bool]":          "@(unicode).IsLetter",
	"2 [int int bool]":       "func(a, b int) bool { return a < b }",
	"2 [int int int]":        "func(a, b int) int { return a - b }",
	"2 [string string bool]": "func(a, b string) bool { return a < b }",
	"2 [any any int]":        "func(a, b interface{}) int { return @(strings).Compare(@(fmt).Sprint(a), @(fmt).Sprint(b)) }",
	"2 [string string int]":  "@(strings).Compare",
}

// fakeFunction describes replies by the results before any last error, which a Throw sets.
func (m *Model) fakeFunction(u *types.Signature, into *plan.Type) *plan.Type {
	into.Kind = plan.Func
	results := typesOf(u.Results())
	if failable(u) {
		results, into.Throws = results[:len(results)-1], m.errors()
	}
	var replies []*plan.Type
	for i, t := range results {
		reply := m.input(t, m.facts.takesNil(u.Results().At(i)))
		if reply == nil {
			return nil
		}
		replies = append(replies, reply)
	}
	if len(replies) == 1 {
		into.Elem = replies[0]
	} else if len(replies) > 1 {
		into.Elem = &plan.Type{Kind: plan.Tuple, Options: replies}
	}
	for _, t := range typesOf(u.Params()) {
		m.expect(t)
		var echoed *plan.Type
		if len(results) == 1 && types.Identical(t, results[0]) {
			echoed = into.Elem
		}
		into.Options = append(into.Options, echoed)
	}
	return into
}

// assertedTypes returns the types in the package's type assertions and switches.
func (f *facts) assertedTypes() []types.Type {
	var found []types.Type
	f.pkg.Functions(func(_ *load.File, decl *ast.FuncDecl, _ *types.Func) {
		for n := range ast.Preorder(decl.Body) {
			var listed []ast.Expr
			switch n := n.(type) {
			case *ast.TypeAssertExpr:
				listed = append(listed, n.Type)
			case *ast.CaseClause:
				listed = n.List
			}
			for _, e := range listed {
				if f.pkg.Info.Types[e].IsType() {
					found = append(found, f.pkg.Info.TypeOf(e))
				}
			}
		}
	})
	return found
}
