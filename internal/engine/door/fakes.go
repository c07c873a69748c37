package door

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// A handler's store may be a fake, whose methods' names say what they do.

var verbsByWord = map[plan.Verb]string{
	plan.Reads:   "get find list load fetch read search count exists has by all query select lookup is",
	plan.Adds:    "create insert add save store register",
	plan.Updates: "update set put patch upsert mark",
	plan.Deletes: "delete remove destroy",
}

func verbOf(method string) plan.Verb {
	words := inputs.Words(method[strings.LastIndexByte(method, '.')+1:])
	if last := len(words) - 1; last > 0 && words[last-1] == "and" && verbOf(words[last]) != "" {
		// What findOneAndUpdate finds is a means.
		return verbOf(words[last])
	}
	for _, word := range words {
		for verb, known := range verbsByWord {
			if slices.Contains(strings.Fields(known), word) {
				return verb
			}
		}
	}
	return ""
}

// DoesWork reports whether a fake's name says that it does more than look something up.
func DoesWork(label string) bool { return verbOf(label) != plan.Reads }

// Stores reports whether it says that the fake adds, changes or deletes something.
func Stores(label string) bool { return DoesWork(label) && verbOf(label) != "" }

// plumbing holds the words in the names of stores and their rows that say nothing of what is stored.
var plumbing = strings.Fields("store storage repo repository service model entity dto schema document client db prisma type class row response result data")

// nounIn returns the last word of a name that says what is stored, or "".
func nounIn(name string) string {
	words := slices.DeleteFunc(inputs.Words(plan.ShortName(name)), func(word string) bool { return slices.Contains(plumbing, word) })
	if len(words) == 0 {
		return ""
	}
	return inputs.Singular(words[len(words)-1])
}

// Unnamed is the noun of a fake's rows where no name tells what they are.
const Unnamed = "row"

// Absent is the condition of a move that has a lookup find nothing.
func Absent(noun string) string { return "when the " + noun + " does not exist" }

// nounAt returns what the fake at a path, as in "books.find", deals in.
func (s *Scene) nounAt(path string, result *plan.Type) string {
	for _, t := range rowTypes(result) {
		if noun := nounIn(t.Name); noun != "" {
			return noun
		}
	}
	owners := strings.Split(strings.ReplaceAll(path, "()", ""), ".")
	if words := inputs.Words(owners[len(owners)-1]); len(words) > 1 && (isPerson(words[1]) || len(owners) == 1 && s.door.Door.IsRendered()) {
		return inputs.Singular(words[1])
	}
	return cmp.Or(nounIn(owners[max(len(owners)-2, 0)]), s.noun(), Unnamed)
}

func isRow(t *plan.Type) bool { return t != nil && (t.Kind == plan.Record || t.Kind == plan.Instance) }

func rowTypes(t *plan.Type) (found []*plan.Type) {
	switch {
	case t == nil:
	case isRow(t):
		return []*plan.Type{t}
	case t.Kind == plan.List && t.Elem != nil && t.Elem.Kind != plan.List:
		return rowTypes(t.Elem)
	case t.Kind == plan.Union, t.Kind == plan.Tuple:
		for _, option := range t.Options {
			if isRow(option) || option != nil && option.Kind == plan.List && isRow(option.Elem) {
				found = append(found, rowTypes(option)...)
			}
		}
	}
	return found
}

// fakeReplies returns the first reply of each fake, under the fake's label.
func (s *Scene) fakeReplies(p plan.Plan) (found []reply) {
	slots := s.source.Slots(p)
	for i, slot := range slots {
		isSetUp := s.door.Door.Tables == nil && slot.Value.Kind == plan.Func && !slot.Value.Idle
		if isSetUp && i+1 < len(slots) && slots[i+1].Path == slot.Path+"()" {
			found = append(found, reply{slots[i+1], &plan.Statement{Verb: verbOf(slot.Name), Noun: s.nounAt(slot.Path, slots[i+1].Type)}, slot.Value.Text})
		}
	}
	return found
}

// withSetUp gives a handler fakes in place of the stores that would start empty, and no prefix for its addresses.
func (s *Scene) withSetUp(p plan.Plan) plan.Plan {
	for i := 0; i < len(s.source.Slots(p)); i++ {
		slot := s.source.Slots(p)[i]
		if s.IsSent(p, slot) || s.isAmbient(p, slot) || slot.InFake() || s.tableAt(p, slot.Step) != nil {
			continue
		}
		fake := slices.IndexFunc(slot.Type.Options, func(t *plan.Type) bool { return t.Kind == plan.Stub })
		switch v := slot.Value; {
		case slot.Type.Kind == plan.Union && fake >= 0 && v.Kind == plan.Make && !s.unit.Callables[v.Name].Helper:
			if stub, ok := s.source.Usual(plan.Param{Name: slot.Name, Type: slot.Type.Options[fake]}, 0); ok {
				p = slot.Holding(stub)
			}
		case v.Kind == plan.Stub:
			// Another target's search may have left its own replies in it.
			if stub, ok := s.source.Usual(plan.Param{Name: slot.Name, Type: v.Type}, 0); ok {
				p = slot.Holding(stub)
			}
		case v.Kind == plan.String && hasWord(slot.Name, "base", "prefix") && !hasWord(slot.Name, "url"):
			v.Text = ""
			p = slot.Holding(v)
		}
	}
	return s.withRecastFakes(p, func(inputs.Slot) bool { return true })
}

// withRecastFakes gives the scene's values to the rows that some fakes reply with.
func (s *Scene) withRecastFakes(p plan.Plan, isWanted func(inputs.Slot) bool) plan.Plan {
	for i := 0; i < len(s.fakeReplies(p)); i++ {
		if r := s.fakeReplies(p)[i]; isWanted(r.Slot) {
			p = r.Holding(s.recastRows(s.shaped(r), r.Noun, 0))
		}
	}
	return p
}

// shaped returns a fake's reply. Where neither types nor its uses say what that is, the fake's name does.
func (s *Scene) shaped(r reply) plan.Value {
	words := inputs.Words(r.Name)
	if v := r.Value; !isLeaf(v) && v.Kind != plan.Map || len(words) == 0 || !isUnknown(r.Type) || hasWord(r.Name, "is", "has", "exists", "count") {
		return v
	}
	text, last := &plan.Type{Kind: plan.String}, words[len(words)-1]
	t := &plan.Type{Kind: plan.Record, Fields: []plan.Param{{Name: "id", Type: text}, {Name: "name", Type: text}}}
	switch isMany := inputs.Singular(last) != last; {
	case r.Verb == "" && isMany:
		t.Fields = []plan.Param{{Name: inputs.Singular(last), Type: text}}
	case r.Verb == "":
		v, _ := s.cast(plan.Param{Name: last, Type: text}, r.Noun, 0)
		return v
	case isMany:
		t = &plan.Type{Kind: plan.List, Elem: t}
	}
	v, _ := s.source.Usual(plan.Param{Name: r.Noun, Type: t}, 0)
	return v
}

// isUnknown reports whether a type is any, or only what a test of presence suggests.
func isUnknown(t *plan.Type) bool {
	if t != nil && t.Kind == plan.Union {
		return slices.ContainsFunc(t.Options, isUnknown)
	}
	return t == nil || t.Kind == plan.Any || t.Guessed && t.Kind == plan.Bool || t.Kind == plan.Map && t.Name == "" && isUnknown(t.Elem)
}

// isFilled reports whether a value is a new instance that is given the fields of a record.
func isFilled(v plan.Value) bool {
	return v.Kind == plan.Make && len(v.Items) == 2 && v.Items[0].Kind == plan.Make && v.Items[1].Kind == plan.Record
}

func (s *Scene) recastRows(v plan.Value, noun string, nth int) plan.Value {
	v.Items = slices.Clone(v.Items)
	switch {
	case v.Kind == plan.Record && v.Type != nil:
		return s.recast(v, plan.Param{Type: v.Type}, noun, nth)
	case isFilled(v):
		v.Items[1] = s.recastRows(v.Items[1], noun, nth)
	case v.Kind == plan.List && len(v.Items) > 0 && (v.Items[0].Kind == plan.Record || isFilled(v.Items[0])):
		v.Items = slices.Repeat(v.Items[:1], limits.ListedRows)
		for i, row := range v.Items {
			v.Items[i] = s.recastRows(row, noun, i)
		}
	case v.Kind == plan.Tuple:
		for i, item := range v.Items {
			v.Items[i] = s.recastRows(item, noun, 0)
		}
	}
	return v
}

// withFittingFakes has each row that a fake replies with hold what the fake was given.
func (s *Scene) withFittingFakes(p plan.Plan, calls []plan.Call) plan.Plan {
	for i := range s.fakeReplies(p) {
		r := s.fakeReplies(p)[i]
		at := slices.IndexFunc(calls, func(call plan.Call) bool { return call.Label == r.id })
		isOne := r.Value.Kind == plan.Record || isFilled(r.Value)
		if at < 0 || r.Verb == "" || !isOne && r.Value.Kind != plan.List {
			continue
		}
		if args := calls[at].Args; s.door.Door.Kind == plan.Query && r.Verb == plan.Adds && isFilled(r.Value) && len(args) == 1 && len(args[0].Fields) > 0 {
			// A repository hands back what it is given.
			p = r.Holding(plan.Value{Kind: plan.Echo, Text: "0", Type: r.Type})
			continue
		}
		rows := r.Value
		if isOne {
			rows = plan.Value{Kind: plan.List, Items: []plan.Value{rows}}
		}
		for _, filter := range filtersOf(calls[at]) {
			rows = s.matching(rows, filter)
		}
		if isOne {
			rows = rows.Items[0]
		}
		p = r.Holding(rows)
	}
	return p
}

// filtersOf returns the fields that a call names: in its arguments, or in a name such as findByEmail.
func filtersOf(call plan.Call) (filters []plan.Filter) {
	if _, column, found := strings.Cut(call.Label[strings.LastIndexByte(call.Label, '.')+1:], "By"); found && len(call.Args) > 0 {
		filters = append(filters, plan.Filter{Column: column, Value: call.Args[len(call.Args)-1]})
	}
	var visit func(v plan.Value, depth int)
	visit = func(v plan.Value, depth int) {
		for _, f := range v.Fields {
			if isLeaf(f.Value) && !inputs.Blank(f.Value) {
				filters = append(filters, plan.Filter{Column: f.Name, Value: f.Value})
			} else if depth == 0 && hasWord(f.Name, "where", "data", "set") {
				visit(f.Value, depth+1)
			}
		}
	}
	for _, arg := range call.Args {
		visit(arg, 0)
	}
	return filters
}

// fakeMoves has each fake find nothing where it found something, and the reverse.
func (s *Scene) fakeMoves(p plan.Plan) (moves []Move) {
	for _, r := range s.fakeReplies(p) {
		add := func(v plan.Value, when string) {
			q, fits := s.source.With(r.Slot, v)
			if isGuess := isUnknown(r.Type) || r.Type.Guessed; !fits && isGuess && v.Kind == plan.Null && r.Verb == plan.Reads {
				q, fits = r.Holding(v), true
			}
			if fits {
				moves = append(moves, Move{Plan: q, Kind: Rows, Slot: r.Slot, When: "when " + when})
			}
		}
		listed := slices.IndexFunc(r.Value.Fields, func(f plan.Field) bool {
			return f.Value.Kind == plan.List && holdsRows(f.Value) && nounIn(f.Name) == ""
		})
		switch v := r.Value; {
		case listed >= 0:
			v.Fields = replacedField(v.Fields, listed, plan.Value{Kind: plan.List})
			add(v.Rewrite(withoutTotals), "there are no "+english.Plural(r.Noun))
		case s.door.Door.IsRendered() && v.Kind != plan.List:
			// A server would refuse, and not send nothing.
		case rowTypes(r.Type) == nil && (!isUnknown(r.Type) || r.Verb != plan.Reads || inputs.Blank(v)):
		case v.Kind == plan.Record, v.Kind == plan.Make:
			when := "the " + r.Noun + " does not exist"
			if at := slices.IndexFunc(s.fakeReplies(p), func(other reply) bool { return other.Noun == r.Noun }); r.Verb == plan.Updates && s.fakeReplies(p)[at].Verb == plan.Reads {
				when = "the " + r.Noun + " is gone before the update"
			}
			add(plan.Value{Kind: plan.Null}, when)
			add(plan.Value{Kind: plan.Undefined}, when)
		case v.Kind == plan.List && len(v.Items) > 0:
			add(plan.Value{Kind: plan.List}, "there are no "+english.Plural(r.Noun))
		case v.Kind == plan.Null, v.Kind == plan.Undefined:
			row, _ := s.source.Usual(plan.Param{Name: r.Noun, Type: rowTypes(r.Type)[0]}, 0)
			add(s.recastRows(row, r.Noun, 0), "the "+r.Noun+" already exists")
		}
	}
	return moves
}

// fakeWrites returns what an entry has its fakes store.
func (s *Scene) fakeWrites(e *evaluate.Entry) (writes []*plan.Statement) {
	for _, call := range e.Outcome.Calls {
		if verb := verbOf(call.Label); s.door.Door.Tables == nil && verb != plan.Reads && verb != "" && !s.isMocked(e.Plan, call.Label) {
			write := &plan.Statement{Verb: verb, Noun: s.nounAt(call.Label, nil)}
			if at := slices.IndexFunc(s.fakeReplies(e.Plan), func(r reply) bool { return r.id == call.Label }); at >= 0 {
				write = s.fakeReplies(e.Plan)[at].Statement
			}
			writes = append(writes, write)
		}
	}
	return writes
}

// isMocked reports whether a fake stands for a service, such as one that takes requests, and not for a store.
func (s *Scene) isMocked(p plan.Plan, label string) bool {
	return slices.ContainsFunc(p.Mocks, func(mock plan.Field) bool {
		d := s.unit.Dependency(mock.Name)
		return (d.HTTP || d.Quiet) && mock.Value.Any(func(v plan.Value) bool { return v.Kind == plan.Func && v.Text == label })
	})
}

// Finds reports whether an entry gets one row of some kind from a fake. To save that kind is then to update it.
func (s *Scene) Finds(e *evaluate.Entry, noun string) bool {
	return slices.ContainsFunc(s.fakeReplies(e.Plan), func(r reply) bool {
		isCalled := slices.ContainsFunc(e.Outcome.Calls, func(call plan.Call) bool { return call.Label == r.id })
		return isCalled && r.Verb == plan.Reads && r.Noun == noun && (r.Value.Kind == plan.Record || isFilled(r.Value)) && !hasWord(s.door.Name, "create", "add")
	})
}

// Passes returns the names of the inputs that a call on a fake is given.
func (s *Scene) Passes(p plan.Plan, call plan.Call) (names []string) {
	for _, slot := range s.source.Slots(p) {
		isGiven := isLeaf(slot.Value) && !inputs.Blank(slot.Value) && call.Arguments().Any(func(v plan.Value) bool { return v.Text == slot.Value.Text })
		name := slot.Name
		if s.isAmbient(p, slot) {
			whole := p.Steps[p.Focus].Args[slices.IndexFunc(s.door.Params, func(param plan.Param) bool { return param.Name == rootOf(slot) })]
			isWhole := !slices.ContainsFunc(whole.Fields, func(f plan.Field) bool {
				return isLeaf(f.Value) && !call.Arguments().Any(func(v plan.Value) bool { return v.Text == f.Value.Text })
			})
			if name = "the " + rootOf(slot); !isWhole {
				name += "'s " + slot.Name
			}
		}
		if isGiven && (s.IsSent(p, slot) || s.isAmbient(p, slot)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
