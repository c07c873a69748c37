package door

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// Where a test has no real store, it scripts the replies of one. Those must fit what was asked: the row that is found has the key that was looked up.

// reply is the slot of one, and what it is the reply to.
type reply struct {
	inputs.Slot
	*plan.Statement
	// id is that of its dependency.
	id string
}

func (s *Scene) replies(p plan.Plan) (found []reply) {
	for _, slot := range s.source.Slots(p) {
		if slot.Step >= 0 || slot.Depth > 0 {
			continue
		}
		for _, mock := range p.Mocks {
			if d := s.unit.Dependency(mock.Name); d.Statement != nil && d.Name == slot.Path {
				found = append(found, reply{slot, d.Statement, d.ID})
			}
		}
	}
	return found
}

// option returns the member of a reply's type that is of a kind, or nil.
func (r reply) option(kind plan.Kind) *plan.Type {
	if at := slices.IndexFunc(r.Type.Options, func(t *plan.Type) bool { return t.Kind == kind }); at >= 0 {
		return r.Type.Options[at]
	}
	return nil
}

// breaks reports whether something fails in a plan. No happy path is like that, though the code may get further.
func breaks(p plan.Plan) bool { return p.Has(plan.Error) }

// withFittingReplies returns an entry's plan with the scene's values in each reply that an earlier plan
// lacked, and with rows that hold what their statements compared them with.
func (s *Scene) withFittingReplies(e *evaluate.Entry, before plan.Plan) plan.Plan {
	p := e.Plan
	for i := range s.replies(p) {
		r := s.replies(p)[i]
		v := r.Value
		if _, isKnown := plan.Lookup(before.Mocks, r.id); !isKnown && v.Kind == plan.List {
			v = s.foundRows(r, p)
		}
		for _, filter := range e.Outcome.Filters {
			if filter.Table == r.id {
				v = s.matching(v, filter)
			}
		}
		p = r.Holding(v)
	}
	p = s.withRecastFakes(p, func(slot inputs.Slot) bool {
		isOld := func(mock plan.Field) bool { return strings.HasPrefix(slot.Path, s.unit.Dependency(mock.Name).Name) }
		return slot.Step < 0 && !slices.ContainsFunc(before.Mocks, isOld)
	})
	return s.withFittingFakes(p, e.Outcome.Calls)
}

// foundRows returns the reply of a query that finds what it looks for.
func (s *Scene) foundRows(r reply, p plan.Plan) plan.Value {
	t := r.option(plan.List)
	rows, column := plan.Value{Kind: plan.List, Name: t.Name, Type: t}, plan.Param{Name: t.Elem.Name, Type: t.Elem}
	for nth := range int(min(t.Range.Max, limits.ListedRows)) {
		row, _ := s.source.Usual(column, nth)
		row = s.withOwnTitle(s.recast(row, column, r.Noun, nth), r, p)
		for i, field := range t.Elem.Fields {
			if hasWord(field.Name, "password") && field.Type.Closed && s.sendsPassword(p) && isPerson(r.Noun) {
				row.Fields[i].Value, _ = s.source.Usual(field, 0)
			}
		}
		rows.Items = append(rows.Items, row)
	}
	return rows
}

// withOwnTitle returns a row whose title no row of another kind has, so that a page shows which it has listed.
func (s *Scene) withOwnTitle(row plan.Value, r reply, p plan.Plan) plan.Value {
	titles := textsFor("title", "")
	at := slices.IndexFunc(row.Fields, func(f plan.Field) bool { return f.Value.Text == titles[0] || f.Value.Text == titles[1] })
	isTaken := slices.ContainsFunc(s.replies(p), func(other reply) bool {
		return other.Noun != r.Noun && other.Value.Any(func(v plan.Value) bool { return v.Text == titles[0] })
	})
	if at >= 0 && isTaken {
		title := row.Fields[at].Value
		title.Text = titles[slices.Index(titles, title.Text)+limits.ListedRows]
		row.Fields = replacedField(row.Fields, at, title)
	}
	return row
}

// recast gives a value the scene's texts and keys. A large record gets only those by which a reader knows it.
func (s *Scene) recast(v plan.Value, param plan.Param, noun string, nth int) plan.Value {
	if v.Kind != plan.Record {
		cast, ok := s.cast(param, noun, nth)
		switch {
		case !ok || !isLeaf(cast):
			return v
		case isOwnKey(param.Name):
			return s.key(param, noun, nth)
		case namesKey(param.Name):
			return s.key(param, noun, 0)
		case param.Name == "user" && cast.Kind == plan.String:
			// A document refers to one by its key.
			return s.key(plan.Param{Name: "userId", Type: param.Type}, noun, 0)
		}
		return cast
	}
	v.Fields = slices.Clone(v.Fields)
	texts, keys, numbered, nested, isDated := 0, 0, 0, 0, false
	for i, field := range v.Type.Fields {
		plain, ok := s.source.Usual(field, nth)
		cast := plain
		if plain.Kind != plan.Record {
			cast = s.recast(plain, field, noun, nth)
		}
		if cast.Kind == plan.Int && cast.Text == strconv.Itoa(int(numbers[nth])) {
			// Two of a row's numbers must not be taken for each other.
			cast, numbered = s.recast(plain, field, noun, (nth+numbered)%len(numbers)), numbered+1
		}
		if cast.Kind == plan.String && !namesKey(field.Name) && slices.ContainsFunc(v.Fields[:i], func(f plan.Field) bool { return f.Value.Text == cast.Text }) {
			// Nor must two of its texts.
			cast = s.recast(plain, field, noun, (nth+limits.ListedRows)%len(numbers))
		}
		isKey := cast.Kind == plan.Int && namesKey(field.Name) || isOwnKey(field.Name)
		figure, isFigure := s.source.Fitted(plan.Integer(pageFigure(field.Name)), field)
		isFigure = isFigure && figure.Text != "0" && (isPaged(v) || strings.EqualFold(field.Name, "totalCount"))
		switch isSmall := len(v.Fields) <= limits.SmallResult; {
		case isFilled(v.Fields[i].Value):
			cast = s.recastRows(v.Fields[i].Value, inputs.Singular(field.Name), 0)
		case !field.Optional && holdsRows(v.Fields[i].Value):
			cast, nested = s.recastRows(v.Fields[i].Value, cmp.Or(nounIn(field.Name), noun), (nth+nested)%newcomer), nested+1
		case !ok || !field.Optional && !isLeaf(cast):
			continue
		case isFigure:
			cast = figure
		case !field.Optional, isSmall && isLeaf(cast) && (cast.Kind != plan.Bool || cast.Text == "true"):
		case isKey && keys <= limits.FilledColumns:
			keys++
		case cast.Kind == plan.Time && field.Type.Kind == plan.Time && !isDated && s.door.Door.Kind == plan.Route && !hasWord(field.Name, "deleted"):
			// A time that is left out is shown as the year 1.
			isDated = true
		case isTelling(field.Name, cast) && !isPassword(field.Name) && texts <= limits.FilledColumns:
			texts++
		default:
			cast = plan.Value{Kind: plan.Omit}
		}
		v.Fields[i].Value = cast
	}
	return v
}

// holdsRows reports whether a value is a record, or a list of them.
func holdsRows(v plan.Value) bool {
	return v.Kind == plan.Record || v.Kind == plan.List && len(v.Items) > 0 && v.Items[0].Kind == plan.Record
}

// isTelling reports whether a field holds a text that the scene knows how to word.
func isTelling(name string, v plan.Value) bool {
	return v.Kind == plan.String && !isSecret(name) && (textsFor(name, "") != nil || isPassword(name))
}

// matching returns rows that pass a filter.
func (s *Scene) matching(rows plan.Value, filter plan.Filter) plan.Value {
	column := strings.ReplaceAll(filter.Column, "_", "")
	rows.Items = slices.Clone(rows.Items)
	if strings.EqualFold(column, "id") {
		rows.Items = rows.Items[:min(len(rows.Items), 1)]
	}
	for i, row := range rows.Items {
		if isFilled(row) {
			row.Items = []plan.Value{row.Items[0], s.matching(plan.Value{Items: row.Items[1:]}, filter).Items[0]}
			rows.Items[i] = row
			continue
		}
		at := slices.IndexFunc(row.Fields, func(f plan.Field) bool { return strings.EqualFold(strings.TrimPrefix(f.Name, "_"), column) })
		if at < 0 || row.Type == nil || isSecret(filter.Column) && !slices.Contains(hashes, filter.Value.Text) || isPassword(filter.Column) {
			// A secret is made anew in each run.
			continue
		}
		if v, fits := s.source.Fitted(filter.Value, row.Type.Fields[at]); fits && v.Kind != plan.Time {
			if inputs.Blank(v) && row.Type.Fields[at].Optional {
				v = plan.Value{Kind: plan.Omit}
			}
			rows.Items[i].Fields = replacedField(row.Fields, at, v)
		}
	}
	return rows
}

func replacedField(fields []plan.Field, at int, v plan.Value) []plan.Field {
	fields = slices.Clone(fields)
	fields[at].Value = v
	return fields
}

// replyMoves has each statement find nothing where it found something, and the reverse, and changes the flags of what it finds.
func (s *Scene) replyMoves(p plan.Plan) (moves []Move) {
	var flags []Move
	for _, r := range s.replies(p) {
		v, t := r.Value, r.Value.Type
		add := func(other plan.Value, isFound bool) {
			when := Absent(r.Noun)
			if isFound {
				when = "when the " + r.Noun + " already exists"
			} else if t.Kind == plan.Int {
				when = "when no " + r.Noun + " is changed"
			} else if len(r.Value.Items) > 1 {
				when = "when there are no " + english.Plural(r.Noun)
			}
			moves = append(moves, Move{Plan: r.Holding(other), Kind: Rows, Slot: r.Slot, When: when})
		}
		switch {
		case v.Kind == plan.Int && r.Verb != plan.Adds && r.Verb != plan.Controls && v.Text != "0":
			v.Text = "0"
			add(v, false)
		case v.Kind != plan.List:
		case len(v.Items) == 0:
			add(s.foundRows(r, p), true)
		case t.Range.Min == 0:
			flags = append(flags, s.flagMoves(r)...)
			v.Items = nil
			add(v, false)
		case r.Verb == plan.Reads && len(v.Items[0].Fields) == 1:
			// It counts the rows, or says whether there are any.
			row, column := v.Items[0], t.Elem.Fields[0]
			isFound := inputs.Blank(row.Fields[0].Value)
			other, _ := s.source.Fitted(plan.Integer(int64(count(isFound))), column)
			if column.Type.Kind == plan.Bool {
				other, _ = s.source.Fitted(plan.Boolean(isFound), column)
			}
			row.Fields = replacedField(row.Fields, 0, other)
			v.Items = []plan.Value{row}
			add(v, isFound)
		}
	}
	for _, r := range s.fakeReplies(p) {
		if s.door.Door.IsRendered() && r.Value.Kind == plan.List && holdsRows(r.Value) && r.Value.Items[0].Type != nil {
			flags = append(flags, s.flagMoves(r)...)
		}
	}
	return slices.Concat(moves, s.fakeMoves(p), flags)
}

// flagMoves turns each flag of a reply's first row that some decision is about.
func (s *Scene) flagMoves(r reply) (moves []Move) {
	row := r.Value.Items[0]
	for i, column := range row.Type.Fields {
		if column.Type.Kind != plan.Bool || len(row.Fields) == 1 || !s.isMentioned(column.Name) {
			continue
		}
		flag, _ := s.source.Fitted(plan.Boolean(row.Fields[i].Value.Text != "true"), column)
		rows := r.Value
		rows.Items = slices.Clone(rows.Items)
		rows.Items[0].Fields = replacedField(row.Fields, i, flag)
		moves = append(moves, Move{Plan: r.Holding(rows), Kind: State, When: "when " + holds("the "+r.Noun, column.Name, flag)})
	}
	return moves
}

// replyHolds words the value of a column in a reply, or returns "" for any other slot.
func (s *Scene) replyHolds(p plan.Plan, slot inputs.Slot) string {
	for _, r := range slices.Concat(s.replies(p), s.fakeReplies(p)) {
		isColumn := strings.HasPrefix(slot.Path, r.Path+"[].") || strings.HasPrefix(slot.Path, r.Path+".")
		if slot.Step == r.Step && isColumn && isLeaf(slot.Value) {
			if pageFigure(slot.Name) != 0 {
				return "when " + slot.Name + " is " + slot.Value.Text
			}
			return "when " + holds("the "+r.Noun, slot.Name, slot.Value)
		}
	}
	return ""
}

// absence matches the errors that only say that there is no such row.
var absence = regexp.MustCompile(`NotFound|NoRows|NotExist`)

// failures has each statement and each fake fail.
func (s *Scene) failures(p plan.Plan) (moves []Move) {
	for _, r := range s.replies(p) {
		if t := r.option(plan.Error); t != nil && !breaks(p) {
			failure, _ := s.source.Usual(plan.Param{Type: t}, 0)
			when := "when " + string(r.Verb) + " the " + r.Noun + " fails"
			if len(r.Value.Items) > 1 || r.Verb != plan.Reads && s.Counted(r.Statement) != r.Noun {
				when = "when " + string(r.Verb) + " the " + english.Plural(r.Noun) + " fails"
			}
			if r.Verb == plan.Controls {
				when = "when the " + r.Noun + " fails"
			}
			moves = append(moves, Move{Plan: r.Holding(failure), Kind: Failure, Slot: r.Slot, When: when})
		}
	}
	for _, m := range s.movesTo(s.source.Failures(s.source.Slots(p)), p, Failure) {
		isUnprintable := func(mock plan.Field) bool {
			return s.unit.Dependency(mock.Name).Request != "" && (len(mock.Value.Items) > 1 || mock.Value.Has(plan.Throw))
		}
		if slices.ContainsFunc(m.Plan.Mocks, isUnprintable) {
			// A handler has one answer.
			continue
		}
		isAbsence := m.Slot.Value.Any(func(v plan.Value) bool { return v.Kind == plan.Ref && absence.MatchString(v.Name) })
		if at := slices.IndexFunc(s.fakeReplies(p), func(r reply) bool { return r.Path == m.Slot.Path }); at >= 0 && isAbsence {
			m.Kind, m.When = Rows, "when the "+s.fakeReplies(p)[at].Noun+" does not exist"
		}
		moves = append(moves, m)
	}
	return moves
}

// Replied returns what a reader calls the scripted rows that an answer shows, or "".
func (s *Scene) Replied(e *evaluate.Entry) string {
	body, noun := Part(e, plan.BodyPart), ""
	for _, r := range append(s.replies(e.Plan), s.fakeReplies(e.Plan)...) {
		rows := r.Value
		isShown := rows.Any(func(v plan.Value) bool {
			return v.Kind == plan.String && len(v.Text) >= limits.ShownText && body.Any(func(part plan.Value) bool { return strings.Contains(part.Text, v.Text) })
		})
		own := r.Noun
		if rows.Kind == plan.List && len(rows.Items) > 1 {
			own = english.Plural(own)
		}
		// What the target's name ends on is its job, and otherwise what it fetches first after the user.
		isBetter := noun == "" || s.placeInName(own) > s.placeInName(noun) || s.placeInName(noun) < 0 && isPerson(noun)
		if isShown && r.Noun != Unnamed && (rowTypes(r.Type) != nil && (r.Verb != "" || !r.Type.Guessed) || isUnknown(r.Type) && r.Verb != "") && isBetter {
			noun = own
		}
	}
	return noun
}

// Counted returns the noun of what a write changes: in the plural, if the door is named for many, or for whose they are.
func (s *Scene) Counted(write *plan.Statement) string {
	title, plural := s.door.Name+" "+s.door.Door.Address, english.Plural(write.Noun)
	_, owner, _ := strings.Cut(s.door.Name, "By")
	isOfOwner := namesKey(owner) && isPerson(owner) && !isPerson(write.Noun)
	if hasWord(s.door.Name, plural) || hasWord(title, "all") || isOfOwner {
		return plural
	}
	return write.Noun
}

// placeInName returns the position of a noun among the words of the door's name that come before any "by", or -1.
func (s *Scene) placeInName(noun string) int {
	words := inputs.Words(s.door.Name)
	words = words[:slices.Index(append(words, "by"), "by")]
	return slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(" "+inputs.Singular(noun), " "+inputs.Singular(word)) })
}
