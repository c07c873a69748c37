package model

import (
	"cmp"
	"go/types"
	"path/filepath"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/golang/worker/ids"
)

// sharedDefaults are the standard library's variables that a method can change
// for every test. Any other library's variable is watched only if the code assigns to it.
var sharedDefaults = []string{"flag.CommandLine", "net/http.DefaultClient", "net/http.DefaultServeMux"}

// findState takes the variables that the worker compares before and after each
// plan, and lets plans keep those that a test can name.
func (m *Model) findState() {
	for _, node := range m.inReach() {
		v := node.Variable
		if v == nil || !m.mayChange(v) {
			continue
		}
		m.watched = append(m.watched, v)
		object := m.nameable(v)
		if object == nil {
			continue
		}
		m.keep(v.Key, object, "", object.Type())
		if fields, ok := load.Deref(object.Type()).Underlying().(*types.Struct); ok {
			for f := range fields.Fields() {
				if m.Visible(f) {
					m.keep(v.Key, object, f.Name(), f.Type())
				}
			}
		}
	}
}

func (m *Model) mayChange(v *reach.Variable) bool {
	if v.Package != nil {
		return v.Escapes || v.Lazy
	}
	return m.Visible(v.Object) && (v.Written || slices.Contains(sharedDefaults, v.Key))
}

func (m *Model) keep(key string, object types.Object, field string, t types.Type) {
	// A lock must not be copied.
	if holdsLock(t) && !IsAtomic(t) && !Is(t, "sync.Map") {
		return
	}
	id, name, expression := ids.KeptPrefix+key+" "+field, object.Name(), code.Name(object)
	if field != "" {
		name, expression = field, code.Cat(expression, ".", field)
	}
	m.variables = append(m.variables, &Variable{
		ID: id, Name: name, Expression: expression, Type: t, dependency: condition(id, m.Plain(expression)), key: key, field: field,
	})
}

// IsAtomic reports whether a type has Load and Store methods that can put back any value of it.
func IsAtomic(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync/atomic" && named.Obj().Name() != "Value"
}

// WatchFiles returns, by path, a file for each package that hands the worker its
// variables that may change. The worker's packages are under the import path prefix.
func (m *Model) WatchFiles(prefix string) map[string][]byte {
	calls := map[*load.Package]code.Text{}
	for _, v := range m.watched {
		home := cmp.Or(v.Package, m.Program.Main)
		watch := "Watch"
		if v.OnFirstUse && !v.Written {
			watch = "WatchLazy"
		}
		calls[home] = code.Cat(calls[home], code.Format("%s(%q, &%s)\n", code.Qualify(prefix+"/probe", watch), v.Key, code.Name(v.Object)))
	}
	files := map[string][]byte{}
	for pkg, text := range calls {
		path := filepath.Join(filepath.Dir(pkg.Files[0].Path), "zz_assay_watch.go")
		files[path] = m.source(pkg.Types, code.Format("func init() {\n%s}", text))
	}
	return files
}
