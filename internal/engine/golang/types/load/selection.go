package load

import (
	"go/ast"
	"slices"
	"strings"

	"assay/internal/tests"
)

// Selectable is a test that the go command can run by itself.
type Selectable struct {
	// Name is that of a top-level test, or "TestStore/TestSave" for a method of the suite that one runs.
	Name string
	Decl *ast.FuncDecl
}

// SelectableIn returns the tests of the file at a path, if it is one of a folder's test files.
// It also reports whether those are all that the file has.
func SelectableIn(files []*File, path string) (found []Selectable, isAll bool) {
	at := slices.IndexFunc(files, func(f *File) bool { return f.Path == path })
	if at < 0 {
		return nil, false
	}
	isAll = true
	var divided []*ast.FuncDecl
	for _, decl := range testsOf(files[at], true) {
		runners := runnersOf(files, LastName(decl.Recv.List[0].Type))
		isAll = isAll && len(runners) > 0
		for _, runner := range runners {
			name := runner.Name.Name
			// With more statements, it may run the suite under another name, or check things itself.
			if isOneCall(runner) {
				name, divided = name+"/"+decl.Name.Name, append(divided, runner)
			}
			found = append(found, Selectable{name, decl})
		}
	}
	for _, decl := range testsOf(files[at], false) {
		if !slices.Contains(divided, decl) {
			found = append(found, Selectable{decl.Name.Name, decl})
		}
	}
	return found, isAll && len(found) > 0
}

// ExamplesIn returns the examples and fuzz targets of one of some files, which go test runs too.
func ExamplesIn(files []*File, path string) (found []Selectable) {
	for _, f := range files {
		for _, decl := range Only[*ast.FuncDecl](f.Syntax.Decls) {
			name := decl.Name.Name
			if f.Path == path && decl.Recv == nil && decl.Body != nil && (strings.HasPrefix(name, "Example") || strings.HasPrefix(name, "Fuzz")) {
				found = append(found, Selectable{name, decl})
			}
		}
	}
	return found
}

// testsOf returns a file's tests that are methods, or those that are not.
func testsOf(f *File, methods bool) []*ast.FuncDecl {
	return slices.DeleteFunc(Only[*ast.FuncDecl](f.Syntax.Decls), func(decl *ast.FuncDecl) bool {
		return decl.Body == nil || (decl.Recv.NumFields() > 0) != methods || RoleOf(decl) != tests.Single
	})
}

// runnersOf returns the top-level tests that name a suite's type.
func runnersOf(files []*File, suite string) (runners []*ast.FuncDecl) {
	for _, f := range files {
		for _, decl := range testsOf(f, false) {
			if Mentions(decl.Body, suite) {
				runners = append(runners, decl)
			}
		}
	}
	return runners
}

func isOneCall(decl *ast.FuncDecl) bool {
	for n := range ast.Preorder(decl.Body) {
		if _, isClosure := n.(*ast.FuncLit); isClosure {
			return false
		}
	}
	return len(decl.Body.List) == 1 && len(Only[*ast.ExprStmt](decl.Body.List)) == 1
}

// Mentions reports whether some code has one of some identifiers.
func Mentions(code ast.Node, names ...string) bool {
	for n := range ast.Preorder(code) {
		if name, ok := n.(*ast.Ident); ok && slices.Contains(names, name.Name) {
			return true
		}
	}
	return false
}
