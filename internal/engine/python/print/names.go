package printer

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

const (
	longestName   = 80
	longestValues = 20
	longestID     = 60
)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	negative  = regexp.MustCompile(`(^|[ (\[])-(\d)`)
	nonWord   = regexp.MustCompile(`[^a-z0-9]+`)
	spelled   = strings.NewReplacer(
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

// testName joins a prefix and as much of a title as fits. It leaves out whole clauses, as half of one would mislead.
func testName(prefix, outcome, condition string) string {
	verb, object, _ := strings.Cut(outcome, " ")
	if Snake(object) == "" && condition != "" {
		// Its value is all signs.
		outcome = ""
	}
	if verb != "raises" {
		verb = ""
	}
	if values, isList := strings.CutPrefix(condition, "for "); isList && len(Snake(values)) > longestValues {
		// Values run together in an identifier, and the body shows them.
		condition = ""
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

// rowID returns a table row's id. It keeps to the characters that the runner reports unchanged.
func rowID(condition string) string {
	condition = strings.TrimPrefix(strings.TrimPrefix(condition, "when "), "for ")
	condition = strings.NewReplacer(`\n`, "<newline>", `\t`, "<tab>", `\r`, "<return>", `\"`, "'", `\\`, "<backslash>", `\`, "", `"`, "'").Replace(condition)
	var id strings.Builder
	wasPlain := true
	for _, r := range condition {
		if id.Len() >= longestID {
			return strings.TrimSpace(id.String()) + "..."
		}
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
