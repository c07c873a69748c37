package resolve

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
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

func (r *Resolver) goModules(dir string) []goModule {
	return r.modules.get(dir, func() []goModule {
		var modules []goModule
		if parent := filepath.Dir(dir); parent != dir {
			modules = append(modules, r.goModules(parent)...)
		}
		dirs := []string{dir}
		if text, err := os.ReadFile(filepath.Join(dir, "go.work")); err == nil {
			if work, err := modfile.ParseWork("go.work", text, nil); err == nil {
				for _, use := range work.Use {
					dirs = append(dirs, inside(dir, use.Path))
				}
			}
		}
		for _, at := range dirs {
			modules = append(modules, declaredIn(at)...)
		}
		return modules
	})
}

func declaredIn(dir string) []goModule {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return nil
	}
	modules := []goModule{{modfile.ModulePath(text), dir}}
	if file, err := modfile.Parse("go.mod", text, nil); err == nil {
		for _, replace := range file.Replace {
			if replace.New.Version == "" {
				modules = append(modules, goModule{replace.Old.Path, inside(dir, replace.New.Path)})
			}
		}
	}
	return modules
}
