package model

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/golang/types/reach"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// starts returns the nodes that a call of a callable begins with: its function,
// and the types of which it makes or takes literals, whose methods an interface may call.
func (m *Model) starts(c *plan.Callable) []*reach.Node {
	var nodes []*reach.Node
	add := func(object types.Object) {
		if node := m.graph.Node(object); node != nil && !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	addType := func(t types.Type) {
		if named, ok := load.Deref(t).(*types.Named); ok {
			add(named.Obj())
		}
	}
	switch call := CallOf(c); {
	case call == nil:
		return nil
	case call.function != nil:
		add(call.function)
		if call.user != nil {
			add(call.user)
		}
	case call.Keyed:
		addType(call.Results[0])
	}
	seen := map[*plan.Type]bool{nil: true}
	pending := []*plan.Type{c.Receiver}
	for _, param := range c.Params {
		pending = append(pending, param.Type)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		t := pending[0]
		if seen[t] || t.Kind == plan.Instance {
			continue
		}
		seen[t] = true
		if m.named[t.Name] != nil {
			addType(m.named[t.Name])
		}
		pending = append(append(pending, t.Elem, t.Key), t.Options...)
		for _, f := range t.Fields {
			pending = append(pending, f.Type)
		}
	}
	return nodes
}

// inReach returns the nodes that any callable may lead to.
func (m *Model) inReach() []*reach.Node {
	if m.reached == nil {
		var roots []*reach.Node
		for _, id := range slices.Sorted(maps.Keys(m.Callables)) {
			roots = append(roots, m.starts(m.Callables[id])...)
		}
		for _, id := range slices.Sorted(maps.Keys(m.cleanups)) {
			roots = append(roots, m.starts(m.cleanups[id])...)
		}
		m.reached = reach.Reached(roots, leadsOn)
	}
	return m.reached
}

// leadsOn reports whether a call may run what a link leads to. What loading did to
// make a plain value is over by then.
func leadsOn(link reach.Link) bool {
	return link.From == nil || !load.IsPlain(link.From.Object.Type())
}

func isPlainVariable(node *reach.Node) bool {
	return node != nil && node.Variable != nil && load.IsPlain(node.Variable.Object.Type())
}

func acts(node *reach.Node) bool { return len(node.Acts) > 0 }

// mayAct reports whether a node leads to an effect.
func mayAct(node *reach.Node) bool {
	return node != nil && !isPlainVariable(node) && slices.ContainsFunc(reach.Reached([]*reach.Node{node}, leadsOn), acts)
}

// IsConcurrent reports whether a callable may start goroutines or timers' callbacks.
func (m *Model) IsConcurrent(id string) bool {
	c := m.Callables[id]
	return c != nil && slices.ContainsFunc(reach.Reached(m.starts(c), leadsOn), func(node *reach.Node) bool { return node.Concurrent })
}

// WritesShared reports whether a callable may change a package's variable, if only to remember an answer.
func (m *Model) WritesShared(id string) bool {
	c := m.Callables[id]
	return c != nil && slices.ContainsFunc(reach.Reached(m.starts(c), leadsOn), (*reach.Node).WritesShared)
}

// ReadsProcessor reports whether a test that fixes the platform must fix the processor too.
func (m *Model) ReadsProcessor() bool { return m.graph.UsesProcessor }

// LibraryReadsClock reports whether a result may depend on the clock as code that is not rewritten reads it.
func (m *Model) LibraryReadsClock() bool {
	readsClock := func(read reach.Read) bool { return read.Library && read.Senses&effects.Clock != 0 }
	return slices.ContainsFunc(m.inReach(), func(node *reach.Node) bool {
		if v := node.Variable; v != nil {
			isAlwaysSet := isMadeElsewhere(v) && m.Variable(variableID(v.Key)) != nil
			return v.LibraryClock && !isAlwaysSet
		}
		return !node.Loads && slices.ContainsFunc(node.Reads, readsClock)
	})
}

// Places returns where the rewrite must put probes for Routines: the reads, in ascending order, and the acts.
func (m *Model) Places() (reads []token.Pos, calls map[*ast.CallExpr]bool) {
	calls = map[*ast.CallExpr]bool{}
	for _, node := range m.inReach() {
		for _, read := range m.readsOf(node) {
			reads = append(reads, read.pos)
		}
		for _, act := range node.Acts {
			calls[act.Call] = true
		}
	}
	slices.Sort(reads)
	return reads, calls
}

// placedRead is a read whose probes are not known yet.
type placedRead struct {
	plan.Read
	pos token.Pos
}

// readsOf leaves out the variables and files that a call reads: the worker sees
// each of those, and has the plan mock it or refuses the plan.
func (m *Model) readsOf(node *reach.Node) []placedRead {
	if node.Loads {
		return nil
	}
	var reads []placedRead
	for _, read := range node.Reads {
		senses := read.Senses &^ effects.Settings
		if !m.graph.UsesCalendar && !read.Library {
			senses &^= effects.Zone
		}
		if senses != 0 {
			reads = append(reads, placedRead{plan.Read{Name: read.Name, Pins: pinsFor(senses)}, read.Pos})
		}
	}
	for _, link := range node.Links {
		v := link.To.Variable
		if v == nil || !m.isSetting(v) || link.Told && !mayAct(link.Method) {
			continue
		}
		reads = append(reads, placedRead{plan.Read{Name: m.Plain(code.Name(v.Object)), Pins: m.pinsOf(v)}, link.Pos})
	}
	return reads
}

// pinsFor returns the dependencies that fix what some senses find, or none if that cannot be done.
func pinsFor(senses effects.Traits) []string {
	var pins []string
	for _, pin := range []struct {
		sense effects.Traits
		id    string
	}{{effects.Clock, ids.Clock}, {effects.Zone, ids.Zone}, {effects.Platform, ids.Platform}} {
		if senses&pin.sense != 0 {
			pins, senses = append(pins, pin.id), senses&^pin.sense
		}
	}
	if senses != 0 {
		return nil
	}
	return pins
}

func (m *Model) pinsOf(v *reach.Variable) []string {
	switch id := variableID(v.Key); {
	case v.Senses == effects.Platform && !v.Written && !v.Object.Exported():
		return []string{ids.Platform}
	case m.Variable(id) != nil:
		return []string{id}
	case !m.isFixedByUnset(v):
		return nil
	}
	var pins []string
	for _, name := range v.Env {
		pins = append(pins, ids.UnsetPrefix+name)
	}
	return pins
}

// Routines says what the callables could do on another machine. The probes of a
// place come from at, and that of an act's call from tried.
func (m *Model) Routines(at func(token.Pos) []int, tried map[*ast.CallExpr]int) []plan.Routine {
	nodes, keepsHandle := m.inReach(), m.keepsHandle()
	index := map[*reach.Node]int{}
	for i, node := range nodes {
		index[node] = i
	}
	routines := make([]plan.Routine, len(nodes))
	for i, node := range nodes {
		routine := &routines[i]
		for _, read := range m.readsOf(node) {
			read.At = at(read.pos)
			routine.Reads = append(routine.Reads, read.Read)
		}
		routine.Acts = actsOf(node, tried, keepsHandle)
		for _, link := range node.Links {
			if !leadsOn(link) {
				continue
			}
			next := plan.Link{To: index[link.To]}
			if v := link.To.Variable; v != nil && m.Variable(variableID(v.Key)) != nil {
				next.Through = variableID(v.Key)
			}
			if !node.Loads {
				next.At = at(link.Pos)
			}
			routine.Links = append(routine.Links, next)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.Callables)) {
		for _, node := range m.starts(m.Callables[id]) {
			routines[index[node]].Callables = append(routines[index[node]].Callables, id)
		}
	}
	return routines
}

func actsOf(node *reach.Node, tried map[*ast.CallExpr]int, keepsHandle bool) []plan.Act {
	if isPlainVariable(node) {
		return nil
	}
	var list []plan.Act
	for _, act := range node.Acts {
		if act.Statement && !keepsHandle {
			continue
		}
		described := plan.Act{Effect: plan.Effect{Kind: act.Kind, Via: act.Via}}
		if probe, ok := tried[act.Call]; ok {
			described.Tried = []int{probe}
		}
		if act.Request {
			described.Through = ids.Transport
		}
		list = append(list, described)
	}
	return list
}
