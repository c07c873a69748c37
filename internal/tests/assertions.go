package tests

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

func setOf(words string) map[string]bool { return byWord(map[string]bool{words: true}) }

// byWord takes a table whose keys are lists of words, and gives each word its list's value.
func byWord[T any](table map[string]T) map[string]T {
	all := map[string]T{}
	for words, value := range table {
		for word := range strings.FieldsSeq(words) {
			all[word] = value
		}
	}
	return all
}

// matcher is what an assertion's name means.
type matcher struct {
	relation string
	negated  bool
	// implied is the expected value of a matcher that takes none.
	implied *node
}

// matchers is keyed by lower-case names without "assert" and underscores. It
// covers Jest's expect, chai, node:assert, unittest, testify and Gomega.
var matchers = byWord(map[string]matcher{
	"tobe toequal tostrictequal beidenticalto beequivalentto matcherror equal equals eq eql strictequal deepequal deepstrictequal is equalvalues exactly same erroris " +
		"listequal dictequal setequal tupleequal sequenceequal multilineequal": {relation: Equals},
	"notequal notstrictequal notdeepequal notdeepstrictequal isnot":                         {relation: Equals, negated: true},
	"tobenull tobeundefined tobenil null undefined isnone isnull nil noerror benil succeed": {relation: Equals, implied: tree.Nothing},
	"tobedefined exist exists isnotnone notnil error haveoccurred":                          {relation: Equals, negated: true, implied: tree.Nothing},
	"tobetruthy tobetrue true istrue ok isok betrue":                                        {relation: Truthy},
	"tobefalsy tobefalse false isfalse befalse":                                             {relation: Truthy, negated: true},
	"tobegreaterthan greater above":                                                         {relation: ">"},
	"tobelessthan less below":                                                               {relation: "<"},
	"tobegreaterthanorequal greaterequal greaterorequal least":                              {relation: ">="},
	"tobelessthanorequal lessequal lessorequal most":                                        {relation: "<="},
	"tocontain contain contains include includes":                                           {relation: "contains"},
	"tothrow tothrowerror throw throws rejects raises raisesregex panics panic":             {relation: Raises},
	"doesnotthrow doesnotreject notpanics":                                                  {relation: Raises, negated: true},
})

func matcherNamed(name string) (matcher, bool) {
	key := strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "assert")
	// A bare assert is assert.ok.
	if m, ok := matchers[cmp.Or(key, "ok")]; ok {
		return m, true
	}
	return matcher{relation: name}, false
}

// apply records an assertion. Those since first were met while working out its subject.
func (w *walk) apply(m matcher, subject *node, expected []*node, first int) {
	switch {
	case m.relation == Truthy:
		w.claim(subject, !m.negated)
		return
	case m.relation == Raises && !m.negated:
		w.guardFrom(first, "is expected to throw")
	case m.implied != nil:
		expected = []*node{m.implied}
	case mirrored[m.relation] != "" || m.relation == "contains":
		// What follows is a message.
		expected = expected[:min(1, len(expected))]
	}
	for _, fact := range relate(subject, m.relation, !m.negated, expected...) {
		w.record(fact)
	}
}

// fluentAssertion reads expect(subject).not.toBe(value), and chai's forms.
func (w *walk) fluentAssertion(n *node, in *scope) bool {
	if w.language == project.Python {
		return false
	}
	names, calls := chainOf(n)
	start := slices.IndexFunc(calls, func(c *node) bool { return c != nil })
	isExpect := func(name string) bool {
		return name == "expect" || w.language == project.Go && (name == "Expect" || name == "Ω")
	}
	if !slices.ContainsFunc(names[:min(2, len(names))], isExpect) || start < 0 || start == len(names)-1 || len(calls[start].Kids) < 2 {
		return false
	}
	first, subject := len(w.facts), w.value(calls[start].Kids[1], in)
	if subject.Kind == tree.Function {
		subject = w.callBack(subject, false)
	}
	var expected []*node
	for _, c := range calls[start+1:] {
		if c != nil {
			expected = append(expected, w.values(c.Kids[1:], in)...)
		}
	}
	last, negated := names[len(names)-1], slices.Contains(names, "not")
	if w.language == project.Go && len(expected) > 0 && expected[0].Kind == tree.Call {
		// Gomega's matcher is the argument, as in Expect(a).NotTo(Equal(b)).
		last, negated, expected = lastName(expected[0]), strings.Contains(last, "Not"), expected[0].Kids[1:]
	}
	m, _ := matcherNamed(last)
	m.negated = m.negated != negated
	if slices.Contains(names, "rejects") && m.relation == Equals && !m.negated {
		m.relation = Raises
	}
	w.apply(m, subject, expected, first)
	return true
}

var (
	assertionName = regexp.MustCompile(`^(?i:assert)|^(expect|verify|should)[A-Z_]`)
	// checkerName fits a Go helper in another package that is handed the test, and can fail it.
	checkerName = regexp.MustCompile(`^(Run|Execute|Check|Test|Require|Compare|Validate|Verify|Expect)`)
	// bareAssertions are node:assert's names, for when they are imported one by one.
	bareAssertions = setOf("ok equal strictEqual deepEqual deepStrictEqual notEqual notStrictEqual notDeepStrictEqual throws rejects")
)

// namedAssertion reads assert.equal(a, b), self.assertEqual(a, b) and their kin,
// and reports whether the call is nothing more than that. A function that only
// sounds like an assertion counts as one when its result is not used.
func (w *walk) namedAssertion(callee *node, arguments []*node, first int, bare bool) bool {
	if callee.Kind != tree.Name && callee.Kind != tree.Member {
		return false
	}
	owner := tree.Nothing
	if callee.Kind == tree.Member {
		owner = callee.Kids[0]
	}
	m, known := matcherNamed(callee.Text)
	onSuite := w.isSuiteAssertion(callee) && bare
	if onSuite {
		// It is the library's function, with the handle left out.
		arguments = append([]*node{tree.Anything}, arguments...)
	}
	if names, _ := chainOf(callee); slices.Contains(names[1:], "should") || callee.Is(tree.Member, "expect") && owner.Kind == tree.Call {
		w.apply(m, owner, arguments, first)
		return false
	}
	library := onSuite || slices.Contains([]string{"assert", "require", "strict"}, owner.Text) || owner.Is(tree.Name, "pytest") && callee.Text == "raises" ||
		w.language == project.JavaScript && callee.Kind == tree.Name && bareAssertions[callee.Text] && bare
	delegates := w.language == project.Go && len(arguments) > 1 && isOutside(arguments[0]) && checkerName.MatchString(callee.Text)
	if !library && (!assertionName.MatchString(callee.Text) && !delegates || !known && !bare) {
		return false
	}
	switch {
	case delegates && !library && !assertionName.MatchString(callee.Text):
		arguments = []*node{tree.New(tree.Call, "", append([]*node{callee}, arguments[1:]...)...)}
	case w.language == project.Go && len(arguments) > 0 && isOutside(arguments[0]):
		if arguments = slices.Clone(arguments[1:]); m.relation == Equals && m.implied == nil && len(arguments) >= 2 && callee.Text != "ErrorIs" {
			arguments[0], arguments[1] = arguments[1], arguments[0]
		}
	case w.language == project.Python && m.relation == Raises:
		if len(positional(arguments)) < 2 || callee.Text == "assertRaisesRegex" && len(arguments) == 2 {
			return false // It is a context manager.
		}
		arguments = []*node{tree.New(tree.Call, "", arguments[1:]...), arguments[0]}
	case callee.Text == "assertIn" || callee.Text == "assertNotIn":
		if len(arguments) >= 2 {
			w.claim(tree.New(tree.Operation, "in", arguments[:2]...), callee.Text == "assertIn")
		}
		return true
	case !known && !library && callee.Kind == tree.Member && strings.HasPrefix(callee.Text, "assert_") && owner.Kind != tree.Name || strings.Contains(callee.Text, "_called"):
		// A mock asserts on itself.
		arguments = append([]*node{owner}, arguments...)
	}
	if len(arguments) > 0 {
		w.apply(m, arguments[0], arguments[1:], first)
	}
	return known || library
}

// isSuiteAssertion reports whether a callee is one of a testify suite's, as in s.Equal or s.Require().Equal.
func (w *walk) isSuiteAssertion(callee *node) bool {
	names, _ := chainOf(callee)
	if w.language != project.Go || names[0] != tree.Self || len(names) < 2 || strings.HasPrefix(callee.Text, "Fail") {
		return false
	}
	return len(names) == 2 && token.IsExported(names[1]) || len(names) == 3 && (names[1] == "Require" || names[1] == "Assert")
}

var expectsFailure = setOf("raises assertRaises assertRaisesRegex warns assertWarns deprecated_call")

// within walks Python's with statement, which may assert that its body raises.
func (w *walk) within(n *node, in *scope) {
	manager, facts, effects, site := w.value(n.Kids[0], in), len(w.facts), len(w.effects), w.site
	failed, callee := w.failed, lastName(manager)
	if !expectsFailure[callee] && callee != "subTest" {
		w.trace.keep(manager, true)
	}
	w.statement(n.Kids[1], in)
	if manager.Kind != tree.Call {
		return
	}
	switch {
	case callee == "suppress":
		w.guardFrom(facts, "is in a block that swallows its failure")
	case expectsFailure[callee]:
		m, _ := matcherNamed(callee)
		if w.site, w.failed = site, failed; w.left == "throw" {
			w.left = ""
		}
		w.apply(m, w.doneSince(effects, tree.Nothing), manager.Kids[1:], facts)
	}
}
