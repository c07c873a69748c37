package door

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Where no store makes keys, each noun gets one of its own, so that a test shows which goes where.
const userKey = 7

// objectID is all but the last two digits of one.
const objectID = "65f1c0de5ca1ab1e0ddba1"

var otherKeys = []int{42, 12, 25, 31, 58, 64}

// key returns the value of a parameter that identifies the nth of some things. owner is their noun, if the parameter's name has none.
func (s *Scene) key(param plan.Param, owner string, nth int) plan.Value {
	words := slices.DeleteFunc(inputs.Words(param.Name), func(word string) bool { return namesKey(word) })
	if len(words) == 0 {
		words = inputs.Words(owner)
	}
	noun, number := "", userKey
	if len(words) > 0 {
		noun = inputs.Singular(words[len(words)-1])
	}
	if !isPerson(noun) {
		if !slices.Contains(s.keyed, noun) {
			s.keyed = append(s.keyed, noun)
		}
		number = otherKeys[slices.Index(s.keyed, noun)%len(otherKeys)]
	}
	param.Name = inputs.Singular(param.Name)
	if s.door.Door.HasObjectIDs {
		if id, fits := s.source.Fitted(plan.Str(objectID+fmt.Sprintf("%02d", number+nth)), param); fits && len(id.Type.Samples) == 0 {
			return id
		}
	}
	v := s.unknown(inputs.Slot{Param: param})
	switch digits := strconv.Itoa(number + nth); v.Text {
	case strconv.Itoa(limits.UnknownKey):
		v.Text = digits
	case unknownUUID:
		v.Text = unknownUUID[:len(unknownUUID)-len(digits)] + digits
	}
	return v
}

func isPerson(noun string) bool { return hasWord(noun, "user", "owner", "author", "claims") }

// ownerOf returns the noun of the thing that a slot is a field of.
func (s *Scene) ownerOf(slot inputs.Slot) string {
	parts := strings.Split(strings.ReplaceAll(slot.Path, "[]", ""), ".")
	if len(parts) < 2 || plan.IsPart(parts[len(parts)-2]) || inputs.IsVague(parts[len(parts)-2]) {
		return s.noun()
	}
	return parts[len(parts)-2]
}

// ambient returns what middleware would put into the request of a user who may do anything.
func (s *Scene) ambient(param plan.Param) plan.Value {
	v, ok := s.source.Usual(param, 0)
	switch {
	case !ok:
		return plan.Value{Kind: plan.Omit}
	case v.Kind == plan.Bool:
		v.Text = "true"
		return v
	case isPerson(param.Name) && v.Kind == plan.Int:
		return s.key(plan.Param{Name: "id", Type: param.Type}, "user", 0)
	}
	return s.recast(v, param, "user", 0)
}

func (s *Scene) isAmbient(p plan.Plan, slot inputs.Slot) bool {
	return slot.Step == p.Focus && slices.Contains(s.door.Door.Ambient, rootOf(slot))
}

// ambientMoves has someone else ask: a user with other rights, another user, or nobody.
func (s *Scene) ambientMoves(p plan.Plan) (moves []Move) {
	for _, slot := range s.source.Slots(p) {
		v := slot.Value
		add := func(other plan.Value, when string) {
			if q, fits := s.source.With(slot, other); fits {
				moves = append(moves, Move{Plan: q, Kind: Who, Slot: slot, When: "when " + when})
			}
		}
		if !s.isAmbient(p, slot) || slot.Depth == 0 && v.Kind == plan.Omit {
			continue
		}
		quality := strings.Join(slices.DeleteFunc(inputs.Words(slot.Name), isPerson), " ")
		for _, other := range choices(slot.Type) {
			if !inputs.Same(other, v) && (v.Kind != plan.Omit || other.Text != "false") {
				add(other, holds("the user", quality, other))
			}
		}
		if key := (plan.Param{Name: "id", Type: slot.Type}); isLeaf(v) && inputs.Same(v, s.key(key, "user", 0)) {
			add(s.key(key, "user", 1), "another user asks")
		}
		switch {
		case slot.Depth > 0 || v.Kind == plan.Bool:
		case hasWord(slot.Name, "user", "session", "claims", "auth", "account"):
			add(plan.Value{Kind: plan.Omit}, "signed out")
		default:
			add(plan.Value{Kind: plan.Omit}, "there is no "+slot.Name)
		}
	}
	return moves
}
