package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// excerpt is a test file with only some helpers, and what those need.
type excerpt struct {
	name     string
	text     []byte
	external bool
	imports  []string
}

// declaration is a function, a method, a type, or a group of variables or constants in a test file.
type declaration struct {
	file *File
	node ast.Node
	// keyword goes before the text of a node that was part of a group.
	keyword string
	names   []string
	// owner is the type that a method belongs to.
	owner string
	// barred says that a worker cannot have it.
	barred bool
}

// testCode holds the declarations of a package's test files. Their uses are followed by name alone.
type testCode struct {
	program      *Program
	support      Support
	declarations []*declaration
}

// helpersInTests returns the helpers of the test files that may meet some needs.
func (p *Program) helpersInTests(needs needs, support Support) []excerpt {
	code := &testCode{program: p, support: support}
	for _, f := range support.Tests.Files {
		code.read(f)
	}
	code.barWhatIsSetUp()
	made := maps.Clone(needs.names)
	var roots []*declaration
	for _, d := range code.declarations {
		if spec, isType := d.node.(*ast.TypeSpec); isType && needs.isMetBy(code.methodsOf(spec.Name.Name)) {
			roots, made[spec.Name.Name] = append(roots, d), true
		}
	}
	for _, d := range code.declarations {
		if function, ok := d.node.(*ast.FuncDecl); ok && function.Recv == nil && returnsAny(function, made) {
			roots = append(roots, d)
		}
	}
	kept := map[*declaration]bool{}
	for _, root := range roots {
		isVisible := isExternal(root.file) == support.Tests.External || token.IsExported(root.names[0])
		needed := code.closure(root)
		if isVisible && !slices.ContainsFunc(needed, code.isUnfit) {
			for _, d := range needed {
				kept[d] = true
			}
		}
	}
	return code.excerpts(kept)
}

func isExternal(f *File) bool { return strings.HasSuffix(f.Syntax.Name.Name, "_test") }

// RoleOf says what go test takes a function of a test file for. An example counts even if it states no output.
func RoleOf(decl *ast.FuncDecl) tests.Role {
	function := tests.Function{Language: project.Go, Name: decl.Name.Name, Method: decl.Recv != nil, Output: true}
	if params := decl.Type.Params.List; len(params) > 0 {
		function.Handle = types.ExprString(params[0].Type)
	}
	return function.Role()
}

func (c *testCode) read(f *File) {
	if isExternal(f) && !c.support.Tests.External {
		return
	}
	// A test that used a file for one platform or tag would break the other builds.
	hasDotImport := slices.ContainsFunc(f.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." })
	barred := hasDotImport || !manifest.IsBuiltEverywhere(f.Path, f.Text)
	add := func(d *declaration, doc *ast.CommentGroup) {
		d.file, d.barred = f, d.barred || barred || c.support.IsPrinted(doc.Text())
		c.declarations = append(c.declarations, d)
	}
	for _, function := range Only[*ast.FuncDecl](f.Syntax.Decls) {
		d := &declaration{node: function, names: []string{function.Name.Name}}
		if function.Recv != nil && len(function.Recv.List) > 0 {
			d.owner = LastName(function.Recv.List[0].Type)
		} else {
			d.barred = function.Name.Name == "init" || RoleOf(function) != tests.NoRole && function.Type.Results == nil
		}
		add(d, function.Doc)
	}
	for _, group := range Only[*ast.GenDecl](f.Syntax.Decls) {
		for _, spec := range Only[*ast.TypeSpec](group.Specs) {
			add(&declaration{node: spec, keyword: "type ", names: []string{spec.Name.Name}}, group.Doc)
		}
		if group.Tok == token.CONST {
			add(&declaration{node: group, names: Declared(&ast.File{Decls: []ast.Decl{group}})}, nil)
			continue
		}
		for _, spec := range Only[*ast.ValueSpec](group.Specs) {
			names := Declared(&ast.File{Decls: []ast.Decl{&ast.GenDecl{Specs: []ast.Spec{spec}}}})
			add(&declaration{node: spec, keyword: "var ", names: names, barred: !isInert(spec)}, nil)
		}
	}
}

// inertCall matches the functions that a variable may call as it loads: they only make a value.
var inertCall = regexp.MustCompile(`^(make|new|len|append|string|\[\].*|errors\.New|fmt\.(Errorf|Sprint.*)|time\.Date|(regexp|strings|bytes)\.\w+)$`)

// isInert reports whether a variable gets its value from its declaration, in a way that cannot fail or act.
func isInert(spec *ast.ValueSpec) bool {
	inert := len(spec.Values) > 0
	ast.Inspect(spec, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			inert = inert && inertCall.MatchString(types.ExprString(call.Fun))
		}
		_, runsLater := n.(*ast.FuncLit)
		return !runsLater
	})
	return inert
}

// barWhatIsSetUp bars the variables that TestMain or init mentions, as a worker runs neither.
func (c *testCode) barWhatIsSetUp() {
	for _, d := range c.declarations {
		if d.owner != "" || !slices.Contains(d.names, "TestMain") && !slices.Contains(d.names, "init") {
			continue
		}
		for _, used := range c.closure(d) {
			used.barred = used.barred || used.keyword == "var "
		}
	}
}

// LastName returns the last name in an expression such as *pkg.Name[T], or "".
func LastName(e ast.Expr) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(e), "*"), "[")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// returnsAny reports whether one of a function's results has a type with one of some names.
func returnsAny(function *ast.FuncDecl, names map[string]bool) bool {
	results := function.Type.Results
	return results != nil && slices.ContainsFunc(results.List, func(result *ast.Field) bool { return names[LastName(result.Type)] })
}

func (c *testCode) methodsOf(owner string) (names []string) {
	for _, d := range c.declarations {
		if d.owner == owner {
			names = append(names, d.names...)
		}
	}
	return names
}

// mentions returns the names in some code: those that stand alone, those after a dot, and those before an exported one.
func mentions(node ast.Node) (plain, selected, qualifiers map[string]bool) {
	plain, selected, qualifiers = map[string]bool{}, map[string]bool{}, map[string]bool{}
	ast.PreorderStack(node, nil, func(n ast.Node, stack []ast.Node) bool {
		name, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		selector, _ := stack[len(stack)-1].(*ast.SelectorExpr)
		if selector != nil && selector.Sel == name {
			selected[name.Name] = true
			return true
		}
		plain[name.Name] = true
		qualifiers[name.Name] = qualifiers[name.Name] || selector != nil && selector.Sel.IsExported()
		return true
	})
	return plain, selected, qualifiers
}

// closure returns a declaration and all that it needs.
func (c *testCode) closure(root *declaration) []*declaration {
	found := []*declaration{root}
	for i := 0; i < len(found); i++ {
		user := found[i]
		plain, selected, _ := mentions(user.node)
		for _, d := range c.declarations {
			isBeside := isExternal(d.file) == isExternal(user.file)
			var isUsed bool
			switch {
			case d.owner != "" && c.program.Main.Types.Scope().Lookup(d.owner) != nil && !isExternal(d.file):
				isUsed = selected[d.names[0]]
			case d.owner != "":
				isUsed = isBeside && user.keyword == "type " && user.names[0] == d.owner
			case isBeside:
				isUsed = slices.ContainsFunc(d.names, func(name string) bool { return plain[name] && name != "_" })
			default:
				isUsed = isExternal(user.file) && slices.ContainsFunc(d.names, func(name string) bool { return selected[name] })
			}
			if isUsed && !slices.Contains(found, d) {
				found = append(found, d)
			}
		}
	}
	return found
}

// importsOf returns the paths of the packages that a declaration uses, by their local names.
func (c *testCode) importsOf(d *declaration) map[string]string {
	_, _, qualifiers := mentions(d.node)
	imports := maps.Collect(c.program.Imports(d.file.Syntax))
	maps.DeleteFunc(imports, func(name, _ string) bool { return !qualifiers[name] })
	return imports
}

func (c *testCode) isUnfit(d *declaration) bool {
	return d.barred || slices.ContainsFunc(slices.Collect(maps.Values(c.importsOf(d))), func(path string) bool { return c.support.Without[path] })
}

func (c *testCode) excerpts(kept map[*declaration]bool) (all []excerpt) {
	for _, f := range c.support.Tests.Files {
		var head, body strings.Builder
		imports := map[string]string{}
		for _, d := range c.declarations {
			if kept[d] && d.file == f {
				maps.Copy(imports, c.importsOf(d))
				position := c.program.Fset.File(d.node.Pos())
				end := min(position.Offset(d.node.End()), len(f.Text))
				fmt.Fprintf(&body, "\n%s%s\n", d.keyword, f.Text[position.Offset(d.node.Pos()):end])
			}
		}
		if body.Len() == 0 {
			continue
		}
		fmt.Fprintf(&head, "package %s\n\n", f.Syntax.Name.Name)
		for _, name := range slices.Sorted(maps.Keys(imports)) {
			fmt.Fprintf(&head, "import %s %q\n", name, imports[name])
		}
		all = append(all, excerpt{
			name: "zz_assay_" + strings.TrimSuffix(filepath.Base(f.Path), ".go") + "_helpers.go", text: []byte(head.String() + body.String()),
			external: isExternal(f), imports: slices.Sorted(maps.Values(imports)),
		})
	}
	return all
}

// Argument is a place in the calls of the functions that have a name.
type Argument struct {
	Function string
	Index    int
}

// givenTexts returns the string literals that the tests pass to functions. Of the file
// that assay adds to, only the first counts: its own calls must not change its next run.
func (p *Program) givenTexts(support Support) map[Argument][]string {
	given := map[Argument][]string{}
	for _, f := range support.Tests.Files {
		seen := map[Argument]bool{}
		for n := range ast.Preorder(f.Syntax) {
			call, ok := n.(*ast.CallExpr)
			if !ok {
				continue
			}
			for i, arg := range call.Args {
				at := Argument{LastName(call.Fun), i}
				literal, _ := arg.(*ast.BasicLit)
				if literal == nil || literal.Kind != token.STRING || len(given[at]) >= limits.GivenTexts || seen[at] {
					continue
				}
				text, _ := strconv.Unquote(literal.Value) // The parser has checked it.
				given[at], seen[at] = append(given[at], text), f.Path == support.TestPath
			}
		}
	}
	return given
}
