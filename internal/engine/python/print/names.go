package printer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

const (
	longestName   = 80
	longestValues = 24
	longestID     = 68
)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	negative  = regexp.MustCompile(`(^|[ (\[])-(\d)`)
	nonWord   = regexp.MustCompile(`[^a-z0-9]+`)
	// quotedWords matches a text that reads the same as part of an identifier, and unspeakable what is left of any other value.
	quotedWords  = regexp.MustCompile(`b?["'](?:[A-Za-z0-9]+(?:[ _-][A-Za-z0-9]+){0,2}| ?)["']|\[\]|\{\}|\(\)`)
	unspeakable  = regexp.MustCompile(`["'\[{]|\d\.\d|\(\w+=`)
	quotedSign   = regexp.MustCompile(`["'][^\w\s"']["']`)
	onlySize     = regexp.MustCompile(`^returns (?:\d+ (?:item|key|line)s?|an object|text)$`)
	causeSubject = regexp.MustCompile(`^(?:when|with) ([\w.]+) `)
	signs        = map[string]string{
		"~": "a tilde", "/": "a slash", "-": "a dash", ".": "a dot", ",": "a comma", ":": "a colon", ";": "a semicolon", "*": "a star",
		"#": "a hash", "@": "an at sign", "=": "an equals sign", "?": "a question mark", "%": "a percent sign", "$": "a dollar sign", "+": "a plus",
	}
	spelled = strings.NewReplacer(
		` "" `, " empty ", ` [] `, " empty ", ` {} `, " empty ", ` () `, " empty ", ` " " `, " a space ",
		" <= ", " at most ", " >= ", " at least ", " == ", " is ", " != ", " is not ", " < ", " under ", " > ", " over ",
		`\n`, " ", `\t`, " ", "'s ", " ",
	)
)

// Snake turns any text into the words of a lower-case identifier.
func Snake(text string) string {
	text = negative.ReplaceAllString(spelled.Replace(" "+text+" "), "${1}minus $2")
	text = strings.ToLower(wordStart.ReplaceAllString(text, "$1$3 $2$4"))
	return strings.Trim(nonWord.ReplaceAllString(text, "_"), "_")
}

// speakable returns those clauses of a title whose values survive as words of an identifier, and whether all do.
func speakable(title string) (string, bool) {
	title = quotedSign.ReplaceAllStringFunc(title, func(sign string) string { return cmp.Or(signs[sign[1:2]], sign) })
	clauses := strings.Split(title, " and ")
	at := slices.IndexFunc(clauses, func(clause string) bool { return unspeakable.MatchString(quotedWords.ReplaceAllString(clause, "")) })
	if at < 0 {
		return title, true
	}
	return strings.Join(clauses[:at], " and "), false
}

// isSpeakable reports whether a case can be named well as a function. A row's id takes any text.
func isSpeakable(c *plan.Case) bool {
	condition, _ := speakable(c.Condition)
	outcome, _ := speakable(c.Outcome)
	return condition != "" || c.Condition == "" && outcome != ""
}

// repeats reports whether an outcome has no word, beside its verb's ending, that a prefix lacks.
func repeats(outcome, prefix string) bool {
	return !slices.ContainsFunc(strings.Split(Snake(outcome), "_"), func(word string) bool {
		stem := strings.TrimRight(word, "sie")
		return !slices.Contains([]string{"returns", "the", "a", "an", "its", "input"}, word) && !strings.Contains(prefix, "_"+stem)
	})
}

// testName joins a prefix and as much of a title as fits. It leaves out whole clauses, as half of one would mislead.
func testName(prefix, outcome, condition string) string {
	verb, _, _ := strings.Cut(outcome, " ")
	if verb != "raises" {
		verb = ""
	}
	outcome, _ = speakable(outcome)
	if repeats(outcome, prefix) || condition == "" && onlySize.MatchString(outcome) {
		outcome = ""
	}
	spoken, isWhole := speakable(condition)
	switch subject := causeSubject.FindStringSubmatch(condition); {
	case !isWhole && spoken == "" && subject != nil && verb != "":
		condition = "for invalid " + subject[1]
	case !isWhole && spoken == "" && verb != "":
		condition = "for invalid input"
	case !isWhole && spoken == "" && subject != nil && outcome == "":
		condition = "with other " + subject[1]
	case strings.HasPrefix(spoken, "for ") && (len(Snake(spoken)) > longestValues || strings.Contains(spoken, ", ")):
		// Values run together in an identifier, and the body shows them.
		condition = ""
	default:
		condition = spoken
	}
	first, _, _ := strings.Cut(condition, " and ")
	options := []string{outcome + " " + condition, outcome + " " + first}
	if condition != "" {
		// The body shows the outcome, and the condition tells the tests apart.
		options = append(options, verb+" "+condition, verb+" "+first)
	}
	brief, _, _ := strings.Cut(outcome, " with ")
	brief, _, _ = strings.Cut(brief, " and ")
	for _, title := range append(options, brief) {
		if name := prefix + "_" + Snake(title); len(name) <= longestName {
			return strings.TrimSuffix(name, "_")
		}
	}
	if condition != "" {
		return prefix + "_" + Snake(verb+" "+first)
	}
	return prefix
}

// nameAtDoor names a test whose condition was checked, and so is never cut.
func nameAtDoor(prefix string, c *plan.Case) string {
	outcome, isWhole := speakable(c.Outcome)
	if !isWhole && c.Condition == "" {
		outcome = "succeeds"
	}
	words := strings.NewReplacer(" the ", " ", " a ", " ", " an ", " ").Replace
	name := prefix + "_" + Snake(words(" "+outcome+" "+c.Condition))
	if len(name) > longestName && c.Condition != "" {
		name = prefix + "_" + Snake(words(" "+c.Condition))
	}
	return name
}

// rowID returns the best id for a table's row that fits and is not taken. It leaves out whole clauses, and never a part of one.
func rowID(c *plan.Case, contrast string, taken map[string]bool) string {
	first, _, _ := strings.Cut(c.Condition, " and ")
	if strings.HasPrefix(first, "for ") {
		// The word may lie within a value.
		first = c.Condition
	}
	brief, _, _ := strings.Cut(c.Outcome, " with ")
	var fitting []string
	for _, text := range []string{c.Condition, c.Title(), first, c.Outcome + " " + first, c.Outcome + " " + contrast, contrast, c.Outcome, brief} {
		if id := asID(text); id != "" && len(id) <= longestID {
			fitting = append(fitting, id)
		}
	}
	if at := slices.IndexFunc(fitting, func(id string) bool { return !taken[id] }); at >= 0 {
		return fitting[at]
	}
	return suite.Numbered(append(fitting, "usual input")[0], " #", func(id string) bool { return taken[id] })
}

var idSpelling = strings.NewReplacer(
	`"\\"`, "a backslash", `"\n"`, "a newline", `"\t"`, "a tab", `\n`, "<newline>", `\t`, "<tab>", `\r`, "<return>",
	`\"`, "'", `\\`, "<backslash>", `\`, "", `"`, "'",
)

// asID keeps a text to the characters that the runner reports unchanged.
func asID(text string) string {
	text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "when "), "for ")
	var id strings.Builder
	wasPlain := true
	for _, r := range idSpelling.Replace(text) {
		isPlain := framework.KeepsInID(r)
		if isPlain {
			id.WriteRune(r)
		} else if wasPlain {
			id.WriteString("<non-ASCII>")
		}
		wasPlain = isPlain
	}
	return id.String()
}

// spelling says what a local may be called. A name such as list gives way to list_value, and id to id_.
func (p *printer) spelling() suite.Spelling {
	return suite.Spelling{
		Separator: "_",
		Reserved: func(name string) bool {
			return !p.free(name) || !types.IsIdentifier(name) || slices.Contains(p.m.Facts.ActiveFixtures, name)
		},
		Instead: func(name string) string {
			if len(name) <= len("id") {
				return name + "_"
			}
			return name + "_value"
		},
	}
}
