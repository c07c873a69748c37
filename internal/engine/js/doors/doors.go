// Package doors is the contract between the JavaScript side and the adapters of libraries that have entry points.
package doors

import (
	"maps"
	"slices"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// Adapter is all that assay knows of one such library.
type Adapter struct {
	// Prepare, if set, says what the file needs of its runner. It is called before anything has loaded.
	Prepare func(*Site) Needs
	// Find returns the file's targets, with doors for those that are entry points, and any that no export names.
	Find func(*Site, []Target) []Target
}

// Needs are a file's demands on the test file that hosts its worker.
type Needs struct {
	// Runner says that no bundle can stand in for the runner.
	Runner bool
	// Directive is a comment that a new test file begins with, and Imports are statements that load packages before any test.
	Directive string
	Imports   []string
}

// Site is a file under test, with the means to read its project.
type Site struct {
	lang.Source
	Program *source.Program
	File    *source.File
	// Foreign are the files that it imports, nearest first.
	Foreign []*source.File
	Types   *typing.Resolver
	Catalog *catalog.Catalog
	Hosting framework.Hosting
}

// Target is a function of the file.
type Target struct {
	Symbol   string
	Callable *plan.Callable
	Body     source.Decl
	Doors    []*plan.Callable
	// Skip, if set, says why it cannot be tested.
	Skip string
	// Position orders the targets as the source does.
	Position int
	// IsBorrowed marks a function that the file only re-exports.
	IsBorrowed bool
	// IsReplaced marks one that only builds entry points, whose tests are then its own.
	IsReplaced bool
}

// Open makes a callable the target's door, or one more of them. The first takes the place of its plain call.
func (s *Site) Open(t *Target, c *plan.Callable) {
	s.Catalog.Callables[c.ID], s.Types.Bodies[c.ID] = c, t.Body
	t.Doors = append(t.Doors, c)
	t.Callable = t.Doors[0]
}

// Export returns the binding of a package's export.
func Export(pkg, name string) catalog.Binding {
	return catalog.Binding{Package: pkg, Export: name, Local: name}
}

// Module returns the binding of a CommonJS package that is itself a function.
func Module(pkg, local string) catalog.Binding {
	return catalog.Binding{Package: pkg, Export: source.Whole, Local: local, CommonJS: true}
}

// Imports reports whether a file imports a package, or a module of it.
func Imports(file *source.File, pkg string) bool {
	for _, imported := range file.Imports {
		if imported.Specifier == pkg || len(imported.Specifier) > len(pkg) && imported.Specifier[:len(pkg)+1] == pkg+"/" {
			return true
		}
	}
	return false
}

// SetUpFiles returns the project's set-up files, and the files that they import.
func (s *Site) SetUpFiles() (files []*source.File) {
	for _, path := range s.Project.SetUp() {
		file, err := s.Program.Load(path)
		if err != nil {
			continue
		}
		files = append(files, file)
		for _, name := range slices.Sorted(maps.Keys(file.Imports)) {
			if other := s.Program.Imported(file, file.Imports[name].Specifier); other != nil {
				files = append(files, other)
			}
		}
	}
	return files
}

// SetUpTexts returns the texts of those files.
func (s *Site) SetUpTexts() (texts []string) {
	for _, file := range s.SetUpFiles() {
		texts = append(texts, file.Text)
	}
	return texts
}
