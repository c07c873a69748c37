package rewrite

import (
	"fmt"
	"go/ast"
	"strings"
)

// showCall has a function of the file report its receiver and its arguments. It takes no number.
func (r *rewriter) showCall(decl *ast.FuncDecl) {
	if !r.ShowsCalls || r.file != r.program.File {
		return
	}
	values := []string{"nil"}
	if decl.Recv != nil {
		values = namesOf(decl.Recv)
	}
	values = append(values, namesOf(decl.Type.Params)...)
	r.insert(decl.Body.Lbrace+1, fmt.Sprintf("if %s.Called != nil { %[1]s.Called(%d, %s) };", alias, r.scope, strings.Join(values, ", ")))
}

// namesOf gives nil for a parameter that has no name.
func namesOf(params *ast.FieldList) (names []string) {
	for _, field := range params.List {
		if len(field.Names) == 0 {
			names = append(names, "nil")
		}
		for _, name := range field.Names {
			if name.Name == "_" {
				names = append(names, "nil")
			} else {
				names = append(names, name.Name)
			}
		}
	}
	return names
}
