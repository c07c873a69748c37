package tests

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// The relations that every framework has. Any other is the matcher's own name.
const (
	Equals = "=="
	Truthy = "is true"
	Falsy  = "is false"
	Raises = "raises"
	// Runs is all that a test with no assertion claims of each call it makes.
	Runs = "runs"
)

// Strength is how few results satisfy a claim.
type Strength uint8

// The strengths, from most to least.
const (
	// Exact holds one value, error or call in place.
	Exact Strength = iota
	// Truth is exact for a boolean, and vague for anything else.
	Truth
	// Vague passes on many results, as "is not null" and "is above 0" do.
	Vague
)

// exactMatcher fits the matchers, beyond equality, that leave a result next to no freedom.
var exactMatcher = regexp.MustCompile(`(?i)closeto|almostequal|indelta|inepsilon|tobenan|snapshot|matchobject|called|equalerror|jsoneq|elementsmatch|countequal`)

// negatedMatcher fits their opposites, such as assertNotAlmostEqual.
var negatedMatcher = regexp.MustCompile(`^not |^(assert)?Not(Almost|Elements)`)

// strengthOf judges a claim. A matcher that is not known counts as vague.
func strengthOf(f Fact) Strength {
	// The second result of a Go call is its error.
	isError := slices.Contains(f.Subject.Atoms[:min(2, len(f.Subject.Atoms))], "~#1") && f.Expected.IsNil()
	switch {
	case isError && f.Relation == "!=":
		return Exact // That is how Go says "it fails".
	case isError && f.Relation == Equals:
		return Vague
	case f.Relation == Equals || f.Relation == Raises:
		return Exact
	case f.Relation == Truthy || f.Relation == Falsy:
		return Truth
	case exactMatcher.MatchString(f.Relation) && !negatedMatcher.MatchString(f.Relation):
		return Exact
	}
	return Vague
}

// Fact is one claim that a test checks: Subject stands in Relation to Expected.
type Fact struct {
	Line     int
	Relation string
	Subject  Term
	Expected Term
	Strength Strength
	// Guard, if set, says why the claim may go unchecked, as in "depends on `x`".
	Guard string
	// InTable says that the claim comes from one row of a table.
	InTable bool
	// Written is the statement that makes the claim, if one does by itself.
	Written string

	// subject and expected are the values as the test compares them. Only an equality has the second.
	subject, expected *node
	// arguments are all that the matcher is given.
	arguments []*node
	language  project.Language
}

// Key is equal for two facts that claim the same.
func (f Fact) Key() string {
	return strings.Join(slices.Concat(f.Subject.Atoms, []string{f.Relation}, f.Expected.Atoms), "\x00")
}

func (f Fact) String() string {
	return strings.TrimSpace(f.Subject.Text + " " + f.Relation + " " + f.Expected.Text)
}

// Quoted is the claim in its author's words, as far as those say it.
func (f Fact) Quoted() string { return cmp.Or(f.Written, f.String()) }

// Term is an expression with its variables replaced by their values.
type Term struct {
	// Atoms are its literals, names and operators, outermost first. A literal
	// starts with "=", an operator with "~", and a constant index with "~#".
	Atoms []string
	// Opaque says that it draws on a table whose rows cannot be told apart.
	Opaque bool
	Text   string
}

// IsNil reports whether the term is the language's null.
func (t Term) IsNil() bool { return slices.Equal(t.Atoms, []string{"=nil"}) }

// Literals returns the term's constants.
func (t Term) Literals() []string {
	return slices.DeleteFunc(slices.Clone(t.Atoms), func(atom string) bool { return atom[0] != '=' })
}

// Names returns what the term calls or reads, outermost first.
func (t Term) Names() []string {
	return slices.DeleteFunc(slices.Clone(t.Atoms), func(atom string) bool { return atom[0] == '=' || atom[0] == '~' })
}

const maxAtoms = 20_000

func termOf(nodes ...*node) Term {
	var t Term
	var texts []string
	seen := map[*node]bool{}
	for _, n := range nodes {
		t.add(n, seen)
		var text strings.Builder
		show(n, &text)
		texts = append(texts, text.String())
	}
	t.Text = shortened(strings.Join(texts, ", "))
	return t
}

func (t *Term) add(n *node, seen map[*node]bool) {
	if len(t.Atoms) > maxAtoms || seen[n] {
		return
	}
	switch n.Kind {
	case tree.Literal:
		t.Atoms = append(t.Atoms, "="+n.Text)
	case tree.Name, tree.Member:
		if n.Text != "" {
			t.Atoms = append(t.Atoms, n.Text)
		}
		// How a name is imported makes no difference.
		if names, calls := chainOf(n); names[0] != "" && !slices.ContainsFunc(calls, func(c *node) bool { return c != nil }) {
			return
		}
	case tree.Pair:
		if len(n.Kids) == 1 && n.Text != "" {
			t.Atoms = append(t.Atoms, "~"+n.Text)
		}
	case tree.List, tree.Record:
		t.Atoms = append(t.Atoms, "~[")
		defer func() { t.Atoms = append(t.Atoms, "~]") }()
	case tree.Function:
		t.Atoms = append(t.Atoms, tree.Anything.Text)
		return
	case tree.Operation:
		t.Atoms, seen[n] = append(t.Atoms, "~"+n.Text), true
		if n.Text == "[]" && len(n.Kids) == 2 && n.Kids[1].Kind == tree.Literal {
			t.Atoms = append(t.Atoms, "~#"+n.Kids[1].Text)
			t.add(n.Kids[0], seen)
			return
		}
	default:
		t.Opaque, seen[n] = t.Opaque || n.Is(tree.Unknown, "each"), true
	}
	for _, kid := range n.Kids {
		t.add(kid, seen)
	}
}

// show writes a value for a person to read, in no language in particular.
func show(n *node, out *strings.Builder) {
	all := func(open string, kids []*node, separator, end string) {
		out.WriteString(open)
		for i, kid := range kids {
			if i > 0 {
				out.WriteString(separator)
			}
			show(kid, out)
		}
		out.WriteString(end)
	}
	switch {
	case out.Len() > 200:
	case n.Kind == tree.Literal && n.Source != "":
		out.WriteString(brief(n))
	case n.Kind == tree.Literal || n.Kind == tree.Name:
		out.WriteString(n.Text)
	case n.Kind == tree.Member:
		all("", n.Kids, "", "."+n.Text)
	case n.Kind == tree.Call:
		show(n.Kids[0], out)
		all("(", n.Kids[1:], ", ", ")")
	case n.Kind == tree.List:
		all("[", n.Kids, ", ", "]")
	case n.Kind == tree.Record:
		all("{", n.Kids, ", ", "}")
	case n.Kind == tree.Pair:
		all(n.Text+": ", n.Kids[:1], "", "")
	case n.Is(tree.Operation, "[]") && len(n.Kids) == 2:
		show(n.Kids[0], out)
		all("[", n.Kids[1:], "", "]")
	case n.Kind == tree.Function || len(n.Kids) == 0:
		out.WriteString("…")
	case n.Kind == tree.Unknown || n.Is(tree.Operation, "after"):
		show(n.Kids[0], out)
	case len(n.Kids) == 1:
		all(n.Text+" ", n.Kids, "", "")
	default:
		all("", n.Kids, " "+n.Text+" ", "")
	}
}

var (
	opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", Truthy: Falsy, Falsy: Truthy}
	mirrored  = map[string]string{"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
	// equalities are the functions that Go compares with.
	equalities = setOf("DeepEqual Equal Is")
)

// claim records that a condition must come out as wanted.
func (w *walk) claim(condition *node, wanted bool) {
	for _, fact := range factsOf(condition, wanted) {
		w.record(fact)
	}
}

// charge counts the work that went into facts as steps.
func (w *walk) charge(facts ...Fact) {
	for _, fact := range facts {
		w.steps += (len(fact.Subject.Atoms) + len(fact.Expected.Atoms)) / atomsPerStep
	}
}

func (w *walk) record(fact Fact) {
	w.charge(fact)
	fact.Line, fact.InTable, fact.language = w.site, w.tables > 0, w.language
	if w.written != nil && w.written.Line == w.site && !fact.InTable {
		fact.Written = brief(w.written)
	}
	if len(w.guards) > 0 {
		fact.Guard = w.guards[len(w.guards)-1]
	}
	w.trace.claim(fact, len(w.facts))
	w.facts = append(w.facts, fact)
}

// decide is truth, helped by what the test has asserted so far.
func (w *walk) decide(condition *node) (holds, known bool) {
	if holds, known = truth(condition); known {
		return holds, true
	}
	for _, outcome := range []bool{true, false} {
		facts := factsOf(condition, outcome)
		w.charge(facts...)
		if len(facts) == 1 {
			same := func(f Fact) bool {
				return f.Guard == "" && f.Relation == facts[0].Relation &&
					slices.Equal(f.Subject.Atoms, facts[0].Subject.Atoms) && slices.Equal(f.Expected.Atoms, facts[0].Expected.Atoms)
			}
			if slices.ContainsFunc(w.facts, same) {
				return outcome, true
			}
		}
	}
	return false, false
}

func factsOf(n *node, wanted bool) []Fact {
	if _, known := truth(n); known && !n.Is(tree.Operation, "==") {
		return nil
	}
	switch {
	case n.Is(tree.Operation, "not"):
		return factsOf(n.Kids[0], !wanted)
	case n.Is(tree.Operation, "and") && wanted, n.Is(tree.Operation, "or") && !wanted:
		return append(factsOf(n.Kids[0], wanted), factsOf(n.Kids[1], wanted)...)
	case n.Is(tree.Operation, "and", "or"):
		for i, kid := range n.Kids {
			if _, known := truth(kid); known {
				return factsOf(n.Kids[1-i], wanted)
			}
		}
	case n.Is(tree.Operation, "in"):
		if len(termOf(n.Kids[0]).Names()) == 0 {
			return relate(n.Kids[1], "contains", wanted, n.Kids[0])
		}
		return relate(n.Kids[0], "in", wanted, n.Kids[1])
	case n.Kind == tree.Operation && mirrored[n.Text] != "" && len(n.Kids) == 2:
		return relate(n.Kids[0], n.Text, wanted, n.Kids[1])
	case n.Kind == tree.Call && len(n.Kids) == 3 && n.Kids[0].Kind == tree.Member && equalities[n.Kids[0].Text]:
		return relate(n.Kids[1], Equals, wanted, n.Kids[2])
	case n.Kind == tree.Call && len(n.Kids) == 2 && n.Kids[0].Is(tree.Member, "Equal"):
		return relate(n.Kids[0].Kids[0], Equals, wanted, n.Kids[1])
	case n.Kind == tree.Call && len(n.Kids) == 3 && n.Kids[0].Is(tree.Member, "Contains"):
		return relate(n.Kids[1], "contains", wanted, n.Kids[2])
	}
	return relate(n, Truthy, wanted)
}

// relate returns the fact in its one standard form, or none if it cannot fail.
func relate(subject *node, relation string, wanted bool, expected ...*node) []Fact {
	if !wanted && opposites[relation] == "" {
		relation = "not " + relation
	} else if !wanted {
		relation = opposites[relation]
	}
	f := Fact{Relation: relation, Subject: termOf(subject), Expected: termOf(expected...), subject: subject, arguments: expected}
	f.Strength = strengthOf(f)
	if relation == Equals && len(expected) == 1 && f.Strength == Exact {
		f.expected = expected[0]
	}
	if mirrored[relation] != "" && len(expected) == 1 {
		other := expected[0]
		if len(f.Subject.Names()) == 0 && len(f.Expected.Names()) > 0 {
			return relate(other, mirrored[relation], true, subject)
		}
		switch equality := relation == Equals || relation == "!="; {
		case equality && other.Is(tree.Literal, "true", "false") && len(f.Subject.Names()) > 0:
			facts := factsOf(subject, (other.Text == "true") == (relation == Equals))
			if len(facts) == 1 && relation == Equals && facts[0].Strength != Exact {
				// It reads as a test of truth, though only one value passes.
				facts[0].Strength, facts[0].subject, facts[0].expected = Exact, subject, other
			}
			return facts
		case equality && other.Is(tree.Literal, `""`) && subject.Kind == tree.Call && len(subject.Kids) >= 3 && subject.Kids[0].Is(tree.Member, "Diff"):
			return relate(subject.Kids[2], relation, true, subject.Kids[1])
		}
	}
	same := slices.Equal(f.Subject.Atoms, f.Expected.Atoms) && (!f.Subject.Opaque || f.Subject.Text == f.Expected.Text)
	// Two plain values that differ can only be equal because other code changed one.
	computed := slices.ContainsFunc(slices.Concat(f.Subject.Atoms, f.Expected.Atoms), func(atom string) bool { return slices.Contains([]string{"~+", "~-", "~*", "~/"}, atom) })
	if same && relation != "!=" || len(f.Subject.Names()) == 0 && (relation != Equals || computed) {
		return nil
	}
	return []Fact{f}
}

func (w *walk) callsMade() []Fact {
	var facts []Fact
	w.steps = 0
	for _, effect := range w.effects {
		if w.steps > maxSteps {
			break
		}
		fact := Fact{Line: effect.Line, Relation: Runs, Subject: termOf(effect), Strength: Vague}
		w.charge(fact)
		facts = append(facts, fact)
	}
	return facts
}
