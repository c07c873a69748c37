package inputs

import (
	"slices"

	"assay/internal/engine/plan"
)

// spareMembers returns the slots that a plan may do without: the data of a fake whose members were guessed from use,
// the optional parts of a value that has others, and what is dispensable.
func (s *Source) spareMembers(p plan.Plan) (members []Slot) {
	var holders []Slot
	for _, slot := range s.Slots(p) {
		holders = append(holders[:slot.Depth], slot)
		if slot.Value.Kind == plan.Make && slot.Value.Type != nil && slot.Value.Type.Dispensable {
			members = append(members, slot)
			continue
		}
		if slot.Depth == 0 || slot.Value.Kind == plan.Omit || slot.Value.Kind == plan.Func {
			continue
		}
		holder := holders[slot.Depth-1]
		isGuess := holder.Value.Kind == plan.Stub && holder.Guessed
		given := slices.DeleteFunc(holder.Value.Parts(), func(part plan.Value) bool { return part.Kind == plan.Omit })
		// Where a struct's fields may all be left out, a fake is asked for only in case some method calls it.
		isStandby := slot.Value.Kind == plan.Stub && holder.Value.Kind == plan.Record && !s.unit.Dynamic
		if isGuess || isStandby || slot.Optional && len(given) > 1 {
			members = append(members, slot)
		}
	}
	return members
}

// SpareMembers returns the paths of the members that a plan may do without.
func (s *Source) SpareMembers(p plan.Plan) (paths []string) {
	for _, slot := range s.spareMembers(p) {
		paths = append(paths, slot.Path)
	}
	return paths
}

// WithoutMember leaves out the member at one of those paths, and reports whether the plan had it.
func (s *Source) WithoutMember(p plan.Plan, path string) (plan.Plan, bool) {
	for found := false; ; found = true {
		members := s.spareMembers(p)
		at := slices.IndexFunc(members, func(slot Slot) bool { return slot.Path == path })
		if at < 0 {
			return p, found
		}
		nothing := plan.Value{Kind: plan.Omit}
		if slot := members[at]; !slot.Optional && slot.Value.Kind == plan.Make && slot.Value.Type.Dispensable {
			nothing.Kind = plan.Null
		}
		p = members[at].set(nothing)
	}
}
