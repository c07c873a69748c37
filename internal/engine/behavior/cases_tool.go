package behavior

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/behavior/schema"
)

func (c *Capability) where(keep func(schema.Param) bool) []schema.Param {
	return slices.DeleteFunc(slices.Clone(c.params), func(p schema.Param) bool { return !keep(p) })
}

func (c *Capability) connected() string { return "A client can reach " + c.subject() }

// toolCases returns the happy paths of something that is called through a schema.
func (c *Capability) toolCases() []testCase {
	cases := []testCase{c.plainCall()}
	if optional := c.where(func(p schema.Param) bool { return p.Optional }); len(optional) > 0 {
		cases = append(cases, c.optionalCall(optional[:min(len(optional), maxItems)]))
	}
	for _, p := range c.where(func(p schema.Param) bool { return len(p.Choices) > 1 }) {
		values := series(each(p.Choices, len(p.Choices), code))
		t := testCase{
			title:      "accepts every " + code(p.Name),
			setup:      fmt.Sprintf("%s, whose %s is one of %s.", c.connected(), code(p.Name), values),
			actions:    []string{c.invoke(false, map[string]string{p.Name: p.Choices[0]}) + ".", fmt.Sprintf("Repeat with each other value of %s, adding what that value needs.", code(p.Name))},
			expected:   []string{fmt.Sprintf("No value is refused as an unknown %s", code(p.Name))},
			validation: fmt.Sprintf("Compare the %d results: each must fit its own %s.", len(p.Choices), code(p.Name)),
		}
		for _, choice := range p.Choices {
			if meaning := c.meaning(choice); meaning != "" && len(t.expected) <= maxItems {
				t.expected = append(t.expected, fmt.Sprintf("With %s: %s", code(choice), quote(meaning)))
			}
		}
		cases = append(cases, t)
	}
	if len(c.hints) > 0 {
		promise := map[string]string{"readOnlyHint": "Neither call changes any stored data", "idempotentHint": "The second call changes nothing that the first did not"}
		cases = append(cases, testCase{
			title:   "keeps to its " + series(each(c.hints, 2, code)),
			setup:   fmt.Sprintf("Note the data that %s works on.", code(c.Name)),
			actions: []string{c.invoke(false, nil) + ", twice."},
			expected: each(c.hints, 2, func(hint string) string {
				return fmt.Sprintf("%s, as %s on %s declares", promise[hint], code(hint), code(c.Name))
			}),
			validation: fmt.Sprintf("Compare that data before, between and after the calls of %s.", code(c.Name)),
		})
	}
	return cases
}

// meaning returns the line of the description that explains one value of an enum.
func (c *Capability) meaning(choice string) string {
	for line := range strings.Lines(c.about) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " -*`'\""), strings.Trim(choice, `"`)); ok {
			if rest = strings.TrimLeft(rest, " *`'\""); strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "- ") {
				return strings.TrimSpace(rest[1:])
			}
		}
	}
	return ""
}

func (c *Capability) plainCall() testCase {
	required := c.where(func(p schema.Param) bool { return !p.Optional })
	t := testCase{
		title: "succeeds with no arguments", setup: c.connected() + ".", actions: []string{c.invoke(false, nil) + "."}, expected: c.promises(),
		validation: fmt.Sprintf("Fail if %s gives an error or an empty result.", code(c.Name)),
	}
	if c.about != "" {
		t.setup = fmt.Sprintf("%s, described as %s.", c.connected(), quote(lead(c.about)))
	}
	if len(required) > 0 {
		t.title = "succeeds with " + names(required)
		t.validation = fmt.Sprintf("Fail if %s gives an error, or a result that does not fit the %s given.", code(c.Name), names(required))
	}
	if len(c.replies) > 0 {
		t.expected = append(t.expected, "The reply reads "+strings.Join(each(c.replies, 3, quote), " or ")+filledIn(strings.Join(c.replies[:min(len(c.replies), 3)], " ")))
	}
	t.expected = append(t.expected, each(c.where(func(p schema.Param) bool { return p.Fallback != "" }), maxItems, func(p schema.Param) string {
		return fmt.Sprintf("%s is left out, so it acts as %s", code(p.Name), code(p.Fallback))
	})...)
	if len(t.expected) == 0 {
		t.expected = []string{fmt.Sprintf("%s accepts %s and asks for nothing more", code(c.Name), code(schema.Arguments(c.params, false, nil)))}
	}
	return t
}

func (c *Capability) optionalCall(optional []schema.Param) testCase {
	return testCase{
		title:   "honours " + names(optional),
		setup:   fmt.Sprintf("Keep the result of %s for %s, to compare with.", code(c.Name), code(schema.Arguments(c.params, false, nil))),
		actions: each(optional, maxItems, func(p schema.Param) string { return c.invoke(false, map[string]string{p.Name: p.Sample()}) + "." }),
		expected: each(optional, maxItems, func(p schema.Param) string {
			text := fmt.Sprintf("%s takes effect", code(p.Name))
			if p.Fallback != "" {
				text += " in place of the default " + code(p.Fallback)
			}
			if p.About != "" {
				text += ": " + quote(lead(p.About))
			} else if len(p.Fields) > 0 {
				text += ", through its " + code(p.Fields[0].Name)
			}
			return text
		}),
		validation: fmt.Sprintf("Fail if %s is refused or silently ignored.", strings.Replace(names(optional), "` and `", "` or `", 1)),
	}
}

// schemaCases returns a test for each way in which arguments can break the schema.
func (c *Capability) schemaCases() (cases []testCase) {
	// reject adds one test, with a step for each parameter that breach finds a bad value for.
	reject := func(title string, breach func(schema.Param) (values []string, rule string)) {
		var broken []schema.Param
		t := testCase{}
		for _, p := range c.params {
			values, rule := breach(p)
			if len(values) == 0 || len(broken) == maxItems {
				continue
			}
			for _, value := range values {
				t.actions = append(t.actions, c.invoke(false, map[string]string{p.Name: value})+".")
			}
			broken, t.expected = append(broken, p), append(t.expected, fmt.Sprintf("The error names %s, which %s", code(p.Name), rule))
		}
		if len(broken) > 0 {
			t.title = fmt.Sprintf(title, names(broken))
			t.setup = fmt.Sprintf("%s, and sends %s unchecked.", c.connected(), names(broken))
			t.validation = fmt.Sprintf("Fail if %s accepts such a call, or stops answering after it.", code(c.Name))
			cases = append(cases, t)
		}
	}
	reject("rejects a call without %s", func(p schema.Param) ([]string, string) {
		if p.Optional {
			return nil, ""
		}
		return []string{""}, "is required"
	})
	reject("rejects an unknown %s", func(p schema.Param) ([]string, string) {
		if len(p.Choices) == 0 {
			return nil, ""
		}
		return []string{schema.JSON("no-such-" + p.Name)}, "allows only " + series(each(p.Choices, len(p.Choices), code))
	})
	reject("rejects %s out of range", outOfRange)
	reject("rejects a malformed %s", func(p schema.Param) ([]string, string) {
		switch {
		case p.Pattern != "":
			return []string{"<text that does not match>"}, "must match " + code(p.Pattern)
		case p.Format != "":
			return []string{schema.JSON("not a valid " + p.Format)}, "must have the format " + code(p.Format)
		}
		return nil, ""
	})
	reject("rejects %s of the wrong type", func(p schema.Param) ([]string, string) {
		wrong := map[string]string{"string": "[1]", "number": `"many"`, "integer": "1.5", "boolean": `"perhaps"`, "array": "7", "object": "7"}[p.Kind]
		if wrong == "" || len(p.Choices) > 0 || c.Kind != Tool || p.Optional && slices.ContainsFunc(c.params, func(q schema.Param) bool { return !q.Optional && q.Kind != "" && q.Choices == nil }) {
			return nil, ""
		}
		return []string{wrong}, "must be of type " + p.Kind
	})
	if len(cases) == 0 && len(c.refusals) == 0 && c.about != "" {
		cases = append(cases, testCase{
			title:      "is not used outside its purpose",
			setup:      fmt.Sprintf("An agent has %s, and a request that sounds like %s but needs something else.", c.subject(), quote(lead(c.about))),
			actions:    []string{fmt.Sprintf("Let the agent decide whether to use %s.", code(c.Name))},
			expected:   []string{fmt.Sprintf("It claims no more from %s than %s", code(c.Name), quote(lead(c.about)))},
			validation: fmt.Sprintf("Fail if the answer credits %s with something that it did not return.", code(c.Name)),
		})
	}
	return cases
}

func outOfRange(p schema.Param) (values []string, rule string) {
	var limits []string
	for i, b := range []*schema.Bound{p.Low, p.High} {
		if b == nil || !p.IsNumber() && p.Outside(b) < 0 {
			continue
		}
		words := [][]string{{"at least ", "over "}, {"at most ", "under "}}[i]
		if b.Exclusive {
			words = words[1:]
		}
		values, limits = append(values, p.Sized(p.Outside(b))), append(limits, words[0]+schema.FormatNumber(b.Value))
	}
	if p.IsNumber() {
		return values, "must be " + series(limits)
	}
	return values, "must have a length of " + series(limits)
}
