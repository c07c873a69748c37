package naming

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// cause is a contrast in words: as a clause, and as a noun.
type cause struct {
	when, with string
	// isTelling says that the clause says more than the bare value would.
	isTelling bool
}

// hidesItems reports whether a name would give only the size of a list, whose items differ from the usual ones too.
func (n *Namer) hidesItems(d inputs.Departure) bool {
	_, isShort := n.short(d.Value, maxLiteral)
	shorter := min(len(d.Value.Items), len(d.Usual.Items))
	return d.Value.Kind == plan.List && !isShort && !slices.EqualFunc(d.Value.Items[:shorter], d.Usual.Items[:shorter], inputs.Same)
}

// clauses puts a case's contrasts into words. The causes are those whose undoing changes the outcome
// that the name states: the ones that change the way through the code, if any do.
func (n *Namer) clauses(target *plan.Target, c *choose.Case, headline plan.Check, first *choose.Case) (causes []cause, others []string) {
	turning := 0
	for _, contrast := range c.Contrasts {
		words := n.contrast(c, contrast)
		switch {
		case words.when == "":
		case !n.decides(c, headline, contrast, first), n.hidesItems(contrast.Departure):
			if contrast.Value.Kind == plan.Omit && len(c.Contrasts) > 1 {
				// What it has tells it apart better than what it can do without.
				continue
			}
			others = append(others, words.with)
		case slices.Equal(contrast.Undone.Outcome.Hits, c.Entry.Outcome.Hits):
			causes = append(causes, words)
		default:
			if text := n.fromSource(target, c, contrast); text != "" && !words.isTelling {
				words.when, words.isTelling = text, true
			}
			causes = slices.Insert(causes, turning, words)
			turning++
		}
	}
	if turning > 0 {
		// The rest only give the result its values.
		for _, cl := range causes[turning:] {
			others = append(others, cl.with)
		}
		causes = causes[:turning]
	}
	return causes, others
}

func (n *Namer) decides(c *choose.Case, headline plan.Check, contrast choose.Contrast, first *choose.Case) bool {
	undone := contrast.Undone
	if len(undone.Plan.Steps) == 0 {
		return false
	}
	headline.Step += undone.Plan.Focus - c.Plan.Focus
	if undone.Outcome.Status == "" && oracle.Holds(headline, undone.Outcome) {
		return false
	}
	at := slices.IndexFunc(undone.Checks, headline.SameSubject)
	if at < 0 || c.Fails() {
		return true
	}
	// The values may differ where the words for them do not.
	other := choose.NewCase(c.Role, undone)
	return n.outcome(other, undone.Checks[at], first) != c.Outcome
}

func (n *Namer) contrast(c *choose.Case, contrast choose.Contrast) cause {
	if contrast.Call != nil {
		return n.setUp(c.Plan, contrast)
	}
	inToldCall := slices.ContainsFunc(c.Contrasts, func(other choose.Contrast) bool {
		return other.Call != nil && contrast.Step >= 0 && other.Call.ID == c.Plan.Steps[contrast.Step].Call && contrast.Step != c.Plan.Focus
	})
	if inToldCall {
		return cause{}
	}
	subject := n.subject(c.Plan, contrast.Slot)
	if folder, isContent := strings.CutSuffix(subject, ".content"); isContent && contrast.Value.Kind == plan.Record && c.Plan.Has(plan.Path) {
		held := cmp.Or(english.List(changedFields(contrast.Value, contrast.Usual)), "fewer files")
		return cause{folder + " holds " + held, held + " in " + folder, true}
	}
	return n.state(subject, contrast.Departure)
}

// setUp words a call that prepares the receiver.
func (n *Namer) setUp(p plan.Plan, contrast choose.Contrast) cause {
	step, name := p.Steps[contrast.Step], contrast.Call.Name
	if contrast.Call.Form == plan.Setter {
		return n.state(name, inputs.Departure{Slot: inputs.Slot{Value: step.Args[0]}})
	}
	texts, isShort := n.listed(step, maxLiteral)
	switch listed := strings.Join(texts, ", "); {
	case step.Times > 0:
		name = n.loop(p)
	case step.Call == p.Steps[p.Focus].Call && choose.Calls(p, step.Call) == 1:
		return cause{"called again", "after an earlier call", true}
	case choose.Calls(p, step.Call) > 1:
		name = english.Count(choose.Calls(p, step.Call), "call") + " of " + name
	case isShort && listed != "" && len(listed) <= maxLiteral:
		name += "(" + listed + ")"
	}
	return cause{"called after " + name, "after " + name, true}
}

// loop counts the calls of a method that a plan repeats ahead of its focus, or returns "".
func (n *Namer) loop(p plan.Plan) string {
	at := slices.IndexFunc(p.Steps, func(step plan.Step) bool { return step.Times > 0 })
	if at < 0 {
		return ""
	}
	calls := english.Count(choose.Calls(p, p.Steps[at].Call), "call")
	if name := n.unit.Callables[p.Steps[at].Call].Name; name != plan.Invoke {
		return calls + " of " + name
	}
	return calls
}

// subject returns what a caller knows a slot by: its own name, after that of what holds it.
func (n *Namer) subject(p plan.Plan, slot inputs.Slot) string {
	names := strings.Split(strings.ReplaceAll(slot.Path, "[]", ""), ".")
	if slot.Step >= 0 {
		switch callable := n.unit.Callables[p.Steps[slot.Step].Call]; {
		case len(names) > 1 && (callable == nil || names[0] == plan.Unnamed):
			// The fields of a receiver need no owner before them, and a caller knows no name for a pattern.
			names = names[1:]
		case callable != nil && callable.Form == plan.Setter:
			names[0] = callable.Name
		}
	}
	last := names[len(names)-1]
	if slot.Step < 0 && slices.ContainsFunc(p.Mocks, func(mock plan.Field) bool {
		d := n.unit.Dependency(mock.Name)
		return d.HTTP && d.Name == names[0] && len(names) == 2 && slot.Value.Kind == plan.Func
	}) {
		return last
	}
	if strings.Contains(last, " ") && len(names) > 1 {
		return names[0]
	}
	owner := names[max(len(names)-2, 0)]
	if strings.HasSuffix(slot.Path, "()[]") {
		// It is one of a fake's results.
		owner = ""
	}
	if len(names) == 1 || len(owner) <= 2 {
		return strings.TrimSuffix(last, "()")
	}
	return owner + "." + strings.TrimSuffix(last, "()")
}

// state describes the value in a slot.
func (n *Namer) state(subject string, d inputs.Departure) cause {
	v, edge := d.Value, inputs.Edge(d.Value)
	isOneResult := strings.HasSuffix(d.Path, "()[]") && !n.unit.Dynamic
	isReply, isItem := isOneResult || strings.HasSuffix(d.Path, "()"), strings.HasSuffix(d.Path, "[]")
	says := func(verb, words string, isTelling bool) cause {
		with := subject + " set to " + words
		switch {
		case verb == "returns":
			with = subject + " returning " + words
		case verb == "has":
			with = words + " in " + subject
		case words == edge:
			with = words + " " + subject
		case words == "an object":
			return cause{subject + " differs", "another " + subject, false}
		}
		return cause{subject + " " + verb + " " + words, with, isTelling}
	}
	verb := "is"
	if isReply {
		verb = "returns"
	} else if isItem {
		verb = "has"
	}
	switch {
	case v.Kind == plan.Throw, v.Kind == plan.Func && v.Has(plan.Throw) && !slices.ContainsFunc(v.Items, func(reply plan.Value) bool { return reply.Kind != plan.Throw }):
		return cause{subject + " fails", subject + " failing", true}
	case v.Kind == plan.Func && v.Has(plan.Throw):
		return cause{subject + " fails at times", subject + " failing at times", true}
	case v.Kind == plan.Func && d.Usual.Kind == plan.Func:
		return says("returns", "different results", true)
	case v.Kind == plan.Echo:
		return says("returns", "its argument", true)
	case d.Step < 0 && d.Depth == 0 && edge == inputs.Absent:
		return cause{subject + " is not set", "no " + subject, true}
	case v.Kind == plan.Omit:
		return cause{subject + " is omitted", "no " + subject, true}
	case v.Kind == plan.Path && edge == inputs.Missing && verb == "is":
		return cause{subject + " does not exist", "a " + subject + " that does not exist", true}
	case v.Kind == plan.Path && edge == inputs.Missing:
		return says(verb, "a path that does not exist", true)
	case v.Kind == plan.Path:
		return cause{subject + " " + verb + " " + pathNoun(v), pathNoun(v) + " as " + subject, true}
	case verb == "is" && edge != "" && edge != inputs.Absent && (edge != inputs.Negative || v.Text == "-1"):
		return says(verb, edge, true)
	case v.Kind == plan.Bool && verb == "is":
		return says(verb, n.describe(v), true)
	}
	for _, f := range v.Fields {
		// A field with a fixed value says which member of a union this is.
		if old, _ := plan.Lookup(d.Usual.Fields, f.Name); f.Value.Type != nil && f.Value.Type.Kind == plan.Literal && old.Kind != "" && !inputs.Same(old, f.Value) {
			return n.state(subject+"."+f.Name, inputs.Departure{Slot: inputs.Slot{Value: f.Value}, Usual: old})
		}
	}
	if text, ok := n.short(unwrapped(v), maxLiteral); ok && !unwrapped(v).Has(plan.Make) {
		return says(verb, text, edge != "" || v.OffType)
	}
	isCollection := v.Kind == plan.List || v.Kind == plan.Tuple || v.Kind == plan.Set || v.Kind == plan.Map
	switch changed := changedFields(v, d.Usual); {
	case v.Kind == plan.Record && len(d.Usual.Parts()) > 0:
		// The whole record was undone, so no single field is known to be the cause.
		if len(changed) == 0 || len(changed) > maxMentions {
			return says(verb, "an object", false)
		}
		return cause{subject + " differs in " + english.List(changed), subject + " differing in " + english.List(changed), false}
	case v.Kind == plan.List && verb == "is" && repeatsItem(v) && !repeatsItem(d.Usual):
		return cause{subject + " has one item twice", "one item twice in " + subject, true}
	case isCollection && verb == "is":
		return cause{subject + " has " + n.describe(v), n.describe(v) + " in " + subject, false}
	case d.Usual.Kind == plan.Omit || oracle.Nothing(d.Usual) || d.Usual.Kind == "":
		if v.Kind == plan.Record && len(changed) == 1 && verb == "is" {
			// All that it holds is the one field.
			field, _ := plan.Lookup(v.Fields, changed[0])
			return n.state(lastName(subject)+"."+changed[0], inputs.Departure{Slot: inputs.Slot{Value: field, Depth: d.Depth + 1}})
		}
		if v.Kind != plan.String && verb == "is" {
			return cause{subject + " is given", subject, false}
		}
	case v.Kind == plan.Stub || v.Kind == plan.Func:
		return cause{}
	case v.Kind == plan.Record:
		return says(verb, "an object", false)
	}
	return says(verb, n.describe(v), false)
}

func repeatsItem(list plan.Value) bool {
	last := len(list.Items) - 1
	return last > 0 && slices.ContainsFunc(list.Items[:last], func(item plan.Value) bool { return inputs.Same(item, list.Items[last]) })
}

func changedFields(v, usual plan.Value) (names []string) {
	for _, f := range v.Fields {
		if old, _ := plan.Lookup(usual.Fields, f.Name); f.Value.Kind != plan.Omit && !inputs.Same(old, f.Value) {
			names = append(names, f.Name)
		}
	}
	return names
}

func pathNoun(v plan.Value) string {
	noun := "file"
	if v.Items[0].Kind == plan.Record {
		noun = "folder"
	}
	if inputs.Edge(v) == inputs.Empty {
		return "an empty " + noun
	}
	return "a " + noun
}

// fromSource words a condition in the target that is about a contrast's slot, and comes out the other way once that is undone.
func (n *Namer) fromSource(target *plan.Target, c *choose.Case, contrast choose.Contrast) string {
	if contrast.Call != nil || contrast.InFake() {
		return ""
	}
	best := ""
	for _, i := range c.Entry.Outcome.Hits {
		probe := n.unit.Probes[i]
		words, ok := inWords(probe.Condition, probe.Holds)
		if !ok || words.bare || probe.Scope != target.Scope || contrast.Undone.Hits(i) || !n.takesOtherWay(contrast, probe) {
			continue
		}
		rest, isAbout := strings.CutPrefix(words.text, words.subject+" ")
		// That a value is not some other one says less than the value does.
		denies := strings.HasPrefix(rest, "is not ") && !strings.HasSuffix(rest, " positive") || strings.HasPrefix(rest, "does not have length")
		// Where a success meets the condition too, a refusal has a further cause.
		isShared := c.Entry.Refuses() && slices.ContainsFunc(n.cases, func(other *choose.Case) bool { return other.Entry.Hits(i) && !other.Entry.Refuses() })
		if isAbout && !denies && !isShared && lastName(words.subject) == contrast.Name && isVisible(target, words.operand) {
			best = n.subject(c.Plan, contrast.Slot) + " " + rest
		}
	}
	return best
}

func (n *Namer) takesOtherWay(contrast choose.Contrast, probe plan.Probe) bool {
	return slices.ContainsFunc(contrast.Undone.Outcome.Hits, func(i int) bool {
		other := n.unit.Probes[i]
		return other.Scope == probe.Scope && other.Condition == probe.Condition && other.Holds != probe.Holds
	})
}

func lastName(path string) string { return path[strings.LastIndex(path, ".")+1:] }

// isVisible reports whether a caller knows an operand: it is a literal, a constant, a type or an argument, and no local variable.
func isVisible(target *plan.Target, operand string) bool {
	if operand == "" || !unicode.IsLower([]rune(lastName(operand) + " ")[0]) || strings.ContainsAny(operand, `"'`) {
		return true
	}
	isWord := slices.Contains(strings.Fields("null nil undefined true false str int float bool list dict string number object function"), operand)
	return isWord || slices.ContainsFunc(target.Callable.Params, func(p plan.Param) bool { return p.Name == operand })
}
