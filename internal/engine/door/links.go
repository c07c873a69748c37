package door

import (
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// link is the column whose values an input is meant to hold.
type link struct {
	table  *plan.Callable
	column int
}

// Learn notes the tables that a run used, and the columns that it compared its inputs with.
// It reports whether it learnt of a new such input.
func (s *Scene) Learn(e *evaluate.Entry) (isNew bool) {
	slots := s.inputs(e.Plan)
	for _, filter := range e.Outcome.Filters {
		table := s.tableNamed(filter.Table)
		if table == nil {
			continue
		}
		if !slices.Contains(s.read, table) {
			s.read = append(s.read, table)
		}
		column := slices.IndexFunc(table.Table.Columns, func(c plan.Column) bool { return c.Stored == filter.Column })
		if _, isNumber := filter.Value.Numeric(); isNumber && column >= 0 && !slices.Contains(s.compared, link{table, column}) {
			s.compared = append(s.compared, link{table, column})
		}
		for _, slot := range slots {
			if _, isKnown := s.links[slot.Path]; !isKnown && column >= 0 && s.isLookedUp(slot, filter.Value) {
				s.links[slot.Path], isNew = s.linkTo(table, column), true
			}
		}
	}
	return isNew
}

// isLookedUp reports whether a value in a query came from an input. A small number may be there by chance.
func (s *Scene) isLookedUp(slot inputs.Slot, asked plan.Value) bool {
	// A store may spell a UUID without its dashes, and a search puts wildcards around a text.
	bare := strings.NewReplacer("-", "", "%", "").Replace
	given := slot.Value
	if given.Kind == plan.Make && len(given.Items) == 1 {
		given = given.Items[0]
	}
	isDistinct := given.Kind == plan.String && given.Text != "" || given.Text == s.unknown(slot).Text && given.Kind == plan.Int
	return isDistinct && strings.EqualFold(bare(given.Text), bare(asked.Text))
}

// linkTo returns the link to a column, or to the key that it refers to.
func (s *Scene) linkTo(table *plan.Callable, column int) link {
	if parent := s.tableNamed(table.Table.Columns[column].Refers); parent != nil && keyOf(parent) >= 0 {
		return link{parent, keyOf(parent)}
	}
	return link{table, column}
}

func keyOf(table *plan.Callable) int {
	return slices.IndexFunc(table.Table.Columns, func(c plan.Column) bool { return c.Key && c.Refers == "" })
}

// linkOf returns the column that an input was seen to be looked up in, or else the key that its name suggests.
func (s *Scene) linkOf(slot inputs.Slot) (link, bool) {
	if seen, isKnown := s.links[slot.Path]; isKnown {
		return seen, true
	}
	if !namesKey(slot.Name) {
		return s.issuerOf(slot)
	}
	tables := s.named(slot.Name)
	for _, table := range s.tables() {
		if at := slices.IndexFunc(table.Params, func(param plan.Param) bool { return param.Name == slot.Name }); at >= 0 && table.Table.Columns[at].Refers != "" {
			tables = append(tables, s.tableNamed(table.Table.Columns[at].Refers))
		}
	}
	tables = append(tables, s.named(s.door.Door.Address+" "+s.door.Name)...)
	if len(tables) == 0 || tables[0] == nil || keyOf(tables[0]) < 0 {
		return link{}, false
	}
	return link{tables[0], keyOf(tables[0])}, true
}

// issuerOf returns the token that an input may be, by a word of its purpose that the door's name has too.
func (s *Scene) issuerOf(slot inputs.Slot) (link, bool) {
	for _, table := range s.tables() {
		for i, column := range table.Table.Columns {
			purpose := slices.DeleteFunc(inputs.Words(table.Params[i].Name), func(word string) bool { return word == "token" || word == "get" })
			if column.Issued && hasWord(slot.Name, "token") && hasWord(s.door.Name, purpose...) {
				return link{table, i}, true
			}
		}
	}
	return link{}, false
}

// linkMoves aims each input that names a row at the other rows, and at none.
func (s *Scene) linkMoves(p plan.Plan) (moves []Move) {
	for _, slot := range s.inputs(p) {
		to, isLinked := s.linkOf(slot)
		if table := s.tableOf(slot.Type); table != nil && slot.Value.Kind == plan.Var {
			moves = append(moves, s.sameRowMoves(p, slot, table)...)
		}
		if !isLinked || len(slot.Value.Fields) > 0 || slot.Value.Kind == plan.List {
			continue
		}
		// Whether a row is the user's own is a cause. Any other row is like the first.
		rows, isAimed := 1, false
		if actor := s.actor(p); actor >= 0 && s.tableAt(p, actor) == to.table {
			rows = 2
		}
		for nth := range rows {
			if !to.table.Table.Columns[to.column].Key && !s.IsData(slot) {
				// A user who is named in an address is mostly someone else.
				nth = rows - 1 - nth
			}
			q, ok := s.withRows(p, to.table, nth+1)
			if !ok {
				break
			}
			row := s.rows(q, to.table)[nth]
			moved, _ := s.input(q, slot.Path)
			if v := s.valueIn(q, row, to.column); inputs.Same(v, moved.Value) {
				isAimed = true
			} else {
				moves = append(moves, Move{Plan: moved.Holding(v), Kind: Link, Slot: slot, When: s.aimedAt(q, slot, to, row)})
			}
		}
		if isAimed {
			moves = append(moves, Move{Plan: slot.Holding(s.unknown(slot)), Kind: Link, Slot: slot, When: s.aimedAtNone(slot, to)})
		}
	}
	return moves
}

// sameRowMoves hands a method its own receiver.
func (s *Scene) sameRowMoves(p plan.Plan, slot inputs.Slot, table *plan.Callable) []Move {
	receiver := p.Steps[p.Focus].Receiver
	if receiver == nil || s.tableAt(p, receiver.Index()) != table || inputs.Same(*receiver, slot.Value) {
		return nil
	}
	return []Move{{Plan: slot.Holding(*receiver), Kind: State, When: "when " + slot.Name + " is the " + table.Table.Noun + " itself"}}
}

// The words of the moves to another user, and to a value that no row has.
const forAnother, isUnheardOf = "for another ", " is unknown"

func (s *Scene) aimedAt(p plan.Plan, slot inputs.Slot, to link, row int) string {
	noun, actor := to.table.Table.Noun, s.actor(p)
	edited := actor
	for _, other := range s.inputs(p) {
		if rootOf(other) == plan.InPath && other.Value.Kind == plan.Var && s.tableAt(p, other.Value.Index()) == to.table {
			edited = other.Value.Index()
		}
	}
	switch {
	case s.IsData(slot) && row == edited && verbOf(s.door.Name) != plan.Adds:
		return "when " + slot.Name + " is unchanged"
	case s.IsData(slot) && !to.table.Table.Columns[to.column].Key:
		return "when " + slot.Name + " is taken"
	case row == actor:
		return "for their own account"
	case actor >= 0 && s.tableAt(p, actor) == to.table:
		return forAnother + noun
	}
	return "when " + slot.Name + " matches " + english.A(noun)
}

func (s *Scene) aimedAtNone(slot inputs.Slot, to link) string {
	if to.table.Table.Columns[to.column].Issued {
		return "when " + slot.Name + " is not valid"
	}
	if to.table.Table.Columns[to.column].Key || strings.HasPrefix(slot.Path, plan.InPath+".") {
		return "when the " + to.table.Table.Noun + " does not exist"
	}
	return "when " + slot.Name + isUnheardOf
}
