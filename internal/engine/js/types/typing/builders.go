package typing

import (
	"slices"

	"assay/internal/engine/plan"
)

// leastChain is the number of calls in a row that makes an object a builder.
const leastChain = 3

// chain returns the length of the longest run of method calls on a value.
func (e *evidence) chain() int {
	longest := 0
	if e.rebound {
		return leastChain
	}
	for _, field := range e.fields {
		if field.result != nil {
			longest = max(longest, 1+field.result.chain())
		}
	}
	return longest
}

// flattened describes a builder, such as a database query, as one object whose
// methods return itself. What the code reads from it once awaited is on it too.
func (e *evidence) flattened() *evidence {
	flat := &evidence{}
	for links := []*evidence{e}; len(links) > 0; links = links[1:] {
		for _, name := range links[0].names {
			flat.field(name).absorb(links[0].fields[name])
			if result := links[0].fields[name].result; result != nil && result.chain() > 0 {
				flat.fields[name].returnsSelf, links = true, append(links, result)
			}
		}
	}
	for _, name := range slices.Clone(flat.names) {
		if method := flat.fields[name]; method.returnsSelf {
			for _, read := range method.result.names {
				if method.result.fields[read].result == nil {
					flat.field(read).absorb(method.result.fields[read])
				}
			}
		}
	}
	return flat
}

// absorb adds what another value's uses say.
func (e *evidence) absorb(other *evidence) {
	for k, score := range other.scores {
		e.add(score, k)
	}
	e.samples = append(e.samples, other.samples...)
	for _, t := range other.declared {
		e.declare(t)
	}
	e.optional, e.awaited, e.used = e.optional || other.optional, e.awaited || other.awaited, e.used || other.used
	for _, name := range other.names {
		e.field(name).absorb(other.fields[name])
	}
	if other.elem != nil {
		e.element().absorb(other.elem)
	}
	if other.result != nil {
		e.returned().absorb(other.result)
	}
}

func returnsSelf() *plan.Type {
	return &plan.Type{Kind: plan.Func, Guessed: true, Elem: literal(plan.Value{Kind: plan.Self})}
}
