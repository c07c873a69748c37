// Package index links the outlines of a workspace's files, to say which tests
// reach a function and what calls it. It runs nothing.
//
// It errs towards "reached": a call whose receiver cannot be worked out reaches
// every method of that name whose class is in use.
package index

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/outline"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Index is not safe for concurrent use. A change to one file costs work in
// proportion to that file and to the users of the names that it changed.
type Index struct {
	// Problem, if set, is told of each file that could not be linked.
	Problem func(error)

	files   map[string]*file
	modules map[string]*module
	// names finds the files that an unresolved import may mean.
	names resolve.Names
	// unlinked files have changed, or have read something that has.
	unlinked map[*file]bool

	resolver *resolve.Resolver
	resolved map[[3]string]string
	// unsaved files exist only in an editor.
	unsaved map[string]bool
	links   int
	search  *search
}

// module is a scope that can be imported: a file, or a Go package.
type module struct {
	key   string
	files []*file
	slots map[string]*slot
}

// slot is one name in a module. It outlives the declarations of that name, so
// other files' links to it hold while its own file is edited.
type slot struct {
	module *module
	name   string
	decls  []*entry
	// callers use it. readers looked it up, and are relinked if it changes.
	callers []*entry
	readers []*file
	// readIn and touchedIn are the last links that recorded it.
	readIn, touchedIn int
}

// The slots that stand for no declared name.
const (
	loadSlot  = ""
	starsSlot = "<stars>"
	namesSlot = "<names>"
	// exportPrefix and testPrefix keep those names apart from declared ones.
	exportPrefix = "export "
	testPrefix   = "test "
)

// entry is a declaration, or a file's top-level code if decl is nil.
type entry struct {
	file *file
	decl *outline.Decl
	slot *slot
	// A member is also reached when its owner is, and either it is implicit or
	// one of its dispatchers is reached.
	owner       *slot
	dispatchers []*slot
	implicit    bool
}

type file struct {
	*Source
	module  *module
	entries []entry
	// touched are the slots that hold a link from this file.
	touched []*slot
}

// New returns an empty index.
func New() *Index {
	x := &Index{
		files: map[string]*file{}, modules: map[string]*module{}, names: resolve.Names{},
		unlinked: map[*file]bool{}, unsaved: map[string]bool{},
	}
	x.forgetPaths()
	return x
}

func (x *Index) forgetPaths() {
	x.resolver, x.resolved = resolve.New(slices.Collect(maps.Keys(x.unsaved))...), map[[3]string]string{}
}

// Source returns what the index holds for a path, or nil.
func (x *Index) Source(path string) *Source {
	if f := x.files[path]; f != nil {
		return f.Source
	}
	return nil
}

// Paths lists the files in the index, in order.
func (x *Index) Paths() []string { return slices.Sorted(maps.Keys(x.files)) }

// Set adds a file, or replaces it.
func (x *Index) Set(source *Source) {
	f := x.files[source.Path]
	if f != nil && f.module.key != moduleKey(source.File) {
		x.Remove(source.Path)
		f = nil
	}
	var before *outline.File
	if f == nil {
		f = &file{Source: source, module: x.module(moduleKey(source.File))}
		x.files[source.Path], f.module.files = f, append(f.module.files, f)
		x.names.Add(source.Path)
		if source.Unsaved {
			x.unsaved[source.Path] = true
		}
		x.cameOrWent(source.Path)
	} else {
		before = f.File
		x.withdraw(f)
		f.Source = source
	}
	f.entries = make([]entry, len(f.Decls)+1)
	for i := range f.entries {
		e, name := &f.entries[i], loadSlot
		if i < len(f.Decls) {
			e.decl, name = &f.Decls[i], slotName(&f.Decls[i])
		}
		e.file, e.slot = f, f.module.slot(name)
		e.slot.decls = append(e.slot.decls, e)
	}
	x.unlinked[f] = true
	x.redefined(f.module, before, f.File)
}

// Remove forgets a file.
func (x *Index) Remove(path string) {
	f := x.files[path]
	if f == nil {
		return
	}
	x.withdraw(f)
	f.module.files = slices.DeleteFunc(f.module.files, func(other *file) bool { return other == f })
	x.names.Remove(path)
	delete(x.files, path)
	delete(x.unlinked, f)
	delete(x.unsaved, path)
	x.redefined(f.module, f.File, nil)
	x.cameOrWent(path)
}

// Relink resolves every import again, as is needed once a manifest changes.
func (x *Index) Relink() {
	x.forgetPaths()
	for _, f := range x.files {
		x.unlinked[f] = true
	}
}

// cameOrWent relinks the files whose imports may now mean something else.
func (x *Index) cameOrWent(path string) {
	x.resolver = nil
	for _, name := range resolve.FileKeys(path) {
		x.disturb(x.module(importsModule), name)
	}
}

func (x *Index) disturb(m *module, name string) {
	if s := m.slots[name]; s != nil {
		for _, reader := range s.readers {
			x.unlinked[reader] = true
		}
	}
}

// redefined relinks the readers of each name whose meaning differs.
func (x *Index) redefined(m *module, before, after *outline.File) {
	x.search = nil
	if len(x.unlinked) == len(x.files) {
		return
	}
	was, is := meanings(before), meanings(after)
	for _, names := range []map[string]string{was, is} {
		for name := range names {
			if was[name] != is[name] {
				x.disturb(m, name)
				x.disturb(m, namesSlot)
			}
		}
	}
}

// meanings gives, by slot, all that another file's links can depend on.
func meanings(f *outline.File) map[string]string {
	if f == nil {
		return nil
	}
	all := map[string]string{starsSlot: "in " + f.Package + strings.Join(f.Stars, "\n")}
	for i := range f.Decls {
		d := &f.Decls[i]
		all[slotName(d)] += fmt.Sprint(d.Kind, d.Abstract, d.Type, "\n", d.Bases)
	}
	for _, a := range f.Aliases {
		all[a.Name] += string(a.Path) + "\n"
	}
	for _, a := range f.Exports {
		all[exportPrefix+a.Name] += string(a.Path) + "\n"
	}
	return all
}

// withdraw takes a file's declarations and links out of their slots.
func (x *Index) withdraw(f *file) {
	f.unlink()
	for i := range f.entries {
		e := &f.entries[i]
		e.slot.decls = slices.DeleteFunc(e.slot.decls, func(other *entry) bool { return other == e })
		e.slot.release()
	}
}

func (f *file) unlink() {
	for _, s := range f.touched {
		s.callers = slices.DeleteFunc(s.callers, func(e *entry) bool { return e.file == f })
		s.readers = slices.DeleteFunc(s.readers, func(other *file) bool { return other == f })
		s.release()
	}
	f.touched = nil
}

// release drops a slot that nothing needs, so that typing leaves nothing behind.
func (s *slot) release() {
	if len(s.decls)+len(s.callers)+len(s.readers) == 0 {
		delete(s.module.slots, s.name)
	}
}

func (x *Index) module(key string) *module {
	m := x.modules[key]
	if m == nil {
		m = &module{key: key, slots: map[string]*slot{}}
		x.modules[key] = m
	}
	return m
}

func (m *module) slot(name string) *slot {
	s := m.slots[name]
	if s == nil {
		s = &slot{module: m, name: strings.Clone(name)}
		m.slots[s.name] = s
	}
	return s
}

func slotName(d *outline.Decl) string {
	if d.Kind == outline.Test {
		return testPrefix + d.Symbol
	}
	return d.Symbol
}

func moduleKey(f *outline.File) string {
	switch {
	case f.Language != project.Go:
		return f.Path
	case strings.HasSuffix(f.Package, "_test") && manifest.IsGoTest(f.Path):
		return filepath.Dir(f.Path) + " test"
	}
	return filepath.Dir(f.Path)
}
