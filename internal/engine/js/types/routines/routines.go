// Package routines lists what the project's functions could read from their
// surroundings and do to them, by syntax alone. See plan.Routine.
//
// It leaves out the reads that a worker sees, and has mocked, as they happen: a
// variable, the clock or a file that is read during the call. What matters here
// is what a module made of such things as it loaded.
package routines

import (
	"maps"
	"slices"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/fault"
)

// Project is a file under test, with what is known about the run that loaded it.
type Project struct {
	Program *source.Program
	File    *source.File
	Table   *rewrite.Table
	// Loaded are the probes that fired as the file loaded.
	Loaded []int
	// Bodies and Exports are the function that each callable begins with, and the
	// declaration through which a test reaches it, by ID. Either may be missing.
	Bodies, Exports map[string]source.Decl
	// ReloadsAll says that a fresh copy of the file comes with fresh copies of those that it imports.
	ReloadsAll bool
	// Setting returns the ID of the dependency that replaces a property of a
	// file's variable with a value of some kind, or "".
	Setting func(file *source.File, variable string, path []string, kind plan.Kind) string
}

// phase says when a piece of code runs, which decides what counts in it.
type phase int

const (
	// called is code that runs during a test.
	called phase = iota
	// held is code that ran earlier. Only the functions that its value may hold count.
	held
	// reloaded and loaded are code that ran as a module loaded. Only its reads
	// count, and a test can run the first kind again under other variables.
	reloaded
	loaded
)

func (p phase) isLoad() bool { return p == reloaded || p == loaded }

// key identifies a routine.
type key struct {
	source.Decl
	phase phase
}

type analysis struct {
	Project
	routines []plan.Routine
	keys     []key
	indexes  map[key]int

	// ran tells, for each rewritten function, whether it ran as the modules loaded.
	ran     map[*syntax.Node]bool
	files   map[*source.File]*fileFacts
	origins map[*syntax.Node]*origin
	// methods holds the project's methods by name, once one is asked for.
	methods map[string][]source.Decl
}

// List returns the routines of a project, or none if nothing in it reads its surroundings.
func List(p Project) []plan.Routine {
	a := &analysis{
		Project: p, indexes: map[key]int{}, ran: p.Table.Ran(p.Loaded),
		files: map[*source.File]*fileFacts{}, origins: map[*syntax.Node]*origin{},
	}
	// Any of these may be called in a way that syntax does not show. Its probe will tell.
	for _, function := range p.Table.Functions {
		index := a.routine(source.Decl{File: function.File, Node: function.Node}, called)
		a.routines[index].Links = []plan.Link{{To: index, At: []int{function.Entry}}}
	}
	for _, id := range slices.Sorted(maps.Keys(p.Bodies)) {
		a.addCallable(id)
	}
	for i := 0; i < len(a.keys); i++ {
		if a.keys[i].Node != nil {
			a.scan(i)
		}
	}
	return pruned(a.routines)
}

// scan finds a routine's facts. One that assay fails to read may do anything, which costs only the plans that reach it.
func (a *analysis) scan(index int) {
	err := fault.Try((&scanner{analysis: a, key: a.keys[index], index: index}).scan)
	if err != nil {
		routine := &a.routines[index]
		routine.Reads = append(routine.Reads, plan.Read{Name: "code that assay could not read"})
		routine.Acts = append(routine.Acts, plan.Act{Effect: plan.Effect{Kind: "write", Via: err.Error()}})
	}
}

// routine returns the index of a routine, which is scanned in its turn.
func (a *analysis) routine(code source.Decl, p phase) int {
	k := key{code, p}
	index, known := a.indexes[k]
	if !known {
		index = len(a.keys)
		a.indexes[k], a.keys, a.routines = index, append(a.keys, k), append(a.routines, plan.Routine{})
	}
	return index
}

// addCallable adds the routine that leads from a callable to its body, and to what it was made from.
func (a *analysis) addCallable(id string) {
	body, export := a.Bodies[id], a.Exports[id]
	var links []plan.Link
	if body.Node != nil {
		links = append(links, plan.Link{To: a.routine(body, called)})
	}
	switch value := source.Held(export.Node); {
	case value == nil || syntax.IsFunction(value):
	case syntax.IsClass(value):
		links = append(links, plan.Link{To: a.routine(source.Decl{File: export.File, Node: value}, called)})
	case !value.Is("object"):
		// A factory or a wrapper may have read something, or may add code of its own.
		made := source.Decl{File: export.File, Node: value}
		links = append(links, plan.Link{To: a.routine(made, a.loadPhase(export.File))})
		if body.Node == nil {
			links = append(links, plan.Link{To: a.routine(made, held)})
		}
	}
	a.keys, a.routines = append(a.keys, key{}), append(a.routines, plan.Routine{Callables: []string{id}, Links: links})
}

func (a *analysis) loadPhase(file *source.File) phase {
	if file == a.File || a.ReloadsAll {
		return reloaded
	}
	return loaded
}

// ranAtLoad reports whether a function may have run as the modules loaded.
func (a *analysis) ranAtLoad(function *syntax.Node) bool {
	ran, isRewritten := a.ran[function]
	return ran || !isRewritten
}

// pruned drops the links that lead to no read or act, which the engine would follow for every plan.
func pruned(routines []plan.Routine) []plan.Routine {
	if !slices.ContainsFunc(routines, func(r plan.Routine) bool { return len(r.Reads) > 0 }) {
		return nil
	}
	callers, matters := make([][]int, len(routines)), make([]bool, len(routines))
	var pending []int
	for i, routine := range routines {
		for _, link := range routine.Links {
			callers[link.To] = append(callers[link.To], i)
		}
		if len(routine.Reads)+len(routine.Acts) > 0 {
			matters[i], pending = true, append(pending, i)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, caller := range callers[pending[0]] {
			if !matters[caller] {
				matters[caller], pending = true, append(pending, caller)
			}
		}
	}
	for i := range routines {
		routines[i].Links = slices.DeleteFunc(routines[i].Links, func(link plan.Link) bool { return !matters[link.To] })
	}
	return routines
}
