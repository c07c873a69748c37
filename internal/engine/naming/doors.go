package naming

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/door"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// nameAtDoor names a case by its answer, and by the moves that led to it from the happy path.
func (n *Namer) nameAtDoor(target *plan.Target, c *choose.Case) {
	callable := n.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call]
	c.Outcome = n.answer(c, callable)
	if slices.ContainsFunc(target.Doors, func(other *plan.Callable) bool { return other.Door.Method != callable.Door.Method }) {
		c.Outcome = callable.Door.Method + " " + c.Outcome
	}
	var clauses []string
	for i, contrast := range c.Contrasts {
		isLeadUp := contrast.When == door.EveryOption || callable.Door.Kind == plan.View && strings.HasPrefix(contrast.When, "after a click")
		if isLeadUp && i+1 < len(c.Contrasts) {
			continue
		}
		clause := cmp.Or(contrast.When, "when "+n.moved(target, c, contrast))
		if len(clauses) > 0 {
			if first, _, _ := strings.Cut(clauses[0], " "); strings.HasPrefix(clause, first+" ") {
				clause = "and" + strings.TrimPrefix(clause, first)
			}
		}
		clauses = append(clauses, clause)
	}
	c.Condition = strings.Join(clauses, " ")
	if c.Role == choose.Typical && c.Tour != nil && door.Part(c.Entry, plan.BodyPart).Kind == plan.Bool {
		c.Condition = opposite(c.Tour)
	}
	if callable.Door.Kind == plan.Query && door.Part(c.Entry, plan.BodyPart).Kind == plan.Bool && len(c.Entry.Outcome.Statements) == 1 {
		// Any row will not do.
		c.Condition = absent.ReplaceAllString(present.ReplaceAllString(c.Condition, "when a matching $1 exists"), "when no $1 matches")
	}
	if c.Tour != nil && len(c.Contrasts) == 1 && c.Tour.OnlyAsksOtherwise(c.Entry) && c.Tour.IsSent(c.Plan, c.Contrasts[0].Slot) {
		c.Outcome, c.Condition = "passes "+c.Contrasts[0].Name+" to the query", ""
		if value := c.Contrasts[0].Value; value.Kind == plan.Omit || inputs.Edge(value) == inputs.Empty {
			c.Outcome = "queries without " + c.Contrasts[0].Name
		}
	}
	if c.Role == choose.Regression {
		c.Condition = "(regression)"
	}
}

var (
	present = regexp.MustCompile(`^when the (.+?)(?: already)? exists$`)
	// emptyLiteral matches a struct with no fields set.
	emptyLiteral = regexp.MustCompile(`^&?(?:\w+\.)?(\w+)\{\}$`)
	absent       = regexp.MustCompile(`^when the (.+) does not exist$`)
)

// opposite words what holds on a happy path that only says yes or no, from the move that turns its answer.
func opposite(tour *door.Tour) string {
	turn := strings.NewReplacer("does not exist", "exists", "already exists", "does not exist", "there is no", "there is a", "there are no", "there are")
	for _, v := range tour.Variants {
		isTurned := v.Entry.Succeeds() && !inputs.Same(door.Part(v.Entry, plan.BodyPart), door.Part(tour.Happy, plan.BodyPart))
		if when := v.Moves[0].When; isTurned && len(v.Moves) == 1 && v.Moves[0].Kind == door.Rows && turn.Replace(when) != when {
			return turn.Replace(when)
		}
	}
	return ""
}

// moved words a change to one value: as the condition in the source that it turns, or else as that value.
func (n *Namer) moved(target *plan.Target, c *choose.Case, contrast choose.Contrast) string {
	if contrast.When != "" {
		return ""
	}
	subject := contrast.Name
	if contrast.InFake() || contrast.Step < 0 {
		subject = n.subject(c.Plan, contrast.Slot)
	}
	for _, i := range c.Entry.Outcome.Hits {
		probe := n.unit.Probes[i]
		words, ok := inWords(probe.Condition, probe.Holds)
		isAbout := lastName(words.subject) == contrast.Name && !strings.Contains(words.text, " is not ")
		if ok && !words.bare && isAbout && probe.Scope == target.Scope && !contrast.Undone.Hits(i) && n.takesOtherWay(contrast, probe) {
			return subject + strings.TrimPrefix(words.text, words.subject)
		}
	}
	if other := n.comparedWith(c, contrast); other != "" {
		return subject + " " + other
	}
	return n.state(subject, contrast.Departure).when
}

// comparedWith says how a value stands to the one other in its plan that it is at or next to, or returns "".
func (n *Namer) comparedWith(c *choose.Case, contrast choose.Contrast) string {
	number, isNumber := contrast.Value.Numeric()
	for _, slot := range n.source.Slots(c.Plan) {
		other, alsoNumber := slot.Value.Numeric()
		isCompared := slices.ContainsFunc(c.Entry.Outcome.Compares, func(compare plan.Compare) bool {
			operands := []string{compare.Left.Text, compare.Right.Text}
			return slices.Equal(operands, []string{contrast.Value.Text, slot.Value.Text}) || slices.Equal(operands, []string{slot.Value.Text, contrast.Value.Text})
		})
		if isCompared && slot.Name != contrast.Name && slot.Value.Kind == plan.String && slot.Value.Text == contrast.Value.Text && slot.Step == contrast.Step {
			return "equals " + slot.Name
		}
		// Any number may have been compared with 0.
		if !isNumber || !alsoNumber || !isCompared || number == 0 || slot.Name == contrast.Name {
			continue
		}
		return []string{"is under ", "equals ", "is over "}[cmp.Compare(number, other)+1] + slot.Name
	}
	return ""
}

func (n *Namer) answer(c *choose.Case, callable *plan.Callable) string {
	e := c.Entry
	if callable.Door.IsRendered() {
		return n.seen(c)
	}
	if refusal := door.Part(e, plan.StatusPart).Text; e.Failure != "" && callable.Door.Kind == plan.Route {
		return "answers " + refusal
	}
	if exit := door.Part(e, plan.ExitPart).Text; e.Failure != "" && callable.Door.Kind == plan.Command {
		// Some libraries only return an error, and leave the code to their caller.
		return cmp.Or(map[string]string{"1": "fails"}[exit], "exits with "+exit)
	}
	if e.Failure != "" {
		return n.outcome(c, c.Checks[0], c)
	}
	if isLogin(callable) && !c.Refused && written(c, callable) != "" {
		// That it notes the time is by the way.
		return "signs the user in"
	}
	if stored := cmp.Or(n.stored(c), written(c, callable)); stored != "" && callable.Door.Method != "GET" || stored != "" && n.rowsShown(c) == "" {
		return stored
	}
	for _, check := range c.Checks {
		if isState, isChanged := door.StateOf(e, check); isState && isChanged && oracle.Nothing(check.Want) {
			return "clears the " + strings.Join(inputs.Words(check.Name), " ")
		}
	}
	if location := door.Part(e, plan.LocationPart); location.Kind == plan.String && door.Part(e, plan.StatusPart).Text[0] == '3' {
		return redirect(c, location.Text)
	}
	return cmp.Or(n.content(c, callable), "answers "+door.Part(e, plan.StatusPart).Text)
}

func isLogin(callable *plan.Callable) bool {
	return callable.Door.Kind == plan.Route && callable.Door.Method == "POST" && slices.Contains(inputs.Words(callable.Name), "login")
}

// stored words the first thing that a call does to the store, or returns "".
func (n *Namer) stored(c *choose.Case) (words string) {
	const added, deleted, updated = 3, 2, 1
	best := 0
	for _, check := range c.Checks {
		if check.Kind != plan.Stores || check.Untouched {
			continue
		}
		table, row, isRow := plan.SplitStored(check.Name)
		noun, rank := n.nounOf(table), updated
		var text string
		var columns []string
		for _, column := range check.Want.Fields {
			columns = append(columns, column.Name)
		}
		switch {
		case !isRow:
			rank, text = deleted, "deletes the "+noun
		case row < 0:
			rank, text = added, "stores "+english.A(noun)
		case len(columns) == 1 && check.Want.Fields[0].Value.Name == plan.Expired:
			text = "puts the " + columns[0] + " in the past"
		case len(columns) == 1 && check.Want.Fields[0].Value.Text == "true":
			text = "marks the " + noun + " as " + strings.TrimPrefix(columns[0], "is_")
		case len(columns) == 1, len(columns) == 2 && strings.HasPrefix(columns[1], columns[0]):
			text = "updates the " + columns[0]
		default:
			text = "updates the " + noun
		}
		// What the target is named for is its job, whatever else it does.
		if slices.Contains(inputs.Words(n.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call].Name), noun) {
			rank += added
		}
		if rank > best {
			best, words = rank, text
		}
	}
	return words
}

// written words the statement with which a call does its job in a scripted database, or returns "".
func written(c *choose.Case, callable *plan.Callable) string {
	if c.Tour == nil || len(c.Tour.Writes(c.Entry)) == 0 {
		return ""
	}
	writes := c.Tour.Writes(c.Entry)
	isNamed := func(s *plan.Statement) bool { return slices.Contains(inputs.Words(callable.Name), s.Noun) }
	first := writes[max(slices.IndexFunc(writes, isNamed), 0)]
	isAbsent := slices.ContainsFunc(c.Contrasts, func(contrast choose.Contrast) bool { return contrast.When == door.Absent(first.Noun) })
	isInBulk := slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
		return len(check.Calls) > 0 && slices.ContainsFunc(inputs.Words(lastName(check.Name)), func(word string) bool { return word == "many" || word == "all" })
	})
	isAbsent = isAbsent || len(c.Contrasts) > 0 && door.Part(c.Entry, plan.BodyPart).Kind == plan.Null && !oracle.Nothing(door.Part(c.Tour.Happy, plan.BodyPart))
	switch {
	case first.Noun == door.Unnamed, isInBulk, isAbsent && first.Verb != plan.Adds:
		// Nothing says what a fake deals in or how many, or the write finds nothing to change.
		return ""
	case first.Verb == plan.Adds && !c.Tour.Finds(c.Entry, first.Noun):
		return "stores " + english.A(first.Noun)
	case first.Verb == plan.Deletes:
		return "deletes the " + c.Tour.Counted(first)
	default:
		return "updates the " + c.Tour.Counted(first)
	}
}

func (n *Namer) nounOf(table string) string {
	for _, c := range n.unit.Callables {
		if c.Table != nil && c.Table.Name == table {
			return c.Table.Noun
		}
	}
	return "row"
}

// redirect names the page that an address leads to, by the last of its parts that the plan did not give.
func redirect(c *choose.Case, address string) string {
	if strings.Contains(address, "://") && c.Plan.Any(func(v plan.Value) bool { return v.Text == address }) {
		return "redirects to another site"
	}
	address, _, _ = strings.Cut(address, "?")
	for _, part := range slices.Backward(strings.Split(address, "/")) {
		isGiven := c.Plan.Any(func(v plan.Value) bool { return v.Text == part }) || plan.RowMark.MatchString(part)
		if len(inputs.Words(part)) > 0 && !isGiven && len(part) <= maxLiteral {
			return "redirects to " + part
		}
	}
	return "redirects"
}

// content words what a successful call gives back, or returns "".
func (n *Namer) content(c *choose.Case, callable *plan.Callable) string {
	body, verb := door.Part(c.Entry, plan.BodyPart), returns
	switch {
	case callable.Door.Kind == plan.Command:
		verb = "prints"
		body = plan.Str(strings.TrimSpace(body.Text + c.Entry.Outcome.Printed))
	case body.Kind == plan.Page:
		verb = "shows"
	}
	if c.Refused && body.Kind == plan.Page && callable.Door.Kind == plan.Route {
		return "shows the page again"
	}
	if listed := n.listedNoun(c); listed != "" && c.Role == choose.Typical && c.Tour.Bystander != "" {
		return verb + " the " + english.Plural(listed) + " but not one " + c.Tour.Bystander
	}
	if words := inputs.Words(callable.Name); callable.Door.Kind == plan.Query && c.Role == choose.Typical && slices.Contains(words, "count") {
		if body.Has(plan.Map) {
			return verb + " the counts"
		}
		return verb + " the count"
	}
	if given := n.inputNamed(c, body); given != "" {
		return verb + " the " + given
	}
	if rows := n.rowsShown(c); rows != "" && !c.Refused {
		return verb + " " + rows
	}
	called := chiefCall(c, callable)
	text, isShort := n.short(body, maxLiteral)
	text = emptyLiteral.ReplaceAllString(strings.TrimSuffix(text, ", nil"), "an empty $1")
	var keys []string
	for _, f := range body.Fields {
		keys = append(keys, f.Name)
	}
	for i := 0; body.Kind == plan.Map && i < len(body.Items); i += 2 {
		keys = append(keys, body.Items[i].Text)
	}
	switch {
	case isShort && body.Kind != plan.Map && body.Kind != plan.Object && body.Kind != plan.Page && body.Kind != "" && !oracle.Nothing(body) && (body.Text != "" || body.Kind != plan.String):
		return verb + " " + text
	case body.Kind == plan.Null && callable.Door.Kind == plan.Query && !callable.Void && c.Role != choose.Typical:
		return verb + " " + n.describe(body)
	case called >= 0 && len(keys) > 0 && inputs.IsReply(c.Plan, c.Checks[called].Name, body):
		return verb + " the result of " + lastName(c.Checks[called].Name)
	case called >= 0 && len(keys) > 0 && len(keys) <= 2 && keys[0] != "message":
		return verb + " the " + strings.Join(keys, " and ")
	case called >= 0:
		return passing(c, c.Checks[called])
	case len(keys) > 0 && callable.Door.Kind == plan.Route && !c.Refused && keys[0] != "message":
		return verb + " the " + keys[0]
	case slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Kind == plan.Called }) && c.Refused:
		return "does not call " + lastName(c.Checks[slices.IndexFunc(c.Checks, func(check plan.Check) bool { return check.Kind == plan.Called })].Name)
	case callable.Door.Kind == plan.Command, callable.Door.Kind == plan.Query && (body.Kind == "" || callable.Void):
		return "succeeds"
	case callable.Door.Kind == plan.Query:
		return verb + " " + n.describe(body)
	case body.Kind == plan.Page:
		return "shows the page"
	}
	return ""
}

// inputNamed returns the name of the input whose text a route answers with, or "".
func (n *Namer) inputNamed(c *choose.Case, body plan.Value) string {
	for _, slot := range n.source.Slots(c.Plan) {
		if body.Kind == plan.String && body.Text != "" && slot.Value.Text == body.Text && !slot.InFake() && door.Part(c.Entry, plan.StatusPart).Kind != "" {
			return strings.Join(inputs.Words(slot.Name), " ")
		}
	}
	return ""
}

// chiefCall returns the index of the check on the fake that a case calls last, which the others lead up to, or -1. A command's last only tidies up.
func chiefCall(c *choose.Case, callable *plan.Callable) int {
	calls := slices.Clone(c.Entry.Outcome.Calls)
	if callable.Door.Kind != plan.Command {
		slices.Reverse(calls)
	}
	for _, call := range calls {
		if at := slices.IndexFunc(c.Checks, func(check plan.Check) bool { return check.Name == call.Label && len(check.Calls) > 0 }); at >= 0 {
			return at
		}
	}
	return -1
}

// passing words a call on a fake by the inputs that reach it.
func passing(c *choose.Case, check plan.Check) string {
	var names []string
	if c.Tour != nil {
		names = c.Tour.Passes(c.Plan, check.Calls[0])
	}
	switch len(names) {
	case 0:
		return "calls " + lastName(check.Name)
	case 1, 2:
		return "passes " + strings.Join(names, " and ") + " to " + lastName(check.Name)
	}
	return "passes its input to " + lastName(check.Name)
}

// listedNoun returns what a case's answer is a list of, or "".
func (n *Namer) listedNoun(c *choose.Case) string {
	if c.Tour == nil || len(c.Tour.Listed(c.Entry)) == 0 {
		return ""
	}
	return n.unit.Callables[c.Plan.Steps[slices.Max(c.Tour.Listed(c.Entry))].Call].Table.Noun
}

// rowsShown names the rows that an answer is made of, or returns "".
func (n *Namer) rowsShown(c *choose.Case) string {
	switch noun := n.listedNoun(c); {
	case c.Tour == nil:
		return ""
	case noun != "" && len(c.Tour.Listed(c.Entry)) == 1 && len(c.Tour.Listed(c.Tour.Happy)) > 1:
		return "one " + noun
	case noun != "":
		return "the " + english.Plural(noun)
	case len(c.Tour.Listed(c.Tour.Happy)) > 0:
		usual := c.Tour.Happy.Plan.Steps[slices.Max(c.Tour.Listed(c.Tour.Happy))]
		return "no " + english.Plural(n.unit.Callables[usual.Call].Table.Noun)
	}
	if replied := c.Tour.Replied(c.Entry); replied != "" {
		return "the " + replied
	}
	shown := c.Tour.Shown(c.Entry)
	if body := door.Part(c.Entry, plan.BodyPart); len(shown) > 0 && body.Kind != plan.Page && body.Kind != plan.String {
		return "the " + n.unit.Callables[c.Plan.Steps[slices.Max(shown)].Call].Table.Noun
	}
	return ""
}
