package manifest

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/internal/disk"
)

// GoModule is a go.mod.
type GoModule struct {
	// Path is "" if there is no such file.
	Path     string
	required []string
	// Replaced gives the folder, as it is written, of each module that one stands in for.
	Replaced map[string]string
}

// GoModule reads the go.mod in dir.
func (v View) GoModule(dir string) GoModule {
	text, _ := v.Text(filepath.Join(dir, "go.mod"))
	module := GoModule{Path: modfile.ModulePath([]byte(text))}
	file, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		// A newer Go may know more directives. This passes over them, and over replace.
		file, err = modfile.ParseLax("go.mod", []byte(text), nil)
	}
	if err != nil {
		return module
	}
	for _, required := range file.Require {
		module.required = append(module.required, required.Mod.Path)
	}
	module.Replaced = localFolders(file.Replace)
	return module
}

// Requires reports whether an import path lies in one of the modules that it requires.
func (m GoModule) Requires(path string) bool {
	return slices.ContainsFunc(m.required, func(module string) bool { return strings.HasPrefix(path+"/", module+"/") })
}

// GoWork is a go.work.
type GoWork struct {
	// Dir is "" if there is no such file.
	Dir string
	// LeavesOut says that it does not use the module that asked, and so does not apply.
	LeavesOut bool
	// Uses are the absolute folders of its modules.
	Uses     []string
	Replaced map[string]string
}

// GoWork reads the nearest go.work from a module's folder up.
func (v View) GoWork(module string) GoWork {
	for dir := range disk.Upward(module) {
		text, ok := v.Text(filepath.Join(dir, "go.work"))
		if !ok {
			continue
		}
		file, err := modfile.ParseWork("go.work", []byte(text), nil)
		if err != nil {
			return GoWork{Dir: dir} // The go command reports it.
		}
		work := GoWork{Dir: dir, Replaced: localFolders(file.Replace), LeavesOut: true}
		for _, use := range file.Use {
			used := Path(dir, use.Path)
			linked, _ := filepath.EvalSymlinks(used)
			work.Uses, work.LeavesOut = append(work.Uses, used), work.LeavesOut && used != module && linked != module
		}
		return work
	}
	return GoWork{}
}

func localFolders(replacements []*modfile.Replace) map[string]string {
	folders := map[string]string{}
	for _, replace := range replacements {
		if replace.New.Version == "" {
			folders[replace.Old.Path] = replace.New.Path
		}
	}
	return folders
}
