package index

import (
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/tests"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// mostSteps bounds how many ways one path is followed.
const mostSteps = 2000

// follow adds an edge to each declaration that a path, written in the file in,
// passes through.
func (l *linker) follow(in *file, path outline.Path) {
	l.steps++
	switch root, rest := path.Cut(); {
	case root == "" || l.steps > mostSteps:
		l.unknown(rest)
	case root == string(outline.Plain):
		_, rest = rest.Cut()
		l.unknown(rest)
	case root == outline.ImportMark:
		l.inModule(in.module, rest)
	case strings.HasPrefix(root, outline.ImportMark):
		if m := l.imported(in, root[1:]); m != nil {
			l.inModule(m, rest)
		} else {
			l.outside(rest)
		}
	case strings.HasPrefix(root, outline.FixtureMark):
		l.fixture(in, root, rest)
	case !l.named(in, root, rest) && !l.goPackage(in, root, rest):
		l.outside(rest)
	}
}

// unknown follows the steps from a value that could be anything.
func (l *linker) unknown(rest outline.Path) {
	for rest != "" {
		var step string
		if step, rest = rest.Cut(); step != outline.Call && step != outline.Any {
			l.edge(l.members().slot(step))
		}
	}
}

// outside follows the steps from a library's value. Its members are its own,
// but a call may hand back something of the project's.
func (l *linker) outside(rest outline.Path) {
	for step := ""; rest != "" && step != outline.Call; {
		step, rest = rest.Cut()
	}
	l.unknown(rest)
}

// through runs visit unless what is already being followed.
func (l *linker) through(what any, visit func()) bool {
	if slices.Contains(l.active, what) {
		return false
	}
	l.active = append(l.active, what)
	visit()
	l.active = l.active[:len(l.active)-1]
	return true
}

func (l *linker) aliases(in *file, aliases outline.Aliases, rest outline.Path) (found bool) {
	for i := range aliases {
		found = l.through(&aliases[i], func() { l.follow(in, aliases[i].Path.Join(rest)) }) || found
	}
	return found
}

// named follows a top-level name of a file, and reports whether it has one.
func (l *linker) named(in *file, name string, rest outline.Path) bool {
	if in.Language == project.Go && l.goImport(in, name, rest) {
		return true
	}
	isDeclared := l.onDecls(in.module, name, rest)
	if in.Language != project.Go && l.aliases(in, in.Aliases.Named(name), rest) || isDeclared {
		return true
	}
	return in.Language != project.JavaScript && l.inStars(in, name, rest)
}

func (l *linker) inStars(in *file, name string, rest outline.Path) (found bool) {
	if in != l.file {
		l.read(in.module, starsSlot)
	}
	if len(in.Stars) == 0 {
		return false
	}
	l.through([2]any{in, name}, func() {
		for _, specifier := range in.Stars {
			if m := l.imported(in, specifier); m != nil && !found {
				found = l.exported(m, name, rest)
			}
		}
	})
	return found
}

// goImport follows the name of an import. The outline guessed it, unless the file gives it.
func (l *linker) goImport(in *file, name string, rest outline.Path) bool {
	aliases := in.Aliases.Named(name)
	if len(aliases) == 0 {
		return false
	}
	specifier := strings.TrimPrefix(string(aliases[0].Path), outline.ImportMark)
	m := l.imported(in, specifier)
	isWrongGuess := m != nil && resolve.GoName(specifier) == name && l.nameOf(m, specifier) != name
	if isWrongGuess && l.goPackage(in, name, rest) {
		return true
	}
	return l.aliases(in, aliases, rest)
}

// goPackage follows the import whose package declares a name, and that the file gives no other.
func (l *linker) goPackage(in *file, name string, rest outline.Path) bool {
	if in.Language != project.Go || rest == "" {
		return false
	}
	for _, specifier := range in.Loads {
		m := l.imported(in, specifier)
		isRenamed := func(a outline.Alias) bool {
			return a.Path == outline.Path(outline.ImportMark+specifier) && a.Name != resolve.GoName(specifier)
		}
		if m == nil || slices.ContainsFunc(in.Aliases, isRenamed) {
			continue
		}
		if l.nameOf(m, specifier) == name {
			l.inModule(m, rest)
			return true
		}
	}
	return false
}

// nameOf returns the name of the Go package that a specifier leads to.
func (l *linker) nameOf(m *module, specifier string) string {
	l.read(m, starsSlot)
	var clauses []string
	for _, f := range m.files {
		if !slices.Contains(clauses, f.Package) {
			clauses = append(clauses, f.Package)
		}
	}
	return resolve.GoNameAmong(specifier, clauses)
}

// exported follows a name as a module's importers see it.
func (l *linker) exported(m *module, name string, rest outline.Path) bool {
	if len(m.files) == 0 {
		l.read(m, starsSlot)
		return false
	}
	switch f := m.files[0]; f.Language {
	case project.JavaScript:
		l.read(m, exportPrefix+name)
		return l.aliases(f, f.Exports.Named(name), rest) || name != "default" && name != outline.WholeExport && l.inStars(f, name, rest)
	case project.Python:
		return l.named(f, name, rest)
	}
	return l.onDecls(m, name, rest)
}

// onDecls follows each declaration of a name in a module, and reports whether it has one.
func (l *linker) onDecls(m *module, name string, rest outline.Path) bool {
	decls := l.declared(m, name)
	for _, e := range decls {
		l.onDecl(e, rest)
	}
	return len(decls) > 0
}

func (l *linker) inModule(m *module, path outline.Path) {
	l.load(m)
	step, rest := path.Cut()
	isName := step != "" && step != outline.Call && step != outline.Any
	switch language := l.file.Language; {
	case isName && l.exported(m, step, rest):
	case language == project.JavaScript && step == "default":
		l.inModule(m, rest)
	case language == project.JavaScript && l.exported(m, outline.WholeExport, path) && step != outline.Any:
	case language == project.JavaScript && step == outline.Call:
		l.exported(m, "default", path)
	case path == "" && l.takenApartHere(m):
	case !isName:
		l.everything(m)
		l.unknown(rest)
	case language == project.Python && l.submodule(m, step) != nil:
		l.inModule(l.submodule(m, step), rest)
	default:
		l.exported(m, "__getattr__", "")
		l.unknown(path)
	}
}

// takenApartHere follows the exports that a test file names on values of unknown
// type, and reports whether they are enough to show that the module which it hands
// on goes no further, as when one suite is run against several implementations.
func (l *linker) takenApartHere(m *module) bool {
	if l.file.Language != project.JavaScript || l.file.Role == OwnCode {
		return false
	}
	l.read(m, namesSlot)
	found := map[string]bool{}
	note := func(uses outline.Paths) {
		for use := range uses.All() {
			root, rest := use.Cut()
			if name, _ := rest.Cut(); root == "" && !found[name] {
				if l.steps = 0; l.exported(m, name, "") {
					found[name] = true
				}
			}
		}
	}
	l.through(l.file, func() {
		note(l.file.Top)
		for i := range l.file.Decls {
			note(l.file.Decls[i].Uses)
		}
	})
	return len(found) >= 2
}

// everything follows each name of a module that is handed on as a value.
func (l *linker) everything(m *module) {
	l.read(m, namesSlot)
	l.through(m, func() {
		for _, f := range m.files {
			names := f.Exports
			if f.Language == project.Python {
				names = f.Aliases
				for i := range f.Decls {
					if owner, _ := f.Decls[i].Owner(); owner == "" {
						l.edge(f.entries[i].slot)
					}
				}
			}
			for i := range names {
				l.steps = 0
				// A module that this one merely imports is not handed on with it.
				if _, member := names[i].Path.Cut(); member != "" || f.Language == project.JavaScript {
					l.aliases(f, names[i:i+1], "")
				}
			}
			for _, specifier := range f.Stars {
				if star := l.imported(f, specifier); star != nil {
					l.everything(star)
				}
			}
		}
	})
}

// fixture looks for a pytest fixture in the file, then in each conftest.py above.
func (l *linker) fixture(in *file, name string, rest outline.Path) {
	if l.aliases(in, in.Aliases.Named(name), rest) {
		return
	}
	l.read(l.module(importsModule), "conftest")
	for _, path := range tests.Conftests(in.Path, "") {
		if conftest := l.files[path]; conftest != nil {
			if l.read(conftest.module, name); l.aliases(conftest, conftest.Aliases.Named(name), rest) {
				return
			}
		}
	}
	l.unknown(outline.Path(name).Join(rest))
}

func (l *linker) onDecl(e *entry, path outline.Path) {
	l.edge(e.slot)
	d := e.decl
	step, rest := path.Cut()
	holdsValue := d.Kind == outline.Variable || d.Kind == outline.Field
	switch {
	case path == "" && l.classes != nil && d.Kind == outline.Class:
		*l.classes = append(*l.classes, e.slot)
	case path == "" && d.Kind == outline.Object:
		// Whoever is given an object may call anything in it.
		l.inClass(e, outline.Any)
	case path == "":
	case d.Kind == outline.Class || d.Kind == outline.Object:
		l.inClass(e, path)
	case step != outline.Call && e.file.Language == project.JavaScript && (!holdsValue || len(l.declared(e.file.module, d.Symbol+"."+step)) > 0):
		l.inClass(e, path)
	case holdsValue:
		l.valueOf(e, path)
	case step != outline.Call:
		l.unknown(path)
	case rest != "":
		l.valueOf(e, rest)
	}
}

func (l *linker) valueOf(e *entry, rest outline.Path) {
	if !l.through(e, func() { l.follow(e.file, e.decl.Type.Join(rest)) }) {
		l.unknown(rest)
	}
}

// inClass follows a member of a class, of an instance of it, or of an object.
func (l *linker) inClass(class *entry, path outline.Path) {
	step, rest := path.Cut()
	for step == outline.Call || step == "prototype" {
		step, rest = rest.Cut()
	}
	if step == "" {
		return
	}
	language, family := class.file.Language, l.ancestors(class.slot)
	found, concrete := false, !family.open
	for _, c := range family.classes {
		concrete = concrete && !c.decls[0].decl.Abstract
		if step == outline.Any {
			// In JavaScript, this[key] without a call is nearly always data.
			if language == project.Python || class.decl.Kind == outline.Object || strings.Contains(string(rest), outline.Call) {
				l.edge(c.module.slot(c.name + "." + outline.Any))
			}
			continue
		}
		hides := false
		for _, member := range l.declared(c.module, c.name+"."+step) {
			l.onDecl(member, rest)
			found, hides = found || !member.decl.Abstract, hides || member.decl.Kind != outline.Field
		}
		if hides {
			break
		}
	}
	switch {
	case found:
	case language == project.Go && concrete:
		// It is a field of a type that has no methods.
		l.unknown(rest)
	default:
		l.unknown(outline.Path(step).Join(rest))
	}
}
