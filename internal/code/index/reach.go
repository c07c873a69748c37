package index

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/outline"
)

// Ref is a declaration and the file that it is in.
type Ref struct {
	Path string
	*outline.Decl
}

// isTestCode is also true of a test inside a source file.
func (e *entry) isTestCode() bool {
	return e.file.Role == TestCode || e.decl != nil && e.decl.Kind == outline.Test
}

// isRoot reports whether a test runner runs the entry of its own accord.
func (e *entry) isRoot() bool {
	return e.isTestCode() && (e.decl == nil || e.decl.Kind == outline.Test)
}

// search works backwards from a slot until it meets a test, so its cost follows
// the slot's callers and not the size of the workspace. It is kept until the
// index changes.
type search struct {
	// reached has every slot that was visited.
	reached map[*slot]bool
	// waiting lists the slots to look at again should a slot prove reached,
	// which a cycle can leave open for a while.
	waiting map[*slot][]*slot
}

func (x *Index) searcher() *search {
	x.Link()
	if x.search == nil {
		x.search = &search{map[*slot]bool{}, map[*slot][]*slot{}}
	}
	return x.search
}

func (s *search) visit(at *slot) bool {
	if reached, seen := s.reached[at]; seen {
		return reached
	}
	s.reached[at] = false
	s.settle(at)
	return s.reached[at]
}

// settle marks a slot reached if it is, and otherwise has it wait for those that would make it so.
func (s *search) settle(at *slot) {
	isReached := func(on *slot) bool {
		if s.visit(on) {
			return true
		}
		s.waiting[on] = append(s.waiting[on], at)
		return false
	}
	dispatched := func(e *entry) bool {
		if e.owner == nil {
			return slices.ContainsFunc(e.dispatchers, isReached)
		}
		return isReached(e.owner) && (e.implicit || slices.ContainsFunc(e.dispatchers, isReached))
	}
	if !slices.ContainsFunc(at.decls, (*entry).isRoot) && !slices.ContainsFunc(at.callers, (*entry).isRoot) &&
		!slices.ContainsFunc(at.callers, func(e *entry) bool { return isReached(e.slot) }) && !slices.ContainsFunc(at.decls, dispatched) {
		return
	}
	s.reached[at] = true
	waiting := s.waiting[at]
	delete(s.waiting, at)
	for _, other := range waiting {
		if !s.reached[other] {
			s.settle(other)
		}
	}
}

func (x *Index) find(path, symbol string) *slot {
	x.Link()
	if f := x.files[path]; f != nil && symbol != loadSlot {
		return f.module.slots[symbol]
	}
	return nil
}

// Reached reports whether test code may run a declaration, directly or through
// the project's other code.
func (x *Index) Reached(path, symbol string) bool {
	at := x.find(path, symbol)
	return at != nil && x.searcher().visit(at)
}

// Tests returns the tests that reach a declaration, nearest first. A test that
// only loads its file is not among them.
func (x *Index) Tests(path, symbol string) []Ref {
	var tests []Ref
	for _, e := range x.testCode(path, symbol) {
		if e.decl != nil && e.decl.Kind == outline.Test {
			tests = append(tests, Ref{e.file.Path, e.decl})
		}
	}
	return tests
}

// TestFiles returns the test files, support included, whose code reaches a
// declaration.
func (x *Index) TestFiles(path, symbol string) []string {
	var paths []string
	for _, e := range x.testCode(path, symbol) {
		paths = append(paths, e.file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (x *Index) testCode(path, symbol string) []*entry {
	at := x.find(path, symbol)
	if at == nil || !x.searcher().visit(at) {
		return nil
	}
	found := slices.DeleteFunc(x.upstream(at, true), func(e *entry) bool { return !e.isTestCode() })
	if len(at.decls) == 0 || at.decls[0].owner == nil {
		return found
	}
	// A method's name alone proves little in a file that never meets its class.
	meetsOwner := map[*file]bool{}
	for _, e := range x.upstream(at.decls[0].owner, true) {
		meetsOwner[e.file] = true
	}
	return slices.DeleteFunc(found, func(e *entry) bool { return !meetsOwner[e.file] })
}

// Callers returns the functions and methods, outside test code, that lead to a
// declaration directly or through others, nearest first. A call on a receiver
// of unknown type is left out.
func (x *Index) Callers(path, symbol string) []Ref {
	var callers []Ref
	if at := x.find(path, symbol); at != nil {
		for _, e := range x.upstream(at, false) {
			if e.decl != nil && e.decl.IsCallable() && e.file.Role != TestCode && e.slot != at {
				callers = append(callers, Ref{e.file.Path, e.decl})
			}
		}
	}
	return callers
}

// upstream lists what leads to a slot, breadth first. It stops at a limit,
// since a low-level function is reached by most of a workspace.
func (x *Index) upstream(start *slot, dispatched bool) []*entry {
	const most = 3000
	var found []*entry
	seen, listed := map[*slot]bool{start: true}, map[*entry]bool{}
	for level := []*slot{start}; len(level) > 0 && len(found) < most; {
		var next []*slot
		add := func(slots ...*slot) {
			for _, s := range slots {
				if !seen[s] && s.name != loadSlot {
					seen[s], next = true, append(next, s)
				}
			}
		}
		from := len(found)
		for _, at := range level {
			for _, e := range at.callers {
				if !listed[e] {
					listed[e], found = true, append(found, e)
					add(e.slot)
				}
			}
			for _, e := range at.decls {
				if dispatched && (e.owner == nil || x.searcher().visit(e.owner)) {
					add(e.dispatchers...)
				}
				if dispatched && e.implicit && e.owner != nil {
					add(e.owner)
				}
			}
		}
		slices.SortFunc(found[from:], func(a, b *entry) int {
			return cmp.Or(strings.Compare(a.file.Path, b.file.Path), cmp.Compare(a.start(), b.start()))
		})
		level = next
	}
	return found
}

func (e *entry) start() int {
	if e.decl == nil {
		return -1
	}
	return e.decl.Start
}
