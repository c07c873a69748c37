package manifest

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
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
	// Uses are the absolute folders of its modules.
	Uses     []string
	Replaced map[string]string
}

// GoWork reads the go.work in dir, and reports whether there is a sound one.
func (v View) GoWork(dir string) (GoWork, bool) {
	text, ok := v.Text(filepath.Join(dir, "go.work"))
	file, err := modfile.ParseWork("go.work", []byte(text), nil)
	if !ok || err != nil {
		return GoWork{}, false
	}
	work := GoWork{Replaced: localFolders(file.Replace)}
	for _, use := range file.Use {
		work.Uses = append(work.Uses, Path(dir, use.Path))
	}
	return work, true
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
