package index

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/code/syntax"
	"assay/internal/fault"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// inertBase matches the outside classes that call no method of a subclass
// beyond those of the language itself.
var inertBase = regexp.MustCompile(`(?:^|\t)(?:\w*(?:Error|Exception|Warning|Enum|Flag|Mutex)|object|ABC|Generic|Protocol|NamedTuple|` +
	`namedtuple|TypedDict|BaseModel|dict|list|set|frozenset|tuple|str|int|OrderedDict|EventEmitter|EventTarget|Map|Set|Array)(?:\t\(\))?$`)

// Python's abstract containers build their other methods from a known few.
var (
	containerBase  = regexp.MustCompile(`(?:^|\t)(?:(?:Mutable)?(?:Mapping|Sequence)|MutableSet|Hashable|Iterable|Iterator|Sized|Container|Collection)$`)
	containerHooks = strings.Fields("add discard insert append extend pop popitem clear update keys items values")
)

// So do the bases of a database's models.
var (
	modelBase  = regexp.MustCompile(`(?:^|\t)(?:db\tModel|models\tModel|SQLModel|DeclarativeBase|UserMixin)$|\t\(\)\tModel$`)
	modelHooks = regexp.MustCompile(`^(?:save|delete|clean\w*|full_clean|validate_\w+|from_db|refresh_from_db|natural_key|get_id|is_(?:active|authenticated|anonymous))$`)
)

// linker turns the paths in one file into edges between slots.
type linker struct {
	*Index
	file *file
	// from is the entry whose uses are being followed.
	from    *entry
	imports map[importKey]*module
	// ancestry caches each class's ancestors.
	ancestry map[*slot]ancestry
	// active holds what is being followed through, which stops cycles.
	active []any
	// steps bounds the work for one path.
	steps int
	// classes, when set, collects the classes that a path names, in place of edges.
	classes *[]*slot
	// passed is the first declaration met since it was cleared.
	passed *slot
}

// ancestry is the classes that a class extends, itself first and nearest next.
type ancestry struct {
	classes []*slot
	// open says that one is from outside, and so may call any method.
	open bool
	// container says that one is an abstract container of Python's.
	container bool
	// model says that one is the base of a database's models.
	model bool
}

// Link brings the edges up to date. Every query does so first.
func (x *Index) Link() {
	if len(x.unlinked) == 0 {
		return
	}
	// What typing adds to the cache of specifiers is dropped now and then.
	if x.resolver == nil || len(x.resolved) > 1000+20*len(x.files) {
		x.forgetPaths()
	}
	l := &linker{Index: x, imports: map[importKey]*module{}, ancestry: map[*slot]ancestry{}}
	for f := range x.unlinked {
		// A file that faults keeps the edges found so far, and must not fault every query.
		err := fault.Try(func() { l.link(f) })
		if err != nil && x.Problem != nil {
			x.Problem(&Refusal{f.Path, err})
		}
	}
	x.unlinked, x.search = map[*file]bool{}, nil
}

func (l *linker) link(f *file) {
	f.unlink()
	clear(l.imports)
	clear(l.ancestry)
	l.links++
	l.file, l.active, l.classes = f, nil, nil
	for i := range f.entries {
		l.from = &f.entries[i]
		uses := f.Top
		if l.from.decl != nil {
			uses = l.from.decl.Uses
			l.dispatch(l.from)
		} else {
			l.loads(f)
			l.renders(f)
		}
		for path := range uses.All() {
			l.steps = 0
			if !strings.HasPrefix(string(path), outline.RequestMark) {
				l.follow(f, path)
			} else if l.from.isTestCode() {
				l.edge(l.members().slot(string(path)))
			}
		}
	}
	f.touched = slices.Clone(f.touched)
}

// loads links a file's top-level code to that of each module it loads.
func (l *linker) loads(f *file) {
	for _, specifier := range f.Loads {
		l.load(l.imported(f, specifier))
	}
	switch f.Language {
	case project.Go:
		l.load(l.module(filepath.Dir(f.Path)))
	case project.Python:
		l.load(l.module(resolve.Parent(f.Path)))
		// "from shop import cart" may load a module.
		for _, a := range f.Aliases {
			root, rest := a.Path.Cut()
			if specifier, ok := strings.CutPrefix(root, outline.ImportMark); ok && rest != "" && specifier != "" {
				if m := l.imported(f, specifier); m != nil {
					l.load(l.submodule(m, string(rest)))
				}
			}
		}
	}
}

// renders links a component's top-level code to all that its script declares or
// imports, since its template and its framework may use any of that.
func (l *linker) renders(f *file) {
	if !syntax.IsComponent(f.Path) {
		return
	}
	for i := range f.Decls {
		l.edge(f.entries[i].slot)
	}
	for _, a := range f.Aliases {
		l.steps = 0
		l.follow(f, a.Path)
	}
}

func (l *linker) load(m *module) {
	if m != nil {
		l.edge(m.slot(loadSlot))
	}
}

// dispatch records the ways that a member is reached without being named exactly.
func (l *linker) dispatch(e *entry) {
	owner, name := e.decl.Owner()
	e.owner, e.dispatchers = nil, nil
	if owner == "" {
		// A fixture from a plugin is asked for by its name alone.
		if fixture := outline.FixtureMark + name; len(e.file.Aliases.Named(fixture)) > 0 {
			e.dispatchers = []*slot{l.read(l.members(), fixture)}
		}
		for request := range e.decl.Requests.All() {
			e.dispatchers = append(e.dispatchers, l.read(l.members(), string(request)))
		}
		if registry := l.firstDeclared(e.decl.Registry); registry != nil && e.decl.Requests == "" {
			e.dispatchers = append(e.dispatchers, l.read(registry.module, registry.name))
		}
		return
	}
	if e.decl.Kind == outline.Field && e.decl.Uses == "" {
		return
	}
	e.owner = l.read(e.file.module, owner)
	family := l.ancestors(e.owner)
	e.implicit = e.decl.Implicit || family.open && (e.file.Language != project.Go || e.decl.Public) ||
		family.container && slices.Contains(containerHooks, name) || family.model && modelHooks.MatchString(name)
	e.dispatchers = []*slot{l.read(l.members(), name)}
	if family.model {
		// A page's template may use any of its methods.
		e.dispatchers = append(e.dispatchers, l.read(l.members(), string(outline.AnyRequest)))
	}
	if e.file.Language == project.Go {
		return
	}
	for _, class := range family.classes {
		e.dispatchers = append(e.dispatchers, l.read(class.module, class.name+"."+outline.Any))
		if class != e.owner {
			e.dispatchers = append(e.dispatchers, l.read(class.module, class.name+"."+name))
		}
	}
}

// firstDeclared returns the first of the project's declarations that a path passes through, or nil.
func (l *linker) firstDeclared(path outline.Path) *slot {
	if path == outline.Unknown {
		return nil
	}
	l.classes, l.passed, l.steps = new([]*slot), nil, 0
	l.follow(l.file, path)
	l.classes = nil
	return l.passed
}

// members has a slot for each name that is used on an unknown value.
func (l *linker) members() *module { return l.module(string(l.file.Language)) }

func (l *linker) ancestors(class *slot) ancestry {
	if known, ok := l.ancestry[class]; ok {
		return known
	}
	family := ancestry{classes: []*slot{class}}
	l.ancestry[class] = family
	collecting, active, steps := l.classes, l.active, l.steps
	for _, e := range class.decls {
		for base := range e.decl.Bases.All() {
			var found []*slot
			l.classes, l.active, l.steps = &found, nil, 0
			l.follow(e.file, base)
			switch {
			case modelBase.MatchString(string(base)):
				family.model = true
			case len(found) > 0 || inertBase.MatchString(string(base)):
			case containerBase.MatchString(string(base)):
				family.container = true
			default:
				family.open = true
			}
			for _, parent := range found {
				above := l.ancestors(parent)
				family.open, family.container = family.open || above.open, family.container || above.container
				family.model = family.model || above.model
				for _, c := range above.classes {
					if !slices.Contains(family.classes, c) {
						family.classes = append(family.classes, c)
					}
				}
			}
		}
	}
	l.classes, l.active, l.steps = collecting, active, steps
	l.ancestry[class] = family
	return family
}

func (l *linker) touch(s *slot) {
	if s.touchedIn != l.links {
		s.touchedIn, l.file.touched = l.links, append(l.file.touched, s)
	}
}

// read returns a slot, and arranges a relink for when it changes.
func (l *linker) read(m *module, name string) *slot {
	s := m.slot(name)
	if s.readIn != l.links {
		s.readIn, s.readers = l.links, append(s.readers, l.file)
		l.touch(s)
	}
	return s
}

// declared returns the declarations of a name in a module.
func (l *linker) declared(m *module, name string) []*entry {
	// A file that is a module by itself is relinked whenever it changes.
	if m != l.file.module || l.file.Language == project.Go {
		return l.read(m, name).decls
	}
	if s := m.slots[name]; s != nil {
		return s.decls
	}
	return nil
}

func (l *linker) edge(to *slot) {
	l.touch(to)
	if l.passed == nil && to.name != loadSlot && len(to.decls) > 0 {
		l.passed = to
	}
	if l.classes == nil && to != l.from.slot && (len(to.callers) == 0 || to.callers[len(to.callers)-1] != l.from) {
		to.callers = append(to.callers, l.from)
	}
}
