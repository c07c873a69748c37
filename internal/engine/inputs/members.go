package inputs

import (
	"slices"

	"assay/internal/engine/plan"
)

// guessedMembers returns the slots that hold the data of a fake whose members were guessed from use.
func (s *Source) guessedMembers(p plan.Plan) (members []Slot) {
	var holders []Slot
	for _, slot := range s.Slots(p) {
		holders = append(holders[:slot.Depth], slot)
		if slot.Depth == 0 || slot.Value.Kind == plan.Omit || slot.Value.Kind == plan.Func {
			continue
		}
		if holder := holders[slot.Depth-1]; holder.Value.Kind == plan.Stub && holder.Guessed {
			members = append(members, slot)
		}
	}
	return members
}

// GuessedMembers returns the paths of the data in a plan's guessed fakes.
func (s *Source) GuessedMembers(p plan.Plan) (paths []string) {
	for _, slot := range s.guessedMembers(p) {
		paths = append(paths, slot.Path)
	}
	return paths
}

// WithoutMember leaves out the member at one of those paths, and reports whether the plan had it.
func (s *Source) WithoutMember(p plan.Plan, path string) (plan.Plan, bool) {
	for found := false; ; found = true {
		members := s.guessedMembers(p)
		at := slices.IndexFunc(members, func(slot Slot) bool { return slot.Path == path })
		if at < 0 {
			return p, found
		}
		p = members[at].set(plan.Value{Kind: plan.Omit})
	}
}
