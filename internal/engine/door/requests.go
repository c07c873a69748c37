package door

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// inputMoves changes one part of what is sent. The likeliest change of every part comes first.
func (s *Scene) inputMoves(p plan.Plan) (moves []Move) {
	var columns [][]Move
	for _, slot := range s.inputs(p) {
		if slot.Path == plan.InJSON && s.door.Door.IsLoose {
			moves = append(moves, Move{Plan: slot.Holding(plan.Str("{")), Kind: Invalid, Slot: slot, When: "when the body is not JSON"})
		}
		if (s.door.Door.Kind == plan.Route || s.door.Door.Kind == plan.View) && slot.Depth == 0 && slot.Value.Kind == plan.Record || slot.Value.Kind == plan.Make {
			continue
		}
		columns = append(columns, slices.Concat(s.omissions(slot), s.options(slot), s.breaches(slot)))
	}
	moves = append(moves, s.everyOption(p)...)
	for row := range limits.TableMembers {
		for _, column := range columns {
			if row < len(column) {
				moves = append(moves, column[row])
			}
		}
	}
	return moves
}

// EveryOption is the condition of a move that gives all the options of an address at once.
const EveryOption = "with options given"

// everyOption makes that move where there are several, and no store that could show what each one does.
func (s *Scene) everyOption(p plan.Plan) []Move {
	given := 0
	for i := 0; i < len(s.inputs(p)) && s.door.Door.Tables == nil && len(s.replies(p)) == 0; i++ {
		if slot := s.inputs(p)[i]; slot.Value.Kind == plan.Omit && strings.HasPrefix(slot.Path, plan.InQuery+".") {
			if options := s.options(slot); len(options) > 0 && isLeaf(options[0].Slot.Value) {
				p, given = options[0].Plan, given+1
				// The usual numbers are those that the code takes by default.
				if q, fits := s.source.With(options[0].Slot, plan.Integer(int64(given+1))); fits && !namesKey(slot.Name) && options[0].Slot.Value.Kind != plan.String {
					p = q
				}
			}
		}
	}
	if given < 2 {
		return nil
	}
	return []Move{{Plan: p, Kind: Option, When: EveryOption, Slot: inputs.Slot{Path: plan.InQuery + "."}}}
}

// isChecked reports whether the door's users can send what its types forbid.
func (s *Scene) isChecked() bool {
	return s.door.Door.Kind == plan.Route || s.door.Door.Kind == plan.Command
}

func (s *Scene) omissions(slot inputs.Slot) []Move {
	// A caller cannot leave out part of an address, an item of a list, or what a function's signature asks for.
	isPossible := slot.Optional || s.isChecked() && !strings.HasPrefix(slot.Path, plan.InPath+".")
	if slot.Value.Kind == plan.Omit || !isPossible || strings.HasSuffix(slot.Path, "[]") || slot.Variadic {
		return nil
	}
	return []Move{{Plan: slot.Holding(plan.Value{Kind: plan.Omit}), Kind: Missing, Slot: slot, When: "when " + slot.Name + " is missing"}}
}

// options gives an input the other values that its type allows, where those are few or it had none.
func (s *Scene) options(slot inputs.Slot) (moves []Move) {
	values, isOmitted := choices(slot.Type), slot.Value.Kind == plan.Omit
	if v, ok := s.cast(slot.Param, s.noun(), newcomer); ok && isOmitted && values == nil && s.tableOf(slot.Type) == nil {
		values = []plan.Value{s.recastRows(v, inputs.Singular(slot.Name), 0)}
		if namesKey(slot.Name) {
			values = []plan.Value{s.unknown(slot)}
			if s.door.Door.Tables == nil {
				values[0] = s.key(slot.Param, s.ownerOf(slot), 0)
			}
		} else if v.Kind == plan.Int && s.door.Door.Tables != nil {
			// With two rows, these are the counts and pages that show a part of them.
			values = []plan.Value{plan.Integer(1), plan.Integer(2)}
		}
	}
	if v := slot.Value; v.Kind == plan.String && values == nil && v.Type != nil && !v.Type.Formal {
		// These are the words that the code compares it with.
		values = v.Type.Samples
	}
	for _, v := range values {
		isUsual := slot.Default != nil && inputs.Same(*slot.Default, v) || isOmitted && slot.Default == nil && v.Text == "false"
		q, fits := s.source.With(slot, v)
		if !fits || isUsual || inputs.Same(v, slot.Value) {
			continue
		}
		moved, _ := s.input(q, slot.Path)
		move := Move{Plan: q, Kind: Option, Slot: moved}
		isFlag := v.Kind == plan.Bool && v.Text == "true" && s.door.Door.Kind == plan.Command
		if isFlag || isOmitted && len(values) == 1 && v.Kind != plan.Bool {
			move.When = "with " + slot.Name
		}
		moves = append(moves, move)
	}
	return moves
}

// IsWrong ends the condition of a move that gives another password.
const IsWrong = "wrong"

// breaches gives an input values that a careless user would.
func (s *Scene) breaches(slot inputs.Slot) (moves []Move) {
	add := func(v plan.Value, words string) {
		moves = append(moves, Move{Plan: slot.Holding(v), Kind: Invalid, Slot: slot, When: "when " + slot.Name + " is " + words})
	}
	v, t := slot.Value, slot.Value.Type
	isText := s.door.Door.IsLoose && !strings.HasPrefix(slot.Path, plan.InJSON)
	if isText && v.Kind == plan.Int {
		add(plan.Str(plan.Malformed), "not a number")
	}
	if isText && v.Kind == plan.String && t != nil && t.Formal {
		add(plan.Str(plan.Malformed), "not valid")
		return moves
	}
	if t == nil || v.Kind == plan.Var || strings.HasPrefix(slot.Path, plan.InPath+".") && v.Kind == plan.String {
		return nil
	}
	isChecked := s.isChecked()
	number, isNumber := v.Numeric()
	switch {
	case s.door.Door.IsRendered() && v.Kind != plan.List:
	case isPassword(slot.Name) && v.Kind == plan.String:
		add(plan.Str(wrongPassword), IsWrong)
		if t.Range != nil && t.Range.Min > 1 && isChecked {
			add(plan.Str("x"), "too short")
		}
	case v.Kind == plan.String && hasWord(slot.Name, "next", "redirect"):
		add(plan.Str("https://example.org/"), "another site")
	case v.Kind == plan.String && (t.Closed || hasWord(slot.Name, "email", "url")) && isChecked:
		add(plan.Str(plan.Malformed), "not valid")
	case v.Kind == plan.String && !t.Closed && (isChecked || t.Range == nil):
		add(plan.Str(""), "empty")
	case v.Kind == plan.List && len(v.Items) > 0:
		add(plan.Value{Kind: plan.List, Name: v.Name, Type: t}, "empty")
	case isNumber && t.Range != nil && t.Range.Min > -limits.UnknownKey && isChecked:
		add(plan.Integer(int64(t.Range.Min-1)), strconv.FormatInt(int64(t.Range.Min-1), 10))
	case isNumber && number > 0 && t.Range == nil && !namesKey(slot.Name):
		add(plan.Integer(0), "zero")
		if s.door.Door.Kind != plan.Command {
			// On a command line it would be an option.
			add(plan.Integer(-1), "negative")
		}
	}
	return moves
}
