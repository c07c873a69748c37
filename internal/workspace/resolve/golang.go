package resolve

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/workspace/manifest"
)

// goModule is a module whose source is on this machine as part of the project.
type goModule struct{ path, dir string }

// Go returns the folder of the package that the file from imports as path, if
// it is in the file's own module, a local replacement, or its go.work.
func (r *Resolver) Go(from, path string) (string, bool) {
	best, dir := "", ""
	for _, module := range r.goModules(filepath.Dir(from)) {
		if rest, ok := strings.CutPrefix(path+"/", module.path+"/"); ok && len(module.path) > len(best) {
			best, dir = module.path, filepath.Join(module.dir, rest)
		}
	}
	if dir == "" || !r.isDir(dir) {
		return "", false
	}
	return dir, true
}

var majorVersion = regexp.MustCompile(`[./]v\d+$`)

// GoName guesses, from convention alone, the name that the package at an import path declares.
func GoName(path string) string {
	path = majorVersion.ReplaceAllString(path, "")
	return strings.TrimPrefix(path[strings.LastIndexByte(path, '/')+1:], "go-")
}

// GoName returns the name that a package declares. If the package is not the project's own, it is a guess.
func (r *Resolver) GoName(from, path string) string {
	dir, ok := r.Go(from, path)
	if !ok {
		return GoName(path)
	}
	var clauses []string
	for _, file := range r.Loaded(from, dir, "") {
		text, _ := r.view.Text(file)
		if clause, err := parser.ParseFile(token.NewFileSet(), file, text, parser.PackageClauseOnly); err == nil {
			clauses = append(clauses, clause.Name.Name)
		}
	}
	return GoNameAmong(path, clauses)
}

// GoNameAmong returns the name of the package at an import path, given those that its folder's
// files declare. Its external tests may lie there too, and programs that are never built with it.
func GoNameAmong(path string, clauses []string) string {
	usual := GoName(path)
	isPackage := func(name string) bool { return name != "main" && name != "ignore" && !strings.HasSuffix(name, "_test") }
	if at := slices.IndexFunc(clauses, isPackage); at >= 0 && !slices.Contains(clauses, usual) {
		return clauses[at]
	}
	return usual
}

// GoLocal corrects the local name of an import, which syntax alone could only guess unless the file gives it.
func (r *Resolver) GoLocal(from, path, local string) string {
	if local != GoName(path) {
		return local
	}
	return r.GoName(from, path)
}

// goModules lists the modules that code in dir can import, the strongest claim first.
func (r *Resolver) goModules(dir string) []goModule {
	return r.modules.get(dir, func() []goModule {
		var modules []goModule
		own := r.declaredIn(dir)
		if len(own) > 0 {
			modules = append(r.workspaceOf(dir), own...)
		}
		if parent := filepath.Dir(dir); parent != dir {
			modules = slices.Concat(modules, r.goModules(parent))
		}
		return modules
	})
}

// workspaceOf lists the modules that a go.work lends to the one in dir.
func (r *Resolver) workspaceOf(dir string) []goModule {
	work := r.view.GoWork(dir)
	if work.LeavesOut {
		return nil
	}
	modules := replacements(work.Dir, work.Replaced)
	for _, used := range work.Uses {
		modules = append(modules, r.declaredIn(used)...)
	}
	return modules
}

func (r *Resolver) declaredIn(dir string) []goModule {
	module := r.view.GoModule(dir)
	if module.Path == "" {
		return nil
	}
	return append(replacements(dir, module.Replaced), goModule{module.Path, dir})
}

func replacements(dir string, replaced map[string]string) []goModule {
	var modules []goModule
	for path, folder := range replaced {
		modules = append(modules, goModule{path, manifest.Path(dir, folder)})
	}
	return modules
}
