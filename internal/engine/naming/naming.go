// Package naming gives each case a name that states its condition and its
// outcome, such as `returns 31 when text starts with "0x"`.
package naming

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// The lengths past which a condition says less, to stay readable.
const (
	maxCondition      = 64
	maxArguments      = 44 // where a condition in words may say more
	maxRegressionCall = 60
)

// Namer names the cases of one unit.
type Namer struct {
	unit    *plan.Unit
	source  *inputs.Source
	literal func(plan.Value) string
	throws  string
}

// New returns a Namer that writes values with literal, and errors with the
// language's verb for throwing.
func New(unit *plan.Unit, literal func(plan.Value) string, throws string) *Namer {
	return &Namer{unit, inputs.NewLibrary(unit).Source(0, ""), literal, throws}
}

// Name sets the Outcome and the Condition of a target's cases. The first case
// is the one that the others are told apart from.
func (n *Namer) Name(target *plan.Target, cases []*choose.Case) {
	taken := map[string]bool{}
	for _, c := range cases {
		c.Outcome = n.outcome(&c.Case)
		options := n.conditions(target, c, cases)
		if c.Role == choose.Regression {
			// The exact call is the point, and its name must not be an older test's.
			if text, ok := n.arguments(c.Plan, maxRegressionCall); ok {
				options = slices.Insert(options, 0, "for "+text)
			}
			for i := range options {
				options[i] += " (regression)"
			}
		}
		c.Condition = options[0]
		if i := slices.IndexFunc(options, func(option string) bool { return !taken[option] }); i >= 0 {
			c.Condition = options[i]
		}
		for variant := 2; taken[c.Condition]; variant++ {
			c.Condition = fmt.Sprintf("%s (variant %d)", options[0], variant)
		}
		taken[c.Condition] = true
	}
}

// conditions returns the ways to state a case's condition, best first.
func (n *Namer) conditions(target *plan.Target, c *choose.Case, cases []*choose.Case) []string {
	var options []string
	when := func(clauses ...string) {
		if len(clauses) > 0 {
			options = append(options, "when "+strings.Join(clauses, " and "))
		}
	}
	arguments := func(limit int) {
		if text, ok := n.arguments(c.Plan, limit); ok {
			options = append(options, "for "+text)
		}
	}
	differences := n.differences(c.Plan, cases[0].Plan)
	if loop := n.loop(c.Plan); loop != "" {
		when("called after " + loop)
	}
	if c.Role == choose.Typical {
		arguments(maxArguments)
		return append(options, "for typical input")
	}
	if c.Role == choose.Edge && len(differences) == 1 {
		when(differences...)
	}
	if decisive, ok := n.decisiveClause(target, c, cases); ok {
		when(decisive)
	}
	if len(differences) > 2 || len(c.Plan.Steps) == 1 && given(c.Plan.Steps[0].Args) == 1 && !hasEdge(c.Plan) && len(c.Plan.Mocks) == 0 {
		arguments(maxArguments)
	}
	for clauses := min(len(differences), 2); clauses <= min(len(differences), 3); clauses++ {
		if len(strings.Join(differences[:clauses], " and ")) <= maxCondition {
			when(differences[:clauses]...)
		}
	}
	arguments(maxCondition)
	for _, difference := range differences {
		when(difference)
	}
	if c.Fails() {
		return append(options, "for bad input")
	}
	return append(options, "for other input")
}

func given(args []plan.Value) int {
	return len(slices.DeleteFunc(slices.Clone(args), func(v plan.Value) bool { return v.Kind == plan.Omit }))
}

func hasEdge(p plan.Plan) bool {
	return slices.ContainsFunc(p.Steps[p.Focus].Args, func(v plan.Value) bool { return inputs.Edge(v) != "" })
}

// arguments lists the values that go into a plan, those of its set-up included.
func (n *Namer) arguments(p plan.Plan, limit int) (string, bool) {
	if p.HasLoop() {
		return "", false
	}
	var parts []string
	for i, step := range p.Steps[:p.Focus+1] {
		callable := n.unit.Callables[step.Call]
		var texts []string
		for j, arg := range step.Args {
			if arg.Kind == plan.Omit || arg.Kind == plan.Var {
				continue
			}
			text, ok := n.short(unwrapped(arg), limit)
			if !ok {
				return "", false
			}
			if callable != nil && callable.Form == plan.Setter {
				text = callable.Name + "=" + text
			} else if callable != nil && callable.Params[j].Optional && !callable.Params[j].Variadic {
				text = callable.Params[j].Name + "=" + text
			}
			texts = append(texts, text)
		}
		if i < p.Focus && callable != nil && callable.Form == plan.Method {
			texts = []string{callable.Name + "(" + strings.Join(texts, ", ") + ")"}
		}
		parts = append(parts, texts...)
	}
	text := strings.Join(parts, ", ")
	return text, text != "" && len([]rune(text)) <= limit
}

// unwrapped returns the one argument from which an instance is made, if it has just one.
func unwrapped(v plan.Value) plan.Value {
	if v.Kind == plan.Make && given(v.Items) == 1 && (v.Items[0].Kind == plan.String || v.Items[0].Kind == plan.Make) {
		return unwrapped(v.Items[0])
	}
	return v
}

// decisiveClause returns, in words, the condition in the source that best sets
// a case apart from the others.
func (n *Namer) decisiveClause(target *plan.Target, c *choose.Case, cases []*choose.Case) (string, bool) {
	best, bestScore, thrown := "", 0, c.Entry.Focus().Thrown
	for _, i := range c.Entry.Outcome.Hits {
		probe := n.unit.Probes[i]
		words, ok := inWords(probe.Condition, probe.Holds)
		if !ok || !n.meaningful(target, probe, words) {
			continue
		}
		sharers := 0
		for _, other := range cases {
			if other != c && other.Entry.Hits(i) {
				sharers++
			}
		}
		score := 10 - 4*sharers + points(probe.Scope == target.Scope, 2) + points(probe.Holds, 1) - points(words.bare, 1) -
			points(strings.Contains(words.text, " not "), 1)
		if c.Fails() && thrown != nil && thrown.Line > 0 {
			// Only the guard above the throw explains it.
			score = points(thrown.Line >= probe.Line && thrown.Line-probe.Line <= 2 && sharers <= 1, score+5)
		}
		if score >= 9 && score > bestScore {
			best, bestScore = words.text, score
		}
	}
	return best, best != ""
}

func points(condition bool, n int) int {
	if condition {
		return n
	}
	return 0
}

// meaningful reports whether a clause speaks of something that a reader of the
// test can place: an argument, or a variable with a real name.
func (n *Namer) meaningful(target *plan.Target, probe plan.Probe, words clause) bool {
	root, _, nested := strings.Cut(words.subject, ".")
	isArgument := probe.Scope == target.Scope &&
		slices.ContainsFunc(target.Callable.Params, func(p plan.Param) bool { return p.Name == root })
	if words.bare {
		// The value of an argument says more than its truthiness.
		return nested && len(words.subject) > 6
	}
	// That a local variable is not some value explains little.
	denies := strings.Contains(words.text, " is not ") && !strings.HasSuffix(words.text, " empty")
	return isArgument || len(words.subject) > 3 && !denies && probe.Scope == target.Scope && !strings.HasSuffix(words.text, " "+words.subject)
}
