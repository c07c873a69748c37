package behavior

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/behavior/schema"
)

// testCase is one test. Its title names the capability, and is how a later run
// knows that the test is there.
type testCase struct {
	title, setup string
	actions      []string
	expected     []string
	validation   string
}

// maxItems bounds a list in a test, and maxAlike the tests of one sort.
const (
	maxItems = 8
	maxAlike = 4
)

// cases returns the capability's tests: the happy paths, then the failure modes.
func (c *Capability) cases(description string) []testCase {
	var happy, failing []testCase
	switch {
	case c.Kind == Function:
		happy, failing = c.functionCases()
	case c.Kind == Tool || c.text == "":
		happy, failing = c.observedCases()
		happy, failing = append(c.toolCases(), happy...), append(c.schemaCases(), failing...)
	default:
		happy, failing = c.promptCases()
	}
	if description = strings.TrimSpace(description); description != "" {
		happy = append(happy, c.purposeCase(description))
	}
	all := slices.Concat(happy, failing, c.refusalCases())
	for i := range all {
		all[i].title = code(c.Name) + " " + all[i].title
	}
	return all
}

func (c *Capability) subject() string { return "the " + code(c.Name) + " " + string(c.Kind) }

// invoke says how to use the capability with some of its arguments changed.
func (c *Capability) invoke(all bool, changes map[string]string) string {
	with := " with " + code(schema.Arguments(c.params, all, changes))
	if len(c.params) == 0 {
		with = ""
	}
	if c.Kind == Tool || c.Kind == Function {
		return "Call " + code(c.Name) + with
	}
	return "Render " + code(c.Name) + with
}

func (c *Capability) purposeCase(description string) testCase {
	t := testCase{
		title:      "serves the change: " + plain(description, 60),
		setup:      fmt.Sprintf("A user needs what this change is for: %s.", quote(description)),
		actions:    []string{fmt.Sprintf("Write a concrete request of that kind, and meet it with %s.", c.subject())},
		expected:   each(sentences(oneLine(description)), maxItems, func(s string) string { return "The outcome shows that this is done: " + quote(s) }),
		validation: fmt.Sprintf("Point to the part of the output of %s that delivers %s.", code(c.Name), quote(lead(description))),
	}
	if len(c.params) > 0 {
		t.actions[0] = fmt.Sprintf("Choose %s for a concrete request of that kind, and use %s.", names(c.params[:min(len(c.params), maxItems)]), c.subject())
	}
	return t
}

func (c *Capability) refusalCases() (cases []testCase) {
	for _, r := range c.refusals[:min(len(c.refusals), maxItems)] {
		fixed := slices.MaxFunc(placeholder.Split(r.message, -1), func(a, b string) int { return len(a) - len(b) })
		if slices.ContainsFunc(c.Calls, func(call Call) bool { return call.Failed && strings.Contains(call.Outcome, fixed) }) {
			continue // An observed call shows it, with real arguments.
		}
		t := testCase{
			title:      "reports " + quote(clip(r.message, 70)),
			setup:      fmt.Sprintf("Bring about the failure that %s describes as %s.", code(c.Name), quote(r.message)),
			actions:    []string{c.invoke(false, nil) + "."},
			expected:   []string{"It fails with " + quote(r.message) + filledIn(r.message)},
			validation: fmt.Sprintf("Fail if %s gives a normal result, or an error that does not say %s.", code(c.Name), quote(clip(r.message, 70))),
		}
		if r.condition != "" {
			t.setup = fmt.Sprintf("Choose arguments or state for %s so that %s holds.", code(c.Name), code(clip(r.condition, maxQuote)))
			t.actions[0] = c.invoke(false, nil) + ", changed to meet that condition."
		}
		cases = append(cases, t)
	}
	return cases
}

func filledIn(text string) string {
	holes := distinct(placeholder.FindAllString(text, maxItems))
	if len(holes) == 0 {
		return ""
	}
	return ", with " + series(each(holes, maxItems, code)) + " filled in"
}

func (c *Capability) importable() string {
	setup := fmt.Sprintf("A script in the project can call %s.", code(c.Symbol))
	if c.about != "" {
		setup += " Its documentation says: " + quote(lead(c.about)) + "."
	}
	return setup
}

func (c *Capability) observedCases() (happy, failing []testCase) {
	setup := c.importable()
	for _, call := range c.Calls {
		t := testCase{
			title: "gives the known result for " + code(clip(call.Text, 100)), setup: setup,
			actions: []string{"Run " + code(call.Text) + "."}, expected: []string{"It " + call.Outcome},
			validation: fmt.Sprintf("Run the call; any other outcome from %s fails.", code(c.Name)),
		}
		if call.Failed && len(failing) < maxAlike {
			t.title = "rejects " + code(clip(call.Text, 100))
			failing = append(failing, t)
		} else if !call.Failed && len(happy) < maxAlike {
			happy = append(happy, t)
		}
	}
	return happy, failing
}

// functionCases turns what a function was seen to do, and says of itself, into tests.
func (c *Capability) functionCases() (happy, failing []testCase) {
	happy, failing = c.observedCases()
	if c.about != "" {
		t := testCase{
			title: "does what its documentation says", setup: c.importable(), actions: []string{c.invoke(false, nil) + "."}, expected: c.promises(),
			validation: fmt.Sprintf("Work out the answer from %s alone, and compare it with the result.", quote(lead(c.about))),
		}
		happy = append(happy, t)
	}
	return happy, failing
}

// promises lists what the descriptions of the capability and its required parameters say.
func (c *Capability) promises() (expected []string) {
	var said []string
	for _, block := range blocks(c.about) {
		if !heading.MatchString(block) && !listItem.MatchString(block) && !strings.HasSuffix(block, ":") {
			said = append(said, sentences(block)...)
		}
	}
	expected = each(said, 3, func(s string) string { return "The result bears out " + quote(s) })
	for _, p := range c.params {
		if !p.Optional && p.About != "" && len(expected) < maxItems {
			expected = append(expected, fmt.Sprintf("It takes %s as %s", code(p.Name), quote(lead(p.About))))
		}
	}
	return expected
}

// Returned is an observed call that gave a value.
func Returned(call, value string) Call { return Call{Text: call, Outcome: "returns " + code(value)} }

// Raised is an observed call that failed.
func Raised(call, failure string) Call {
	return Call{Text: call, Outcome: "fails with " + code(failure), Failed: true}
}
