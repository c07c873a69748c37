package door

import (
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// MoveKind says what a move changes.
type MoveKind int

// The kinds of move.
const (
	Who      MoveKind = iota // whether someone is signed in
	Link                     // which row an input names
	Rows                     // whether a row is stored
	State                    // what a row holds
	Missing                  // an input is left out
	Invalid                  // an input breaks the rules of its type
	Option                   // an input that may be left out is given, or has another of its few values
	Boundary                 // an input or a column takes a value that the code compared it with
	Act                      // a user does something to a view
	Failure                  // a fake fails, or gives another reply
)

// Move is one change to a plan.
type Move struct {
	Plan plan.Plan
	Kind MoveKind
	// When states the change as a condition, if the new value in Slot does not say it as well.
	When string
	// Slot is what changes, if that is one value. Where When is empty, it is the new plan's.
	Slot inputs.Slot
}

// Arrangements returns the moves that change who asks and what there is to find.
func (s *Scene) Arrangements(p plan.Plan) []Move {
	return slices.Concat(s.whoMoves(p), s.linkMoves(p), s.rowMoves(p))
}

// Moves returns every move from an entry, the likeliest to matter first.
func (s *Scene) Moves(e *evaluate.Entry) []Move {
	p := e.Plan
	moves := slices.Concat(s.actionMoves(e), s.Arrangements(p), s.ambientMoves(p), s.replyMoves(p), s.stateMoves(p), s.steered(e), s.inputMoves(p))
	return append(moves[:min(len(moves), limits.DoorMoves)], s.failures(p)...)
}

func (s *Scene) whoMoves(p plan.Plan) (moves []Move) {
	if at := s.signIn(p); at >= 0 {
		out, _ := inputs.WithoutStep(p, at)
		return []Move{{Plan: out, Kind: Who, When: "when signed out"}}
	}
	for _, id := range s.door.Door.SignIns {
		if in, ok := s.signedIn(p, s.unit.Callables[id]); ok {
			moves = append(moves, Move{Plan: in, Kind: Who, When: "when signed in"})
		}
	}
	return moves
}

// rowMoves fills each table that the code reads and finds empty, and empties each that nothing else needs.
func (s *Scene) rowMoves(p plan.Plan) (moves []Move) {
	for _, table := range s.read {
		rows, noun := s.rows(p, table), table.Table.Noun
		if len(rows) > 0 && !slices.ContainsFunc(rows, func(row int) bool { return s.isNeeded(p, row) }) {
			without := p
			for _, row := range slices.Backward(rows) {
				without, _ = inputs.WithoutStep(without, row)
			}
			moves = append(moves, Move{Plan: without, Kind: Rows, When: "when there is no " + noun})
		}
		for parent := 0; len(rows) == 0 && parent < s.parentChoices(table); parent++ {
			if with, ok := s.withRow(p, table, parent); ok {
				moves = append(moves, Move{Plan: with, Kind: Rows, When: "when the " + noun + " already exists"})
			}
		}
	}
	return moves
}

func (s *Scene) parentChoices(table *plan.Callable) int {
	if slices.ContainsFunc(table.Table.Columns, func(c plan.Column) bool { return c.Refers != "" }) {
		return 2
	}
	return 1
}

// stateMoves changes one column of the rows that matter most: the first of each table, and those that the call names.
func (s *Scene) stateMoves(p plan.Plan) (moves []Move) {
	for _, row := range s.rows(p, nil) {
		if s.rows(p, s.tableAt(p, row))[0] == row || s.isNamed(p, row) {
			moves = append(moves, s.columnMoves(p, row)...)
		}
	}
	return moves
}

// columnMoves gives a row another owner, and each of its flags and choices another value.
func (s *Scene) columnMoves(p plan.Plan, row int) (moves []Move) {
	table := s.tableAt(p, row)
	for i, column := range table.Table.Columns {
		if column.Refers != "" {
			moves = append(moves, s.ownerMoves(p, row, i)...)
			continue
		}
		param, now := table.Params[i], p.Steps[row].Args[i]
		if now.Kind == plan.Omit && param.Default != nil {
			now = *param.Default
		}
		for _, v := range choices(param.Type) {
			if fitted, ok := s.source.Fitted(v, param); ok && !inputs.Same(fitted, now) && (now.Kind != plan.Omit || v.Text != "false") {
				if param.Default != nil && inputs.Same(fitted, *param.Default) {
					fitted = plan.Value{Kind: plan.Omit}
				}
				moves = append(moves, Move{Plan: withArgument(p, row, i, fitted), Kind: State, When: "when " + holds(s.title(p, row), param.Name, v)})
			}
		}
		if v, ok := s.cast(param, "", 0); ok && v.Kind == plan.Time && !column.Filled && s.isMentioned(param.Name) {
			for _, when := range [][2]string{{pastTime, "past"}, {futureTime, "future"}} {
				v.Text = when[0]
				moves = append(moves, Move{Plan: withArgument(p, row, i, v), Kind: State, When: "when " + param.Name + " is in the " + when[1]})
			}
		}
	}
	return moves
}

// isMentioned reports whether any decision in reach is about a column.
func (s *Scene) isMentioned(name string) bool {
	return slices.ContainsFunc(s.unit.Probes, func(probe plan.Probe) bool {
		return s.unit.Local(probe.Scope) && strings.Contains(probe.Condition, "."+name)
	})
}

// ownerMoves has a row refer to the other of its parents' first two. If it refers to both, they change places.
func (s *Scene) ownerMoves(p plan.Plan, row, column int) []Move {
	table, now := s.tableAt(p, row), p.Steps[row].Args[column]
	parents := s.tableNamed(table.Table.Columns[column].Refers)
	if now.Kind != plan.Var {
		return nil
	}
	q, ok := s.withRows(p, parents, 2)
	nth := slices.Index(s.rows(p, parents), now.Index())
	if !ok || nth < 0 || nth > 1 {
		return nil
	}
	moved := s.rows(q, table)[slices.Index(s.rows(p, table), row)]
	own, other := q.Steps[moved].Args[column], reference(s.rows(q, parents)[1-nth], now.Name)
	when := "when " + s.title(p, row) + belongsTo + parents.Table.Noun
	if twin := slices.IndexFunc(q.Steps[moved].Args, func(v plan.Value) bool { return inputs.Same(v, other) }); twin >= 0 {
		if twin < column {
			return nil
		}
		q, when = withArgument(q, moved, twin, own), "when "+s.title(p, row)+" has its two "+english.Plural(parents.Table.Noun)+" swapped"
	}
	return []Move{{Plan: withArgument(q, moved, column, other), Kind: State, When: when}}
}

const belongsTo = " belongs to another "

// choices returns all the values of a type that has few.
func choices(t *plan.Type) (values []plan.Value) {
	switch {
	case t == nil:
	case t.Kind == plan.Bool:
		values = []plan.Value{plan.Boolean(true), plan.Boolean(false)}
	case t.Kind == plan.Literal:
		values = []plan.Value{*t.Value}
	case t.Closed && t.Kind != plan.Instance && !t.Formal:
		values = t.Samples
	case t.Kind == plan.Union:
		for _, option := range t.Options {
			values = append(values, choices(option)...)
		}
	}
	return values[:min(len(values), limits.TableMembers)]
}

// holds words the value of a row's column.
func holds(row, column string, v plan.Value) string {
	quality := strings.TrimPrefix(strings.Join(inputs.Words(column), " "), "is ")
	isQuality := quality != strings.Join(inputs.Words(column), " ") || strings.HasSuffix(quality, "ed") || !strings.Contains(quality, " ")
	switch {
	case v.Kind == plan.Bool && isQuality && v.Text == "true":
		return row + " is " + quality
	case v.Kind == plan.Bool && isQuality:
		return row + " is not " + quality
	case v.Kind == plan.Ref:
		return row + "'s " + column + " is " + v.Name[strings.LastIndex(v.Name, ".")+1:]
	}
	return row + "'s " + column + " is " + v.Text
}

// steered returns moves that might turn one of the comparisons that an entry made.
func (s *Scene) steered(e *evaluate.Entry) (moves []Move) {
	slots := slices.DeleteFunc(s.source.Slots(e.Plan), func(slot inputs.Slot) bool {
		// An input that is left out matches any empty operand, and a column at its default seldom is one.
		return slot.Value.Kind == plan.Var || slot.Value.Kind == plan.Omit && slot.Default == nil && slot.Step != e.Plan.Focus
	})
	// What is sent is the plainer cause.
	slices.Reverse(slots)
	for _, c := range e.Outcome.Compares {
		found := s.movesTo(s.source.Substitutions(slots, c), e.Plan, Boundary)
		found = slices.DeleteFunc(found, func(m Move) bool { return !s.isSensible(m.Slot, e.Plan) })
		for i, m := range found {
			found[i].When = s.replyHolds(m.Plan, m.Slot)
		}
		// Whether a query finds anything is a move of its own.
		found = slices.DeleteFunc(found, func(m Move) bool {
			return !isLeaf(m.Slot.Value) && slices.ContainsFunc(s.replies(m.Plan), func(r reply) bool { return m.Slot.Step < 0 && strings.HasPrefix(m.Slot.Path, r.Path) })
		})
		moves = slices.Concat(moves, found[:min(len(found), limits.TableRows)], s.unmatched(e.Plan, slots, c))
	}
	return moves[:min(len(moves), limits.DoorSteered)]
}

// unmatched has a request miss the word of the code's own that it was made to match.
func (s *Scene) unmatched(p plan.Plan, slots []inputs.Slot, c plan.Compare) (moves []Move) {
	if s.door.Door.Kind != plan.Route || c.Op != "==" && c.Op != "!=" || c.Left.Kind != plan.String || !inputs.Same(c.Left, c.Right) || !s.source.Familiar(c.Left) {
		return nil
	}
	for _, slot := range slots {
		if s.IsSent(p, slot) && inputs.Same(slot.Value, c.Left) && len(choices(slot.Type)) == 0 && !isPassword(slot.Name) {
			moves = append(moves, Move{Plan: slot.Holding(plan.Str("unknown")), Kind: Boundary, Slot: slot, When: "when " + slot.Name + " is unknown"})
		}
	}
	return moves
}

// isSensible reports whether a slot's new value is a whole one, and no text with a piece of another in it.
func (s *Scene) isSensible(slot inputs.Slot, before plan.Plan) bool {
	v := slot.Value
	isSetUp := slot.Step >= 0 && !slot.InFake() && !s.IsSent(before, slot) && s.tableAt(before, slot.Step) == nil && !s.isAmbient(before, slot)
	if isSetUp || s.door.Door.Tables == nil && namesKey(slot.Name) && v.Text != "0" && v.Text != "-1" {
		// A key is any number, and who asks is a move of its own.
		return false
	}
	if _, isLinked := s.linkOf(slot); isLinked && slot.Step == before.Focus {
		return false
	}
	if isPassword(slot.Name) {
		// A wrong one is a move of its own.
		return hasWord(slot.Name, "new") && v.Text == password
	}
	if number, isNumber := v.Numeric(); isNumber && number < 1 && s.door.Door.IsRendered() && hasWord(slot.Name, "page", "pages") {
		return false
	}
	if old, _ := s.input(before, slot.Path); strings.HasPrefix(slot.Path, plan.InHeaders+".") && old.Value.Text != "" && strings.Contains(v.Text, old.Value.Text) {
		// To leave it out is the plainer way to spoil it.
		return false
	}
	return v.Kind != plan.String || s.source.Familiar(v) || strings.Trim(v.Text, "abcdefghijklmnopqrstuvwxyz") == "" || before.Any(func(old plan.Value) bool {
		return old.Kind == plan.String && old.Text != "" && (strings.HasPrefix(v.Text, old.Text) || strings.HasSuffix(v.Text, old.Text) || strings.HasPrefix(old.Text, v.Text))
	})
}

// movesTo makes moves of those plans that differ from p in one slot.
func (s *Scene) movesTo(plans []plan.Plan, p plan.Plan, kind MoveKind) (moves []Move) {
	for _, q := range plans {
		if departures := s.source.Departures(q, p); len(departures) == 1 {
			moves = append(moves, Move{Plan: q, Kind: kind, Slot: departures[0].Slot})
		}
	}
	return moves
}
