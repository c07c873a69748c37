package tests

import (
	"slices"
	"strconv"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// Case is one way through a test, such as a row of its table or a subtest. Its
// helpers are written out and its variables replaced, so it is a straight list.
type Case struct {
	// Name is spelled as in Test.Name, with what is known of the row put in.
	Name string
	// Titles are the byte ranges where the parts of its own name may be written, outermost first.
	Titles [][2]int
	// RowLine is where its row of a Python table is written, which its Titles do not show. Otherwise it is 0.
	RowLine int
	Steps   []Step
}

// CaseNames returns the set of the names of some tests' cases.
func CaseNames(tests []*Test) map[string]bool {
	names := map[string]bool{}
	for _, test := range tests {
		for _, c := range test.Cases {
			names[c.Name] = true
		}
	}
	return names
}

// Step is a statement or a claim. All text is in the test's own language.
type Step struct {
	// Statement gives a call's result a name that later steps use, or assigns to a member.
	Statement string
	// Vital says that the statement is there for its effect, so that what follows
	// means something else without it.
	Vital bool
	Claim *Claim

	// named is the value that Statement gives a name, or nil.
	named *node
}

// Claim is a Fact as it bears on the calls that a case makes.
type Claim struct {
	Line int
	// Subjects are what it may be about. The first that calls the code under test counts.
	Subjects []Subject
	// Cause is the latest call that may have changed what the claim looks at. It may have no Text.
	Cause Subject

	// fact is its place among the walk's, as a later guard may weaken it.
	fact int
}

// Subject is an expression, and how firmly a claim holds its value.
type Subject struct {
	Text     string
	Strength Strength
	// Want is the expression that it must equal, or "". It is written in the file
	// from WantStart to WantEnd, if those differ.
	Want               string
	WantStart, WantEnd int
}

// These bound a case, far above what a person writes.
const (
	maxCaseSteps = 200
	maxSubjects  = 8
	// maxParts is how much of a subject is searched for calls.
	maxParts = 100
	// maxClaims is for all the cases of one walk.
	maxClaims = 5000
)

// trace records the cases of one walk. A nil trace records nothing.
type trace struct {
	language project.Language
	name     string
	titles   [][2]int
	steps    []Step
	names    map[*node]string
	cases    []Case
	// settingUp is true in hooks and fixtures, which serve many tests and so do much that one does not need.
	settingUp bool
	// claims counts all so far, and room is what is left for the text in hand.
	claims, room int
}

func (t *trace) isOpen() bool {
	return t != nil && len(t.steps) < maxCaseSteps && t.claims < maxClaims
}

// keep gives a value a name, so that its later uses do not make it again.
func (t *trace) keep(value *node, vital bool) {
	if !t.isOpen() || t.names[value] != "" {
		return
	}
	name := "__step" + strconv.Itoa(len(t.steps))
	t.steps = append(t.steps, Step{Statement: name + " = " + t.text(value), Vital: vital && !t.settingUp, named: value})
	t.names[value] = name
}

// keepReceiver names an object that a variable holds, as a method may change it.
func (t *trace) keepReceiver(owner *node) {
	if !t.isOpen() {
		return
	}
	owner = originalOf(owner)
	if owner.Kind == tree.Call || owner.Kind == tree.Record || owner.Kind == tree.List || owner.Is(tree.Operation, "zero") {
		t.keep(owner, false)
	}
}

func (t *trace) assign(target, value *node) {
	t.steps = append(t.steps, Step{Statement: t.text(target) + " = " + t.text(value), Vital: !t.settingUp})
}

func (t *trace) mark() int {
	if t == nil {
		return 0
	}
	return len(t.steps)
}

// rewind forgets the steps since a mark.
func (t *trace) rewind(mark int) {
	if t == nil {
		return
	}
	for _, step := range t.steps[mark:] {
		delete(t.names, step.named)
	}
	t.steps = t.steps[:mark]
}

// fork makes a case of a subtest or a turn of a loop. One that claims nothing only sets up what follows.
func (t *trace) fork(run func()) {
	if t == nil {
		run()
		return
	}
	mark, claims := t.mark(), t.claims
	run()
	if t.claims > claims {
		t.finish(mark)
		t.rewind(mark)
	}
}

// subtest is fork for a case with a title. It has its name even if no claim of it
// can be read, as when its helper is in another file.
func (t *trace) subtest(title *node, run func()) {
	if t == nil {
		run()
		return
	}
	name, titles, cases := t.name, t.titles, len(t.cases)
	t.name, t.titles = name+separators[t.language]+titleOf(title), slices.Concat(titles, placesOf(title))
	t.fork(run)
	if len(t.cases) == cases {
		t.cases = append(t.cases, Case{Name: t.name})
	}
	t.name, t.titles = name, titles
}

// finish makes a case of the claims since a mark, with every statement before them.
func (t *trace) finish(mark int) {
	isClaim := func(s Step) bool { return s.Claim != nil }
	if slices.ContainsFunc(t.steps[mark:], isClaim) {
		before := slices.DeleteFunc(slices.Clone(t.steps[:mark]), isClaim)
		t.cases = append(t.cases, Case{Name: t.name, Titles: t.titles, Steps: append(before, t.steps[mark:]...)})
	}
}

// result returns the cases, given the walk's facts as they stand at its end.
func (t *trace) result(facts []Fact) []Case {
	t.finish(0)
	if len(t.cases) == 0 {
		return []Case{{Name: t.name}}
	}
	for _, c := range t.cases {
		for _, step := range c.Steps {
			if step.Claim == nil || facts[step.Claim.fact].Guard == "" {
				continue
			}
			// A claim that may go unchecked holds nothing in place.
			step.Claim.Cause.Strength = Vague
			for i := range step.Claim.Subjects {
				step.Claim.Subjects[i] = Subject{Text: step.Claim.Subjects[i].Text, Strength: Vague}
			}
		}
	}
	return t.cases
}

// wholeViews are the functions that show all of a value in another form.
var wholeViews = setOf("String str repr list tuple from islice")

func (t *trace) claim(f Fact, index int) {
	if !t.isOpen() || t.settingUp {
		return
	}
	c := &Claim{Line: f.Line, fact: index, Subjects: t.subjects(f.subject, f.expected, f.Strength)}
	if f.expected != nil {
		// Nothing says which side of == is the result.
		c.Subjects = append(c.Subjects, t.subjects(f.expected, f.subject, f.Strength)...)
	}
	seen := map[*node]bool{}
	var inner func(n *node)
	inner = func(n *node) {
		if seen[n] || len(seen) > maxParts || len(c.Subjects) >= maxSubjects {
			return
		}
		seen[n] = true
		if n.Is(tree.Operation, "after") {
			if c.Cause.Text == "" {
				c.Cause = Subject{Text: t.names[n.Kids[1]], Strength: causeStrength(f, n)}
			}
			inner(n.Kids[0])
			return
		}
		if n.Kind == tree.Call && n != f.subject {
			c.Subjects = append(c.Subjects, Subject{Text: t.text(n), Strength: Vague})
		}
		for _, kid := range n.Kids {
			inner(kid)
		}
	}
	inner(f.subject)
	t.claims++
	t.steps = append(t.steps, Step{Claim: c})
}

// causeStrength is the claim's own only if it looks at all of the changed value.
func causeStrength(f Fact, changed *node) Strength {
	if f.subject == changed && f.Strength == Exact {
		return Exact
	}
	return Vague
}

// subjects returns an expression, and then each one that it shows the whole of.
func (t *trace) subjects(n, want *node, strength Strength) []Subject {
	switch {
	case n.Kind == tree.Literal:
		return nil
	case n.Kind == tree.Unknown && noteOn(n).origin == nil && len(n.Kids) > 0:
		// It is what a callback or a block did, newest first.
		return t.subjects(n.Kids[0], nil, strength)
	case t.isResult(n) && n.Kids[1].Text != "0":
		// A later result of a Go call is nearly always its error. That it holds says nothing of the first.
		if strength == Truth {
			strength = Vague
		}
		return t.subjects(n.Kids[0], nil, strength)
	}
	subject := Subject{Text: t.text(n), Strength: strength}
	if want != nil {
		subject.Want = t.text(want)
		subject.WantStart, subject.WantEnd = placeOf(want)
	}
	found := []Subject{subject}
	switch {
	case n.Kind == tree.Call && len(n.Kids) > 1 && wholeViews[n.Kids[0].Text]:
		found = append(found, t.subjects(n.Kids[1], nil, strength)...)
	case n.Kind == tree.List && len(n.Kids) == 1 && n.Kids[0].Is(tree.Operation, "..."):
		found = append(found, t.subjects(n.Kids[0].Kids[0], nil, strength)...)
	}
	return found
}
