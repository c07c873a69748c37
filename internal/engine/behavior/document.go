package behavior

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/behave"
	"assay/internal/engine/inputs"
)

// style is how a project writes its behavioural tests.
type style struct {
	// level is the heading's marks, such as "##".
	level string
	// prefix and digits make an ID: "Test " and 1, or "HB-" and 3.
	prefix string
	digits int
	// labels are those of the four parts, as written. A part with none joins another.
	labels [4]string
	// ruled says that a line stands between tests.
	ruled bool
	// titleLast puts the subject first in the document's title.
	titleLast bool
}

const (
	setupPart = iota
	actionPart
	expectedPart
	validationPart
)

var (
	defaultStyle = style{level: "##", prefix: "Test ", digits: 1, ruled: true, labels: [4]string{"**Setup**:", "**Action**:", "**Expected Behavior**:", "**Validation**:"}}

	label     = regexp.MustCompile(`(?m)^(?:\*\*[\pL ]+(?::\*\*|\*\*:)|#{3,6} [\pL ]+$)`)
	partNames = [4]*regexp.Regexp{
		regexp.MustCompile(`(?i)setup|goal|given|precondition|prerequisite|context|scenario|purpose`),
		regexp.MustCompile(`(?i)action|steps|when|procedure`),
		regexp.MustCompile(`(?i)expect|then|outcome`),
		regexp.MustCompile(`(?i)validat|verif|criteria`),
	}
	idNumber = regexp.MustCompile(`\d+$`)
)

// styleOf reads the style of a document, and reports whether it has tests to read it from.
func styleOf(text string) (style, bool) {
	tests := behave.Parse(text).Tests
	if len(tests) == 0 {
		return defaultStyle, false
	}
	last := tests[len(tests)-1]
	s := style{level: strings.Repeat("#", last.Level), prefix: idNumber.ReplaceAllString(last.ID, ""), digits: 1}
	if number := idNumber.FindString(tests[0].ID); strings.HasPrefix(number, "0") {
		s.digits = len(number)
	}
	first, _, _ := strings.Cut(text, "\n")
	s.ruled, s.titleLast = strings.Contains(text, "\n\n---\n"), strings.HasSuffix(first, " - Behavioral Tests")
	counts := map[string]int{}
	for _, test := range tests {
		for _, found := range label.FindAllString(test.Body, -1) {
			counts[found]++
			part := slices.IndexFunc(partNames[:], func(name *regexp.Regexp) bool { return name.MatchString(found) })
			if part >= 0 && 2*counts[found] >= len(tests) && counts[found] > counts[s.labels[part]] {
				s.labels[part] = found
			}
		}
	}
	if s.labels[actionPart] == "" || s.labels[expectedPart] == "" {
		s.labels = defaultStyle.labels
	}
	return s, true
}

// Addition is what to write tests for, and where they go.
type Addition struct {
	// Source is the capabilities' file, from the project's root and with slashes.
	Source       string
	Capabilities []*Capability
	Description  string
	// Text is the document so far. Model, another of the project's documents,
	// gives the style if Text has no test.
	Text, Model string
}

// Count is how many of a capability's tests are new, and how many there are in all.
type Count struct{ Added, Total int }

// Write returns the document with the tests that it lacks added at its end, and
// a count for each capability.
func (a Addition) Write() (string, []Count) {
	s, own := styleOf(a.Text)
	if !own {
		if s, _ = styleOf(a.Model); strings.HasSuffix(s.prefix, "-") {
			s.prefix = initials(stem(a.Source)) + "-"
		}
	}
	have, number := map[string]bool{}, 0
	for _, test := range behave.Parse(a.Text).Tests {
		n, _ := strconv.Atoi(idNumber.FindString(test.ID))
		have[test.Title], number = true, max(number, n)
	}
	text, counts := a.Text, make([]Count, len(a.Capabilities))
	for i, c := range a.Capabilities {
		for _, t := range c.cases(a.Description) {
			if counts[i].Total++; have[t.title] {
				continue
			}
			if text == "" {
				text = a.header(s)
			}
			text += "\n\n"[len(text)-len(strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\n")):]
			if s.ruled && number > 0 && !strings.HasSuffix(text, "\n---\n\n") {
				text += "---\n\n"
			}
			number++
			counts[i].Added++
			have[t.title], text = true, text+s.write(number, t)
		}
	}
	return text, counts
}

func (a Addition) header(s style) string {
	words := each(inputs.Words(stem(a.Source)), maxItems, func(word string) string {
		letters := []rune(word)
		return strings.ToUpper(string(letters[0])) + string(letters[1:])
	})
	title := "Behavioral Tests: " + strings.Join(words, " ")
	if s.titleLast {
		title = strings.Join(words, " ") + " - Behavioral Tests"
	}
	return fmt.Sprintf("# %s\n\nSource: %s. Where an argument is in angle brackets, choose a value that fits.\n", title, code(a.Source))
}

func initials(name string) string {
	letters := strings.Join(each(inputs.Words(name), 3, func(word string) string { return word[:1] }), "")
	if len(letters) < 2 {
		letters = name[:min(len(name), 2)]
	}
	if letters = strings.ToUpper(letters); strings.Trim(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return "BT"
	}
	return cmp.Or(letters, "BT")
}

func (s style) write(number int, t testCase) string {
	parts := [4][]string{{t.setup}, t.actions, t.expected, {t.validation}}
	goal := strings.Contains(s.labels[setupPart], "Goal") || strings.Contains(s.labels[setupPart], "Purpose")
	if goal || s.labels[setupPart] == "" {
		parts[setupPart], parts[actionPart] = []string{"Verify that " + t.title + "."}, slices.Concat(parts[setupPart], parts[actionPart])
	}
	if s.labels[validationPart] == "" {
		parts[expectedPart] = slices.Concat(parts[expectedPart], parts[validationPart])
	}
	out := fmt.Sprintf("%s %s%0*d: %s\n", s.level, s.prefix, s.digits, number, t.title)
	for part, lines := range parts {
		name := s.labels[part]
		if name == "" {
			continue
		}
		if len(lines) == 1 && part != expectedPart && name[0] != '#' {
			out += "\n" + name + " " + lines[0] + "\n"
			continue
		}
		out += "\n" + name + "\n"
		for i, line := range lines {
			switch {
			case part == expectedPart:
				out += "- "
			case len(lines) > 1:
				out += strconv.Itoa(i+1) + ". "
			}
			out += line + "\n"
		}
	}
	return out
}
