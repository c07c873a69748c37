package routines

import (
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/effects"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// outside handles a use of something that is not the project's.
func (s *scanner) outside(n *syntax.Node, o *origin) {
	s.act(n, o)
	if o.made || o.kept && o.Source() != effects.Variable && callOf(n) == nil {
		return // The variable's own declaration tells what it read.
	}
	switch o.Source() {
	case effects.Variable:
		s.variable(n, o)
	case effects.Replaceable:
		isPlainDate := o.String() == "Date" && (callOf(n) == nil || len(callOf(n).Field("arguments").Parts()) > 0)
		// A test cannot replace what was read at load, or is read through a copy of the function.
		if !isPlainDate && (s.key.phase.isLoad() || o.kept) {
			s.read(n)
		}
	case effects.Machine:
		if !onlyJoins(n, o) {
			s.read(n)
		}
	case effects.Nowhere:
	}
}

// onlyJoins reports whether path.resolve puts a name under a folder that the code is given. The working folder
// then shows only in a path that is relative, and the worker stops an effect on one of those.
func onlyJoins(n *syntax.Node, o *origin) bool {
	arguments := callOf(n).Field("arguments").Parts()
	return o.String() == "path.resolve" && len(arguments) > 1 && source.Bare(arguments[0]).Is("identifier", "member_expression")
}

// variable handles a use of process.env, or of one variable in it.
func (s *scanner) variable(n *syntax.Node, o *origin) {
	names := o.Path[2:min(3, len(o.Path))]
	if pattern := n.Parent.Field("name"); len(names) == 0 && n.Role == "value" && pattern.Is("object_pattern") {
		for _, bound := range boundNames(pattern) {
			names = append(slices.Clip(names), keyOf(pattern, bound.Text()))
		}
	}
	switch {
	case !s.key.phase.isLoad():
	case len(names) == 0 && n.Role == "value" && n.Parent.Field("name").Is("identifier"):
		// Another name for process.env is followed where it is used.
	case s.key.phase == loaded || len(names) == 0 || slices.Contains(names, ""):
		s.read(n)
	default:
		for _, name := range names {
			s.read(n, catalog.LoadPrefix+name)
		}
	}
}

// act notes a call that has an effect, or a mention by which other code may make one.
func (s *scanner) act(n *syntax.Node, o *origin) {
	call, kind := callOf(n), o.Act()
	switch {
	case kind == "" || s.key.phase.isLoad():
		return
	case o.made && !o.kept:
		return // The call that made it is the act.
	case call != nil && s.key.phase == held:
		return
	case call.Is("new_expression") && !o.ConnectsWhenMade():
		return
	case call == nil && !isPassedOn(n, o):
		return
	}
	act := plan.Act{Effect: plan.Effect{Kind: kind, Via: o.String()}}
	if s.key.phase == called {
		act.Through = s.Table.Mocks[call]
		if o.String() == "fetch" && !o.kept {
			act.Through = catalog.GlobalPrefix + "fetch"
		}
	}
	s.routines[s.index].Acts = append(s.routines[s.index].Acts, act)
}

// isPassedOn reports whether a function or a client goes where originOf does not follow it.
func isPassedOn(n *syntax.Node, o *origin) bool {
	// A property of a client's package is most likely a constant.
	if o.IsClient() && len(o.Path) > 0 {
		return false
	}
	user := outermost(n).Parent
	if user.Is("arguments") {
		return !strings.HasSuffix(user.Parent.Field("function").Text(), "promisify")
	}
	return user.Is("array", "object", "pair")
}
