package printer

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/python/types"
	"assay/internal/engine/suite"
)

const (
	longestName = 76
	longestID   = 60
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

// testName joins a prefix and a title, cut at a word if it is too long.
func testName(prefix, outcome, condition string) string {
	name := prefix + "_" + Snake(outcome+" "+condition)
	if verb, _, _ := strings.Cut(outcome, " "); len(name) > longestName {
		// The body shows the outcome, and the condition tells the tests apart.
		if verb != "raises" {
			verb = ""
		}
		name = prefix + "_" + Snake(verb+" "+condition)
	}
	for len(name) > longestName && strings.LastIndex(name, "_") > len(prefix) {
		name = name[:strings.LastIndex(name, "_")]
	}
	for _, dangling := range []string{"_is", "_and", "_when", "_for", "_"} {
		name = strings.TrimSuffix(name, dangling)
	}
	return name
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
