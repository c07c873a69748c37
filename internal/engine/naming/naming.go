// Package naming gives each case a name that states its outcome and its condition, such as
// `returns 31 when text starts with "0x"`. It says "when" only of a cause that was checked.
package naming

import (
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// The lengths past which a condition says less, to stay readable.
const (
	maxCondition      = 64
	maxCauses         = 96 // where all of them are needed for the outcome
	maxArguments      = 44 // where a condition in words may say more
	maxRegressionCall = 60
)

// Namer names the cases of one unit.
type Namer struct {
	unit    *plan.Unit
	source  *inputs.Source
	literal func(plan.Value) string
	throws  string
	// cases are those of the target that is being named.
	cases []*choose.Case
}

// New returns a Namer that writes values with literal, and errors with the
// language's verb for throwing.
func New(unit *plan.Unit, literal func(plan.Value) string, throws string) *Namer {
	return &Namer{unit, inputs.NewLibrary(unit).Source(0, ""), literal, throws, nil}
}

// Name sets the Outcome and the Condition of a target's cases. The first case
// is the one that the others are told apart from.
func (n *Namer) Name(target *plan.Target, cases []*choose.Case) {
	n.cases = cases
	taken := map[string]bool{}
	for _, c := range cases {
		if callable := n.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call]; callable.Door != nil {
			n.nameAtDoor(target, c)
			continue
		}
		headline := n.headline(c, cases[0])
		c.Outcome = n.outcome(c, headline, cases[0])
		var options []string
		switch {
		case c.Role == choose.Regression:
			options = n.regression(c)
		case c == cases[0]:
			options = n.first(c)
		default:
			options = n.conditions(target, c, headline, cases[0])
		}
		// With none of its own, its outcome has to tell it apart.
		c.Condition = ""
		if i := slices.IndexFunc(options, func(option string) bool { return !taken[option] }); i >= 0 {
			c.Condition = options[i]
		} else if len(options) > 0 {
			c.Condition = options[0]
		}
		taken[c.Condition] = true
	}
}

// regression names the exact call, which is the point, and in a way that no older test does.
func (n *Namer) regression(c *choose.Case) []string {
	if text, ok := n.arguments(c.Plan, 0, maxRegressionCall); ok {
		return []string{"for " + text + " (regression)"}
	}
	return []string{"(regression)"}
}

// conditions returns the ways to state what sets a case apart from the first, best first.
func (n *Namer) conditions(target *plan.Target, c *choose.Case, headline plan.Check, first *choose.Case) (options []string) {
	causes, others := n.clauses(target, c, headline, first)
	arguments := func(from, limit int) {
		if text, ok := n.arguments(c.Plan, from, limit); ok {
			options = append(options, "for "+text)
		}
	}
	join := func(word string, clauses []string) {
		text, limit := conjunction(clauses), maxCondition
		if word == "when" {
			limit = maxCauses
		}
		if len(clauses) == 1 || len(clauses) > 1 && len(text) <= limit {
			options = append(options, word+" "+text)
		}
	}
	onlyArguments := !slices.ContainsFunc(c.Contrasts, func(contrast choose.Contrast) bool { return contrast.Step != c.Plan.Focus })
	isPlainCall := onlyArguments && len(c.Contrasts) > 0 && !c.Plan.Has(plan.Func)
	if isPlainCall && given(c.Plan.Steps[c.Plan.Focus].Args) == 1 && !slices.ContainsFunc(causes, func(cl cause) bool { return cl.isTelling }) {
		arguments(c.Plan.Focus, maxArguments)
	}
	var whens, withs []string
	for _, cl := range causes {
		whens, withs = append(whens, cl.when), append(withs, cl.with)
	}
	join("when", whens)
	join("with", append(withs, others...))
	if isPlainCall {
		arguments(c.Plan.Focus, maxCondition)
	}
	arguments(0, maxCondition)
	// One of several causes is no cause, and so is only named.
	for _, other := range slices.Concat(withs, others) {
		join("with", []string{other})
	}
	for i, option := range options {
		options[i] = tidyCondition.Replace(option)
	}
	return slices.Concat(options, n.followUp(c.Plan), n.omission(c.Plan, first.Plan))
}

// conjunction joins clauses, and says only once what they all say of their subjects.
func conjunction(clauses []string) string {
	clauses = withOneOwner(clauses)
	var subjects, states []string
	for _, clause := range clauses {
		if subject, state, isState := strings.Cut(clause, " is "); isState && !strings.Contains(subject, " ") {
			subjects, states = append(subjects, subject), append(states, state)
		}
	}
	if len(clauses) > 1 && len(subjects) == len(clauses) && len(slices.Compact(states)) == 1 {
		return english.List(subjects) + " are " + states[0]
	}
	return strings.Join(clauses, " and ")
}

// withOneOwner names an object only in the first of some clauses that are all about its fields.
func withOneOwner(clauses []string) []string {
	if len(clauses) < 2 {
		return clauses
	}
	owner, _, isField := strings.Cut(clauses[0], ".")
	shortened := slices.Clone(clauses)
	for i, clause := range clauses[1:] {
		rest, isShared := strings.CutPrefix(clause, owner+".")
		if !isField || !isShared || strings.Contains(owner, " ") {
			return clauses
		}
		shortened[i+1] = rest
	}
	return shortened
}

// omission names a call that prepares the first case's receiver, and not this one's.
func (n *Namer) omission(p, first plan.Plan) []string {
	for _, step := range first.Steps[:first.Focus] {
		callable := n.unit.Callables[step.Call]
		if callable != nil && callable.Form == plan.Method && choose.Calls(p, step.Call) == 0 {
			return []string{"before any " + callable.Name}
		}
		if callable != nil && callable.Form == plan.Setter && choose.Calls(p, step.Call) == 0 {
			return []string{"with " + callable.Name + " not set"}
		}
	}
	return nil
}

var tidyCondition = strings.NewReplacer("with no ", "without ", "with after ", "after ", " and after ", " after ")

// followUp names the call that a case makes on its result, where all else is as in the first.
func (n *Namer) followUp(p plan.Plan) []string {
	for _, step := range p.Steps[p.Focus+1:] {
		if text, ok := n.arguments(plan.Plan{Steps: []plan.Step{step}}, 0, maxArguments); ok {
			return []string{"for " + text}
		}
	}
	return nil
}

func given(args []plan.Value) int {
	return len(slices.DeleteFunc(slices.Clone(args), func(v plan.Value) bool { return v.Kind == plan.Omit }))
}

// arguments lists the values that go into a plan, from some step up to its focus.
func (n *Namer) arguments(p plan.Plan, from, limit int) (string, bool) {
	if p.HasLoop() {
		return "", false
	}
	var parts []string
	for i := from; i <= p.Focus; i++ {
		step := p.Steps[i]
		texts, ok := n.listed(step, limit)
		if !ok {
			return "", false
		}
		if callable := n.unit.Callables[step.Call]; i < p.Focus && callable != nil && callable.Form == plan.Method {
			texts = []string{callable.Name + "(" + strings.Join(texts, ", ") + ")"}
		}
		parts = append(parts, texts...)
	}
	text := strings.Join(parts, ", ")
	return text, text != "" && len([]rune(text)) <= limit
}

// listed writes the arguments of one step.
func (n *Namer) listed(step plan.Step, limit int) (texts []string, ok bool) {
	callable := n.unit.Callables[step.Call]
	for j, arg := range step.Args {
		isNone := callable != nil && callable.Params[j].Variadic && inputs.Edge(arg) == inputs.Empty
		if arg.Kind == plan.Omit || arg.Kind == plan.Var || isNone {
			continue
		}
		// Code in a name reads worse than no condition.
		arg = unwrapped(arg)
		text, ok := n.short(arg, limit)
		holdsRecords := plan.Value{Items: arg.Parts()}.Has(plan.Record) && !n.unit.Dynamic
		if !ok || arg.Has(plan.Make) || inputs.Hollow("", arg) || holdsRecords {
			return nil, false
		}
		if callable != nil && callable.Form == plan.Setter {
			text = callable.Name + "=" + text
		} else if callable != nil && callable.Params[j].Optional && !callable.Params[j].Variadic {
			text = callable.Params[j].Name + "=" + text
		}
		texts = append(texts, text)
	}
	return texts, true
}

// unwrapped returns the one argument from which an instance is made, if it has just one.
func unwrapped(v plan.Value) plan.Value {
	if v.Kind == plan.Make && given(v.Items) == 1 && (v.Items[0].Kind == plan.String || v.Items[0].Kind == plan.Make) {
		return unwrapped(v.Items[0])
	}
	return v
}
