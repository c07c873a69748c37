package printer

import (
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
)

// testFile is the file that tests are added to.
type testFile struct {
	lang.TestFile
	program *load.Program
	fset    *token.FileSet
	// syntax is nil for a new file.
	syntax *ast.File
	// others are the package's other test files.
	others []*load.File
	// taken holds the names in the file's scope, and testNames those that go test would confuse.
	taken, testNames map[string]bool
	imported         map[string]string
	tests            []*tests.Test
}

func (p *Printer) open(file lang.TestFile) (*testFile, error) {
	program := p.model.Program
	f := &testFile{TestFile: file, program: program, fset: token.NewFileSet(), taken: map[string]bool{}, testNames: model.NamesIn(program.Main.Types), imported: map[string]string{}}
	if !p.model.External {
		f.taken = maps.Clone(f.testNames)
	}
	declare := func(syntax *ast.File) {
		for _, name := range load.Declared(syntax) {
			f.testNames[name] = true
			if strings.HasSuffix(syntax.Name.Name, "_test") == p.model.External {
				f.taken[name] = true
			}
		}
	}
	for _, other := range p.tests.Files {
		if other.Path != file.Path {
			declare(other.Syntax)
			f.others = append(f.others, other)
		}
	}
	if strings.TrimSpace(file.Text) == "" {
		return f, nil
	}
	var err error
	if f.syntax, err = parser.ParseFile(f.fset, file.Path, file.Text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return nil, fmt.Errorf("%w; mend the test file, so that tests can be added to it", err)
	}
	declare(f.syntax)
	f.tests = tested.Read(context.Background(), file)
	for name, path := range program.Imports(f.syntax) {
		if name != "_" {
			f.imported[path], f.taken[name] = name, true
		}
	}
	return f, nil
}

// titles returns the subtests that the file's tests of one target run, as go test spells them.
// Such a test's name begins with base, and it mentions the target.
func (f *testFile) titles(base string, target *plan.Target) map[string]bool {
	member := target.Symbol[strings.LastIndexByte(target.Symbol, '.')+1:]
	own := slices.DeleteFunc(slices.Clone(f.tests), func(test *tests.Test) bool {
		return !strings.HasPrefix(test.Name, base) || !test.Mentions[member]
	})
	titles := map[string]bool{}
	for name := range tests.CaseNames(own) {
		_, title, _ := strings.Cut(name, "/")
		titles[code.RunName(title)] = true
	}
	return titles
}

// declares reports whether a test file of the package has exactly this declaration.
func (f *testFile) declares(declaration string) bool {
	formatted, err := format.Source([]byte(declaration))
	has := func(text string) bool {
		return strings.Contains(strings.ReplaceAll(text, "\r\n", "\n"), strings.TrimSpace(string(formatted)))
	}
	return err == nil && (has(f.Text) || slices.ContainsFunc(f.others, func(other *load.File) bool {
		return manifest.IsBuiltEverywhere(other.Path, other.Text) && has(string(other.Text))
	}))
}

// add returns the inserts that put functions in the file, with all that they need.
func (f *testFile) add(functions code.Text, p *Printer) ([]lang.Insert, error) {
	pkg := f.program.Main.Types
	file := &code.File{
		Own: pkg.Path(), PackageName: f.program.PackageName, Declaration: p.declaration,
		Existing: f.declares, Taken: f.taken, Imported: f.imported,
	}
	clause := pkg.Name()
	if p.model.External {
		file.Own, clause = "", clause+"_test"
	}
	if outside := f.program.Outside; outside != nil {
		file.Own = outside.Meta.PkgPath
	}
	text := file.Resolve(functions)
	for _, declaration := range file.Declarations {
		text += "\n" + declaration + "\n"
	}
	formatted, err := format.Source([]byte("package p\n\n" + text))
	if err != nil {
		return nil, fmt.Errorf("the tests for %s are not valid Go (%w); please report this as a bug in assay", f.Path, err)
	}
	text = strings.TrimPrefix(string(formatted), "package p\n")
	if f.syntax == nil {
		head := "package " + clause + "\n\n" + file.ImportBlock(f.program.IsStandard)
		if line := manifest.TestConstraint(f.program.File.Path, f.program.File.Text, f.Path); line != "" {
			head = line + "\n\n" + head
		}
		return []lang.Insert{{Offset: len(f.Text), Text: head + text}}, nil
	}
	if !strings.HasSuffix(f.Text, "\n") {
		text = "\n" + text
	}
	return append(f.importInserts(file), lang.Insert{Offset: len(f.Text), Text: text}), nil
}

func (f *testFile) offset(pos token.Pos) int { return f.fset.File(pos).Offset(pos) }

func (f *testFile) lineStart(pos token.Pos) int {
	return strings.LastIndex(f.Text[:f.offset(pos)], "\n") + 1
}

func (f *testFile) nextLine(pos token.Pos) int {
	rest, _, _ := strings.Cut(f.Text[f.offset(pos):], "\n")
	return min(f.offset(pos)+len(rest)+1, len(f.Text))
}

// importInserts puts each new import where gofmt would keep it.
func (f *testFile) importInserts(file *code.File) []lang.Insert {
	if len(file.Added) == 0 {
		return nil
	}
	var block *ast.GenDecl
	end := f.syntax.Name.End()
	for _, decl := range load.Only[*ast.GenDecl](f.syntax.Decls) {
		if decl.Tok != token.IMPORT {
			break
		}
		end = decl.End()
		if len(decl.Specs) > 0 && decl.Lparen.IsValid() && f.lineStart(decl.Specs[0].Pos()) > f.offset(decl.Lparen) &&
			f.lineStart(decl.Rparen) > f.offset(decl.Specs[len(decl.Specs)-1].Pos()) {
			block = decl
		}
	}
	if block == nil {
		text := "\n" + file.ImportBlock(f.program.IsStandard)
		if f.nextLine(end) == len(f.Text) && !strings.HasSuffix(f.Text, "\n") {
			text = "\n" + strings.TrimSuffix(text, "\n")
		}
		return []lang.Insert{{Offset: f.nextLine(end), Text: text}}
	}
	var inserts []lang.Insert
	for _, standard := range []bool{true, false} {
		var group string
		for _, path := range slices.Sorted(maps.Keys(file.Added)) {
			if f.program.IsStandard(path) != standard {
				continue
			}
			line := "\t" + file.Added[path] + "\n"
			if at := f.place(block, path); at >= 0 {
				inserts = append(inserts, lang.Insert{Offset: at, Text: line})
			} else {
				group += line
			}
		}
		if group != "" && standard {
			inserts = append(inserts, lang.Insert{Offset: f.nextLine(block.Lparen), Text: group + "\n"})
		} else if group != "" {
			inserts = append(inserts, lang.Insert{Offset: f.lineStart(block.Rparen), Text: "\n" + group})
		}
	}
	slices.SortStableFunc(inserts, func(a, b lang.Insert) int { return a.Offset - b.Offset })
	return inserts
}

// place returns the offset for an import among those of its kind, or -1 if there are none.
func (f *testFile) place(block *ast.GenDecl, path string) int {
	at := -1
	for _, spec := range load.Only[*ast.ImportSpec](block.Specs) {
		other, _ := strconv.Unquote(spec.Path.Value)
		switch {
		case f.program.IsStandard(other) != f.program.IsStandard(path):
		case other < path:
			at = f.nextLine(spec.End())
		case at >= 0:
			return at
		case spec.Doc != nil:
			return f.lineStart(spec.Doc.Pos())
		default:
			return f.lineStart(spec.Pos())
		}
	}
	return at
}
