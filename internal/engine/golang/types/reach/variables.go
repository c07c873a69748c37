package reach

import (
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/golang/types/effects"
	"assay/internal/engine/golang/types/load"
)

// Variable is a package-level variable.
type Variable struct {
	Key    string
	Object *types.Var
	// Package declares it, and is nil for a library's.
	Package *load.Package
	// Initial is the value that it is declared with, if that is a constant.
	Initial constant.Value
	// Senses are the parts of the surroundings that loading made its value from.
	Senses effects.Traits
	// LibraryClock says that a library read the clock for it.
	LibraryClock bool
	// Env names the environment variables among those, if a test can name them all.
	Env []string
	// Written says that functions assign to it, or to a part of it, after loading.
	Written bool
	// Escapes says that functions do more than read plain values from it, so they may change it.
	Escapes bool
	// Lazy says that a sync.Once fills it, which may overwrite what a test has set.
	Lazy bool
	// OnFirstUse says that a function fills it if it is nil, which does as a sync.Once would.
	OnFirstUse bool
	// Computed says that loading does more for it than evaluate its declaration.
	Computed bool
}

// variable returns the entry for a package-level variable, making it if need be.
func (g *Graph) variable(object *types.Var) *Variable {
	key := Key(object)
	if g.nodes[key] == nil || g.nodes[key].Variable == nil {
		g.nodes[key] = &Node{Variable: &Variable{Key: key, Object: object}, Loads: true}
	}
	return g.nodes[key].Variable
}

// traceVariables works out what each variable's value is made from.
func (g *Graph) traceVariables() {
	for _, loader := range g.loaders {
		for _, node := range Reached([]*Node{loader}, runs) {
			if node != loader && node.Variable != nil {
				continue
			}
			for _, v := range node.writes {
				own := g.nodes[v.Key]
				if own != loader && !slices.ContainsFunc(own.Links, func(link Link) bool { return link.To == loader }) {
					own.Links, v.Computed = append(own.Links, Link{To: loader, Runs: true}), true
				}
			}
		}
	}
	for _, node := range g.nodes {
		if node.Variable == nil {
			continue
		}
		node.Variable.sense(Reached([]*Node{node}, runs))
		for i := range node.Links {
			node.Links[i].From = node.Variable
		}
	}
}

// sense sums up the reads of the nodes that make the variable's value.
func (v *Variable) sense(sources []*Node) {
	named := true
	for _, node := range sources {
		for _, read := range node.Reads {
			v.Senses |= read.Senses
			v.LibraryClock = v.LibraryClock || read.Library && read.Senses&effects.Clock != 0
			if read.Env != "" {
				v.Env = append(v.Env, read.Env)
			} else if read.Senses&effects.Settings != 0 {
				named = false
			}
		}
	}
	slices.Sort(v.Env)
	v.Env = slices.Compact(v.Env)
	if !named {
		v.Env = nil
	}
}

// embedsOverlay reports whether a declaration embeds a file that the overlay
// replaces, as it does each file of secrets.
func (g *Graph) embedsOverlay(file string, docs ...*ast.CommentGroup) bool {
	for _, doc := range docs {
		if doc == nil {
			continue
		}
		for _, comment := range doc.List {
			patterns, isDirective := strings.CutPrefix(comment.Text, "//go:embed ")
			if !isDirective {
				continue
			}
			for pattern := range strings.FieldsSeq(patterns) {
				pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
				if g.program.Overlays(filepath.Join(filepath.Dir(file), pattern)) {
					return true
				}
			}
		}
	}
	return false
}
